//===- Nest.h - The loops of a structured op --------------------*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_NEST_H
#define VYRE_LIB_LINALG_NEST_H

#include "Converter.h"

namespace vyre::tensors {

using Loops = llvm::SmallVector<unsigned>;

/// Evaluates an indexing map's expression in integers of `zero`'s type.
Expr evaluate(mlir::AffineExpr expression, llvm::ArrayRef<Value> loops,
              Expr zero);

/// The loops of an op, for one of its outputs. Those that index the output are
/// kept and the rest are reduced, whatever the op calls them.
struct Nest {
  using Updates = llvm::DenseMap<Value, Value>;

  Position getLoops(const Position &keptAt, const Position &reducedAt) const;
  Extents getExtents(llvm::ArrayRef<unsigned> loops) const;
  Value readOperand(Launch &e, unsigned operand, const Position &loops) const;
  /// `updated` has the values so far of those outputs that have any.
  Values emit(Launch &e, const Snippet &snippet, const Position &loops,
              const Updates &updated = Updates()) const;
  bool dependsOn(const Snippet &snippet, unsigned loop) const;

  /// Of each loop, and of each operand.
  Extents extents;
  llvm::SmallVector<Tensor *> operands;
  llvm::SmallVector<mlir::AffineMap> maps;
  /// The kept loops are in the order of the output's axes.
  Loops kept, reduced;
};

/// The tensor that an output is equal to, if the op has no reduced loop, and
/// its body only extracts each element from its own position there. Otherwise
/// null.
Tensor *findCopied(Converter &converter, const Nest &nest, Value yielded);

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_NEST_H
