//===- Base64Cases.cpp - Decoding base64url -------------------------------===//

#include "Case.h"
#include "Timing.h"

#ifdef VYRE_HAVE_OPENSSL
#include <openssl/evp.h>
#endif

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

constexpr size_t lineLength = 76;

/// `data` is a multiple of 3 bytes long, so there is no padding.
static Bytes encode(const Bytes &data, bool wrap) {
  constexpr char alphabet[] =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  size_t digits = data.size() / 3 * 4;
  Bytes text(digits + (wrap ? digits / lineLength : 0));
  uint8_t *next = text.data();
  for (size_t i = 0; i < data.size(); i += 3) {
    uint32_t group = data[i] << 16 | data[i + 1] << 8 | data[i + 2];
    for (int shift = 18; shift >= 0; shift -= 6)
      *next++ = alphabet[group >> shift & 63];
    if (wrap && (i + 3) % (lineLength / 4 * 3) == 0)
      *next++ = '\n';
  }
  return text;
}

#ifdef VYRE_HAVE_OPENSSL
/// Decodes `text` a line at a time. A line end may follow each line.
static void decodeWithOpenSSL(const Bytes &text, size_t length, size_t stride,
                              Bytes &data) {
  uint8_t *next = data.data();
  for (size_t i = 0; i < text.size(); i += stride)
    next += std::max(
        0, EVP_DecodeBlock(next, &text[i], std::min(length, text.size() - i)));
}

static Rival makeOpenSSLRival(bool wrap) {
  return {"OpenSSL", [wrap](Bytes text, Bytes &data) {
            // It knows only the other alphabet. The change is not timed.
            for (uint8_t &digit : text)
              digit = digit == '-' ? '+' : digit == '_' ? '/' : digit;
            size_t length = wrap ? lineLength : 1 << 20;
            return measureOnHost([&] {
              decodeWithOpenSSL(text, length, length + wrap, data);
              return Error::success();
            });
          }};
}
#endif

template <bool wrap>
static Expected<Workload> prepare(const Setting &setting) {
  Workload work;
  if (Error error = compileOp(setting, "decode.base64url",
                              {.flags = {{"skip_whitespace", wrap}}})
                        .moveInto(work.bundle))
    return error;
  uint64_t digits =
      setting.size - (wrap ? setting.size / (lineLength + 1) + 1 : 0);
  uint64_t size = digits / 4 * 3;
  work.outputs.push_back({"bytes", makeRandomBytes(size)});
  work.outputs.push_back({"status", makeSuccess(size)});
  work.inputs.push_back({"text", encode(work.outputs[0].bytes, wrap)});
  work.units = work.inputs[0].bytes.size();
#ifdef VYRE_HAVE_OPENSSL
  work.host = makeOpenSSLRival(wrap);
#endif
  return work;
}

std::vector<Case> bench::getBase64Cases() {
  return {{"base64url", "B", prepare<false>},
          {"base64url_wrapped", "B", prepare<true>}};
}
