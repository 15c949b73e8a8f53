//===- EmulateInt64.cpp - i64 in pairs of i32 -----------------------------===//

#include "TypeConversion.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Arith/Transforms/WideIntEmulationConverter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/Matchers.h"

namespace vyre {
#define GEN_PASS_DEF_EMULATEINT64PASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

/// For a count of 0, upstream's patterns shift a half by 32, which GPUs take as
/// 0. So only constant counts other than 0 are left to upstream, and the rest
/// are expanded here.
static Emitter::Values expandShift(Emitter &e, Operation *op) {
  if (!isa<arith::ShLIOp, arith::ShRUIOp, arith::ShRSIOp>(op) ||
      !op->getResult(0).getType().isInteger(64) ||
      (matchPattern(op->getOperand(1), m_Constant()) &&
       !matchPattern(op->getOperand(1), m_Zero())))
    return {};
  Expr x = e(op->getOperand(0)), count = e(op->getOperand(1)).low();
  Expr low = x.low(), high = x.high();
  Expr within = count & 31, rest = within ^ 31, crosses = (count & 32) != 0;
  if (isa<arith::ShLIOp>(op)) {
    Expr first = low << within, second = high << within | low >> 1 >> rest;
    return {e.i64(crosses.select(0, first), crosses.select(first, second))};
  }
  bool isSigned = isa<arith::ShRSIOp>(op);
  Expr first = isSigned ? high.apply<arith::ShRSIOp>(within) : high >> within;
  Expr second = low >> within | high << 1 << rest;
  Expr fill = isSigned ? high.apply<arith::ShRSIOp>(31) : e.i32(0);
  return {e.i64(crosses.select(first, second), crosses.select(fill, first))};
}

namespace {
struct EmulateInt64 : vyre::impl::EmulateInt64PassBase<EmulateInt64> {
  void runOnOperation() override {
    if (lookupTarget(getOperation()).int64)
      return markAllAnalysesPreserved();

    expandOps(getOperation(), expandShift);
    arith::WideIntEmulationConverter converter(32);
    RewritePatternSet patterns(&getContext());
    arith::populateArithWideIntEmulationPatterns(converter, patterns);
    if (failed(convertTypes(getOperation(), converter, std::move(patterns))))
      signalPassFailure();
  }
};
} // namespace
