//===- GPUToVyre.cpp - Launches to invocations ----------------------------===//

#include "Import.h"
#include "vyre/Import/Passes.h"
#include "vyre/Transforms/Passes.h"

#include "Format.h"

#include "mlir/Analysis/AliasAnalysis/LocalAliasAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/Utils/GPUUtils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringSet.h"

namespace vyre {
#define GEN_PASS_DEF_CONVERTGPUTOVYREPASS
#include "vyre/Import/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;
using namespace vyre::importer;

using Kind = Argument::Kind;

/// Keeps the number of a block's threads within 32 bits.
static constexpr int64_t maxBlockExtent = 1024;

namespace {
/// A `gpu.launch` or a `gpu.launch_func`.
struct Launch {
  Operation *op;
  gpu::GPUFuncOp function;
  std::array<Value, 3> grid, block;
  SmallVector<Value> operands;
  /// An i32, or null for none.
  Value dynamicBytes;
};

class Importer {
public:
  explicit Importer(ModuleOp module);
  LogicalResult run();

private:
  LogicalResult importLaunch(gpu::LaunchOp op);
  LogicalResult importLaunch(gpu::LaunchFuncOp op);
  LogicalResult importLaunch(const Launch &launch, Operation *scope);
  LogicalResult importAlone(gpu::GPUFuncOp function);
  FailureOr<ImportedKernel> getKernel(gpu::GPUFuncOp function,
                                      const LaunchShape &shape,
                                      Operation *scope);
  std::string chooseName(StringRef wanted);
  void eraseDeviceHelpers();

