//===- Memory.cpp - Memrefs to buffers and arrays -------------------------===//

#include "MemRefLowering.h"
#include "vyre/Analysis/Contains.h"
#include "vyre/Dialect/Layout.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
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

Type importer::getStorageType(MemRefType type, Usage usage, bool isOnHost) {
  Type element = type.getElementType(), scalar = getStoredScalar(element);
  auto vector = dyn_cast<VectorType>(element);
  if (!scalar ||
      (isOnHost && vector && (isPackedOnHost(vector) || vector.getRank() != 1)))
    return nullptr;
  if (usage.isReinterpreted)
    element = isOnHost || !usage.unit ? scalar : usage.unit;
  return isData(element) ? element : scalar;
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
  view.element = type.getElementType();
  view.base = view.shift = e.i32(0);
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
  uint64_t bytes = getElementBytes(type.getElementType());
  for (uint64_t size : type.getShape())
    bytes = llvm::SaturatingMultiply(bytes, size);
  uint64_t length = llvm::divideCeil(bytes, getLayout(element).size);
  if (!llvm::isUInt<32>(length))
    return refuse(memref) << "it is too large";
  View view = describe(e, type, nullptr);
  view.memory = ArrayOp::create(e, ArrayType::get(e.getContext(),
                                                  std::max<uint32_t>(length, 1),
                                                  element, space));
  return view;
}

