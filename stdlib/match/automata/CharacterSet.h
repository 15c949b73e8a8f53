//===- CharacterSet.h - Sets of bytes and characters ------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_AUTOMATA_CHARACTERSET_H
#define VYRE_STDLIB_MATCH_AUTOMATA_CHARACTERSET_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <bitset>
#include <optional>
#include <vector>

namespace vyre::automata {

using ByteSet = std::bitset<256>;

ByteSet makeByteRange(uint8_t first, uint8_t last);

/// What one item of a pattern can match. A member is a code point, which the
/// text has in UTF-8, or a lone byte beyond ASCII. Lone bytes are numbered
/// after the code points.
class CharacterSet {
public:
  struct Range {
    uint32_t first, last;
  };
  static constexpr uint32_t lastAscii = 0x7f, lastCodePoint = 0x10ffff;

  CharacterSet() = default;
  /// The ranges may overlap, and be in any order.
  explicit CharacterSet(std::vector<Range> members);
  static CharacterSet of(uint32_t first, uint32_t last);
  static CharacterSet of(uint32_t member) { return of(member, member); }
  static CharacterSet ofByte(uint8_t byte);
  static CharacterSet allBytes();
  /// Without the surrogates, which UTF-8 cannot encode.
  static CharacterSet allCodePoints();
  /// A class of POSIX such as `alpha`, or `ascii` or `word`.
  static std::optional<CharacterSet> findNamed(llvm::StringRef name);

  CharacterSet operator|(const CharacterSet &other) const;
  CharacterSet operator-(const CharacterSet &other) const;
  CharacterSet operator&(const CharacterSet &other) const {
    return *this - (*this - other);
  }
  CharacterSet withOtherAsciiCase() const;
  /// By Unicode's simple case folding.
  CharacterSet withOtherUnicodeCases() const;

  bool isEmpty() const { return ranges.empty(); }
  /// Ascending, and with gaps between them.
  llvm::ArrayRef<Range> getRanges() const { return ranges; }
  std::optional<uint32_t> getOnlyMember() const;
  /// The members that are one byte in a text, and then the rest.
  ByteSet getSingleBytes() const;
  CharacterSet getMultibyte() const {
    return *this & of(lastAscii + 1, lastCodePoint);
  }

private:
  std::vector<Range> ranges;
};

} // namespace vyre::automata

#endif // VYRE_STDLIB_MATCH_AUTOMATA_CHARACTERSET_H
