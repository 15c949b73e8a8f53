//===- Matrices.h - Where a matrix is in memory -----------------*- C++ -*-===//

#ifndef VYRE_DIALECT_MATRICES_H
#define VYRE_DIALECT_MATRICES_H

#include "vyre/Dialect/VyreOps.h"

namespace vyre {

/// What a `vyre.matrix.load` and a `vyre.matrix.store` have in common.
struct MatrixAccess {
  static std::optional<MatrixAccess> of(mlir::Operation *op);

  /// The elements of one row, or of one column if those are together.
  uint32_t getLineLength() const {
    return isColumnMajor ? type.getRows() : type.getColumns();
  }
  /// How far the last element is from the first.
  uint64_t getReach() const {
    uint64_t numLines = isColumnMajor ? type.getColumns() : type.getRows();
    return (numLines - 1) * stride + getLineLength() - 1;
  }

  MatrixType type;
  mlir::Value memory, index;
  uint32_t stride;
  bool isColumnMajor;
};

} // namespace vyre

#endif // VYRE_DIALECT_MATRICES_H
