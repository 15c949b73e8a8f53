//===- Argon2.cpp - Argon2id (RFC 9106) -----------------------------------===//
//
// A workgroup fills one lane of one item, a block after another. Each of its 32
// invocations holds the same four words of every block, so blocks pass through
// the buffer with no barrier. Lanes read each other's earlier slices, so each
// slice takes at least one dispatch.
//
//===----------------------------------------------------------------------===//

#include "Batch.h"
#include "Expansions.h"
#include "vyre/Blocks/Rounds.h"

namespace vyre::kdf {

constexpr uint32_t version = 0x13, hybridType = 2, numSlices = 4;
constexpr uint32_t blockBytes = 1024, blockWords = blockBytes / 4,
                   wideBlockWords = blockBytes / 8;
constexpr uint32_t laneGroupSize = 32, shareLength = 4;
/// A multiple of the addresses in a block, and within the trips that every
/// driver allows.
constexpr uint32_t blocksPerDispatch = 4096;
constexpr uint32_t digestBytes = 64, digestWords = digestBytes / 4,
                   maxTagBytes = 1 << 16;

/// An invocation's words of a block.
using Share = std::vector<U64>;

//===----------------------------------------------------------------------===//
// Hashes of any length
//===----------------------------------------------------------------------===//

/// BLAKE2b has its digest's size in its first word.
static void startBlake2b(const BlockHash &blake2b, HashState state, U32 size) {
  blake2b.start(state);
  state[0] ^= digestBytes ^ size;
}

/// The words of a row that `stretch` gives, which has room for a last digest.
static U32 getStretchedStride(U32 length) {
  return (length / digestBytes + 2) * digestWords;
}

/// The RFC's H', which chains digests and keeps the first half of each.
static Array<U32> stretch(Expansion &e, U64 numTasks, std::vector<Part> parts,
                          U32 length) {
  BlockHash blake2b = getBlake2b(e.getTarget()), sized = blake2b;
  sized.start = [&](HashState state) {
    startBlake2b(blake2b, state, min(capture(length), digestBytes));
  };
  parts.insert(parts.begin(), wordPart([&](U32) { return capture(length); }));
  Array<U32> firsts = digestEach(e, sized, numTasks, parts);

  U32 stride = getStretchedStride(length);
  Array<U32> rows = e.alloc<U32>(numTasks * U64(stride));
  e.launchEach("argon2_stretch", numTasks, [&](Kernel &k, U32 task) {
    If(task * digestWords >= firsts.read().length(), [] { Return(); });
    HashState state = k.local<U32>(digestWords);
    storeWords(state,
               loadWords(firsts.read(), digestWords, task * digestWords));
    Var<U32> place = task * capture(stride), left = capture(length);
    Loop([&] {
      std::vector<U32> words = loadWords(state, digestWords);
      storeWords(rows.write(), words, place);
      If(left <= digestBytes, [] { Break(); });
      left -= digestBytes / 2;
      place += digestWords / 2;
      words.resize(blake2b.blockSize / 4);
      startBlake2b(blake2b, state, min(left.get(), digestBytes));
      blake2b.absorb(
          k, state,
          {words, digestBytes, digestBytes, /*hasEnd=*/true, /*isLast=*/true});
    });
  });
  return rows;
}

//===----------------------------------------------------------------------===//
// The compression function
//===----------------------------------------------------------------------===//

static Share operator^(Share x, const Share &y) {
  for (uint32_t i = 0; i < shareLength; ++i)
    x[i] ^= y[i];
  return x;
}

/// BLAKE2b's quarter round, with a product in each sum.
static void mixQuarter(Share &v) {
  auto add = [](U64 x, U64 y) {
    U32 a(x), b(y);
    return x + y + (joinWords(a * b, mulHigh(a, b)) << 1);
  };
  for (auto [first, second] : {std::pair(32, 24), std::pair(16, 63)}) {
    v[0] = add(v[0], v[1]);
    v[3] = rotr(v[3] ^ v[0], first);
    v[2] = add(v[2], v[3]);
    v[1] = rotr(v[1] ^ v[2], second);
  }
}

/// The RFC's G, of two blocks whose sum is `sum`. Four invocations permute each
/// of the eight rows, and then each of the eight columns.
static Share compress(Kernel &k, Buffer<U64> scratch, const Share &sum) {
  U32 me = k.localIndex(), line = me / 4;
  for (uint32_t i = 0; i < shareLength; ++i)
    scratch[shareLength * me + i] = sum[i];
  k.barrier(Ordered::Workgroup);
  for (uint32_t step = 0; step < 4; ++step) {
    std::vector<U32> places;
    Share v;
    for (uint32_t i = 0; i < shareLength; ++i) {
      U32 word = 4 * i + (me + step % 2 * i) % 4;
      places.push_back(step < 2 ? 16 * line + word
                                : word / 2 * 16 + 2 * line + word % 2);
      v.push_back(scratch[places.back()]);
    }
    mixQuarter(v);
    for (uint32_t i = 0; i < shareLength; ++i)
      scratch[places[i]] = v[i];
    k.barrier(Ordered::Workgroup);
  }
  Share permuted;
  for (uint32_t i = 0; i < shareLength; ++i)
    permuted.push_back(scratch[shareLength * me + i]);
  return permuted ^ sum;
}

//===----------------------------------------------------------------------===//
// Filling the memory
//===----------------------------------------------------------------------===//

namespace {
struct Geometry {
  U32 getLaneLength() const { return numSlices * segmentLength; }
  Geometry captured() const {
    return {capture(numPasses), capture(numLanes), capture(segmentLength)};
  }

