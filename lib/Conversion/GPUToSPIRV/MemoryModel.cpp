//===- MemoryModel.cpp - From GLSL450 to the Vulkan memory model ----------===//
//
// In GLSL450, a barrier orders every access to workgroup memory and to buffers
// that are Coherent. In the Vulkan model there is no Coherent. Each access says
// that it is not private, and each barrier that it publishes such accesses.
//
//===----------------------------------------------------------------------===//

#include "Interface.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

/// The variable that `pointer` is into, unless it is a function's.
static StringRef findGlobal(Value pointer) {
  while (auto chain = pointer.getDefiningOp<spirv::AccessChainOp>())
    pointer = chain.getBasePtr();
  auto address = pointer.getDefiningOp<spirv::AddressOfOp>();
  return address ? address.getVariable() : "";
}

void vyre::adoptVulkanMemoryModel(spirv::ModuleOp module) {
  using spirv::MemoryAccess;
  module.setMemoryModel(spirv::MemoryModel::Vulkan);
  llvm::StringMap<MemoryAccess> accesses;
  for (auto global : module.getOps<spirv::GlobalVariableOp>())
    if (global->removeAttr("coherent") ||
        global.storageClass() == spirv::StorageClass::Workgroup)
      accesses[global.getSymName()] = MemoryAccess::NonPrivatePointer;
  auto getAccess = [&](Value pointer) -> std::optional<MemoryAccess> {
    auto found = accesses.find(findGlobal(pointer));
    return found == accesses.end() ? std::nullopt
                                   : std::optional(found->second);
  };

  module.walk([&](Operation *op) {
    // The scope Device would need a further feature, and means no more here.
    if (auto scope = op->getAttrOfType<spirv::ScopeAttr>("memory_scope");
        scope && scope.getValue() == spirv::Scope::Device)
      op->setAttr(
          "memory_scope",
          spirv::ScopeAttr::get(op->getContext(), spirv::Scope::QueueFamily));
    TypeSwitch<Operation *>(op)
        .Case<spirv::LoadOp, spirv::StoreOp>([&](auto access) {
          access.setMemoryAccess(getAccess(access.getPtr()));
        })
        .Case<spirv::KHRCooperativeMatrixLoadOp,
              spirv::KHRCooperativeMatrixStoreOp>([&](auto access) {
          access.setMemoryOperand(getAccess(access.getPointer()));
        })
        .Case<spirv::ControlBarrierOp, spirv::MemoryBarrierOp>(
            [](auto barrier) {
              using enum spirv::MemorySemantics;
              barrier.setMemorySemantics(barrier.getMemorySemantics() |
                                         MakeAvailable | MakeVisible);
            });
  });
}
