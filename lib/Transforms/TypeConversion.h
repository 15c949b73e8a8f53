//===- TypeConversion.h - Changing a kernel's types -------------*- C++ -*-===//

#ifndef VYRE_LIB_TRANSFORMS_TYPECONVERSION_H
#define VYRE_LIB_TRANSFORMS_TYPECONVERSION_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Transforms/DialectConversion.h"

namespace vyre {

struct ConvertSelect : mlir::OpConversionPattern<mlir::arith::SelectOp> {
  using OpConversionPattern::OpConversionPattern;

  mlir::LogicalResult
  matchAndRewrite(mlir::arith::SelectOp op, OpAdaptor adaptor,
                  mlir::ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<mlir::arith::SelectOp>(
        op, adaptor.getCondition(), adaptor.getTrueValue(),
        adaptor.getFalseValue());
    return mlir::success();
  }
};

/// Rewrites every op under `root` that has a type which `converter` changes,
/// except for the `Kept` ones. The patterns for `scf` are added here. Nothing
/// folds on the way, since a folder may bring such a type back.
template <typename... Kept>
mlir::LogicalResult convertTypes(mlir::Operation *root,
                                 const mlir::TypeConverter &converter,
                                 mlir::RewritePatternSet patterns) {
  mlir::ConversionTarget target(*root->getContext());
  target.markUnknownOpDynamicallyLegal(
      [&](mlir::Operation *op) { return converter.isLegal(op); });
  (target.addLegalOp<Kept>(), ...);
  mlir::scf::populateSCFStructuralTypeConversions(converter, patterns);

  mlir::ConversionConfig config;
  config.foldingMode = mlir::DialectConversionFoldingMode::Never;
  return applyFullConversion(root, target, std::move(patterns), config);
}

} // namespace vyre

#endif // VYRE_LIB_TRANSFORMS_TYPECONVERSION_H
