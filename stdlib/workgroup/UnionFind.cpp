//===- UnionFind.cpp - vyre.workgroup.union_find --------------------------===//
//
// Only a union of two sets changes an answer. One workgroup makes those in
// order, and stamps each link with its command. Paths are never compressed, so
// the forest then holds its whole history, and every command can be answered at
// once by ignoring the later links. Union by rank keeps the paths logarithmic.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Containers.h"

using namespace vyre::dsl;

constexpr uint32_t workgroupSize = 256, defaultCapacity = 1024;
constexpr uint32_t numLanes = 64, none = nowhere;

namespace {
enum Op : uint32_t { Find = 1, Union = 2, Connected = 3 };
enum Code : uint32_t { OutOfRange = 1, AlreadyUnited = 2 };

struct Command {
  U32 op, lane, a, b;
};

using Root = UnionFind::Root;
using Merger = UnionFind::Merger;

/// The sets' words, and for each link the first command that sees it.
struct History {
  /// The root as the command at `index` sees it.
  U32 findRoot(U32 element, U32 index) const {
    return UnionFind::findRoot(
               select(element < sets.length(), element, none),
               [&](U32 i) { return select(since[i] <= index, sets[i], 0); })
        .element;
  }

  Input<U32> sets, since;
};
} // namespace

static Command getCommand(Input<U32> commands, U32 index) {
  auto [op, lane, a, b] = commands.load<4>(index * 4);
  return {op, lane, a, b};
}

/// What has become of `root` after a merger.
static Root follow(const Root &root, const Merger &merger) {
  return select(root.element == merger.loser ||
                    root.element == merger.winner.element,
                merger.winner, root);
}

/// Takes the commands a tile at a time, one for each invocation. In each round,
/// the first whose roots differ merges them, and the rest update theirs.
static void buildForest(Kernel &k, Input<U32> commands, Buffer<U32> sets,
                        Buffer<U32> since) {
  auto bestBids = k.shared<U32>(workgroupSize);
  auto latest = k.shared<Merger>(1, uninit);
  U32 me = k.localIndex(), count = commands.length() / 4;
  Var<U32> numSets = sets.length();
  For(0, count, workgroupSize, [&](U32 first) {
    U32 index = first + me;
    Command command = getCommand(commands, index);
    Var<Root> a, b;
    If(index < count && command.op == Union && command.lane < numLanes &&
           max(command.a, command.b) < sets.length(),
       [&] {
         auto read = [&](U32 element) -> U32 { return sets[element]; };
         a = UnionFind::findRoot(command.a, read);
         b = UnionFind::findRoot(command.b, read);
       });

    // The rounds write to the forest, which every invocation has just read.
    k.barrier(Ordered::Storage);

    // The earliest command has the highest bid. Every bid of a tile beats those
    // of earlier tiles, so `bestBids` never needs clearing.
    U32 bid = first + workgroupSize - me;
    For(0, workgroupSize, [&](U32 round) {
      Bool isApart = a.get().element != b.get().element;
      If(bid == k.subgroupReduce(Combiner::MaxU, select(isApart, bid, 0)),
         [&] { bestBids.atomicMax(round, bid); });
      k.barrier(Ordered::Workgroup);
      U32 best = k.assumeUniform(bestBids[round]);
      If(best <= first, [] { Break(); });
      If(bid == best, [&] {
        Merger merger = Merger::byRank(a, b);
        latest[0] = merger;
        UnionFind(sets).apply(merger);
        since[merger.loser] = index + 1;
      });
      k.barrier(Ordered::Workgroup);
      Merger merger = latest[0];
      a = follow(a, merger);
      b = follow(b, merger);
      numSets -= 1;
    });
    k.barrier();
    If(numSets.get() <= 1, [] { Break(); });
  });
}

static U32x4 answer(const Command &command, U32 index, const History &history) {
  U32 a = history.findRoot(command.a, index);
  U32 b = history.findRoot(command.b, index);
  U32 winner = select(history.since[a] == index + 1, b, a);

  U32x4 result = {{Success, none, none, 0}};
  // Each case overrides those before it.
  auto giveIf = [&](Bool condition, U32 status, U32 rootA, U32 rootB,
                    U32 value) {
    result = select(condition, U32x4{{status, rootA, rootB, value}}, result);
  };
  Bool isUnion = command.op == Union, isQuery = command.op == Connected;
  giveIf(isQuery, Success, a, b, U32(a == b));
  giveIf(isUnion, Success, winner, winner, 1);
  giveIf(isUnion && a == b, AlreadyUnited, a, b, 1);
  giveIf((isUnion || isQuery) && max(a, b) == none, OutOfRange, a, b, 0);
  giveIf(command.op == Find, select(a == none, U32(OutOfRange), Success), a,
         none, a);
  giveIf(command.lane >= numLanes, 0, 0, 0, 0);
  return result;
}

static void answerAll(Kernel &k, Input<U32> commands, Input<U32> sets,
                      Input<U32> since, Buffer<U32> results,
                      Buffer<U32> length) {
  U32 index = k.globalId(), count = commands.length() / 4;
  If(index == 0, [&] { length[0] = count * 4; });
  If(index < count, [&] {
    results.storeWords(
        index * 4, answer(getCommand(commands, index), index, {sets, since}));
  });
}

void vyre::workgroup::expandUnionFind(Expansion &e) {
  Array<U32> commands = e.input<U32>("commands");
  U64 capacity(e.scalar<U32>("capacity").value_or(defaultCapacity));
  e.require(commands.capacity() % 4 == 0,
            "'commands' ends in the middle of a command, which is four words");

  Array<U32> sets = e.alloc<U32>(capacity), since = e.alloc<U32>(capacity);
  e.dispatch(e.kernel({"union_find_build", {workgroupSize}}, buildForest), 1,
             commands, sets, since);

  Array<U32> results = e.alloc<U32>(commands.capacity(), uninit);
  Array<U32> length = e.alloc<U32>(1, uninit);
  e.dispatch(e.kernel({"union_find_answer", {workgroupSize}}, answerAll),
             commands.capacity() / 4 / workgroupSize + 1, commands, sets, since,
             results, length);
  results.setLength(length);
  e.replaceWith({results});
}
