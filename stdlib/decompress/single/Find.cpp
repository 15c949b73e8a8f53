//===- Find.cpp - Guessing where blocks start -----------------------------===//
//
// A header that describes three complete Huffman codes is hardly ever there by
// chance. Each bit of the input is tried with ever dearer tests: the fixed
// fields, 32 places at a time; then the code for the lengths; then the lengths.
// Few places come to the last test, so they are queued, and the invocations
// take it together.
//
//===----------------------------------------------------------------------===//

#include "Segments.h"
#include "vyre/Blocks/Lists.h"

namespace vyre::decompress {

constexpr uint32_t finderSize = 64, longestLengthCode = 7, fieldsInWord = 10;
/// An invocation that has read this many lengths gives up. That costs only
/// speed, and bounds the work on an input that is full of near misses.
constexpr uint32_t maxLengthsRead = 2048;

namespace {
/// For each bit of a length, the symbols of the lengths' code that have it set.
using Planes = std::array<U32, 3>;

/// One invocation's search. A position counts bits from the chunk's start.
class Finder {
public:
  Finder(Bytes data, U32 start) : data(data), start(start) {}

  /// Visits those of the 32 positions from `first` that pass the cheap tests.
  void sift(U32 first, const std::function<void(U32)> &visit) const;
  Bool isDynamicBlock(U32 position);
  /// The first of the 32 at which a stored block may start, or `nowhere`.
  U32 findStoredBlock(U32 first) const;

private:
  U32 peek(U32 position) const {
    U32 offset = (start + position / 8) & ~3U;
    return shiftAcross(data.loadWords<U32>(offset),
                       data.loadWords<U32>(offset + 4), position);
  }
  /// The lengths of the lengths' code, in no useful order, and where they end.
  std::pair<Planes, U32> readLengthCode(U32 position) const;
  Bool hasCompleteCodes(U32 header, U32 first, const Planes &planes);

