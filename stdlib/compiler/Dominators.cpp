//===- Dominators.cpp - vyre.compiler.dominator_tree ----------------------===//
//
// It starts from a breadth-first tree, in which each node's dominators are
// among its ancestors. In a round, every edge lifts its target to the common
// ancestor of its source and the target's parent. That never passes a
// dominator, and when nothing moves, each parent is one. Above the entries is a
// virtual root, `nowhere`.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Graph.h"

namespace vyre::compiler {

using namespace dsl;

/// At level L, the tree's depths are cut into bands of 32^L.
constexpr uint32_t bandBits = 5;

namespace {
/// The tree as a round found it, for the body of a `launch`. At each level, a
/// node points at its nearest ancestor in an earlier band; at level 0 that is
/// its parent. So a walk of any length takes few steps.
struct Ancestry {
  /// From 1 for an entry; 0 for the virtual root and for a node never reached.
  U32 getDepth(U32 node) const {
    return select(node < distances.length(), distances[node] + 1, 0);
  }
  U32 getBand(U32 level, U32 node) const {
    return getDepth(node) >> bandBits * level;
  }
  U32 locate(U32 level, U32 node) const {
    return select(node != nowhere, level * distances.length() + node, nowhere);
  }
  U32 hop(U32 level, U32 node) const {
    return select(node != nowhere, hops[locate(level, node)], nowhere);
  }
  U32 findCommon(U32 numLevels, U32 first, U32 second) const;

  Input<U32> distances, hops;
};
} // namespace

U32 Ancestry::findCommon(U32 numLevels, U32 first, U32 second) const {
  Var<U32> a = first, b = second, level = numLevels - 1;
  While([&] { return a.get() != b; },
        [&] {
          U32 bandA = getBand(level, a), bandB = getBand(level, b);
          U32 aboveA = hop(level, a), aboveB = hop(level, b);
          If(bandA == bandB && aboveA == aboveB && level != 0, [&] {
            level -= 1;
          }).Else([&] {
            a = select(bandA >= bandB, aboveA, a);
            b = select(bandB >= bandA, aboveB, b);
          });
        });
  return a;
}

static Array<U32> makeHops(Program &p, const Array<U32> &distances,
                           const Array<U32> &parents, U64 numLevels) {
  U64 numNodes = parents.capacity();
  Array<U32> hops = p.alloc<U32>(numLevels * numNodes, uninit);
  p.repeat(numLevels, {.carry = {hops}}, [&](U64 trip) {
    U32 outerLevel(trip);
    p.launchEach("dominators_hops", numNodes, [&](Kernel &, U32 node) {
      If(node >= distances.read().length(), [] { Return(); });
      Ancestry tree = {distances.read(), hops.write()};
      U32 level = capture(outerLevel), band = tree.getBand(level, node);
      Var<U32> above = select(band != 0, parents.read()[node], nowhere);
      While(
          [&] {
            return above != nowhere && tree.getBand(level, above) == band;
          },
          [&] { above = tree.hop(level - 1, above); });
      hops.write()[tree.locate(level, node)] = above;
    });
  });
  return hops;
}

/// Moves a node's parent up to `to`, unless another edge has moved it higher.
/// All candidates lie on one path to the root, so their depths order them.
static void lift(const Ancestry &tree, Buffer<U32> parents, U32 node, U32 from,
                 U32 to) {
  Var<U32> parent = from;
  While([&] { return tree.getDepth(to) < tree.getDepth(parent); },
        [&] {
          U32 found = parents.compareExchange(node, parent, to);
          parent = select(found == parent, to, found);
        });
}

void expandDominators(Expansion &e) {
  Graph graph = Graph::of(e);
  U64 numNodes = graph.edges.capacity();
  std::vector<AnyArray> search = e.call(
      "graph.bfs", {{"edge_offsets", graph.edges.offsets.toValue()},
                    {"targets", graph.edges.data.toValue()},
                    {"sources", getStarts(e, "entries", graph).toValue()}});
  Array<U32> distances(search[0]), sources = graph.listSources(e);
  auto forEachLiveEdge = [&](std::string_view name,
                             const std::function<void(U32, U32)> &visit) {
    e.launchEach(name, sources.capacity(), [&](Kernel &, U32 edge) {
      U32 from = sources.read()[edge];
      If(edge < sources.read().length() && from < distances.read().length() &&
             distances.read()[from] != nowhere,
         [&] { visit(from, graph.getTargets()[edge]); });
    });
  };

  Array<U32> parents = e.filled<U32>(numNodes, nowhere);
  forEachLiveEdge("dominators_start", [&](U32 from, U32 to) {
    If(distances.read()[from] + 1 == distances.read()[to],
       [&] { parents.write().atomicMin(to, from); });
  });

  U32 maxRounds = getMaxRounds(e);
  U32 numLevels(max(countLevels(numNodes + 1, 1 << bandBits), 1));
  Array<U32> hasMoved = e.filled<U32>(1, 1);
  auto makeRound = [&](U64) {
    Array<U32> hops = makeHops(e, distances, parents, U64(numLevels));
    hasMoved = e.alloc<U32>(1);
    forEachLiveEdge("dominators_lift", [&](U32 from, U32 to) {
      Ancestry tree = {distances.read(), hops.read()};
      U32 parent = tree.hop(0, to);
      U32 common = tree.findCommon(capture(numLevels), parent, from);
      If(common != parent, [&] {
        lift(tree, parents.write(), to, parent, common);
        If(hasMoved.write().loadStale(0) == 0,
           [&] { hasMoved.write().atomicOr(0, 1); });
      });
    });
  };
  e.repeat(U64(maxRounds), {{parents, hasMoved}, &hasMoved, /*batch=*/2},
           makeRound);

  e.launchEach("dominators_roots", numNodes, [&](Kernel &, U32 node) {
    If(distances.read()[node] != nowhere &&
           parents.write()[node] == U32(nowhere),
       [&] { parents.write()[node] = node; });
  });
  Array<U32> status = conclude(e, {&parents}, [&] {
    auto [code, detail] = Array<U32>(search[1]).read().load<2>(0);
    Status verdict;
    verdict.failIf(hasMoved.read()[0] != 0, RoundsRanOut, capture(maxRounds));
    verdict.failIf(code != Success, code, detail);
    graph.judge(verdict);
    return Verdict{verdict, graph.countNodes()};
  });
  e.replaceWith({parents, status});
}

std::string explainDominators(const Failure &failure) {
  return explainGraphCode(failure);
}

} // namespace vyre::compiler
