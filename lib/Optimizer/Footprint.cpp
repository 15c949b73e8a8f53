//===- Footprint.cpp - What a kernel needs for some library ops -----------===//

#include "Footprint.h"
#include "vyre/Dialect/Layout.h"

#include "KernelLayout.h"
#include "Scalars.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace vyre;

/// Unrolling puts tens of copies of a fused region in a kernel. And with this
/// many ops for each element, the kernel is not bound by memory, so fusing
/// would gain nothing.
static constexpr uint64_t maxFusedOps = 512;

void Footprint::addCode(Operation *code, SymbolTableCollection &symbols) {
  code->walk([&](Operation *op) {
    if (++numOps > maxFusedOps)
      return WalkResult::interrupt();
    hasArrays |= isa<ArrayOp>(op);
    if (auto table = dyn_cast<TableOp>(op);
        table && tables.insert(table.getValues()).second)
      tableBytes += getArrayBytes(table.getType());
    if (auto call = dyn_cast<CallOp>(op))
      addCode(symbols.lookupNearestSymbolFrom(op, call.getCalleeAttr()),
              symbols);
    return WalkResult::advance();
  });
}

void Footprint::add(Operation *op, SymbolTableCollection &symbols) {
  arguments.insert_range(op->getOperands());
  arguments.insert_range(op->getResults());
  visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
    if (!matchPattern(use->get(), m_Constant()))
      arguments.insert(use->get());
  });
  addCode(op, symbols);
}

std::string Footprint::findExcess(const Target &target, unsigned numOwn) const {
  if (numOps > maxFusedOps)
    return llvm::formatv("together they have more than {0} ops", maxFusedOps);
  if (hasArrays)
    return "a region has a private array";
  if (tableBytes > maxTableBytes)
    return llvm::formatv("together they have {0} bytes of tables, of {1}",
                         tableBytes, maxTableBytes);

  format::ParameterCounts counts{.storageBuffers = numOwn,
                                 .scalarWords = numOwn,
                                 .checksLoops = target.checkLoops};
  for (Value argument : arguments)
    if (isScalar(argument.getType()))
      counts.scalarWords += getScalarType(argument.getType()).getNumWords();
    else
      ++counts.storageBuffers;
  // Any buffer's length may be on the device, in a uniform buffer of its own.
  counts.uniformBuffers = counts.storageBuffers;
  format::KernelLayout layout = format::layOutKernel(counts);
  for (auto [needed, limit, what] :
       {std::tuple(layout.numStorageBuffers, target.maxStorageBuffers,
                   "buffers"),
        std::tuple(layout.numUniformBuffers, target.maxUniformBuffers,
                   "buffers"),
        std::tuple(layout.getPushConstantBytes(), target.maxPushConstantBytes,
                   "bytes of push constants")})
    if (needed > limit)
      return llvm::formatv("together they need {0} {1}, of {2}", needed, what,
                           limit);
  return "";
}
