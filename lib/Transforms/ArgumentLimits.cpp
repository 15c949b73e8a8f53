//===- ArgumentLimits.cpp - Whether a kernel's arguments fit --------------===//

#include "vyre/Transforms/ArgumentLimits.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/TargetSpec.h"

#include "KernelLayout.h"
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

LogicalResult vyre::checkArgumentLimits(Operation *kernel, TypeRange parameters,
                                        bool checksLoops,
                                        const Target &target) {
  format::KernelLayout layout = getKernelLayout(parameters, checksLoops);
  auto fits = [&](uint64_t amount, uint64_t limit, const Twine &what) {
    return succeeded(checkNeed(kernel, amount, limit, what, &target));
  };
  StringRef why = checksLoops ? ", with the check of its loops" : "";
  return success(fits(layout.numStorageBuffers, target.maxStorageBuffers,
                      "storage buffers" + why) &&
                 fits(layout.numUniformBuffers, target.maxUniformBuffers,
                      "uniform buffers") &&
                 fits(layout.getPushConstantBytes(),
                      target.maxPushConstantBytes,
                      "bytes of push constants" + why));
}
