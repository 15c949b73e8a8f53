//===- Kernel.cpp - A gpu.func as a vyre.kernel ---------------------------===//

#include "Import.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Limits.h"
#include "vyre/Import/Passes.h"
#include "vyre/Transforms/Passes.h"

#include "Format.h"
#include "KernelLayout.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::importer;

using Kind = Argument::Kind;

/// Where a workgroup cannot have the block's size, it has this many
/// invocations, which loop over the block's threads.
static constexpr int32_t standInSize = 64;

/// The location of something that makes the block's threads cooperate, such as
/// workgroup memory. A loop over the threads could not run that.
static std::optional<Location> findCooperation(gpu::GPUFuncOp function) {
  std::optional<Location> found;
  for (Value memory : function.getWorkgroupAttributions())
    found = memory.getLoc();
  function.walk([&](Operation *op) {
    using namespace gpu;
    auto memory = op->getNumResults()
                      ? dyn_cast<MemRefType>(op->getResult(0).getType())
                      : nullptr;
    if ((memory && isWorkgroupMemory(memory)) ||
        isa<AllReduceOp, gpu::BarrierOp, gpu::LaneIdOp, gpu::NumSubgroupsOp,
            RotateOp, gpu::ShuffleOp, SubgroupBroadcastOp, gpu::SubgroupIdOp,
            SubgroupMmaStoreMatrixOp, SubgroupMmaExtractThreadLocalOp,
            SubgroupReduceOp>(op))
      found = op->getLoc();
  });
  return found;
}

static bool fits(BlockSize size, const Target &target) {
  return std::ranges::min(size) > 0 && size[2] <= maxWorkgroupDepth &&
         int64_t(size[0]) * size[1] <= target.maxInvocations / size[2];
}

namespace {
/// Builds one kernel, or its aliased copy.
class KernelBuilder {
public:
  KernelBuilder(gpu::GPUFuncOp original, const LaunchShape &shape,
                bool isAliased)
      : source(original.clone()), shape(shape), isAliased(isAliased) {}

  LogicalResult build(OpBuilder &builder, StringRef name,
                      std::optional<BlockSize> workgroupSize,
                      const llvm::StringMap<Argument> *usedByFirst,
                      SymbolTable &scope);
  uint32_t getPushConstantBytes();
  /// Has the kernel load its indices from a buffer, and lists them.
  SmallVector<Argument> spillIndices();

  KernelOp kernel;
  /// The launch's argument for each parameter, by name. The `.base` parameters
  /// have none.
  llvm::StringMap<Argument> arguments;
  std::optional<uint32_t> dynamicRoom;

private:
  Value addParameter(Type type, const Twine &name,
                     std::optional<Argument> argument);
  LogicalResult addScalar(Emitter &e, BlockArgument operand);
  LogicalResult addBuffer(Emitter &e, ArrayRef<BlockArgument> members);
  LogicalResult addOperands(Emitter &e,
                            const llvm::StringMap<Argument> *usedByFirst);
  void addDynamicMemory(Emitter &e);
  void sizeDynamicMemory();
  void takeTurnsAsThreads(Emitter &e);
  void eraseParameters(function_ref<bool(BlockArgument, StringRef)> isUnwanted);
  void eraseUnused(const llvm::StringMap<Argument> *usedByFirst);

  OwningOpRef<gpu::GPUFuncOp> source;
  const LaunchShape &shape;
  bool isAliased;
  DenseMap<Value, View> views;
  Value dynamicArray;
};
} // namespace

static std::string getName(BlockArgument operand) {
  return "arg" + std::to_string(operand.getArgNumber());
}

Value KernelBuilder::addParameter(Type type, const Twine &name,
                                  std::optional<Argument> argument) {
  if (argument)
    arguments[name.str()] = *argument;
  return kernel.appendParameter(type, name);
}

