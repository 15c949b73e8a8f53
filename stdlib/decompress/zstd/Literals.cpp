//===- Literals.cpp - The Huffman code of a block's literals --------------===//

#include "Literals.h"
#include "Blocks.h"
#include "vyre/Blocks/Quads.h"

namespace vyre::decompress::zstd {

constexpr uint32_t weightsPerWord = 8;

LiteralCode::LiteralCode(Kernel &k, Registers &registers)
    : k(k), shape(registers.add()),
      weights(registers.addArray(numBytes / weightsPerWord)) {}

Bool LiteralCode::readWeights(const Bits &bits, U32 numPlain,
                              const FseTables &tables) {
  Var<U32> count, word, numFilled, numLongest;
  auto append = [&](U32 weight) {
    word = select(count % weightsPerWord == 0, U32(0), word) | weight
                                                                   << 4 * count;
    If(k.localIndex() == 0, [&] { weights[count / weightsPerWord] = word; });
    count += 1;
    numFilled += U32(1) << weight >> 1;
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
      FseState current = tables.lookUp(Weights, state);
      append(current.symbol);
      If(I32(position.get()) < 0 || count == numBytes, [] { Break(); });
      state = other;
      other = current.base + bits.readBack(position, current.width);
    });
  });

  // The last symbol has the weight that fills the table.
  U32 longest = findTopBit(numFilled) + 1,
      rest = (U32(1) << longest) - numFilled;
  isValid &=
      count < numBytes && longest - 1 < maxCodeLength && popCount(rest) == 1;
  append((findTopBit(rest) + 1) % 16);
  shape = count | longest << 12;
  return isValid.get() && numLongest != 0;
}

/// Each invocation sorts the symbols of one weight.
void LiteralCode::build(Buffer<U32> scratch, Buffer<U16> table, U32 first) {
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

  Var<U32> firstSymbol, firstEntry, numDense;
  For(0, getLongest(), [&](U32 lighter) {
    U32 numSymbols = k.assumeUniform(countOfWeight(lighter + 1)),
        length = getLongest() - lighter, unused = maxCodeLength - length;
    Bool isDense = unused < sparseShift;
    U32 shift = unused - select(isDense, 0, U32(sparseShift));
    U32 count = min(numSymbols << shift, numEntries - firstEntry);
    For(me, count, workgroupSize, [&](U32 i) {
      table[first + firstEntry + i] =
          U16(scratch[firstSymbol + (i >> shift)] | length << 8);
    });
    firstSymbol += numSymbols;
    firstEntry += count;
    numDense = select(isDense, firstEntry.get(), numDense);
  });
  shape = (shape & 0xffff) | numDense << 16;
}

/// Reads a stream backwards, to fill a range of `bytes` a word at a time. Gives
/// whether that took all of its bits.
static Bool decodeStream(const Bits &bits,
                         const std::function<U32(U32)> &lookUp,
                         Buffer<U8> bytes, Range range) {
  Var<U32> position = bits.findEnd();
  auto decode = [&](uint32_t count) {
    auto [high, low] = bits.peekBelow<2>(position);
    U32 word = 0;
    for (uint32_t i = 0; i < count; ++i) {
      U32 entry = lookUp(high >> (32 - LiteralCode::maxCodeLength)),
          length = entry >> 8;
      word |= entry % 256 << 8 * i;
      high = shiftAcross(low, high, -length);
      low <<= length;
      position -= length;
    }
    return word;
  };
  auto decodeEach = [&](U32 start, U32 end) {
    For(start, end, [&](U32 offset) { bytes[offset] = U8(decode(1)); });
  };
  U32 wordsStart = min((range.start + 3) & ~3U, range.getEnd()),
      wordsEnd = max(range.getEnd() & ~3U, wordsStart);
  decodeEach(range.start, wordsStart);
  For(wordsStart, wordsEnd, 4,
      [&](U32 offset) { bytes.storeWords(offset & ~3U, decode(4)); });
  decodeEach(wordsEnd, range.getEnd());
  return position == 0;
}

void Workspace::decodeLiterals() {
  constexpr uint32_t maxStreams = 4, jumpTableSize = 6;
  auto decode = [&](Kernel &k) {
    U32 slot = k.globalId() / maxStreams, me = k.globalId() % maxStreams;
    Progress sofar = progress.read()[slot];
    If(sofar.code != Running || sofar.numBytes != 0, [] { Return(); });
    Block block = blocks.read()[slot];
    If(block.source != FromCode || me >= block.numStreams, [] { Return(); });

    // The jump table has the sizes of all streams but the last.
    Bytes data = decoding.data.read();
    U32 first =
            block.literalsStart + U32(block.numStreams != 1) * jumpTableSize,
        size = 0;
    for (uint32_t i = 0; i + 1 < maxStreams; ++i) {
      U32 stated = loadUnaligned(data, block.literalsStart + 2 * i) & 0xffff;
      first += select(i < me, stated, 0);
      size = select(i == me, stated, size);
    }
    Range stream = Range{0, block.literalsEnd}.slice(
        first, select(me + 1 == block.numStreams, UINT32_MAX, size));

    U32 share = divideCeil(block.numLiterals, block.numStreams);
    Range mine = Range{slot * capture(literalsEach), capture(literalsEach)}
                     .slice(0, block.numLiterals)
                     .slice(me * share, share);
    auto lookUp = [&](U32 index) {
      return U32(codeTables.read()[slot * LiteralCode::numEntries +
                                   LiteralCode::locate(index, block.numDense)]);
    };
    Bool isWhole =
        decodeStream(Bits::of(data, stream), lookUp, literals.write(), mine);
    If(!isWhole || me * share > block.numLiterals,
       [&] { areLiteralsBad.write().atomicStore(slot, 1); });
  };
  e.launch({"zstd_literals", {workgroupSize}},
           divideCeil(numSlots * maxStreams, workgroupSize), decode);
}

} // namespace vyre::decompress::zstd
