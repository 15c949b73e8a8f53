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
/// Where each part of the scratch starts. Offsets count from the start of the
/// step's output, which is cut into rows of a byte for each invocation.
enum Part : uint32_t {
  /// Four words for each token: the offset of its match, what to add to an
  /// offset there to find its source, the same for its literals, and its term
  /// of the prefix sums.
  Records = 0,
  /// Two words for each row: the token that has its first byte, and a bit for
  /// each later byte that starts a token.
  Rows = 4 * workgroupSize
};

struct Origin {
  Bool isLiteral;
  /// The literal's number, or else an offset.
  U32 index;
};
} // namespace

static U32 locateRow(U32 offset) {
  return Rows + offset / workgroupSize % workgroupSize * 2;
}

void clearTokens(Kernel &k, Buffer<U32> scratch) {
  scratch.store(locateRow(k.localIndex() * workgroupSize),
                std::array{U32(0), U32(0)});
}

void placeToken(Kernel &k, Buffer<U32> scratch, const Token &token, U32 start) {
  U32 me = k.localIndex() % workgroupSize,
      matchStart = start + token.numLiterals,
      end = min(matchStart + token.length, maxStepSize);
  scratch.store(Records + 4 * me, std::array{matchStart, -token.distance,
                                             token.firstLiteral - start});
  If(start < end && start % workgroupSize != 0,
     [&] { scratch.atomicOr(locateRow(start) + 1, U32(1) << start); });
  // Few tokens have the first byte of several rows.
  U32 first = (start + workgroupSize - 1) & -workgroupSize;
  If(first < end, [&] { scratch[locateRow(first)] = me; });
  For(first + workgroupSize, end, workgroupSize,
      [&](U32 offset) { scratch[locateRow(offset)] = me; });
}

/// Where the byte at `offset` is copied from, which may be within the step.
static Origin stepBack(Input<U32> scratch, U32 offset, bool skipsRepeats) {
  auto [owner, starts] = scratch.load<2>(locateRow(offset));
  U32 token = owner + popCount(starts << ~offset);
  auto [matchStart, toSource, toLiteral] =
      scratch.load<3>(Records + token % workgroupSize * 4);
  Bool isLiteral = offset < matchStart;
  Var<U32> first = offset;
  // A match that overlaps itself repeats its first bytes.
  if (skipsRepeats)
    If(!isLiteral && I32(offset + toSource) >= I32(matchStart),
       [&, matchStart = matchStart, distance = -toSource] {
         first = matchStart + (offset - matchStart) % distance;
       });
  return {isLiteral, first + select(isLiteral, toLiteral, toSource)};
}

/// Gives a literal, or a negative offset. Most bytes take one step back, so
/// that is kept out of the loop.
static Origin trace(Input<U32> scratch, U32 offset) {
  Origin first = stepBack(scratch, offset, /*skipsRepeats=*/false);
  Var<Bool> isLiteral = first.isLiteral;
  Var<U32> index = first.index;
  While([&] { return !isLiteral.get() && I32(index.get()) >= 0; },
        [&] {
          Origin next = stepBack(scratch, index, /*skipsRepeats=*/true);
          isLiteral = next.isLiteral;
          index = next.index;
        });
  return {isLiteral, index};
}

void copyTokens(Kernel &k, Buffer<U32> scratch, const GetLiteral &getLiteral,
                const Output &out, U32 offset, U32 count) {
  constexpr uint32_t rowsPerTrip = 4;
  Var<U32> first = k.localIndex();
  auto forEachRow = [&](const std::function<void(uint32_t, U32)> &visit) {
    visit(0, first);
    for (uint32_t row = 1; row < rowsPerTrip; ++row)
      If(first + row * workgroupSize < count,
         [&] { visit(row, first + row * workgroupSize); });
  };
  While(
      [&] { return first < count; },
      [&] {
        // All of the loads are issued before one is used.
        std::array<MarkedVar, rowsPerTrip> loaded;
        forEachRow([&](uint32_t row, U32 own) {
          Origin origin = trace(scratch, own);
          If(origin.isLiteral, [&] {
            loaded[row].byte = getLiteral(origin.index);
          }).Else([&] { loaded[row].set(out.recall(offset, -origin.index)); });
        });
        forEachRow([&](uint32_t row, U32 own) {
          out.store(offset + own, loaded[row].get());
        });
        first += rowsPerTrip * workgroupSize;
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

/// `next` has, for each position, the one after its token. Gives the position
/// of the token that has the invocation's number. If one before that starts at
/// the last position or later, so does this. `next` is overwritten.
static U32 followChain(Kernel &k, Buffer<U32> next, uint32_t numPositions) {
  U32 me = k.localIndex() % workgroupSize;
  auto follow = [&](U32 position) {
    return next[min(position, numPositions - 1)].get();
  };
  // The odd tokens and the even ones are two chains, of half the length.
  std::vector<U32> positions = {select(me % 2 == 0, 0, follow(0))}, afterNext;
  for (uint32_t first = 0; first < numPositions; first += workgroupSize)
    afterNext.push_back(follow(next[first + me]));
  k.barrier(Ordered::Workgroup);
  for (uint32_t row = 0; row < afterNext.size(); ++row)
    next[row * workgroupSize + me] = afterNext[row];
  k.barrier(Ordered::Workgroup);

  while (positions.size() < workgroupSize / 2)
    positions.push_back(follow(positions.back()));
  for (uint32_t bit = 1; bit < positions.size(); bit *= 2) {
    Bool isSet = (me & 2 * bit) != 0;
    for (uint32_t i = 0; i < positions.size(); i += 2 * bit)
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
  U32 sumBefore(U32 term, Buffer<U32> scratch);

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

U32 PrefixSums::sumBefore(U32 term, Buffer<U32> scratch) {
  auto locateTerm = [](U32 token) { return Records + 4 * token + 3; };
  U32 me = k.localIndex() % workgroupSize, sum = 0;
  scratch[locateTerm(me)] = term;
  groups.atomicAdd(numGroups + me / groupSize, term);
  k.barrier(Ordered::Workgroup);
  for (uint32_t i = 1; i < numGroups; ++i)
    sum += groups[me / groupSize + i];
  for (uint32_t i = 0; i + 1 < groupSize; ++i)
    sum += select(i < me % groupSize,
                  scratch[locateTerm(me / groupSize * groupSize + i)].get(), 0);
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
  U32 position = followChain(k, scratch, format.numPositions);
  k.barrier(Ordered::Workgroup);
  clearTokens(k, scratch);
  Token token = format.read(position);
  Bool isPlain = position < lastPosition && token.size != 0;
  U32 length = select(isPlain, token.numLiterals + token.length, 0),
      start = lengths.sumBefore(length, scratch);
  If(isPlain, [&] { placeToken(k, scratch, token, start); });
  Bool isTooFar =
      token.length != 0 &&
      token.distance - 1 >= addSaturating(history, start + token.numLiterals);
  Bool isLeft = !isPlain || isTooFar || start + length > min(room, maxStepSize);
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
