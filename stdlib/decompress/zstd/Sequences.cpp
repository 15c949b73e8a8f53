//===- Sequences.cpp - Decoding and copying a block's sequences -----------===//

#include "Zstd.h"
#include "vyre/Blocks/Lists.h"

namespace vyre::decompress::zstd {

constexpr uint32_t bitsPerState = 10;
/// A longer sequence ends its step, and goes to the backlog.
constexpr uint32_t longestToken = 1024;
/// A sequence has at most 89 bits.
constexpr uint32_t numStagedWords = 3 * workgroupSize;

namespace {
/// The words of the scratch that follow the tokens'.
enum Word : uint32_t {
  /// For each sequence, its distance, or its choice among the recent ones.
  FirstOffset = tokenScratchWords,
  /// A bit for each sequence that makes such a choice.
  Repeats = FirstOffset + workgroupSize,
  IsTooFar,
  /// The invocation that has the step's last sequence, and five words of
  /// that sequence, which `copySequences` names.
  LastOwner,
  LastSequence,
  FirstRun = LastSequence + 5
};
static_assert(FirstRun + workgroupSize <= LiteralCode::scratchWords);
} // namespace

void Zstd::readFirstStates() {
  Bits bits = getBits({at, blockEnd.get() - at});
  progress = bits.findEnd();
  U32 first = 0;
  for (Alphabet alphabet : {LiteralLengths, Offsets, MatchLengths})
    first |= bits.readBack(progress, tables.getLog(alphabet))
             << bitsPerState * alphabet;
  If(k.localIndex() == 0, [&] { states[0] = first; });
  refuseIf(I32(progress.get()) < 0);
  phase = Sequences;
}

namespace {
/// The states of a sequence, which say how wide its fields are.
struct SequenceStates {
  SequenceStates(const FseTables &tables, U32 states)
      : run(lookUp(tables, states, LiteralLengths)),
        offset(lookUp(tables, states, Offsets)),
        match(lookUp(tables, states, MatchLengths)) {}

  static FseState lookUp(const FseTables &tables, U32 states,
                         Alphabet alphabet) {
    return tables.lookUp(alphabet, (states >> bitsPerState * alphabet) %
                                       (1 << bitsPerState));
  }

