//===- Scanner.cpp - Running an automaton over a whole text ---------------===//
//
// Each invocation takes a chunk, once to count its matches and once to write
// them. It needs the state at the chunk's start. An automaton of bounded memory
// finds it by starting a little early. For any other, each chunk is first run
// from every state, and those maps are composed; since runs soon merge, only
// the ones that still differ after a few bytes go on.
//
//===----------------------------------------------------------------------===//

#include "Scanner.h"
#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::match {

constexpr uint32_t workgroupSize = 256, maxWorkgroups = 4096;
constexpr uint32_t minChunkSize = 1024, headSize = 64, fanIn = 128;

namespace {
class Scanner {
public:
  Scanner(Expansion &e, const Table &table);
  Matches run();

private:
  /// Visits each index below `count`, of which there are at most `capacity`.
  void forEach(std::string_view name, U64 capacity,
               const std::function<U32()> &count,
               const std::function<void(const Walker &, U32)> &visit);
  /// For each chunk but the last, the state that each state leads to.
  Array<U32> mapChunks();
  /// The state before each of `count` maps.
  Array<U32> findStarts(const Array<U32> &maps, U64 count, unsigned numLevels);

  /// The rest is for the body of a `launch`. The last chunk is not full.
  U32 getLastChunk() const { return text.read().length() / capture(chunkSize); }
  Range getChunk(U32 chunk) const {
    return Range{0, text.read().length()}.slice(chunk * capture(chunkSize),
                                                capture(chunkSize));
  }
  /// Gives the row at the chunk's end.
  U32 walkChunk(const Walker &walker, U32 chunk,
                const Walker::Visitor &visit) const;

  Expansion &e;
  const Table &table;
  Array<U8> text;
  uint32_t runUp;
  U32 chunkSize;
  U64 numChunks;
  std::optional<Array<U32>> starts;
};
} // namespace

// Chunks grow with the work of finding their first states, which keeps both
// that and its scratch in proportion to the text.
Scanner::Scanner(Expansion &e, const Table &table)
    : e(e), table(table), text(e.input<U8>("text")),
      runUp((table.memory + quadSize - 1) / quadSize * quadSize),
      chunkSize(max(table.memory ? U32(4 * runUp) : headSize * table.numStates,
                    minChunkSize)),
      numChunks(text.capacity() / U64(chunkSize) + 1) {}

void Scanner::forEach(std::string_view name, U64 capacity,
                      const std::function<U32()> &count,
                      const std::function<void(const Walker &, U32)> &visit) {
  e.launch({name, {workgroupSize}},
           min(divideCeil(capacity, workgroupSize), maxWorkgroups),
           [&](Kernel &k) {
             U32 end = count();
             If(k.workgroupId() * workgroupSize >= end, [] { Return(); });
             Walker walker(k, e.getTarget(), table, text.read());
             For(k.globalId(), end, k.numWorkgroups() * workgroupSize,
                 [&](U32 index) { visit(walker, index); });
           });
}

Array<U32> Scanner::mapChunks() {
  U64 capacity = (numChunks - 1) * U64(table.numStates);
  Array<U32> heads = e.alloc<U32>(capacity), tails = e.alloc<U32>(capacity);
  Array<U32> runs = e.alloc<U32>(capacity, uninit), numRuns = e.alloc<U32>(1);
  // A run is a chunk and a state. This gives the same chunk's run for the state
  // after the bytes from `first` on.
  auto advance = [&](const Walker &walker, U32 run, uint32_t first, U32 most) {
    U32 state = run % capture(table.numStates);
    Range bytes = getChunk(run / capture(table.numStates)).slice(first, most);
    return run - state +
           table.getState(walker.walk(table.getRow(state), bytes));
  };
  forEach(
      "match_heads", capacity,
      [&] { return getLastChunk() * capture(table.numStates); },
      [&](const Walker &walker, U32 run) {
        U32 next = advance(walker, run, 0, headSize);
        heads.write()[run] = next;
        If(tails.write().atomicExchange(next, 1) == 0,
           [&] { runs.write()[numRuns.write().atomicAdd(0, 1)] = next; });
      });
  forEach(
      "match_tails", capacity, [&] { return numRuns.read()[0]; },
      [&](const Walker &walker, U32 index) {
        U32 run = runs.read()[index];
        tails.write()[run] = advance(walker, run, headSize, UINT32_MAX);
      });
  e.launchEach("match_maps", capacity, [&](Kernel &, U32 run) {
    heads.write()[run] =
        tails.read()[heads.write()[run]] % capture(table.numStates);
  });
  return heads;
}

