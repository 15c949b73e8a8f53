//===- Huffman.cpp - A canonical code in workgroup memory -----------------===//

#include "Huffman.h"

namespace vyre::decompress {

HuffmanCode::HuffmanCode(Kernel &k, uint32_t maxSymbols, uint32_t tableBits)
    : k(k), tableBits(tableBits), counts(k.shared<U16>(maxLength + 1, uninit)),
      sorted(k.shared<U16>(maxSymbols, uninit)),
      table(k.shared<U16>(1 << tableBits, uninit)) {}

/// Decodes a bit at a time, trying the lengths from `shortest` to `longest`. In
/// a canonical code, the codes of one length are consecutive numbers. If none
/// matches, the result has a length of 0, and above that the rank from which a
/// search of longer codes can go on.
U32 HuffmanCode::search(U32 bits, U32 firstRank, U32 numShorter,
                        uint32_t shortest, uint32_t longest) const {
  Var<U32> rank = firstRank, shorter = numShorter, entry;
  For(shortest, longest + 1, [&](U32 length) {
    rank = 2 * rank + (bits >> (length - 1) & 1);
    U32 count(counts[length]);
    If(rank < count, [&] {
      entry = U32(sorted[shorter + rank]) | length;
      Break();
    });
    rank -= count;
    shorter += count;
  });
  return select(entry != 0, entry, rank * 16);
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
  counts[me] = U16(count.get());
  k.barrier(Ordered::Workgroup);

  // `filled` is Kraft's sum times 2^maxLength: a complete code makes it exactly
  // 2^maxLength.
  Var<U32> next, filled, numInTable;
  For(1, maxLength + 1, [&](U32 length) {
    U32 those = k.assumeUniform(U32(counts[length]));
    numInTable += select(length <= tableBits, those, 0);
    next += select(length < me, those, 0);
    filled += those << (maxLength - length);
  });
  Bool isSingle =
      filled == 1 << (maxLength - 1) && k.assumeUniform(U32(counts[1])) == 1;
  If(me == 0, [&] { counts[0] = U16(numInTable.get()); });
  forEachOfMine([&](U32 symbol) {
    sorted[next] = U16(symbol);
    next += 1;
  });
  For(next - count, next,
      [&](U32 rank) { sorted[rank] = U16(getEntry(U32(sorted[rank]))); });
  k.barrier(Ordered::Workgroup);

  For(me, 1 << tableBits, workgroupSize,
      [&](U32 bits) { table[bits] = U16(search(bits, 0, 0, 1, tableBits)); });
  k.barrier(Ordered::Workgroup);
  return filled == 1 << maxLength || filled == 0 || (isSingle && mayBeSingle);
}

U32 HuffmanCode::lookUp(U32 bits) const {
  Var<U32> entry = U32(table[bits % (1 << tableBits)]);
  If(entry % 16 == 0, [&] {
    U32 found =
        search(bits, entry / 16, U32(counts[0]), tableBits + 1, maxLength);
    entry = select(found % 16 != 0, found, 0);
  });
  return entry;
}

} // namespace vyre::decompress