  FseState run, offset, match;
};

/// Where in the chain of states a sequence is.
struct Link {
  U32 states, position;
  VYRE_FIELDS(Link, states, position)
};

/// A sequence as it is stored, before its offset is made a distance.
struct Fields {
  U32 numLiterals, length, offset;
};
} // namespace

static U32 takeBits(U32 &bits, U32 width) {
  U32 field = bits & ((U32(1) << width) - 1);
  bits >>= width;
  return field;
}

/// The last sequence has no bits for further states.
static Link skipSequence(const FseTables &tables, const Bits &bits, Link link,
                         Bool isLast) {
  auto [run, offset, match] = SequenceStates(tables, link.states);
  U32 position = link.position -
                 (run.countValueBits() + offset.countValueBits() +
                  match.countValueBits()) -
                 select(isLast, 0,
                        run.countStateBits() + match.countStateBits() +
                            offset.countStateBits());
  U32 fields = bits.peek(position), next = 0;
  for (const auto &[alphabet, state] :
       {std::pair(Offsets, offset), std::pair(MatchLengths, match),
        std::pair(LiteralLengths, run)})
    next |= (state.getBase() + takeBits(fields, state.countStateBits()))
            << bitsPerState * alphabet;
  return {next, position};
}

static Fields readFields(const FseTables &tables, const Bits &bits, Link link) {
  auto [run, offset, match] = SequenceStates(tables, link.states);
  U32 position = link.position - offset.countValueBits();
  U32 lengths =
      bits.peek(position - match.countValueBits() - run.countValueBits());
  U32 numLiterals = tables.getBaseline(LiteralLengths, run) +
                    takeBits(lengths, run.countValueBits());
  return {numLiterals,
          tables.getBaseline(MatchLengths, match) +
              takeBits(lengths, match.countValueBits()),
          tables.getBaseline(Offsets, offset) +
              bits.peek(position, offset.countValueBits())};
}

/// Until a frame is longer than its window, all of the dictionary is in reach.
Bool Zstd::isWithinReach(U32 distance, U32 offset) const {
  U32 own = offset - windowStart, reach = min(own, windowSize.get());
  if (dictionary)
    reach = addSaturating(reach,
                          select(own <= windowSize,
                                 dictionary->length() - dictionaryStart[0], 0));
  return distance - 1 < min(reach, 1U << 31);
}

/// Copies to the scratch all the bits that a step's sequences may have.
Bits Zstd::stageBits() {
  Bits bits = getBits({at, blockEnd.get() - at});
  U32 first = bits.locateWord(progress) - 4 * (numStagedWords - 2);
  std::vector<U32> words;
  for (uint32_t row = 0; row < numStagedWords; row += workgroupSize)
    words.push_back(bits.load(first + 4 * (row + k.localIndex())));
  for (uint32_t row = 0; row < words.size(); ++row)
    scratch[row * workgroupSize + k.localIndex()] = words[row];
  bits.load = [this, first](U32 offset) {
    return scratch[min((offset - first) / 4, numStagedWords - 1)].get();
  };
  return bits;
}

/// Gives the distance of the invocation's sequence, and updates `recent` for
/// the first `count` sequences. The loop visits only the sequences that repeat
/// a recent distance, since the others state their own.
U32 Zstd::resolveDistances(U32 count) {
  U32 me = k.localIndex();
  Var<U32> own = scratch[FirstOffset + me].get(), done;
  std::array<Var<U32>, numRecent> latest;
  for (uint32_t age = 0; age < numRecent; ++age)
    latest[age] = recent[age].get();
  k.barrier(Ordered::Workgroup);
  auto advanceTo = [&](U32 next) {
    U32 gap = next - done;
    for (uint32_t age = numRecent; age-- > 0;) {
      U32 distance =
          scratch[FirstOffset + subtractSaturating(next, U32(age + 1))];
      for (uint32_t shift = 0; shift <= age; ++shift)
        distance = select(gap == shift, latest[age - shift].get(), distance);
      latest[age] = distance;
    }
    done = next + 1;
  };
  forEachBit(
      k.assumeUniform(scratch[Repeats]) & getLowMask(count), [&](U32 which) {
        advanceTo(which);
        U32 first = latest[0], second = latest[1], third = latest[2],
            choice = scratch[FirstOffset + which];
        latest[0] = select(choice < 2, select(choice == 0, first, second),
                           select(choice == 2, third, first - 1));
        latest[1] = select(choice == 0, second, first);
        latest[2] = select(choice < 2, third, second);
        own = select(me == which, latest[0].get(), own);
      });
  advanceTo(count);
  If(me == 0, [&] {
    recent.store(0,
                 std::array<U32, numRecent>{latest[0], latest[1], latest[2]});
  });
  return own;
}

/// Only the chain of states is followed by every invocation. Each then reads
/// the fields of one sequence.
void Zstd::readSequences() {
  U32 me = k.localIndex(), numRead = min(numSequences.get(), workgroupSize);
  Bits bits = stageBits();
  If(me == 0,
     [&] { scratch.store(Repeats, std::array{U32(0), U32(0), numRead - 1}); });
  PrefixSums sizes(k), runs(k);
  k.barrier(Ordered::Workgroup);

  Var<Link> link = Link{states[0], progress};
  For(1, min(me + 1, numRead),
      [&](U32) { link = skipSequence(tables, bits, link, false); });
  auto [run, length, offset] = readFields(tables, bits, link);
  Link next = skipSequence(tables, bits, link, me + 1 == numSequences);
  // The offsets up to 3 choose among the recent distances.
  scratch[FirstOffset + me] = offset - select(offset > 3, 3, U32(run != 0));
  If(offset <= 3, [&] { scratch.atomicOr(Repeats, U32(1) << me); });
  U32 size = run + length,
      start = sizes.sumBefore(size, scratch, numStagedWords);
  If(start + size > lastTokenStart || size > longestToken,
     [&] { scratch.atomicMin(LastOwner, me); });
  U32 firstLiteral = nextLiteral + runs.sumBefore(run, scratch, FirstRun);

  U32 count = k.assumeUniform(scratch[LastOwner]) + 1,
      distance = resolveDistances(count);
  placeToken(k, scratch, {0, run, firstLiteral, length, distance}, start);
  If(me < count && !isWithinReach(distance, out.count + start + run),
     [&] { scratch.atomicOr(IsTooFar, 1); });
  If(me + 1 == count, [&] {
    scratch.store(LastSequence,
                  std::array{start, firstLiteral, run, length, next.position});
    states[0] = next.states;
  });
  k.barrier(Ordered::Workgroup);
  numSequences -= count;
  copySequences();
}

void Zstd::copySequences() {
  auto read = [&](uint32_t i) {
    return k.assumeUniform(scratch[LastSequence + i]);
  };
  U32 start = read(0), firstLiteral = read(1), run = read(2), length = read(3);
  progress = read(4);
  U32 total = start + run + length, numTaken = firstLiteral + run - nextLiteral;
  refuseIf(k.assumeUniform(scratch[IsTooFar]) != 0 ||
           numTaken > numLiterals.get() ||
           select(numSequences == 0, progress != 0, I32(progress.get()) < 0));
  needRoom(total);

  If(isRunning(), [&] {
    Bool isLong = run + length > longestToken;
    copyTokens(k, scratch, out.readInput, out, select(isLong, start, total));
    If(isLong, [&] {
      out.copyInput(firstLiteral, run);
      out.copyMatch(k.assumeUniform(recent[0]), length);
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
