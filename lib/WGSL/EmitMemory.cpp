//===- EmitMemory.cpp - Addresses, loads and stores -----------------------===//
//
// No memory has 2^31 cells, so an address with its top bit set is out of
// bounds: it reads as 0 and is not written. An index that is outside its own
// array is given that bit, and so cannot reach the array's neighbours.
//
//===----------------------------------------------------------------------===//

#include "Emit.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Emitter/Words.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

namespace vyre::wgsl {

uint32_t countCells(Value memory, uint64_t bytes) {
  return llvm::divideCeil(bytes, getElementSize(memory.getType()));
}

static mlir::Type getCellType(const Place &place) {
  return getMemoryElementType(place.root.getType());
}

static bool isVariable(const Place &place) {
  return llvm::isa<VarType>(place.root.getType());
}

/// Visits the scalars of a type in order, with their offsets in bytes.
static void
forEachScalar(const Type *type, uint32_t offset,
              llvm::function_ref<void(const Type *, uint32_t)> visit) {
  if (!type->isComposite())
    return visit(type->getScalar(), offset);
  for (uint32_t i = 0; i < type->count; ++i)
    forEachScalar(type->getPart(i), offset + type->getOffset(i), visit);
}

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

Place FunctionEmitter::allocate(const Type *type, AddressSpace space,
                                bool isUninit) {
  return {.type = type,
          .root =
              ArrayOp::create(e, storage.getArrayType(type, space), isUninit),
          .endsMemory = true};
}

Place FunctionEmitter::getPartPlace(Place whole, Value position) {
  const Type *type = whole.type;
  llvm::APInt constant;
  bool isKnown = mlir::matchPattern(position, mlir::m_ConstantInt(&constant));
  Place part = std::move(whole);
  part.type = type->getPart(isKnown ? constant.getZExtValue() : 0);
  if (isVariable(part) || (type->kind == Type::Vector &&
                           llvm::isa<mlir::VectorType>(getCellType(part)))) {
    part.path.push_back({type, position});
    return part;
  }
  bool endsMemory = std::exchange(part.endsMemory, false);
  if (isKnown && constant.ult(type->count)) {
    part.offset +=
        countCells(part.root, type->getOffset(constant.getZExtValue()));
    return part;
  }

  uint32_t stride = countCells(part.root, type->getStride());
  Expr index = e(position);
  if (type->count && !endsMemory) {
    Expr isOutside = index >= type->count;
    part.isOutside = part.isOutside ? isOutside | part.isOutside : isOutside;
  } else if (stride > 1 || part.offset || part.index) {
    // The address must not wrap round into the memory.
    index = index.apply<mlir::arith::MinUIOp>(outsideAddress / stride);
  }
  index = index * stride;
  part.index = part.index ? index + part.index : index;
  part.alignment = getAlignment(stride, part.alignment);
  return part;
}

Value FunctionEmitter::getAddress(const Place &place, uint32_t offset) {
  offset += place.offset;
  Expr address = place.index ? e(place.index) + offset : e.i32(offset);
  // Unlike a selection, this leaves the address plainly aligned.
  return place.isOutside
             ? address | e(place.isOutside).resize(32) * outsideAddress
             : address;
}

/// Covers the cells that hold a value, and none of its padding, with runs that
/// are aligned for one access. `access` takes the first cell and the count.
void FunctionEmitter::forEachRun(
    const Place &place, const Type *type,
    llvm::function_ref<void(uint32_t, uint32_t)> access) {
  uint32_t cellSize = getElementSize(place.root.getType());
  llvm::BitVector isUsed(countCells(place.root, type->size));
  forEachScalar(type, 0, [&](const Type *scalar, uint32_t offset) {
    isUsed.set(offset / cellSize,
               countCells(place.root, offset + scalar->size));
  });
  // Only a buffer has accesses of several widths.
  uint32_t widest = llvm::isa<BufferType>(place.root.getType())
                        ? std::min(place.alignment, std::max(16 / cellSize, 1u))
                        : 1;
  bool sharesChecks = place.index && cellSize == 4;
  for (int first = isUsed.find_first(); first >= 0;) {
    uint32_t count = getAlignment(place.offset + first, widest);
    while (first + count > isUsed.size() ||
           isUsed.find_first_unset_in(first, first + count) >= 0)
      count /= 2;
    // An odd run needs no alignment, and its cells share one bounds check.
    constexpr uint32_t longestOdd = 15;
    while (widest == 1 && sharesChecks && count < longestOdd &&
           first + count + 2 <= isUsed.size() &&
           isUsed.find_first_unset_in(first + count, first + count + 2) < 0)
      count += 2;
    access(first, count);
    first = isUsed.find_next(first + count - 1);
  }
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Value FunctionEmitter::loadMemory(const Place &place, const Type *type) {
  mlir::Type cell = getCellType(place);
  Values cells(countCells(place.root, type->size));
  forEachRun(place, type, [&](uint32_t first, uint32_t count) {
    auto run = LoadOp::create(e, place.root, getAddress(place, first), count);
    llvm::copy(run.getValues(), cells.begin() + first);
  });
  mlir::Type valueType = storage.getValueType(type);
  if (valueType == cell)
    return cells.front();

  uint32_t cellSize = getLayout(cell).size;
  Values scalars;
  forEachScalar(type, 0, [&](const Type *scalar, uint32_t offset) {
    ArrayRef<Value> own = ArrayRef(cells).drop_front(offset / cellSize);
    mlir::Type wanted = storage.getValueType(scalar);
    if (mlir::getElementTypeOrSelf(cell) == wanted)
      scalars.push_back(
          e.disassemble(own[0])[offset % cellSize / scalar->size]);
    else {
      Words words(e, scalar->size);
      for (uint32_t at = 0; at < scalar->size; at += cellSize)
        words.set(at, own[at / cellSize]);
      scalars.push_back(scalar->isBool() ? Value(words.getBits(0, 4) != 0)
                                         : words.get(0, wanted));
    }
  });
  return e.assemble(valueType, scalars);
}

Value FunctionEmitter::load(const Place &place) {
  const Type *type = place.path.empty() ? place.type : place.path.front().whole;
  auto buffer = llvm::dyn_cast<BufferType>(place.root.getType());
  Value value;
  if (isVariable(place)) {
    value = GetOp::create(e, place.root);
  } else if (buffer && buffer.getAccess() == Access::Uniform && !place.index) {
    // Shaders name their parameters in inner loops, and each load has a bounds
    // check that keeps a driver from moving it.
    Value &known = uniforms[{place.root, place.offset, type}];
    mlir::OpBuilder::InsertionGuard guard(e);
    e.setInsertionPointToStart(&op.front());
    value = known = known ? known : loadMemory(place, type);
  } else {
    value = loadMemory(place, type);
  }
  for (const Place::Step &step : place.path)
    value = extract(value, step);
  return value;
}

void FunctionEmitter::store(const Place &place, Value value) {
  if (isVariable(place)) {
    if (!place.path.empty())
      value = insert(GetOp::create(e, place.root), place.path, value);
    SetOp::create(e, place.root, value);
    return;
  }
  assert(place.path.empty() && "a lane that is written is a cell of its own");
  mlir::Type cell = getCellType(place);
  if (value.getType() == cell) {
    StoreOp::create(e, value, place.root, getAddress(place));
    return;
  }

  // Each cell's scalars, of which there are several if it is a vector.
  uint32_t cellSize = getLayout(cell).size;
  SmallVector<Values> contents(countCells(place.root, place.type->size));
  Values scalars = e.disassemble(value);
  Value *next = scalars.begin();
  forEachScalar(place.type, 0, [&](const Type *scalar, uint32_t offset) {
    Value part = *next++;
    if (mlir::getElementTypeOrSelf(cell) == part.getType())
      return contents[offset / cellSize].push_back(part);
    Words words(e, scalar->size);
    words.set(0, part);
    for (uint32_t at = 0; at < scalar->size; at += cellSize)
      contents[(offset + at) / cellSize].push_back(words.get(at, cell));
  });
  forEachRun(place, place.type, [&](uint32_t first, uint32_t count) {
    Values cells;
    for (const Values &lanes : ArrayRef(contents).slice(first, count))
      cells.push_back(e.assemble(cell, lanes));
    StoreOp::create(e, cells, place.root, getAddress(place, first));
  });
}

//===----------------------------------------------------------------------===//
// Bulky values and constants
//===----------------------------------------------------------------------===//

/// Gives `body` the position of each part: in a loop, if they are alike.
void FunctionEmitter::forEachPart(const Type *type,
                                  llvm::function_ref<void(Value)> body) {
  if (type->kind == Type::Struct) {
    for (uint32_t i = 0; i < type->count && !module.isTooLarge(); ++i)
      body(e.i32(i));
    return;
  }
  Value begin = e.i32(0), end = e.i32(type->count), step = e.i32(1);
  auto loop = mlir::scf::ForOp::create(e, begin, end, step);
  mlir::OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(loop.getBody());
  body(loop.getInductionVar());
}

void FunctionEmitter::copy(const Place &target, const Place &source,
                           bool isUniform) {
  if (!isBulky(target.type)) {
    Value value = load(source);
    return store(target, isUniform ? AssumeUniformOp::create(e, value) : value);
  }
  forEachPart(target.type, [&](Value position) {
    Place from = getPartPlace(source, position);
    copy(getPartPlace(target, position), from, isUniform);
  });
}

void FunctionEmitter::storeConstant(const Place &target,
                                    const Constant *value) {
  const Type *type = value->type;
  if (!isBulky(type))
    return store(target, emitConstant(value));
  if (value->isZero && type->kind == Type::Array)
    return forEachPart(type, [&](Value position) {
      storeConstant(getPartPlace(target, position), value->getPart(0));
    });
  for (uint32_t i = 0; i < type->count && !module.isTooLarge(); ++i)
    storeConstant(getPartPlace(target, e.i32(i)), value->getPart(i));
}

static void writeBits(const Constant *value, uint64_t offset,
                      llvm::APInt &bits) {
  const Type *type = value->type;
  if (type->isScalar())
    bits.insertBits(value->getBits(), 8 * offset);
  for (uint32_t i = 0; i < type->count; ++i)
    writeBits(value->getPart(i), offset + type->getOffset(i), bits);
}

mlir::DenseElementsAttr ModuleEmitter::getTable(const Constant *value) {
  const Type *type = value->type;
  mlir::DenseElementsAttr &table = tables[value];
  if (table || tableBytes + type->size > maxTableBytes)
    return table;
  tableBytes += type->size;
  mlir::Type cell =
      mlir::getElementTypeOrSelf(storage.getCell(type, AddressSpace::Function));
  llvm::APInt bits(8 * type->size, 0);
  writeBits(value, 0, bits);
  unsigned width = cell.getIntOrFloatBitWidth();
  SmallVector<llvm::APInt> cells;
  for (unsigned first = 0; first < bits.getBitWidth(); first += width)
    cells.push_back(bits.extractBits(width, first));
  auto shape = mlir::RankedTensorType::get(
      cells.size(), mlir::IntegerType::get(cell.getContext(), width));
  return table = mlir::DenseElementsAttr::get(shape, cells).bitcast(cell);
}

Place FunctionEmitter::getConstantPlace(const Constant *value) {
  if (auto known = constantPlaces.find(value); known != constantPlaces.end())
    return known->second;
  mlir::OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(&op.front());
  Place place{.type = value->type, .root = nullptr, .endsMemory = true};
  if (mlir::DenseElementsAttr table = module.getTable(value)) {
    place.root = TableOp::create(e, table);
  } else {
    place = allocate(value->type, AddressSpace::Function, /*isUninit=*/true);
    storeConstant(place, value);
  }
  return constantPlaces[value] = place;
}

} // namespace vyre::wgsl
