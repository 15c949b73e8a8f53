//===- Tokens.cpp - Decoding many tokens at once --------------------------===//
//
// Where a token starts depends on all the tokens before it, so the workgroup
// speculatively measures one at every position. Following the chain of real
// ones then takes one lookup for each. Each byte of their output is traced back
// through the matches, to a literal or to a byte that is already in memory, so
// no copy waits for another.
//
//===----------------------------------------------------------------------===//

#include "Tokens.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::decompress {

namespace {
/// The scratch has these rows. Offsets count from the start of the step's
/// output.
enum Row : uint32_t {
  /// A word for each token. Adding a literal's offset to the literal base gives
  /// the literal's number.
  Starts,
  MatchStarts,
  Distances,
  LiteralBases,
  /// A word for each 32 bytes: the token that has the first, and a bit for each
  /// later byte that starts a token.
  Owners,
  StartBits
};

struct Origin {
  Bool isLiteral;
  /// The literal's number; or else the byte's offset, which is negative.
  U32 index;
};
} // namespace

static U32 locate(U32 row, U32 column) {
  return row * workgroupSize + column % workgroupSize;
}

void placeToken(Kernel &k, Buffer<U32> scratch, const Token &token, U32 start) {
  U32 me = k.localIndex();
  scratch[locate(Starts, me)] = start;
  scratch[locate(MatchStarts, me)] = start + token.numLiterals;
  scratch[locate(Distances, me)] = token.distance;
  scratch[locate(LiteralBases, me)] = token.firstLiteral - start;
  scratch[locate(StartBits, me)] = 0;
}

static void indexTokens(Kernel &k, Buffer<U32> scratch) {
  U32 me = k.localIndex(), start = scratch[locate(Starts, me)];
  scratch[locate(Owners, me)] = findOwner(scratch, workgroupSize, 32 * me);
  If(start <= lastTokenStart && start % 32 != 0, [&] {
    scratch.atomicOr(locate(StartBits, start / 32), U32(1) << start % 32);
  });
  k.barrier(Ordered::Workgroup);
}

static U32 findToken(Input<U32> scratch, U32 offset) {
  U32 last = min(offset, lastTokenStart);
  return scratch[locate(Owners, last / 32)] +
         popCount(scratch[locate(StartBits, last / 32)] << (31 - last % 32));
}

static Origin trace(Input<U32> scratch, U32 target) {
  Var<U32> offset = target;
  Var<Bool> isLiteral;
  Loop([&] {
    U32 token = findToken(scratch, offset),
        matchStart = scratch[locate(MatchStarts, token)],
        distance = scratch[locate(Distances, token)];
    isLiteral = offset < matchStart;
    // A match that overlaps itself repeats its first `distance` bytes.
    If(!isLiteral.get() && offset - matchStart >= distance,
       [&] { offset = matchStart + (offset - matchStart) % distance; });
    offset +=
        select(isLiteral, scratch[locate(LiteralBases, token)], -distance);
    If(isLiteral.get() || I32(offset.get()) < 0, [] { Break(); });
  });
  return {isLiteral, offset};
}

void copyTokens(Kernel &k, Buffer<U32> scratch, const GetLiteral &getLiteral,
                const Output &out, U32 offset, U32 count) {
  constexpr uint32_t bytesPerTrip = 2;
  indexTokens(k, scratch);
  For(k.localIndex(), count, bytesPerTrip * workgroupSize, [&](U32 first) {
    // All of the loads are issued before one is used.
    std::array<Var<U32>, bytesPerTrip> loaded;
    for (uint32_t i = 0; i < bytesPerTrip; ++i)
      If(first + i * workgroupSize < count, [&] {
        Origin origin = trace(scratch, first + i * workgroupSize);
        If(origin.isLiteral, [&] {
          loaded[i] = getLiteral(origin.index);
        }).Else([&] { loaded[i] = out.recall(offset, -origin.index); });
      });
    for (uint32_t i = 0; i < bytesPerTrip; ++i)
      If(first + i * workgroupSize < count,
         [&] { out.store(offset + first + i * workgroupSize, loaded[i]); });
  });
}

void measureEach(Kernel &k, uint32_t numPositions,
                 const std::function<U32(U32)> &getSize, const TakeSize &take) {
  std::vector<U32> sizes;
  for (uint32_t first = 0; first < numPositions; first += workgroupSize)
    sizes.push_back(getSize(first + k.localIndex()));
  for (uint32_t row = 0; row < sizes.size(); ++row)
    take(row * workgroupSize + k.localIndex(), sizes[row]);
}

