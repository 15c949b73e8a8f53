//===- Tiles.cpp - The schedule for contractions --------------------------===//
//
// Every contraction is a batch of matrix products, once its axes are grouped.
// The factors are formulas, so a convolution's windows and its padding are
// gathered on the way to workgroup memory, and never stored.
//
//===----------------------------------------------------------------------===//

#include "Tiles.h"
#include "vyre/Dialect/Layout.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace vyre::tensors {

SmallVector<unsigned> findBatchAxes(const Reduction &reduction) {
  const auto &[rows, columns] = reduction.contraction->factors;
  SmallVector<unsigned> axes;
  for (unsigned axis : llvm::seq<unsigned>(reduction.kept.size()))
    if (!llvm::is_contained(rows.axes, axis) &&
        !llvm::is_contained(columns.axes, axis))
      axes.push_back(axis);
  return axes;
}

Extents countTiles(Host &host, const Reduction &reduction, uint32_t size) {
  Extents grid = {host.count(reduction.getExtents(findBatchAxes(reduction)))};
  for (const Contraction::Factor &factor : reduction.contraction->factors)
    grid.push_back(
        divideUp(host.count(reduction.getExtents(factor.axes)), size));
  return grid;
}

//===----------------------------------------------------------------------===//
// The shapes of tiles
//===----------------------------------------------------------------------===//

/// From the largest tile to the least.
static SmallVector<TileShape> listTileShapes(const Target &target,
                                             const Reduction &reduction) {
  if (getLayout(reduction.type).size > 4)
    return {{16, 1, 8}};
  if (!isLarge(target))
    return {{16, 1, 16}};
  if (!target.matrices || !reduction.contraction->factors.front().getNarrow)
    return {{16, 2, 16}, {16, 1, 16}, {8, 1, 64}, {4, 1, 128}};
  TileShape largest = {16, 2, 64, /*usesMatrices=*/true};
  if (countMatrixProductBytes(largest) > target.maxSharedBytes)
    largest.depth /= 2;
  return {largest, {16, 1, 64, /*usesMatrices=*/true}};
}

// A large tile reads less for each product. It is taken if there are enough of
// them to fill the device, and they are not mostly padding.
SmallVector<std::pair<TileShape, Value>>
chooseTileShapes(Host &host, const Reduction &reduction) {
  SmallVector<TileShape> shapes = listTileShapes(host.target, reduction);
  SmallVector<std::pair<TileShape, Value>> choices;
  Expr isOpen = host.i1(true);
  for (auto [position, shape] : llvm::enumerate(shapes)) {
    Expr suits = host.i1(true);
    if (position + 1 < shapes.size()) {
      uint32_t minTiles = shape.repeats == 1 ? 96 : 176;
      suits = host.multiply(countTiles(host, reduction, shape.getSize())) >=
              minTiles;
      for (const Contraction::Factor &factor : reduction.contraction->factors)
        suits = suits & (host.multiply(reduction.getExtents(factor.axes)) >
                         shape.getSize() / 2);
      // A deeper tile would be mostly padded with terms.
      if (uint32_t next = shapes[position + 1].depth; next > shape.depth)
        suits = suits | (host.multiply(reduction.reduced) <= next / 2);
    }
    if (Value isTaken = isOpen & suits; !matchPattern(isTaken, m_Zero()))
      choices.emplace_back(shape, isTaken);
    isOpen = isOpen & ~suits;
  }
  return choices;
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

Batch::Batch(Launch &e, const Reduction &reduction, Value number)
    : e(e), reduction(reduction), origin(reduction.kept.size(), e.i32(0)) {
  place(origin, findBatchAxes(reduction), number);
}

void Batch::place(Position &position, ArrayRef<unsigned> axes, Value index) {
  for (auto [axis, digit] :
       llvm::zip_equal(axes, e.split(index, reduction.getExtents(axes))))
    position[axis] = digit;
}

Expr Batch::getCount(unsigned which) {
  return e.getCount(
      reduction.getExtents(reduction.contraction->factors[which].axes));
}

Side Batch::getSide(unsigned which, Value first, bool isNarrow) {
  const Contraction::Factor &factor = reduction.contraction->factors[which];
  auto get = [this, &factor, isNarrow](Expr index, Expr term) {
    Position kept = origin;
    place(kept, factor.axes, index);
    return (isNarrow ? factor.getNarrow
                     : factor.get)(e, kept, e.split(term, reduction.reduced));
  };
  return {get, getCount(which), first, factor.isAlongReduced};
}

Values Batch::multiply(Product &product, const Sides &sides) {
  Expr numTerms = e.host.count(reduction.reduced);
  return product.multiply(sides, e.getExtent(numTerms),
                          e.host.getKnown(numTerms).value_or(1),
                          product.getZeros());
}

Expr Batch::locate(Value row, Value column) {
  Position position = origin;
  place(position, reduction.contraction->factors[0].axes, row);
  place(position, reduction.contraction->factors[1].axes, column);
  return e.join(position, reduction.kept);
}

void Batch::write(Product &product, const Values &sums, Value firstRow,
                  Value firstColumn, const Output &output) {
  constexpr unsigned maxCostOfCopies = 16;
  bool isCheap = Work(&output.source).cost <= maxCostOfCopies;
  auto writeRuns = [&](ArrayRef<Product::SumRun> runs) {
    SmallVector<Spot> spots;
    for (const Product::SumRun &each : runs) {
      Expr row = each.row + firstRow, start = each.column + firstColumn;
      for (auto [i, sum] : llvm::enumerate(each.sums)) {
        Expr column = e.getNeighbour(start, i, run);
        spots.push_back({e.split(locate(row, column), output.source.shape),
                         (row < getCount(0)) & (column < getCount(1)), sum});
      }
    }
    output.write(e, spots, run, &reduction);
  };
  product.drain(sums, isCheap && isLarge(e.host.target) ? 2 : 1, writeRuns);
}

Value scheduleTiles(Launch &e, const Reduction &reduction, TileShape shape,
                    const Output &output) {
  Extents grid = countTiles(e.host, reduction, shape.getSize());
  Position tile = e.split(WorkgroupIdOp::create(e, Dimension::X), grid);
  // Matrix units outrun the memory unless the tiles that run together share
  // their factors, so those go down a band of a few rows before they go across.
  if (shape.usesMatrices) {
    constexpr uint32_t band = 8;
    Expr top = e(tile[1]) / band * band,
         height = getLesser(e.getExtent(grid[1]) - top, band),
         within = (e(tile[1]) - top) * e.getExtent(grid[2]) + tile[2];
    tile[1] = top + within % height;
    tile[2] = within / height;
  }
  Batch batch(e, reduction, tile[0]);
  std::unique_ptr<Product> product =
      shape.usesMatrices
          ? createMatrixProduct(e, shape, reduction.type)
          : std::make_unique<RegisterProduct>(e, shape, reduction);
  Value firstRow = e(tile[1]) * shape.getSize(),
        firstColumn = e(tile[2]) * shape.getSize();
  Values sums = batch.multiply(
      *product, {batch.getSide(0, firstRow, shape.usesMatrices),
                 batch.getSide(1, firstColumn, shape.usesMatrices)});
  batch.write(*product, sums, firstRow, firstColumn, output);
  return e.host.multiply(grid);
}

} // namespace vyre::tensors
