//===- Literals.cpp - The Huffman code of a block's literals --------------===//

#include "Literals.h"

namespace vyre::decompress::zstd {

constexpr uint32_t maxCodeLength = 11, weightsPerWord = 8;

LiteralCode::LiteralCode(Kernel &k, Registers &registers, Buffer<U32> table)
    : k(k), shape(registers.add()),
      weights(registers.addArray(numBytes / weightsPerWord)), table(table) {}

Bool LiteralCode::readWeights(const Bits &bits, U32 numPlain,
                              const FseTables &tables) {
  Var<U32> count, word, numEntries, numLongest;
  auto append = [&](U32 weight) {
    word = select(count % weightsPerWord == 0, U32(0), word) | weight
                                                                   << 4 * count;
    If(k.localIndex() == 0, [&] { weights[count / weightsPerWord] = word; });
    count += 1;
    numEntries += U32(1) << weight >> 1;
    numLongest += U32(weight == 1);
  };
  For(0, numPlain, [&](U32 i) { append(bits.peek(4 * (i ^ 1), 4)); });
  Var<Bool> isValid = true;
  If(numPlain == 0, [&] {
    // Two states take turns, until one has read past the stream's start.
    Var<U32> position = bits.findEnd();
    Var<U32> state = bits.readBack(position, tables.getLog(Weights));
    Var<U32> other = bits.readBack(position, tables.getLog(Weights));
    isValid = I32(position.get()) >= 0;
    Loop([&] {
      FseState current = {k.assumeUniform(tables.lookUp(Weights, state).word)};
      append(current.getSymbol());
      If(I32(position.get()) < 0 || count == numBytes, [] { Break(); });
      state = other;
      other =
          current.getBase() + bits.readBack(position, current.countStateBits());
    });
  });

  // The last symbol has the weight that fills the table.
  U32 longest = findTopBit(numEntries) + 1,
      rest = (U32(1) << longest) - numEntries;
  isValid &=
      count < numBytes && longest - 1 < maxCodeLength && popCount(rest) == 1;
  append((findTopBit(rest) + 1) % 16);
  shape = count | longest << 16;
  return isValid.get() && numLongest != 0;
}

/// Each invocation sorts the symbols of one weight.
void LiteralCode::build(Buffer<U32> scratch) {
  U32 me = k.localIndex();
  auto forEachOfMine = [&](const std::function<void(U32)> &visit) {
    For(0, countSymbols(), [&](U32 symbol) {
      U32 word = weights[symbol / weightsPerWord];
      If((word >> 4 * symbol & 15) == me && me != 0, [&] { visit(symbol); });
    });
  };
  auto countOfWeight = [&](U32 weight) { return scratch[numBytes + weight]; };
  Var<U32> count, next;
  forEachOfMine([&](U32) { count += 1; });
  countOfWeight(me) = count;
  k.barrier(Ordered::Workgroup);
  For(1, min(me, maxCodeLength + 1),
      [&](U32 weight) { next += countOfWeight(weight).get(); });
  forEachOfMine([&](U32 symbol) {
    scratch[next] = symbol;
    next += 1;
  });
  k.barrier(Ordered::Workgroup);

  Var<U32> firstSymbol, firstEntry;
  For(0, getLongest(), [&](U32 shift) {
    U32 numSymbols = countOfWeight(shift + 1);
    // The code is complete, so it has an even number of the longest.
    For(2 * me, numSymbols << shift, 2 * workgroupSize, [&](U32 i) {
      auto getEntry = [&](U32 index) {
        return scratch[firstSymbol + (index >> shift)] | (getLongest() - shift)
                                                             << 8;
      };
      table[(firstEntry + i) / 2] = getEntry(i) | getEntry(i + 1) << 16;
    });
    firstSymbol += numSymbols;
    firstEntry += numSymbols << shift;
  });
}

void LiteralCode::decode(const Bits &bits, Var<U32> &position, Buffer<U8> bytes,
                         Range range) const {
  constexpr uint32_t symbolsPerLoad = 32 / maxCodeLength;
  For(0, range.length, symbolsPerLoad, [&](U32 first) {
    U32 window = bits.peek(position - 32);
    for (uint32_t i = 0; i < symbolsPerLoad; ++i) {
      U32 index = window >> (32 - getLongest()),
          entry = table[index / 2 % (1 << (maxCodeLength - 1))] >>
                      16 * (index % 2) &
                  0xffff;
      If(first + i < range.length, [&] {
        bytes[range.start + first + i] = U8(entry);
        position -= entry >> 8;
      });
      window <<= entry >> 8;
    }
  });
}

} // namespace vyre::decompress::zstd
