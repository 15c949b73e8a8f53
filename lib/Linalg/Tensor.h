//===- Tensor.h - Tensors as formulas ---------------------------*- C++ -*-===//
//
// A tensor is not computed where its op stands. It is kept as a formula for one
// element, which is emitted in each kernel that reads it. That is all of
// fusion: the rest is deciding which tensors to store.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_LINALG_TENSOR_H
#define VYRE_LIB_LINALG_TENSOR_H

#include "Host.h"

namespace vyre::tensors {

class Launch;
struct Tensor;

/// A kernel's i32 for each axis.
using Position = Values;

/// Gives the element at a position that is within the shape.
using Formula = std::function<Value(Launch &, const Position &)>;

/// Gives a part of a reduction, at a position in its result and one among the
/// axes that it reduces.
using Term = std::function<Value(Launch &, const Position &kept,
                                 const Position &reduced)>;

/// A sum of products whose factors each ignore some of the result's axes.
struct Contraction {
  struct Factor {
    Term get;
    /// The axes of the result that only this factor depends on: the rows for
    /// the first, and the columns for the second.
    llvm::SmallVector<unsigned> axes;
    /// Neighbours along the reduced axes are neighbours in memory.
    bool isAlongReduced;
    /// If both factors are f16, or are extended from it, gives that f16.
    Term getNarrow = nullptr;
    /// Set if the factor is a tensor as it stands, whose axes are the result's
    /// but for the other factor's, and then the reduced ones.
    Tensor *plain = nullptr;
  };
  std::array<Factor, 2> factors;
};

/// A reduction that many invocations share. It has no kernel of its own, but
/// runs at the start of each that stores something which depends on it.
struct Reduction {
  Extents kept, reduced;
  mlir::Type type;
  mlir::arith::AtomicRMWKind kind;
  Term term;
  /// What the terms read.
  llvm::SmallVector<Tensor *> operands;
  /// Neighbours along the reduced axes are neighbours in memory.
  bool isAlongReduced = true;
  /// A workgroup can finish a result, and use it again.
  bool suitsRows = false;
  /// It is one of the two stages of a longer one.
  bool isPiece = false;
  std::optional<Contraction> contraction = std::nullopt;

  Extents getExtents(llvm::ArrayRef<unsigned> axes) const {
    return llvm::map_to_vector<6>(axes,
                                  [&](unsigned axis) { return kept[axis]; });
  }
  Value getIdentity(Emitter &e) const;
  Value combine(Emitter &e, Value x, Value y) const {
    return mlir::arith::getReductionOp(kind, e, e.getLoc(), x, y);
  }
};

/// A tensor of the source, or a scalar, which has no axes.
struct Tensor {
  mlir::Type element;
  Extents shape;
  mlir::Location loc;
  /// It is not used once there is a buffer.
  Formula formula = nullptr;
  /// What the formula reads.
  llvm::SmallVector<Tensor *> operands = {};
  /// The formula's own work for one element. If that is 0, it only moves
  /// elements.
  unsigned cost = 0;
  /// The axis along which reading is reading in order, if any is.
  std::optional<unsigned> innerAxis = std::nullopt;
  /// Set if this is the result of one.
  Reduction *reduction = nullptr;
  /// The elements in row-major order, once they are stored.
  Value buffer = nullptr;
  /// Set if the program has this scalar. An index is an i64 there.
  Value onHost = nullptr;
  /// Set if each element is a scalar of the source.
  llvm::SmallVector<Tensor *> elements = {};
  /// No op so far reads it but in place or by row.
  bool isReadInOrder = true;
};

/// What it takes to compute one element of a tensor from those in memory.
struct Work {
  explicit Work(llvm::ArrayRef<const Tensor *> tensors);

  /// Without the reductions'.
  unsigned cost = 0;
  llvm::SetVector<Value> buffers;
  /// Each comes after those that it depends on.
  llvm::SetVector<Reduction *> reductions;

private:
  void add(const Tensor &tensor, bool isCounted);
};

/// The type in which a buffer holds such elements, or null if none can.
mlir::Type getStoredType(mlir::Type element);
/// The same in a kernel's registers.
mlir::Type getSignless(mlir::Type element);
/// Between an element and what stores it, either way.
Value convertStored(Emitter &e, Value value, mlir::Type type);

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_TENSOR_H
