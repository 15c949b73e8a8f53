//===- KernelFrame.cpp - A gpu.func's arguments ---------------------------===//

#include "KernelFrame.h"
#include "Atomics.h"
#include "PrivateArrays.h"
#include "vyre/Dialect/Layout.h"

#include "Format.h"
#include "KernelLayout.h"
#include "Quirks.h"
#include "Scalars.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/SetOperations.h"

using namespace mlir;
using namespace vyre;

using spirv::StorageClass;
using Values = Emitter::Values;

/// A memref of `count` pieces of `width` bytes. Pieces wider than a word are
/// rows of words, unless they are `scalar`.
static MemRefType getViewType(MLIRContext *context, StorageClass storageClass,
                              int64_t count, uint32_t width,
                              bool isScalar = false) {
  SmallVector<int64_t> shape = {count};
  if (width > 4 && !isScalar)
    shape.push_back(std::exchange(width, 4) / 4);
  return MemRefType::get(shape, IntegerType::get(context, 8 * width),
                         AffineMap(),
                         spirv::StorageClassAttr::get(context, storageClass));
}

/// The widths below a word that the target can access, in bytes, ORed together.
static uint32_t getNarrowWidths(const Target &target) {
  return (target.int8 ? 1 : 0) | (target.int16 ? 2 : 0);
}

