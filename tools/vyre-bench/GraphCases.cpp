//===- GraphCases.cpp - Components and searches ---------------------------===//

#include "Case.h"

#include <numeric>
#include <random>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

static Words labelOnHost(uint32_t numNodes, const Words &edges) {
  Words labels(numNodes);
  std::iota(labels.begin(), labels.end(), 0);
  auto findRoot = [&](uint32_t node) {
    while (labels[node] != node)
      node = labels[node] = labels[labels[node]];
    return node;
  };
  for (size_t i = 0; i < edges.size(); i += 2) {
    uint32_t a = findRoot(edges[i]), b = findRoot(edges[i + 1]);
    labels[std::max(a, b)] = std::min(a, b);
  }
  // A parent precedes its children, so it is already labelled.
  for (uint32_t &label : labels)
    label = labels[label];
  return labels;
}

static Words makeRandomGraph(uint32_t numNodes) {
  constexpr size_t edgesPerNode = 4;
  std::mt19937 random;
  Words edges(2 * edgesPerNode * numNodes);
  for (uint32_t &node : edges)
    node = random() % numNodes;
  return edges;
}

/// Every union makes the one path longer.
static Words makeChain(uint32_t numNodes) {
  Words edges;
  for (uint32_t node = numNodes - 1; node > 0; --node)
    edges.insert(edges.end(), {node, node - 1});
  return edges;
}

/// Every union gives the hub a new root.
static Words makeStar(uint32_t numNodes) {
  Words edges;
  for (uint32_t node = numNodes - 1; node > 0; --node)
    edges.insert(edges.end(), {numNodes - 1, node - 1});
  return edges;
}

template <Words (*makeEdges)(uint32_t)>
static Expected<Workload> prepare(const Setting &setting) {
  Workload work;
  uint32_t numNodes = divideCeil(setting.size, 64);
  Words edges = makeEdges(numNodes);
  work.units = edges.size() / 2;
  work.scalars["node_count"] = numNodes;
  work.inputs.push_back({"edges", packWords(edges)});
  work.outputs.push_back({"labels", packWords(labelOnHost(numNodes, edges))});
  work.outputs.push_back({"status", makeSuccess(0)});
  return compileOp(setting, "graph.connected_components", std::move(work));
}

static void searchOnHost(std::span<const uint32_t> offsets,
                         const Words &targets, std::span<uint32_t> distances) {
  std::ranges::fill(distances, UINT32_MAX);
  Words queue = {uint32_t(distances.size() - 1)};
  distances.back() = 0;
  for (size_t i = 0; i < queue.size(); ++i)
    for (uint32_t node = queue[i], edge = offsets[node];
         edge < offsets[node + 1]; ++edge)
      if (uint32_t next = targets[edge]; distances[next] == UINT32_MAX) {
        distances[next] = distances[node] + 1;
        queue.push_back(next);
      }
}

/// A search from the last node. Its rate counts the edges that it follows.
template <Words (*makeEdges)(uint32_t), uint64_t bytesPerNode = 64>
static Expected<Workload> prepareSearch(const Setting &setting) {
  uint32_t numNodes = divideCeil(setting.size, bytesPerNode);
  Words edges = makeEdges(numNodes), offsets(numNodes + 1);
  for (size_t i = 0; i < edges.size(); i += 2)
    ++offsets[edges[i]];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  Words targets(edges.size() / 2), distances(numNodes);
  for (size_t i = 0; i < edges.size(); i += 2)
    targets[--offsets[edges[i]]] = edges[i + 1];
  searchOnHost(offsets, targets, distances);

  Workload work;
  for (auto [node, distance] : enumerate(distances))
    work.units +=
        distance == UINT32_MAX ? 0 : offsets[node + 1] - offsets[node];
  work.add("edge_offsets", packWords(offsets));
  work.add("targets", packWords(targets));
  work.add("sources", packWords(numNodes - 1));
  work.expect("distances", packWords(distances));
  work.expect("status", makeSuccess(0));
  work.host = makeHostRival("a loop", [targets](const Bytes &input,
                                                Bytes &output) {
    searchOnHost(viewAs<uint32_t>(input), targets, viewAs<uint32_t>(output));
  });
  return compileOp(setting, "graph.bfs", std::move(work));
}

std::vector<Case> bench::getGraphCases() {
  return {{"components", "edge", prepare<makeRandomGraph>},
          {"components_chain", "edge", prepare<makeChain>},
          {"components_star", "edge", prepare<makeStar>},
          {"bfs", "edge", prepareSearch<makeRandomGraph>},
          {"bfs_chain", "edge", prepareSearch<makeChain, 1 << 14>},
          {"bfs_star", "edge", prepareSearch<makeStar>}};
}
