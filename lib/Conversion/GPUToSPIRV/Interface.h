//===- Interface.h - A SPIR-V module's interface ----------------*- C++ -*-===//

#ifndef VYRE_LIB_CONVERSION_GPUTOSPIRV_INTERFACE_H
#define VYRE_LIB_CONVERSION_GPUTOSPIRV_INTERFACE_H

#include "vyre/Dialect/VyreDialect.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace mlir {
class TypeConverter;
} // namespace mlir

namespace vyre {

/// Everything that the lowering may use, for upstream's patterns to consult.
mlir::spirv::TargetEnvAttr getWidestEnvironment(mlir::MLIRContext *context);

/// Moves the body of `kernel` into a function of `module`, and replaces its
/// arguments, attributions and tables with variables. The variables are cast to
/// the memrefs that the body still uses.
mlir::FailureOr<mlir::spirv::FuncOp>
moveKernel(mlir::gpu::GPUFuncOp kernel, mlir::spirv::ModuleOp module,
           const mlir::TypeConverter &converter);

/// Makes `function`, once converted, the module's entry point, and declares
/// what it uses.
void declareEntryPoint(mlir::spirv::FuncOp function,
                       llvm::ArrayRef<int32_t> workgroupSize,
                       const Target &target);

/// Cooperative matrices need this.
void adoptVulkanMemoryModel(mlir::spirv::ModuleOp module);

} // namespace vyre

#endif // VYRE_LIB_CONVERSION_GPUTOSPIRV_INTERFACE_H
