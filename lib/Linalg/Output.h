//===- Output.h - What a kernel stores --------------------------*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_OUTPUT_H
#define VYRE_LIB_LINALG_OUTPUT_H

#include "Launch.h"

namespace vyre::tensors {

/// Gives the place in a buffer for the element at a position.
using Placement = llvm::function_ref<Value(Launch &, const Position &)>;

/// An element that an invocation may have to store.
struct Spot {
  Position position;
  /// Unless this holds, the position may be outside the shape.
  Value isWanted;
  /// The result there of the kernel's contraction, if it has one.
  Value product = nullptr;
};

/// A tensor on its way to a buffer.
struct Output {
  /// Computes and stores the element at a position that exists.
  void write(Launch &e, const Position &position) const;
  /// The same for runs of neighbours. In each, the wanted ones come first.
  void write(Launch &e, llvm::ArrayRef<Spot> spots, uint32_t runLength,
             const Reduction *contraction = nullptr) const;

  const Tensor &source;
  Value buffer;
  Placement getPlace;
};

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_OUTPUT_H
