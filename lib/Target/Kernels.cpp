//===- Kernels.cpp - A module's lowered kernels ---------------------------===//

#include "Kernels.h"
#include "vyre/Target/Export.h"

#include "mlir/Target/SPIRV/Serialization.h"

using namespace mlir;
using namespace vyre;

SmallVector<LoweredKernel> vyre::getLoweredKernels(ModuleOp module) {
  SmallVector<LoweredKernel> kernels;
  for (auto kernel : module.getOps<spirv::ModuleOp>())
    if (auto abi =
            kernel->getAttrOfType<KernelAbiAttr>(VyreDialect::abiAttrName))
      kernels.push_back({kernel, abi});
  return kernels;
}

static fb::Feature getFeature(spirv::Capability capability) {
  using enum spirv::Capability;
  switch (capability) {
  case Int64:
    return fb::Feature::Int64;
  case Int64Atomics:
    return fb::Feature::Int64Atomics;
  case Int8:
    return fb::Feature::Int8;
  case Int16:
    return fb::Feature::Int16;
  case Float16:
    return fb::Feature::Float16;
  case Float64:
    return fb::Feature::Float64;
  case AtomicFloat32AddEXT:
    return fb::Feature::Float32AtomicAdd;
  case AtomicFloat64AddEXT:
    return fb::Feature::Float64AtomicAdd;
  case CooperativeMatrixKHR:
    return fb::Feature::Matrices;
  case RoundingModeRTE:
    return fb::Feature::FloatControls;
  case GroupNonUniform:
  case GroupNonUniformArithmetic:
  case GroupNonUniformBallot:
  case GroupNonUniformShuffle:
  case GroupNonUniformVote:
    return fb::Feature::Subgroups;
  default:
    return fb::Feature::NONE;
  }
}

fb::Feature LoweredKernel::getFeatures() {
  fb::Feature features = fb::Feature::NONE;
  if (spirv::VerCapExtAttr triple = module.getVceTripleAttr()) {
    for (spirv::Capability capability : triple.getCapabilities())
      features |= getFeature(capability);
    if (llvm::is_contained(
            triple.getExtensions(),
            spirv::Extension::SPV_KHR_subgroup_uniform_control_flow))
      features |= fb::Feature::UniformControlFlow;
  }
  module.walk([&](spirv::GLFmaOp op) {
    if (op->hasAttr("no_contraction"))
      features |= fb::Feature::Fma;
  });
  return features;
}

FailureOr<std::vector<uint32_t>> LoweredKernel::serialize() {
  SmallVector<uint32_t, 0> binary;
  if (failed(spirv::serialize(module, binary)))
    return failure();
  return std::vector<uint32_t>(binary.begin(), binary.end());
}

static FailureOr<LoweredKernel> findKernel(ModuleOp module, StringRef name) {
  SmallVector<LoweredKernel> kernels = getLoweredKernels(module);
  if (kernels.empty())
    return emitError(module.getLoc(), "the module has no kernel");
  for (LoweredKernel &kernel : kernels)
    if (name.empty() ? kernels.size() == 1 : kernel.getName() == name)
      return kernel;
  InFlightDiagnostic error = emitError(module.getLoc());
  if (name.empty())
    error << "choose a kernel with --kernel";
  else
    error << "there is no kernel '" << name << "'";
  error << "; the kernels are ";
  llvm::interleaveComma(
      kernels, error, [&](LoweredKernel kernel) { error << kernel.getName(); });
  return error;
}

OwningOpRef<Operation *> vyre::extractKernel(ModuleOp module, StringRef name) {
  FailureOr<LoweredKernel> kernel = findKernel(module, name);
  if (failed(kernel))
    return nullptr;
  Operation *bare = kernel->module->clone();
  bare->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  return bare;
}

FailureOr<std::vector<uint32_t>> vyre::serializeKernel(ModuleOp module,
                                                       StringRef name) {
  FailureOr<LoweredKernel> kernel = findKernel(module, name);
  if (failed(kernel))
    return failure();
  return kernel->serialize();
}

bool vyre::hasUncheckedLoops(ModuleOp module) {
  return llvm::any_of(getLoweredKernels(module),
                      [](const LoweredKernel &kernel) {
                        return kernel.abi.getLoops() == Loops::Unchecked;
                      });
}

bool vyre::usesSubgroups(ModuleOp module) {
  return llvm::any_of(getLoweredKernels(module), [](LoweredKernel kernel) {
    return (kernel.getFeatures() & fb::Feature::Subgroups) != fb::Feature::NONE;
  });
}

bool vyre::computesOnFloats(ModuleOp module) {
  return module
      .walk([](Operation *op) {
        return isa<spirv::FAddOp, spirv::FSubOp, spirv::FMulOp>(op)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}
