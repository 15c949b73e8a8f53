//===- Cuts.cpp - Where a streamed piece may end --------------------------===//
//
// These run on the host, on users' data. Only `cutDigits` must read all of a
// piece, since white space anywhere in it shifts the groups.
//
//===----------------------------------------------------------------------===//

#include "Alphabet.h"
#include "Expansions.h"

namespace vyre::codec {

static bool isDigit(uint8_t byte) { return !isWhiteSpace(byte); }

namespace {
/// The start of a text.
struct Prefix {
  size_t length = 0;
  /// Any byte but white space counts.
  size_t numDigits = 0;
};
} // namespace

/// Extends `prefix` to the end of `text` or, if it `stopsAtPad`, to a `=`.
static Prefix extend(Prefix prefix, Piece text, bool stopsAtPad) {
  // A block has a fixed size, no exit, and counts that fit in a byte, so that
  // compilers vectorise its loop with a lane for each byte.
  constexpr size_t blockSize = 224;
  for (; text.size() - prefix.length >= blockSize; prefix.length += blockSize) {
    uint8_t numSpaces = 0, numPads = 0;
    for (uint8_t byte : text.subspan(prefix.length).first<blockSize>()) {
      numSpaces += isWhiteSpace(byte);
      numPads += byte == '=';
    }
    if (stopsAtPad && numPads)
      break;
    prefix.numDigits += blockSize - numSpaces;
  }
  for (uint8_t byte : text.subspan(prefix.length)) {
    if (stopsAtPad && byte == '=')
      break;
    ++prefix.length;
    prefix.numDigits += isDigit(byte);
  }
  return prefix;
}

/// A piece must be whole groups, and may hold padding only if it also holds
/// data after that padding, which may be a fault. The next piece must not seem
/// to start with a byte-order mark.
size_t cutDigits(std::string_view name, Piece text) {
  constexpr std::array<uint8_t, 3> mark = {0xef, 0xbb, 0xbf};
  size_t first = text.size() >= mark.size() &&
                         std::ranges::equal(text.first(mark.size()), mark)
                     ? mark.size()
                     : 0;
  if (text.size() <= first)
    return 0;
  const Alphabet &alphabet = Alphabet::find(name);
  auto cutWithin = [&](Prefix prefix) -> size_t {
    auto [cut, count] = prefix;
    if (cut == first)
      return 0;
    while (cut > first &&
           (count % alphabet.getGroupLength() != 0 || text[cut] == mark[0]))
      count -= isDigit(text[--cut]);
    return cut;
  };
  Piece allButLast = text.first(text.size() - 1);
  Prefix beforePad = extend({first}, allButLast, /*stopsAtPad=*/true);
  size_t afterPad = std::ranges::find_if(text.subspan(beforePad.length + 1),
                                         [](uint8_t byte) {
                                           return isDigit(byte) && byte != '=';
                                         }) -
                    text.begin();
  if (afterPad == text.size())
    return cutWithin(beforePad);
  if (!alphabet.canBeJoined())
    return text.size();
  size_t cut = cutWithin(extend(beforePad, allButLast, /*stopsAtPad=*/false));
  return cut > afterPad ? cut : cutWithin(beforePad);
}

size_t cutBytes(Piece bytes) {
  constexpr size_t wholeGroupsOfAll = 15;
  return bytes.size() / wholeGroupsOfAll * wholeGroupsOfAll;
}

size_t cutPercent(Piece text) {
  // Backing up a few bytes is enough: in a longer run of percent signs, the
  // first is already a fault.
  size_t cut = text.size();
  while (cut >= 1 && cut + 4 > text.size() &&
         (text[cut - 1] == '%' || (cut >= 2 && text[cut - 2] == '%')))
    --cut;
  return cut;
}

size_t cutEscapes(Piece bytes) {
  constexpr size_t longest = 12, half = 6;
  std::string_view text(reinterpret_cast<const char *>(bytes.data()),
                        bytes.size());
  size_t limit = text.size() - std::min(text.size(), longest);
  // Only an escape that starts this near the limit can reach past it.
  size_t near = limit - std::min(limit, longest - 1);
  size_t last = text.substr(near).rfind('\\', limit - near);
  if (last == std::string_view::npos)
    return limit;
  last += near;
  // The backslashes of a run pair up from its start.
  auto findEscape = [&](size_t at) {
    return at - (at - (text.find_last_not_of('\\', at) + 1)) % 2;
  };
  auto isHalf = [&](size_t at, std::string_view thirdDigits) {
    return findEscape(at) == at && text.substr(at, 2) == "\\u" &&
           (text[at + 2] | 0x20) == 'd' &&
           thirdDigits.find(text[at + 3] | 0x20) != std::string_view::npos;
  };
  size_t cut = findEscape(last);
  return cut >= half && isHalf(cut, "cdef") && isHalf(cut - half, "89ab")
             ? cut - half
             : cut;
}

size_t cutUtf8(Piece text) {
  for (size_t back = 1; back <= std::min<size_t>(4, text.size()); ++back)
    if (text[text.size() - back] >> 6 != 2)
      return text.size() - back;
  return text.size();
}

} // namespace vyre::codec
