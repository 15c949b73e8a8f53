//===- ContentHash.cpp - XXH64 of a frame, as it is written ---------------===//

#include "ContentHash.h"
#include "../Frames.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/XXHash.h"

namespace vyre::decompress::zstd {

using namespace xxhash;

static U64 mixLane(U64 lane, U64 input) {
  return rotl(lane + input * prime2, 31) * prime1;
}

static U64 loadDoubleWord(Bytes bytes, U32 offset) {
  return joinWords(loadUnaligned(bytes, offset),
                   loadUnaligned(bytes, offset + 4));
}

U64 ContentHash::load(U32 lane) const {
  return joinWords(lanes[2 * lane], lanes[2 * lane + 1]);
}

void ContentHash::store(U64 value) {
  lanes.store(2 * k.localIndex(), std::array{U32(value), U32(value >> 32)});
}

void ContentHash::reset() {
  constexpr std::array<uint64_t, numLanes> initial = {prime1 + prime2, prime2,
                                                      0, -prime1};
  If(k.localIndex() < numLanes,
     [&] { store(k.table(initial)[k.localIndex()]); });
}

void ContentHash::absorb(Bytes bytes, Range piece, Buffer<U32> scratch) {
  U32 me = k.localIndex();
  stageWords(k, bytes, {piece.start, piece.length & -stripeSize}, scratch,
             [&](U32 numWords) {
               If(me < numLanes, [&] {
                 Var<U64> lane = load(me);
                 For(2 * me, numWords, stripeSize / 4, [&](U32 i) {
                   lane = mixLane(lane, joinWords(scratch[i], scratch[i + 1]));
                 });
                 store(lane);
               });
             });
}

U32 ContentHash::finish(Bytes bytes, U32 end, U64 total) const {
  Var<U64> hash = prime5;
  If(total >= stripeSize, [&] {
    hash = rotl(load(0), 1) + rotl(load(1), 7) + rotl(load(2), 12) +
           rotl(load(3), 18);
    For(0, numLanes, [&](U32 lane) {
      hash = (hash ^ mixLane(0, load(lane))) * prime1 + prime4;
    });
  });
  hash += total;
  U32 rest(total);
  For(end - rest % stripeSize, end - rest % 8, 8, [&](U32 at) {
    hash = rotl(hash ^ mixLane(0, loadDoubleWord(bytes, at)), 27) * prime1 +
           prime4;
  });
  If(rest % 8 >= 4, [&] {
    hash = rotl(hash ^ U64(loadUnaligned(bytes, end - rest % 8)) * prime1, 23) *
               prime2 +
           prime3;
  });
  For(end - rest % 4, end, [&](U32 at) {
    hash = rotl(hash ^ U64(bytes[at]) * prime5, 11) * prime1;
  });
  return k.assumeUniform(U32(avalanche(hash)));
}

} // namespace vyre::decompress::zstd
