//===- KernelAbi.cpp - The layout of a lowered kernel ---------------------===//

#include "vyre/Dialect/KernelAbi.h"
#include "vyre/Dialect/Layout.h"

#include "Packing.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace vyre;

static KernelAbiAttr getAbi(Operation *module) {
  return module->getAttrOfType<KernelAbiAttr>(VyreDialect::abiAttrName);
}

SmallVector<MessageAttr> vyre::getMessages(Operation *module) {
  auto all = module->getAttrOfType<ArrayAttr>(VyreDialect::messagesAttrName);
  return all ? SmallVector<MessageAttr>(all.getAsRange<MessageAttr>())
             : SmallVector<MessageAttr>();
}

format::KernelLayout vyre::getPlainLayout(Operation *module) {
  KernelAbiAttr abi = getAbi(module);
  return getKernelLayout(abi.getSignature().getInputs(),
                         abi.getLoops() == Loops::Checked,
                         !getMessages(module).empty());
}

SmallVector<BufferType> vyre::getBufferTypes(Operation *module) {
  SmallVector<BufferType> buffers;
  for (Type type : getAbi(module).getSignature().getInputs())
    if (auto buffer = dyn_cast<BufferType>(type))
      buffers.push_back(buffer);
  return buffers;
}

std::vector<uint32_t> vyre::getPooled(Operation *module) {
  std::vector<uint32_t> pooled;
  if (auto stated =
          module->getAttrOfType<DenseI32ArrayAttr>(VyreDialect::pooledAttrName))
    llvm::append_range(pooled, stated.asArrayRef());
  return pooled;
}

format::PackedLayout vyre::getPackedLayout(Operation *module) {
  std::vector<bool> isUniform;
  for (BufferType buffer : getBufferTypes(module))
    isUniform.push_back(buffer.getAccess() == Access::Uniform);
  return {getPlainLayout(module), std::move(isUniform), getPooled(module),
          module->hasAttr(VyreDialect::spillsAttrName)};
}

bool vyre::isAbiExtension(Operation *op, NamedAttribute attribute) {
  Attribute value = attribute.getValue();
  if (!getAbi(op))
    return false;
  if (attribute.getName() == VyreDialect::spillsAttrName)
    return isa<UnitAttr>(value);
  if (attribute.getName() == VyreDialect::messagesAttrName)
    return isa<ArrayAttr>(value) &&
           llvm::all_of(cast<ArrayAttr>(value), llvm::IsaPred<MessageAttr>);
  if (attribute.getName() != VyreDialect::pooledAttrName ||
      !isa<DenseI32ArrayAttr>(value))
    return false;
  std::vector<uint32_t> bounds = getPooled(op);
  bounds.push_back(getBufferTypes(op).size());
  return std::ranges::adjacent_find(bounds, std::greater_equal()) ==
         bounds.end();
}
