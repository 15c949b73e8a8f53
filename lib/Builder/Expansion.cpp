//===- Expansion.cpp - Building a library op ------------------------------===//

#include "vyre/Builder/Expansion.h"
#include "Session.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

namespace vyre::dsl {

std::vector<Value> RegionFunction::call(std::span<const Value> arguments,
                                        std::span<const Value> captured) const {
  llvm::SmallVector<mlir::Value> operands = unwrap(arguments);
  operands.append(unwrap(captured));
  auto callee = cast<FuncOp>(helper);
  return wrapAll(CallOp::create(Session::emit(), callee.getResultTypes(),
                                callee.getSymName(), operands)
                     .getResults());
}

Value Expansion::getOperand(std::string_view port) const {
  return wrap(getPortValue(cast<LibraryOpInterface>(op), port));
}

bool Expansion::flag(std::string_view port) const {
  return op->hasAttrOfType<mlir::UnitAttr>(port);
}

std::vector<Value> Expansion::getOperands() const {
  return wrapAll(op->getOperands());
}

std::vector<Type> Expansion::getResultTypes() const {
  std::vector<Type> types;
  for (mlir::Type type : op->getResultTypes())
    types.push_back(wrap(type));
  return types;
}

RegionFunction Expansion::takeRegion(unsigned position) {
  mlir::Region &region = op->getRegion(position);
  mlir::IRRewriter rewriter(op->getContext());
  // Constants are copied in, so that the kernel can fold them.
  llvm::SmallVector<mlir::Value> captures = mlir::makeRegionIsolatedFromAbove(
      rewriter, region, [](mlir::Operation *used) {
        return matchPattern(used, mlir::m_Constant());
      });

  mlir::Operation *yield = region.front().getTerminator();
  rewriter.clearInsertionPoint();
  auto helper = FuncOp::create(
      rewriter, op->getLoc(), (op->getName().stripDialect() + ".body").str(),
      rewriter.getFunctionType(region.getArgumentTypes(),
                               yield->getOperandTypes()));
  helper.getBody().takeBody(region);
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<ReturnOp>(yield, yield->getOperands());
  Session::get().declare(helper);
  return {helper, wrapAll(captures)};
}

void Expansion::replaceWith(const std::vector<AnyArray> &results) {
  auto values = llvm::map_to_vector(
      results, [](const AnyArray &result) { return unwrap(result.toValue()); });
  if (!llvm::equal(mlir::ValueRange(values).getTypes(), op->getResultTypes()))
    return emit::error("the expansion's results do not have the op's types");
  op->replaceAllUsesWith(values);
}

} // namespace vyre::dsl
