//===- JaroWinkler.cpp - vyre.string.jaro_winkler -------------------------===//
//
// An invocation matches a short pair with a bit for each byte. In a long pair,
// the bytes of one value are matched apart from all others, so a workgroup
// gives each value an invocation.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "Pairs.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::string {

constexpr uint32_t maxShortLength = 64, workgroupSize = 256, maxPrefix = 4;

namespace {
struct Comparison {
  /// How far apart two bytes may be and still match.
  U32 getReach() const {
    return max(max(pair.lengthA, pair.lengthB) / 2, 1) - 1;
  }
  U32 getA(U32 i) const { return U32(pairs.readA()[pair.startA + i]); }
  U32 getB(U32 j) const { return U32(pairs.readB()[pair.startB + j]); }

  using IsMatched = std::function<Bool(U32)>;
  F32 score(const IsMatched &isMatchedInA, const IsMatched &isMatchedInB) const;
  F32 scoreShort() const;
  /// Calls `match` for the bytes of one value.
  void matchValue(U32 value,
                  const std::function<void(U32 i, U32 j)> &match) const;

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
} // namespace

F32 Comparison::score(const IsMatched &isMatchedInA,
                      const IsMatched &isMatchedInB) const {
  Var<U32> i, j, numMatched, numCrossed;
  While([&] { return i < pair.lengthA && j < pair.lengthB; },
        [&] {
          Bool inA = isMatchedInA(i), inB = isMatchedInB(j);
          numMatched += U32(inA && inB);
          numCrossed += U32(inA && inB && getA(i) != getB(j));
          i += U32(!inA || inB);
          j += U32(!inB || inA);
        });
  U32 m = numMatched, inOrder = m - numCrossed / 2;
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
  return score([&](U32 i) { return (inA.get() >> i & 1) != 0; },
               [&](U32 j) { return (inB.get() >> j & 1) != 0; });
}

void Comparison::matchValue(U32 value,
                            const std::function<void(U32, U32)> &match) const {
  Var<U32> i, j;
  While([&] { return i < pair.lengthA && j < pair.lengthB; },
        [&] {
          Bool inA = getA(i) == value, inB = getB(j) == value;
          Bool isNear = absDiff(i.get(), j.get()) <= getReach(),
               isAFirst = i.get() < j;
          If(inA && inB && isNear, [&] { match(i, j); });
          i += U32(!inA || (inB && (isNear || isAFirst)));
          j += U32(!inB || (inA && (isNear || !isAFirst)));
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

  // A string that every pair has needs flags for each workgroup.
  U64 numWorkgroups = min(queue.pairs.capacity(),
                          pairs.isABatch && pairs.isBBatch ? 2048 : 128);
  Array<U32> wordsA = e.alloc<U32>(
      countBlocks(pairs.a) * (pairs.isABatch ? 1 : numWorkgroups), uninit);
  Array<U32> wordsB = e.alloc<U32>(
      countBlocks(pairs.b) * (pairs.isBBatch ? 1 : numWorkgroups), uninit);
  e.launch({"jaro_long", {workgroupSize}}, numWorkgroups, [&](Kernel &k) {
    queue.forEach(k, [&](const Pair &pair) {
      auto open = [&](Array<U32> &words, bool isBatch, const Range &string) {
        Flags flags = {words.write(),
                       isBatch ? locateBlocks(string.start, pair.index)
                               : k.workgroupId() * (string.length / 32 + 1)};
        flags.clear(k, string.length);
        return flags;
      };
      Flags inA = open(wordsA, pairs.isABatch, pair.getA()),
            inB = open(wordsB, pairs.isBBatch, pair.getB());
      Comparison comparison = {pairs, pair};
      k.barrier();
      comparison.matchValue(k.localIndex(), [&](U32 i, U32 j) {
        inA.set(i);
        inB.set(j);
      });
      k.barrier();
      If(k.localIndex() == 0,
         [&] { scores.write()[pair.index] = comparison.score(inA, inB); });
      k.barrier();
    });
  });
  pairs.replaceWith(scores);
}

} // namespace vyre::string
