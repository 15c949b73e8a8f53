//===- Kernels.h - A module's lowered kernels -------------------*- C++ -*-===//

#ifndef VYRE_LIB_TARGET_KERNELS_H
#define VYRE_LIB_TARGET_KERNELS_H

#include "vyre/Dialect/VyreOps.h"

#include "Bundle_generated.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace vyre {

struct LoweredKernel {
  mlir::spirv::ModuleOp module;
  KernelAbiAttr abi;

  llvm::StringRef getName() { return module.getName().value_or(""); }
  llvm::StringRef getParameterName(unsigned position) const {
    return llvm::cast<mlir::StringAttr>(abi.getNames()[position]);
  }
  fb::Feature getFeatures();
  mlir::FailureOr<std::vector<uint32_t>> serialize();
};

llvm::SmallVector<LoweredKernel> getLoweredKernels(mlir::ModuleOp module);

} // namespace vyre

#endif // VYRE_LIB_TARGET_KERNELS_H
