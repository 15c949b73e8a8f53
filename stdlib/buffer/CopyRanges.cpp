//===- CopyRanges.cpp - vyre.buffer.copy_ranges ---------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Order.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::buffer {

using namespace dsl;

void expandCopyRanges(Expansion &e) {
  constexpr uint32_t wordSize = 4;
  Array<U8> data = e.input<U8>("data");
  Array<U32> starts = e.input<U32>("starts"), ends = e.input<U32>("ends");
  U32 capacity = e.requiredScalar<U32>("capacity");
  e.require(starts.capacity() == ends.capacity(),
            "there must be one end for each start");
  auto countRanges = [&] {
    return min(starts.read().length(), ends.read().length());
  };

  Array<U32> lengths = e.alloc<U32>(starts.capacity() + 1, uninit);
  e.launchEach("ranges_measure", lengths.capacity(), [&](Kernel &, U32 i) {
    U32 end = min(ends.read()[i], data.read().length());
    lengths.write()[i] =
        select(i < countRanges(), subtractSaturating(end, starts.read()[i]), 0);
  });
  Array<U32> bounds = findPlaces(e, e.getTarget(), lengths);
  auto countBytes = [&] { return bounds.read()[countRanges()]; };

  // An invocation fills a word, and searches for the ranges that it has.
  Array<U8> bytes = e.alloc<U8>(U64(capacity), uninit);
  auto fillWord = [&](Kernel &, U32 index) {
    U32 total = min(countBytes(), capture(capacity));
    If(index >= divideCeil(total, wordSize), [] { Return(); });
    Var<U32> rangeEnd, toSource;
    std::array<U8, wordSize> word;
    for (uint32_t i = 0; i < wordSize; ++i) {
      U32 offset = index * wordSize + i;
      If(offset >= rangeEnd, [&] {
        U32 range = findBoundary(0, countRanges(), [&](U32 other) {
          return bounds.read()[other + 1] <= offset;
        });
        rangeEnd = bounds.read()[range + 1];
        toSource = starts.read()[range] - bounds.read()[range];
      });
      word[i] = data.read()[offset + toSource];
    }
    bytes.write().store(index * wordSize, word);
  };
  e.launchEach("ranges_copy", divideCeil(U64(capacity), wordSize), fillWord);

  Array<U32> status = conclude(e, {&bytes}, [&] {
    Verdict verdict = judgeCount(countBytes(), capture(capacity));
    // A sum that has saturated is over any capacity.
    verdict.status.failIf(countBytes() == UINT32_MAX, OutputFull, UINT32_MAX);
    return verdict;
  });
  e.replaceWith({bytes, status});
}

std::string explainCopyRanges(const Failure &failure) {
  return explainCount(failure.code, failure.detail);
}

} // namespace vyre::buffer
