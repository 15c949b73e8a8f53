//===- Pairs.cpp - A batch of pairs of strings ----------------------------===//

#include "Pairs.h"
#include "Expansions.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::string {

Pairs::Pairs(Expansion &e)
    : a(Records::of(e, "a", "a_offsets")), b(Records::of(e, "b", "b_offsets")),
      isABatch(e.anyInput("a_offsets") || !e.anyInput("b_offsets")),
      isBBatch(e.anyInput("b_offsets") || !e.anyInput("a_offsets")), e(e) {}

U32 Pairs::count() const {
  return isABatch && isBBatch ? min(a.count(), b.count()) : getLeader().count();
}

Pair Pairs::operator[](U32 index) const {
  Range left = a[isABatch ? index : 0], right = b[isBBatch ? index : 0];
  return {index, left.start, left.length, right.start, right.length};
}

Pairs::Queue Pairs::forEach(
    std::string_view name, uint32_t maxLength,
    const std::function<void(Kernel &, const Pair &, Bool)> &visit) const {
  U64 most = capacity();
  if (isABatch && isBBatch)
    most = min(most, (a.data.capacity() + b.data.capacity()) / maxLength);
  Queue queue = {e.alloc<Pair>(most, uninit), e.alloc<U32>(1)};
  e.launchEach(name, capacity(), [&](Kernel &k, U32 index) {
    If(index >= count(), [] { Return(); });
    Pair pair = (*this)[index];
    Bool isLong = max(pair.lengthA, pair.lengthB) > maxLength;
    If(isLong, [&] {
      queue.pairs.write()[queue.count.write().atomicAdd(0, 1)] = pair;
    });
    visit(k, pair, isLong);
  });
  return queue;
}

void Pairs::Queue::forEach(
    Kernel &k, const std::function<void(const Pair &)> &visit) const {
  For(k.workgroupId(), count.read()[0], k.numWorkgroups(),
      [&](U32 place) { visit(pairs.read()[place]); });
}

void Pairs::replaceWith(AnyArray results,
                        const std::function<void(Status &)> &judge) const {
  Array<U32> status = conclude(e, {&results}, [&] {
    Status verdict;
    if (judge)
      judge(verdict);
    if (isABatch && isBBatch)
      verdict.failIf(a.count() != b.count(), UnequalCounts);
    verdict.failAt(b.getFault(), BadOffsetOfB);
    verdict.failAt(a.getFault(), BadOffsetOfA);
    return Verdict{verdict, count()};
  });
  e.replaceWith({results, status});
}

std::string explainPairs(const Failure &failure) {
  if (failure.code == Pairs::UnequalCounts)
    return "'a_offsets' and 'b_offsets' bound different numbers of strings";
  if (failure.code == Pairs::TooLong)
    return "pair " + std::to_string(failure.detail) + " has 2^32 bits or more";
  return Records::explain(failure.code == Pairs::BadOffsetOfA ? "a_offsets"
                                                              : "b_offsets",
                          failure.detail);
}

Planes::Planes(const std::function<U32(U32)> &getWord) {
  For(0, 32, 4, [&](U32 offset) {
    U32 first = getWord(offset), second = getWord(32 + offset);
    for (uint32_t bit = 0; bit < 8; ++bit) {
      low[bit] |= gatherTopBits(first << (7 - bit)) << offset;
      high[bit] |= gatherTopBits(second << (7 - bit)) << offset;
    }
  });
}

U64 Planes::find(U32 word) const {
  U32 lowDiffers = 0, highDiffers = 0;
  for (uint32_t bit = 0; bit < 8; ++bit) {
    U32 wanted(I32(word << (31 - bit)) >> 31);
    lowDiffers |= low[bit] ^ wanted;
    highDiffers |= high[bit] ^ wanted;
  }
  return joinWords(~lowDiffers, ~highDiffers);
}

} // namespace vyre::string
