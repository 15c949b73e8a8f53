//===- Huffman.cpp - A canonical code in workgroup memory -----------------===//

#include "Huffman.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::decompress {

HuffmanCode::HuffmanCode(Kernel &k, uint32_t maxSymbols, uint32_t tableBits)
    : k(k), tableBits(tableBits), bounds(k.shared<U32>(maxLength + 1, uninit)),
      sorted(k.shared<U16>(maxSymbols, uninit)),
      table(k.shared<U16>(1 << tableBits, uninit)) {}

/// Padded to the greatest length, a canonical code's codes ascend with their
/// lengths, and those of one length are evenly spaced.
U32 HuffmanCode::search(U32 bits) const {
  U32 code = reverseBits(bits) >> (32 - maxLength),
      shorter = findOwner(bounds, maxLength + 1, code << 16 | 0xffff),
      bound = bounds[shorter];
  Var<U32> entry;
  If(shorter < maxLength, [&] {
    U32 rank = (code - (bound >> 16)) >> (maxLength - 1 - shorter);
    entry = U32(sorted[(bound & 0xffff) + rank]) | (shorter + 1);
  });
  return entry;
}

/// Each invocation looks after the symbols of one length.
Bool HuffmanCode::build(Input<U32> lengths, Range symbols, Bool mayBeSingle,
                        const std::function<U32(U32)> &getEntry) {
  U32 me = k.localIndex();
  auto forEachOfMine = [&](const std::function<void(U32)> &visit) {
    For(0, symbols.length, [&](U32 symbol) {
      If(lengths[symbols.start + symbol] == me && me != 0,
         [&] { visit(symbol); });
    });
  };
  k.barrier(Ordered::Workgroup);
  Var<U32> count;
  forEachOfMine([&](U32) { count += 1; });
  bounds[me] = count;
  k.barrier(Ordered::Workgroup);

  // `filled` is Kraft's sum times 2^maxLength: a complete code makes it exactly
  // 2^maxLength.
  Var<U32> bound, filled;
  For(1, maxLength + 1, [&](U32 length) {
    U32 those = k.assumeUniform(bounds[length]);
    filled += those << (maxLength - length);
    bound =
        select(length <= me, filled << 16 | ((bound & 0xffff) + those), bound);
  });
  Bool isSingle =
      filled == 1 << (maxLength - 1) && k.assumeUniform(bounds[1]) == 1;
  k.barrier(Ordered::Workgroup);
  bounds[me] = bound;
  Var<U32> next = (bound & 0xffff) - count;
  forEachOfMine([&](U32 symbol) {
    sorted[next] = U16(symbol);
    next += 1;
  });
  For(next - count, next,
      [&](U32 rank) { sorted[rank] = U16(getEntry(U32(sorted[rank]))); });
  k.barrier(Ordered::Workgroup);

  Bool isValid =
      filled == 1 << maxLength || filled == 0 || (isSingle && mayBeSingle);
  For(me, U32(isValid) << tableBits, workgroupSize, [&](U32 bits) {
    U32 entry = search(bits);
    table[bits] = U16(select(entry % 16 <= tableBits, entry, 0));
  });
  k.barrier(Ordered::Workgroup);
  return isValid;
}

U32 HuffmanCode::lookUp(U32 bits) const {
  Var<U32> entry = lookUpIfShort(bits);
  If(entry == 0, [&] { entry = search(bits); });
  return entry;
}

} // namespace vyre::decompress
