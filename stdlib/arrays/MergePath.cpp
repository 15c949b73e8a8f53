//===- MergePath.cpp - Merging and sorting by a comparison ----------------===//
//
// The output is cut into equal tiles, and a binary search along the merge path
// finds the part of each input that a tile comes from (Green, McColl and Bader,
// 2012). In workgroup memory, each invocation does the same for its share of
// the tile, and merges that in order. A place in the output is thus written
// once by one invocation, even if the comparison is no order at all.
//
//===----------------------------------------------------------------------===//

#include "MergePath.h"
#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Status.h"

#include <algorithm>

namespace vyre::arrays {

using namespace dsl;

namespace {
/// Sorted elements, wherever they are.
struct Sequence {
  std::function<Value(U32)> load;
  Range range;

  Value operator[](U32 index) const { return load(range.start + index); }
};

/// A tile takes workgroup memory twice: one half is merged into the other.
struct MergeShape {
  MergeShape(const Target &target, Type element,
             uint32_t maxWorkgroupSize = 128, uint32_t maxBytes = 32768) {
    constexpr uint32_t otherBytes = 64, minShare = 3, maxShare = 11;
    uint32_t room = std::min(target.maxSharedBytes, maxBytes) - otherBytes;
    uint32_t most = std::max(room / (2 * 4 * element.countWords()), 1u);
    workgroupSize =
        std::bit_floor(std::min({std::max(most / minShare, 1u),
                                 maxWorkgroupSize, target.maxInvocations}));
    // With an odd share, neighbouring invocations write to different banks.
    share = (std::min(most / workgroupSize, maxShare) - 1) | 1;
    size = workgroupSize * share;
  }

  /// For a workgroup that has the device to itself.
  static MergeShape alone(const Target &target, Type element) {
    return {target, element, /*maxWorkgroupSize=*/512, target.maxSharedBytes};
  }

  /// `share` is the number of elements that one invocation merges.
  uint32_t workgroupSize, share, size;
};

/// One workgroup's work on one tile. Every invocation calls each method.
class MergeTile {
public:
  MergeTile(Kernel &k, const MergeShape &shape, Type element, const Less &less)
      : k(k), shape(shape), less(less),
        memory(emit::array(element, 2 * shape.size, Space::Workgroup,
                           /*isZeroed=*/false)) {}

  /// Gives `store` the tile that starts at `first` in the merge of `a` and `b`.
  void merge(const Sequence &a, const Sequence &b, U32 first,
             const StoreElement &store);
  /// Gives `store` the elements of `given`, at most a tile, in order.
  void sort(const Sequence &given, const StoreElement &store);

private:
  void forEachPlace(U32 count, const std::function<void(U32)> &body) {
    For(k.localIndex(), count, shape.workgroupSize, body);
  }
  void mergePairs(U32 from, U32 count, U32 width, U32 pairSize);

