//===- XXHash64.cpp - vyre.hash.xxhash64 ----------------------------------===//
//
// Four accumulators each take 8 bytes of every stripe of 32. They are then
// merged, and the bytes after the last stripe are mixed in.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Batch.h"

using namespace vyre::dsl;

using Hash = MessageFunction<U64, U64>;
using Accumulators = Vec<U64, 4>;

constexpr uint64_t prime1 = 0x9e3779b185ebca87, prime2 = 0xc2b2ae3d27d4eb4f,
                   prime3 = 0x165667b19e3779f9, prime4 = 0x85ebca77c2b2ae63,
                   prime5 = 0x27d4eb2f165667c5;
constexpr uint32_t numLanes = 4, stripeSize = 32;
constexpr std::array<uint64_t, numLanes> seedOffsets = {prime1 + prime2, prime2,
                                                        0, -prime1};

/// `product` is the input times `prime2`.
static U64 accumulate(U64 accumulator, U64 product) {
  return rotl(accumulator + product, 31) * prime1;
}

static U64 scramble(U64 input) { return accumulate(0, input * prime2); }

static U64 merge(const Accumulators &lanes) {
  U64 hash = rotl(lanes[0], 1) + rotl(lanes[1], 7) + rotl(lanes[2], 12) +
             rotl(lanes[3], 18);
  for (const U64 &lane : lanes)
    hash = (hash ^ scramble(lane)) * prime1 + prime4;
  return hash;
}

/// Mixes in less than a stripe: by eights, then a four, then by ones.
static void mixTail(Var<U64> &hash, Bytes data, Message tail) {
  Window window(data, tail, stripeSize);
  Var<U64> next = window.getDoubleWord(0);
  for (uint32_t end = 8; end < stripeSize; end += 8)
    If(end <= tail.length, [&] {
      hash = rotl(hash ^ scramble(next), 27) * prime1 + prime4;
      next = window.getDoubleWord(end);
    });
  If((tail.length & 4) != 0, [&] {
    hash =
        rotl(hash ^ (next.get() & UINT32_MAX) * prime1, 23) * prime2 + prime3;
    next >>= 32;
  });
  for (uint32_t i = 0; i < 3; ++i)
    If(i < tail.length % 4, [&] {
      U64 byte(U32(next) >> 8 * i & 0xff);
      hash = rotl(hash ^ byte * prime5, 11) * prime1;
    });
}

static U64 avalanche(U64 hash) {
  hash = (hash ^ hash >> 33) * prime2;
  hash = (hash ^ hash >> 29) * prime3;
  return hash ^ hash >> 32;
}

/// `lanes` have taken every stripe of the message.
static U64 finish(const Accumulators &lanes, Bytes data, Message message,
                  U64 seed) {
  Var<U64> hash = seed + prime5;
  If(message.length >= stripeSize, [&] { hash = merge(lanes); });
  hash += U64(message.length);
  U32 left = message.length % stripeSize;
  If(left != 0, [&] {
    mixTail(hash, data, {message.start + message.length - left, left});
  });
  return avalanche(hash);
}

static U64 hashShort(Kernel &k, Bytes data, Message message, U64 seed) {
  Var<Accumulators> lanes =
      Accumulators::generate([&](unsigned i) { return seed + seedOffsets[i]; });
  forEachBlock(k, data, message, stripeSize,
               [&](const Window &window, uint32_t stripe) {
                 lanes = Accumulators::generate([&](unsigned i) {
                   U64 input = window.getDoubleWord(stripe + 8 * i);
                   return accumulate(lanes.get()[i], input * prime2);
                 });
               });
  return finish(lanes, data, message, seed);
}

