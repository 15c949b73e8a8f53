//===- Memory.cpp - Memrefs to buffers and arrays -------------------------===//

#include "Import.h"
#include "vyre/Dialect/Layout.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::importer;

using Values = Emitter::Values;

static bool isMemRef(Type type) { return isa<BaseMemRefType>(type); }

//===----------------------------------------------------------------------===//
// Describing a memref
//===----------------------------------------------------------------------===//

Usage importer::getUsage(Value memref) {
  Usage usage;
  SmallVector<Value> pending = {memref};
  while (!pending.empty()) {
    Value view = pending.pop_back_val();
    for (Operation *user : view.getUsers()) {
      bool isAtomic =
          isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(user);
      usage.isWritten |=
          isAtomic || hasEffect<MemoryEffects::Write>(user, view);
      usage.hasFloatAtomics |= isAtomic && getElementTypeOrSelf(view).isFloat();
      for (Value result : user->getResults())
        if (isMemRef(result.getType()))
          pending.push_back(result);
    }
  }
  return usage;
}

Type importer::getStorageType(MemRefType type, Usage usage, bool isOnHost) {
  Type element = type.getElementType();
  if (element.isIndex())
    return IntegerType::get(type.getContext(), 64);
  if (usage.hasFloatAtomics && isScalar(element))
    return IntegerType::get(type.getContext(), element.getIntOrFloatBitWidth());
  bool isPacked = isOnHost && isPackedOnHost(element);
  return isData(element) && !isPacked ? element : nullptr;
}

bool importer::isWorkgroupMemory(MemRefType type) {
  // NVVM and AMDGPU, and so upstream's passes, number it 3.
  constexpr int64_t number = 3;
  return TypeSwitch<Attribute, bool>(type.getMemorySpace()
                                         ? type.getMemorySpace()
                                         : UnitAttr::get(type.getContext()))
      .Case([](gpu::AddressSpaceAttr space) {
        return space.getValue() == gpu::AddressSpace::Workgroup;
      })
      .Case([](spirv::StorageClassAttr space) {
        return space.getValue() == spirv::StorageClass::Workgroup;
      })
      .Case([](IntegerAttr space) { return space.getValue() == number; })
      .Default(false);
}

View importer::describe(Emitter &e, MemRefType type,
                        function_ref<Value(Metadata, unsigned)> getDynamic) {
  auto get = [&](int64_t known, Metadata kind, unsigned axis) -> Value {
    return ShapedType::isDynamic(known) ? getDynamic(kind, axis)
                                        : Value(e.i32(known));
  };
  auto [strides, offset] = type.getStridesAndOffset();
  View view;
  view.base = e.i32(0);
  view.offset = get(offset, Metadata::Offset, 0);
  for (auto [axis, size] : llvm::enumerate(type.getShape()))
    view.sizes.push_back(get(size, Metadata::Size, axis));
  if (!type.getLayout().isIdentity()) {
    for (auto [axis, stride] : llvm::enumerate(strides))
      view.strides.push_back(get(stride, Metadata::Stride, axis));
    return view;
  }
  view.strides.assign(type.getRank(), e.i32(1));
  for (int64_t axis = type.getRank() - 1; axis > 0; --axis)
    view.strides[axis - 1] = e(view.strides[axis]) * view.sizes[axis];
  return view;
}

static InFlightDiagnostic refuse(Value memref) {
  return emitError(memref.getLoc(), "a kernel cannot make ")
         << memref.getType() << ": ";
}

