//===- PackArguments.cpp - Arguments beyond a target's limits -------------===//

#include "vyre/Dialect/KernelAbi.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/ArgumentLimits.h"
#include "vyre/Transforms/Passes.h"

#include "Format.h"
#include "Packing.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"

namespace vyre {
#define GEN_PASS_DEF_PACKARGUMENTSPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using format::PackedLayout;

//===----------------------------------------------------------------------===//
// Choosing
//===----------------------------------------------------------------------===//

/// Packs one more thing if the kernel does not fit. The runtime copies a buffer
/// into the pool, and back if it is writable, so those that are only read go
/// first.
static bool packFurther(gpu::GPUModuleOp module, const Target &target) {
  PackedLayout layout = getPackedLayout(module);
  Builder builder(module);
  if (layout.getPushConstantBytes() > target.maxPushConstantBytes &&
      !layout.spillBinding) {
    module->setAttr(VyreDialect::spillsAttrName, builder.getUnitAttr());
    return true;
  }
  SmallVector<BufferType> buffers = getBufferTypes(module);
  auto poolLast = [&](Access access) {
    for (uint32_t i : llvm::reverse(llvm::seq<uint32_t>(buffers.size()))) {
      if (buffers[i].getAccess() != access || layout.places[i].offsetWord)
        continue;
      auto pooled = llvm::to_vector_of<int32_t>(getPooled(module));
      pooled.insert(llvm::upper_bound(pooled, int32_t(i)), i);
      module->setAttr(VyreDialect::pooledAttrName,
                      builder.getDenseI32ArrayAttr(pooled));
      return true;
    }
    return false;
  };
  if (layout.getSpilledBytes() > format::maxUniformBytes)
    return false;
  if (layout.numUniformBuffers > target.maxUniformBuffers)
    return poolLast(Access::Uniform);
  return layout.numStorageBuffers > target.maxStorageBuffers &&
         (poolLast(Access::Read) || poolLast(Access::ReadWrite));
}

static LogicalResult checkPacked(Operation *module, const PackedLayout &layout,
                                 const Target &target) {
  auto fits = [&](uint64_t amount, uint64_t limit, StringRef what) {
    return succeeded(checkNeed(module, amount, limit, what, &target));
  };
  return success(succeeded(checkNeed(
                     module, layout.getSpilledBytes(), format::maxUniformBytes,
                     "bytes of scalars and lengths", nullptr)) &&
                 fits(layout.numUniformBuffers, target.maxUniformBuffers,
                      "uniform buffers") &&
                 fits(layout.numStorageBuffers, target.maxStorageBuffers,
                      "storage buffers") &&
                 fits(layout.getPushConstantBytes(),
                      target.maxPushConstantBytes, "bytes of push constants"));
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

namespace {
/// Moves a kernel's views and words from its plain layout to its packed one.
class Packer {
public:
  Packer(gpu::GPUFuncOp kernel, const PackedLayout &layout)
      : kernel(kernel), layout(layout), e(&kernel.front().front()) {}

  LogicalResult run();

private:
  BindingAttr getBinding(BlockArgument argument) {
    return kernel.getArgAttrOfType<BindingAttr>(argument.getArgNumber(),
                                                VyreDialect::bindingAttrName);
  }
  BlockArgument append(Type type, BindingAttr binding = nullptr);
  BlockArgument appendView(ArrayRef<int64_t> shape, Type element,
                           BindingAttr binding);
  void pool(ArrayRef<BlockArgument> views);
  void spill();

  gpu::GPUFuncOp kernel;
  const PackedLayout &layout;
  Emitter e;
  SmallVector<BlockArgument> words, replaced;
};
} // namespace

BlockArgument Packer::append(Type type, BindingAttr binding) {
  NamedAttrList attributes;
  if (binding)
    attributes.set(VyreDialect::bindingAttrName, binding);
  unsigned position = kernel.getNumArguments();
  // It fails only for a function type that cannot be cloned.
  (void)kernel.insertArgument(
      position, type, attributes.getDictionary(e.getContext()), e.getLoc());
  return kernel.getArgument(position);
}

BlockArgument Packer::appendView(ArrayRef<int64_t> shape, Type element,
                                 BindingAttr binding) {
  auto space = e.getAttr<spirv::StorageClassAttr>(
      binding.getAccess() == Access::Uniform
          ? spirv::StorageClass::Uniform
          : spirv::StorageClass::StorageBuffer);
  return append(MemRefType::get(shape, element, AffineMap(), space), binding);
}

void Packer::pool(ArrayRef<BlockArgument> views) {
  bool isWritten = false, isCoherent = false;
  for (BlockArgument view : views) {
    isWritten |= getBinding(view).getAccess() == Access::ReadWrite;
    isCoherent |= getBinding(view).getCoherent();
  }
  auto binding = e.getAttr<BindingAttr>(
      *layout.poolBinding, isWritten ? Access::ReadWrite : Access::Read,
      isCoherent);
  DenseMap<Type, Value> poolViews;
  for (BlockArgument view : views) {
    auto type = cast<MemRefType>(view.getType());
    SmallVector<int64_t> shape(type.getShape());
    shape.front() = ShapedType::kDynamic;
    Value &poolView = poolViews[MemRefType::get(shape, type.getElementType())];
    if (!poolView)
      poolView = appendView(shape, type.getElementType(), binding);

    uint32_t rowBytes = type.getElementTypeBitWidth() / 8 *
                        (type.getRank() == 2 ? shape.back() : 1);
    uint32_t word = *layout.places[getBinding(view).getIndex()].offsetWord;
    Value firstRow = e.emit<arith::IndexCastUIOp>(
        e.getIndexType(), e(words[word]) * (format::bufferPadding / rowBytes));
    // Every access has its indices right after its memref.
    for (OpOperand &use : llvm::make_early_inc_range(view.getUses())) {
      Emitter access(use.getOwner());
      OpOperand &row = use.getOwner()->getOpOperand(use.getOperandNumber() + 1);
      row.set(access(firstRow) + row.get());
      use.set(poolView);
    }
    replaced.push_back(view);
  }
}

void Packer::spill() {
  e.setInsertionPointToStart(&kernel.front());
  Value spilled = appendView(
      {format::maxUniformBytes / 16, 4}, e.getI32Type(),
      e.getAttr<BindingAttr>(*layout.spillBinding, Access::Uniform, false));
  for (auto [position, word] : llvm::enumerate(
           MutableArrayRef(words).drop_front(layout.getNumPushedWords()))) {
    replaced.push_back(word);
    if (word.use_empty())
      continue;
    Value row = arith::ConstantIndexOp::create(e, position / 4);
    Value column = arith::ConstantIndexOp::create(e, position % 4);
    word.replaceAllUsesWith(
        memref::LoadOp::create(e, spilled, ValueRange{row, column}));
  }
}

/// Whether `view` is only accessed, in pieces that divide a buffer's padding.
static bool canPool(Value view) {
  auto type = dyn_cast<MemRefType>(view.getType());
  return type && isScalar(type.getElementType()) &&
         type.getElementTypeBitWidth() >= 8 &&
         (type.getRank() == 1 ||
          (type.getRank() == 2 && type.getDimSize(1) > 0)) &&
         llvm::all_of(view.getUses(), [](OpOperand &use) {
           OperandRange rest = use.getOwner()->getOperands().drop_front(
               use.getOperandNumber() + 1);
           return !rest.empty() && rest.front().getType().isIndex();
         });
}

LogicalResult Packer::run() {
  auto refuse = [&] {
    return emitError(kernel.getLoc(), "the kernel does not follow vyre's ABI");
  };
  SmallVector<BlockArgument> pooled;
  for (BlockArgument argument :
       kernel.front().getArguments().take_front(kernel.getNumArguments())) {
    BindingAttr binding = getBinding(argument);
    if (!binding) {
      words.push_back(argument);
      continue;
    }
    if (binding.getIndex() >= layout.places.size() || !canPool(argument))
      return refuse();
    auto [index, offsetWord] = layout.places[binding.getIndex()];
    if (offsetWord)
      pooled.push_back(argument);
    else
      kernel.setArgAttr(argument.getArgNumber(), VyreDialect::bindingAttrName,
                        e.getAttr<BindingAttr>(index, binding.getAccess(),
                                               binding.getCoherent()));
  }
  while (words.size() < layout.numWords)
    words.push_back(append(e.getI32Type()));
  if (layout.poolBinding)
    pool(pooled);
  if (layout.spillBinding)
    spill();
  BitVector isReplaced(kernel.getNumArguments());
  for (BlockArgument argument : replaced)
    isReplaced.set(argument.getArgNumber());
  return kernel.eraseArguments(isReplaced);
}

namespace {
struct PackArguments : vyre::impl::PackArgumentsPassBase<PackArguments> {
  void runOnOperation() override {
    gpu::GPUModuleOp module = getOperation();
    if (!module->hasAttr(VyreDialect::abiAttrName) ||
        module->hasAttr(VyreDialect::pooledAttrName) ||
        module->hasAttr(VyreDialect::spillsAttrName))
      return markAllAnalysesPreserved();
    Target target = lookupTarget(module);
    bool isPacked = false;
    while (packFurther(module, target))
      isPacked = true;
    PackedLayout layout = getPackedLayout(module);
    if (failed(checkPacked(module, layout, target)))
      return signalPassFailure();
    if (!isPacked)
      return markAllAnalysesPreserved();
    for (auto kernel : module.getOps<gpu::GPUFuncOp>())
      if (failed(Packer(kernel, layout).run()))
        return signalPassFailure();
  }
};
} // namespace
