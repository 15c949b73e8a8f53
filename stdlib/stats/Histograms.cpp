//===- Histograms.cpp - Counts of bytes, and what follows from them -------===//

#include "Expansions.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Scan.h"
#include "vyre/Blocks/Status.h"

#include <numbers>

namespace vyre::stats {

using namespace dsl;

/// Also the size of most workgroups here, so that an invocation has one bin.
static constexpr uint32_t numBins = 256;

/// Each of `numCopies` neighbouring invocations counts in banks of its own, so
/// that no data makes them wait for each other.
static void countBytes(Kernel &k, Bytes data, Buffer<U32> counts,
                       uint32_t numCopies) {
  auto copies = k.shared<U32>(numBins * numCopies);
  U32 me = k.localIndex();
  forEachQuad(k, {&data, 1}, data.length(), [&](auto quads, U32) {
    for (uint32_t i = 0; i < quadSize; ++i)
      copies.atomicAdd(
          getByte(quads[0][i / 4], i % 4) * numCopies + me % numCopies, 1);
  });
  k.barrier(Ordered::Workgroup);
  // The zeros that pad the last quad were counted in bin 0, so subtract them.
  U32 sum = select(k.globalId() == 0, -(-data.length() % quadSize), 0);
  for (uint32_t copy = 0; copy < numCopies; ++copy)
    sum += copies[me * numCopies + (me + copy) % numCopies];
  counts.atomicAdd(me, sum);
}

static Array<U32> makeHistogram(Expansion &e, const Array<U8> &data) {
  uint32_t numCopies = std::min(
      std::bit_floor(e.getTarget().maxSharedBytes / (4 * numBins)), 32U);
  Array<U32> counts = e.alloc<U32>(numBins);
  e.launch({"byte_histogram", {numBins}}, coverQuads(data.capacity(), 2048),
           [&](Kernel &k) {
             countBytes(k, data.read(), counts.write(), numCopies);
           });
  return counts;
}

static F32 sumOverBins(Kernel &k, F32 term) {
  return F32::fromValue(
      scanWorkgroup(k, Monoid::sum(F32::getType()), term.toValue()).total);
}

using Term = F32(U32 count, U32 total);

static F32 getEntropyTerm(U32 count, U32 total) {
  // If total / count is near 1, rounding it loses the digits that its logarithm
  // depends on. The logarithm is then computed as 2 atanh(gap), for which three
  // terms of the series are enough.
  F32 gap = F32(total - count) / (F32(total) + F32(count)), square = gap * gap;
  F32 nearOne = gap * (2 + square * (2.0 / 3 + square * (2.0 / 5)));
  F32 bits =
      select(total - count < total / 8, nearOne, log(F32(total) / F32(count))) *
      std::numbers::log2e;
  return select(count == 0 || count == total, 0,
                F32(count) / F32(total) * bits);
}

static F32 getChiSquareTerm(U32 count, U32 total) {
  // The subtraction is in integers, since the count may be too close to its
  // expected value for floats.
  F32 excess = F32(I64(U64(count) * numBins - U64(total))) * (1.0 / numBins);
  return select(total == 0, 0, excess * excess * numBins / F32(total));
}

static void replaceWithSum(Expansion &e, Term &term) {
  Array<U8> data = e.input<U8>("data");
  Array<U32> counts = makeHistogram(e, data);
  Array<F32> result = e.alloc<F32>(1, uninit);
  e.launch({"sum_over_bins", {numBins}, /*fullSubgroups=*/true}, 1,
           [&](Kernel &k) {
             F32 sum = sumOverBins(
                 k, term(counts.read()[getRank(k)], data.read().length()));
             If(k.localIndex() == 0, [&] { result.write()[0] = sum; });
           });
  e.replaceWith({result});
}

void expandByteHistogram(Expansion &e) {
  e.replaceWith({makeHistogram(e, e.input<U8>("data"))});
}

void expandEntropy(Expansion &e) { replaceWithSum(e, getEntropyTerm); }

void expandChiSquare(Expansion &e) { replaceWithSum(e, getChiSquareTerm); }

/// A workgroup slides one histogram over `numEach` windows.
static void slide(Kernel &k, Bytes data, U32 window, U32 step, U32 numEach,
                  Buffer<F32> entropies) {
  uint32_t size = k.getNumInvocations();
  auto counts = k.shared<U32>(numBins);
  // Those of small counts, which are most counts in a small window.
  auto terms = k.shared<F32>(numBins, uninit);
  For(k.localIndex(), numBins, size,
      [&](U32 count) { terms[count] = getEntropyTerm(count, window); });
  auto add = [&](U32 begin, U32 end, U32 change) {
    For(4 * k.localIndex(), end - begin, 4 * size, [&](U32 first) {
      U32 word = loadUnaligned(data, begin + first);
      for (uint32_t i = 0; i < 4; ++i)
        counts.atomicAdd(getByte(word, i),
                         select(i < end - begin - first, change, 0));
    });
  };
  // Windows that do not overlap start from zeros.
  Bool overlaps = step < window;
  U32 first = k.workgroupId() * numEach;
  For(first, min(first + numEach, countWindows(data.length(), window, step)),
      [&](U32 index) {
        U32 start = index * step;
        Bool slides = index != first && overlaps;
        add(start + select(slides, window - step, 0), start + window, 1);
        If(slides, [&] { add(start - step, start, -1); });
        k.barrier(Ordered::Workgroup);
        F32 own = 0;
        for (uint32_t row = 0; row < numBins; row += size) {
          U32 bin = row + getRank(k) % size, count = counts[bin];
          Var<F32> term = terms[count % numBins].get();
          If(count >= numBins, [&] { term = getEntropyTerm(count, window); });
          own = own + term;
          counts[bin] = select(overlaps, count, 0);
        }
        k.barrier(Ordered::Workgroup);
        F32 sum = sumOverBins(k, own);
        If(k.localIndex() == 0, [&] { entropies[index] = sum; });
      });
}

void expandSlidingEntropy(Expansion &e) {
  Array<U8> data = e.input<U8>("data");
  U32 window = e.scalar<U32>("window").value_or(256);
  U32 step = e.scalar<U32>("step").value_or(1);
  e.require(window != 0 && step != 0, "'window' and 'step' must be positive");
  U64 capacity = countWindows(data.capacity(), U64(window), U64(step));
  // Each workgroup takes enough windows to pay for counting its first one in
  // full and for its table, but few enough to keep the dispatch short.
  U32 numEach =
      min(max(divideCeil(window, step), min(4096 / window, 16)), 4096);
  Array<F32> entropies = e.alloc<F32>(capacity, uninit);
  auto launch = [&](uint32_t size, Bool isWanted) {
    e.launch({"sliding_entropy", {size}, /*fullSubgroups=*/true},
             select(isWanted, divideCeil(capacity, U64(numEach)), 0),
             [&](Kernel &k) {
               slide(k, data.read(), capture(window), capture(step),
                     capture(numEach), entropies.write());
             });
  };
  // For a small window most of the work is the sum over the workgroup.
  constexpr uint32_t largestSmall = 1024, leastSize = 32;
  launch(std::max(e.getTarget().getMaxSubgroupSize(), leastSize),
         window <= largestSmall);
  launch(numBins, window > largestSmall);
  entropies.setLength(computeWord(e, [&] {
    return countWindows(data.read().length(), capture(window), capture(step));
  }));
  e.replaceWith({entropies});
}

} // namespace vyre::stats
