//===- HostRegistration.cpp - And those for host code ---------------------===//
//
// In a file of its own, so that a program which lowers no host code links none
// of the LLVM dialect.
//
//===----------------------------------------------------------------------===//

#include "vyre/Host/Passes.h"
#include "vyre/Registration.h"

#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

void vyre::registerAllVyreDialects(DialectRegistry &registry) {
  registerVyreDialects(registry);
  registry.insert<async::AsyncDialect, LLVM::LLVMDialect>();
}

void vyre::registerAllVyrePasses(std::function<PipelineOptions()> getOptions) {
  registerVyrePasses(getOptions);
  registerVyreHostPasses();
  PassPipelineRegistration<>(
      "vyre-to-llvm", "Lowers host code and its kernels to the LLVM dialect",
      [=](OpPassManager &pm) { buildVyreToLLVMPipeline(pm, getOptions()); });
}
