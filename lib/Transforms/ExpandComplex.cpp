//===- ExpandComplex.cpp - Complex arithmetic on the parts ----------------===//

#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Words.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Transforms/DialectConversion.h"

namespace vyre {
#define GEN_PASS_DEF_EXPANDCOMPLEXPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

/// The two ops that upstream's patterns leave.
static Emitter::Values expandComplexData(Emitter &e, Operation *op) {
  if (auto constant = dyn_cast<complex::ConstantOp>(op)) {
    Emitter::Values parts;
    for (Attribute part : constant.getValue())
      parts.push_back(arith::ConstantOp::create(e, cast<TypedAttr>(part)));
    return {e.assemble(constant.getType(), parts)};
  }
  auto bitcast = dyn_cast<complex::BitcastOp>(op);
  if (!bitcast || !isData(bitcast.getType()) ||
      !isData(bitcast.getOperand().getType()))
    return {};
  Words words(e, getLayout(bitcast.getType()).size);
  words.set(0, bitcast.getOperand());
  return {words.get(0, bitcast.getType())};
}

static bool isComplexArithmetic(Operation *op) {
  using namespace complex;
  return isa_and_present<ComplexDialect>(op->getDialect()) &&
         !isa<CreateOp, ReOp, ImOp, complex::ConstantOp, complex::BitcastOp>(
             op);
}

LogicalResult vyre::expandComplexOps(Operation *root) {
  SmallVector<Operation *> ops;
  root->walk([&](Operation *op) {
    if (isComplexArithmetic(op))
      ops.push_back(op);
  });
  if (!ops.empty()) {
    RewritePatternSet patterns(root->getContext());
    populateComplexToStandardConversionPatterns(patterns);
    ConversionTarget target(*root->getContext());
    target.markUnknownOpDynamicallyLegal(std::not_fn(isComplexArithmetic));
    ConversionConfig config;
    config.foldingMode = DialectConversionFoldingMode::Never;
    if (failed(applyFullConversion(ops, target, std::move(patterns), config)))
      return failure();
  }
  expandOps(root, expandComplexData);
  return success();
}

namespace {
struct ExpandComplex : vyre::impl::ExpandComplexPassBase<ExpandComplex> {
  void runOnOperation() override {
    if (failed(expandComplexOps(getOperation())))
      signalPassFailure();
  }
};
} // namespace