Array<U32> Scanner::findStarts(const Array<U32> &maps, U64 count,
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
      state = maps.read()[member * capture(table.numStates) + state];
    });
    return state.get();
  };

  std::optional<Array<U32>> above;
  if (numLevels) {
    Array<U32> composed =
        e.alloc<U32>(numGroups * U64(table.numStates), uninit);
    e.launchEach("match_compose", composed.capacity(), [&](Kernel &, U32 i) {
      U32 numStates = capture(table.numStates);
      composed.write()[i] =
          walkGroup(i / numStates, i % numStates, [](U32, U32) {});
    });
    above = findStarts(composed, numGroups, numLevels - 1);
  }
  Array<U32> states = e.alloc<U32>(count, uninit);
  e.launchEach("match_starts", numGroups, [&](Kernel &, U32 group) {
    walkGroup(group, above ? above->read()[group] : capture(table.start),
              [&](U32 member, U32 state) { states.write()[member] = state; });
  });
  return states;
}

U32 Scanner::walkChunk(const Walker &walker, U32 chunk,
                       const Walker::Visitor &visit) const {
  Range bytes = getChunk(chunk);
  U32 early = min(bytes.start, runUp);
  U32 first = starts
                  ? table.getRow(starts->read()[chunk])
                  : walker.walk(Table::firstRow, {bytes.start - early, early});
  U32 last = walker.walk(first, bytes, visit);
  If(chunk == getLastChunk(), [&] { walker.finish(last, visit); });
  return last;
}

Matches Scanner::run() {
  if (!table.memory)
    starts = findStarts(mapChunks(), numChunks, /*numLevels=*/2);
  auto countChunks = [&] { return getLastChunk() + 1; };

  Array<U32> counts = e.alloc<U32>(numChunks + 1),
             finalState = e.alloc<U32>(1, uninit);
  forEach("match_count", numChunks, countChunks,
          [&](const Walker &walker, U32 chunk) {
            Var<U32> count;
            U32 row = walkChunk(walker, chunk, [&](Range list, U32) {
              count = addSaturating(count.get(), list.length);
            });
            counts.write()[chunk] = count;
            If(chunk == getLastChunk(),
               [&] { finalState.write()[0] = table.getState(row); });
          });
  Array<U32> places = findPlaces(e, e.getTarget(), counts);
  auto getTotal = [&] { return places.read()[countChunks()]; };

  U64 capacity(e.requiredScalar<U32>("capacity"));
  Array<U32> ends = e.alloc<U32>(capacity, uninit),
             ids = e.alloc<U32>(capacity, uninit);
  forEach(
      "match_write", numChunks,
      [&] {
        return select(getTotal() <= ends.write().length(), countChunks(), 0);
      },
      [&](const Walker &walker, U32 chunk) {
        Var<U32> place = places.read()[chunk];
        If(place == places.read()[chunk + 1], [] { Continue(); });
        walkChunk(walker, chunk, [&](Range list, U32 end) {
          For(list.start, list.getEnd(), [&](U32 i) {
            ends.write()[place] = end;
            ids.write()[place] = walker.read(i);
            place += 1;
          });
        });
      });
  return {ends, ids, computeWord(e, getTotal), finalState};
}

Verdict Matches::judge() const {
  return judgeCount(count.read()[0], ends.read().length());
}

Matches scanText(Expansion &e, const Table &table) {
  return Scanner(e, table).run();
}

} // namespace vyre::match