  U32 numPasses, numLanes, segmentLength;
};

/// A workgroup's view of one lane in one slice.
class Segment {
public:
  Segment(Kernel &k, const Geometry &shape, Buffer<U32> memory, U32 pass,
          U32 slice)
      : k(k), shape(shape), memory(memory), pass(pass), slice(slice),
        lane(k.workgroupId() % shape.numLanes) {}

  /// Fills up to `blocksPerDispatch` blocks, from a multiple of that.
  void fill(U32 first);

private:
  U32 locate(U32 otherLane, U32 column) const {
    U32 block =
        (k.workgroupId() - lane + otherLane) * shape.getLaneLength() + column;
    return (block * laneGroupSize + k.localIndex()) * 2 * shareLength;
  }
  Share load(U32 otherLane, U32 column) const {
    auto words = memory.load<2 * shareLength>(locate(otherLane, column));
    return widenWords<U64>({words.begin(), words.end()});
  }
  void store(U32 column, const Share &share) const {
    std::array<U32, 2 * shareLength> words;
    std::ranges::copy(narrowWords(share), words.begin());
    memory.store(locate(lane, column), words);
  }
  Bool isFirstSlice() const { return pass == 0 && slice == 0; }
  void makeAddresses(U32 index);
  Share loadReference(U32 index, U64 address) const;

