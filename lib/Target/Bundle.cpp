//===- Bundle.cpp - Writes a .vyre file -----------------------------------===//

#include "Planner.h"
#include "vyre/Dialect/KernelAbi.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Messages.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Target/Export.h"

#include "Format.h"
#include "Printing.h"
#include "Scalars.h"

using namespace mlir;
using namespace vyre;

static std::unique_ptr<fb::MessageT> storeMessage(MessageAttr message) {
  auto stored = std::make_unique<fb::MessageT>();
  stored->text = message.getText().str();
  for (const format::Number &number : getNumbers(message.getTypes()))
    stored->fields.emplace_back(number.width, number.fractionBits);
  stored->is_assertion = message.getIsAssertion();
  stored->location = message.getLocation().str();
  return stored;
}

static FailureOr<fb::KernelT> describeKernel(LoweredKernel &kernel,
                                             const Target &target) {
  FailureOr<std::vector<uint32_t>> binary = kernel.serialize();
  if (failed(binary))
    return failure();
  fb::KernelT description;
  description.name = kernel.getName();
  description.spirv = std::move(*binary);
  description.abi_version = format::abiVersion;
  llvm::append_range(description.workgroup_size,
                     kernel.abi.getWorkgroupSize().asArrayRef());
  for (Type type : kernel.abi.getSignature().getInputs()) {
    if (auto buffer = dyn_cast<BufferType>(type))
      description.bindings.emplace_back(getElementSize(buffer),
                                        fb::Access(buffer.getAccess()));
    else
      description.scalar_words.push_back(getScalarType(type).getNumWords());
  }
  description.features = kernel.getFeatures();
  description.shared_bytes = kernel.abi.getSharedBytes();
  if ((description.features & fb::Feature::Matrices) != fb::Feature::NONE)
    description.subgroup_size = MatrixType::warpSize;
  else if ((description.features & fb::Feature::Subgroups) !=
               fb::Feature::NONE ||
           kernel.abi.getFullSubgroups())
    description.subgroup_size = target.subgroupSize;
  description.full_subgroups = kernel.abi.getFullSubgroups();
  description.min_subgroup_size = getMinSubgroupSize(kernel.module);
  description.loops = fb::Loops(kernel.abi.getLoops());
  description.widened_by = kernel.abi.getWidenedBy();
  for (MessageAttr message : getMessages(kernel.module))
    description.messages.push_back(storeMessage(message));
  description.pooled = getPooled(kernel.module);
  description.spills = kernel.module->hasAttr(VyreDialect::spillsAttrName);
  return description;
}

static FailureOr<fb::VariantT> describeVariant(ModuleOp module) {
  Target target = lookupTarget(module);
  fb::VariantT variant;
  variant.target = printTarget(target);
  KernelIndex index;
  for (LoweredKernel &kernel : getLoweredKernels(module)) {
    FailureOr<fb::KernelT> description = describeKernel(kernel, target);
    if (failed(description))
      return failure();
    uint32_t position = index[kernel.getName()] = variant.kernels.size();
    variant.kernels.push_back(
        std::make_unique<fb::KernelT>(std::move(*description)));
    if (kernel.module.isPublic())
      variant.entries.push_back(
          std::make_unique<fb::EntryT>(planKernel(kernel, position)));
  }
  for (ProgramOp program : module.getOps<ProgramOp>()) {
    FailureOr<fb::EntryT> entry = planProgram(program, index);
    if (failed(entry))
      return failure();
    variant.entries.push_back(std::make_unique<fb::EntryT>(std::move(*entry)));
  }
  if (variant.entries.empty())
    return emitError(module.getLoc(),
                     "the module has no program and no public kernel");
  return variant;
}

FailureOr<std::vector<uint8_t>>
vyre::serializeBundle(ArrayRef<ModuleOp> variants) {
  // FlatBuffers has offsets of 31 bits.
  constexpr uint64_t maxConstantBytes = uint64_t(1900) << 20;
  uint64_t constantBytes = 0;
  fb::ContentsT contents;
  for (ModuleOp module : variants) {
    module.walk([&](EmbedOp op) {
      ElementsAttr values = op.getValues();
      constantBytes += values.size() * getLayout(values.getElementType()).size;
    });
    if (constantBytes > maxConstantBytes)
      return emitError(
                 module.getLoc(),
                 "the constants of a bundle's variants come to more than ")
             << (maxConstantBytes >> 20) << " MiB; make some of them arguments";
    FailureOr<fb::VariantT> variant = describeVariant(module);
    if (failed(variant))
      return failure();
    contents.variants.push_back(
        std::make_unique<fb::VariantT>(std::move(*variant)));
  }
  flatbuffers::FlatBufferBuilder inner;
  inner.Finish(fb::Contents::Pack(inner, &contents));
  std::span<const uint8_t> payload(inner.GetBufferPointer(), inner.GetSize());

  flatbuffers::FlatBufferBuilder outer;
  outer.ForceVectorAlignment(payload.size(), 1, alignof(uint64_t));
  auto bytes = outer.CreateVector(payload.data(), payload.size());
  fb::FinishBundleBuffer(outer,
                         fb::CreateBundle(outer, format::bundleVersion,
                                          format::checksum(payload), bytes));
  return std::vector<uint8_t>(outer.GetBufferPointer(),
                              outer.GetBufferPointer() + outer.GetSize());
}