/// Without the Vulkan memory model, a barrier or a fence orders accesses only
/// to buffers that are coherent.
static bool ordersStorage(KernelOp kernel) {
  return kernel
      .walk([](Operation *op) {
        auto barrier = dyn_cast<BarrierOp>(op);
        bool orders = isa<FenceOp>(op) ||
                      (barrier && barrier.orders(MemoryKind::Storage));
        return orders ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Whether one loop both loads from the buffer and stores to it.
static bool isReloadedInLoop(Value buffer) {
  SmallPtrSet<Operation *, 4> loading, storing;
  for (Operation *user : buffer.getUsers()) {
    Operation *outermost = nullptr;
    for (Operation *op = user; op; op = op->getParentOp())
      if (isa<LoopLikeOpInterface>(op))
        outermost = op;
    if (outermost && isa<LoadOp, LoadWordsOp, MatrixLoadOp>(user))
      loading.insert(outermost);
    if (outermost && isa<StoreOp, StoreWordsOp, MatrixStoreOp>(user))
      storing.insert(outermost);
  }
  return llvm::set_intersects(loading, storing);
}

/// Calls `body` on `first`, `first + stride` and so on below `count`, given
/// that `first` is below `stride`.
static void forEachStrided(Emitter &e, Expr first, uint32_t count,
                           uint32_t stride, function_ref<void(Expr)> body) {
  constexpr uint32_t maxUnrolled = 32;
  if (count / stride > maxUnrolled) {
    e.forLoop(first, count, stride, {}, [&](Expr position, ValueRange) {
      body(position);
      return Values();
    });
    return;
  }
  for (uint32_t base = 0; base < count; base += stride)
    e.ifThen(count - base >= stride ? e.i1(true) : first < count - base,
             [&] { body(first + base); });
}

/// Zeroes pieces `first`, `first + stride` and so on of a view.
static void zeroView(Emitter &e, Value view, uint32_t width, Expr first,
                     uint32_t stride) {
  Memory pieces(width, width, /*isShared=*/false,
                [view](uint32_t) { return view; });
  forEachStrided(e, first, cast<MemRefType>(view.getType()).getDimSize(0),
                 stride, [&](Expr position) {
                   pieces.write(e, position, width, width, Words(e, width));
                 });
}

KernelFrame::KernelFrame(KernelOp kernel, gpu::GPUModuleOp module,
                         const Target &target)
    : kernel(kernel), module(module), target(target) {
  Emitter e(&kernel.front().front());
  Values parameters(kernel.getArguments());
  // vyre-check-loops appends what it needs, once it is known to be needed.
  format::KernelLayout layout =
      getKernelLayout(kernel.getArgumentTypes(), /*checksLoops=*/false);
  pushConstants.resize(layout.numWords);
  for (Value &word : pushConstants)
    word = addPlaceholder(e.getI32Type());

  bool isOrdered = ordersStorage(kernel);
  uint32_t binding = 0;
  for (Value parameter : parameters)
    if (isa<BufferType>(parameter.getType()))
      addBuffer(parameter, binding++,
                isOrdered ||
                    (target.heeds(format::Quirk::HoistsLoadsOverStores) &&
                     isReloadedInLoop(parameter)));

  ArrayRef<Value> scalars =
      ArrayRef(pushConstants).drop_front(layout.firstScalarWord);
  for (auto [position, parameter] : llvm::enumerate(parameters)) {
    if (isScalar(parameter.getType())) {
      ValueRange words =
          scalars.take_front(getScalarType(parameter.getType()).getNumWords());
      scalars = scalars.drop_front(words.size());
      parameter.replaceAllUsesWith(Words(e, words).get(0, parameter.getType()));
    } else if (auto source = kernel.getArgAttrOfType<IntegerAttr>(
                   position, VyreDialect::lengthFromAttrName)) {
      // Like any load, this one is lowered later.
      Value actual =
          LoadOp::create(e, parameters[source.getInt()], e.i32(0)).getResult(0);
      Value &length = memories.at(parameter)->length;
      length = e(length).apply<arith::MinUIOp>(actual);
    }
  }

  PrivateSlots slots = assignPrivateSlots(kernel);
  for (uint64_t bytes : slots.bytes)
    privateArrays.push_back(addPlaceholder(
        getViewType(e.getContext(), StorageClass::Function, bytes / 4, 4)));

  bool hasZeroed = false;
  kernel.walk([&](Operation *op) {
    if (auto table = dyn_cast<TableOp>(op))
      return addTable(table);
    auto array = dyn_cast<ArrayOp>(op);
    if (!array)
      return;
    if (array.getType().getSpace() == Space::Private)
      return addPrivateArray(array, privateArrays[slots.slotOfArray.at(op)]);
    addWorkgroupArray(e, array);
    hasZeroed |= !array.getUninit();
  });
  if (hasZeroed)
    BarrierOp::create(e, e.getAttr<MemoryKindAttr>(MemoryKind::Workgroup));
}

Value KernelFrame::addPlaceholder(Type type) {
  return kernel.front().addArgument(type, kernel.getLoc());
}

void KernelFrame::addMemory(Value value, BoundedMemory memory) {
  memories[value] = &storage.emplace_back(std::move(memory));
}

void KernelFrame::addBuffer(Value buffer, uint32_t binding, bool isCoherent) {
  MLIRContext *context = kernel.getContext();
  Access access = cast<BufferType>(buffer.getType()).getAccess();
  auto attribute = BindingAttr::get(context, binding, access,
                                    isCoherent && access == Access::ReadWrite);
  auto getView = [=, this](MemRefType type) {
    uint32_t key = type.getElementTypeBitWidth() +
                   (type.getRank() == 2 ? 64 * type.getDimSize(1) : 0) +
                   type.getElementType().isFloat();
    auto [view, isNew] = views.try_emplace({binding, key});
    if (isNew)
      view->second = {addPlaceholder(type), attribute};
    return view->second.first;
  };
  auto getStorageView = [=](uint32_t width) {
    return getView(getViewType(context, StorageClass::StorageBuffer,
                               ShapedType::kDynamic, width));
  };
  auto getAtomicView = [=, this](Type element) -> Value {
    if (element.isFloat() && !addsAtomically(target, element))
      return nullptr;
    return getView(MemRefType::get(
        ShapedType::kDynamic, element, AffineMap(),
        spirv::StorageClassAttr::get(context, StorageClass::StorageBuffer)));
  };
  // A uniform block has a fixed size, and its arrays a stride of 16.
  auto getUniformView = [=](uint32_t) {
    return getView(getViewType(context, StorageClass::Uniform,
                               format::maxUniformBytes / 16, 16));
  };

  uint32_t size = getElementSize(buffer.getType());
  addMemory(buffer,
            {access == Access::Uniform
                 ? Memory(size, 16 | 4, /*isShared=*/true, getUniformView)
                 : Memory(size, 16 | 8 | 4 | getNarrowWidths(target),
                          /*isShared=*/true, getStorageView),
             pushConstants[format::KernelLayout::firstLengthWord + binding],
             getAtomicView});
}

/// Workgroup memory cannot be aliased, so an array has one view, at the width
/// that suits its accesses.
static uint32_t chooseWorkgroupWidth(ArrayOp op, const Target &target) {
  uint32_t size = getElementSize(op.getType());
  auto hasUser = [&](auto predicate) {
    return llvm::any_of(op->getUsers(), [&](Operation *user) {
      return getAccessedMemory(user) && predicate(user, getAccessSize(user));
    });
  };
  bool hasAtomics =
      hasUser([](Operation *user, uint32_t) { return isAtomic(user); });
  if (size == 8 && hasAtomics)
    return 8;
  if (size < 4 && !hasAtomics && llvm::has_single_bit(size) &&
      (getNarrowWidths(target) & size) &&
      hasUser([](Operation *user, uint32_t bytes) {
        return isa<StoreOp>(user) && bytes % 4 != 0;
      }))
    return size;
  if (op.getType().getLength() * size % 16 == 0 &&
      hasUser([](Operation *, uint32_t bytes) { return bytes % 16 == 0; }))
    return 16;
  return 4;
}

static int64_t countPieces(ArrayType type, uint32_t width) {
  return llvm::divideCeil(type.getLength() * getElementSize(type), width);
}

static BoundedMemory describeArray(Emitter &e, ArrayType type, Value view,
                                   uint32_t widths) {
  return {Memory(getElementSize(type), widths,
                 type.getSpace() == Space::Workgroup,
                 [view](uint32_t) { return view; }),
          e.i32(type.getLength()),
          [view](Type element) { return element.isFloat() ? nullptr : view; }};
}

void KernelFrame::addWorkgroupArray(Emitter &e, ArrayOp op) {
  uint32_t width = chooseWorkgroupWidth(op, target);
  Value view =
      addPlaceholder(getViewType(e.getContext(), StorageClass::Workgroup,
                                 countPieces(op.getType(), width), width,
                                 /*isScalar=*/width == 8));
  workgroupArrays.emplace(width, view);
  addMemory(op,
            describeArray(e, op.getType(), view, width == 16 ? 16 | 4 : width));
  if (!op.getUninit())
    zeroView(e, view, width, emitLocalIndex(e), kernel.getNumInvocations());
}

void KernelFrame::addPrivateArray(ArrayOp op, Value view) {
  Emitter e(op);
  addMemory(op, describeArray(e, op.getType(), view, 4));
  if (!op.getUninit())
    zeroView(e, view, 4, e.i32(0), 1);
}

static memref::GlobalOp defineTable(TableOp op, StringRef kernelName,
                                    gpu::GPUModuleOp module) {
  SmallVector<uint32_t> words(countPieces(op.getType(), 4));
  uint32_t size = getElementSize(op.getType()), offset = 0;
  auto values = cast<DenseElementsAttr>(op.getValues());
  values = values.bitcast(IntegerType::get(
      op.getContext(), values.getElementType().getIntOrFloatBitWidth()));
  for (const APInt &value : values.getValues<APInt>())
    for (uint32_t byte = 0; byte < size; ++byte, ++offset)
      words[offset / 4] |= (value.getZExtValue() >> 8 * byte & 0xff)
                           << offset % 4 * 8;

  Emitter e(op.getLoc(), module.getBodyRegion());
  MemRefType type =
      getViewType(e.getContext(), StorageClass::Function, words.size(), 4);
  std::string name =
      (kernelName + "_table" + Twine(module.getBody()->getOperations().size()))
          .str();
  return memref::GlobalOp::create(
      e, name, e.getStringAttr("private"), type,
      DenseElementsAttr::get(
          RankedTensorType::get(words.size(), e.getI32Type()), ArrayRef(words)),
      /*constant=*/true, /*alignment=*/nullptr);
}

void KernelFrame::addTable(TableOp op) {
  memref::GlobalOp &global = tables[op.getValues()];
  if (!global)
    global = defineTable(op, kernel.getSymName(), module);
  Emitter e(op);
  Value view =
      memref::GetGlobalOp::create(e, global.getType(), global.getName());
  addMemory(op, describeArray(e, op.getType(), view, 4));
}

Value KernelFrame::getBaseWorkgroup(Dimension dimension) const {
  return pushConstants[format::KernelLayout::baseWorkgroupWord +
                       unsigned(dimension)];
}

Value KernelFrame::getGridSize(Dimension dimension) const {
  return pushConstants[format::KernelLayout::gridSizeWord +
                       unsigned(dimension)];
}

Expr KernelFrame::emitLocalId(Emitter &e, Dimension dimension) {
  if (kernel.getWorkgroupSize()[unsigned(dimension)] == 1)
    return e.i32(0);
  return e.emit<arith::IndexCastUIOp>(
      e.getI32Type(), gpu::ThreadIdOp::create(e, gpu::Dimension(dimension)));
}

Expr KernelFrame::emitLocalIndex(Emitter &e) {
  Expr index = e.i32(0);
  for (Dimension dimension : {Dimension::Z, Dimension::Y, Dimension::X}) {
    index = index * kernel.getWorkgroupSize()[unsigned(dimension)];
    index = index + emitLocalId(e, dimension);
  }
  return index;
}

void KernelFrame::finish() {
  Values arguments;
  for (auto &view : llvm::make_second_range(views))
    arguments.push_back(view.first);
  arguments.append(pushConstants);
  Values shared(llvm::make_second_range(workgroupArrays));
  auto e = Emitter::atBlockEnd(kernel.getLoc(), module.getBody());
  auto function = gpu::GPUFuncOp::create(
      e, kernel.getSymName(), e.getFunctionType(ValueRange(arguments), {}),
      ValueRange(shared), ValueRange(privateArrays));
  function->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), e.getUnitAttr());
  function.setKnownBlockSizeAttr(kernel.getWorkgroupSizeAttr());
  for (auto [position, view] : llvm::enumerate(llvm::make_second_range(views)))
    function.setArgAttr(position, VyreDialect::bindingAttrName, view.second);

  arguments.append(shared);
  arguments.append(privateArrays);
  Block &body = function.front();
  for (auto [placeholder, argument] :
       llvm::zip_equal(arguments, body.getArguments()))
    placeholder.replaceAllUsesWith(argument);
  kernel.front().back().erase();
  body.getOperations().splice(body.end(), kernel.front().getOperations());
  e.setInsertionPointToEnd(&body);
  gpu::ReturnOp::create(e);
}