/// Each of a team takes one accumulator, so together they read whole stripes.
static U64 hashMedium(Kernel &k, Bytes data, Message message, U64 seed) {
  static_assert(Hash::teamSize == numLanes);
  constexpr uint32_t stripesPerTrip = 8;
  U32 lane = k.laneId() % numLanes, skew = message.start % 8 * 8;
  U32 numStripes = message.length / stripeSize;
  Var<U64> accumulator = seed + k.table(seedOffsets)[lane];
  For(0, numStripes, stripesPerTrip, [&](U32 first) {
    U32 base = (message.start & ~7U) + first * stripeSize + lane * 8;
    auto load = [&](uint32_t offset) {
      auto words = data.loadWords<Vec<U32, 2>>(base + offset);
      return joinWords(words[0], words[1]);
    };
    std::vector<Var<U64>> inputs(stripesPerTrip);
    for (uint32_t i = 0; i < stripesPerTrip; ++i)
      inputs[i] = load(i * stripeSize);
    If(skew != 0, [&] {
      for (uint32_t i = 0; i < stripesPerTrip; ++i)
        inputs[i] = inputs[i].get() >> skew | load(i * stripeSize + 8) << -skew;
    });
    for (uint32_t i = 0; i < stripesPerTrip; ++i)
      If(first + i < numStripes, [&] {
        accumulator = accumulate(accumulator, inputs[i].get() * prime2);
      });
  });
  auto lanes = Accumulators::generate([&](unsigned i) {
    return k.shuffle(accumulator.get(), k.laneId() - lane + i);
  });
  return finish(lanes, data, message, seed);
}

/// Accumulates `count` products from `first` on.
template <uint32_t unrolled>
static void runChain(Var<U64> &accumulator, Input<U64> products, U32 first,
                     U32 count) {
  U32 bulk = count / unrolled;
  For(0, bulk, [&](U32 i) {
    for (const U64 &product : products.load<unrolled>(first + i * unrolled))
      accumulator = accumulate(accumulator, product);
  });
  For(bulk * unrolled, count, [&](U32 i) {
    accumulator = accumulate(accumulator, products[first + i]);
  });
}

/// Only the accumulators' chains are serial, so four invocations run those and
/// nothing else. The workgroup loads and multiplies for them, a stripe each.
template <uint32_t unrolled>
static U64 hashLong(Kernel &k, Bytes data, Message message, U64 seed) {
  constexpr uint32_t stripesPerTile = Hash::workgroupSize;
  // The padding puts each lane's row in other banks.
  constexpr uint32_t rowLength = stripesPerTile + 2;
  auto products = k.shared<U64>(numLanes * rowLength, uninit);
  U32 me = k.localIndex(), numStripes = message.length / stripeSize;
  Var<U64> accumulator = seed + k.table(seedOffsets)[me];

  // Each trip loads a tile while the chains take the one before.
  Var<U32> ready;
  For(0, numStripes + stripesPerTile, stripesPerTile, [&](U32 first) {
    Window window(data, message.slice((first + me) * stripeSize, stripeSize),
                  stripeSize);
    If(me < numLanes, [&] {
      runChain<unrolled>(accumulator, products, me * rowLength, ready);
    });
    k.barrier(Ordered::Workgroup);
    for (uint32_t lane = 0; lane < numLanes; ++lane)
      products[lane * rowLength + me] = window.getDoubleWord(8 * lane) * prime2;
    ready = min(numStripes - first, stripesPerTile);
    k.barrier(Ordered::Workgroup);
  });

  auto lanes = k.shared<U64>(numLanes, uninit);
  If(me < numLanes, [&] { lanes[me] = accumulator; });
  k.barrier(Ordered::Workgroup);
  Var<U64> hash;
  If(me == 0,
     [&] { hash = finish({lanes.load<numLanes>(0)}, data, message, seed); });
  return hash;
}

void vyre::hash::expandXXHash64(Expansion &e) {
  // SwiftShader takes exponential time to compile a chain of emulated rounds.
  Hash function = {.name = "xxhash64",
                   .ofShort = hashShort,
                   .ofMedium = hashMedium,
                   .ofLong = e.getTarget().int64 ? hashLong<64> : hashLong<4>,
                   .maxShortLength = 1024,
                   .maxMediumLength = 32768};
  Array<U8> data = e.input<U8>("data");
  U64 seed = e.scalar<U64>("seed").value_or(0);
  if (e.anyInput("offsets"))
    e.replaceWith(
        {function.applyToEach(e, data, e.input<U32>("offsets"), seed)});
  else
    e.replaceWith({function.applyToWhole(e, data, seed)});
}
