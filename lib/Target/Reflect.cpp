//===- Reflect.cpp - Kernels' interfaces as JSON --------------------------===//

#include "Kernels.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Parameters.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Target/Export.h"

#include "Format.h"
#include "KernelLayout.h"
#include "Scalars.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace mlir;
using namespace vyre;

namespace json = llvm::json;

static json::Object describeBinding(StringRef name, size_t binding,
                                    BufferType type,
                                    const Presentation &presentation) {
  json::Object description{{"name", name},
                           {"set", 0},
                           {"binding", binding},
                           {"access", stringifyAccess(type.getAccess())},
                           {"element_type", debugString(type.getElementType())},
                           {"element_size", getElementSize(type)}};
  if (presentation.element != type.getElementType())
    description["record_type"] = debugString(presentation.element);
  if (ArrayRef<int64_t> source = presentation.sourceBinding; !source.empty())
    description["source"] =
        json::Object{{"group", source[0]}, {"binding", source[1]}};
  return description;
}

static json::Value describeKernel(LoweredKernel &kernel) {
  ArrayRef<Type> parameters = kernel.abi.getSignature().getInputs();
  format::KernelLayout layout =
      getKernelLayout(parameters, kernel.abi.getLoops() == Loops::Checked);
  json::Array bindings, fields;
  auto addField = [&](StringRef kind, StringRef name, Type type, uint32_t first,
                      uint32_t numWords) {
    json::Object field{{"kind", kind},
                       {"offset", 4 * first},
                       {"size", 4 * numWords},
                       {"type", debugString(type)}};
    if (!name.empty())
      field["name"] = name;
    fields.push_back(std::move(field));
  };

  Type word = IntegerType::get(kernel.abi.getContext(), 32);
  Type triple = VectorType::get(3, word);
  addField("base_workgroup", "", triple, layout.baseWorkgroupWord, 3);
  addField("grid_size", "", triple, layout.gridSizeWord, 3);
  for (auto [position, type] : llvm::enumerate(parameters)) {
    if (auto buffer = dyn_cast<BufferType>(type)) {
      StringRef name = kernel.getParameterName(position);
      addField("length", name, word, layout.firstLengthWord + bindings.size(),
               1);
      bindings.push_back(
          describeBinding(name, bindings.size(), buffer,
                          presentParameter(kernel.module, position)));
    }
  }
  uint32_t nextWord = layout.firstScalarWord;
  for (auto [position, type] : llvm::enumerate(parameters)) {
    if (isScalar(type)) {
      uint32_t numWords = getScalarType(type).getNumWords();
      addField("scalar", kernel.getParameterName(position), type, nextWord,
               numWords);
      nextWord += numWords;
    }
  }
  json::Value faultBinding = nullptr;
  if (layout.loopCheck) {
    addField("loop_probe", "", word, layout.loopCheck->probeWord, 1);
    faultBinding = layout.loopCheck->faultBinding;
  }

  json::Array capabilities, extensions;
  if (spirv::VerCapExtAttr needs = kernel.module.getVceTripleAttr()) {
    for (spirv::Capability capability : needs.getCapabilities())
      capabilities.push_back(spirv::stringifyCapability(capability));
    for (spirv::Extension extension : needs.getExtensions())
      extensions.push_back(spirv::stringifyExtension(extension));
  }
  return json::Object{{"name", kernel.getName()},
                      {"workgroup_size",
                       json::Array(kernel.abi.getWorkgroupSize().asArrayRef())},
                      {"widened_by", kernel.abi.getWidenedBy()},
                      {"full_subgroups", kernel.abi.getFullSubgroups()},
                      {"min_subgroup_size", getMinSubgroupSize(kernel.module)},
                      {"shared_bytes", kernel.abi.getSharedBytes()},
                      {"capabilities", std::move(capabilities)},
                      {"extensions", std::move(extensions)},
                      {"bindings", std::move(bindings)},
                      {"fault_binding", std::move(faultBinding)},
                      {"push_constant_bytes", layout.getPushConstantBytes()},
                      {"push_constants", std::move(fields)}};
}

json::Value vyre::reflect(ModuleOp module) {
  json::Array kernels;
  for (LoweredKernel &kernel : getLoweredKernels(module))
    kernels.push_back(describeKernel(kernel));
  return json::Object{{"abi_version", format::abiVersion},
                      {"target", printTarget(lookupTarget(module))},
                      {"kernels", std::move(kernels)}};
}
