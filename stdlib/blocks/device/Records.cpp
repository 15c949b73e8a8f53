//===- Records.cpp - A buffer cut by offsets that must ascend -------------===//

#include "vyre/Blocks/Records.h"
#include "vyre/Blocks/Order.h"

namespace vyre::dsl {

U32 countBelow(Input<U32> sorted, U32 x) {
  return findBoundary(0, sorted.length(), [&](U32 i) { return sorted[i] < x; });
}

Records Records::of(Program &p, const AnyArray &data,
                    const std::optional<AnyArray> &given) {
  Array<U32> fault = p.alloc<U32>(1);
  if (!given) {
    Array<U32> whole = p.alloc<U32>(2);
    p.launch({"one_record", {1}}, 1,
             [&](Kernel &) { whole.write()[1] = lengthOf(data.readAny()); });
    return {data, whole, fault};
  }

  Array<U32> offsets(*given);
  p.launchEach("check_offsets", offsets.capacity(), [&](Kernel &k, U32 i) {
    Input<U32> all = offsets.read();
    If(i < all.length() &&
           (all[i] < all[i - 1] || all[i] > lengthOf(data.readAny())),
       [&] { noteFirst(k, fault.write(), 0, i); });
  });
  offsets.setLength(computeWord(p, [&] {
    return select(getFirst(fault.read(), 0) == nowhere, offsets.read().length(),
                  0);
  }));
  return {data, offsets, fault};
}

std::string Records::explain(std::string_view name, uint32_t index) {
  return "element " + std::to_string(index) + " of '" + std::string(name) +
         "' is below the one before it, or out of range";
}

Range Records::getSpan() const {
  U32 start = offsets.read()[0];
  return {start, offsets.read()[count()] - start};
}

U32 Records::find(U32 element) const {
  U32 record = countBelow(offsets.read(), element + 1) - 1;
  return select(record < count(), record, nowhere);
}

Array<U32> Records::markOffsets(Program &p) const {
  Array<U32> marks = p.alloc<U32>(data.capacity() / 32 + 1);
  p.launchEach("mark_offsets", offsets.capacity(), [&](Kernel &, U32 i) {
    U32 offset = offsets.read()[i];
    If(i < offsets.read().length(),
       [&] { marks.write().atomicOr(offset / 32, U32(1) << offset); });
  });
  return marks;
}

// A long record is cut at each multiple of `pieceSize` in the buffer. The
// record's own invocation visits the part before its first cut, and each later
// part goes to the invocation for that piece of the buffer.
void Records::forEachPiece(
    Program &p, std::string_view name,
    const std::function<void(Kernel &, U32, Range)> &visit) const {
  U64 numPieces = divideCeil(data.capacity(), pieceSize);
  p.launchEach(name, capacity() + numPieces, [&](Kernel &k, U32 i) {
    Bool isHead = i < count();
    U32 piece = i - count();
    Var<U32> record = select(isHead, i, nowhere);
    If(!isHead && piece < divideCeil(lengthOf(data.readAny()), pieceSize),
       [&] { record = find(piece * pieceSize); });
    Range whole = (*this)[record];
    Bool isLong = whole.length > pieceSize;
    If(record != nowhere && (isHead || isLong), [&] {
      visit(k, record,
            Range{0, whole.length}.slice(
                select(isHead, 0, piece * pieceSize - whole.start),
                select(isHead && isLong, -whole.start % pieceSize, pieceSize)));
    });
  });
}

} // namespace vyre::dsl
