//===- Adjacency.cpp - vyre.graph.adjacency -------------------------------===//

#include "EdgeList.h"
#include "Expansions.h"
#include "vyre/Blocks/Records.h"

using namespace vyre::dsl;

void vyre::graph::expandAdjacency(Expansion &e) {
  EdgeList list(e);
  U64 capacity = list.edges.capacity() / 2;
  Array<U32> sources = e.alloc<U32>(capacity, uninit),
             targets = e.alloc<U32>(capacity, uninit), fault = e.alloc<U32>(1);
  auto countEdges = [&] { return list.edges.read().length() / 2; };
  e.launchEach("adjacency_split", capacity, [&](Kernel &k, U32 edge) {
    auto [from, to] = list.edges.read().load<2>(2 * edge);
    sources.write()[edge] = from;
    targets.write()[edge] = to;
    If(edge < countEdges() && max(from, to) >= capture(list.numNodes),
       [&] { noteFirst(k, fault.write(), 0, edge); });
  });
  Array<U32> status = conclude(e, {&sources, &targets}, [&] {
    Status verdict;
    verdict.failAt(getFirst(fault.read(), 0), EdgeList::NodeOutOfRange);
    return Verdict{verdict, countEdges()};
  });

  std::vector<AnyArray> sorted =
      e.call("sort.radix",
             {{"keys", sources.toValue()}, {"values", targets.toValue()}});
  Array<U32> offsets = e.alloc<U32>(U64(list.numNodes) + 1, uninit);
  e.launchEach(
      "adjacency_offsets", offsets.capacity(), [&](Kernel &, U32 node) {
        offsets.write()[node] = countBelow(Array<U32>(sorted[0]).read(), node);
      });
  offsets.setLength(computeWord(e, [&] {
    return select(status.read()[0] == Success, U32(UINT32_MAX), 0);
  }));
  e.replaceWith({offsets, sorted[1], status});
}
