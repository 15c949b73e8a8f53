//===- Tiles.cpp - Wide loads and stores of a tile ------------------------===//

#include "vyre/Blocks/Tiles.h"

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

static U32 getRunStart(Kernel &k, const Tiling &tiling, U32 first,
                       uint32_t row) {
  return first + (k.subgroupSize() * row + k.laneId()) * tiling.runLength;
}

Runs Tiling::load(Kernel &k, const Source &source, U32 first,
                  const Monoid &monoid) const {
  std::vector<U32> starts;
  for (uint32_t row = 0; row < numRows; ++row)
    starts.push_back(getRunStart(k, *this, first, row));
  Runs runs = source.load(starts, runLength);

  for (Run &run : runs)
    for (Value &element : run)
      element = emit::var(element);
  U32 length = source.length();
  If(length - min(first, length) < getChunkSize(k), [&] {
    for (uint32_t row = 0; row < numRows; ++row)
      for (uint32_t i = 0; i < runLength; ++i)
        If(starts[row] + i >= length,
           [&] { emit::set(runs[row][i], monoid.identity()); });
  });
  for (Run &run : runs)
    for (Value &element : run)
      element = emit::get(element);
  return runs;
}

Run Tiling::loadRow(Kernel &k, const Source &source, U32 first, U32 row,
                    const Monoid &monoid) const {
  Tiling single = *this;
  single.numRows = 1;
  return single.load(k, source, first + row * single.getChunkSize(k), monoid)
      .front();
}

void Tiling::store(Kernel &k, Sink &sink, U32 first, const Runs &runs) const {
  for (uint32_t row = 0; row < numRows; ++row)
    sink.store(getRunStart(k, *this, first, row), runs[row]);
}

Value foldRun(const Monoid &monoid, std::span<const Value> run) {
  return std::accumulate(run.begin() + 1, run.end(), run.front(),
                         monoid.combine);
}

} // namespace vyre::dsl
