//===- Reflect.cpp - Kernels' interfaces as JSON --------------------------===//

#include "Kernels.h"
#include "vyre/Dialect/KernelAbi.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Parameters.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Target/Export.h"

#include "Format.h"
#include "Packing.h"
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

/// JSON holds only UTF-8.
static std::string toText(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

static json::Value reflectMessage(MessageAttr message) {
  json::Array types;
  for (Type type : message.getTypes().getAsValueRange<TypeAttr>())
    types.push_back(debugString(type));
  return json::Object{{"kind", message.getIsAssertion() ? "assert" : "print"},
                      {"text", toText(message.getText())},
                      {"types", std::move(types)},
                      {"location", toText(message.getLocation())}};
}

static json::Value describeKernel(LoweredKernel &kernel) {
  ArrayRef<Type> parameters = kernel.abi.getSignature().getInputs();
  format::KernelLayout layout = getPlainLayout(kernel.module);
  format::PackedLayout packed = getPackedLayout(kernel.module);
  json::Array bindings, pushed, spilled;
  auto addField = [&](StringRef kind, StringRef name, Type type, uint32_t first,
                      uint32_t numWords) {
    bool isPushed = first < packed.getNumPushedWords();
    json::Object field{
        {"kind", kind},
        {"offset", 4 * (isPushed ? first : first - packed.firstSpilledWord)},
        {"size", 4 * numWords},
        {"type", debugString(type)}};
    if (!name.empty())
      field["name"] = name;
    (isPushed ? pushed : spilled).push_back(std::move(field));
  };

  Type word = IntegerType::get(kernel.abi.getContext(), 32);
  Type triple = VectorType::get(3, word);
  addField("base_workgroup", "", triple, layout.baseWorkgroupWord, 3);
  addField("grid_size", "", triple, layout.gridSizeWord, 3);
  SmallVector<std::pair<StringRef, uint32_t>> offsetWords;
  for (auto [position, type] : llvm::enumerate(parameters)) {
    if (auto buffer = dyn_cast<BufferType>(type)) {
      StringRef name = kernel.getParameterName(position);
      addField("length", name, word, layout.firstLengthWord + bindings.size(),
               1);
      auto [binding, offsetWord] = packed.places[bindings.size()];
      if (offsetWord)
        offsetWords.emplace_back(name, *offsetWord);
      bindings.push_back(describeBinding(
          name, binding, buffer, presentParameter(kernel.module, position)));
    }
  }
  if (layout.log)
    addField("log_length", "", word,
             layout.firstLengthWord + layout.log->binding, 1);
  uint32_t nextWord = layout.firstScalarWord;
  for (auto [position, type] : llvm::enumerate(parameters)) {
    if (isScalar(type)) {
      uint32_t numWords = getScalarType(type).getNumWords();
      addField("scalar", kernel.getParameterName(position), type, nextWord,
               numWords);
      nextWord += numWords;
    }
  }
  if (layout.log)
    addField("first_message", "", word, layout.log->firstMessageWord, 1);
  json::Value faultBinding = nullptr;
  if (layout.loopCheck) {
    addField("loop_probe", "", word, layout.loopCheck->probeWord, 1);
    faultBinding = packed.places[layout.loopCheck->faultBinding].binding;
  }
  for (auto [name, offsetWord] : offsetWords)
    addField("pool_offset", name, word, offsetWord, 1);

  json::Array capabilities, extensions;
  if (spirv::VerCapExtAttr needs = kernel.module.getVceTripleAttr()) {
    for (spirv::Capability capability : needs.getCapabilities())
      capabilities.push_back(spirv::stringifyCapability(capability));
    for (spirv::Extension extension : needs.getExtensions())
      extensions.push_back(spirv::stringifyExtension(extension));
  }
  json::Object description{
      {"name", kernel.getName()},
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
      {"push_constant_bytes", packed.getPushConstantBytes()},
      {"push_constants", std::move(pushed)}};
  if (layout.log)
    description["log"] = json::Object{
        {"binding", packed.places[layout.log->binding].binding},
        {"messages", json::Array(llvm::map_to_vector(getMessages(kernel.module),
                                                     reflectMessage))}};
  if (packed.poolBinding)
    description["pool_binding"] = *packed.poolBinding;
  if (packed.spillBinding)
    description["spill"] = json::Object{{"binding", *packed.spillBinding},
                                        {"bytes", packed.getSpilledBytes()},
                                        {"fields", std::move(spilled)}};
  return description;
}

json::Value vyre::reflect(ModuleOp module) {
  json::Array kernels;
  for (LoweredKernel &kernel : getLoweredKernels(module))
    kernels.push_back(describeKernel(kernel));
  return json::Object{{"abi_version", format::abiVersion},
                      {"target", printTarget(lookupTarget(module))},
                      {"kernels", std::move(kernels)}};
}
