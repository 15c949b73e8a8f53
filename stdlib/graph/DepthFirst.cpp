//===- DepthFirst.cpp - vyre.graph.dfs ------------------------------------===//
//
// The order of a depth-first search is serial by nature, so each graph of a
// batch gets one invocation. It needs no stack, since it backtracks through
// each node's parent.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Graph.h"
#include "vyre/Blocks/Serial.h"

namespace vyre::graph {

using namespace dsl;

namespace {
enum Code : uint32_t { BadGraphOffset = 6 };
enum Note : uint32_t { FirstBadRoot, FirstStrayEdge, NumNotes };

struct Walk {
  /// `node` is `nowhere` once the root is left.
  U32 node, numEntered, numLeft;
  VYRE_FIELDS(Walk, node, numEntered, numLeft)
};

struct Visit {
  /// `entered` and `left` are the node's places in preorder and postorder,
  /// counted from 1. Until the search leaves the node, `left` counts the edges
  /// that it has followed from there.
  U32 entered, left, parent;
  VYRE_FIELDS(Visit, entered, left, parent)
};

struct Walker {
  /// Enters a node, passes over an edge, or leaves a node.
  Bool step(Kernel &k, U32 index, Var<Walk> &state);

  const Graph &graph;
  const Records &graphs;
  U32 root;
  Array<Visit> &visits;
  Array<U32> &notes;
};
} // namespace

Bool Walker::step(Kernel &k, U32 index, Var<Walk> &state) {
  Walk walk = state;
  Range nodes = graphs[index];
  auto enter = [&](U32 node, U32 parent) {
    visits.write()[node] = Visit{walk.numEntered + 1, 0, parent};
    state = Walk{node, walk.numEntered + 1, walk.numLeft};
  };
  auto follow = [&](U32 edge) {
    U32 next = graph.getTargets()[edge];
    If(next - nodes.start >= nodes.length, [&] {
      noteFirst(k, notes.write(), FirstStrayEdge, edge);
    }).Else([&] {
      If(visits.write()[next].get().entered == 0,
         [&] { enter(next, walk.node); });
    });
  };
  If(walk.numEntered == 0, [&] {
    If(capture(root) < nodes.length, [&] {
      enter(nodes.start + capture(root), nowhere);
    }).Else([&] {
      noteFirst(k, notes.write(), FirstBadRoot,
                select(nodes.length != 0, index, nowhere));
      state = Walk{nowhere, 1, 0};
    });
  });
  If(walk.numEntered != 0 && walk.node != nowhere, [&] {
    Visit visit = visits.write()[walk.node];
    Range edges = graph.edges[walk.node];
    Bool isDone = visit.left == edges.length;
    visits.write()[walk.node] =
        Visit{visit.entered, select(isDone, walk.numLeft, visit.left) + 1,
              visit.parent};
    If(isDone, [&] {
      state = Walk{visit.parent, walk.numEntered, walk.numLeft + 1};
    }).Else([&] { follow(edges.start + visit.left); });
  });
  return state.get().node != nowhere;
}

void expandDepthFirst(Expansion &e) {
  Graph graph = Graph::of(e);
  U64 numNodes = graph.edges.capacity();
  Array<Visit> visits = e.alloc<Visit>(numNodes);
  Array<U32> parents = e.alloc<U32>(numNodes, uninit);
  parents.setLength(computeWord(e, [&] { return graph.countNodes(); }));
  Records graphs = Records::of(e, parents, e.anyInput("graph_offsets"));
  Array<U32> notes = e.alloc<U32>(NumNotes);
  Walker walker = {graph, graphs, e.scalar<U32>("root").value_or(0), visits,
                   notes};
  runSerially<Walk>(e, {"dfs_walk", graphs.capacity(), {visits, notes}},
                    [&](Kernel &k, const Worker &worker, Var<Walk> &state) {
                      return walker.step(k, worker.index, state);
                    });

  Array<U32> preorder = e.alloc<U32>(numNodes, uninit),
             postorder = e.alloc<U32>(numNodes, uninit);
  e.launchEach("dfs_results", numNodes, [&](Kernel &, U32 node) {
    Visit visit = visits.read()[node];
    preorder.write()[node] = visit.entered - 1;
    postorder.write()[node] = visit.left - 1;
    parents.write()[node] = select(visit.entered != 0, visit.parent, nowhere);
  });
  Array<U32> status = conclude(e, {&preorder, &postorder, &parents}, [&] {
    Status verdict;
    verdict.failAt(getFirst(notes.read(), FirstStrayEdge), BadTarget);
    verdict.failAt(getFirst(notes.read(), FirstBadRoot), BadStart);
    verdict.failAt(graphs.getFault(), BadGraphOffset);
    graph.judge(verdict);
    return Verdict{verdict, graph.countNodes()};
  });
  e.replaceWith({preorder, postorder, parents, status});
}

std::string explainDepthFirst(const Failure &failure) {
  return failure.code == BadGraphOffset
             ? Records::explain("graph_offsets", failure.detail)
             : explainGraphCode(failure);
}

} // namespace vyre::graph
