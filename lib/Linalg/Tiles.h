//===- Tiles.h - A contraction as a batch of matrix products ----*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_TILES_H
#define VYRE_LIB_LINALG_TILES_H

#include "Product.h"

namespace vyre::tensors {

/// The axes of a contraction's result on which both factors depend, or neither.
llvm::SmallVector<unsigned> findBatchAxes(const Reduction &reduction);

/// The batches, and the tiles down and across each.
Extents countTiles(Host &host, const Reduction &reduction, uint32_t size);

/// One of a contraction's matrix products, in a kernel.
class Batch {
public:
  Batch(Launch &e, const Reduction &reduction, Value number);

  /// The factor for the tile that starts at `first`. If it `isNarrow`, its
  /// elements are those from before they are extended.
  Side getSide(unsigned which, Value first, bool isNarrow = false);
  /// Adds all the terms of a tile's sums.
  Values multiply(Product &product, const Sides &sides);
  /// The place in row-major order of a row and a column's result.
  Expr locate(Value row, Value column);
  /// Stores a tile of `output`, given the sums for it.
  void write(Product &product, const Values &sums, Value firstRow,
             Value firstColumn, const Output &output);

private:
  void place(Position &position, llvm::ArrayRef<unsigned> axes, Value index);
  Expr getCount(unsigned which);

  Launch &e;
  const Reduction &reduction;
  /// With the batch's axes filled in.
  Position origin;
};

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_TILES_H
