//===- MergeTile.cpp - Merging and sorting in one workgroup ---------------===//
//
// Each invocation has a share of the output. A binary search along the merge
// path finds where that share starts in each input (Green, McColl and Bader,
// 2012), and the invocation merges it in order, into its registers. A place is
// thus written once by one invocation, even if the comparison is no order at
// all.
//
//===----------------------------------------------------------------------===//

#include "MergeTile.h"
#include "vyre/Blocks/Scalars.h"

#include <algorithm>

namespace vyre::arrays {

using namespace dsl;

U32 findSplit(const LoadElement &loadA, const Range &a,
              const LoadElement &loadB, const Range &b, U32 count,
              const Less &less) {
  return findBoundary(subtractSaturating(count, b.length), min(count, a.length),
                      [&](U32 i) {
                        Value mine = loadA(a.start + i);
                        return !less(loadB(b.start + count - 1 - i), mine);
                      });
}

static MergeShape chooseShape(const Target &target, Type element,
                              uint32_t maxWorkgroupSize, uint32_t maxShare) {
  // An invocation's share is in its registers.
  constexpr uint32_t otherBytes = 64, minShare = 3, maxShareWords = 32;
  uint32_t words = element.countWords();
  uint32_t most =
      std::max((target.maxSharedBytes - otherBytes) / (4 * words), 1u);
  uint32_t workgroupSize =
      std::bit_floor(std::min({std::max(most / minShare, 1u), maxWorkgroupSize,
                               target.maxInvocations}));
  uint32_t share = std::min(
      {most / workgroupSize, maxShare, std::max(maxShareWords / words, 1u)});
  // With an odd share, neighbouring invocations write to different banks.
  share = (share - 1) | 1;
  return {workgroupSize, share, workgroupSize * share};
}

MergeShape MergeShape::shared(const Target &target, Type element) {
  return chooseShape(target, element, /*maxWorkgroupSize=*/256, /*maxShare=*/7);
}

MergeShape MergeShape::alone(const Target &target, Type element) {
  return chooseShape(target, element, /*maxWorkgroupSize=*/512, /*maxShare=*/9);
}

MergeTile::MergeTile(Kernel &k, const MergeShape &shape, Type element,
                     const Less &less, U32 count, const LoadElement &load)
    : k(k), shape(shape), less(less), count(count),
      last(min(count - 1, shape.size - 1)), first(k.localIndex() * shape.share),
      memory(emit::array(element, shape.size, Space::Workgroup,
                         /*isZeroed=*/false)) {
  Run loaded;
  for (uint32_t row = 0; row < shape.size; row += shape.workgroupSize)
    loaded.push_back(load(min(row + k.localIndex(), last)));
  for (uint32_t row = 0; row < shape.share; ++row)
    storeAny(memory, row * shape.workgroupSize + k.localIndex(), loaded[row]);
  k.barrier(Ordered::Workgroup);
}

void MergeTile::put(const Run &elements) {
  k.barrier(Ordered::Workgroup);
  for (uint32_t i = 0; i < shape.share; ++i)
    storeAny(memory, first + i, elements[i]);
  k.barrier(Ordered::Workgroup);
}

/// Exchanging only neighbours keeps equal elements in order.
void MergeTile::sortShares(const Prepare &prepare) {
  Run mine;
  for (uint32_t i = 0; i < shape.share; ++i) {
    Value element = get(first + i);
    mine.push_back(
        emit::var(prepare ? prepare(min(first + i, last), element) : element));
  }
  U32 numMine = subtractSaturating(count, first);
  For(0, (shape.share + 1) / 2, [&](U32) {
    for (uint32_t parity = 0; parity < 2; ++parity)
      for (uint32_t i = parity; i + 1 < shape.share; i += 2) {
        Value x = emit::get(mine[i]), y = emit::get(mine[i + 1]);
        Value swaps = (less(y, x) && i + 1 < numMine).toValue();
        emit::set(mine[i], emit::select(swaps, y, x));
        emit::set(mine[i + 1], emit::select(swaps, x, y));
      }
  });
  std::ranges::transform(mine, mine.begin(), emit::get);
  put(mine);
}

/// `b` follows `a`, and the two hold this invocation's share.
void MergeTile::mergeShare(const Range &a, const Range &b) {
  auto load = [&](U32 place) { return get(place); };
  U32 done = min(first - a.start, a.length + b.length);
  U32 split = findSplit(load, a, load, b, done, less);
  U32 nextA = a.start + split, nextB = b.start + done - split;
  Value x = get(nextA), y = get(nextB);
  Run merged;
  while (true) {
    Bool takesB = nextB < b.getEnd() && (nextA >= a.getEnd() || less(y, x));
    merged.push_back(emit::select(takesB.toValue(), y, x));
    if (merged.size() == shape.share)
      return put(merged);
    U32 next = select(takesB, nextB, nextA) + 1;
    Value fresh = get(next);
    x = emit::select(takesB.toValue(), x, fresh);
    y = emit::select(takesB.toValue(), fresh, y);
    nextA = select(takesB, nextA, next);
    nextB = select(takesB, next, nextB);
  }
}

void MergeTile::merge(U32 numFirst) {
  mergeShare({0, numFirst}, {numFirst, count - numFirst});
}

void MergeTile::sort(const Prepare &prepare) {
  sortShares(prepare);
  U32 numRounds = 32 - leadingZeros(last / shape.share);
  For(0, numRounds, [&](U32 round) {
    U32 width = U32(shape.share) << round;
    U32 start = (k.localIndex() >> round >> 1) * (2 * width);
    Range all = {0, count}, a = all.slice(start, width);
    mergeShare(a, all.slice(a.getEnd(), width));
  });
}

void MergeTile::store(const StoreElement &store) {
  for (uint32_t row = 0; row < shape.size; row += shape.workgroupSize) {
    U32 place = row + k.localIndex();
    If(place < count, [&] { store(place, loadAny(memory, place)); });
  }
}

} // namespace vyre::arrays
