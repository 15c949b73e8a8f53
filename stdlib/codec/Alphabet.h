//===- Alphabet.h - The encodings of RFC 4648 -------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_CODEC_ALPHABET_H
#define VYRE_STDLIB_CODEC_ALPHABET_H

#include "vyre/Builder/Builder.h"

#include <algorithm>
#include <numeric>

namespace vyre::codec {

using namespace dsl;

/// What a decoder may skip: a space, or one of `\t\n\v\f\r`.
constexpr bool isWhiteSpace(uint8_t byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

struct Alphabet {
  /// `name` is an alphabet's, or an op's such as `vyre.decode.hex`.
  static const Alphabet &find(std::string_view name);

  /// A group is the fewest digits that encode a whole number of bytes.
  uint32_t getGroupLength() const { return 8 / std::gcd(bits, 8U); }
  uint32_t getGroupBytes() const { return getGroupLength() * bits / 8; }
  /// The fewest quads of digits that decode to a whole number of words.
  uint32_t getQuadsPerRun() const { return bits % 2 + 1; }
  bool hasPadding() const { return bits != 4; }
  /// Whether a padded text may have another after it, as coreutils allows.
  bool canBeJoined() const { return hasPadding() && name != "base64url"; }
  bool ignoresCase() const { return bits < 6; }

  /// The whole bytes in `count` digits.
  U32 countBytes(U32 count) const {
    return count / 8 * bits + count % 8 * bits / 8;
  }

  std::string_view name, digits;
  /// The bits that one digit encodes.
  uint32_t bits;
};

inline const Alphabet &Alphabet::find(std::string_view name) {
  static constexpr Alphabet alphabets[] = {
      {"base64",
       "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 6},
      {"base64url",
       "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_", 6},
      {"base32", "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 5},
      {"hex", "0123456789abcdef", 4}};
  return *std::ranges::find(alphabets, name.substr(name.rfind('.') + 1),
                            &Alphabet::name);
}

/// Shifts left, or right if `count` is negative.
inline U32 shiftBy(U32 x, int count) {
  return std::abs(count) >= 32 ? 0 : count >= 0 ? x << count : x >> -count;
}

} // namespace vyre::codec

#endif // VYRE_STDLIB_CODEC_ALPHABET_H
