//===- Footprint.cpp - What a kernel needs for some library ops -----------===//

#include "Footprint.h"
#include "vyre/Dialect/Layout.h"

#include "Format.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace vyre;

/// A kernel holds tens of copies of a region, and with this many ops for each
/// element it does not wait for memory anyway.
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

  // A check of loops takes a buffer and a word. Any buffer may have a length on
  // the device, which takes a uniform buffer and its length.
  uint64_t buffers = numOwn + target.checkLoops, scalarWords = buffers;
  for (Value argument : arguments)
    if (isScalar(argument.getType()))
      scalarWords += llvm::divideCeil(getLayout(argument.getType()).size, 4);
    else
      ++buffers;
  uint64_t most = std::min(target.maxStorageBuffers, target.maxUniformBuffers);
  if (buffers > most)
    return llvm::formatv("together they need {0} buffers, of {1}", buffers,
                         most);
  uint64_t bytes = 4 * (format::firstLengthWord + 2 * buffers + scalarWords);
  if (bytes > target.maxPushConstantBytes)
    return llvm::formatv(
        "together they need {0} bytes of push constants, of {1}", bytes,
        target.maxPushConstantBytes);
  return "";
}