LogicalResult KernelBuilder::addScalar(Emitter &e, BlockArgument operand) {
  Type type = operand.getType();
  unsigned position = operand.getArgNumber();
  if (type.isIndex()) {
    unsigned width = llvm::is_contained(shape.shortIndices, position) ? 32 : 64;
    operand.replaceAllUsesWith(
        toIndex(e, addParameter(e.getIntegerType(width), getName(operand),
                                {{Kind::Operand, position, 0, width}})));
  } else if (isScalar(roundUpInteger(type))) {
    Value scalar = addParameter(roundUpInteger(type), getName(operand),
                                {{Kind::Operand, position, 0, 0}});
    operand.replaceAllUsesWith(convert(e, scalar, type));
  } else if (auto vector = dyn_cast<VectorType>(type);
             vector && getStoredScalar(type)) {
    Emitter::Values lanes;
    for (unsigned lane : llvm::seq<unsigned>(vector.getNumElements()))
      lanes.push_back(
          convert(e,
                  addParameter(getStoredScalar(type),
                               getName(operand) + ".lane" + Twine(lane),
                               {{Kind::Lane, position, lane, 0}}),
                  vector.getElementType()));
    operand.replaceAllUsesWith(e.assemble(type, lanes));
  } else if (auto complex = dyn_cast<ComplexType>(type);
             complex && isData(type)) {
    Emitter::Values parts;
    for (unsigned part : {0, 1})
      parts.push_back(addParameter(complex.getElementType(),
                                   getName(operand) + ".lane" + Twine(part),
                                   {{Kind::Lane, position, part, 0}}));
    operand.replaceAllUsesWith(e.assemble(type, parts));
  } else {
    return emitError(operand.getLoc(), "a kernel cannot take the type ")
           << type;
  }
  return success();
}

LogicalResult KernelBuilder::addBuffer(Emitter &e,
                                       ArrayRef<BlockArgument> members) {
  Usage usage;
  for (BlockArgument member : members) {
    Usage own = getUsage(member);
    usage = {usage.isWritten || own.isWritten,
             usage.isReinterpreted || own.isReinterpreted};
  }
  BlockArgument first = members.front();
  auto type = cast<MemRefType>(first.getType());
  Type stored = getStorageType(type, usage, /*isOnHost=*/true);
  if (!stored || !type.isStrided() || isWorkgroupMemory(type))
    return emitError(first.getLoc(), "a kernel cannot take ")
           << type << ": "
           << (!stored             ? "a device lacks the type of its elements"
               : !type.isStrided() ? "its layout is not strided"
                                   : "the host has no workgroup memory");
  Value buffer = addParameter(
      BufferType::get(stored,
                      usage.isWritten ? Access::ReadWrite : Access::Read),
      getName(first), {{Kind::Operand, first.getArgNumber(), 0, 0}});
  // Each base must come right after its buffer.
  Emitter::Values bases;
  if (isAliased || !type.getLayout().isIdentity())
    for (BlockArgument member : members)
      bases.push_back(addParameter(
          e.getI32Type(), getName(member) + format::baseSuffix, std::nullopt));

  for (auto [position, member] : llvm::enumerate(members)) {
    View view = describe(
        e, cast<MemRefType>(member.getType()),
        [&](Metadata what, unsigned axis) {
          unsigned operand = member.getArgNumber();
          std::string name = getName(member);
          if (what == Metadata::Offset)
            return addParameter(e.getI32Type(), name + ".offset",
                                {{Kind::Offset, operand}});
          if (what == Metadata::Size)
            return addParameter(e.getI32Type(), name + ".size" + Twine(axis),
                                {{Kind::Size, operand, axis}});
          return addParameter(e.getI32Type(), name + ".stride" + Twine(axis),
                              {{Kind::Stride, operand, axis}});
        });
    view.memory = buffer;
    if (!bases.empty())
      view.base = e(bases[position]) * view.getUnitsPerElement();
    view.isOnlyRead = usage.isWritten && !getUsage(member).isWritten;
    views[member] = view;
  }
  return success();
}

