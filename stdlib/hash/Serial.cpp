//===- Serial.cpp - One invocation for each message -----------------------===//
//
// A dispatch takes a slice of each message, which keeps it well under a display
// driver's watchdog. A longer message keeps its state in a slot between
// dispatches.
//
// A hash of a tree also has a stack. That of a sliced message is in its slot.
// Any other takes one from a pool, which follows the slots and is emptied for
// each dispatch. Only overlapping messages can exhaust the pool, and those that
// find no room wait for a later dispatch.
//
//===----------------------------------------------------------------------===//

#include "Serial.h"
#include "Expansions.h"
#include "vyre/Blocks/Rounds.h"
#include "vyre/Blocks/Status.h"

#include "Quirks.h"

namespace vyre::hash {

namespace {
struct SerialRun {
  void run(Expansion &e, AnyArray &results);
  void takeSlice(Kernel &k, U32 trip, Buffer<U32> slots, Buffer<U32> goesOn,
                 AnyArray &results) const;
  /// Gives where a message's stack starts, or returns from the kernel if the
  /// message must wait.
  U32 takeStack(U32 index, U32 numBlocks, Buffer<U32> goesOn, U32 end) const;

  const BlockHash &hash;
  const Messages &messages;
  const Array<U32> *prefix;
  /// Null unless there is one message that may be in pieces.
  const Pieces *pieces;
  uint32_t blocksPerSlice = 0;
  /// For a tree: the pool's first word, and whether each message waits.
  U32 poolStart = {};
  Array<U32> *waits = nullptr;
};
} // namespace

U32 SerialRun::takeStack(U32 index, U32 numBlocks, Buffer<U32> goesOn,
                         U32 end) const {
  U32 size = (32 - leadingZeros((numBlocks - 1) / hash.tree->blocksPerLeaf)) *
             hash.tree->nodeWords;
  U32 start = capture(poolStart);
  Var<U32> first = end;
  If(size != 0, [&] {
    // An exhausted pool is not asked again, so that its count cannot wrap.
    If(start + goesOn.atomicLoad(1) < end,
       [&] { first = start + goesOn.atomicAdd(1, size); });
    Bool fits = first + size <= end;
    waits->write()[index] = U32(!fits);
    If(!fits, [&] {
      goesOn.atomicStore(0, 1);
      Return();
    });
  });
  return first;
}

void SerialRun::takeSlice(Kernel &k, U32 trip, Buffer<U32> slots,
                          Buffer<U32> goesOn, AnyArray &results) const {
  U32 index = k.globalId();
  If(index >= messages.count(), [] { Return(); });
  bool isPartial = pieces && pieces->isPartial();
  BlockReader reader = {messages.data.read(),
                        messages.get(index),
                        hash.blockSize,
                        hash.minPadding,
                        pieces ? pieces->countBefore() : 0,
                        !isPartial,
                        prefix ? std::optional(prefix->read()) : std::nullopt};
  U32 first = min(trip, UINT32_MAX / blocksPerSlice) * blocksPerSlice,
      numBlocks = reader.countBlocks();

  // A slot holds the index of the message that owns it, plus 1, and that
  // message's state. Only overlapping messages can want the same slot. One gets
  // it, and the others are hashed to their ends in the first dispatch.
  U32 slot = reader.piece.start / (blocksPerSlice * hash.blockSize) *
             (1 + hash.stateSize / 4);
  Var<Bool> isSliced = false;
  If(reader.piece.length > blocksPerSlice * hash.blockSize && first < numBlocks,
     [&] {
       U32 owner = slots.compareExchange(slot, 0, index + 1);
       isSliced = owner == 0 || owner == index + 1;
     });
  If(trip != 0 && !isSliced, [&] {
    if (waits)
      If(waits->write()[index] == 0, [] { Return(); });
    else
      Return();
  });

  uint32_t numWords = waits ? hash.tree->nodeWords : hash.stateSize / 4;
  Var<U32> stack = slot + 1 + numWords;
  if (waits) {
    If(!isSliced,
       [&] { stack = takeStack(index, numBlocks, goesOn, slots.length()); });
    first = select(isSliced, first, 0);
  }

  HashState state = k.local<U32>(numWords);
  hash.start(state);
  if (pieces && !pieces->isWhole())
    If(pieces->isResumed(),
       [&] { storeWords(state, pieces->loadState(numWords)); });
  If(first != 0,
     [&] { storeWords(state, loadWords(slots, numWords, slot + 1)); });

  U32 end = select(isSliced, min(first + blocksPerSlice, numBlocks), numBlocks);
  For(first, end, [&](U32 block) {
    if (waits)
      hash.tree->absorb(state, slots, stack, reader.read(block));
    else
      hash.absorb(k, state, reader.read(block));
  });
  If(end != numBlocks, [&] {
    storeWords(slots, loadWords(state, numWords), slot + 1);
    goesOn.atomicStore(0, 1);
    Return();
  });
  if (isPartial) {
    pieces->storeHeader(results);
    return Pieces::storeState(results, loadWords(state, numWords));
  }
  storeWordsAny(results.writeAny(), index * (hash.digestSize / 4),
                hash.finish(k, state, reader.data, reader.piece,
                            reader.before + U64(reader.piece.length)));
}

void SerialRun::run(Expansion &e, AnyArray &results) {
  // Small workgroups spread a small batch over the device.
  constexpr uint32_t workgroupSize = 64;
  // The slowest hash takes 11 ms for this on an H200.
  constexpr uint32_t maxSliceSize = 256 << 10;
  // The drivers that cut loops short allow only so many trips in a dispatch.
  blocksPerSlice = e.getTarget().heeds(format::Quirk::CutsLoops)
                       ? 256
                       : maxSliceSize / hash.blockSize;
  U64 capacity = messages.data.capacity();
  uint32_t sliceSize = blocksPerSlice * hash.blockSize;
  U64 numWords = capacity / sliceSize * (1 + hash.stateSize / 4);
  // Padding and a prefix may take a further slice.
  U64 numTrips = select(capacity > sliceSize, capacity / sliceSize + 2, 1);
  std::optional<Array<U32>> flags;
  if (hash.tree) {
    // The pool is enough for messages that do not overlap, each of which may
    // have a prefix, and for the whole stacks of a batch of any others.
    constexpr uint32_t batch = 2048;
    U64 numLeaves =
        capacity / ((hash.tree->blocksPerLeaf - 1) * hash.blockSize);
    U64 numNodes = numLeaves + min(messages.capacity, batch) *
                                   countLevels(numLeaves + 1, 2);
    poolStart = U32(numWords);
    numWords = numWords + numNodes * hash.tree->nodeWords;
    numTrips = max(numTrips, divideCeil(messages.capacity, batch));
    waits = &flags.emplace(e.alloc<U32>(messages.capacity));
  }
  Array<U32> slots = e.alloc<U32>(numWords);
  // Its second word counts what is taken from the pool.
  Array<U32> goesOn = e.alloc<U32>(2);
  RepeatOptions options{.carry = {results, slots, goesOn}, .whileSet = &goesOn};
  if (waits)
    options.carry.push_back(*waits);
  e.repeat(numTrips, options, [&](U64 number) {
    U32 trip(number);
    goesOn = e.alloc<U32>(2);
    e.launch({hash.name, {workgroupSize}},
             divideCeil(messages.capacity, workgroupSize), [&](Kernel &k) {
               takeSlice(k, capture(trip), slots.write(), goesOn.write(),
                         results);
             });
  });
}

AnyArray hashEach(Expansion &e, const BlockHash &hash, const Messages &messages,
                  Type element, const Array<U32> *prefix) {
  uint32_t length = hash.digestSize / element.getSize();
  AnyArray results =
      e.allocAny(element, messages.capacity * length, /*isZeroed=*/false);
  SerialRun{hash, messages, prefix, nullptr}.run(e, results);
  results.setLength(computeWord(e, [&] { return messages.count() * length; }));
  return results;
}

void replaceWithSerialHash(Expansion &e, const BlockHash &hash, Type element,
                           U64 seed) {
  Pieces pieces(e,
                {element, hash.stateSize, hash.digestSize, hash.blockSize,
                 hash.minLastPiece},
                seed);
  Messages messages = Messages::of(e);
  if (e.anyInput("offsets"))
    return e.replaceWith({hashEach(e, hash, messages, element)});
  AnyArray result = pieces.allocateResult();
  SerialRun{hash, messages, nullptr, &pieces}.run(e, result);
  pieces.replaceWith(result);
}

void expandFnv1a32(Expansion &e) {
  replaceWithSerialHash(e, getFnv1a32(), U32::getType());
}

void expandMurmur3(Expansion &e) {
  U32 seed = e.scalar<U32>("seed").value_or(0);
  replaceWithSerialHash(e, getMurmur3([&] { return capture(seed); }),
                        U32::getType(), U64(seed));
}

void expandXXHash3(Expansion &e) {
  U64 seed = e.scalar<U64>("seed").value_or(0);
  replaceWithSerialHash(e, getXXHash3([&] { return capture(seed); }),
                        U64::getType(), seed);
}

void expandSipHash13(Expansion &e) {
  Array<U8> key = e.input<U8>("key");
  e.require(key.capacity() == 16, "hash.siphash13 needs a key of 16 bytes");
  replaceWithSerialHash(
      e, getSipHash13([&] { return key.read().loadWords(0); }), U64::getType());
}

} // namespace vyre::hash