View importer::declareDynamicArray(Emitter &e, Value memref, Value bytes) {
  auto type = cast<MemRefType>(memref.getType());
  Type unit = getStorageType(type, getUsage(memref), /*isOnHost=*/false);
  Value array = ArrayOp::create(
      e, ArrayType::get(e.getContext(), 1, unit, Space::Workgroup));
  // Not folded, since the array has yet to get its length.
  if (!bytes)
    bytes = arith::MulIOp::create(e, LengthOp::create(e, array),
                                  e.i32(getLayout(unit).size));
  View view = describe(e, type, [&](Metadata, unsigned) { return bytes; });
  view.memory = array;
  return view;
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

static std::optional<AtomicKind> getNativeAtomic(arith::AtomicRMWKind kind) {
  using enum arith::AtomicRMWKind;
  switch (kind) {
  case addi:
  case addf:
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
  case minnumf:
    return AtomicKind::MinF;
  case maxnumf:
    return AtomicKind::MaxF;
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
  Type stored = view.getStored();
  Type bits = e.getIntegerType(stored.getIntOrFloatBitWidth());
  Expr first = e(AtomicLoadOp::create(e, stored, view.memory, position));
  Values last = e.whileLoop(
      Values{first.bitcast(bits), e.i1(true)},
      [](ValueRange state) { return state[1]; },
      [&](ValueRange state) {
        Value desired = convert(e, update(convert(e, state[0], type)), stored);
        Expr found =
            e(CompareExchangeOp::create(e, stored, view.memory, position,
                                        e(state[0]).bitcast(stored), desired))
                .bitcast(bits);
        return Values{found, found != state[0]};
      });
  return convert(e, last[0], type);
}

LogicalResult MemRefLowering::define(Value memref, FailureOr<View> view) {
  if (failed(view))
    return failure();
  if (!view->origin)
    view->origin =
        Emitter(memref.getDefiningOp()).i32(candidates.at(memref).front());
  views[memref] = *view;
  return success();
}

LogicalResult MemRefLowering::replace(Operation *op, ValueRange values) {
  op->replaceAllUsesWith(values);
  return success();
}

LogicalResult MemRefLowering::lower(Emitter &e, memref::GetGlobalOp op) {
  auto global = scope.lookup<memref::GlobalOp>(op.getName());
  if (isWorkgroupMemory(op.getType()) &&
      (global.isExternal() || global.isUninitialized()))
    return define(op, declareArray(e, op, Space::Workgroup));
  auto values =
      dyn_cast_if_present<DenseElementsAttr>(global.getConstantInitValue());
  Type stored = getStoredScalar(op.getType().getElementType());
  if (!values || values.empty() || !stored ||
      !values.getElementType().isIntOrIndexOrFloat() || getUsage(op).isWritten)
    return op.emitOpError("in a kernel needs workgroup memory or constant "
                          "scalars; pass any other global as an argument");
  if (stored != values.getElementType())
    values = values.mapValues(stored, [&](const APInt &value) {
      return value.zext(stored.getIntOrFloatBitWidth());
    });
  View view = describe(e, op.getType(), nullptr);
  view.memory = TableOp::create(
      e, values.reshape(RankedTensorType::get(values.getNumElements(),
                                              values.getElementType())));
  return define(op, view);
}

/// The memref with the same elements that `view` is a view of, in the end.
static Value findOrigin(Value view) {
  for (Operation *op; (op = view.getDefiningOp()) && op->getNumOperands() &&
                      !isa<memref::ViewOp, vector::TypeCastOp>(op) &&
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
  view.offset = e.i32(0);
  view.sizes = view.strides = {};
  return define(op.getBaseBuffer(), view);
}

/// Gives `source` the elements and the shape of `shaped`, and moves it.
static View reinterpret(View source, const View &shaped, Expr bytes) {
  source.shift = bytes + source.shift;
  source.element = shaped.element;
  source.offset = shaped.offset;
  source.sizes = shaped.sizes;
  source.strides = shaped.strides;
  return source;
}

LogicalResult MemRefLowering::lower(Emitter &e, memref::ViewOp op) {
  MemRefType type = op.getType();
  if (!getStoredScalar(type.getElementType()))
    return refuse(op) << "a device lacks the type of its elements";
  View shaped = describe(e, type, [&](Metadata, unsigned axis) -> Value {
    return toI32(e, op.getSizes()[type.getDynamicDimIndex(axis)]);
  });
  return define(op, reinterpret(getView(op.getSource()), shaped,
                                toI32(e, op.getByteShift())));
}

LogicalResult MemRefLowering::lower(Emitter &e, vector::TypeCastOp op) {
  if (!getStoredScalar(op.getType().getElementType()))
    return refuse(op) << "a device lacks the type of its elements";
  View source = getView(op.getMemref());
  return define(
      op, reinterpret(source, describe(e, op.getType(), nullptr),
                      e(source.offset) * getElementBytes(source.element)));
}

/// Structuring branches leaves these on the paths that do not use a memref.
LogicalResult MemRefLowering::lower(Emitter &e, ub::PoisonOp op) {
  View view = describe(e, cast<MemRefType>(op.getType()),
                       [&](Metadata, unsigned) -> Value { return e.i32(0); });
  view.origin = e.i32(0);
  return define(op, view);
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
  if (view.element.isInteger() && !isScalar(view.element))
    return op->emitOpError("cannot update an element of ") << view.element;
  if (view.element.isIntOrIndexOrFloat() && view.getUnitsPerElement() != 1)
    return op->emitOpError("cannot update a view of memory that is also "
                           "accessed, or passed to the kernel, as narrower "
                           "elements");
  if (view.element.isIntOrIndexOrFloat() && !view.element.isInteger(1) &&
      !view.getStored().isInteger(1))
    return success();
  return op->emitOpError(
      "needs elements that are floats, or integers of 8 bits or more");
}

LogicalResult MemRefLowering::lower(Emitter &e, memref::AtomicRMWOp op) {
  View view = getView(op.getMemref());
  if (failed(checkAtomic(op, view)))
    return failure();
  Expr position = locate(e, view, op.getIndices());
  std::optional<AtomicKind> kind = getNativeAtomic(op.getKind());
  // The memory of a view may hold floats as another type.
  if (kind &&
      (kind == AtomicKind::Exchange || op.getType() == view.getStored() ||
       (!op.getType().isFloat() && view.getStored().isInteger()))) {
    Value old =
        AtomicOp::create(e, view.getStored(), *kind, view.memory, position,
                         convert(e, op.getValue(), view.getStored()));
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

/// The memref that `op` loads from or stores to, or null.
static OpOperand *findAccessed(Operation *op) {
  if (!isVectorAccess(op) && !isMatrixAccess(op) &&
      !isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp, memref::LoadOp,
           memref::StoreOp>(op))
    return nullptr;
  return llvm::find_if(op->getOpOperands(), [](OpOperand &use) {
    return isMemRef(use.get().getType());
  });
}

LogicalResult MemRefLowering::lowerAccess(Emitter &e, Operation *op) {
  OpOperand &memref = *findAccessed(op);
  View view = getView(memref.get());
  if (!view.memory) {
    SmallVector<unsigned> numbers(candidates.lookup(memref.get()));
    if (numbers.empty())
      return op->emitOpError("accesses a memref that is poison");
    SmallVector<Operation *> copies;
    op->replaceAllUsesWith(branchOnOrigin(e, memref, numbers, copies));
    return success(llvm::all_of(
        copies, [&](Operation *copy) { return succeeded(lowerAll(copy)); }));
  }
  if (auto update = dyn_cast<memref::AtomicRMWOp>(op))
    return lower(e, update);
  if (auto update = dyn_cast<memref::GenericAtomicRMWOp>(op))
    return lower(e, update);
  if (isMatrixAccess(op))
    return lowerMatrixAccess(op, view);
  bool loads = op->getNumResults();
  Value value = loads ? op->getResult(0) : op->getOperand(0);
  if (!isa<memref::LoadOp, memref::StoreOp, vector::LoadOp, vector::StoreOp>(
          op) ||
      value.getType() != view.element)
    return lowerVectorAccess(op, view);
  Expr position = locate(
      e, view, op->getOperands().drop_front(memref.getOperandNumber() + 1));
  if (loads)
    return replace(op, load(e, view, position));
  store(e, view, position, value);
  return success();
}

//===----------------------------------------------------------------------===//
// The whole
//===----------------------------------------------------------------------===//

LogicalResult MemRefLowering::lower(Operation *op) {
  using namespace memref;
  if (isa<arith::SelectOp, scf::ConditionOp, scf::ForOp, scf::IfOp,
          scf::WhileOp, scf::YieldOp>(op)) {
    carry(op);
    return success();
  }
  lowered.push_back(op);
  Emitter e(op);
  if (findAccessed(op))
    return lowerAccess(e, op);
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<GetGlobalOp, ReinterpretCastOp, ExtractStridedMetadataOp,
            TransposeOp, DimOp, ViewOp, vector::TypeCastOp, ub::PoisonOp>(
          [&](auto known) { return lower(e, known); })
      .Case<memref::AllocOp, AllocaOp>([&](auto alloc) {
        return define(alloc, declareArray(e, alloc,
                                          isWorkgroupMemory(alloc.getType())
                                              ? Space::Workgroup
                                              : Space::Private));
      })
      .Case<DeallocOp, gpu::DynamicSharedMemoryOp, PrefetchOp>(
          [](auto) { return success(); })
      .Case<CastOp, MemorySpaceCastOp, AssumeAlignmentOp>([&](auto) {
        return define(op->getResult(0), getView(op->getOperand(0)));
      })
      .Default([&](Operation *) -> LogicalResult {
        return op->emitOpError("is not supported in a kernel");
      });
}

LogicalResult MemRefLowering::lowerAll(Operation *root) {
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (hasType<BaseMemRefType>(op))
      ops.push_back(op);
  });
  return success(
      llvm::all_of(ops, [&](Operation *op) { return succeeded(lower(op)); }));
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

  if (failed(findOrigins()) || failed(lowerAll(kernel)))
    return failure();
  for (Operation *op : llvm::reverse(lowered))
    op->erase();
  return success();
}

LogicalResult importer::lowerMemRefs(KernelOp kernel,
                                     DenseMap<Value, View> views,
                                     SymbolTable &scope) {
  return MemRefLowering(kernel, std::move(views), scope).run();
}
