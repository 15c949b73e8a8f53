//===- Layout.cpp - Where data lies in memory -----------------------------===//

#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreDialect.h"

#include "KernelLayout.h"
#include "Scalars.h"

using namespace mlir;
using namespace vyre;

static bool hasKind(Type type, const format::ScalarType &scalar) {
  switch (scalar.kind) {
    using enum format::ScalarKind;
  case Bool:
  case Int8:
  case Int16:
  case Int32:
  case Int64:
    return type.isSignlessInteger(scalar.width);
  case Float32:
    return isa<Float32Type>(type);
  case Float16:
    return isa<Float16Type>(type);
  case BFloat16:
    return isa<BFloat16Type>(type);
  case Float64:
    return isa<Float64Type>(type);
  }
  llvm_unreachable("an unknown scalar kind");
}

static const format::ScalarType *findScalarType(Type type) {
  for (const format::ScalarType &scalar : format::scalarTypes)
    if (hasKind(type, scalar))
      return &scalar;
  return nullptr;
}

bool vyre::isScalar(Type type) { return findScalarType(type); }

const format::ScalarType &vyre::getScalarType(Type type) {
  const format::ScalarType *scalar = findScalarType(type);
  if (!scalar)
    llvm::reportFatalInternalError("the type is not one of vyre's scalars");
  return *scalar;
}

Type vyre::roundUpInteger(Type type) {
  if (!type.isSignlessInteger() || isScalar(type))
    return type;
  unsigned width = type.getIntOrFloatBitWidth();
  if (width == 0 || width > 64)
    return type;
  return IntegerType::get(type.getContext(),
                          std::max<unsigned>(8, llvm::PowerOf2Ceil(width)));
}

format::KernelLayout vyre::getKernelLayout(TypeRange parameters,
                                           bool checksLoops, bool hasMessages) {
  format::ParameterCounts counts{.checksLoops = checksLoops,
                                 .hasMessages = hasMessages};
  for (Type type : parameters) {
    if (auto buffer = dyn_cast<BufferType>(type))
      ++(buffer.getAccess() == Access::Uniform ? counts.uniformBuffers
                                               : counts.storageBuffers);
    else
      counts.scalarWords += getScalarType(type).getNumWords();
  }
  return format::layOutKernel(counts);
}

static Layout layOutFields(ArrayRef<Type> fields, uint32_t alignment) {
  Layout layout{0, alignment, {}};
  for (Type type : fields) {
    Layout field = getLayout(type);
    uint32_t offset = llvm::alignTo(layout.size, field.alignment);
    for (Leaf leaf : field.leaves)
      layout.leaves.push_back({offset + leaf.offset, leaf.type});
    layout.size = offset + field.size;
    layout.alignment = std::max(layout.alignment, field.alignment);
  }
  layout.size = llvm::alignTo(layout.size, layout.alignment);
  return layout;
}

/// Only its scalars are known to be aligned.
static Layout layOutAsStated(StructType type) {
  Layout layout{type.getStatedLayout().back(), 1, {}};
  for (auto [field, offset] :
       llvm::zip(type.getTypes(), type.getStatedLayout())) {
    for (Leaf leaf : getLayout(field).leaves) {
      layout.leaves.push_back({offset + leaf.offset, leaf.type});
      layout.alignment = std::max(layout.alignment, getLayout(leaf.type).size);
    }
  }
  return layout;
}

Layout vyre::getLayout(Type type) {
  if (auto structType = dyn_cast<StructType>(type))
    return structType.getStatedLayout().empty()
               ? layOutFields(structType.getTypes(), 1)
               : layOutAsStated(structType);
  if (auto vector = dyn_cast<VectorType>(type)) {
    SmallVector<Type> lanes(vector.getNumElements(), vector.getElementType());
    return layOutFields(lanes, getLayout(lanes[0]).size *
                                   llvm::PowerOf2Ceil(lanes.size()));
  }
  if (auto complex = dyn_cast<ComplexType>(type))
    return layOutFields({complex.getElementType(), complex.getElementType()},
                        1);
  uint32_t size = llvm::divideCeil(type.getIntOrFloatBitWidth(), 8);
  return {size, size, {{0, type}}};
}

bool vyre::isPackedOnHost(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return false;
  Type lane = vector.getElementType();
  return lane.isInteger(1) || lane != roundUpInteger(lane);
}

uint32_t vyre::getElementSize(Type memoryType) {
  return getLayout(getMemoryElementType(memoryType)).size;
}

uint64_t vyre::getArrayBytes(Type arrayType) {
  uint64_t length = cast<ArrayType>(arrayType).getLength();
  return llvm::alignTo(length * getElementSize(arrayType), 4);
}
