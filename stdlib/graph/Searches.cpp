//===- Searches.cpp - vyre.graph.bfs and vyre.graph.reachability ----------===//

#include "Expansions.h"
#include "vyre/Blocks/Frontier.h"

namespace vyre::graph {

using namespace dsl;

namespace {
/// What the two ops share: a graph, and sources that must be in it.
struct Search {
  explicit Search(Expansion &e)
      : e(e), graph(Graph::of(e)), sources(getStarts(e, "sources", graph)),
        fault(e.alloc<U32>(1)) {}

  void forEachSource(const std::function<void(U32 index, U32 node)> &visit) {
    e.launchEach("search_sources", sources.capacity(), [&](Kernel &k, U32 i) {
      If(i >= sources.read().length(), [] { Return(); });
      U32 node = sources.read()[i];
      If(node < graph.countNodes(), [&] { visit(i, node); }).Else([&] {
        noteFirst(k, fault.write(), 0, i);
      });
    });
  }

  void finish(const Frontier &frontier, AnyArray result, U32 width) {
    Array<U32> status = conclude(e, {&result}, [&] {
      Status verdict;
      frontier.judge(verdict);
      verdict.failAt(getFirst(fault.read(), 0), BadStart);
      graph.judge(verdict);
      return Verdict{verdict, graph.countNodes() * capture(width)};
    });
    e.replaceWith({result, status});
  }

  Expansion &e;
  Graph graph;
  Array<U32> sources, fault;
};
} // namespace

void expandBreadthFirst(Expansion &e) {
  Search search(e);
  U64 numNodes = search.graph.edges.capacity();
  Array<U32> distances = e.filled<U32>(numNodes, nowhere);
  // Unlike the distances, a bit for each node fits a device's cache.
  Array<U32> seen = e.alloc<U32>(divideCeil(numNodes, 32));
  auto visit = [&](U32 node, U32, U32 round) -> Bool {
    U32 bit = U32(1) << node;
    Var<Bool> isNew;
    If((seen.write().loadStale(node / 32) & bit) == 0,
       [&] { isNew = (seen.write().atomicOr(node / 32, bit) & bit) == 0; });
    If(isNew, [&] { distances.write()[node] = round; });
    return isNew;
  };

  Frontier frontier(e, search.graph, 1);
  search.forEachSource([&](U32, U32 node) {
    If(visit(node, 0, 0), [&] { frontier.add(node); });
  });
  frontier.spread({[](U32, U32) { return U32(0); }, visit, {seen, distances}},
                  getMaxRounds(e));
  search.finish(frontier, distances, 1);
}

void expandReachability(Expansion &e) {
  Search search(e);
  U32 width(divideCeil(search.sources.capacity(), 32));
  BitFlow flow(e, search.graph, width);
  search.forEachSource([&](U32 index, U32 node) {
    U32 item = node * capture(width) + index / 32, bit = U32(1) << index;
    flow.sets.write().atomicOr(item, bit);
    flow.seed(item, bit);
  });
  flow.spread(std::nullopt, getMaxRounds(e));
  search.finish(flow.frontier, flow.sets, width);
}

std::string explainSearch(const Failure &failure) {
  return explainGraphCode(failure);
}

} // namespace vyre::graph