  ModuleOp module;
  SymbolTableCollection symbols;
  SmallVector<gpu::GPUModuleOp> sources;
  llvm::StringSet<> takenNames;
  SmallVector<OwningOpRef<gpu::GPUFuncOp>> outlined;
  DenseMap<Operation *, SmallVector<std::pair<LaunchShape, ImportedKernel>, 1>>
      kernels;
  llvm::SetVector<Operation *> helpers;
  bool moduleHasTasks = false;
};
} // namespace

/// Whether `op` is a gpu.module from outside, and not one that vyre lowered to.
static bool isSource(Operation &op) {
  return isa<gpu::GPUModuleOp>(op) && !op.hasAttr(VyreDialect::abiAttrName);
}

Importer::Importer(ModuleOp module) : module(module) {
  for (Operation &op : module.getOps())
    if (isSource(op))
      sources.push_back(cast<gpu::GPUModuleOp>(op));
    else if (auto name =
                 op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()))
      takenNames.insert(name);
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

std::string Importer::chooseName(StringRef wanted) {
  std::string name = wanted.str();
  for (unsigned number = 1; takenNames.contains(name) ||
                            takenNames.contains(name + format::aliasedSuffix);
       ++number)
    name = (wanted + "_" + Twine(number)).str();
  takenNames.insert(name);
  takenNames.insert(name + format::aliasedSuffix);
  return name;
}

FailureOr<ImportedKernel> Importer::getKernel(gpu::GPUFuncOp function,
                                              const LaunchShape &shape,
                                              Operation *scope) {
  auto &known = kernels[function];
  for (auto &[other, kernel] : known)
    if (other == shape)
      return kernel;
  SymbolTable &table = symbols.getSymbolTable(scope);
  if (known.empty() && failed(normalize(function, table, helpers)))
    return failure();
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  FailureOr<ImportedKernel> kernel = importKernel(
      builder, chooseName(function.getName()), function, shape, table);
  if (succeeded(kernel))
    known.emplace_back(shape, *kernel);
  return kernel;
}

static std::optional<BlockSize> getStatedBlockSize(gpu::GPUFuncOp function) {
  DenseI32ArrayAttr stated = spirv::lookupLocalWorkGroupSize(function);
  if (!stated)
    stated = function.getKnownBlockSizeAttr();
  if (!stated || stated.size() > 3)
    return std::nullopt;
  BlockSize size = {1, 1, 1};
  llvm::copy(stated.asArrayRef(), size.begin());
  return size;
}

LogicalResult Importer::importAlone(gpu::GPUFuncOp function) {
  LaunchShape shape{getStatedBlockSize(function),
                    llvm::to_vector(llvm::seq<unsigned>(
                        function.getFunctionType().getNumInputs())),
                    {},
                    {},
                    /*dynamicBytes=*/std::nullopt,
                    /*isAlone=*/true};
  if (!shape.blockSize)
    return emitError(function.getLoc(),
                     "a kernel that is never launched needs known_block_size "
                     "or spirv.entry_point_abi");
  return getKernel(function, shape, function->getParentOp());
}

//===----------------------------------------------------------------------===//
// Launches
//===----------------------------------------------------------------------===//

static std::optional<BlockSize> getConstantBlockSize(const Launch &launch) {
  BlockSize size;
  for (auto [extent, value] : llvm::zip(size, launch.block)) {
    std::optional<int64_t> known = getConstantIntValue(value);
    if (!known || !llvm::isUInt<31>(*known))
      return std::nullopt;
    extent = *known;
  }
  return size;
}

static void require(Emitter &e, Value condition, const Twine &message) {
  if (!matchPattern(condition, m_One()))
    cf::AssertOp::create(e, condition, message.str());
}

static Expr toI64(Emitter &e, Value number) {
  return number.getType().isIndex()
             ? e.emit<arith::IndexCastOp>(e.getI64Type(), number)
             : e(number).resize(64, /*isSigned=*/true);
}

/// A size that the kernel states comes first, as it does in upstream's
/// lowering.
static std::optional<BlockSize> chooseBlockSize(Emitter &e,
                                                const Launch &launch) {
  std::optional<BlockSize> stated = getStatedBlockSize(launch.function),
                           given = getConstantBlockSize(launch);
  if (stated && given && stated != given) {
    InFlightDiagnostic warning = emitWarning(
        launch.op->getLoc(), "the launch's threads are passed over, since the "
                             "kernel states that it has ");
    warning << ArrayRef<int32_t>(*stated);
  } else if (stated) {
    for (auto [axis, extent, value] : llvm::enumerate(*stated, launch.block))
      require(e, toI64(e, value) == extent,
              "the kernel states that it has " + Twine(extent) +
                  " threads along " + Twine("xyz"[axis]));
  }
  return stated ? stated : given;
}

/// Upstream's alias analysis crashes on what an `async.execute` is given.
static bool hasTasks(ModuleOp module) {
  return module
      ->walk([](Operation *op) {
        return op->getName().getDialectNamespace() == "async"
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

static LaunchShape getShape(Emitter &e, const Launch &launch,
                            bool mayAllOverlap) {
  LaunchShape shape{chooseBlockSize(e, launch), {}, {}};
  if (!launch.dynamicBytes)
    shape.dynamicBytes = 0;
  else if (std::optional<int64_t> known =
               getConstantIntValue(launch.dynamicBytes))
    shape.dynamicBytes = *known;
  LocalAliasAnalysis aliases;
  for (auto [position, operand] : llvm::enumerate(launch.operands)) {
    shape.firstEqual.push_back(llvm::find(launch.operands, operand) -
                               launch.operands.begin());
    if (std::optional<int64_t> known = getConstantIntValue(operand);
        known && operand.getType().isIndex() && llvm::isUInt<32>(*known))
      shape.shortIndices.push_back(position);
    if (shape.firstEqual.back() != position ||
        !isa<MemRefType>(operand.getType()))
      continue;
    for (unsigned earlier : llvm::seq<unsigned>(position))
      if (Value other = launch.operands[earlier];
          shape.firstEqual[earlier] == earlier &&
          isa<MemRefType>(other.getType()) &&
          (mayAllOverlap || !aliases.alias(other, operand).isNo()))
        shape.overlaps.emplace_back(earlier, position);
  }
  return shape;
}

static Value emitArgument(Emitter &e, const Launch &launch,
                          const LaunchShape &shape, const Argument &argument) {
  if (argument.kind == Kind::BlockSize) {
    Expr extent =
        shape.blockSize
            ? e.constant(e.getI64Type(), (*shape.blockSize)[argument.axis])
            : toI64(e, launch.block[argument.axis]);
    require(e, extent <= maxBlockExtent,
            "a block has from 0 to " + Twine(maxBlockExtent) +
                " threads along each axis");
    return extent.low();
  }
  if (argument.kind == Kind::DynamicBytes)
    return launch.dynamicBytes;
  Value value = launch.operands[argument.operand];
  if (argument.kind == Kind::Lane && isa<ComplexType>(value.getType()))
    value = e.disassemble(value)[argument.axis];
  else if (argument.kind == Kind::Lane)
    value = e.emit<vector::ExtractOp>(
        value, delinearize(argument.axis,
                           computeStrides(
                               cast<VectorType>(value.getType()).getShape())));
  else if (argument.kind == Kind::Size)
    value = e.emit<memref::DimOp>(value, int64_t(argument.axis));
  else if (argument.kind == Kind::Offset)
    value = memref::ExtractStridedMetadataOp::create(e, value).getOffset();
  else if (argument.kind == Kind::Stride)
    value = memref::ExtractStridedMetadataOp::create(e, value)
                .getStrides()[argument.axis];
  if (!argument.indexWidth)
    return isa<MemRefType>(value.getType())
               ? value
               : convert(e, value, getStoredScalar(value.getType()));
  Expr wide = toI64(e, value);
  if (argument.kind != Kind::Operand)
    require(e,
            wide.low().resize(64, /*isSigned=*/argument.kind != Kind::Size) ==
                wide,
            "a size, a stride or the offset of argument " +
                Twine(argument.operand) + " does not fit 32 bits");
  return wide.resize(argument.indexWidth);
}

LogicalResult Importer::importLaunch(const Launch &launch, Operation *scope) {
  Emitter e(launch.op);
  LaunchShape shape = getShape(e, launch, moduleHasTasks);
  FailureOr<ImportedKernel> imported = getKernel(launch.function, shape, scope);
  if (failed(imported))
    return failure();

  if (std::optional<uint32_t> room = imported->dynamicRoom;
      room && launch.dynamicBytes)
    require(e, e(launch.dynamicBytes) <= *room,
            "the kernel has room for " + Twine(*room) +
                " bytes of dynamic workgroup memory on this target");

  Emitter::Values grid, arguments;
  for (Value extent : launch.grid)
    grid.push_back(
        extent.getType().isIndex()
            ? extent
            : Value(e.emit<arith::IndexCastOp>(e.getIndexType(), extent)));
  for (const Argument &argument : imported->arguments)
    arguments.push_back(emitArgument(e, launch, shape, argument));
  Value spilled;
  if (int64_t count = imported->spilled.size()) {
    spilled = arguments.emplace_back(
        memref::AllocOp::create(e, MemRefType::get(count, e.getI64Type())));
    for (auto [position, argument] : llvm::enumerate(imported->spilled)) {
      Value value = e(emitArgument(e, launch, shape, argument)).resize(64);
      memref::StoreOp::create(
          e, value, spilled,
          Value(arith::ConstantIndexOp::create(e, position)));
    }
  }
  InvokeOp::create(e, imported->kernel.getSymName(), grid, arguments,
                   ValueRange(),
                   /*min_subgroup_size=*/nullptr);
  if (spilled)
    memref::DeallocOp::create(e, spilled);

  // `vyre.invoke` is synchronous, so the launch's token has nothing to wait
  // for.
  if (launch.op->getNumResults())
    launch.op->replaceAllUsesWith(
        gpu::WaitOp::create(e, e.getType<gpu::AsyncTokenType>(), ValueRange()));
  launch.op->erase();
  return success();
}

static std::array<Value, 3> toArray(gpu::KernelDim3 extents) {
  return {extents.x, extents.y, extents.z};
}

LogicalResult Importer::importLaunch(gpu::LaunchFuncOp op) {
  auto function =
      symbols.lookupSymbolIn<gpu::GPUFuncOp>(module, op.getKernel());
  if (!function)
    return op.emitOpError("needs a gpu.func, which ")
           << op.getKernel() << " is not";
  if (op.hasClusterSize())
    return op.emitOpError("has clusters, which Vulkan lacks");
  return importLaunch({op, function, toArray(op.getGridSizeOperandValues()),
                       toArray(op.getBlockSizeOperandValues()),
                       op.getKernelOperands(), op.getDynamicSharedMemorySize()},
                      function->getParentOp());
}

/// Moves ops in and out of a launch, so that what it takes from the host is
/// what a kernel can be passed.
static LogicalResult settleOperands(gpu::LaunchOp op) {
  op.walk([&](memref::GetGlobalOp global) {
    if (!isWorkgroupMemory(global.getType()))
      global->moveBefore(op);
  });
  // A base pointer's type does not say which memory it points into. So the
  // kernel takes the source memref, and extracts the pointer itself.
  llvm::SetVector<Value> captured;
  getUsedValuesDefinedAbove(op.getBody(), captured);
  auto builder = OpBuilder::atBlockBegin(&op.getBody().front());
  for (Value value : captured)
    if (auto metadata = value.getDefiningOp<memref::ExtractStridedMetadataOp>();
        metadata && value == metadata.getBaseBuffer())
      replaceAllUsesInRegionWith(value, builder.clone(*metadata)->getResult(0),
                                 op.getBody());
  return sinkOperationsIntoLaunchOp(op, [](Operation *source) {
    auto global = dyn_cast<memref::GetGlobalOp>(source);
    return source->hasTrait<OpTrait::ConstantLike>() ||
           (global && isWorkgroupMemory(global.getType()));
  });
}

LogicalResult Importer::importLaunch(gpu::LaunchOp op) {
  if (op.hasClusterSize())
    return op.emitOpError("has clusters, which Vulkan lacks");
  if (failed(settleOperands(op)))
    return failure();
  auto parent = op->getParentOfType<SymbolOpInterface>();
  Launch launch{op,
                nullptr,
                toArray(op.getGridSizeOperandValues()),
                toArray(op.getBlockSizeOperandValues()),
                {},
                op.getDynamicSharedMemorySize()};
  std::string name = op.getFunction() ? op.getFunction()->str()
                                      : (parent.getName() + "_kernel").str();
  launch.function =
      *outlined.emplace_back(outlineKernelFunc(op, name, launch.operands));
  // Outlining gives the arguments the launch's location, whatever they are.
  for (auto [argument, operand] :
       llvm::zip(launch.function.getArguments(), launch.operands))
    argument.setLoc(
        FusedLoc::get(op.getContext(), {op.getLoc(), operand.getLoc()}));
  return importLaunch(launch, module);
}

//===----------------------------------------------------------------------===//
// The module
//===----------------------------------------------------------------------===//

/// Erases the functions that only kernels called, and that the host could not
/// run.
void Importer::eraseDeviceHelpers() {
  auto isForDevice = [&](Operation *helper) {
    return helper->getParentOp() == module &&
           SymbolTable::symbolKnownUseEmpty(helper, module) &&
           (cast<func::FuncOp>(helper).isPrivate() ||
            helper
                ->walk([](Operation *op) {
                  return isa_and_present<gpu::GPUDialect>(op->getDialect())
                             ? WalkResult::interrupt()
                             : WalkResult::advance();
                })
                .wasInterrupted());
  };
  for (const auto *next = llvm::find_if(helpers, isForDevice);
       next != helpers.end(); next = llvm::find_if(helpers, isForDevice)) {
    Operation *helper = *next;
    helpers.erase(next);
    helper->erase();
  }
}

LogicalResult Importer::run() {
  auto collectLaunches = [](Operation *function) {
    SmallVector<Operation *> launches;
    function->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (!isa<gpu::LaunchOp, gpu::LaunchFuncOp>(op))
        return WalkResult::advance();
      launches.push_back(op);
      return WalkResult::skip();
    });
    return launches;
  };
  SmallVector<Operation *> launches;
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (isa<VyreDialect>(function->getDialect()) ||
        collectLaunches(function).empty())
      continue;
    // Folding makes the block sizes constant. The loops are marked first, so
    // that folding does not delete one that may never end.
    function.walk([](gpu::LaunchOp launch) { markLoops(launch); });
    (void)applyPatternsGreedily(
        function, FrozenRewritePatternSet(),
        GreedyRewriteConfig().setRegionSimplificationLevel(
            GreedySimplifyRegionLevel::Disabled));
    launches.append(collectLaunches(function));
  }
  if (launches.empty() && sources.empty())
    return success();

  moduleHasTasks = hasTasks(module);
  for (Operation *op : launches)
    if (failed(isa<gpu::LaunchOp>(op)
                   ? importLaunch(cast<gpu::LaunchOp>(op))
                   : importLaunch(cast<gpu::LaunchFuncOp>(op))))
      return failure();
  for (gpu::GPUModuleOp source : sources)
    for (auto function : source.getOps<gpu::GPUFuncOp>())
      if (launches.empty() && function.isKernel() &&
          failed(importAlone(function)))
        return failure();

  eraseDeviceHelpers();
  for (gpu::GPUModuleOp source : sources)
    source.erase();
  module->removeAttr(gpu::GPUDialect::getContainerModuleAttrName());
  module->removeAttr(spirv::getTargetEnvAttrName());
  return success();
}

namespace {
struct ConvertGPUToVyre
    : vyre::impl::ConvertGPUToVyrePassBase<ConvertGPUToVyre> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(Importer(getOperation()).run()))
      return signalPassFailure();
    if (dropsHostCode)
      for (Operation &op : llvm::make_early_inc_range(getOperation().getOps()))
        if (isa<func::FuncOp, memref::GlobalOp>(op))
          op.erase();
  }
};
} // namespace