  Bytes data;
  U32 start;
  Var<U32> numRead;
};
} // namespace

static U32 findSymbolsOfLength(const Planes &planes, uint32_t length) {
  U32 symbols = UINT32_MAX;
  for (uint32_t bit = 0; bit < planes.size(); ++bit)
    symbols &= length >> bit & 1 ? planes[bit] : ~planes[bit];
  return symbols;
}

/// The position of the set bit that has `rank` set bits below it.
static U32 findSetBit(U32 word, U32 rank) {
  U32 position = 0;
  for (uint32_t width = 16; width; width /= 2) {
    U32 count = popCount(word >> position & ((1 << width) - 1));
    position += select(rank >= count, U32(width), 0);
    rank -= select(rank >= count, count, 0);
  }
  return position;
}

/// Gives the symbol at the bottom of `bits`, and the length of its code.
static std::pair<U32, U32> decodeLength(const Planes &planes, U32 bits) {
  U32 rank = 0, size = 0, alike = 0;
  for (uint32_t length = 1; length <= longestLengthCode; ++length) {
    Bool goesOn = size == 0;
    alike = select(goesOn, findSymbolsOfLength(planes, length), alike);
    U32 longer = 2 * rank + (bits >> (length - 1) & 1);
    Bool isFound = longer < popCount(alike);
    rank = select(goesOn, longer - select(isFound, 0, popCount(alike)), rank);
    size = select(goesOn && isFound, length, size);
  }
  return {findSetBit(alike, rank), size};
}

Bool Finder::hasCompleteCodes(U32 header, U32 first, const Planes &planes) {
  constexpr uint32_t whole = 1 << HuffmanCode::maxLength;
  U32 numLiterals = 257 + header / 8 % 32,
      total = numLiterals + 1 + header / 256 % 32;
  // Kraft's sums, times `whole`.
  Var<U32> position = first, count, last, literals, distances;
  Var<Bool> canEnd = false;
  While(
      [&] {
        return count < total && max(literals.get(), distances) <= whole &&
               numRead < maxLengthsRead;
      },
      [&] {
        U32 bits = peek(position);
        auto [symbol, size] = decodeLength(planes, bits);
        U32 numExtra =
            select(symbol < 16, 0, select(symbol == 18, 7, symbol - 14));
        U32 run = select(symbol < 16, 1, select(symbol == 18, U32(11), 3)) +
                  (bits >> size & getLowMask(numExtra));
        last = select(symbol < 16, symbol, select(symbol == 16, last, U32(0)));
        U32 weight = select(last == 0, 0, U32(whole) >> last),
            inFirst = min(run, subtractSaturating(numLiterals, count.get()));
        literals += inFirst * weight;
        distances += (run - inFirst) * weight;
        canEnd = canEnd.get() || (endOfBlock - count < run && last != 0);
        position += size + numExtra;
        count += run;
        numRead += 1;
      });
  return count == total && canEnd.get() && literals == whole &&
         (distances == whole || distances == whole / 2 || distances == 0);
}

std::pair<Planes, U32> Finder::readLengthCode(U32 position) const {
  constexpr uint32_t fixedBits = 17, fieldBottoms = 0x09249249;
  U32 counted = peek(position + fixedBits - 4),
      fieldBits = 3 * (4 + counted % 16);
  U32 low = peek(position + fixedBits) & getLowMask(fieldBits),
      high = peek(position + fixedBits + 3 * fieldsInWord) &
             getLowMask(subtractSaturating(fieldBits, U32(3 * fieldsInWord)));
  Planes mixed;
  for (uint32_t bit = 0; bit < mixed.size(); ++bit)
    mixed[bit] = (low >> bit & fieldBottoms) | (high >> bit & fieldBottoms)
                                                   << 1;
  return {mixed, position + fixedBits + fieldBits};
}

Bool Finder::isDynamicBlock(U32 position) {
  auto [mixed, end] = readLengthCode(position);
  Planes planes;
  for (uint32_t bit = 0; bit < planes.size(); ++bit)
    for (uint32_t i = 0; i < orderOfLengths.size(); ++i)
      planes[bit] |=
          (mixed[bit] >> (i % fieldsInWord * 3 + i / fieldsInWord) & 1)
          << orderOfLengths[i];
  return hasCompleteCodes(peek(position), end, planes);
}

void Finder::sift(U32 first, const std::function<void(U32)> &visit) const {
  U32 low = peek(first), high = peek(first + 32);
  auto getBit = [&](uint32_t ahead) { return shiftAcross(low, high, ahead); };
  auto hasFourOnes = [&](uint32_t ahead) {
    return getBit(ahead) & getBit(ahead + 1) & getBit(ahead + 2) &
           getBit(ahead + 3);
  };
  // The type is 2, and neither count of codes is 30 or 31.
  forEachBit(~getBit(1) & getBit(2) & ~hasFourOnes(4) & ~hasFourOnes(9),
             [&](U32 bit) {
               // The order of the symbols does not matter to Kraft's sum.
               Planes mixed = readLengthCode(first + bit).first;
               U32 sum = 0;
               for (uint32_t length = 1; length <= longestLengthCode; ++length)
                 sum += popCount(findSymbolsOfLength(mixed, length))
                        << (longestLengthCode - length);
               If(sum == 1 << longestLengthCode, [&] { visit(first + bit); });
             });
}

// A stored block that follows another starts a byte. Empty ones, which only
// flush, would hide the block after them.
U32 Finder::findStoredBlock(U32 first) const {
  U32 low = peek(first), high = peek(first + 32), found = nowhere;
  for (uint32_t bit = 0; bit < 32; bit += 8) {
    U32 lengths = bit == 24 ? high : shiftAcross(low, high, bit + 8),
        length = lengths & 0xffff;
    Bool isStored =
        (low >> bit & 0xfe) == 0 && length == ~lengths >> 16 && length != 0;
    found = min(found, select(isStored, first + bit, nowhere));
  }
  return found;
}

/// The workgroup's first likely start in a range, or `nowhere`.
static U32 findStart(Kernel &k, Bytes data, Range range) {
  // About one position in a thousand is queued. To drop some costs only speed.
  constexpr uint32_t bitsPerRound = 1 << 16, queueSize = 256;
  U32 me = k.localIndex(), end = 8 * range.length;
  Finder finder(data, range.start);
  Buffer<U32> note = k.shared<U32>(1), numQueued = k.shared<U32>(1),
              queue = k.shared<U32>(queueSize, uninit);
  auto noteStart = [&](U32 position) {
    If(position < end, [&] { note.atomicMax(0, ~position); });
  };
  Var<U32> found = nowhere, numTaken;
  For(0, end, bitsPerRound, [&](U32 round) {
    For(round + 32 * me, min(round + bitsPerRound, end), 32 * finderSize,
        [&](U32 first) {
          noteStart(finder.findStoredBlock(first));
          finder.sift(first, [&](U32 position) {
            queue[numQueued.atomicAdd(0, 1) - numTaken] = position;
          });
        });
    k.barrier(Ordered::Workgroup);
    U32 total = numQueued[0];
    For(me, min(total - numTaken, queueSize), finderSize, [&](U32 i) {
      If(finder.isDynamicBlock(queue[i]), [&] { noteStart(queue[i]); });
    });
    numTaken = total;
    k.barrier(Ordered::Workgroup);
    found = ~k.assumeUniform(note[0]);
    k.barrier(Ordered::Workgroup);
    If(found != nowhere, [] { Break(); });
  });
  return found;
}

Array<Plan> findSegments(Program &p, const SingleStream &stream,
                         const std::function<Plan()> &getFirst) {
  Array<Plan> plans = p.alloc<Plan>(stream.countChunks(), uninit);
  p.launch({"inflate_find", {finderSize}}, plans.capacity(), [&](Kernel &k) {
    U32 chunk = k.workgroupId(), me = k.localIndex(),
        size = capture(stream.chunkSize);
    If(chunk == 0, [&] {
      If(me == 0, [&] { plans.write()[0] = getFirst(); });
      Return();
    });
    Range range =
        Range{0, stream.data.read().length()}.slice(chunk * size, size);
    U32 found = findStart(k, stream.data.read(), range);
    Cursor cursor = {select(found == nowhere, nowhere, range.start + found / 8),
                     found % 8, Inflater::BlockHeader, 0, 0};
    If(me == 0,
       [&] { plans.write()[chunk] = Plan{cursor, 0, deflateWindow, 0, 1}; });
  });
  return plans;
}

} // namespace vyre::decompress
