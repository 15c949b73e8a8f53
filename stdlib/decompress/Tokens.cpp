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
  /// Four words for each token, of which the last is padding: the offset of its
  /// match, what to add to an offset there to find its origin, and the same for
  /// its literals.
  Records = 0,
  /// Two words for each row: the token that has its first byte, and a bit for
  /// each later byte that starts a token.
  Rows = 4 * workgroupSize
};
} // namespace

/// A byte's origin says what it copies. It is an offset, which is negative if
/// it lies before the step, or else this plus the number of a literal.
constexpr uint32_t literalOrigin = maxStepSize;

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
  scratch.store(Records + 4 * me,
                std::array{matchStart, -token.distance,
                           literalOrigin + token.firstLiteral - start});
  If(start < end && start % workgroupSize != 0,
     [&] { scratch.atomicOr(locateRow(start) + 1, U32(1) << start); });
  // Few tokens have the first byte of several rows.
  U32 first = (start + workgroupSize - 1) & -workgroupSize;
  If(first < end, [&] { scratch[locateRow(first)] = me; });
  For(first + workgroupSize, end, workgroupSize,
      [&](U32 offset) { scratch[locateRow(offset)] = me; });
}

/// The origin of the byte at `offset`, whose row is described at `row`. It may
/// be within the step.
static U32 stepBack(Input<U32> scratch, U32 row, U32 offset,
                    bool skipsRepeats) {
  auto [owner, starts] = scratch.load<2>(row);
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
  return first + select(isLiteral, toLiteral, toSource);
}

/// Follows an origin until it is a literal, or lies before the step.
static U32 leaveStep(Input<U32> scratch, U32 first) {
  Var<U32> origin = first;
  While([&] { return origin < maxStepSize; },
        [&] {
          origin = stepBack(scratch, locateRow(origin), origin,
                            /*skipsRepeats=*/true);
        });
  return origin;
}

void copyTokens(Kernel &k, Buffer<U32> scratch, const GetLiteral &getLiteral,
                const Output &out, U32 offset, U32 count) {
  constexpr uint32_t rowsPerTrip = 4, tripSize = rowsPerTrip * workgroupSize;
  Var<U32> first;
  auto getOwn = [&](uint32_t row) {
    return first + k.localIndex() + row * workgroupSize;
  };
  auto forEachRow = [&](const std::function<void(uint32_t)> &visit) {
    for (uint32_t row = 0; row < rowsPerTrip; ++row)
      If(getOwn(row) < count, [&] { visit(row); });
  };
  auto copyTrip = [&] {
    // Most bytes take just one step back. That has no branches, so the rows'
    // lookups overlap.
    U32 firstRow = locateRow(first.get() & -tripSize);
    std::vector<U32> origins;
    for (uint32_t row = 0; row < rowsPerTrip; ++row)
      origins.push_back(stepBack(scratch, firstRow + 2 * row, getOwn(row),
                                 /*skipsRepeats=*/false));
    // All of the loads are issued before one is used.
    std::array<MarkedVar, rowsPerTrip> loaded;
    forEachRow([&](uint32_t row) {
      U32 origin = leaveStep(scratch, origins[row]);
      If(I32(origin) >= 0, [&] {
        loaded[row].byte = getLiteral(origin - literalOrigin);
      }).Else([&] { loaded[row].set(out.recall(offset, -origin)); });
    });
    auto store = [&](uint32_t row) {
      out.store(offset + getOwn(row), loaded[row].get());
    };
    If(first + tripSize <= count, [&] {
      for (uint32_t row = 0; row < rowsPerTrip; ++row)
        store(row);
    }).Else([&] { forEachRow(store); });
    first += tripSize;
  };
  While([&] { return first < count; }, copyTrip);
}

void measureEach(Kernel &k, uint32_t numPositions,
                 const std::function<U32(uint32_t)> &getSize,
                 const TakeSize &take) {
  std::vector<U32> sizes;
  for (uint32_t row = 0; row < numPositions / workgroupSize; ++row)
    sizes.push_back(getSize(row));
  for (uint32_t row = 0; row < sizes.size(); ++row)
    take(row * workgroupSize + k.localIndex(), sizes[row]);
}

/// `next` has, for each position, the one after its token. Gives the position
/// of the token that has the invocation's number. If one before that starts at
/// the last position or later, so does this. `next` is overwritten.
static U32 followChain(Kernel &k, Buffer<U32> next, uint32_t numPositions) {
  constexpr uint32_t longestHop = 4;
  U32 me = k.localIndex() % workgroupSize, position = 0;
  auto follow = [&](U32 from) {
    return next[min(from, numPositions - 1)].get();
  };
  std::vector<U32> targets;
  for (uint32_t first = 0; first < numPositions; first += workgroupSize)
    targets.push_back(next[first + me]);
  // Pointer jumping: each round doubles the tokens that a lookup passes over.
  for (uint32_t hop = 1; hop < longestHop; hop *= 2) {
    position = select((me & hop) != 0, follow(position), position);
    for (U32 &target : targets)
      target = follow(target);
    k.barrier(Ordered::Workgroup);
    for (uint32_t row = 0; row < targets.size(); ++row)
      next[row * workgroupSize + me] = targets[row];
    k.barrier(Ordered::Workgroup);
  }
  U32 reached = position;
  for (uint32_t numHops = 1; numHops < workgroupSize / longestHop; ++numHops) {
    reached = follow(reached);
    position = select(me / longestHop == numHops, reached, position);
  }
  return position;
}

/// An exclusive scan over a decoder's workgroup, which may be only part of a
/// subgroup. It overwrites the records.
static U32 sumBefore(Kernel &k, U32 term, Buffer<U32> scratch) {
  constexpr uint32_t radix = 6;
  U32 me = k.localIndex() % workgroupSize, sum = term;
  for (uint32_t stride = 1, zeros = Records; stride < workgroupSize;
       stride *= radix, zeros += 2 * workgroupSize) {
    // The sums follow as many zeros, so adding earlier ones takes no
    // conditions.
    uint32_t sums = zeros + workgroupSize;
    scratch[zeros + me] = 0;
    scratch[sums + me] = sum;
    k.barrier(Ordered::Workgroup);
    for (uint32_t i = 1; i < radix; ++i)
      sum += scratch[sums - i * stride + me];
  }
  k.barrier(Ordered::Workgroup);
  return sum - term;
}

U32 writeTokens(Kernel &k, const TokenFormat &format, Writer &out, U32 room,
                U32 history) {
  // Where the step ends: an invocation's number, so that the least one wins,
  // then an offset in the output, and then a position.
  constexpr uint32_t positionBits = 11, offsetBits = 16;
  // It has one word, but four keep the scratch aligned for 128-bit loads.
  Buffer<U32> scratch = format.scratch, stop = k.shared<U32>(4, uninit);
  U32 me = k.localIndex();
  format.measure(
      [&](U32 position, U32 size) { scratch[position] = position + size; });
  If(me == 0, [&] { stop[0] = UINT32_MAX; });
  k.barrier(Ordered::Workgroup);

  uint32_t lastPosition = format.numPositions - 1;
  U32 position = followChain(k, scratch, format.numPositions);
  k.barrier(Ordered::Workgroup);
  clearTokens(k, scratch);
  Token token = format.read(position);
  Bool isPlain = position < lastPosition && token.size != 0;
  token.numLiterals = select(isPlain, token.numLiterals, 0);
  token.length = select(isPlain, token.length, 0);
  U32 length = token.numLiterals + token.length,
      start = sumBefore(k, length, scratch);
  placeToken(k, scratch, token, start);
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
