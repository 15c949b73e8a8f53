//===- ConnectedComponents.cpp - vyre.graph.connected_components ----------===//
//
// A union-find in which every edge is united at once. A node's parent only ever
// decreases, so there are no cycles, and a root is the least node of its tree.
//
// Parents are written by atomics but read by stale loads, since atomic ones
// would queue up at a large tree's root. A stale parent does no harm: it is a
// node of the same component, and only an atomic decides what is still a root.
//
//===----------------------------------------------------------------------===//

#include "EdgeList.h"
#include "Expansions.h"
#include "vyre/Blocks/Status.h"

using namespace vyre::dsl;
using vyre::graph::EdgeList;

constexpr uint32_t workgroupSize = 256;

/// Points each node on the way at its grandparent, which keeps chains short.
static U32 findRoot(Buffer<U32> parents, U32 start) {
  Var<U32> node = start, parent = parents.loadStale(start);
  While([&] { return parent.get() != node; },
        [&] {
          U32 grandparent = parents.loadStale(parent);
          If(grandparent != parent,
             [&] { parents.atomicMin(node, grandparent); });
          node = parent;
          parent = grandparent;
        });
  return node;
}

/// Links the greater root under the lesser. If another invocation has just
/// given that root a parent, the atomic minimum keeps the lesser parent, and
/// the two parents are united next. Retrying a compare-exchange instead would
/// make all the edges of a star contend for one word.
static void unite(Buffer<U32> parents, U32 from, U32 to) {
  Var<U32> a = from, b = to;
  Loop([&] {
    U32 rootA = findRoot(parents, a), rootB = findRoot(parents, b);
    If(rootA == rootB, [] { Break(); });
    U32 low = min(rootA, rootB), high = max(rootA, rootB);
    U32 former = parents.atomicMin(high, low);
    If(former == high, [] { Break(); });
    a = former;
    b = low;
  });
}

static void makeSingletons(Kernel &k, Buffer<U32> parents) {
  U32 first = k.globalId() * 4;
  parents.store(first, std::array{first, first + 1, first + 2, first + 3});
}

static void uniteEdges(Kernel &k, Input<U32> edges, Buffer<U32> parents,
                       Buffer<U32> fault) {
  U32 edge = k.globalId();
  If(edge >= edges.length() / 2, [] { Return(); });
  std::array<U32, 2> ends = edges.load<2>(edge * 2);
  If(max(ends[0], ends[1]) < parents.length(), [&] {
    unite(parents, ends[0], ends[1]);
  }).Else([&] { noteFirst(k, fault, 0, edge); });
}

static void labelNodes(Kernel &k, Input<U32> fault, Buffer<U32> parents,
                       Buffer<U32> labels, Buffer<U32> length,
                       Buffer<U32> status) {
  U32 node = k.globalId();
  If(node < parents.length(), [&] { labels[node] = findRoot(parents, node); });
  If(node == 0, [&] {
    Status verdict;
    verdict.failAt(getFirst(fault, 0), EdgeList::NodeOutOfRange);
    verdict.report(status, length, parents.length());
  });
}

void vyre::graph::expandConnectedComponents(Expansion &e) {
  auto [edges, count] = EdgeList(e);
  U64 numNodes(count);

  Array<U32> parents = e.alloc<U32>(numNodes, uninit), fault = e.alloc<U32>(1);
  e.dispatch(e.kernel({"components_start", {workgroupSize}}, makeSingletons),
             divideCeil(numNodes, workgroupSize * 4), parents);
  e.dispatch(e.kernel({"components_unite", {workgroupSize}}, uniteEdges),
             divideCeil(edges.capacity() / 2, workgroupSize), edges, parents,
             fault);

  Array<U32> labels = e.alloc<U32>(numNodes, uninit);
  Array<U32> length = e.alloc<U32>(1, uninit), status = e.alloc<U32>(2, uninit);
  e.dispatch(e.kernel({"components_label", {workgroupSize}}, labelNodes),
             numNodes / workgroupSize + 1, fault, parents, labels, length,
             status);
  labels.setLength(length);
  e.replaceWith({labels, status});
}

std::string vyre::graph::explainEdgeList(const Failure &failure) {
  if (failure.code != EdgeList::NodeOutOfRange)
    return explainCommonCode(failure.code);
  return "edge " + std::to_string(failure.detail) +
         " names a node that is not below 'node_count'";
}
