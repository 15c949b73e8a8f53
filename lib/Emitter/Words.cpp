//===- Words.cpp - Values as the words that store them --------------------===//

#include "vyre/Emitter/Words.h"
#include "vyre/Dialect/Layout.h"

using namespace mlir;
using namespace vyre;

Words::Words(Emitter &emitter, uint32_t size)
    : emitter(&emitter), values(llvm::divideCeil(size, 4), emitter.i32(0)) {}

Expr Words::getBits(uint32_t offset, uint32_t size) const {
  Expr word = (*emitter)(values[offset / 4]);
  return word >> offset % 4 * 8 & llvm::maskTrailingOnes<uint32_t>(size * 8);
}

void Words::setBits(uint32_t offset, Expr bits) {
  Value &word = values[offset / 4];
  word = bits << offset % 4 * 8 | word;
}

Value Words::get(uint32_t offset, Type type) const {
  Emitter::Values scalars;
  for (Leaf leaf : getLayout(type).leaves) {
    uint32_t at = offset + leaf.offset;
    unsigned width = leaf.type.getIntOrFloatBitWidth();
    if (width == 1)
      scalars.push_back(getBits(at, 1) != 0);
    else if (width == 64)
      scalars.push_back(
          emitter->i64(getBits(at, 4), getBits(at + 4, 4)).bitcast(leaf.type));
    else
      scalars.push_back(
          getBits(at, width / 8).resize(width).bitcast(leaf.type));
  }
  return emitter->assemble(type, scalars);
}

void Words::set(uint32_t offset, Value value) {
  Layout layout = getLayout(value.getType());
  Emitter::Values scalars = emitter->disassemble(value);
  for (auto [leaf, scalar] : llvm::zip_equal(layout.leaves, scalars)) {
    Expr bits = (*emitter)(scalar);
    bits = bits.bitcast(emitter->getIntegerType(bits.getWidth()));
    setBits(offset + leaf.offset, bits.resize(32));
    if (bits.getWidth() == 64)
      setBits(offset + leaf.offset + 4, bits.high());
  }
}

Words Words::getElement(uint32_t offset, uint32_t size) const {
  Words element(*emitter, size);
  for (uint32_t at = 0, step = getAlignment(size, 4); at < size; at += step)
    element.setBits(at, getBits(offset + at, step));
  return element;
}

void Words::setElement(uint32_t offset, uint32_t size, const Words &element) {
  for (uint32_t at = 0, step = getAlignment(size, 4); at < size; at += step)
    setBits(offset + at, element.getBits(at, step));
}