LogicalResult
KernelBuilder::addOperands(Emitter &e,
                           const llvm::StringMap<Argument> *usedByFirst) {
  Block::BlockArgListType operands =
      source->getArguments().take_front(shape.firstEqual.size());
  for (auto [operand, first] : llvm::zip_equal(operands, shape.firstEqual))
    if (operand != operands[first])
      operand.replaceAllUsesWith(operands[first]);

  llvm::MapVector<Type, SmallVector<BlockArgument>> groups;
  for (BlockArgument operand : operands) {
    auto type = dyn_cast<MemRefType>(operand.getType());
    if (operand.use_empty() && !shape.isAlone)
      continue;
    if (type && isAliased && usedByFirst->contains(getName(operand)))
      groups[type.getElementType()].push_back(operand);
    else if (failed(type ? addBuffer(e, operand) : addScalar(e, operand)))
      return failure();
  }
  for (auto &[element, members] : groups)
    if (failed(addBuffer(e, members)))
      return failure();

  for (auto [memrefs, space] :
       {std::pair(source->getWorkgroupAttributions(), Space::Workgroup),
        std::pair(source->getPrivateAttributions(), Space::Private)})
    for (Value memref : memrefs) {
      FailureOr<View> view = declareArray(e, memref, space);
      if (failed(view))
        return failure();
      views[memref] = *view;
    }
  return success();
}

void KernelBuilder::addDynamicMemory(Emitter &e) {
  Value memref;
  Block &body = source->front();
  source->walk([&](gpu::DynamicSharedMemoryOp op) {
    if (!memref) {
      memref = op;
      return op->moveBefore(&body, body.begin());
    }
    op.replaceAllUsesWith(memref);
    op.erase();
  });
  if (!memref)
    return;
  Value bytes;
  if (shape.dynamicBytes)
    bytes = e.i32(*shape.dynamicBytes);
  else if (!shape.isAlone)
    bytes = addParameter(e.getI32Type(), "dynamic_bytes",
                         {{Kind::DynamicBytes, 0, 0, 0}});
  dynamicArray = (views[memref] = declareDynamicArray(e, memref, bytes)).memory;
}

/// An array's length is fixed when the kernel is compiled. So unless the launch
/// gives a constant, this takes all that the kernel's other arrays leave.
void KernelBuilder::sizeDynamicMemory() {
  if (!dynamicArray)
    return;
  int64_t left = lookupTarget(kernel).maxSharedBytes;
  kernel.walk([&](ArrayOp other) {
    if (other.getArray() != dynamicArray &&
        other.getType().getSpace() == Space::Workgroup)
      left -= getArrayBytes(other.getType());
  });
  dynamicRoom = shape.dynamicBytes.value_or(std::max<int64_t>(left, 0) / 8 * 8);
  Type unit = getMemoryElementType(dynamicArray.getType());
  uint32_t length = llvm::divideCeil(*dynamicRoom, getLayout(unit).size);
  dynamicArray.setType(ArrayType::get(kernel.getContext(), std::max(length, 1U),
                                      unit, Space::Workgroup));
}

/// Puts the source's body in a loop over the block's threads.
void KernelBuilder::takeTurnsAsThreads(Emitter &e) {
  SmallVector<Expr> extents, ids;
  for (unsigned axis : {0, 1, 2})
    extents.push_back(e(addParameter(e.getI32Type(), "block_size" + Twine(axis),
                                     {{Kind::BlockSize, 0, axis}})));
  Expr first = e(LocalIndexOp::create(e)),
       count = extents[0] * extents[1] * extents[2];
  auto loop = scf::ForOp::create(e, first, count, e.i32(standInSize));
  e.setInsertionPointToStart(loop.getBody());
  Expr thread = e(loop.getInductionVar());
  ids = {thread % extents[0], thread / extents[0] % extents[1],
         thread / extents[0] / extents[1]};

  auto replace = [&](auto op, auto formula) {
    op.replaceAllUsesWith(toIndex(e, formula(unsigned(op.getDimension()))));
    op.erase();
  };
  source->walk([&](Operation *op) {
    if (auto id = dyn_cast<gpu::ThreadIdOp>(op))
      replace(id, [&](unsigned axis) { return ids[axis]; });
    else if (auto extent = dyn_cast<gpu::BlockDimOp>(op))
      replace(extent, [&](unsigned axis) { return extents[axis]; });
    else if (auto global = dyn_cast<gpu::GlobalIdOp>(op))
      replace(global, [&](unsigned axis) {
        Expr block = e(WorkgroupIdOp::create(e, Dimension(axis)));
        return block.resize(64) * extents[axis].resize(64) +
               ids[axis].resize(64);
      });
  });
}

