//===- JaroWinkler.cpp - vyre.string.jaro_winkler -------------------------===//
//
// An invocation matches a short pair with a bit for each byte. In a long pair,
// bytes of different values never compete for a match, so a workgroup gives
// each of the 256 values an invocation. It takes a bounded number of steps in
// each dispatch, so that no driver's watchdog ends it.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "Pairs.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::string {

constexpr uint32_t maxShortLength = 64, workgroupSize = 256, maxPrefix = 4;
constexpr uint32_t stepsPerDispatch = 1 << 13;

namespace {
/// A pass over both strings. Each move advances in one of them at least.
struct Pass {
  U32 i, j, numMatched, numCrossed;
  VYRE_FIELDS(Pass, i, j, numMatched, numCrossed)
};

struct Comparison {
  /// How far apart two bytes may be and still match.
  U32 getReach() const {
    return max(max(pair.lengthA, pair.lengthB) / 2, 1) - 1;
  }
  U32 getA(U32 i) const { return U32(pairs.readA()[pair.startA + i]); }
  U32 getB(U32 j) const { return U32(pairs.readB()[pair.startB + j]); }

  /// Takes a pass up to `numMoves` further.
  Pass advance(const Pass &from, U32 numMoves,
               const std::function<void(Pass &)> &move) const;
  /// Calls `match` for the bytes of one value.
  Pass matchValue(const Pass &from, U32 numMoves, U32 value,
                  const std::function<void(U32 i, U32 j)> &match) const;
  using IsMatched = std::function<Bool(U32)>;
  Pass countMatches(const Pass &from, U32 numMoves,
                    const IsMatched &isMatchedInA,
                    const IsMatched &isMatchedInB) const;
  F32 score(const Pass &counted) const;
  F32 scoreShort() const;

  const Pairs &pairs;
  Pair pair;
};

/// A bit for each byte of one side's string, in scratch.
struct Flags {
  void clear(Kernel &k, U32 length) const {
    For(k.localIndex(), divideCeil(length, 32), workgroupSize,
        [&](U32 i) { words[first + i] = 0; });
  }
  void set(U32 i) const { words.atomicOr(first + i / 32, U32(1) << i); }
  Bool operator()(U32 i) const { return (words[first + i / 32] >> i & 1) != 0; }

  Buffer<U32> words;
  U32 first;
};

/// What an invocation keeps between dispatches. A workgroup makes two passes
/// for each of its pairs, and agrees on `numPasses` and `numSteps`.
struct Progress {
  U32 numPasses, numSteps;
  Pass pass;
  VYRE_FIELDS(Progress, numPasses, numSteps, pass)
};

class LongPairs {
public:
  LongPairs(Expansion &e, const Pairs &pairs, const Pairs::Queue &queue,
            Array<F32> &scores)
      : pairs(pairs), queue(queue), scores(scores),
        numWorkgroups(min(queue.pairs.capacity(),
                          pairs.isABatch && pairs.isBBatch ? 1024 : 128)),
        firstOfB(countWords(pairs.a, pairs.isABatch)),
        words(e.alloc<U32>(countWords(pairs.a, pairs.isABatch) +
                               countWords(pairs.b, pairs.isBBatch),
                           uninit)) {}

  void run(Expansion &e);

private:
  /// The words of flags for one side. If that side is one string for all pairs,
  /// each workgroup needs its own copy.
  U64 countWords(const Records &side, bool isBatch) const {
    return countBlocks(side) * (isBatch ? 1 : numWorkgroups);
  }
  /// Goes on with one pass, and takes its steps from `budget`.
  Progress advance(Kernel &k, const Pair &pair, const Progress &from,
                   Var<U32> &budget);

  const Pairs &pairs;
  const Pairs::Queue &queue;
  Array<F32> &scores;
  U64 numWorkgroups;
  /// Both sides' flags share `words`, or the kernel would bind more buffers
  /// than `portable` allows.
  U32 firstOfB;
  Array<U32> words;
};
} // namespace

Pass Comparison::advance(const Pass &from, U32 numMoves,
                         const std::function<void(Pass &)> &move) const {
  Var<Pass> state = from;
  For(0, numMoves, [&](U32) {
    Pass pass = state;
    If(pass.i >= pair.lengthA || pass.j >= pair.lengthB, [] { Break(); });
    move(pass);
    state = pass;
  });
  return state;
}

Pass Comparison::matchValue(const Pass &from, U32 numMoves, U32 value,
                            const std::function<void(U32, U32)> &match) const {
  return advance(from, numMoves, [&](Pass &at) {
    Bool inA = getA(at.i) == value, inB = getB(at.j) == value;
    Bool isNear = absDiff(at.i, at.j) <= getReach(), isAFirst = at.i < at.j;
    If(inA && inB && isNear, [&] { match(at.i, at.j); });
    at.i += U32(!inA || (inB && (isNear || isAFirst)));
    at.j += U32(!inB || (inA && (isNear || !isAFirst)));
  });
}

Pass Comparison::countMatches(const Pass &from, U32 numMoves,
                              const IsMatched &isMatchedInA,
                              const IsMatched &isMatchedInB) const {
  return advance(from, numMoves, [&](Pass &at) {
    Bool inA = isMatchedInA(at.i), inB = isMatchedInB(at.j);
    at.numMatched += U32(inA && inB);
    at.numCrossed += U32(inA && inB && getA(at.i) != getB(at.j));
    at.i += U32(!inA || inB);
    at.j += U32(!inB || inA);
  });
}

