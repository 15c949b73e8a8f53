//===- Movement.cpp - Copying and rearranging elements --------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Select.h"
#include "vyre/Blocks/Status.h"

namespace vyre::buffer {

using namespace dsl;

static constexpr uint32_t workgroupSize = 256;

void expandCopy(Expansion &e) {
  e.replaceWith({e.map(e.input("values"), [](Value x) { return x; })});
}

void expandByteSwap(Expansion &e) {
  e.replaceWith({e.map(e.input("values"), [](Value x) {
    return withWidthOf(x.getType(), [&]<typename T>(T) {
      auto bits = Scalar<T>::fromValue(emit::bitcast(x, Scalar<T>::getType()));
      return emit::bitcast(swapBytes(bits).toValue(), x.getType());
    });
  })});
}

void expandFill(Expansion &e) {
  Value value = e.getOperand("value");
  uint32_t runLength = getWideRunLength(value.getType().getSize());
  AnyArray filled =
      e.allocAny(value.getType(), U64(e.requiredScalar<U32>("count")),
                 /*isZeroed=*/false);
  e.launch(
      {"fill", {workgroupSize}},
      divideCeil(filled.capacity(), workgroupSize * runLength), [&](Kernel &k) {
        emit::store(filled.writeAny(), (k.globalId() * runLength).toValue(),
                    Run(runLength, emit::capture(value)));
      });
  e.replaceWith({filled});
}

void expandGather(Expansion &e) {
  AnyArray values = e.input("values");
  e.replaceWith({e.map(e.input("indices"), [&](Value index) {
    return loadAny(values.readAny(), U32::fromValue(index));
  })});
}

/// Each element of the output finds the last position in `indices` that names
/// it, and then gathers the value from there, so duplicates do not race.
void expandScatter(Expansion &e) {
  AnyArray values = e.input("values");
  Array<U32> indices = e.input<U32>("indices");
  e.require(values.capacity() == indices.capacity(),
            "data.scatter needs one index for each value");
  std::optional<U32> count = e.scalar<U32>("count");
  Array<U32> winners = e.alloc<U32>(count ? U64(*count) : values.capacity());
  e.launch({"scatter_claim", {workgroupSize}},
           divideCeil(indices.capacity(), workgroupSize), [&](Kernel &k) {
             U32 i = k.globalId();
             U32 numIndices = indices.read().length();
             If(i < min(numIndices, lengthOf(values.readAny())),
                [&] { winners.write().atomicMax(indices.read()[i], i + 1); });
           });
  e.replaceWith({e.map(winners, [&](Value winner) {
    return loadAny(values.readAny(), U32::fromValue(winner) - 1);
  })});
}

static void replaceWithSelection(Expansion &e, bool wantsRest) {
  Source values = Source::of(e, "values");
  Source keeps =
      Source::of(e, "flags").map(U32::getType(), [](Value flag, U32) {
        return U32(U8::fromValue(flag) != 0).toValue();
      });
  e.require(values.capacity() == keeps.capacity(),
            "there must be one flag for each value");
  e.replaceWith(selectElements(e, e.getTarget(), values, keeps, wantsRest));
}

void expandCompact(Expansion &e) {
  replaceWithSelection(e, /*wantsRest=*/false);
}

void expandPartition(Expansion &e) {
  replaceWithSelection(e, /*wantsRest=*/true);
}

/// The scan counts the first two classes, and the rest of the elements before
/// each one are of the third.
void expandPartition3(Expansion &e) {
  Source values = Source::of(e, "values"), classes = Source::of(e, "classes");
  e.require(values.capacity() == classes.capacity(),
            "data.partition3 needs one class for each value");
  Source kinds = classes.map(U32::getType(), [](Value kind, U32) {
    return U32(U8::fromValue(kind)).toValue();
  });
  Array<U32> fault = e.alloc<U32>(1);
  std::vector<AnyArray> parts =
      partitionInThree(e, e.getTarget(), values, kinds, fault);
  e.failIf(fault,
           "data.partition3: element {place} of 'classes' is not 0, 1 or 2");
  e.replaceWith(parts);
}

/// Moves a square of `side` through workgroup memory, so that both its loads
/// and its stores are of neighbouring elements.
static void transposeTile(Kernel &k, Value from, Value to, U32 numColumns,
                          uint32_t side) {
  U32 numRows = lengthOf(from) / numColumns;
  U32 tilesAcross = divideCeil(numColumns, side);
  U32 top = k.workgroupId() / tilesAcross * side;
  U32 left = k.workgroupId() % tilesAcross * side;
  U32 x = k.localIndex() % side, y = k.localIndex() / side;
  uint32_t step = workgroupSize / side;
  // The padding puts a column's elements in different banks.
  Value tile = emit::array(from.getType().getElementType(), side * (side + 1),
                           Space::Workgroup, /*isZeroed=*/false);
  Run loaded;
  for (uint32_t i = 0; i < side; i += step)
    loaded.push_back(loadAny(from, (top + y + i) * numColumns + left + x));
  for (uint32_t i = 0; i < side; i += step)
    storeAny(tile, (y + i) * (side + 1) + x, loaded[i / step]);
  k.barrier(Ordered::Workgroup);
  for (uint32_t i = 0; i < side; i += step)
    If(left + y + i < numColumns && top + x < numRows, [&] {
      storeAny(to, (left + y + i) * numRows + top + x,
               loadAny(tile, x * (side + 1) + y + i));
    });
}

void expandTranspose(Expansion &e) {
  AnyArray values = e.input("values");
  U32 numColumns = e.requiredScalar<U32>("columns");
  U64 width(numColumns), height = values.capacity() / width;
  e.require(width * height == values.capacity(),
            "data.transpose needs a whole number of rows of 'columns' values");
  Type type = values.getElementType();
  uint32_t side = 64;
  while (side > 16 &&
         side * (side + 1) * type.getSize() > e.getTarget().maxSharedBytes / 2)
    side /= 2;

  AnyArray transposed = e.allocAny(type, values.capacity(), /*isZeroed=*/false);
  e.launch({"transpose", {workgroupSize}},
           divideCeil(width, side) * divideCeil(height, side), [&](Kernel &k) {
             transposeTile(k, values.readAny(), transposed.writeAny(),
                           capture(numColumns), side);
           });
  transposed.setLength(computeWord(e, [&] {
    return lengthOf(values.readAny()) / capture(numColumns) *
           capture(numColumns);
  }));
  e.replaceWith({transposed});
}

} // namespace vyre::buffer
