//===- Graph.cpp - A directed graph as lists of edges ---------------------===//

#include "vyre/Blocks/Graph.h"

namespace vyre::dsl {

namespace {
enum Note : uint32_t { FirstBadOffset, FirstBadTarget, NumNotes };
} // namespace

std::string explainGraphCode(const Failure &failure) {
  std::string detail = std::to_string(failure.detail);
  switch (failure.code) {
  case BadEdgeOffset:
    return "element " + detail +
           " of 'edge_offsets' is wrong: they must ascend from 0 to the number "
           "of targets";
  case BadTarget:
    return "edge " + detail + " leads to a node that is not in its graph";
  case BadStart:
    return "starting node number " + detail + " is not in its graph";
  case RoundsRanOut:
    return "there is no fixed point by round " + detail +
           ": raise 'max_rounds'";
  default:
    return explainCommonCode(failure.code);
  }
}

Graph Graph::of(Expansion &e) {
  constexpr uint32_t runLength = 4;
  Array<U32> targets = e.input<U32>("targets"),
             offsets = e.input<U32>("edge_offsets");
  Graph graph = {Records::of(e, targets, offsets), e.alloc<U32>(NumNotes)};
  auto check = [&](Kernel &k, U32 run) {
    U32 numNodes = countRanges(offsets.read().length());
    U32 numEdges = targets.read().length(), bad = nowhere;
    for (uint32_t i = 0;
         const U32 &target : targets.read().load<runLength>(run * runLength)) {
      U32 edge = run * runLength + i++;
      bad = min(bad,
                select(edge < numEdges && target >= numNodes, edge, nowhere));
    }
    noteFirst(k, graph.faults.write(), FirstBadTarget, bad);
    If(run == 0, [&] {
      U32 atEnds = select(
          offsets.read()[0] != 0, 0,
          select(offsets.read()[numNodes] != numEdges, numNodes, nowhere));
      noteFirst(k, graph.faults.write(), FirstBadOffset,
                min(atEnds, graph.edges.getFault()));
    });
  };
  e.launchEach("check_edges", targets.capacity() / runLength + 1, check);
  auto keepIfValid = [&](AnyArray &array) {
    array.setLength(computeWord(e, [&] {
      Status status;
      graph.judge(status);
      return select(status.code == Success, lengthOf(array.readAny()), 0);
    }));
  };
  keepIfValid(graph.edges.offsets);
  keepIfValid(graph.edges.data);
  return graph;
}

void Graph::judge(Status &status) const {
  status.failAt(getFirst(faults.read(), FirstBadTarget), BadTarget);
  status.failAt(getFirst(faults.read(), FirstBadOffset), BadEdgeOffset);
}

Array<U32> Graph::listSources(Program &p) const {
  Array<U32> sources = p.allocLike<U32>(edges.data, uninit);
  p.launchEach("edge_sources", sources.capacity(), [&](Kernel &, U32 edge) {
    sources.write()[edge] = edges.find(edge);
  });
  return sources;
}

Graph Graph::reverse(Program &p) const {
  Array<U32> pairs = p.alloc<U32>(2 * edges.data.capacity(), uninit);
  p.launchEach("reverse_edges", edges.data.capacity(), [&](Kernel &, U32 edge) {
    pairs.write().store(2 * edge,
                        std::array{getTargets()[edge], edges.find(edge)});
  });
  pairs.setLength(computeWord(p, [&] { return 2 * getTargets().length(); }));
  std::vector<AnyArray> lists = p.call(
      "graph.adjacency", {{"edges", pairs.toValue()},
                          {"node_count", U32(edges.capacity()).toValue()}});
  lists[0].setLength(computeWord(p, [&] { return countNodes() + 1; }));
  return {{lists[1], Array<U32>(lists[0]), edges.fault}, faults};
}

U32 getMaxRounds(const Expansion &e) {
  return e.scalar<U32>("max_rounds").value_or(UINT32_MAX);
}

Array<U32> getStarts(Expansion &e, std::string_view port, const Graph &graph) {
  if (e.anyInput(port))
    return e.input<U32>(port);
  Array<U32> first = e.alloc<U32>(1);
  first.setLength(computeWord(e, [&] { return graph.countNodes(); }));
  return first;
}

} // namespace vyre::dsl