void KernelBuilder::eraseParameters(
    function_ref<bool(BlockArgument, StringRef)> isUnwanted) {
  BitVector unwanted(kernel.getNumArguments());
  SmallVector<StringRef> names;
  for (BlockArgument parameter : kernel.getArguments()) {
    StringRef name = kernel.getArgName(parameter.getArgNumber());
    if (!isUnwanted(parameter, name)) {
      names.push_back(name);
      continue;
    }
    unwanted.set(parameter.getArgNumber());
    arguments.erase(name);
  }
  (void)kernel.eraseArguments(unwanted);
  kernel.setArgNamesAttr(Builder(kernel).getStrArrayAttr(names));
}

void KernelBuilder::eraseUnused(const llvm::StringMap<Argument> *usedByFirst) {
  kernel->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != kernel && isOpTriviallyDead(op))
      op->erase();
  });
  bool isBufferKept = false;
  eraseParameters([&](BlockArgument parameter, StringRef name) {
    if (name.ends_with(format::baseSuffix))
      return !isBufferKept;
    bool isKept = usedByFirst ? usedByFirst->contains(name)
                              : !parameter.use_empty() ||
                                    (shape.isAlone &&
                                     arguments.at(name).kind == Kind::Operand);
    isBufferKept = isKept;
    return !isKept;
  });
}

LogicalResult KernelBuilder::build(OpBuilder &builder, StringRef name,
                                   std::optional<BlockSize> workgroupSize,
                                   const llvm::StringMap<Argument> *usedByFirst,
                                   SymbolTable &scope) {
  kernel = KernelOp::create(
      builder, source->getLoc(), name, TypeRange(), ArrayRef<StringRef>(),
      workgroupSize.value_or(BlockSize{standInSize, 1, 1}));
  Emitter e(source->getLoc(), builder.getContext());
  e.setInsertionPointToStart(&kernel.front());
  e.setInsertionPoint(ReturnOp::create(e));
  if (!workgroupSize)
    takeTurnsAsThreads(e);
  Block &body = source->front();
  LogicalResult result = addOperands(e, usedByFirst);
  addDynamicMemory(e);
  e.getInsertionBlock()->getOperations().splice(
      e.getInsertionPoint(), body.getOperations(), body.begin(),
      std::prev(body.end()));
  if (failed(result) || failed(lowerMatrixOps(kernel)) ||
      failed(lowerMemRefs(kernel, std::move(views), scope))) {
    // It still uses the source's arguments.
    kernel.erase();
    return failure();
  }
  if (failed(unrollVectors(kernel)) || failed(roundUpIntegers(kernel)))
    return failure();
  RewritePatternSet patterns(kernel.getContext());
  populateWorkgroupPatterns(patterns);
  walkAndApplyPatterns(kernel, std::move(patterns));
  if (failed(lowerSubgroupOps(kernel)) || failed(orderMatrixStores(kernel)))
    return failure();
  sizeDynamicMemory();
  narrowKernelIndices(kernel);
  eraseUnused(usedByFirst);
  return verify(kernel);
}

uint32_t KernelBuilder::getPushConstantBytes() {
  // With room for the check on any target, since a bundle's variants must all
  // take the same arguments.
  return getKernelLayout(kernel.getArgumentTypes(), /*checksLoops=*/true)
      .getPushConstantBytes();
}