/// `next` has, for each position up to `last`, the one after its token. Gives
/// the position of the token that has the invocation's number. If one before
/// that starts at `last` or later, so does this.
static U32 followChain(Kernel &k, Input<U32> next, uint32_t last) {
  std::vector<U32> positions = {0};
  while (positions.size() < workgroupSize)
    positions.push_back(next[min(positions.back(), last)]);
  for (uint32_t bit = 1; bit < workgroupSize; bit *= 2) {
    Bool isSet = (k.localIndex() & bit) != 0;
    for (uint32_t i = 0; i < workgroupSize; i += 2 * bit)
      positions[i] = select(isSet, positions[i + bit], positions[i]);
  }
  return positions.front();
}

constexpr uint32_t groupSize = 4, numGroups = workgroupSize / groupSize;

namespace {
/// An exclusive scan over a decoder's workgroup, which may be only part of a
/// subgroup. There must be a barrier between making it and running it.
class PrefixSums {
public:
  explicit PrefixSums(Kernel &k);
  /// It overwrites a word of `scratch` for each invocation, from `first` on.
  U32 sumBefore(U32 term, Buffer<U32> scratch, uint32_t first);

private:
  Kernel &k;
  Buffer<U32> groups;
};
} // namespace

// The groups' totals follow as many zeros, so adding those before one's own
// takes no conditions, each of which would take a GPU's scalar registers.
PrefixSums::PrefixSums(Kernel &k)
    : k(k), groups(k.shared<U32>(2 * numGroups, uninit)) {
  groups[k.localIndex()] = 0;
}

U32 PrefixSums::sumBefore(U32 term, Buffer<U32> scratch, uint32_t first) {
  U32 me = k.localIndex() % workgroupSize, sum = 0;
  scratch[first + me] = term;
  groups.atomicAdd(numGroups + me / groupSize, term);
  k.barrier(Ordered::Workgroup);
  for (uint32_t i = 1; i < numGroups; ++i)
    sum += groups[me / groupSize + i];
  for (uint32_t i = 0; i + 1 < groupSize; ++i)
    sum += select(i < me % groupSize,
                  scratch[first + me / groupSize * groupSize + i].get(), 0);
  return sum;
}

U32 writeTokens(Kernel &k, const TokenFormat &format, Writer &out, U32 room,
                U32 history) {
  // Where the step ends: an invocation's number, so that the least one wins,
  // then an offset in the output, and then a position.
  constexpr uint32_t positionBits = 11, offsetBits = 16;
  Buffer<U32> scratch = format.scratch, stop = k.shared<U32>(1, uninit);
  U32 me = k.localIndex();
  format.measure(
      [&](U32 position, U32 size) { scratch[position] = position + size; });
  If(me == 0, [&] { stop[0] = UINT32_MAX; });
  PrefixSums lengths(k);
  k.barrier(Ordered::Workgroup);

  uint32_t lastPosition = format.numPositions - 1;
  U32 position = followChain(k, scratch, lastPosition);
  k.barrier(Ordered::Workgroup);
  Token token = format.read(position);
  Bool isPlain = position < lastPosition && token.size != 0;
  U32 length = select(isPlain, token.numLiterals + token.length, 0),
      start = lengths.sumBefore(length, scratch, Owners * workgroupSize);
  placeToken(k, scratch, token, start);
  Bool isTooFar =
      token.length != 0 &&
      token.distance - 1 >= addSaturating(history, start + token.numLiterals);
  Bool isLeft =
      !isPlain || isTooFar || start > lastTokenStart || start + length > room;
  If(isLeft || me == workgroupSize - 1, [&] {
    stop.atomicMin(0,
                   ((me << offsetBits | start) << positionBits | position) +
                       select(isLeft, 0, length << positionBits | token.size));
  });
  k.barrier(Ordered::Workgroup);

  U32 end = k.assumeUniform(stop[0]);
  U32 count = (end >> positionBits) % (1 << offsetBits);
  if (!out.onlyCounts)
    copyTokens(k, scratch, format.getLiteral, out, out.count, count);
  out.count += count;
  return end % (1 << positionBits);
}

} // namespace vyre::decompress
