//===- Substring.cpp - vyre.match.substring -------------------------------===//
//
// An invocation tests 32 places at once against four of the pattern's bytes,
// and compares the whole pattern at the few that pass. That leaves a bit for
// each place, and the set ones are then listed.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "Lines.h"
#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::match {

using namespace dsl;

constexpr uint32_t numPlaces = 32, numProbes = 4, maxLength = 1024;

namespace {
class Pattern {
public:
  Pattern(std::string_view text, bool ignoresCase);

  /// A bit for each match among the places from `first` on.
  U32 find(Kernel &k, Bytes text, U32 first) const;

private:
  U32 probe(Bytes text, U32 first) const;
  Bool isAt(Kernel &k, Bytes text, U32 place) const;

  /// A byte of the text matches if it equals `bytes` once it has `folds` set.
  std::vector<uint8_t> bytes, folds;
};
} // namespace

Pattern::Pattern(std::string_view text, bool ignoresCase) {
  constexpr uint8_t lowerCase = 0x20;
  for (uint8_t byte : text) {
    bool isLetter = uint8_t((byte | lowerCase) - 'a') <= 'z' - 'a';
    folds.push_back(ignoresCase && isLetter ? lowerCase : 0);
    bytes.push_back(byte | folds.back());
  }
}

U32 Pattern::probe(Bytes text, U32 first) const {
  uint32_t reach = std::min<size_t>(bytes.size() - 1, quadSize);
  std::vector<U32> words;
  for (uint32_t offset = 0; offset < numPlaces + reach; offset += quadSize)
    std::ranges::copy(text.loadWords(first + offset),
                      std::back_inserter(words));
  U32 mask = 0;
  for (uint32_t place = 0; place < numPlaces; place += 4) {
    U32 difference = 0;
    for (uint32_t i = 0; i < numProbes; ++i) {
      uint32_t j = i * reach / (numProbes - 1), at = place + j;
      U32 word = at % 4 ? shiftAcross(words[at / 4], words[at / 4 + 1], 8 * at)
                        : words[at / 4];
      difference |= (word | folds[j] * 0x01010101U) ^ bytes[j] * 0x01010101U;
    }
    mask |= gatherTopBits(markZeroBytes(difference)) << place;
  }
  return mask;
}

Bool Pattern::isAt(Kernel &k, Bytes text, U32 place) const {
  // The last word overlaps the one before it.
  uint32_t last = bytes.size() - 4;
  auto tabulate = [&](const std::vector<uint8_t> &values) {
    std::vector<uint32_t> words((values.size() + 3) / 4);
    for (size_t i = 0; i < 4 * words.size(); ++i)
      words[i / 4] |=
          uint32_t(values[std::min<size_t>(i / 4 * 4, last) + i % 4])
          << i % 4 * 8;
    return k.table(words);
  };
  Input<U32> wanted = tabulate(bytes), folded = tabulate(folds);
  Var<Bool> isEqual;
  For(0, wanted.length(), [&](U32 i) {
    isEqual = (loadUnaligned(text, place + min(4 * i, last)) | folded[i]) ==
              wanted[i];
    If(!isEqual.get(), [] { Break(); });
  });
  return isEqual;
}

U32 Pattern::find(Kernel &k, Bytes text, U32 first) const {
  U32 numStarts = subtractSaturating(text.length(), U32(bytes.size() - 1));
  Var<U32> mask =
      probe(text, first) & getLowMask(subtractSaturating(numStarts, first));
  if (bytes.size() > numProbes)
    forEachBit(mask, [&](U32 bit) {
      If(!isAt(k, text, first + bit), [&] { mask ^= U32(1) << bit; });
    });
  return mask;
}

static Listed findFirst(Expansion &e, const Array<U8> &text,
                        const Pattern &pattern) {
  Array<U32> note = e.alloc<U32>(1);
  e.launchEach("substring_first", divideCeil(text.capacity(), numPlaces),
               [&](Kernel &k, U32 i) {
                 U32 first = i * numPlaces;
                 If(~note.write().loadStale(0) < first, [] { Return(); });
                 U32 mask = pattern.find(k, text.read(), first);
                 If(mask != 0, [&] {
                   noteFirst(k, note.write(), 0, first + trailingZeros(mask));
                 });
               });
  return {
      computeWord(e, [&] { return getFirst(note.read(), 0); }),
      computeWord(e, [&] { return U32(getFirst(note.read(), 0) != nowhere); })};
}

static Listed findAll(Expansion &e, const Array<U8> &text,
                      const Pattern &pattern, U32 capacity) {
  Array<U32> mask =
      e.alloc<U32>(divideCeil(text.capacity(), numPlaces), uninit);
  e.launchEach("substring_mark", mask.capacity(), [&](Kernel &k, U32 i) {
    mask.write()[i] = pattern.find(k, text.read(), i * numPlaces);
  });
  return listBits(e, e.getTarget(), mask, U64(capacity));
}

void expandSubstring(Expansion &e) {
  std::string_view bytes = e.text("pattern");
  if (bytes.empty())
    return emit::error("the pattern is empty");
  if (bytes.size() > maxLength)
    return emit::error("the pattern has " + std::to_string(bytes.size()) +
                       " bytes, and the limit is " + std::to_string(maxLength) +
                       "; match.aho_corasick takes longer ones");
  if (asksForLines(e) && e.flag("first"))
    return emit::error("'first' cannot go with a search by line");
  if (asksForLines(e))
    return expandLiteralsByLine(e, {&bytes, 1}, /*givesIds=*/false);
  Pattern pattern(bytes, e.flag("ignore_case"));
  Array<U8> text = e.input<U8>("text");
  U32 capacity = e.requiredScalar<U32>("capacity");
  Listed found = e.flag("first") ? findFirst(e, text, pattern)
                                 : findAll(e, text, pattern, capacity);
  Array<U32> status = conclude(e, {&found.positions}, [&] {
    return judgeCount(found.count.read()[0], capture(capacity));
  });
  e.replaceWith({found.positions, status});
}

} // namespace vyre::match