FailureOr<View> importer::declareArray(Emitter &e, Value memref, Space space) {
  auto type = cast<MemRefType>(memref.getType());
  Type element = getStorageType(type, getUsage(memref), /*isOnHost=*/false);
  if (!element)
    return refuse(memref) << "a device lacks the type of its elements";
  if (!type.hasStaticShape() || !type.getLayout().isIdentity())
    return refuse(memref) << "it needs a static shape and the identity layout";
  uint64_t length = 1;
  for (uint64_t size : type.getShape())
    length = llvm::SaturatingMultiply(length, size);
  if (!llvm::isUInt<32>(length))
    return refuse(memref) << "it is too large";
  View view = describe(e, type, nullptr);
  view.memory = ArrayOp::create(e, ArrayType::get(e.getContext(),
                                                  std::max<uint32_t>(length, 1),
                                                  element, space));
  return view;
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

/// Converts an element to the type that it is stored as, or back.
static Expr convert(Emitter &e, Value value, Type type) {
  if (value.getType() == type)
    return e(value);
  if (value.getType().isIndex() || type.isIndex())
    return e.emit<arith::IndexCastOp>(type, value);
  return e(value).bitcast(type);
}

static Expr toI32(Emitter &e, OpFoldResult index) {
  if (auto value = dyn_cast<Value>(index))
    return convert(e, value, e.getI32Type());
  return e.i32(*getConstantIntValue(index));
}

static Type getStored(const View &view) {
  return getMemoryElementType(view.memory.getType());
}

static Expr locate(Emitter &e, const View &view, ValueRange indices) {
  Expr position = e(view.base) + view.offset;
  for (auto [index, stride] : llvm::zip_equal(indices, view.strides))
    position = position + toI32(e, index) * stride;
  return position;
}

static Values load(Emitter &e, const View &view, Value position, Type type,
                   unsigned count = 1) {
  Values elements = LoadOp::create(e, view.memory, position, count).getValues();
  for (Value &element : elements) {
    // In the aliased copy, a memref that is only read shares a writable buffer,
    // so its loads would count as varying. It is safe to call them uniform: the
    // plain kernel, in which that buffer is read-only, has its barriers checked
    // with no such assumption.
    if (view.isOnlyRead)
      element = AssumeUniformOp::create(e, element);
    element = convert(e, element, type);
  }
  return elements;
}

static void store(Emitter &e, const View &view, Value position,
                  Values elements) {
  for (Value &element : elements)
    element = convert(e, element, getStored(view));
  StoreOp::create(e, elements, view.memory, position);
}

static std::optional<AtomicKind> getNativeAtomic(arith::AtomicRMWKind kind) {
  using enum arith::AtomicRMWKind;
  switch (kind) {
  case addi:
    return AtomicKind::Add;
  case andi:
    return AtomicKind::And;
  case ori:
    return AtomicKind::Or;
  case xori:
    return AtomicKind::Xor;
  case minu:
    return AtomicKind::MinU;
  case mins:
    return AtomicKind::MinS;
  case maxu:
    return AtomicKind::MaxU;
  case maxs:
    return AtomicKind::MaxS;
  case assign:
    return AtomicKind::Exchange;
  default:
    return std::nullopt;
  }
}

/// Tries `update` until no other invocation comes between, and gives the value
/// that it replaced. The bits are compared, so a NaN does not keep it going.
static Value updateAtomically(Emitter &e, const View &view, Value position,
                              Type type, function_ref<Value(Value)> update) {
  Type stored = getStored(view);
  Values initial = {AtomicLoadOp::create(e, stored, view.memory, position),
                    e.i1(true)};
  Values last = e.whileLoop(
      initial, [](ValueRange state) { return state[1]; },
      [&](ValueRange state) {
        Value desired = convert(e, update(convert(e, state[0], type)), stored);
        Expr found = e(CompareExchangeOp::create(e, stored, view.memory,
                                                 position, state[0], desired));
        return Values{found, found != state[0]};
      });
  return convert(e, last[0], type);
}

namespace {
class MemRefLowering {
public:
  MemRefLowering(KernelOp kernel, DenseMap<Value, View> views,
                 SymbolTable &scope)
      : kernel(kernel), views(std::move(views)), scope(scope) {}

  LogicalResult run();

private:
  LogicalResult lower(Operation *op);
  LogicalResult define(Value memref, FailureOr<View> view);
  LogicalResult replace(Operation *op, ValueRange values);
  /// A copy, since the map may grow.
  View getView(Value memref) const { return views.at(memref); }

  LogicalResult lower(Emitter &e, memref::GetGlobalOp op);
  LogicalResult lower(Emitter &e, memref::ReinterpretCastOp op);
  LogicalResult lower(Emitter &e, memref::ExtractStridedMetadataOp op);
  LogicalResult lower(Emitter &e, memref::TransposeOp op);
  LogicalResult lower(Emitter &e, memref::DimOp op);
  LogicalResult lower(Emitter &e, memref::AtomicRMWOp op);
  LogicalResult lower(Emitter &e, memref::GenericAtomicRMWOp op);
  LogicalResult lower(Emitter &e, VectorTransferOpInterface op);
  Value loadValue(Emitter &e, Value memref, ValueRange indices, Type type);
  void storeValue(Emitter &e, Value memref, ValueRange indices, Value value);

  KernelOp kernel;
  DenseMap<Value, View> views;
  SymbolTable &scope;
};
} // namespace

LogicalResult MemRefLowering::define(Value memref, FailureOr<View> view) {
  if (succeeded(view))
    views[memref] = *view;
  return view;
}

LogicalResult MemRefLowering::replace(Operation *op, ValueRange values) {
  op->replaceAllUsesWith(values);
  return success();
}

Value MemRefLowering::loadValue(Emitter &e, Value memref, ValueRange indices,
                                Type type) {
  View view = getView(memref);
  Expr position = locate(e, view, indices);
  Type element = getElementTypeOrSelf(memref);
  if (type == element)
    return load(e, view, position, type).front();
  return e.assemble(type, load(e, view, position, element,
                               cast<VectorType>(type).getNumElements()));
}

void MemRefLowering::storeValue(Emitter &e, Value memref, ValueRange indices,
                                Value value) {
  View view = getView(memref);
  bool isElement = value.getType() == getElementTypeOrSelf(memref);
  store(e, view, locate(e, view, indices),
        isElement ? Values{value} : e.disassemble(value));
}

LogicalResult MemRefLowering::lower(Emitter &e, memref::GetGlobalOp op) {
  auto global = scope.lookup<memref::GlobalOp>(op.getName());
  if (isWorkgroupMemory(op.getType()) &&
      (global.isExternal() || global.isUninitialized()))
    return define(op, declareArray(e, op, Space::Workgroup));
  auto values =
      dyn_cast_if_present<DenseElementsAttr>(global.getConstantInitValue());
  if (!values || values.empty() || !isScalar(values.getElementType()) ||
      getUsage(op).isWritten)
    return op.emitOpError("in a kernel needs workgroup memory or constant "
                          "scalars; pass any other global as an argument");
  View view = describe(e, op.getType(), nullptr);
  view.memory = TableOp::create(
      e, values.reshape(RankedTensorType::get(values.getNumElements(),
                                              values.getElementType())));
  return define(op, view);
}

/// The memref that `view` is a view of, in the end.
static Value findOrigin(Value view) {
  for (Operation *op; (op = view.getDefiningOp()) && op->getNumOperands() &&
                      isMemRef(op->getOperand(0).getType());)
    view = op->getOperand(0);
  return view;
}

/// The least and the greatest position, if they are static and exist.
static std::optional<std::pair<int64_t, int64_t>> getReach(MemRefType type) {
  auto [strides, offset] = type.getStridesAndOffset();
  if (!type.hasStaticShape() || type.getNumElements() == 0 ||
      ShapedType::isDynamic(offset) || !ShapedType::isStaticShape(strides))
    return std::nullopt;
  std::pair reach(offset, offset);
  for (auto [size, stride] : llvm::zip_equal(type.getShape(), strides))
    (stride < 0 ? reach.first : reach.second) += (size - 1) * stride;
  return reach;
}

/// Whether the types show that `cast` need not lie within `whole`.
static bool escapes(MemRefType cast, MemRefType whole) {
  int64_t offset = cast.getStridesAndOffset().second;
  auto [strides, wholeOffset] = whole.getStridesAndOffset();
  if (ShapedType::isStatic(offset) &&
      (ShapedType::isDynamic(wholeOffset) ||
       (offset < wholeOffset &&
        std::ranges::all_of(
            strides, [](int64_t stride) { return stride >= 0; }))))
    return true;
  auto inner = getReach(cast), outer = getReach(whole);
  return inner && outer &&
         (inner->first < outer->first || inner->second > outer->second);
}

LogicalResult MemRefLowering::lower(Emitter &e, memref::ReinterpretCastOp op) {
  // Only the elements of a launch's operand reach the device.
  Value origin = findOrigin(op.getSource());
  auto offset = dyn_cast<Value>(op.getMixedOffsets().front());
  bool staysInPlace =
      op.getType().hasStaticShape() && op.getType().getNumElements() == 1 &&
      (offset ? bool(offset.getDefiningOp<memref::ExtractStridedMetadataOp>())
              : op.getStaticOffsets().front() == 0);
  auto whole = cast<MemRefType>(origin.getType());
  if (isa<BlockArgument>(origin) &&
      (whole.getRank() == 0 ? !staysInPlace : escapes(op.getType(), whole)))
    return op.emitOpError("reaches beyond the argument's own elements; pass "
                          "the whole memref to the kernel");

  View view = getView(op.getSource());
  auto narrow = [&](OpFoldResult index) -> Value { return toI32(e, index); };
  view.offset = narrow(op.getMixedOffsets().front());
  view.sizes = llvm::map_to_vector(op.getMixedSizes(), narrow);
  view.strides = llvm::map_to_vector(op.getMixedStrides(), narrow);
  return define(op, view);
}

LogicalResult MemRefLowering::lower(Emitter &e,
                                    memref::ExtractStridedMetadataOp op) {
  View view = getView(op.getSource());
  op.getOffset().replaceAllUsesWith(convert(e, view.offset, e.getIndexType()));
  for (auto [result, size] : llvm::zip_equal(op.getSizes(), view.sizes))
    result.replaceAllUsesWith(toIndex(e, size));
  for (auto [result, stride] : llvm::zip_equal(op.getStrides(), view.strides))
    result.replaceAllUsesWith(convert(e, stride, e.getIndexType()));
  return define(
      op.getBaseBuffer(),
      View{view.memory, view.base, e.i32(0), {}, {}, view.isOnlyRead});
}

LogicalResult MemRefLowering::lower(Emitter &, memref::TransposeOp op) {
  View view = getView(op.getIn());
  view.sizes = applyPermutationMap<Value>(op.getPermutation(), view.sizes);
  view.strides = applyPermutationMap<Value>(op.getPermutation(), view.strides);
  return define(op, view);
}

LogicalResult MemRefLowering::lower(Emitter &e, memref::DimOp op) {
  Expr axis = toI32(e, op.getIndex()), size = e.i32(0);
  for (auto [position, candidate] :
       llvm::enumerate(getView(op.getSource()).sizes))
    size = (axis == position).select(candidate, size);
  return replace(op, toIndex(e, size));
}

static LogicalResult checkAtomic(Operation *op, const View &view) {
  if (getStored(view).isInteger(32) || getStored(view).isInteger(64))
    return success();
  return op->emitOpError("needs elements of i32, i64 or f32");
}

LogicalResult MemRefLowering::lower(Emitter &e, memref::AtomicRMWOp op) {
  View view = getView(op.getMemref());
  if (failed(checkAtomic(op, view)))
    return failure();
  Expr position = locate(e, view, op.getIndices());
  if (std::optional<AtomicKind> kind = getNativeAtomic(op.getKind())) {
    Value old =
        AtomicOp::create(e, getStored(view), *kind, view.memory, position,
                         convert(e, op.getValue(), getStored(view)));
    return replace(op, Value(convert(e, old, op.getType())));
  }
  return replace(
      op, updateAtomically(e, view, position, op.getType(), [&](Value old) {
        return arith::getReductionOp(op.getKind(), e, op.getLoc(), old,
                                     op.getValue());
      }));
}

LogicalResult MemRefLowering::lower(Emitter &e, memref::GenericAtomicRMWOp op) {
  View view = getView(op.getMemref());
  if (failed(checkAtomic(op, view)))
    return failure();
  Block &body = op.getRegion().front();
  auto update = [&](Value old) {
    op.getCurrentValue().replaceAllUsesWith(old);
    // Moved, since some of them may be waiting to be lowered.
    for (Operation &inner :
         llvm::make_early_inc_range(body.without_terminator()))
      inner.moveBefore(e.getInsertionBlock(), e.getInsertionPoint());
    return body.getTerminator()->getOperand(0);
  };
  return replace(op, updateAtomically(e, view, locate(e, view, op.getIndices()),
                                      op.getType(), update));
}

LogicalResult MemRefLowering::lower(Emitter &e, VectorTransferOpInterface op) {
  View view = getView(op.getBase());
  VectorType type = op.getVectorType();
  auto axis =
      dyn_cast<AffineDimExpr>(op.getPermutationMap().getResults().empty()
                                  ? e.getAffineConstantExpr(0)
                                  : op.getPermutationMap().getResult(0));
  if (op.getMask() || !axis ||
      type.getElementType() != getElementTypeOrSelf(op.getBase()))
    return op->emitOpError(
        "in a kernel needs a memref of scalars, and no mask or broadcast");
  auto read = dyn_cast<vector::TransferReadOp>(*op);
  Value stride = view.strides[axis.getPosition()];
  if (op.isDimInBounds(0) && matchPattern(stride, m_One())) {
    if (read)
      return replace(op, loadValue(e, op.getBase(), op.getIndices(), type));
    storeValue(e, op.getBase(), op.getIndices(), op.getVector());
    return success();
  }

  Expr first = locate(e, view, op.getIndices()),
       index = convert(e, op.getIndices()[axis.getPosition()], e.getI64Type());
  Values lanes =
      read ? Values(type.getNumElements()) : e.disassemble(op.getVector());
  for (auto [lane, value] : llvm::enumerate(lanes)) {
    Expr isInside = index + lane < e(view.sizes[axis.getPosition()]).resize(64),
         position = first + e(stride) * lane;
    if (read)
      value =
          e.ifElse(
               isInside,
               [&] { return load(e, view, position, type.getElementType()); },
               [&] { return Values{read.getPadding()}; })
              .front();
    else
      e.ifThen(isInside, [&] { store(e, view, position, {value}); });
  }
  return read ? replace(op, e.assemble(type, lanes)) : success();
}

LogicalResult MemRefLowering::lower(Operation *op) {
  using namespace memref;
  Emitter e(op);
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<GetGlobalOp, ReinterpretCastOp, ExtractStridedMetadataOp,
            TransposeOp, DimOp, AtomicRMWOp, GenericAtomicRMWOp,
            VectorTransferOpInterface>(
          [&](auto known) { return lower(e, known); })
      .Case<memref::AllocOp, AllocaOp>([&](auto alloc) {
        return define(alloc, declareArray(e, alloc,
                                          isWorkgroupMemory(alloc.getType())
                                              ? Space::Workgroup
                                              : Space::Private));
      })
      .Case([](DeallocOp) { return success(); })
      .Case<CastOp, MemorySpaceCastOp, AssumeAlignmentOp>([&](auto) {
        return define(op->getResult(0), getView(op->getOperand(0)));
      })
      .Case<memref::LoadOp, vector::LoadOp>([&](auto load) {
        return replace(op, loadValue(e, op->getOperand(0), load.getIndices(),
                                     load.getType()));
      })
      .Case<memref::StoreOp, vector::StoreOp>([&](auto store) {
        storeValue(e, op->getOperand(1), store.getIndices(), op->getOperand(0));
        return success();
      })
      .Default([&](Operation *) -> LogicalResult {
        if (isa<RegionBranchOpInterface, arith::SelectOp>(op))
          return op->emitOpError(
              "cannot carry or choose a memref in a kernel: a device must know "
              "which buffer each access is to");
        return op->emitOpError("is not supported in a kernel");
      });
}

LogicalResult MemRefLowering::run() {
  // All uses of a global are of one array.
  DenseMap<Attribute, memref::GetGlobalOp> globals;
  kernel.walk([&](memref::GetGlobalOp op) {
    auto [first, isNew] = globals.try_emplace(op.getNameAttr(), op);
    if (isNew)
      return op->moveBefore(&kernel.front(), kernel.front().begin());
    op.replaceAllUsesWith(first->second.getResult());
    op.erase();
  });

  SmallVector<Operation *> ops;
  kernel.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (llvm::any_of(op->getOperandTypes(), isMemRef) ||
        llvm::any_of(op->getResultTypes(), isMemRef))
      ops.push_back(op);
  });
  for (Operation *op : ops)
    if (failed(lower(op)))
      return failure();
  for (Operation *op : llvm::reverse(ops))
    op->erase();
  return success();
}

LogicalResult importer::lowerMemRefs(KernelOp kernel,
                                     DenseMap<Value, View> views,
                                     SymbolTable &scope) {
  return MemRefLowering(kernel, std::move(views), scope).run();
}