SmallVector<Argument> KernelBuilder::spillIndices() {
  // By name, since the aliased copy has its parameters in another order.
  SmallVector<StringRef> names;
  for (StringRef name : kernel.getArgNames().getAsValueRange<StringAttr>())
    if (arguments.contains(name) && arguments.at(name).indexWidth)
      names.push_back(name);
  if (names.empty())
    return {};
  llvm::sort(names);
  auto spilled = llvm::map_to_vector(
      names, [&](StringRef name) { return arguments.at(name); });

  Emitter e(&kernel.front().front());
  Value buffer = kernel.appendParameter(
      BufferType::get(e.getI64Type(), Access::Uniform), "indices");
  eraseParameters([&](BlockArgument parameter, StringRef name) {
    auto *found = llvm::find(names, name);
    if (found != names.end())
      parameter.replaceAllUsesWith(
          e(LoadOp::create(e, buffer, e.i32(found - names.begin()))
                .getResult(0))
              .resize(e(parameter).getWidth()));
    return found != names.end();
  });
  return spilled;
}

static bool needsAliasedKernel(gpu::GPUFuncOp source, const LaunchShape &shape,
                               const KernelBuilder &first) {
  auto isWritten = [&](unsigned position) {
    return llvm::any_of(llvm::enumerate(shape.firstEqual), [&](auto equal) {
      return equal.value() == position &&
             getUsage(source.getArgument(equal.index())).isWritten;
    });
  };
  auto getElement = [&](unsigned position) -> Type {
    BlockArgument operand = source.getArgument(position);
    return first.arguments.contains(getName(operand))
               ? getElementTypeOrSelf(operand)
               : nullptr;
  };
  return llvm::any_of(shape.overlaps, [&](std::pair<unsigned, unsigned> pair) {
    auto [a, b] = pair;
    return getElement(a) && getElement(a) == getElement(b) &&
           (isWritten(a) || isWritten(b));
  });
}

FailureOr<ImportedKernel> importer::importKernel(OpBuilder &builder,
                                                 StringRef name,
                                                 gpu::GPUFuncOp source,
                                                 const LaunchShape &shape,
                                                 SymbolTable &scope) {
  Target target = lookupTarget(builder.getInsertionBlock()->getParentOp());
  std::optional<BlockSize> workgroupSize = shape.blockSize;
  std::optional<Location> cooperation = findCooperation(source);
  if (!workgroupSize && cooperation) {
    InFlightDiagnostic error = emitError(
        source.getLoc(),
        "the kernel's threads work together, so its block size must be known: "
        "launch it with constants, or give it known_block_size");
    error.attachNote(*cooperation) << "they work together here";
    return error;
  }
  if (workgroupSize && !cooperation && !shape.isAlone &&
      !fits(*workgroupSize, target))
    workgroupSize.reset();

  KernelBuilder first(source, shape, /*isAliased=*/false);
  if (failed(first.build(builder, name, workgroupSize, nullptr, scope)))
    return failure();
  uint32_t bytes = first.getPushConstantBytes();
  std::optional<KernelBuilder> aliased;
  if (needsAliasedKernel(source, shape, first)) {
    aliased.emplace(source, shape, /*isAliased=*/true);
    if (failed(aliased->build(builder, (name + format::aliasedSuffix).str(),
                              workgroupSize, &first.arguments, scope)))
      return failure();
    bytes = std::max(bytes, aliased->getPushConstantBytes());
  }

  ImportedKernel imported{first.kernel, {}, {}, first.dynamicRoom};
  if (!shape.isAlone && bytes > target.maxPushConstantBytes) {
    imported.spilled = first.spillIndices();
    if (aliased)
      aliased->spillIndices();
  }
  for (StringRef parameter :
       first.kernel.getArgNames().getAsValueRange<StringAttr>())
    if (first.arguments.contains(parameter))
      imported.arguments.push_back(first.arguments.at(parameter));
  return imported;
}
