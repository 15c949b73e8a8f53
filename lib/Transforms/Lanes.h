//===- Lanes.h - Lanes in a gpu.func ----------------------------*- C++ -*-===//

#ifndef VYRE_LIB_TRANSFORMS_LANES_H
#define VYRE_LIB_TRANSFORMS_LANES_H

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"

namespace vyre {

template <typename IdOp>
Expr getId(Emitter &e) {
  return e.emit<mlir::arith::IndexCastUIOp>(
      e.getI32Type(), IdOp::create(e, /*upper_bound=*/mlir::IntegerAttr()));
}

/// Whether a lane exists and is active here.
inline Expr isActive(Emitter &e, Expr lane, const Target &target) {
  uint32_t size = target.getMaxSubgroupSize();
  Emitter::Values mask = e.disassemble(BallotOp::create(e, e.i1(true)));
  Expr word = e.i32(0);
  for (uint32_t position : llvm::seq(llvm::divideCeil(size, 32)))
    word = ((lane >> 5) == position).select(mask[position], word);
  return (word >> (lane & 31) & 1) != 0;
}

} // namespace vyre

#endif // VYRE_LIB_TRANSFORMS_LANES_H
