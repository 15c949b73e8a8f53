//===- Elements.cpp - A memref's elements in a buffer or an array ---------===//
//
// Mostly an element of a memref is one of the memory. But the memory holds
// scalars if it is viewed as several types, or if vyre has no such element, and
// an element is then a run of them.
//
//===----------------------------------------------------------------------===//

#include "Import.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Limits.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::importer;

using Values = Emitter::Values;

Type importer::getStoredScalar(Type element) {
  if (isData(element))
    return getLayout(element).leaves.front().type;
  auto vector = dyn_cast<VectorType>(element);
  if (vector && (vector.isScalable() ||
                 vector.getNumElements() > int64_t(maxVectorLanes)))
    return nullptr;
  Type scalar = getElementTypeOrSelf(element);
  scalar = scalar.isIndex() ? IntegerType::get(scalar.getContext(), 64)
                            : roundUpInteger(scalar);
  return isScalar(scalar) ? scalar : nullptr;
}

/// As on the host, each row of a vector is padded to a power of two.
static Layout layOutElement(Type element) {
  if (isData(element))
    return getLayout(element);
  Type scalar = getStoredScalar(element);
  Layout layout = getLayout(scalar);
  auto vector = dyn_cast<VectorType>(element);
  if (!vector)
    return layout;
  uint32_t size = layout.size, lanes = vector.getNumElements(),
           columns = vector.getRank() ? vector.getShape().back() : 1,
           rowSize = llvm::PowerOf2Ceil(columns) * size;
  layout = {lanes / columns * rowSize, size, {}};
  for (uint32_t lane : llvm::seq(lanes))
    layout.leaves.push_back(
        {lane / columns * rowSize + lane % columns * size, scalar});
  return layout;
}

uint32_t importer::getElementBytes(Type element) {
  return layOutElement(element).size;
}

Type View::getStored() const { return getMemoryElementType(memory.getType()); }

uint32_t View::getUnitsPerElement() const {
  return getElementBytes(element) / getLayout(getStored()).size;
}

Expr importer::convert(Emitter &e, Value value, Type type) {
  if (value.getType() == type)
    return e(value);
  if (value.getType().isIndex() || type.isIndex())
    return e.emit<arith::IndexCastOp>(type, value);
  if (value.getType().isInteger() && type.isInteger())
    return e(value).resize(type.getIntOrFloatBitWidth());
  return e(value).bitcast(type);
}

Expr importer::toI32(Emitter &e, OpFoldResult index) {
  auto value = dyn_cast<Value>(index);
  if (!value)
    return e.i32(*getConstantIntValue(index));
  return value.getType().isIndex() ? convert(e, value, e.getI32Type())
                                   : e(value).resize(32, /*isSigned=*/true);
}

Values importer::getLanes(Emitter &e, Value value) {
  if (isData(value.getType()) || !isa<VectorType>(value.getType()))
    return e.disassemble(value);
  return vector::ToElementsOp::create(e, value).getElements();
}

Expr importer::locate(Emitter &e, const View &view, ValueRange indices) {
  uint32_t units = view.getUnitsPerElement();
  Expr position = e(view.base) +
                  e(view.shift) / getLayout(view.getStored()).size +
                  e(view.offset) * units;
  for (auto [index, stride] : llvm::zip_equal(indices, view.strides))
    position = position + toI32(e, index) * (e(stride) * units);
  return position;
}

/// Whether an element is one of the memory, but perhaps for a conversion.
static bool isOneUnit(const View &view) {
  return view.element == view.getStored() ||
         (view.element.isIntOrIndexOrFloat() && view.getUnitsPerElement() == 1);
}

static Values loadUnits(Emitter &e, const View &view, Expr position,
                        size_t count) {
  Values units;
  while (units.size() < count)
    llvm::append_range(
        units, LoadOp::create(e, view.memory, position + units.size(),
                              std::min(count - units.size(), maxRunLength))
                   .getValues());
  // In the aliased copy, a memref that is only read shares a writable buffer,
  // so its loads would count as varying. It is safe to call them uniform: the
  // plain kernel, in which that buffer is read-only, has its barriers checked
  // with no such assumption.
  if (view.isOnlyRead)
    for (Value &unit : units)
      unit = AssumeUniformOp::create(e, unit);
  return units;
}

Values importer::load(Emitter &e, const View &view, Value position,
                      unsigned count) {
  size_t each = view.getUnitsPerElement();
  Values units = loadUnits(e, view, e(position), count * each), elements;
  if (isOneUnit(view))
    return llvm::map_to_vector<6>(units, [&](Value unit) -> Value {
      return convert(e, unit, view.element);
    });
  uint32_t unitSize = getLayout(view.getStored()).size;
  Type lane = getElementTypeOrSelf(view.element);
  Layout layout = layOutElement(view.element);
  for (size_t first = 0; first < units.size(); first += each) {
    Values scalars;
    for (auto [offset, type] : layout.leaves) {
      uint32_t size = getLayout(type).size;
      Expr bits = e.constant(e.getIntegerType(8 * size), 0);
      for (uint32_t byte = 0; byte < size; byte += unitSize)
        bits = bits | convert(e, units[first + (offset + byte) / unitSize],
                              e.getIntegerType(8 * unitSize))
                              .resize(8 * size)
                          << 8 * byte;
      scalars.push_back(
          convert(e, bits, lane.isIntOrIndexOrFloat() ? lane : type));
    }
    elements.push_back(e.assemble(view.element, scalars));
  }
  return elements;
}

static Values splitIntoUnits(Emitter &e, const View &view, Value element) {
  Type stored = view.getStored();
  if (isOneUnit(view))
    return {convert(e, element, stored)};
  uint32_t unitSize = getLayout(stored).size;
  Values units(view.getUnitsPerElement(), e.zero(stored));
  Layout layout = layOutElement(view.element);
  for (auto [leaf, scalar] : llvm::zip(layout.leaves, getLanes(e, element))) {
    uint32_t size = getLayout(leaf.type).size;
    Expr bits = convert(e, scalar, e.getIntegerType(8 * size));
    for (uint32_t byte = 0; byte < size; byte += unitSize)
      units[(leaf.offset + byte) / unitSize] =
          convert(e, (bits >> 8 * byte).resize(8 * unitSize), stored);
  }
  return units;
}

void importer::store(Emitter &e, const View &view, Value position,
                     ValueRange elements) {
  Values units;
  for (Value element : elements)
    units.append(splitIntoUnits(e, view, element));
  for (size_t first = 0; first < units.size(); first += maxRunLength)
    StoreOp::create(e,
                    ArrayRef(units).drop_front(first).take_front(maxRunLength),
                    view.memory, e(position) + first);
}