  Kernel &k;
  const MergeShape &shape;
  const Less &less;
  Value memory;
};
} // namespace

/// How many of the first `count` elements of the merge come from `a`.
static U32 findSplit(const Sequence &a, const Sequence &b, U32 count,
                     const Less &less) {
  return findBoundary(subtractSaturating(count, b.range.length),
                      min(count, a.range.length), [&](U32 i) {
                        Value mine = a[i];
                        return !less(b[count - 1 - i], mine);
                      });
}

/// The half of `memory` that starts at `from` has `count` elements, in pairs of
/// sorted runs whose first is `width` long. Merges each into the other half.
void MergeTile::mergePairs(U32 from, U32 count, U32 width, U32 pairSize) {
  auto load = [&](U32 place) { return loadAny(memory, from + place); };
  Range all = {0, count};
  Range mine = all.slice(k.localIndex() * shape.share, shape.share);
  Var<U32> nextA, nextB, endA, endB = mine.start;
  For(mine.start, mine.getEnd(), [&](U32 place) {
    If(place == endB, [&] {
      Range pair = all.slice(place - place % pairSize, pairSize);
      Range a = pair.slice(0, width), b = pair.slice(a.length, pairSize);
      U32 done = place - pair.start;
      U32 split = findSplit({load, a}, {load, b}, done, less);
      nextA = a.start + split;
      nextB = b.start + done - split;
      endA = a.getEnd();
      endB = b.getEnd();
    });
    // The comparison sees only real elements, since it may loop.
    Bool hasA = nextA.get() < endA, hasB = nextB.get() < endB;
    Value x = load(select(hasA, nextA, nextB));
    Value y = load(select(hasB, nextB, nextA));
    Bool takesB = hasB && (!hasA || less(y, x));
    storeAny(memory, shape.size - from + place,
             emit::select(takesB.toValue(), y, x));
    nextA += U32(!takesB);
    nextB += U32(takesB);
  });
  k.barrier(Ordered::Workgroup);
}

void MergeTile::merge(const Sequence &a, const Sequence &b, U32 first,
                      const StoreElement &store) {
  U32 total = a.range.length + b.range.length;
  Range tile = Range{0, total}.slice(min(first, total), shape.size);
  auto splits = k.shared<U32>(2, uninit);
  forEachPlace(2, [&](U32 end) {
    splits[end] = findSplit(a, b, tile.start + end * tile.length, less);
  });
  k.barrier(Ordered::Workgroup);
  // If the inputs are not sorted the splits may be any distance apart, so the
  // tile's part of each input is kept within it.
  U32 firstA = splits[0], firstB = tile.start - firstA;
  U32 numA = clamp(subtractSaturating(U32(splits[1]), firstA),
                   subtractSaturating(tile.length, b.range.length - firstB),
                   tile.length);
  forEachPlace(numA, [&](U32 i) { storeAny(memory, i, a[firstA + i]); });
  forEachPlace(tile.length - numA,
               [&](U32 i) { storeAny(memory, numA + i, b[firstB + i]); });
  k.barrier(Ordered::Workgroup);
  mergePairs(0, tile.length, numA, shape.size);
  forEachPlace(tile.length,
               [&](U32 i) { store(i, loadAny(memory, shape.size + i)); });
}

void MergeTile::sort(const Sequence &given, const StoreElement &store) {
  U32 count = given.range.length;
  forEachPlace(count, [&](U32 i) { storeAny(memory, i, given[i]); });
  k.barrier(Ordered::Workgroup);
  U32 numRounds = 32 - leadingZeros(max(count, 1) - 1);
  For(0, numRounds, [&](U32 round) {
    mergePairs(round % 2 * shape.size, count, U32(1) << round, U32(2) << round);
  });
  forEachPlace(count, [&](U32 i) {
    store(i, loadAny(memory, numRounds % 2 * shape.size + i));
  });
}

static Sequence getSequence(const Source &source, const Range &range) {
  return {[&source](U32 index) { return source[index]; }, range};
}

AnyArray modelBoth(Program &p, const Source &a, const Source &b) {
  AnyArray model = p.alloc<U8>(a.capacity() + b.capacity(), uninit);
  model.setLength(computeWord(p, [&] { return a.length() + b.length(); }));
  return model;
}

void mergeInto(Program &p, const Target &target, const Source &a,
               const Source &b, const Less &less, Sink &merged) {
  Type type = a.getElementType();
  MergeShape shape(target, type);
  p.launch({"merge", {shape.workgroupSize}},
           divideCeil(a.capacity() + b.capacity(), shape.size), [&](Kernel &k) {
             U32 first = k.workgroupId() * shape.size;
             MergeTile(k, shape, type, less)
                 .merge(getSequence(a, {0, a.length()}),
                        getSequence(b, {0, b.length()}), first,
                        [&](U32 i, Value x) { merged.store(first + i, {x}); });
           });
}

AnyArray sortByMerging(Program &p, const Target &target, const Source &values,
                       const Less &less) {
  Type type = values.getElementType();
  MergeShape shape(target, type);
  U64 numTiles = divideCeil(values.capacity(), shape.size);
  auto allocate = [&] {
    return p.allocLike(type, values.getBuffers(), /*isZeroed=*/false);
  };
  auto storeTile = [&](Kernel &k, AnyArray &to) {
    return [&](U32 i, Value x) {
      storeAny(to.writeAny(), k.workgroupId() * shape.size + i, x);
    };
  };

  AnyArray sorted = allocate(), spare = allocate();
  p.launch({"sort_tiles", {shape.workgroupSize}}, numTiles, [&](Kernel &k) {
    Range tile = Range{0, values.length()}.slice(k.workgroupId() * shape.size,
                                                 shape.size);
    MergeTile(k, shape, type, less)
        .sort(getSequence(values, tile), storeTile(k, sorted));
  });
  p.repeat(countLevels(numTiles, 2), {.carry = {sorted, spare}}, [&](U64 trip) {
    U32 level(trip);
    Source runs = sorted;
    p.launch({"merge_runs", {shape.workgroupSize}}, numTiles, [&](Kernel &k) {
      U32 inPair = k.workgroupId() % (U32(2) << capture(level));
      U32 width = U32(shape.size) << capture(level);
      Range rest = Range{0, runs.length()}.slice(
          (k.workgroupId() - inPair) * shape.size, UINT32_MAX);
      MergeTile(k, shape, type, less)
          .merge(getSequence(runs, rest.slice(0, width)),
                 getSequence(runs, rest.slice(width, width)),
                 inPair * shape.size, storeTile(k, spare));
    });
    std::swap(sorted, spare);
  });
  return sorted;
}

uint32_t getSmallSortLimit(const Target &target, Type element) {
  return MergeShape::alone(target, element).size;
}

void sortIfSmall(Program &p, const Target &target, const Source &values,
                 const Less &less, const StoreElement &store) {
  Type type = values.getElementType();
  MergeShape shape = MergeShape::alone(target, type);
  p.launch({"sort_small", {shape.workgroupSize}},
           U64(values.capacity() <= shape.size), [&](Kernel &k) {
             MergeTile(k, shape, type, less)
                 .sort(getSequence(values, {0, values.length()}), store);
           });
}

} // namespace vyre::arrays
