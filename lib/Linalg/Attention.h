//===- Attention.h - softmax(scores) * values in one kernel -----*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_ATTENTION_H
#define VYRE_LIB_LINALG_ATTENTION_H

#include "Output.h"

#include "llvm/ADT/MapVector.h"

namespace vyre::tensors {

/// A contraction whose rows are weights: the softmax of each row of some
/// scores, which come from another contraction.
///
/// The graph has stored the scores and the weights by the time that it meets
/// their use. While this lives they are formulas again, and if nothing else
/// reads their buffers, the dispatches that filled those are dropped.
class Attention {
public:
  /// Gives null if `mixing` is no such contraction.
  static std::unique_ptr<Attention> find(Host &host, const Reduction &mixing);
  Attention(const Attention &) = delete;
  ~Attention();

  /// As those of Schedules.h do.
  Value schedule(Launch &e, const Output &output);

private:
  explicit Attention(const Reduction &mixing) : mixing(mixing) {}

  /// Whether the tensor depends on the contraction, or fails to fit.
  bool trace(Tensor *tensor, llvm::DenseMap<Tensor *, bool> &seen);
  bool haveMatchingShapes(Host &host) const;
  bool isSoftmax(Host &host);

  const Reduction &mixing;
  /// The contraction that the scores come from, and the softmax's reductions.
  const Reduction *scoring = nullptr, *maximum = nullptr, *total = nullptr;
  bool fits = true;
  /// The tensors from the scores to the weights, and the buffers that they had.
  llvm::MapVector<Tensor *, Value> chain;
  /// Those of the softmax's own ops.
  mlir::arith::FastMathFlags ofExponential = {}, ofDivision = {};
};

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_ATTENTION_H
