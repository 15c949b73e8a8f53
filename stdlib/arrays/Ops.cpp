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

namespace vyre::arrays {
void registerOps(DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "arrays/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::arrays
