//===- Chunks.cpp - Parts of a text, and their first states ---------------===//
//
// If an automaton's state depends only on the last few bytes, a chunk's first
// state is found by starting that many bytes early. Otherwise each chunk is
// first run from every state, and the resulting maps from state to state are
// composed. Runs from different states soon merge, so only those that still
// differ after one block go on.
//
//===----------------------------------------------------------------------===//

#include "Chunks.h"
#include "Columns.h"
#include "vyre/Blocks/Status.h"

namespace vyre::match {

constexpr uint32_t fanIn = 128, bytesPerState = 128;
/// One invocation walks a whole chunk, so chunks stop growing at this many
/// states. That keeps a walk within the trips that every driver allows.
constexpr uint32_t maxStatesForSize = automata::maxSharedStates;
/// The table that takes two bytes at a time is too large for the first-level
/// cache. It pays only if several runs share each read, and if it fits the next
/// level.
constexpr uint32_t minRunsForPairs = 4, maxPairsSize = 8 << 20;

void returnIfClosed(const Gate &gate) {
  if (gate)
    If(gate->read()[0] == 0, [] { Return(); });
}

Array<U32> composeMaps(Program &p, const Array<U32> &maps, U64 count,
                       U32 numStates, U32 start, const Gate &gate,
                       unsigned numLevels) {
  // The top level is one group, of any size.
  U32 groupSize = numLevels ? U32(fanIn) : U32(count), outerCount(count);
  U64 numGroups = divideCeil(count, U64(groupSize));
  auto walkGroup = [&](U32 group, U32 first,
                       const std::function<void(U32, U32)> &visit) {
    Range members = Range{0, capture(outerCount)}.slice(
        group * capture(groupSize), capture(groupSize));
    Var<U32> state = first;
    For(members.start, members.getEnd(), [&](U32 member) {
      visit(member, state);
      state = maps.read()[member * capture(numStates) + state];
    });
    return state.get();
  };

  std::optional<Array<U32>> above;
  if (numLevels) {
    Array<U32> composed = p.alloc<U32>(numGroups * U64(numStates), uninit);
    p.launchEach("match_compose", composed.capacity(), [&](Kernel &, U32 i) {
      returnIfClosed(gate);
      U32 width = capture(numStates);
      composed.write()[i] = walkGroup(i / width, i % width, [](U32, U32) {});
    });
    above = composeMaps(p, composed, numGroups, numStates, start, gate,
                        numLevels - 1);
  }
  Array<U32> states = p.alloc<U32>(count, uninit);
  p.launchEach("match_starts", numGroups, [&](Kernel &, U32 group) {
    returnIfClosed(gate);
    walkGroup(group, above ? above->read()[group] : capture(start),
              [&](U32 member, U32 state) { states.write()[member] = state; });
  });
  return states;
}

static uint32_t getRunUp(const Table &table) {
  return (table.memory + blockSize - 1) / blockSize * blockSize;
}

// Chunks grow with the work of finding their first states, which keeps both
// that and its scratch in proportion to the text.
U32 Chunks::chooseSize(const Table &table, const Text &text) {
  U32 least = table.memory
                  ? U32(4 * getRunUp(table))
                  : bytesPerState * min(table.numStates, maxStatesForSize);
  return text.interleaved || table.forgetsLines
             ? divideCeil(least, pieceSize) * pieceSize
             : max(least, pieceSize);
}

Chunks::Chunks(Expansion &e, const Table &table, const Text &text,
               std::optional<KnownEnds> knownEnds)
    : table(table), text(text), knownEnds(std::move(knownEnds)),
      runUp(getRunUp(table)), size(chooseSize(table, text)) {
  if (!table.memory)
    starts = composeMaps(e, map(e), getCapacity(), table.numStates, table.start,
                         getGate());
}

Gate Chunks::getGate() const {
  return knownEnds ? Gate(knownEnds->isAnyMissing) : std::nullopt;
}

Array<U32> Chunks::map(Expansion &e) const {
  auto getKnownEnd = [&](U32 run) -> U32 {
    return knownEnds ? knownEnds->states.read()[run / capture(table.numStates)]
                     : nowhere;
  };
  U64 capacity = (getCapacity() - 1) * U64(table.numStates);
  Array<U32> heads = e.alloc<U32>(capacity), tails = e.alloc<U32>(capacity);
  Array<U32> runs = e.alloc<U32>(capacity, uninit), numRuns = e.alloc<U32>(1);
  // With known ends, few chunks are left to run.
  Bool hasPairs = Bool(!knownEnds) && Columns::getSize(table, /*stride=*/2) <=
                                          min(text.getCapacity(), maxPairsSize);
  Columns singles(e, table, /*stride=*/1),
      pairs(e, table, /*stride=*/2, hasPairs);
  // A run is numbered by its chunk and its state. This advances one over up to
  // `most` bytes from offset `first` of the chunk, and gives the number for the
  // same chunk and the new state.
  auto advance = [&](const Columns &columns, U32 run, uint32_t first,
                     U32 most) {
    U32 state = run % capture(table.numStates);
    Range bytes = get(run / capture(table.numStates)).slice(first, most);
    return run - state + columns.walk(state, text, bytes);
  };
  e.launchEach("match_heads", capacity, [&](Kernel &, U32 run) {
    returnIfClosed(getGate());
    If(run >= getLast() * capture(table.numStates) ||
           getKnownEnd(run) != nowhere,
       [] { Return(); });
    U32 next = advance(singles, run, 0, blockSize);
    heads.write()[run] = next;
    If(tails.write().atomicExchange(next, 1) == 0,
       [&] { runs.write()[numRuns.write().atomicAdd(0, 1)] = next; });
  });
  e.launchEach("match_tails", capacity, [&](Kernel &, U32 index) {
    If(index >= numRuns.read()[0], [] { Return(); });
    U32 run = runs.read()[index];
    auto finish = [&](const Columns &columns) {
      tails.write()[run] = advance(columns, run, blockSize, UINT32_MAX);
    };
    If(capture(hasPairs) && numRuns.read()[0] >= minRunsForPairs * getLast(),
       [&] { finish(pairs); })
        .Else([&] { finish(singles); });
  });
  e.launchEach("match_maps", capacity, [&](Kernel &, U32 run) {
    returnIfClosed(getGate());
    heads.write()[run] =
        select(getKnownEnd(run) != nowhere, getKnownEnd(run),
               tails.read()[heads.write()[run]] % capture(table.numStates));
  });
  return heads;
}

U32 Chunks::findStart(U32 chunk) const {
  if (knownEnds) {
    Var<U32> state = select(chunk == 0, capture(table.start),
                            knownEnds->states.read()[chunk - 1]);
    If(state == nowhere, [&] { state = starts->read()[chunk]; });
    return state;
  }
  if (starts)
    return starts->read()[chunk];
  U32 start = get(chunk).start, early = min(start, runUp);
  return walkBlocks(table, capture(table.start), text, {start - early, early});
}

} // namespace vyre::match
