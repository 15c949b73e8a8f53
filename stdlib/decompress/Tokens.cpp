//===- Tokens.cpp - Decoding many tokens at once --------------------------===//
//
// Where a token starts depends on all the tokens before it, so the workgroup
// speculatively reads one at every position. Following the chain of real ones
// then takes one lookup for each. Each byte of their output is traced back
// through the matches, to a literal or to a byte that is already in memory, so
// no copy waits for another.
//
//===----------------------------------------------------------------------===//

#include "Tokens.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::decompress {

/// A token that would start past this offset of the step's output is left to
/// the next step. That bounds the tracing.
constexpr uint32_t lastStart = 511;
constexpr uint32_t bytesPerTrip = 4;

// A cursor has a position in the input in its low half, and a count of output
// bytes in its high half. A token's stride is what it adds to a cursor.
static U32 getPosition(U32 cursor) { return cursor & 0xffff; }
static U32 getCount(U32 cursor) { return cursor >> 16; }
static U32 getStride(const Token &token) {
  return select(token.size == 0, 0,
                token.size | (token.numLiterals + token.length) << 16);
}

namespace {
/// A token, with offsets counted from the start of this step's output. The
/// scratch holds each invocation's token's start, and then these.
struct Placed {
  static Placed load(Input<U32> scratch, U32 index) {
    auto words = scratch.load<3>(workgroupSize + 3 * index);
    return {words[0], words[1], words[2]};
  }
  void store(Buffer<U32> scratch, U32 index) const {
    scratch.store(workgroupSize + 3 * index,
                  std::array{matchStart, distance, literalBase});
  }

  U32 matchStart, distance;
  /// Adding a literal's offset to it gives the literal's number.
  U32 literalBase;
};

struct Origin {
  Bool isLiteral;
  /// The literal's number; or else the byte's offset from the start of this
  /// step's output, which is negative.
  U32 index;
};
} // namespace

static Origin trace(Input<U32> scratch, U32 target) {
  Var<U32> offset = target;
  Var<Bool> isLiteral;
  While([&] { return !isLiteral.get() && I32(offset.get()) >= 0; },
        [&] {
          Placed token =
              Placed::load(scratch, findOwner(scratch, workgroupSize, offset));
          isLiteral = offset < token.matchStart;
          // A match that overlaps itself repeats its first `distance` bytes.
          Var<U32> within = offset - token.matchStart;
          If(!isLiteral.get() && within >= token.distance,
             [&] { within %= token.distance; });
          offset = select(isLiteral, token.literalBase + offset,
                          token.matchStart - token.distance + within);
        });
  return {isLiteral, offset};
}

void placeToken(Kernel &k, Buffer<U32> scratch, const Token &token, U32 start) {
  scratch[k.localIndex()] = start;
  Placed placed = {start + token.numLiterals, token.distance,
                   token.firstLiteral - start};
  placed.store(scratch, k.localIndex());
}

void copyTokens(Kernel &k, Input<U32> scratch, const GetLiteral &getLiteral,
                Writer &out, U32 count) {
  U32 offset = out.count;
  out.count += count;
  if (out.onlyCounts)
    return;
  For(k.localIndex(), count, bytesPerTrip * workgroupSize, [&](U32 first) {
    // All of the loads are issued before one is used.
    std::vector<Origin> origins;
    for (uint32_t i = 0; i < bytesPerTrip; ++i)
      origins.push_back(
          trace(scratch, min(first + i * workgroupSize, count - 1)));
    std::vector<U32> loaded;
    for (const Origin &origin : origins) {
      Var<U32> value;
      If(origin.isLiteral, [&] { value = getLiteral(origin.index); }).Else([&] {
        value = out.recall(offset, -origin.index);
      });
      loaded.push_back(value);
    }
    for (uint32_t i = 0; i < bytesPerTrip; ++i)
      If(first + i * workgroupSize < count,
         [&] { out.store(offset + first + i * workgroupSize, loaded[i]); });
  });
}

U32 writeTokens(Kernel &k, const TokenFormat &format, Writer &out, U32 room,
                U32 history) {
  U32 me = k.localIndex();
  Buffer<U32> scratch = format.scratch, firstBad = k.shared<U32>(1, uninit);
  For(0, scratch.length(), workgroupSize, [&](U32 first) {
    scratch[first + me] = getStride(format.read(first + me));
  });
  If(me == 0, [&] { firstBad[0] = nowhere; });
  k.barrier(Ordered::Workgroup);

  // Each invocation follows the chain of real tokens, and keeps the cursor of
  // the one with its own number. The chain must stop at the end of the scratch,
  // or once the count of output exceeds `lastStart`. The mask leaves such a
  // count's high bits in the index, so in both cases the load is out of bounds
  // and gives a stride of 0, and the cursor stays put with no branch.
  U32 cursor = 0, mine = 0;
  for (uint32_t turn = 0; turn < workgroupSize; ++turn) {
    mine = select(me == turn, cursor, mine);
    cursor += scratch[cursor & ~(lastStart << 16)];
  }
  k.barrier(Ordered::Workgroup);
  Token token = format.read(getPosition(mine));
  U32 start = getCount(mine), matchStart = start + token.numLiterals;
  placeToken(k, scratch, token, start);
  Bool isTooFar = token.length != 0 &&
                  token.distance - 1 >= addSaturating(history, matchStart);
  If(isTooFar || matchStart + token.length > room,
     [&] { firstBad.atomicMin(0, mine); });
  k.barrier(Ordered::Workgroup);

  U32 end = k.assumeUniform(min(cursor, firstBad[0].get()));
  copyTokens(k, scratch, format.getLiteral, out, getCount(end));
  return getPosition(end);
}

} // namespace vyre::decompress
