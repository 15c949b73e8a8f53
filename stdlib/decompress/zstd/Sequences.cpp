//===- Sequences.cpp - Decoding and copying a block's sequences -----------===//

#include "Zstd.h"

namespace vyre::decompress::zstd {

constexpr uint32_t bitsPerState = 10;
/// A longer sequence ends its step, and goes to the backlog.
constexpr uint32_t longestToken = 1024;
/// No sequence of a step starts later. That bounds the tracing.
constexpr uint32_t lastStart = 2048;

void Zstd::readFirstStates() {
  Bits bits = getBits({at, blockEnd.get() - at});
  progress = bits.findEnd();
  states = 0;
  for (Alphabet alphabet : {LiteralLengths, Offsets, MatchLengths})
    states |= bits.readBack(progress, tables.getLog(alphabet))
              << bitsPerState * alphabet;
  refuseIf(I32(progress.get()) < 0);
  phase = Sequences;
}

/// The values up to 3 choose among the recent distances.
U32 Zstd::chooseDistance(U32 value, Bool hasLiterals) {
  U32 first = *recent[0], second = *recent[1], third = *recent[2];
  U32 choice = value - U32(hasLiterals);
  U32 distance = select(value > 3, value - 3,
                        select(choice < 2, select(choice == 0, first, second),
                               select(choice == 2, third, first - 1)));
  *recent[0] = distance;
  *recent[1] = select(choice == 0, second, first);
  *recent[2] = select(choice < 2, third, second);
  return distance;
}

/// The states say how wide all six fields are, so three loads that do not wait
/// for each other fetch them.
Token Zstd::readSequence(const Bits &bits) {
  auto lookUp = [&](Alphabet alphabet) {
    return tables.lookUp(alphabet, (states >> bitsPerState * alphabet) %
                                       (1 << bitsPerState));
  };
  FseState run = lookUp(LiteralLengths), offset = lookUp(Offsets),
           match = lookUp(MatchLengths);
  U32 value = tables.getBaseline(Offsets, offset) +
              bits.readBack(progress, offset.countValueBits());

  progress -= match.countValueBits() + run.countValueBits();
  U32 fields = bits.peek(progress);
  auto take = [&](U32 width) {
    U32 field = fields & ((U32(1) << width) - 1);
    fields >>= width;
    return field;
  };
  U32 runLength =
      tables.getBaseline(LiteralLengths, run) + take(run.countValueBits());
  U32 length =
      tables.getBaseline(MatchLengths, match) + take(match.countValueBits());

  numSequences -= 1;
  progress -= select(numSequences == 0, 0,
                     run.countStateBits() + match.countStateBits() +
                         offset.countStateBits());
  fields = bits.peek(progress);
  U32 next = 0;
  for (const auto &[alphabet, state] :
       {std::pair(Offsets, offset), std::pair(MatchLengths, match),
        std::pair(LiteralLengths, run)})
    next |= (state.getBase() + take(state.countStateBits()))
            << bitsPerState * alphabet;
  states = next;
  return {0, runLength, 0, length, chooseDistance(value, runLength != 0)};
}

/// Until a frame is longer than its window, all of the dictionary is in reach.
Bool Zstd::isWithinReach(U32 distance, U32 offset) const {
  U32 own = offset - windowStart, reach = min(own, windowSize.get());
  if (dictionary)
    reach =
        addSaturating(reach, select(own <= windowSize,
                                    dictionary->length() - dictionaryStart, 0));
  return distance - 1 < min(reach, 1U << 31);
}

namespace {
struct Sequence {
  /// In the step's output, and among its literals.
  U32 start, literalsBefore;
  U32 numLiterals, length, distance;
  VYRE_FIELDS(Sequence, start, literalsBefore, numLiterals, length, distance)

  U32 getSize() const { return numLiterals + length; }
};
} // namespace

void Zstd::readSequences() {
  constexpr uint32_t faultWord = 4 * workgroupSize;
  U32 me = k.localIndex();
  Bits bits = getBits({at, blockEnd.get() - at});
  Var<Sequence> own, latest;
  Var<U32> count, total, numTaken;
  Loop([&] {
    Token token = readSequence(bits);
    latest = Sequence{total, numTaken, token.numLiterals, token.length,
                      token.distance};
    own = select(me == count, latest.get(), own.get());
    count += 1;
    total += latest.get().getSize();
    numTaken += token.numLiterals;
    If(count == workgroupSize || numSequences == 0 || total > lastStart ||
           latest.get().getSize() > longestToken,
       [] { Break(); });
  });
  If(me == 0, [&] { scratch[faultWord] = 0; });
  k.barrier(Ordered::Workgroup);

  Sequence mine = own, last = latest;
  Bool isUsed = me < count;
  placeToken(k, scratch,
             {0, mine.numLiterals, nextLiteral + mine.literalsBefore,
              mine.length, mine.distance},
             select(isUsed, mine.start, total));
  If(isUsed && !isWithinReach(mine.distance,
                              out.count + mine.start + mine.numLiterals),
     [&] { scratch.atomicOr(faultWord, 1); });
  k.barrier(Ordered::Workgroup);
  refuseIf(k.assumeUniform(scratch[faultWord]) != 0 ||
           numTaken > numLiterals.get() ||
           select(numSequences == 0, progress != 0, I32(progress.get()) < 0));
  needRoom(total);

  If(isRunning(), [&] {
    Bool isLong = last.getSize() > longestToken;
    copyTokens(k, scratch, out.readInput, out,
               select(isLong, last.start, total));
    If(isLong, [&] {
      out.copyInput(nextLiteral + last.literalsBefore, last.numLiterals);
      out.copyMatch(last.distance, last.length);
    });
  });
  nextLiteral += numTaken;
  numLiterals -= numTaken;
  If(numSequences == 0, [&] { phase = LastLiterals; });
}

void Zstd::copyLastLiterals() {
  needRoom(numLiterals);
  If(isRunning(), [&] { out.copyInput(nextLiteral, numLiterals); });
  phase = BlockEnd;
}

} // namespace vyre::decompress::zstd
