//===- Interface.cpp - A SPIR-V module's interface ------------------------===//

#include "Interface.h"
#include "vyre/Dialect/Layout.h"

#include "Scalars.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/ADT/TypeSwitch.h"

#include <set>

using namespace mlir;
using namespace vyre;

using spirv::Capability;
using spirv::Extension;
using spirv::StorageClass;

/// What Vulkan 1.1 takes.
static constexpr spirv::Version version = spirv::Version::V_1_3;

spirv::TargetEnvAttr vyre::getWidestEnvironment(MLIRContext *context) {
  using enum Capability;
  auto triple = spirv::VerCapExtAttr::get(
      version,
      {Shader, Int8, Int16, Int64, Int64Atomics, Float16, Float64,
       AtomicFloat32AddEXT, AtomicFloat64AddEXT, StorageBuffer8BitAccess,
       StorageBuffer16BitAccess, GroupNonUniformArithmetic,
       GroupNonUniformBallot, GroupNonUniformShuffle, GroupNonUniformVote,
       CooperativeMatrixKHR},
      {Extension::SPV_KHR_storage_buffer_storage_class,
       Extension::SPV_KHR_8bit_storage, Extension::SPV_KHR_16bit_storage,
       Extension::SPV_EXT_shader_atomic_float_add,
       Extension::SPV_KHR_cooperative_matrix},
      context);
  return spirv::TargetEnvAttr::get(triple,
                                   spirv::getDefaultResourceLimits(context));
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

namespace {
/// Declares variables, and reaches them from the start of a function.
class GlobalVariables {
public:
  GlobalVariables(spirv::FuncOp function, const TypeConverter &converter)
      : body(ImplicitLocOpBuilder::atBlockBegin(function.getLoc(),
                                                &function.front())),
        function(function), symbols(function->getParentOp()),
        converter(converter) {}

  void replaceBuffer(Value view, BindingAttr binding, bool isAliased) {
    spirv::GlobalVariableOp global =
        declare("binding" + Twine(binding.getIndex()),
                converter.convertType(view.getType()));
    global.setDescriptorSet(0);
    global.setBinding(binding.getIndex());
    auto decorate = [&](StringRef name) {
      global->setAttr(name, body.getUnitAttr());
    };
    if (binding.getAccess() == Access::Read)
      decorate("non_writable");
    // `restrict` is safe, since the runtime refuses a writable argument that
    // overlaps another.
    if (binding.getAccess() == Access::ReadWrite)
      decorate(isAliased ? "aliased" : "restrict");
    if (binding.getCoherent())
      decorate("coherent");
    replace(view, spirv::AddressOfOp::create(body, global));
  }

  void replacePushConstants(ValueRange words) {
    SmallVector<uint32_t> offsets;
    for (uint32_t position : llvm::seq<uint32_t>(words.size()))
      offsets.push_back(4 * position);
    Type block =
        spirv::StructType::get(llvm::to_vector(words.getTypes()), offsets);
    Value base = spirv::AddressOfOp::create(
        body,
        declare("push_constants",
                spirv::PointerType::get(block, StorageClass::PushConstant)));
    for (auto [position, word] : llvm::enumerate(words)) {
      if (word.use_empty())
        continue;
      Value member = spirv::ConstantOp::create(
          body, body.getI32Type(), body.getI32IntegerAttr(position));
      Value(word).replaceAllUsesWith(spirv::LoadOp::create(
          body, spirv::AccessChainOp::create(body, base, member)));
    }
  }

  void replaceWorkgroupArray(Value view) {
    replace(view, spirv::AddressOfOp::create(
                      body, declare("shared",
                                    converter.convertType(view.getType()))));
  }

  /// A global variable cannot be initialised from a constant in this dialect,
  /// so a table is a local one that is never written. Drivers know the idiom.
  void replacePrivateArray(Value view, Attribute contents = nullptr) {
    auto pointer = converter.convertType<spirv::PointerType>(view.getType());
    Value initializer;
    if (contents)
      initializer =
          spirv::ConstantOp::create(body, pointer.getPointeeType(), contents);
    replace(view, spirv::VariableOp::create(
                      body, pointer, StorageClass::Function, initializer));
  }

private:
  spirv::GlobalVariableOp declare(const Twine &name, Type pointer) {
    OpBuilder builder(function.getContext());
    auto global = spirv::GlobalVariableOp::create(
        builder, function.getLoc(), pointer, builder.getStringAttr(name));
    symbols.insert(global, function->getIterator());
    return global;
  }

  void replace(Value view, Value pointer) {
    view.replaceAllUsesWith(
        UnrealizedConversionCastOp::create(body, view.getType(), pointer)
            .getResult(0));
  }

  ImplicitLocOpBuilder body;
  spirv::FuncOp function;
  SymbolTable symbols;
  const TypeConverter &converter;
};
} // namespace

static BindingAttr getBinding(gpu::GPUFuncOp kernel, BlockArgument argument) {
  return kernel.getArgAttrOfType<BindingAttr>(argument.getArgNumber(),
                                              VyreDialect::bindingAttrName);
}

/// Whether the kernel's memory and arguments are as convert-vyre-to-gpu left
/// them.
static bool followsAbi(gpu::GPUFuncOp kernel, const TypeConverter &converter) {
  auto isView = [&](Type type) {
    return isa<MemRefType>(type) && converter.convertType(type);
  };
  for (BlockArgument argument : kernel.front().getArguments()) {
    bool isWord = argument.getArgNumber() < kernel.getNumArguments() &&
                  !getBinding(kernel, argument);
    if (isWord ? !argument.getType().isInteger(32)
               : !isView(argument.getType()))
      return false;
  }
  WalkResult tables = kernel.walk([&](memref::GetGlobalOp op) {
    return isView(op.getType()) ? WalkResult::advance()
                                : WalkResult::interrupt();
  });
  return kernel.getBody().hasOneBlock() && !tables.wasInterrupted();
}

FailureOr<spirv::FuncOp> vyre::moveKernel(gpu::GPUFuncOp kernel,
                                          spirv::ModuleOp module,
                                          const TypeConverter &converter) {
  if (!followsAbi(kernel, converter))
    return emitError(kernel.getLoc(), "the kernel does not follow vyre's ABI");
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(kernel.getLoc(), module.getBody());
  auto function = spirv::FuncOp::create(builder, kernel.getName(),
                                        builder.getFunctionType({}, {}));
  Block *body = function.addEntryBlock();
  GlobalVariables variables(function, converter);

  SmallVector<BlockArgument> views;
  SmallVector<Value> words;
  DenseMap<uint32_t, unsigned> numViews;
  for (BlockArgument argument :
       kernel.front().getArguments().take_front(kernel.getNumArguments())) {
    BindingAttr binding = getBinding(kernel, argument);
    if (!binding) {
      words.push_back(argument);
    } else if (!argument.use_empty()) {
      views.push_back(argument);
      ++numViews[binding.getIndex()];
    }
  }
  for (BlockArgument view : views) {
    BindingAttr binding = getBinding(kernel, view);
    variables.replaceBuffer(view, binding, numViews[binding.getIndex()] > 1);
  }
  variables.replacePushConstants(words);
  for (Value view : kernel.getWorkgroupAttributions())
    variables.replaceWorkgroupArray(view);
  for (Value view : kernel.getPrivateAttributions())
    variables.replacePrivateArray(view);
  kernel.walk([&](memref::GetGlobalOp op) {
    auto table = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
        op, op.getNameAttr());
    variables.replacePrivateArray(op, table.getConstantInitValue());
    op.erase();
  });

  body->getOperations().splice(body->end(), kernel.front().getOperations());
  return function;
}

