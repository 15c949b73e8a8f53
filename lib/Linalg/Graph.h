//===- Graph.h - Which tensors are stored -----------------------*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_GRAPH_H
#define VYRE_LIB_LINALG_GRAPH_H

#include "Output.h"

#include <deque>

namespace vyre::tensors {

/// How an op reads an operand.
enum class Reading {
  /// Each element is for the result that has its place in row-major order.
  InPlace,
  /// Each is for one row of results, in order.
  ByRow,
  /// Each is read at most once.
  Once,
  Often,
};

/// Owns the tensors of a program, and stores them when that is needed or pays.
class Graph {
public:
  Graph(Host &host, KernelSet &kernels) : host(host), kernels(kernels) {}

  Tensor *add(Tensor tensor) {
    return &tensors.emplace_back(std::move(tensor));
  }
  Tensor *addStored(mlir::Type element, const Extents &shape, Value buffer);
  Tensor *addOnHost(mlir::Type element, Value scalar);
  Tensor *addSplat(Tensor *scalar, const Extents &shape);
  /// Gives the reduction's result.
  Tensor *add(Reduction reduction);

  /// Readies the operands of one formula. Afterwards they have at most one
  /// contraction, or a few reductions over the same rows, and those stay with
  /// their results' places.
  void prepare(llvm::ArrayRef<std::pair<Tensor *, Reading>> operands);
  /// Readies a tensor that several ops read.
  void share(Tensor *tensor);
  /// Leaves a tensor that is little more to read than one in memory.
  void settle(Tensor *tensor);

  Value store(Tensor *tensor);
  /// Gives `buffer` with each element of `source` at the place for it.
  Value scatter(Tensor *source, Value buffer, Placement getPlace);

  /// Converts a region. What is stored or learnt there is forgotten afterwards.
  /// If there is a `condition`, nothing there runs unless that holds.
  mlir::LogicalResult enter(Tensor *condition,
                            llvm::function_ref<mlir::LogicalResult()> convert);
  /// Whether the device alone knows if the current region runs.
  bool isGuardedOnDevice() const { return !guards.empty(); }

  Host &host;

private:
  void cutIntoPieces(Reduction &reduction);

  KernelSet &kernels;
  std::deque<Tensor> tensors;
  std::deque<Reduction> reductions;
  /// What undoes each change that a region's end must undo.
  llvm::SmallVector<std::function<void()>> changes;
  /// The conditions of the enclosing regions that only the device knows.
  llvm::SmallVector<Tensor *> guards;
};

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_GRAPH_H
