//===- MergePath.cpp - Merging and sorting by a comparison ----------------===//
//
// The output is cut into equal tiles. One kernel finds the part of each input
// that a tile comes from, and another merges each tile in its workgroup.
//
//===----------------------------------------------------------------------===//

#include "MergePath.h"
#include "MergeTile.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Status.h"

namespace vyre::arrays {

using namespace dsl;

namespace {
/// Two sorted ranges, and where in their merge a tile starts.
struct MergeJob {
  Range a, b;
  U32 first;
};

struct Merger {
  /// `getJob` is given a tile's number, and is called in two launches.
  void run(Program &p, U64 numTiles, const std::function<MergeJob(U32)> &getJob,
           const StoreElement &store) const;

  const MergeShape &shape;
  const Source &a, &b;
  const Less &less;
};
} // namespace

void Merger::run(Program &p, U64 numTiles,
                 const std::function<MergeJob(U32)> &getJob,
                 const StoreElement &store) const {
  auto loadA = [&](U32 index) { return a[index]; };
  auto loadB = [&](U32 index) { return b[index]; };
  // For each tile, how many elements before it come from `a`.
  Array<U32> splits = p.alloc<U32>(numTiles, uninit);
  p.launchEach("merge_splits", numTiles, [&](Kernel &, U32 tile) {
    If(tile >= splits.write().length(), [] { Return(); });
    MergeJob job = getJob(tile);
    splits.write()[tile] =
        findSplit(loadA, job.a, loadB, job.b,
                  min(job.first, job.a.length + job.b.length), less);
  });

  p.launch({"merge", {shape.workgroupSize}}, numTiles, [&](Kernel &k) {
    MergeJob job = getJob(k.workgroupId());
    U32 numLeft = subtractSaturating(job.a.length + job.b.length, job.first);
    If(numLeft == 0, [] { Return(); });
    U32 count = min(numLeft, shape.size);
    U32 firstA = splits.read()[k.workgroupId()], firstB = job.first - firstA;
    U32 endA = select(numLeft == count, job.a.length,
                      splits.read()[k.workgroupId() + 1]);
    // If the inputs are not sorted the splits may be any distance apart, so the
    // tile's part of each input is kept within it.
    U32 numA = clamp(subtractSaturating(endA, firstA),
                     subtractSaturating(count, job.b.length - firstB), count);
    U32 startA = job.a.start + firstA, startB = job.b.start + firstB - numA;
    MergeTile tile(k, shape, a.getElementType(), less, count, [&](U32 place) {
      if (&a == &b)
        return a[place + select(place < numA, startA, startB)];
      Value element = emit::var(emit::zero(a.getElementType()));
      If(place < numA, [&] {
        emit::set(element, a[startA + place]);
      }).Else([&] { emit::set(element, b[startB + place]); });
      return emit::get(element);
    });
    tile.merge(numA);
    tile.store([&](U32 place, Value element) {
      store(k.workgroupId() * shape.size + place, element);
    });
  });
}

AnyArray modelBoth(Program &p, const Source &a, const Source &b) {
  AnyArray model = p.alloc<U8>(a.capacity() + b.capacity(), uninit);
  model.setLength(computeWord(p, [&] { return a.length() + b.length(); }));
  return model;
}

void mergeInto(Program &p, const Target &target, const Source &a,
               const Source &b, const Less &less, Sink &merged) {
  MergeShape shape = MergeShape::shared(target, a.getElementType());
  Merger{shape, a, b, less}.run(
      p, divideCeil(a.capacity() + b.capacity(), shape.size),
      [&](U32 tile) {
        return MergeJob{{0, a.length()}, {0, b.length()}, tile * shape.size};
      },
      [&](U32 place, Value element) { merged.store(place, {element}); });
}

AnyArray sortByMerging(Program &p, const Target &target, const Source &values,
                       const Less &less) {
  Type type = values.getElementType();
  MergeShape shape = MergeShape::shared(target, type);
  U64 numTiles = divideCeil(values.capacity(), shape.size);
  auto allocate = [&] {
    return p.allocLike(type, values.getBuffers(), /*isZeroed=*/false);
  };

  AnyArray sorted = allocate(), spare = allocate();
  p.launch({"sort_tiles", {shape.workgroupSize}}, numTiles, [&](Kernel &k) {
    Range range = Range{0, values.length()}.slice(k.workgroupId() * shape.size,
                                                  shape.size);
    If(range.length == 0, [] { Return(); });
    MergeTile tile(k, shape, type, less, range.length,
                   [&](U32 place) { return values[range.start + place]; });
    tile.sort();
    tile.store([&](U32 place, Value element) {
      storeAny(sorted.writeAny(), range.start + place, element);
    });
  });
  p.repeat(countLevels(numTiles, 2), {.carry = {sorted, spare}}, [&](U64 trip) {
    U32 level(trip);
    Source runs = sorted;
    Merger{shape, runs, runs, less}.run(
        p, numTiles,
        [&](U32 tile) {
          U32 inPair = tile & ((U32(2) << capture(level)) - 1);
          U32 width = U32(shape.size) << capture(level);
          Range rest = Range{0, runs.length()}.slice(
              (tile - inPair) * shape.size, UINT32_MAX);
          return MergeJob{rest.slice(0, width), rest.slice(width, width),
                          inPair * shape.size};
        },
        [&](U32 place, Value element) {
          storeAny(spare.writeAny(), place, element);
        });
    std::swap(sorted, spare);
  });
  return sorted;
}

} // namespace vyre::arrays