//===----------------------------------------------------------------------===//
// The entry point
//===----------------------------------------------------------------------===//

namespace {
/// What a module uses. Upstream's spirv-update-vce misses some of it.
struct Needs {
  std::set<Capability> capabilities = {Capability::Shader};
  std::set<Extension> extensions;
  std::set<int32_t> floatWidths;

  void addType(Type type);
  void addOp(Operation *op);
};
} // namespace

void Needs::addType(Type type) {
  bool isStored = false;
  if (auto pointer = dyn_cast<spirv::PointerType>(type)) {
    isStored = pointer.getStorageClass() == StorageClass::StorageBuffer;
    type = pointer.getPointeeType();
  }
  if (isa<spirv::CooperativeMatrixType>(type)) {
    capabilities.insert(
        {Capability::CooperativeMatrixKHR, Capability::VulkanMemoryModel});
    extensions.insert({Extension::SPV_KHR_cooperative_matrix,
                       Extension::SPV_KHR_vulkan_memory_model});
  }
  while (auto composite = dyn_cast<spirv::CompositeType>(type))
    type = composite.getElementType(0);

  // A signed type is only ever a cast of a signless one.
  if (!isScalar(type))
    return;
  switch (getScalarType(type).kind) {
  case format::ScalarKind::Bool:
  case format::ScalarKind::Int32:
    return;
  case format::ScalarKind::Int8:
    capabilities.insert(Capability::Int8);
    if (isStored) {
      capabilities.insert(Capability::StorageBuffer8BitAccess);
      extensions.insert(Extension::SPV_KHR_8bit_storage);
    }
    return;
  case format::ScalarKind::Int16:
    capabilities.insert(Capability::Int16);
    if (isStored)
      capabilities.insert(Capability::StorageBuffer16BitAccess);
    return;
  case format::ScalarKind::Int64:
    capabilities.insert(Capability::Int64);
    return;
  case format::ScalarKind::Float32:
    floatWidths.insert(32);
    return;
  case format::ScalarKind::Float16:
    floatWidths.insert(16);
    capabilities.insert(Capability::Float16);
    return;
  case format::ScalarKind::Float64:
    floatWidths.insert(64);
    capabilities.insert(Capability::Float64);
    return;
  case format::ScalarKind::BFloat16:
    llvm_unreachable("bf16 is always emulated");
  }
}

