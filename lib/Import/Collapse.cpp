//===- Collapse.cpp - The strides of a collapsed memref -------------------===//

#include "vyre/Emitter/Emitter.h"
#include "vyre/Import/Passes.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace vyre;

static LogicalResult expandCollapse(memref::CollapseShapeOp op,
                                    PatternRewriter &rewriter) {
  MemRefType type = op.getResultType();
  SmallVector<int64_t> staticStrides;
  int64_t staticOffset = 0;
  if (op.getSrcType().getLayout().isIdentity() ||
      failed(type.getStridesAndOffset(staticStrides, staticOffset)) ||
      ShapedType::isStaticShape(staticStrides))
    return rewriter.notifyMatchFailure(op, "no stride depends on a size");

  Emitter e(op);
  e.setListener(rewriter.getListener());
  auto preferStatic = [&](int64_t known, Value value) -> OpFoldResult {
    if (ShapedType::isDynamic(known))
      return value;
    return e.getIndexAttr(known);
  };
  auto source = memref::ExtractStridedMetadataOp::create(e, op.getSrc());
  Expr one = e.emit<arith::ConstantIndexOp>(1);
  SmallVector<OpFoldResult> sizes, strides;
  for (auto [axis, group] : llvm::enumerate(op.getReassociationIndices())) {
    Expr size = one, stride = e(source.getStrides()[group.front()]);
    for (int64_t member : group) {
      Expr extent = e(source.getSizes()[member]);
      size = size * extent;
      stride = (extent == one).select(stride, source.getStrides()[member]);
    }
    sizes.push_back(preferStatic(type.getDimSize(axis), size));
    strides.push_back(preferStatic(staticStrides[axis], stride));
  }
  rewriter.replaceOpWithNewOp<memref::ReinterpretCastOp>(
      op, type, source.getBaseBuffer(),
      preferStatic(staticOffset, source.getOffset()), sizes, strides);
  return success();
}

void vyre::populateCollapseExpansionPatterns(RewritePatternSet &patterns) {
  patterns.add(expandCollapse, /*benefit=*/2);
}
