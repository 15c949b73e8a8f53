//===- ArgumentLimits.cpp - Whether a kernel's arguments fit --------------===//

#include "vyre/Transforms/ArgumentLimits.h"
#include "vyre/Dialect/TargetSpec.h"

#include "mlir/IR/SymbolTable.h"

using namespace mlir;
using namespace vyre;

LogicalResult vyre::checkNeed(Operation *kernel, uint64_t amount,
                              uint64_t limit, const Twine &what,
                              const Target *target) {
  if (amount <= limit)
    return success();
  return emitError(kernel->getLoc(), "kernel '")
         << SymbolTable::getSymbolName(kernel).getValue() << "' needs "
         << amount << " " << what << "; the limit "
         << (target ? "of target '" + printTarget(*target) + "' " : "") << "is "
         << limit;
}
