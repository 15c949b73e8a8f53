//===- Selection.h - Reductions that pick one of their terms ----*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_SELECTION_H
#define VYRE_LIB_LINALG_SELECTION_H

#include "Converter.h"

namespace vyre::tensors {

/// The terms of each result, in order. One has a value for each accumulator.
struct Candidates {
  Value count;
  llvm::SmallVector<Tensor *> operands;
  std::function<Values(Launch &, const Position &kept, Value index)> get;
};

/// A body, such as an argmax's, that only compares a term with the best so far
/// and keeps one. So it can also choose between the winners of two stretches.
class Selection {
public:
  static std::optional<Selection> find(mlir::linalg::LinalgOp op,
                                       unsigned output);

  /// Gives the output that `find` was asked about.
  Tensor *reduce(Graph &graph, llvm::ArrayRef<Tensor *> initial,
                 Candidates candidates) const;

  /// That output's are first, and then those of the outputs that it needs.
  llvm::SmallVector<mlir::BlockArgument> accumulators;
  Values terms;

private:
  bool addOutput(mlir::linalg::LinalgOp op, mlir::BlockArgument accumulator);
  bool addOps(Value value);
  /// Chooses among `best` and the candidates from `first` up to `end`.
  Values choose(Launch &e, const Values &best, const Candidates &candidates,
                const Position &kept, Expr first, Expr end) const;
  /// Stores the winner of each stretch of `length`.
  Candidates playRound(Graph &graph, const Extents &shape,
                       const Candidates &candidates, Expr length) const;

  /// From the accumulators and the terms to `yielded`.
  llvm::SetVector<mlir::Operation *> ops;
  Values yielded;
};

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_SELECTION_H
