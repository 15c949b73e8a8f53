//===- Inflate.cpp - DEFLATE (RFC 1951) -----------------------------------===//

#include "Inflate.h"
#include "vyre/Blocks/Lists.h"

namespace vyre::decompress {

/// A Huffman entry holds, from the bottom up, its code's length, a kind and a
/// byte. A kind from 1 to 14 is a match's length or distance: the byte has its
/// high bits, and `kind - 1` extra bits from the stream are its low ones.
enum Kind : uint32_t { Special = 0, Literal = 15 };
constexpr uint32_t minLength = 3;

static U32 makeEntry(U32 kind, U32 byte) { return byte << 8 | kind << 4; }
static U32 makeNumber(U32 highBits, U32 numExtra) {
  return makeEntry(numExtra + 1, highBits);
}

/// Of the special entries, only the end of a block has a byte other than 0.
static U32 getLiteralEntry(U32 symbol) {
  U32 i = symbol - (endOfBlock + 1);
  U32 length =
      select(symbol == maxLiterals - 1, makeNumber(258 - minLength, 0),
             makeNumber(select(i < 4, i, 4 + i % 4), max(i / 4, 1) - 1));
  return select(symbol < endOfBlock, makeEntry(Literal, symbol),
                select(symbol == endOfBlock, makeEntry(Special, 1),
                       select(symbol < maxLiterals, length, 0)));
}

static U32 getDistanceEntry(U32 symbol) {
  return select(symbol < maxDistances,
                makeNumber(select(symbol < 2, symbol, 2 + symbol % 2),
                           max(symbol / 2, 1) - 1),
                0);
}

namespace {
struct Symbol {
  Symbol(U32 bits, U32 entry) : kind(entry / 16 % 16) {
    U32 length = entry % 16, numExtra = select(isNumber(), kind - 1, 0);
    value = entry >> 8 << numExtra | (bits >> length & getLowMask(numExtra));
    size = length + numExtra;
  }
  /// The whole workgroup reads the next symbol.
  static Symbol read(Kernel &k, BitReader &bits, const HuffmanCode &code) {
    Symbol symbol(bits.peek(), k.assumeUniform(code.lookUp(bits.peek())));
    bits.skip(symbol.size);
    return symbol;
  }
  Bool isLiteral() const { return kind == Literal; }
  Bool isNumber() const { return kind - 1 < Literal - 1; }
  Bool isEnd() const { return kind == Special && value != 0; }

  U32 kind, value, size;
};
} // namespace

void Inflater::endBlock() {
  Bool isLast = (U32(data[headerOffset]) >> headerBit) % 2 != 0;
  phase = select(isLast, U32(AfterLastBlock), BlockHeader);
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
  constexpr auto order = orderOfLengths;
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
  failIf(
      !distances.build(lengths, {0, order.size()}, /*mayBeSingle=*/false,
                       [](U32 symbol) { return makeEntry(Literal, symbol); }),
      BadData, headerOffset);

  Var<U32> count, last;
  While([&] { return count < total && isRunning(); },
        [&] {
          Symbol symbol = Symbol::read(k, bits, distances);
          // 16 repeats the last length, and 17 and 18 are runs of zeros.
          U32 value = symbol.value;
          Var<U32> run = 1;
          If(value >= 16, [&] {
            run = select(value == 18, U32(11), 3) +
                  bits.read(select(value == 18, 7, value - 14));
          });
          failIf(!symbol.isLiteral() || (value == 16 && count == 0) ||
                     run > total - count,
                 BadData, headerOffset);
          last = select(value < 16, value, select(value == 16, last, U32(0)));
          For(me, run, workgroupSize,
              [&](U32 i) { lengths[count + i] = last; });
          count += run;
        });
}

void Inflater::readBlockHeader() {
  constexpr uint32_t stored = 0, fixed = 1, dynamic = 2;
  headerOffset = bits.getOffset();
  headerBit = bits.getBitInByte();
  U32 type = bits.read(3) / 2;
  failIf(type > dynamic, BadData, headerOffset);
  If(type == stored, [&] { readStoredBlock(); });

  Var<U32> numLiterals = 288, numDistances = 32;
  If(type == dynamic, [&] { readCodeLengths(numLiterals, numDistances); });
  If(type == fixed, [&] {
    For(k.localIndex(), numLengths, workgroupSize, [&](U32 i) {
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
  Symbol second(rest, distances.lookUp(select(first.isNumber(), rest, 0)));
  Bool isMatch = first.isNumber() && second.isNumber();
  return {select(isMatch, first.size + second.size,
                 select(first.isLiteral(), first.size, 0)),
          U32(first.isLiteral()), first.value,
          select(isMatch, minLength + first.value, 0), 1 + second.value};
}

// A token has at most 48 bits, so one peek serves the whole row. Long codes are
// left to the end, when all the lanes that have met one search together.
void Inflater::measureRow(const TakeSize &take) const {
  constexpr uint32_t rowLength = numLengths / workgroupSize;
  U32 first = k.localIndex() * rowLength;
  std::pair<U32, U32> window = bits.peekAhead(first);
  auto measure = [&](U32 i, const auto &lookUp) {
    auto [low, high] = window;
    U32 entry = lookUp(literals, shiftAcross(low, high, i), true);
    Bool isMatch = entry / 16 % 16 != Literal;
    U32 size = entry % 16 + select(isMatch, (entry / 16 - 1) % 16, 0);
    U32 distance =
        lookUp(distances, U32(joinWords(low, high) >> (i + size)), isMatch);
    take(first + i,
         size + select(isMatch, distance % 16 + (distance / 16 - 1) % 16, 0));
  };
  Var<U32> haveLongCodes;
  For(0, rowLength, [&](U32 i) {
    measure(i, [&](const HuffmanCode &code, U32 word, Bool isUsed) {
      U32 entry = code.lookUpIfShort(word);
      haveLongCodes |= U32(isUsed && entry == 0) << i;
      return entry;
    });
  });
  forEachBit(haveLongCodes, [&](U32 i) {
    measure(i, [](const HuffmanCode &code, U32 word, Bool isUsed) {
      return code.lookUp(select(isUsed, word, 0));
    });
  });
}

void Inflater::readSymbols() {
  TokenFormat format = {numLengths, /*scratch=*/lengths,
                        [&](U32 ahead) { return peekToken(ahead); },
                        [](U32 value) { return U8(value); },
                        std::bind_front(&Inflater::measureRow, this)};
  U32 history = out.count.get() - windowStart;
  U32 size = writeTokens(k, format, out, out.getLeft(), history);
  bits.skipMany(size);
  // No token was written, so the next symbol ends the block or is a fault.
  If(size == 0, [&] {
    U32 offset = bits.getOffset();
    Symbol symbol = Symbol::read(k, bits, literals);
    Var<Bool> isValid = symbol.isLiteral();
    If(symbol.isNumber(), [&] {
      Symbol distance = Symbol::read(k, bits, distances);
      isValid = distance.isNumber() && distance.value < history;
    });
    failIf(!symbol.isEnd(), select(isValid, U32(OutputFull), BadData), offset);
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
  // If the step read past the end of the input, the stream is truncated,
  // whatever else the step concluded.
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