  Kernel &k;
  Geometry shape;
  Buffer<U32> memory;
  U32 pass, slice, lane;
  Buffer<U64> scratch = k.shared<U64>(wideBlockWords, uninit),
              addresses = k.shared<U64>(wideBlockWords, uninit);
};
} // namespace

/// The addresses that do not depend on the password, for the run of blocks that
/// `index` is in.
void Segment::makeAddresses(U32 index) {
  U32 me = k.localIndex();
  std::array<U32, 2 * shareLength> header = {pass,
                                             lane,
                                             slice,
                                             shape.numLanes *
                                                 shape.getLaneLength(),
                                             shape.numPasses,
                                             hybridType,
                                             index / wideBlockWords + 1,
                                             0};
  Share share;
  for (uint32_t i = 0; i < shareLength; ++i)
    share.emplace_back(select(me == 0, header[i],
                              select(me == 1, header[shareLength + i], 0)));
  repeatRounds(2, share, [&](U32) { share = compress(k, scratch, share); });
  for (uint32_t i = 0; i < shareLength; ++i)
    addresses[shareLength * me + i] = share[i];
}

Share Segment::loadReference(U32 index, U64 address) const {
  U32 otherLane =
      select(isFirstSlice(), lane, U32(address >> 32) % shape.numLanes);
  // Of the finished slices and this lane's part of this one, all but the block
  // before can be chosen.
  U32 numChoices =
      select(pass == 0, slice, numSlices - 1) * shape.segmentLength +
      select(otherLane == lane, index - 1, 0 - U32(index == 0));
  U32 oldest = select(pass == 0, 0, (slice + 1) * shape.segmentLength);
  U32 age = mulHigh(numChoices, mulHigh(U32(address), U32(address)));
  return load(otherLane,
              (oldest + numChoices - 1 - age) % shape.getLaneLength());
}

void Segment::fill(U32 first) {
  U32 begin = max(first, select(isFirstSlice(), U32(2), 0)),
      end = min(first + blocksPerDispatch, shape.segmentLength),
      base = slice * shape.segmentLength;
  Bool isIndependent = pass == 0 && slice < numSlices / 2;
  Share block = load(lane, (base + begin + shape.getLaneLength() - 1) %
                               shape.getLaneLength());
  repeatRounds(end - begin, block, [&](U32 trip) {
    U32 index = begin + trip, slot = index % wideBlockWords;
    If(isIndependent && (slot == 0 || trip == 0),
       [&] { makeAddresses(index); });
    If(!isIndependent && k.localIndex() == 0,
       [&] { addresses[slot] = block[0]; });
    std::vector<Var<U64>> old(shareLength);
    If(pass != 0,
       [&] { std::ranges::copy(load(lane, base + index), old.begin()); });
    k.barrier(Ordered::Workgroup);
    block =
        compress(k, scratch, block ^ loadReference(index, addresses[slot])) ^
        Share(old.begin(), old.end());
    store(base + index, block);
  });
}

/// `seeds` has the first two blocks of each lane. For up to `most` items from
/// `first` on, this stores the sum of the lanes' last blocks in `finals`.
static void fillItems(Expansion &e, const Geometry &shape,
                      const Array<U32> &seeds, U32 first, U64 most,
                      Array<U32> &finals) {
  U64 count = min(finals.capacity() / blockWords - U64(first), most),
      numLanes = count * U64(shape.numLanes);
  Array<U32> memory = e.alloc<U32>(
      most * U64(shape.numLanes * shape.getLaneLength()) * blockWords, uninit);
  e.launch({"argon2_seed", {blockWords}}, 2 * numLanes, [&](Kernel &k) {
    U32 lane = k.workgroupId() / 2, column = k.workgroupId() % 2;
    U32 seed = 2 * capture(first) * capture(shape.numLanes) + k.workgroupId();
    memory.write()[(lane * shape.captured().getLaneLength() + column) *
                       blockWords +
                   k.localIndex()] =
        seeds.read()[seed * getStretchedStride(blockBytes) + k.localIndex()];
  });

  U64 tripsPerSlice = divideCeil(U64(shape.segmentLength), blocksPerDispatch);
  e.repeat(U64(shape.numPasses) * numSlices * tripsPerSlice,
           {.carry = {memory}, .batch = numSlices}, [&](U64 trip) {
             U32 pass(trip / tripsPerSlice / numSlices),
                 slice(trip / tripsPerSlice % numSlices),
                 index(trip % tripsPerSlice * blocksPerDispatch);
             e.launch({"argon2_fill", {laneGroupSize}}, numLanes,
                      [&](Kernel &k) {
                        Segment(k, shape.captured(), memory.write(),
                                capture(pass), capture(slice))
                            .fill(capture(index));
                      });
           });

  e.launch({"argon2_final", {blockWords}}, count, [&](Kernel &k) {
    Geometry own = shape.captured();
    Var<U32> sum;
    For(0, own.numLanes, [&](U32 lane) {
      U32 end =
          (k.workgroupId() * own.numLanes + lane + 1) * own.getLaneLength();
      sum ^= memory.read()[(end - 1) * blockWords + k.localIndex()];
    });
    finals.write()[capture(first) * blockWords + k.globalId()] = sum;
  });
}

/// The RFC's H0. `parameters` are its first words.
static Part digestInputs(Expansion &e, const Batch &batch,
                         const std::vector<std::string> &ports,
                         const std::vector<U32> &parameters) {
  std::vector<Part> parts;
  for (const U32 &parameter : parameters)
    parts.push_back(wordPart([&](U32) { return capture(parameter); }));
  for (const std::string &port : ports) {
    parts.push_back(
        wordPart([&](U32 item) { return batch[port](item).length; }));
    parts.push_back(batch[port]);
  }
  return rowPart(
      digestEach(e, getBlake2b(e.getTarget()), batch.capacity, parts),
      digestWords, digestBytes);
}

void expandArgon2id(Expansion &e) {
  const std::vector<std::string> ports = {"password", "salt", "secret",
                                          "associated"};
  Batch batch(e, ports);
  U32 memory = e.scalar<U32>("memory").value_or(1 << 16),
      passes = e.scalar<U32>("passes").value_or(3),
      lanes = e.scalar<U32>("lanes").value_or(4),
      length = e.scalar<U32>("length").value_or(32),
      batchMemory = e.scalar<U32>("batch_memory").value_or(1 << 20);
  e.require(passes != 0, "'passes' must be positive");
  e.require(lanes != 0, "'lanes' must be positive");
  e.require(memory / (2 * numSlices) >= lanes,
            "'memory' must be at least 8 KiB for each lane");
  e.require(memory < UINT32_MAX / blockBytes, "'memory' must be under 4 GiB");
  e.require(length >= 4 && length <= maxTagBytes,
            "'length' must be from 4 to " + std::to_string(maxTagBytes));
  Geometry shape = {passes, lanes, memory / max(lanes, 1) / numSlices};

  Part digest = digestInputs(
      e, batch, ports, {lanes, length, memory, passes, version, hybridType});
  Array<U32> seeds =
      stretch(e, batch.capacity * U64(lanes) * 2,
              {shareAmong(2 * lanes, digest),
               wordPart([](U32 task) { return task % 2; }),
               wordPart([&](U32 task) { return task / 2 % capture(lanes); })},
              blockBytes);

  Array<U32> finals = e.alloc<U32>(batch.capacity * blockWords, uninit);
  U64 atOnce(
      max(min(batchMemory, UINT32_MAX / blockBytes) / max(memory, 1), 1));
  e.repeat(divideCeil(batch.capacity, atOnce), {.carry = {finals}},
           [&](U64 turn) {
             fillItems(e, shape, seeds, U32(turn * atOnce),
                       min(atOnce, batch.capacity), finals);
           });
  Array<U32> tags = stretch(e, batch.capacity,
                            {rowPart(finals, blockWords, blockBytes)}, length);
  e.replaceWith({batch.collect(tags, getStretchedStride(length), length)});
}

} // namespace vyre::kdf
