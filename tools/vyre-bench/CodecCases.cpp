//===- CodecCases.cpp - Decoding and encoding text ------------------------===//

#include "Case.h"
#include "Timing.h"
#include "llvm/Support/ConvertUTF.h"

#include <openssl/evp.h>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

constexpr size_t lineLength = 76;

namespace {
struct Alphabet {
  const char *name;
  StringLiteral digits;
};
} // namespace

constexpr Alphabet base64 = {
    "base64",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"};
constexpr Alphabet base64url = {
    "base64url",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"};
constexpr Alphabet base32 = {"base32", "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"};
constexpr Alphabet hex = {"hex", "0123456789abcdef"};

/// Random bytes, and their text of about `size` characters. There is no
/// padding.
static std::pair<Bytes, Bytes> makeSample(const Alphabet &alphabet,
                                          uint64_t size, bool wrap) {
  uint32_t bits = Log2_32(alphabet.digits.size());
  uint64_t numDigits =
      alignDown(size - (wrap ? size / (lineLength + 1) + 1 : 0), 8);
  Bytes data = makeRandomBytes(numDigits / 8 * bits),
        text(numDigits + (wrap ? numDigits / lineLength : 0));
  uint8_t *next = text.data();
  uint32_t window = 0, held = 0, column = 0;
  for (uint8_t byte : data) {
    window = window << 8 | byte;
    for (held += 8; held >= bits; held -= bits) {
      *next++ =
          alphabet
              .digits[window >> (held - bits) & (alphabet.digits.size() - 1)];
      if (wrap && ++column == lineLength) {
        *next++ = '\n';
        column = 0;
      }
    }
  }
  return {std::move(data), std::move(text)};
}

/// It decodes a line at a time.
static Rival makeOpenSSLDecoder(bool wrap) {
  return {"OpenSSL", [wrap](Bytes text, Bytes &data) {
            // It knows only one alphabet. The change is not timed.
            for (uint8_t &digit : text)
              digit = digit == '-' ? '+' : digit == '_' ? '/' : digit;
            size_t length = wrap ? lineLength : 1 << 20;
            return RivalSeconds{cantFail(measureOnHost([&] {
              uint8_t *next = data.data();
              for (size_t i = 0; i < text.size(); i += length + wrap)
                next += std::max(
                    0, EVP_DecodeBlock(next, &text[i],
                                       std::min(length, text.size() - i)));
              return Error::success();
            }))};
          }};
}

static void encodeWithOpenSSL(const Bytes &data, Bytes &text) {
  constexpr size_t pieceSize = 3 << 12;
  // It ends each piece with a zero.
  std::array<uint8_t, pieceSize / 3 * 4 + 1> piece;
  for (size_t i = 0; i < data.size(); i += pieceSize)
    std::copy_n(piece.begin(),
                EVP_EncodeBlock(piece.data(), &data[i],
                                std::min(pieceSize, data.size() - i)),
                &text[i / 3 * 4]);
}

template <const Alphabet &alphabet, bool wrap = false>
static Expected<Workload> prepareDecode(const Setting &setting) {
  auto [data, text] = makeSample(alphabet, setting.size, wrap);
  Workload work;
  work.units = text.size();
  work.add("text", std::move(text));
  uint32_t size = data.size();
  work.expect("bytes", std::move(data));
  work.expect("status", makeSuccess(size));
  if (alphabet.digits.size() == 64)
    work.host = makeOpenSSLDecoder(wrap);
  return compileOp(setting, std::string("decode.") + alphabet.name,
                   std::move(work), {.flags = {{"skip_whitespace", wrap}}});
}

template <const Alphabet &alphabet>
static Expected<Workload> prepareEncode(const Setting &setting) {
  auto [data, text] = makeSample(alphabet, setting.size, /*wrap=*/false);
  Workload work;
  work.units = text.size();
  work.add("bytes", std::move(data));
  work.expect("text", std::move(text));
  if (&alphabet == &base64)
    work.host = makeHostRival("OpenSSL", encodeWithOpenSSL);
  return compileOp(setting, std::string("encode.") + alphabet.name,
                   std::move(work));
}

/// With `isMixed`, no quad is plain ASCII.
template <bool isMixed>
static Expected<Workload> prepareUtf8(const Setting &setting) {
  StringRef mixed = "a\u00e9\u20ac\U0001f600 \u0416\u4e2d";
  Bytes sample(mixed.begin(), mixed.end());
  if (!isMixed)
    if (Error error = readText(setting).moveInto(sample))
      return error;
  // Only whole copies, so that no character is cut.
  Bytes text = repeatToSize(
      sample, std::max(alignDown(setting.size, sample.size()), sample.size()));
  Workload work;
  work.units = text.size();
  work.add("text", std::move(text));
  work.expect("status", makeSuccess(0));
  work.host = makeHostRival("LLVM", [](const Bytes &bytes, Bytes &status) {
    const UTF8 *next = bytes.data();
    status[0] = !isLegalUTF8String(&next, next + bytes.size());
  });
  return compileOp(setting, "decode.utf8_validate", std::move(work));
}

std::vector<Case> bench::getCodecCases() {
  return {{"base64url", "B", prepareDecode<base64url>},
          {"base64url_wrapped", "B", prepareDecode<base64url, true>},
          {"base64", "B", prepareDecode<base64>},
          {"base32", "B", prepareDecode<base32>},
          {"hex", "B", prepareDecode<hex>},
          {"base64_encode", "B", prepareEncode<base64>},
          {"base32_encode", "B", prepareEncode<base32>},
          {"hex_encode", "B", prepareEncode<hex>},
          {"utf8_validate", "B", prepareUtf8<false>},
          {"utf8_validate_mixed", "B", prepareUtf8<true>}};
}
