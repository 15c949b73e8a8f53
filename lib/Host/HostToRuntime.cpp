//===- HostToRuntime.cpp - Host code that calls the runtime ---------------===//

#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Host/HostOps.h"
#include "vyre/Host/Passes.h"
#include "vyre/Pipelines/Pipelines.h"

#include "Format.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/Regex.h"

namespace vyre {
#define GEN_PASS_DEF_CONVERTVYREHOSTTORUNTIMEPASS
#include "vyre/Host/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Values = SmallVector<Value>;

//===----------------------------------------------------------------------===//
// The bundle
//===----------------------------------------------------------------------===//

void vyre::outlineLibraryOps(ModuleOp module) {
  SymbolTable symbols(module);
  DenseMap<std::pair<Attribute, Type>, ProgramOp> programs;
  module.walk([&](InvokeLibraryOp op) {
    OpBuilder detached(op.getContext()), builder(op);
    OwningOpRef<ProgramOp> built = op.buildProgram(detached);
    ProgramOp &program =
        programs[{op->getPropertiesAsAttribute(), built->getFunctionType()}];
    if (!program)
      symbols.insert(program = built.release());
    op.replaceAllUsesWith(InvokeOp::create(
        builder, op.getLoc(), program.getSymName(), ValueRange(),
        op.getArguments(), op.getOuts(), nullptr));
    op.erase();
  });
}

/// Takes the device's code out of `module`, and compiles what the host invokes.
static FailureOr<std::vector<uint8_t>>
extractBundle(ModuleOp module, SymbolTable &symbols, bool optimize) {
  DenseSet<Operation *> entries;
  module.walk([&](InvokeOp op) {
    entries.insert(symbols.lookup(op.getCallee()));
    if (Operation *aliased =
            symbols.lookup((op.getCallee() + format::aliasedSuffix).str()))
      entries.insert(aliased);
  });
  OwningOpRef<ModuleOp> device = ModuleOp::create(module.getLoc());
  auto *dialect = module.getContext()->getLoadedDialect<VyreDialect>();
  SmallVector<Target> variants;
  if (ArrayAttr specs = dialect->getVariantsAttrHelper().getAttr(module)) {
    for (StringRef spec : specs.getAsValueRange<StringAttr>())
      variants.push_back(llvm::cantFail(parseTarget(spec)));
    dialect->getVariantsAttrHelper().removeAttr(module);
  }
  auto target = dialect->getTargetAttrHelper();
  if (StringAttr spec = target.getAttr(module)) {
    target.setAttr(*device, spec);
    target.removeAttr(module);
  }
  for (Operation &op : llvm::make_early_inc_range(module.getOps())) {
    if (!isa<KernelOp, FuncOp, ProgramOp>(op))
      continue;
    using enum SymbolTable::Visibility;
    symbols.remove(&op);
    op.moveBefore(device->getBody(), device->getBody()->end());
    SymbolTable::setSymbolVisibility(&op,
                                     entries.contains(&op) ? Public : Private);
  }
  if (entries.empty())
    return std::vector<uint8_t>();
  return compileToBundle(*device, variants, {.optimize = optimize});
}

//===----------------------------------------------------------------------===//
// Preparing the host code
//===----------------------------------------------------------------------===//

/// The helpers of upstream's Vulkan and ROCm runners.
static void defineRunnerHelper(func::FuncOp function) {
  static const llvm::Regex fill("^fillResource[123]D(Int|Int8|Float)$"),
      map("^mgpuMemGetDeviceMemRef1d(Int32|Float)$");
  ArrayRef<Type> types = function.getArgumentTypes();
  bool fills = fill.match(function.getName()) &&
               function.getNumResults() == 0 && types.size() == 2 &&
               isa<MemRefType>(types[0]) &&
               getElementTypeOrSelf(types[0]) == types[1];
  // A launch takes the host's memory as it is.
  bool maps =
      map.match(function.getName()) && types == function.getResultTypes();
  if (!function.isExternal() || (!fills && !maps))
    return;
  auto builder = ImplicitLocOpBuilder::atBlockEnd(function.getLoc(),
                                                  function.addEntryBlock());
  if (fills)
    gpu::MemsetOp::create(builder, TypeRange(), ValueRange(),
                          function.getArgument(0), function.getArgument(1));
  func::ReturnOp::create(builder, maps ? ValueRange(function.getArguments())
                                       : ValueRange());
  function->setAttr(
      "llvm.linkage",
      LLVM::LinkageAttr::get(function.getContext(), LLVM::Linkage::Internal));
}

/// Refuses the host's accesses to device memory that can be found by following
/// the allocation's uses. Any others fault at run time.
static LogicalResult checkHostStaysOut(gpu::AllocOp alloc) {
  Values pending = {alloc.getMemref()};
  while (!alloc.getHostShared() && !pending.empty()) {
    Value memref = pending.pop_back_val();
    for (Operation *user : memref.getUsers()) {
      if (isa<ViewLikeOpInterface, memref::TransposeOp>(user))
        pending.push_back(user->getResult(0));
      auto call = dyn_cast<func::CallOp>(user);
      if (isa<gpu::DeallocOp, gpu::MemcpyOp, gpu::MemsetOp, InvokeLibraryOp,
              InvokeOp>(user) ||
          !(hasEffect<MemoryEffects::Read>(user, memref) ||
            hasEffect<MemoryEffects::Write>(user, memref) ||
            hasEffect<MemoryEffects::Free>(user, memref) ||
            (call && call.getCallee().starts_with("printMemref"))))
        continue;
      InFlightDiagnostic error =
          emitError(user->getLoc(), "'")
          << user->getName()
          << "' on the host cannot reach memory on the device; use gpu.memcpy, "
             "gpu.dealloc or host_shared";
      error.attachNote(alloc.getLoc()) << "the memory is from here";
      return error;
    }
  }
  return success();
}

/// Memory spaces and async tokens can go: the runtime tells device memory from
/// the host's by its address, and runs its work in the order of the calls.
static void dropSpacesAndTokens(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](MemRefType type) -> Type {
    return MemRefType::Builder(type).setMemorySpace({});
  });
  replacer.addReplacement([](UnrankedMemRefType type) {
    return UnrankedMemRefType::get(type.getElementType(), Attribute());
  });
  replacer.addReplacement([](gpu::AsyncTokenType type) {
    return IntegerType::get(type.getContext(), 1);
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

/// The bytes of an element, as the host lays it out in a memref; 0 if that is
/// not known here.
static uint64_t getElementBytes(Operation *op, Type memref) {
  Type element = cast<MemRefType>(memref).getElementType();
  Type scalar = getElementTypeOrSelf(element);
  auto vector = dyn_cast<VectorType>(element);
  if ((!scalar.isIntOrIndexOrFloat() && !isa<ComplexType>(scalar)) ||
      (vector &&
       (vector.getRank() != 1 || vector.isScalable() || scalar.isInteger(1))))
    return 0;
  return llvm::PowerOf2Ceil(DataLayout::closest(op).getTypeSize(element));
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

namespace {
class CallEmitter : ImplicitLocOpBuilder {
public:
  CallEmitter(ModuleOp module, SymbolTable &symbols, ArrayRef<uint8_t> bundle)
      : ImplicitLocOpBuilder(module.getLoc(), module.getContext()),
        symbols(symbols), converter(module.getContext()),
        bundle(toStringRef(bundle)) {}

  /// Replaces `op`, if it is one of ours.
  LogicalResult lower(Operation *op);
  /// Has the host wait for its launches before `op`.
  void waitBefore(Operation *op);

private:
  Values lower(InvokeOp op);
  Values lower(gpu::AllocOp op);
  Values lowerTransfer(Operation *op);

  Type getPointerType() { return getType<LLVM::LLVMPointerType>(); }
  Value getWord(int64_t value) {
    return LLVM::ConstantOp::create(*this, getI64Type(), value);
  }
  Value toWord(Value scalar);
  Value cast(Value value, Type type) {
    return UnrealizedConversionCastOp::create(*this, type, value).getResult(0);
  }
  void appendWords(Values &words, Value operand);
  Value allocate(Type element, int64_t count);
  Value getWordAddress(Value array, int32_t position);
  Value storeWords(ValueRange words);
  LLVM::GlobalOp addGlobal(StringRef name, Type type, bool isConstant,
                           Attribute value);
  Value getBytes(StringRef name, StringRef bytes);
  Value getString(const Twine &text) {
    return getBytes("vyre_string", text.str() + '\0');
  }
  /// Calls a function of runtime_host.h, whose first argument is the location.
  Value call(StringRef name, ValueRange arguments, Type result = nullptr);

  SymbolTable &symbols;
  LLVMTypeConverter converter;
  StringRef bundle;
  llvm::StringMap<LLVM::GlobalOp> constants;
};
} // namespace

Value CallEmitter::toWord(Value scalar) {
  if (scalar.getType().isIndex())
    return arith::IndexCastOp::create(*this, getI64Type(), scalar);
  if (auto real = dyn_cast<FloatType>(scalar.getType()))
    scalar = arith::BitcastOp::create(*this, getIntegerType(real.getWidth()),
                                      scalar);
  return scalar.getType().isInteger(64)
             ? scalar
             : arith::ExtUIOp::create(*this, getI64Type(), scalar);
}

void CallEmitter::appendWords(Values &words, Value operand) {
  auto type = dyn_cast<MemRefType>(operand.getType());
  if (!type)
    return words.push_back(toWord(operand));
  MemRefDescriptor memref(cast(operand, converter.convertType(type)));
  words.push_back(LLVM::PtrToIntOp::create(*this, getI64Type(),
                                           memref.alignedPtr(*this, getLoc())));
  words.push_back(memref.offset(*this, getLoc()));
  words.push_back(getWord(getElementBytes(&*getInsertionPoint(), type)));
  words.push_back(getWord(type.getRank()));
  for (unsigned axis : llvm::seq<unsigned>(type.getRank()))
    words.push_back(memref.size(*this, getLoc(), axis));
  for (unsigned axis : llvm::seq<unsigned>(type.getRank()))
    words.push_back(memref.stride(*this, getLoc(), axis));
}

Value CallEmitter::allocate(Type element, int64_t count) {
  return LLVM::AllocaOp::create(*this, getPointerType(), element,
                                getWord(std::max<int64_t>(count, 1)));
}

Value CallEmitter::getWordAddress(Value array, int32_t position) {
  return LLVM::GEPOp::create(*this, getPointerType(), getI64Type(), array,
                             LLVM::GEPArg(position));
}

Value CallEmitter::storeWords(ValueRange words) {
  Value array = allocate(getI64Type(), words.size());
  for (auto [position, word] : llvm::enumerate(words))
    LLVM::StoreOp::create(*this, word, getWordAddress(array, position));
  return array;
}

LLVM::GlobalOp CallEmitter::addGlobal(StringRef name, Type type,
                                      bool isConstant, Attribute value) {
  OpBuilder detached(getContext());
  auto global = LLVM::GlobalOp::create(detached, getLoc(), type, isConstant,
                                       LLVM::Linkage::Private, name, value);
  symbols.insert(global);
  return global;
}

Value CallEmitter::getBytes(StringRef name, StringRef bytes) {
  LLVM::GlobalOp &global = constants[bytes];
  if (!global)
    global =
        addGlobal(name, LLVM::LLVMArrayType::get(getI8Type(), bytes.size()),
                  /*isConstant=*/true, getStringAttr(bytes));
  return LLVM::AddressOfOp::create(*this, global);
}

Value CallEmitter::call(StringRef name, ValueRange arguments, Type result) {
  auto place = getLoc()->findInstanceOf<FileLineColLoc>();
  Values all = {place ? getString(place.getFilename().strref() + ":" +
                                  Twine(place.getLine()) + ":" +
                                  Twine(place.getColumn()))
                      : getString("vyre")};
  llvm::append_range(all, arguments);
  auto function = symbols.lookup<LLVM::LLVMFuncOp>(name);
  if (!function) {
    OpBuilder detached(getContext());
    auto type = LLVM::LLVMFunctionType::get(
        result ? result : getType<LLVM::LLVMVoidType>(),
        llvm::to_vector(ValueRange(all).getTypes()));
    symbols.insert(
        function = LLVM::LLVMFuncOp::create(detached, getLoc(), name, type));
  }
  return LLVM::CallOp::create(*this, function, all).getResult();
}

Values CallEmitter::lower(InvokeOp op) {
  Values words;
  for (Value extent : op.getGrid())
    appendWords(words, extent);
  if (!words.empty())
    words.resize(3, getWord(1));
  for (Value operand : op->getOperands().drop_front(op.getGrid().size()))
    appendWords(words, operand);

  Value cache = LLVM::AddressOfOp::create(
      *this, addGlobal("vyre_cache", getI64Type(), /*isConstant=*/false,
                       getI64IntegerAttr(0)));
  Value counts = allocate(getI64Type(), op.getNumResults());
  call("vyreHostQueue",
       {cache, getBytes("vyre_bundle", bundle), getWord(bundle.size()),
        getString(op.getCallee()), getWord(op.getMinSubgroupSize().value_or(0)),
        storeWords(words), counts});
  Values lengths;
  for (unsigned position : llvm::seq(op.getNumResults()))
    lengths.push_back(arith::IndexCastOp::create(
        *this, getIndexType(),
        LLVM::LoadOp::create(*this, getI64Type(),
                             getWordAddress(counts, position))));
  return lengths;
}

Values CallEmitter::lower(gpu::AllocOp op) {
  MemRefType type = op.getType();
  auto memref =
      MemRefDescriptor::poison(*this, getLoc(), converter.convertType(type));
  ValueRange dynamicSizes = op.getDynamicSizes();
  Value count = getWord(1),
        overflows = LLVM::ConstantOp::create(*this, getI1Type(), 0);
  auto multiply = [&](Value x, Value y) {
    auto product = arith::MulUIExtendedOp::create(*this, x, y);
    overflows = arith::OrIOp::create(
        *this, overflows,
        arith::CmpIOp::create(*this, arith::CmpIPredicate::ne,
                              product.getHigh(), getWord(0)));
    return product.getLow();
  };
  for (unsigned axis = type.getRank(); axis--;) {
    Value size = type.isDynamicDim(axis)
                     ? toWord(dynamicSizes[type.getDynamicDimIndex(axis)])
                     : getWord(type.getDimSize(axis));
    memref.setSize(*this, getLoc(), axis, size);
    memref.setStride(*this, getLoc(), axis, count);
    count = multiply(count, size);
  }
  Value bytes = multiply(count, getWord(getElementBytes(op, type)));
  bytes = arith::SelectOp::create(*this, overflows, getWord(-1), bytes);
  Value pointer = call("vyreHostAlloc", {bytes, getWord(op.getHostShared())},
                       getPointerType());
  memref.setAllocatedPtr(*this, getLoc(), pointer);
  memref.setAlignedPtr(*this, getLoc(), pointer);
  memref.setConstantOffset(*this, getLoc(), 0);
  return {cast(memref, type)};
}

Values CallEmitter::lowerTransfer(Operation *op) {
  Values words;
  for (Value operand : op->getOperands())
    if (isa<MemRefType>(operand.getType()))
      appendWords(words, operand);
  auto fill = dyn_cast<gpu::MemsetOp>(op);
  if (!fill) {
    call(isa<gpu::MemcpyOp>(op) ? "vyreHostCopy" : "vyreHostFree",
         storeWords(words));
    return {};
  }
  Type type = converter.convertType(fill.getValue().getType());
  Value element = allocate(type, 1);
  LLVM::StoreOp::create(*this, cast(fill.getValue(), type), element);
  call("vyreHostFill", {storeWords(words), element});
  return {};
}

static LogicalResult checkMemRefs(Operation *op) {
  for (Type type : llvm::concat<Type>(llvm::to_vector(op->getOperandTypes()),
                                      llvm::to_vector(op->getResultTypes()))) {
    auto memref = dyn_cast<MemRefType>(type);
    if (isa<BaseMemRefType>(type) &&
        (!memref || !getElementBytes(op, memref) ||
         !(isa<gpu::AllocOp>(op) ? memref.getLayout().isIdentity()
                                 : memref.isStrided())))
      return emitError(op->getLoc(), "'")
             << op->getName() << "' does not support " << type;
  }
  return success();
}

void CallEmitter::waitBefore(Operation *op) {
  setLoc(op->getLoc());
  setInsertionPoint(op);
  call("vyreHostWait", {});
}

/// Whether launches must have ended before `op`, since it asks for that or lets
/// the world outside the module see what they did. The runtime itself waits
/// before it copies to the host.
static bool needsWait(Operation *op, SymbolTable &symbols,
                      const DenseSet<Operation *> &escaping) {
  if (auto wait = dyn_cast<gpu::WaitOp>(op))
    return !wait.getAsyncToken();
  if (op->hasTrait<OpTrait::ReturnLike>() &&
      isa<FunctionOpInterface>(op->getParentOp()))
    return escaping.contains(op->getParentOp());
  auto call = dyn_cast<CallOpInterface>(op);
  if (!call)
    return isa<vector::PrintOp>(op);
  auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
  auto callee =
      name ? symbols.lookup<FunctionOpInterface>(name.getLeafReference())
           : nullptr;
  return !callee || callee.isExternal();
}

/// The functions that may return to code outside the module.
static DenseSet<Operation *> findEscaping(ModuleOp module,
                                          SymbolTable &symbols) {
  DenseSet<Operation *> called, escaping;
  SymbolTable::UseRange uses =
      SymbolTable::getSymbolUses(&module.getBodyRegion())
          .value_or(SymbolTable::UseRange({}));
  for (const SymbolTable::SymbolUse &use : uses)
    (isa<CallOpInterface>(use.getUser()) ? called : escaping)
        .insert(symbols.lookup(use.getSymbolRef().getRootReference()));
  for (auto function : module.getOps<FunctionOpInterface>())
    if (function.isPublic() || !called.contains(function) ||
        function->hasAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName()))
      escaping.insert(function);
  return escaping;
}

LogicalResult CallEmitter::lower(Operation *op) {
  bool callsRuntime =
      isa<InvokeOp, gpu::AllocOp, gpu::DeallocOp, gpu::MemcpyOp, gpu::MemsetOp>(
          op);
  if (!callsRuntime && !isa<cf::AssertOp, gpu::HostRegisterOp,
                            gpu::HostUnregisterOp, gpu::WaitOp>(op))
    return success();
  setLoc(op->getLoc());
  setInsertionPoint(op);
  Values results;
  if (auto assertion = dyn_cast<cf::AssertOp>(op))
    call("vyreHostAssert",
         {toWord(assertion.getArg()), getString(assertion.getMsg())});
  if (callsRuntime) {
    if (failed(checkMemRefs(op)))
      return failure();
    // The op may be in a loop, so the stack that its call uses is freed
    // afterwards.
    Value stack = LLVM::StackSaveOp::create(*this, getPointerType());
    results = TypeSwitch<Operation *, Values>(op)
                  .Case<InvokeOp, gpu::AllocOp>(
                      [&](auto known) { return lower(known); })
                  .Default([&](Operation *transfer) {
                    return lowerTransfer(transfer);
                  });
    LLVM::StackRestoreOp::create(*this, stack);
  }
  if (results.size() < op->getNumResults())
    results.push_back(LLVM::ConstantOp::create(*this, getI1Type(), 1));
  op->replaceAllUsesWith(results);
  op->erase();
  return success();
}

namespace {
struct ConvertVyreHostToRuntime
    : vyre::impl::ConvertVyreHostToRuntimePassBase<ConvertVyreHostToRuntime> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<func::FuncDialect, LLVM::LLVMDialect, VyreDialect>();
    OpPassManager device(ModuleOp::getOperationName());
    buildVyreToSPIRVPipeline(device);
    device.getDependentDialects(registry);
  }

  LogicalResult convert(ModuleOp module) {
    if (module
            .walk([](gpu::AllocOp op) -> WalkResult {
              return checkHostStaysOut(op);
            })
            .wasInterrupted())
      return failure();
    outlineLibraryOps(module);
    SymbolTable symbols(module);
    FailureOr<std::vector<uint8_t>> bundle =
        extractBundle(module, symbols, optimize);
    if (failed(bundle))
      return failure();
    llvm::for_each(module.getOps<func::FuncOp>(), defineRunnerHelper);
    dropSpacesAndTokens(module);

    SmallVector<Operation *> ops;
    module.walk([&](Operation *op) { ops.push_back(op); });
    CallEmitter emitter(module, symbols, *bundle);
    if (!bundle->empty()) {
      DenseSet<Operation *> escaping = findEscaping(module, symbols);
      for (Operation *op : ops)
        if (needsWait(op, symbols, escaping))
          emitter.waitBefore(op);
    }
    return success(llvm::all_of(
        ops, [&](Operation *op) { return succeeded(emitter.lower(op)); }));
  }

  void runOnOperation() override {
    if (failed(convert(getOperation())))
      signalPassFailure();
  }
};
} // namespace
