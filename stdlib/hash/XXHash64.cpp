//===- XXHash64.cpp - vyre.hash.xxhash64 ----------------------------------===//
//
// Four accumulators each take 8 bytes of every stripe of 32. They are then
// merged, and the bytes after the last stripe are mixed in.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "Pieces.h"
#include "vyre/Blocks/Batch.h"
#include "vyre/Blocks/Rounds.h"
#include "vyre/Blocks/XXHash.h"

using namespace vyre::dsl;
using namespace vyre::dsl::xxhash;

using Hash = MessageFunction<U64, U64>;
using Accumulators = Vec<U64, 4>;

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

/// `lanes` have taken every stripe of the message, and the bytes `before` it.
static U64 finish(const Accumulators &lanes, Bytes data, Message message,
                  U64 seed, U64 before = 0) {
  Var<U64> hash = seed + prime5;
  If(message.length >= stripeSize || before != 0, [&] { hash = merge(lanes); });
  hash += before + U64(message.length);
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

/// Each lane of a team takes one accumulator, so together they read whole
/// stripes.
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
static void takeStripes(Kernel &k, Bytes data, Message message,
                        Var<U64> &accumulator) {
  constexpr uint32_t stripesPerTile = Hash::workgroupSize;
  // The padding puts each lane's row in other banks.
  constexpr uint32_t rowLength = stripesPerTile + 2;
  auto products = k.shared<U64>(numLanes * rowLength, uninit);
  U32 me = k.localIndex(), numStripes = message.length / stripeSize;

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
}

using TakeStripes = decltype(takeStripes<1>);

static U64 hashLong(Kernel &k, Bytes data, Message message, U64 seed,
                    TakeStripes &take) {
  U32 me = k.localIndex();
  Var<U64> accumulator = seed + k.table(seedOffsets)[me];
  take(k, data, message, accumulator);
  auto lanes = k.shared<U64>(numLanes, uninit);
  If(me < numLanes, [&] { lanes[me] = accumulator; });
  k.barrier(Ordered::Workgroup);
  Var<U64> hash;
  If(me == 0,
     [&] { hash = finish({lanes.load<numLanes>(0)}, data, message, seed); });
  return hash;
}

/// Hashes one message, a slice in each dispatch, so that no dispatch runs long
/// enough for a display driver's watchdog to end it.
static void replaceWithWhole(Expansion &e, const vyre::hash::Pieces &pieces,
                             U64 seed, TakeStripes &take) {
  constexpr uint32_t sliceSize = 64 << 20;
  Array<U8> data = e.input<U8>("data");
  Array<U64> lanes = e.alloc<U64>(numLanes, uninit);
  e.repeat(
      max(divideCeil(data.capacity(), sliceSize), 1),
      {.carry = {lanes}, .batch = 1}, [&](U64 trip) {
        U32 first(trip * sliceSize);
        e.launch({"xxhash64_slice", {Hash::workgroupSize}}, 1, [&](Kernel &k) {
          U32 me = k.localIndex();
          Var<U64> accumulator =
              select(pieces.isResumed(),
                     widenWords<U64>(pieces.loadState(2, 2 * me))[0],
                     capture(seed) + k.table(seedOffsets)[me]);
          If(capture(first) != 0, [&] { accumulator = lanes.write()[me]; });
          take(k, data.read(),
               Range{0, data.read().length()}.slice(capture(first), sliceSize),
               accumulator);
          lanes.write()[me] = accumulator;
        });
      });
  AnyArray result = pieces.allocateResult();
  e.launch({"xxhash64_end", {1}}, 1, [&](Kernel &) {
    Accumulators all = {lanes.read().load<numLanes>(0)};
    if (!pieces.isPartial())
      return storeAny(result.writeAny(), 0,
                      finish(all, data.read(), {0, data.read().length()},
                             capture(seed), pieces.countBefore())
                          .toValue());
    pieces.storeHeader(result);
    vyre::hash::Pieces::storeState(result,
                                   narrowWords<U64>({all.begin(), all.end()}));
  });
  pieces.replaceWith(result);
}

void vyre::hash::expandXXHash64(Expansion &e) {
  // With emulated 64-bit integers a round is many ops, so unrolling makes
  // compiling slow.
  TakeStripes &take =
      *(e.getTarget().int64 ? &takeStripes<64> : &takeStripes<4>);
  U64 seed = e.scalar<U64>("seed").value_or(0);
  Pieces pieces(e, {U64::getType(), 8 * numLanes, 8, stripeSize}, seed);
  if (!e.anyInput("offsets"))
    return replaceWithWhole(e, pieces, seed, take);
  Hash function = {.name = "xxhash64",
                   .ofShort = hashShort,
                   .ofMedium = hashMedium,
                   .ofLong =
                       [&](Kernel &k, Bytes data, Message message, U64 seed) {
                         return hashLong(k, data, message, seed, take);
                       },
                   .maxShortLength = 1024,
                   .maxMediumLength = 32768};
  e.replaceWith({function.applyToEach(e, e.input<U8>("data"),
                                      e.input<U32>("offsets"), seed)});
}