void Needs::addOp(Operation *op) {
  for (Type type : op->getResultTypes())
    addType(type);
  if (auto length = dyn_cast<spirv::KHRCooperativeMatrixLengthOp>(op))
    addType(length.getCooperativeMatrixType());
  StringRef name = op->getName().stripDialect();
  if (name.starts_with("Atomic") && op->getResult(0).getType().isInteger(64))
    capabilities.insert(Capability::Int64Atomics);
  if (auto add = dyn_cast<spirv::EXTAtomicFAddOp>(op)) {
    capabilities.insert(add.getType().isF64()
                            ? Capability::AtomicFloat64AddEXT
                            : Capability::AtomicFloat32AddEXT);
    extensions.insert(Extension::SPV_EXT_shader_atomic_float_add);
  }
  if (name.starts_with("GroupNonUniform"))
    capabilities.insert(
        TypeSwitch<Operation *, Capability>(op)
            .Case([](spirv::GroupNonUniformBallotOp) {
              return Capability::GroupNonUniformBallot;
            })
            .Case([](spirv::GroupNonUniformShuffleOp) {
              return Capability::GroupNonUniformShuffle;
            })
            .Case<spirv::GroupNonUniformAllOp, spirv::GroupNonUniformAnyOp>(
                [](auto) { return Capability::GroupNonUniformVote; })
            .Default(Capability::GroupNonUniformArithmetic));

  auto global = dyn_cast<spirv::GlobalVariableOp>(op);
  if (global && global.getBuiltIn().value_or("").contains("Subgroup"))
    capabilities.insert(Capability::GroupNonUniform);
}

void vyre::declareEntryPoint(spirv::FuncOp function,
                             ArrayRef<int32_t> workgroupSize,
                             const Target &target) {
  auto module = cast<spirv::ModuleOp>(function->getParentOp());
  Needs needs;
  module.walk([&](Operation *op) { needs.addOp(op); });
  if (needs.capabilities.contains(Capability::VulkanMemoryModel))
    adoptVulkanMemoryModel(module);

  SmallVector<Attribute> inputs;
  for (auto global : module.getOps<spirv::GlobalVariableOp>())
    if (global.storageClass() == StorageClass::Input)
      inputs.push_back(SymbolRefAttr::get(global));
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(function.getLoc(), module.getBody());
  spirv::EntryPointOp::create(builder, spirv::ExecutionModel::GLCompute,
                              function, inputs);
  spirv::ExecutionModeOp::create(
      builder, function, spirv::ExecutionMode::LocalSize, workgroupSize);

  auto control = [&](spirv::ExecutionMode mode, Capability capability,
                     int32_t width) {
    spirv::ExecutionModeOp::create(builder, function, mode, ArrayRef{width});
    needs.capabilities.insert(capability);
    needs.extensions.insert(Extension::SPV_KHR_float_controls);
  };
  for (int32_t width :
       target.floatControls ? needs.floatWidths : std::set<int32_t>()) {
    using Mode = spirv::ExecutionMode;
    control(Mode::RoundingModeRTE, Capability::RoundingModeRTE, width);
    control(Mode::SignedZeroInfNanPreserve,
            Capability::SignedZeroInfNanPreserve, width);
    if (width == 16)
      control(Mode::DenormPreserve, Capability::DenormPreserve, width);
  }
  bool usesSubgroups = llvm::any_of(needs.capabilities, [](Capability needed) {
    return stringifyCapability(needed).starts_with("GroupNonUniform");
  });
  if (usesSubgroups && target.uniformControlFlow) {
    spirv::ExecutionModeOp::create(
        builder, function, spirv::ExecutionMode::SubgroupUniformControlFlowKHR,
        ArrayRef<int32_t>());
    needs.extensions.insert(Extension::SPV_KHR_subgroup_uniform_control_flow);
  }
  module.setVceTripleAttr(spirv::VerCapExtAttr::get(
      version, llvm::to_vector(needs.capabilities),
      llvm::to_vector(needs.extensions), module.getContext()));
}
