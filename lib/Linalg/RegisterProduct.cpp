//===- RegisterProduct.cpp - A tile of sums in registers ------------------===//
//
// In workgroup memory, a factor has a line for each term. For each term an
// invocation loads a run or two from each factor, and multiplies every pair.
//
//===----------------------------------------------------------------------===//

#include "Product.h"
#include "vyre/Dialect/Layout.h"

using namespace mlir;

namespace vyre::tensors {

RegisterProduct::RegisterProduct(Launch &e, TileShape shape,
                                 const Reduction &reduction)
    : Product(e, shape, run), reduction(reduction),
      slabRuns(getLayout(reduction.type).size > 4 ? run / 2 : run) {
  numSlabs = shape.repeats * shape.repeats * run / slabRuns;
  runsPerSlab = shape.side * shape.side * slabRuns;
  shared = e.declareShared(reduction.type,
                           std::max(getSpare(), groupSize * slabRuns * run));
}

Values RegisterProduct::getZeros() {
  return Values(run * run * shape.repeats * shape.repeats,
                e.zero(reduction.type));
}

// 32 neighbours are 4 rows of 8, which share the most of what they load.
Expr RegisterProduct::getLane(unsigned which) {
  uint32_t stripe = std::min(shape.side, 8u);
  if (which == 0)
    return me / stripe % shape.side;
  return me / (stripe * shape.side) % (shape.side / stripe) * stripe +
         me % stripe;
}

Product::Origin RegisterProduct::locateRun(const Side &along, Expr item) {
  uint32_t size = shape.getSize();
  if (!along.isAlongReduced)
    return {item % (size / run) * run, item / (size / run)};
  // More runs side by side would be stored to the same banks.
  uint32_t together = std::min(4u, shape.depth / run);
  return {item / together % size,
          (item / (together * size) * together + item % together) * run};
}

void RegisterProduct::putRun(const Side &along, unsigned which, Origin origin,
                             const Values &terms) {
  Expr index = locateTerm(which, origin.level, origin.offset);
  if (!along.isAlongReduced)
    StoreOp::create(e, terms, shared, index);
  else
    for (auto [i, term] : llvm::enumerate(terms))
      StoreOp::create(e, term, shared, index + i * pitch);
}

Values RegisterProduct::accumulate(const Sides & /*sides*/, Values sums) {
  constexpr auto fuses = arith::FastMathFlags::contract;
  Expr firsts[] = {locateTerm(0, layer, getLane(0) * run),
                   locateTerm(1, layer, getLane(1) * run)};
  auto loadRuns = [&](unsigned which, uint32_t level) {
    Values values;
    for (uint32_t repeat : llvm::seq(shape.repeats)) {
      Expr index = firsts[which] + (level * pitch + repeat * shape.side * run);
      llvm::append_range(values,
                         LoadOp::create(e, shared, index, run).getValues());
    }
    return values;
  };
  for (uint32_t level = 0; level < shape.depth; level += numLayers) {
    Values rows = loadRuns(0, level), columns = loadRuns(1, level);
    for (auto [which, sum] : llvm::enumerate(sums)) {
      Value x = rows[which / columns.size()],
            y = columns[which % columns.size()];
      if (reduction.type.isFloat())
        sum = arith::AddFOp::create(
            e, sum, arith::MulFOp::create(e, x, y, fuses), fuses);
      else
        sum = e(x) * y + sum;
    }
  }
  return sums;
}

// A block is the part of the tile in which each invocation has one run by one.
void RegisterProduct::spill(const Values &sums, uint32_t slab) {
  uint32_t block = slab * slabRuns / run;
  uint32_t firstRow = block / shape.repeats * run + slab * slabRuns % run;
  Expr firstLine = (layer * shape.side + getLane(0)) * slabRuns;
  for (uint32_t row : llvm::seq(slabRuns)) {
    uint32_t first = (firstRow + row) * shape.repeats + block % shape.repeats;
    StoreOp::create(e, ArrayRef(sums).slice(first * run, run), shared,
                    ((firstLine + row) * shape.side + getLane(1)) * run);
  }
}

Product::SumRun RegisterProduct::takeRun(Expr slab, Expr item) {
  auto loadLayer = [&](uint32_t which) {
    return LoadOp::create(e, shared, (item + which * runsPerSlab) * run, run)
        .getValues();
  };
  Values sums = loadLayer(0);
  for (uint32_t which : llvm::seq(1u, numLayers))
    for (auto [sum, more] : llvm::zip_equal(sums, loadLayer(which)))
      sum = reduction.combine(e, sum, more);
  Expr block = slab * slabRuns / run, line = item / shape.side;
  uint32_t blockSize = shape.side * run;
  return {block / shape.repeats * blockSize + line / slabRuns * run +
              slab * slabRuns % run + line % slabRuns,
          block % shape.repeats * blockSize + item % shape.side * run, sums};
}

} // namespace vyre::tensors
