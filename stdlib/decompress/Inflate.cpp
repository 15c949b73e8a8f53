//===- Inflate.cpp - DEFLATE (RFC 1951) -----------------------------------===//

#include "Inflate.h"

namespace vyre::decompress {

static constexpr uint32_t endOfBlock = 256, maxLiterals = 286,
                          maxDistances = 30;

/// Above the length of its code, an entry has a number of extra bits, a kind,
/// and a value to which the extra bits are added.
static constexpr uint32_t isLiteral = 1 << 8, isCopy = 1 << 9, isEnd = 1 << 10;

static U32 makeEntry(uint32_t kind, U32 value, U32 numExtra = 0) {
  return value << 16 | kind | numExtra << 4;
}

static U32 getLiteralEntry(U32 symbol) {
  U32 i = symbol - (endOfBlock + 1), numExtra = max(i / 4, 1) - 1;
  U32 copy =
      select(symbol == maxLiterals - 1, makeEntry(isCopy, 258),
             makeEntry(isCopy, 3 + select(i < 4, i, (4 + i % 4) << numExtra),
                       numExtra));
  return select(symbol < endOfBlock, makeEntry(isLiteral, symbol),
                select(symbol == endOfBlock, isEnd,
                       select(symbol < maxLiterals, copy, 0)));
}

static U32 getDistanceEntry(U32 symbol) {
  U32 numExtra = max(symbol / 2, 1) - 1;
  return select(
      symbol < maxDistances,
      makeEntry(isCopy,
                1 + select(symbol < 2, symbol, (2 + symbol % 2) << numExtra),
                numExtra),
      0);
}

/// Symbols 16 to 18 stand for a run of code lengths.
static U32 getLengthEntry(U32 symbol) {
  return select(symbol < 16, makeEntry(isLiteral, symbol),
                select(symbol == 16, makeEntry(isCopy, 3, 2),
                       select(symbol == 17, makeEntry(isEnd, 3, 3),
                              makeEntry(isEnd, 11, 7))));
}

namespace {
struct Symbol {
  Symbol(U32 bits, U32 entry) : entry(entry) {
    U32 length = entry % 16, numExtra = entry / 16 % 16;
    value = (entry >> 16) + (bits >> length & ((U32(1) << numExtra) - 1));
    size = length + numExtra;
  }
  /// The whole team reads the next one.
  static Symbol read(Kernel &k, BitReader &bits, const HuffmanCode &code) {
    Symbol symbol(bits.peek(), k.assumeUniform(code.lookUp(bits.peek())));
    bits.skip(symbol.size);
    return symbol;
  }
  Bool is(uint32_t kinds) const { return (entry & kinds) != 0; }

  U32 entry, value, size;
};
} // namespace

void Inflater::endBlock() {
  phase = select(isLastBlock != 0, U32(AfterLastBlock), BlockHeader);
}

void Inflater::readStoredBlock() {
  U32 offset = bits.getNextByte();
  bits.seek(offset);
  U32 length = bits.peek() & 0xffff;
  failIf(length != ~bits.peek() >> 16, BadData, offset);
  failIf(length > out.getLeft(), OutputFull, offset);
  If(isRunning(), [&] { out.copyInput(offset + 4, length); });
  bits.seek(addSaturating(offset, 4 + select(isRunning(), length, 0)));
  endBlock();
}

void Inflater::readCodeLengths(Var<U32> &numLiterals, Var<U32> &numDistances) {
  constexpr std::array<uint8_t, 19> order = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                             11, 4,  12, 3, 13, 2, 14, 1, 15};
  U32 me = k.localIndex();
  numLiterals = 257 + bits.read(5);
  numDistances = 1 + bits.read(5);
  U32 numGiven = 4 + bits.read(4), total = numLiterals.get() + numDistances;
  failIf(numLiterals > maxLiterals || numDistances > maxDistances, BadData,
         headerOffset);
  For(0, order.size(), [&](U32 i) {
    U32 length = bits.read(select(i < numGiven, U32(3), 0));
    If(me == 0, [&] { lengths[U32(k.table(order)[i])] = length; });
  });
  failIf(!distances.build(lengths, {0, order.size()}, /*mayBeSingle=*/false,
                          getLengthEntry),
         BadData, headerOffset);

