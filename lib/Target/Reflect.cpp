//===- Reflect.cpp - Kernels' interfaces as JSON --------------------------===//

#include "Kernels.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Target/Export.h"

#include "Format.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace mlir;
using namespace vyre;

namespace json = llvm::json;

static json::Object describeBinding(StringRef name, size_t binding,
                                    BufferType type) {
  return json::Object{{"name", name},
                      {"set", 0},
                      {"binding", binding},
                      {"access", stringifyAccess(type.getAccess())},
                      {"element_type", debugString(type.getElementType())},
                      {"element_size", getElementSize(type)}};
}

static json::Value describeKernel(LoweredKernel &kernel) {
  json::Array bindings, fields;
  uint32_t offset = 0;
  auto addField = [&](StringRef kind, StringRef name, Type type,
                      uint32_t size) {
    json::Object field{{"kind", kind},
                       {"offset", offset},
                       {"size", size},
                       {"type", debugString(type)}};
    if (!name.empty())
      field["name"] = name;
    fields.push_back(std::move(field));
    offset += size;
  };

  Type word = IntegerType::get(kernel.abi.getContext(), 32);
  addField("base_workgroup", "", VectorType::get(3, word), 12);
  addField("grid_size", "", VectorType::get(3, word), 12);
  auto parameters = llvm::enumerate(kernel.abi.getSignature().getInputs());
  for (auto [position, type] : parameters) {
    if (auto buffer = dyn_cast<BufferType>(type)) {
      StringRef name = kernel.getParameterName(position);
      bindings.push_back(describeBinding(name, bindings.size(), buffer));
      addField("length", name, word, 4);
    }
  }
  for (auto [position, type] : parameters)
    if (isScalar(type))
      addField("scalar", kernel.getParameterName(position), type,
               llvm::alignTo(getLayout(type).size, 4));
  json::Value faultBinding = nullptr;
  if (kernel.abi.getLoops() == Loops::Checked) {
    addField("loop_probe", "", word, 4);
    faultBinding = bindings.size();
  }

  json::Array capabilities;
  if (spirv::VerCapExtAttr triple = kernel.module.getVceTripleAttr())
    for (spirv::Capability capability : triple.getCapabilities())
      capabilities.push_back(spirv::stringifyCapability(capability));
  return json::Object{{"name", kernel.getName()},
                      {"workgroup_size",
                       json::Array(kernel.abi.getWorkgroupSize().asArrayRef())},
                      {"widened_by", kernel.abi.getWidenedBy()},
                      {"full_subgroups", kernel.abi.getFullSubgroups()},
                      {"shared_bytes", kernel.abi.getSharedBytes()},
                      {"capabilities", std::move(capabilities)},
                      {"bindings", std::move(bindings)},
                      {"fault_binding", std::move(faultBinding)},
                      {"push_constant_bytes", offset},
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
