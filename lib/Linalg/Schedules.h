//===- Schedules.h - How a kernel's invocations share its work --*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_SCHEDULES_H
#define VYRE_LIB_LINALG_SCHEDULES_H

#include "Output.h"

namespace vyre::tensors {

/// The neighbouring elements that an invocation takes: 128 bits of f32.
constexpr uint32_t run = 4;

/// A target with as much workgroup memory is taken for a large GPU, which has
/// registers to spare and needs many loads under way.
inline bool isLarge(const Target &target) {
  return target.maxSharedBytes >= 32768;
}

// Each schedule writes every element of the output, with the results of the
// reductions at hand, and gives the number of workgroups.

/// An invocation for each element.
Value scheduleEach(Launch &e, const Output &output);

/// A team of invocations for each row of the output. The reductions all have
/// one result for each row.
Value scheduleRows(Launch &e, llvm::ArrayRef<Reduction *> reductions,
                   const Output &output);

/// Into how many pieces each result's terms must be cut for `scheduleRows` to
/// have work for the whole device.
Expr countPieces(Host &host, const Reduction &reduction);

/// How a workgroup shares out a square tile of a contraction's results.
struct TileShape {
  /// The invocations along each side. If their square is less than the
  /// workgroup, there are several layers of them, which share each sum's terms.
  uint32_t side;
  /// Each invocation has `repeats` runs along each side.
  uint32_t repeats;
  /// The terms of each sum that are in workgroup memory at once.
  uint32_t depth;
  /// If so, matrix units hold the sums, and the rest only gives the size.
  bool usesMatrices = false;

  uint32_t getSize() const { return side * run * repeats; }
};

/// The shapes that may suit a contraction, each with a condition on its sizes.
/// Exactly one of those holds.
llvm::SmallVector<std::pair<TileShape, Value>>
chooseTileShapes(Host &host, const Reduction &reduction);

/// A workgroup for each tile of a contraction's results.
Value scheduleTiles(Launch &e, const Reduction &reduction, TileShape shape,
                    const Output &output);

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_SCHEDULES_H
