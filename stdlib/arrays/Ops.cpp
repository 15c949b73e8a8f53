//===- Ops.cpp - Ops on arrays of any type --------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "arrays/Ops.h.inc"

#define GET_OP_CLASSES
#include "arrays/Ops.cpp.inc"

using namespace mlir;

LogicalResult vyre::MapOp::verifyRegions() {
  if (getInputs().empty() || getResults().empty())
    return emitOpError("needs at least one input and one result");
  auto holds = [](Type buffer, Type element) {
    return getMemoryElementType(buffer) == element;
  };
  if (!llvm::equal(getOperandTypes(), getBody().getArgumentTypes(), holds))
    return emitOpError("needs a region that takes an element of each input");
  Operation &yield = getBody().front().back();
  if (!isa<YieldOp>(yield) ||
      !llvm::equal(getResultTypes(), yield.getOperandTypes(), holds))
    return emitOpError("needs a region that yields an element of each result");
  return success();
}

template <typename Op>
static LogicalResult verifyMonoid(Op op) {
  Type element = op.getValues().getType().getElementType();
  auto maps = [&](Region &region, ArrayRef<Type> arguments) {
    Operation &yield = region.front().back();
    return llvm::equal(region.getArgumentTypes(), arguments) &&
           isa<vyre::YieldOp>(yield) &&
           llvm::equal(yield.getOperandTypes(), ArrayRef(element));
  };
  if (!maps(op.getIdentity(), {}))
    return op.emitOpError("needs an identity that takes nothing and yields ")
           << element;
  if (!maps(op.getCombiner(), {element, element}))
    return op.emitOpError("needs a combiner that takes two of ")
           << element << " and yields one";
  return success();
}

LogicalResult vyre::ScanOp::verifyRegions() { return verifyMonoid(*this); }

LogicalResult vyre::ReduceOp::verifyRegions() { return verifyMonoid(*this); }

namespace vyre::arrays {
void registerOps(DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "arrays/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::arrays
