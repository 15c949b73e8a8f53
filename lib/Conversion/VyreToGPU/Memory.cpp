//===- Memory.cpp - Memory as memrefs of words ----------------------------===//

#include "Memory.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

/// The width in bytes of the widest view that the alignment allows. If no view
/// is narrow enough, this gives the alignment, and each access is then to a
/// part of a word.
uint32_t Memory::chooseWidth(uint32_t alignment) const {
  uint32_t fitting = widths & (2 * alignment - 1);
  return fitting ? llvm::bit_floor(fitting) : alignment;
}

uint32_t Memory::getUsefulAlignment(uint32_t size) const {
  return chooseWidth(getAlignment(size, 16));
}

/// Counts the bytes before element `index` in pieces of `width`.
Expr Memory::getPosition(Expr index, uint32_t width) const {
  uint32_t common = getAlignment(elementSize, width);
  return (index >> llvm::Log2_32(width / common)) * (elementSize / common);
}

Memory::Address Memory::getAddress(Emitter &e, Value view, Expr position,
                                   uint32_t width) {
  auto type = cast<MemRefType>(view.getType());
  Values indices = {position};
  if (type.getRank() == 2 && width == 4)
    indices = {position >> 2, position & 3};
  else if (type.getRank() == 2)
    indices.push_back(e.i32(0));
  for (Value &index : indices)
    index = e.emit<arith::IndexCastUIOp>(e.getIndexType(), index);
  return {view, indices};
}

/// The word that holds a narrow piece, and the piece's first bit in it.
static std::pair<Expr, Expr> locateInWord(Expr position, uint32_t width) {
  uint32_t perWord = 4 / width;
  return {position >> llvm::Log2_32(perWord),
          (position & (perWord - 1)) * (8 * width)};
}

Values Memory::readPiece(Emitter &e, Expr position, uint32_t width) const {
  if (!(widths & width)) {
    auto [word, shift] = locateInWord(position, width);
    return {e(readPiece(e, word, 4).front()) >> shift &
            llvm::maxUIntN(8 * width)};
  }
  auto [view, indices] = getAddress(e, getView(width), position, width);
  if (width > 4 && indices.size() == 2)
    return e.disassemble(vector::LoadOp::create(
        e, VectorType::get(width / 4, e.getI32Type()), view, indices));
  Expr value = e(memref::LoadOp::create(e, view, indices));
  return width == 8 ? Values{value.low(), value.high()}
                    : Values{value.resize(32)};
}

void Memory::writePiece(Emitter &e, Expr position, uint32_t width,
                        ValueRange words) const {
  Expr first = e(words.front());
  if (!(widths & width)) {
    auto [word, shift] = locateInWord(position, width);
    Expr kept = ~(e.i32(llvm::maxUIntN(8 * width)) << shift);
    Expr placed = first << shift;
    if (!isShared)
      return writePiece(e, word, 4,
                        Value((kept & readPiece(e, word, 4).front()) | placed));
    // Other invocations may be storing to the rest of the word.
    auto [view, indices] = getAddress(e, getView(4), word, 4);
    using Kind = arith::AtomicRMWKind;
    memref::AtomicRMWOp::create(e, Kind::andi, kept, view, indices);
    memref::AtomicRMWOp::create(e, Kind::ori, placed, view, indices);
    return;
  }
  auto [view, indices] = getAddress(e, getView(width), position, width);
  if (width > 4 && indices.size() == 2) {
    Type type = VectorType::get(width / 4, e.getI32Type());
    vector::StoreOp::create(e, e.assemble(type, words), view, indices);
    return;
  }
  Value value =
      width == 8 ? e.i64(first, e(words[1])) : first.resize(8 * width);
  memref::StoreOp::create(e, value, view, indices);
}

Words Memory::read(Emitter &e, Expr index, uint32_t size,
                   uint32_t alignment) const {
  uint32_t width = chooseWidth(alignment);
  Expr first = getPosition(index, width);
  Words words(e, size);
  for (uint32_t piece : llvm::seq(size / width))
    words.setElement(piece * width, width,
                     Words(e, readPiece(e, first + piece, width)));
  return words;
}

void Memory::write(Emitter &e, Expr index, uint32_t size, uint32_t alignment,
                   const Words &words) const {
  uint32_t width = chooseWidth(alignment);
  Expr first = getPosition(index, width);
  for (uint32_t piece : llvm::seq(size / width))
    writePiece(e, first + piece, width,
               words.getElement(piece * width, width).getValues());
}
