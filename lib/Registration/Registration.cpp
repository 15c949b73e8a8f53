//===- Registration.cpp - Every dialect and pass for the device -----------===//

#include "vyre/Registration.h"
#include "vyre/Conversion/Passes.h"
#include "vyre/Host/HostOps.h"
#include "vyre/Import/Passes.h"
#include "vyre/Linalg/Passes.h"
#include "vyre/Optimizer/Passes.h"
#include "vyre/Pipelines/Pipelines.h"
#include "vyre/Stdlib.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

void vyre::registerVyrePasses(std::function<PipelineOptions()> getOptions) {
  registerVyreImportPasses();
  registerVyreLinalgPasses();
  registerVyreTransformsPasses();
  registerVyreOptimizerPasses();
  registerVyreConversionPasses();
  PassPipelineRegistration<>(
      "vyre-to-gpu", "Lowers kernels to the gpu dialect",
      [=](OpPassManager &pm) { buildVyreToGPUPipeline(pm, getOptions()); });
  PassPipelineRegistration<>(
      "vyre-to-spirv", "Lowers kernels to the spirv dialect",
      [=](OpPassManager &pm) { buildVyreToSPIRVPipeline(pm, getOptions()); });
}

void vyre::registerVyreDialects(DialectRegistry &registry) {
  registry.insert<affine::AffineDialect, arith::ArithDialect,
                  cf::ControlFlowDialect, complex::ComplexDialect,
                  func::FuncDialect, gpu::GPUDialect, index::IndexDialect,
                  math::MathDialect, memref::MemRefDialect, scf::SCFDialect,
                  spirv::SPIRVDialect, ub::UBDialect, vector::VectorDialect,
                  VyreDialect>();
  registerTensorDialects(registry);
  registerHostOps(registry);
  registerVyreStdlib(registry);
}
