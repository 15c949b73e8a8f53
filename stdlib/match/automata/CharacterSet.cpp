//===- CharacterSet.cpp - Sets of bytes and characters --------------------===//

#include "CharacterSet.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Unicode.h"

#include <map>

namespace vyre::automata {

/// What is added to a lone byte to number it. Its low byte is 0.
constexpr uint32_t loneByteBase = CharacterSet::lastCodePoint + 1;

ByteSet makeByteRange(uint8_t first, uint8_t last) {
  return ~ByteSet() >> (255 - last + first) << first;
}

CharacterSet::CharacterSet(std::vector<Range> members) {
  std::ranges::sort(members, {}, &Range::first);
  for (Range range : members) {
    if (!ranges.empty() && range.first <= ranges.back().last + 1)
      ranges.back().last = std::max(ranges.back().last, range.last);
    else
      ranges.push_back(range);
  }
}

CharacterSet CharacterSet::of(uint32_t first, uint32_t last) {
  return CharacterSet(std::vector<Range>{{first, last}});
}

CharacterSet CharacterSet::ofByte(uint8_t byte) {
  return of(byte <= lastAscii ? byte : loneByteBase + byte);
}

CharacterSet CharacterSet::allBytes() {
  return of(0, lastAscii) | of(loneByteBase + 0x80, loneByteBase + 0xff);
}

CharacterSet CharacterSet::allCodePoints() {
  return of(0, 0xd7ff) | of(0xe000, lastCodePoint);
}

std::optional<CharacterSet> CharacterSet::findNamed(llvm::StringRef name) {
  // Pairs of a first and a last byte.
  llvm::StringRef pairs = llvm::StringSwitch<llvm::StringRef>(name)
                              .Case("alnum", "09AZaz")
                              .Case("alpha", "AZaz")
                              .Case("ascii", {"\x00\x7f", 2})
                              .Case("blank", "\t\t  ")
                              .Case("cntrl", {"\x00\x1f\x7f\x7f", 4})
                              .Case("digit", "09")
                              .Case("graph", "!~")
                              .Case("lower", "az")
                              .Case("print", " ~")
                              .Case("punct", "!/:@[`{~")
                              .Case("space", "\t\r  ")
                              .Case("upper", "AZ")
                              .Case("word", "09AZ__az")
                              .Case("xdigit", "09AFaf")
                              .Default("");
  if (pairs.empty())
    return std::nullopt;
  std::vector<Range> members;
  for (size_t i = 0; i < pairs.size(); i += 2)
    members.push_back({uint8_t(pairs[i]), uint8_t(pairs[i + 1])});
  return CharacterSet(std::move(members));
}

CharacterSet CharacterSet::operator|(const CharacterSet &other) const {
  std::vector<Range> members = ranges;
  llvm::append_range(members, other.ranges);
  return CharacterSet(std::move(members));
}

CharacterSet CharacterSet::operator-(const CharacterSet &other) const {
  CharacterSet difference;
  for (auto [first, last] : ranges) {
    for (auto hole =
             std::ranges::lower_bound(other.ranges, first, {}, &Range::last);
         hole != other.ranges.end() && hole->first <= last; ++hole) {
      if (hole->first > first)
        difference.ranges.push_back({first, hole->first - 1});
      first = hole->last + 1;
    }
    if (first <= last)
      difference.ranges.push_back({first, last});
  }
  return difference;
}

CharacterSet CharacterSet::withOtherAsciiCase() const {
  constexpr uint32_t caseBit = 'a' ^ 'A';
  std::vector<Range> members = ranges;
  CharacterSet letters = *this & *findNamed("alpha");
  for (auto [first, last] : letters.ranges)
    members.push_back({first ^ caseBit, last ^ caseBit});
  return CharacterSet(std::move(members));
}

/// From each code point that has other cases to all of its cases.
static std::multimap<uint32_t, uint32_t> listUnicodeCases() {
  // Only the first two planes have letters with case.
  constexpr uint32_t endOfCases = 0x20000;
  std::map<uint32_t, std::vector<uint32_t>> byFolded;
  for (uint32_t code = 0; code < endOfCases; ++code)
    if (uint32_t folded = llvm::sys::unicode::foldCharSimple(code);
        folded != code)
      byFolded.try_emplace(folded, 1, folded).first->second.push_back(code);
  std::multimap<uint32_t, uint32_t> cases;
  for (const std::vector<uint32_t> &alike : llvm::make_second_range(byFolded))
    for (uint32_t code : alike)
      for (uint32_t other : alike)
        cases.emplace(code, other);
  return cases;
}

CharacterSet CharacterSet::withOtherUnicodeCases() const {
  static const std::multimap<uint32_t, uint32_t> cases = listUnicodeCases();
  std::vector<Range> members = ranges;
  for (auto [first, last] : ranges)
    for (auto [code, other] :
         llvm::make_range(cases.lower_bound(first), cases.upper_bound(last)))
      if (other < first || other > last)
        members.push_back({other, other});
  return CharacterSet(std::move(members));
}

std::optional<uint32_t> CharacterSet::getOnlyMember() const {
  if (ranges.size() != 1 || ranges.front().first != ranges.front().last)
    return std::nullopt;
  return ranges.front().first;
}

ByteSet CharacterSet::getSingleBytes() const {
  ByteSet bytes;
  CharacterSet singles = *this & allBytes();
  for (auto [first, last] : singles.ranges)
    bytes |= makeByteRange(uint8_t(first), uint8_t(last));
  return bytes;
}

} // namespace vyre::automata
