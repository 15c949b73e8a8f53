//===- Tiles.cpp - Wide loads and stores of a tile ------------------------===//

#include "vyre/Blocks/Tiles.h"
#include "vyre/Blocks/Scan.h"

#include <numeric>

namespace vyre::dsl {

Tiling::Tiling(Type element, uint32_t bytesPerInvocation,
               uint32_t workgroupSize)
    : workgroupSize(workgroupSize) {
  // A narrow element still takes a whole register.
  uint32_t size = element.getSize();
  uint32_t count =
      std::bit_floor(std::max(bytesPerInvocation / std::max(size, 4u), 1u));
  runLength = std::min(getWideRunLength(size), count);
  numRows = count / runLength;
}

std::vector<U32> Tiling::getRunStarts(Kernel &k, U32 first) const {
  std::vector<U32> starts;
  for (uint32_t row = 0; row < numRows; ++row)
    starts.push_back(first + (k.subgroupSize() * row + k.laneId()) * runLength);
  return starts;
}

Runs Tiling::load(Kernel &k, const Source &source, U32 first,
                  const Range &bounds, const Monoid &monoid) const {
  std::vector<U32> starts = getRunStarts(k, first);
  Runs runs = source.load(starts, runLength);

  for (Run &run : runs)
    for (Value &element : run)
      element = emit::var(element);
  U32 end = bounds.getEnd();
  If(first < bounds.start || end - min(first, end) < getChunkSize(k), [&] {
    for (uint32_t row = 0; row < numRows; ++row)
      for (uint32_t i = 0; i < runLength; ++i)
        If(starts[row] + i - bounds.start >= bounds.length,
           [&] { emit::set(runs[row][i], monoid.identity()); });
  });
  for (Run &run : runs)
    for (Value &element : run)
      element = emit::get(element);
  return runs;
}

void Tiling::store(Kernel &k, Sink &sink, U32 first, const Runs &runs) const {
  std::vector<U32> starts = getRunStarts(k, first);
  for (uint32_t row = 0; row < numRows; ++row)
    sink.store(starts[row], runs[row]);
}

static Value foldRun(const Monoid &monoid, std::span<const Value> run) {
  return std::accumulate(run.begin() + 1, run.end(), run.front(),
                         monoid.combine);
}

Value Tiling::reduce(Kernel &k, const Source &source, const Range &range,
                     const Monoid &monoid) const {
  Accumulator sum(monoid);
  For(range.start / runLength, divideCeil(range.getEnd(), runLength),
      getChunkSize(k) / runLength, [&](U32 firstRun) {
        for (const Run &run :
             load(k, source, firstRun * runLength, range, monoid)) {
          // If the order does not matter, the lanes need not meet until the
          // end.
          Value mine = foldRun(monoid, run);
          sum.append(monoid.commutes ? mine : reduceSubgroup(k, monoid, mine));
        }
      });
  return monoid.commutes ? reduceSubgroup(k, monoid, sum.get()) : sum.get();
}

Value Tiling::recomputeTotal(Kernel &k, const Source &source, U32 tile,
                             const Range &bounds, const Monoid &monoid) const {
  Tiling single = *this;
  single.numRows = 1;
  return recomputeTotal(k, tile, monoid, [&](U32 first) {
    return single.load(k, source, first, bounds, monoid).front();
  });
}

Value Tiling::recomputeTotal(Kernel &k, U32 tile, const Monoid &monoid,
                             const std::function<Run(U32)> &loadRow) const {
  // A loop over the rows alone would be unrolled, and its loads would take
  // registers from the whole kernel.
  Accumulator total(monoid), rows(monoid);
  For(0, k.numSubgroups() * numRows, [&](U32 row) {
    Run run =
        loadRow(getChunkStart(k, tile, 0) + row * k.subgroupSize() * runLength);
    if (!monoid.commutes)
      run = {scanSubgroup(k, monoid, foldRun(monoid, run)).total};
    for (Value element : run)
      rows.append(element);
    If(row % numRows == numRows - 1, [&] {
      total.append(monoid.commutes ? reduceSubgroup(k, monoid, rows.get())
                                   : rows.get());
      rows.set(monoid.identity());
    });
  });
  return total.get();
}

Value reduceChunk(Kernel &k, const Monoid &monoid, const Runs &runs) {
  Value total = monoid.identity();
  // A run's own total would be kept in a register for `scanChunk`.
  for (const Run &run : runs)
    total = std::accumulate(run.begin(), run.end(), total, monoid.combine);
  return reduceSubgroup(k, monoid, total);
}

Value scanChunk(Kernel &k, const Monoid &monoid, Runs &runs, bool isExclusive) {
  Value total = monoid.identity();
  for (Run &run : runs) {
    Scanned row = scanSubgroup(k, monoid, foldRun(monoid, run));
    Value sum = monoid.combine(total, row.before);
    for (Value &element : run) {
      Value next = monoid.combine(sum, element);
      element = isExclusive ? sum : next;
      sum = next;
    }
    total = monoid.combine(total, row.total);
  }
  return total;
}

} // namespace vyre::dsl