F32 Comparison::score(const Pass &counted) const {
  U32 m = counted.numMatched, inOrder = m - counted.numCrossed / 2;
  F32 jaro = (F32(m) / F32(pair.lengthA) + F32(m) / F32(pair.lengthB) +
              F32(inOrder) / F32(m)) /
             3;

  // Where it can, the threshold is tested exactly, so that devices agree.
  U64 wide(m), product = U64(pair.lengthA) * U64(pair.lengthB);
  U64 sum =
      wide * wide * U64(pair.lengthA + pair.lengthB) + U64(inOrder) * product;
  Bool isClose = select(max(pair.lengthA, pair.lengthB) < 1 << 19,
                        10 * sum > 21 * wide * product, jaro > 0.7F);
  U32 difference = loadUnaligned(pairs.readA(), pair.startA) ^
                   loadUnaligned(pairs.readB(), pair.startB);
  U32 prefix = min(min(trailingZeros(difference) / 8, maxPrefix),
                   min(pair.lengthA, pair.lengthB));
  F32 bonus = select(isClose, F32(prefix) * 0.1F * (1 - jaro), 0);
  return select(inOrder == pair.lengthA && inOrder == pair.lengthB, 1,
                select(m == 0, 0, jaro + bonus));
}

F32 Comparison::scoreShort() const {
  Planes b([&](U32 offset) {
    return loadUnaligned(pairs.readB(), pair.startB + offset);
  });
  Var<U64> inA, inB;
  For(0, pair.lengthA, [&](U32 i) {
    U64 window = getLowMask(U64(min(i + getReach() + 1, pair.lengthB))) &
                 ~getLowMask(U64(subtractSaturating(i, getReach())));
    U64 free = b.find(getA(i)) & window & ~inB.get();
    inA |= U64(free != 0) << i;
    inB |= free & -free;
  });
  return score(countMatches(
      Pass(), 2 * maxShortLength,
      [&](U32 i) { return (inA.get() >> i & 1) != 0; },
      [&](U32 j) { return (inB.get() >> j & 1) != 0; }));
}

// A step is two moves, so a pass takes as many steps as the longer string has
// bytes.
Progress LongPairs::advance(Kernel &k, const Pair &pair, const Progress &from,
                            Var<U32> &budget) {
  auto locate = [&](bool isBatch, const Range &string) {
    return isBatch ? locateBlocks(string.start, pair.index)
                   : k.workgroupId() * (string.length / 32 + 1);
  };
  Flags inA = {words.write(), locate(pairs.isABatch, pair.getA())},
        inB = {words.write(),
               capture(firstOfB) + locate(pairs.isBBatch, pair.getB())};
  Bool isMatching = from.numPasses % 2 == 0;
  If(isMatching && from.numSteps == 0, [&] {
    inA.clear(k, pair.lengthA);
    inB.clear(k, pair.lengthB);
  });
  k.barrier();

  U32 stepsLeft = max(pair.lengthA, pair.lengthB) - from.numSteps;
  U32 numSteps = min(stepsLeft, budget.get());
  budget -= numSteps;
  Comparison comparison = {pairs, pair};
  Var<Pass> pass = from.pass;
  If(isMatching, [&] {
    pass = comparison.matchValue(pass, 2 * numSteps, k.localIndex(),
                                 [&](U32 i, U32 j) {
                                   inA.set(i);
                                   inB.set(j);
                                 });
  });
  If(!isMatching && k.localIndex() == 0, [&] {
    pass = comparison.countMatches(pass, 2 * numSteps, inA, inB);
    // The score that is written last is of the whole pass.
    scores.write()[pair.index] = comparison.score(pass);
  });
  k.barrier();
  return select(numSteps == stepsLeft, Progress{from.numPasses + 1, 0, Pass()},
                Progress{from.numPasses, from.numSteps + numSteps, pass});
}

void LongPairs::run(Expansion &e) {
  Array<Progress> saved = e.alloc<Progress>(numWorkgroups * workgroupSize);
  Array<U32> isBusy = e.alloc<U32>(1);
  auto goOn = [&](Kernel &k) {
    Var<Progress> progress = saved.write()[k.globalId()];
    Var<U32> budget = stepsPerDispatch;
    auto getPlace = [&] {
      return k.workgroupId() + progress.get().numPasses / 2 * k.numWorkgroups();
    };
    auto hasWork = [&] { return getPlace() < queue.count.read()[0]; };
    While([&] { return k.assumeUniform(hasWork() && budget != 0); },
          [&] {
            progress =
                advance(k, queue.pairs.read()[getPlace()], progress, budget);
          });
    saved.write()[k.globalId()] = progress;
    If(hasWork() && k.localIndex() == 0,
       [&] { isBusy.write().atomicOr(0, 1); });
  };
  e.repeat(UINT64_MAX, {{scores, words, saved, isBusy}, &isBusy}, [&](U64) {
    isBusy = e.alloc<U32>(1);
    e.launch({"jaro_long", {workgroupSize}}, numWorkgroups, goOn);
  });
}

void expandJaroWinkler(Expansion &e) {
  Pairs pairs(e);
  Array<F32> scores = e.alloc<F32>(pairs.capacity(), uninit);
  auto scoreIfShort = [&](Kernel &, const Pair &pair, Bool isQueued) {
    If(!isQueued, [&] {
      scores.write()[pair.index] = Comparison{pairs, pair}.scoreShort();
    });
  };
  Pairs::Queue queue =
      pairs.forEach("jaro_short", maxShortLength, scoreIfShort);
  LongPairs(e, pairs, queue, scores).run(e);
  pairs.replaceWith(scores);
}

} // namespace vyre::string