  Var<U32> count, last;
  While([&] { return count < total && isRunning(); },
        [&] {
          Symbol symbol = Symbol::read(k, bits, distances);
          U32 run = select(symbol.is(isLiteral), 1, symbol.value);
          failIf(symbol.entry == 0 || (symbol.is(isCopy) && count == 0) ||
                     run > total - count,
                 BadData, headerOffset);
          last = select(symbol.is(isLiteral), symbol.value,
                        select(symbol.is(isCopy), last, U32(0)));
          For(me, run, teamSize, [&](U32 i) { lengths[count + i] = last; });
          count += run;
        });
}

void Inflater::readBlockHeader() {
  constexpr uint32_t stored = 0, fixed = 1, dynamic = 2;
  headerOffset = bits.getOffset();
  headerBit = bits.getBitInByte();
  isLastBlock = bits.read(1);
  U32 type = bits.read(2);
  failIf(type > dynamic, BadData, headerOffset);
  If(type == stored, [&] { readStoredBlock(); });

  Var<U32> numLiterals = 288, numDistances = 32;
  If(type == dynamic, [&] { readCodeLengths(numLiterals, numDistances); });
  If(type == fixed, [&] {
    For(k.localIndex(), lengths.length(), teamSize, [&](U32 i) {
      lengths[i] =
          select(i >= 288, 5,
                 select(i - 144 < 112, 9, select(i - 256 < 24, U32(7), 8)));
    });
  });
  If(type != stored && isRunning(), [&] {
    Bool isValid = literals.build(lengths, {0, numLiterals},
                                  /*mayBeSingle=*/true, getLiteralEntry);
    isValid &= k.assumeUniform(lengths[endOfBlock]) != 0;
    isValid &= distances.build(lengths, {numLiterals, numDistances},
                               /*mayBeSingle=*/true, getDistanceEntry);
    failIf(!isValid, BadData, headerOffset);
    phase = Symbols;
    If(resumeOffset != 0, [&] { bits.seek(resumeOffset - 1, resumeBit); });
    resumeOffset = 0;
  });
}

Token Inflater::peekToken(U32 ahead) const {
  auto [low, high] = bits.peekAhead(ahead);
  Symbol first(low, literals.lookUp(low));
  U32 rest = shiftAcross(low, high, first.size);
  Symbol second(rest, distances.lookUp(rest));
  Bool isMatch = first.is(isCopy) && second.is(isCopy);
  return {select(isMatch, first.size + second.size,
                 select(first.is(isLiteral), first.size, 0)),
          U32(first.is(isLiteral)), first.value,
          select(isMatch, first.value, 0), second.value};
}

void Inflater::readSymbols() {
  TokenFormat format = {12 * teamSize,
                        [&](U32 ahead) { return peekToken(ahead); },
                        [](U32 value) { return U8(value); }};
  U32 history = out.count.get() - windowStart;
  U32 size = writeTokens(k, format, out, out.getLeft(), history);
  bits.skipMany(size);
  // What is left is the end of the block, or a fault.
  If(size == 0, [&] {
    U32 offset = bits.getOffset();
    Symbol symbol = Symbol::read(k, bits, literals);
    Var<Bool> isValid = symbol.is(isLiteral);
    If(symbol.is(isCopy), [&] {
      Symbol distance = Symbol::read(k, bits, distances);
      isValid = distance.is(isCopy) && distance.value <= history;
    });
    failIf(!symbol.is(isEnd), select(isValid, U32(OutputFull), BadData),
           offset);
    endBlock();
  });
}

void Inflater::resume() {
  If(phase == Symbols && isRunning(), [&] {
    resumeOffset = bits.getOffset() + 1;
    resumeBit = bits.getBitInByte();
    bits.seek(headerOffset, headerBit);
    phase = BlockHeader;
  });
}

void Inflater::step() {
  std::vector<emit::Body> phases = getOuterPhases();
  phases.insert(phases.begin(),
                {[&] { readBlockHeader(); }, [&] { readSymbols(); }});
  dispatchPhase(phases);
  // Whatever was made of bits past the end does not count.
  If(bits.getNextByte() - input.start > input.length, [&] {
    code = Truncated;
    place = input.getEnd();
  });
}

void Inflater::finish() {
  failIf(bits.getNextByte() != input.getEnd(), TrailingData,
         bits.getNextByte());
  failIf(true, Success, 0);
}

std::vector<emit::Body> Inflater::getOuterPhases() {
  return {[&] { finish(); }};
}

} // namespace vyre::decompress
