//===- TreeCases.cpp - Walks of trees, and boxes of scenes ----------------===//

#include "Case.h"

#include <numeric>
#include <random>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

//===----------------------------------------------------------------------===//
// Walks
//===----------------------------------------------------------------------===//

namespace {
enum class Shape { Random, Chain, Star };

struct Tree {
  Words offsets, children;
  uint32_t root;
};
} // namespace

/// The nodes are numbered at random, so that no shape has locality.
static Tree makeTree(uint32_t numNodes, Shape shape) {
  std::mt19937 random;
  Words names(numNodes), parents(numNodes);
  std::iota(names.begin(), names.end(), 0);
  std::ranges::shuffle(names, random);
  Tree tree = {Words(numNodes + 1), Words(numNodes - 1), names[0]};
  for (uint32_t node = 1; node < numNodes; ++node) {
    parents[node] = names[shape == Shape::Random  ? random() % node
                          : shape == Shape::Chain ? node - 1
                                                  : 0];
    ++tree.offsets[parents[node]];
  }
  std::partial_sum(tree.offsets.begin(), tree.offsets.end(),
                   tree.offsets.begin());
  for (uint32_t node = numNodes - 1; node > 0; --node)
    tree.children[--tree.offsets[parents[node]]] = names[node];
  return tree;
}

/// A post-order is the reverse of a pre-order that takes the last child first.
static void walkOnHost(const Tree &tree, Bytes &output) {
  auto next = viewAs<uint32_t>(output).rbegin();
  for (Words stack = {tree.root}; !stack.empty();) {
    uint32_t node = *next++ = stack.back();
    stack.pop_back();
    stack.insert(stack.end(), tree.children.begin() + tree.offsets[node],
                 tree.children.begin() + tree.offsets[node + 1]);
  }
}

static Expected<Workload> prepareWalk(const Setting &setting, StringRef op,
                                      uint32_t numNodes, Shape shape) {
  Workload work;
  Tree tree = makeTree(numNodes, shape);
  work.units = numNodes;
  work.scalars["root"] = tree.root;
  work.inputs = {{"child_offsets", packWords(tree.offsets)},
                 {"children", packWords(tree.children)}};
  work.outputs = {{"order", Bytes(numNodes * sizeof(uint32_t))},
                  {"status", makeSuccess(numNodes)}};
  walkOnHost(tree, work.outputs[0].bytes);
  // The other shapes only show how the time grows.
  if (shape == Shape::Random)
    work.host = makeHostRival("C++", [tree](const Bytes &, Bytes &order) {
      walkOnHost(tree, order);
    });
  return compileOp(setting, op, std::move(work));
}

static Expected<Workload> prepareVisitorWalk(const Setting &setting) {
  return prepareWalk(setting, "compiler.visitor_walk",
                     divideCeil(setting.size, 256), Shape::Random);
}

template <Shape shape>
static Expected<Workload> preparePostorder(const Setting &setting) {
  return prepareWalk(setting, "tree.postorder", divideCeil(setting.size, 64),
                     shape);
}

//===----------------------------------------------------------------------===//
// Boxes
//===----------------------------------------------------------------------===//

namespace {
enum Kind : uint32_t { Open, Close, Leaf };

struct Box {
  float left, top, right, bottom;
};

struct Node {
  Kind kind;
  alignas(16) Box box;
};
} // namespace

/// A chain is all of its opens and then all of its closes.
static Bytes makeScene(uint32_t numNodes, Shape shape) {
  std::mt19937 random;
  Bytes bytes(numNodes * sizeof(Node));
  uint32_t depth = 0;
  for (auto [index, node] : enumerate(viewAs<Node>(bytes))) {
    node.kind = shape == Shape::Chain ? Kind(2 * index >= numNodes)
                : depth               ? Kind(random() % 3)
                                      : Open;
    depth += (node.kind == Open) - (node.kind == Close);
    float x = 1 + random() % 4096, y = 1 + random() % 4096;
    node.box = {x, y, x + random() % 4096, y + random() % 4096};
  }
  return bytes;
}

static void uniteOnHost(const Bytes &input, Bytes &output) {
  auto unite = [](const Box &a, const Box &b) {
    return Box{std::min(a.left, b.left), std::min(a.top, b.top),
               std::max(a.right, b.right), std::max(a.bottom, b.bottom)};
  };
  std::vector<Box> stack;
  for (auto [node, box] : zip_equal(viewAs<Node>(input), viewAs<Box>(output))) {
    box = node.box;
    if (node.kind == Close) {
      box = unite(stack.back(), box);
      stack.pop_back();
    }
    if (node.kind == Open)
      stack.push_back(box);
    else if (!stack.empty())
      stack.back() = unite(stack.back(), box);
  }
}

static void clipOnHost(const Bytes &input, Bytes &output) {
  auto intersect = [](const Box &a, const Box &b) {
    return Box{std::max(a.left, b.left), std::max(a.top, b.top),
               std::min(a.right, b.right), std::min(a.bottom, b.bottom)};
  };
  std::vector<Box> stack;
  for (auto [node, box] : zip_equal(viewAs<Node>(input), viewAs<Box>(output))) {
    if (node.kind == Close) {
      box = stack.back();
      stack.pop_back();
      continue;
    }
    box = stack.empty() ? node.box : intersect(stack.back(), node.box);
    if (node.kind == Open)
      stack.push_back(box);
  }
}

template <bool isUnion, Shape shape, uint64_t sizePerNode = 64>
static Expected<Workload> prepareScene(const Setting &setting) {
  Workload work;
  auto onHost = isUnion ? uniteOnHost : clipOnHost;
  work.units = divideCeil(setting.size, sizePerNode);
  work.inputs.push_back({"nodes", makeScene(work.units, shape)});
  work.outputs = {{"boxes", Bytes(work.units * sizeof(Box))},
                  {"status", makeSuccess(0)}};
  onHost(work.inputs[0].bytes, work.outputs[0].bytes);
  work.host = makeHostRival("C++", onHost);
  return compileOp(setting,
                   isUnion ? "tree.bbox_union" : "tree.bbox_intersection",
                   std::move(work));
}

std::vector<Case> bench::getTreeCases() {
  using enum Shape;
  return {{"visitor_walk", "node", prepareVisitorWalk},
          {"postorder", "node", preparePostorder<Random>},
          {"postorder_chain", "node", preparePostorder<Chain>},
          {"postorder_star", "node", preparePostorder<Star>},
          {"bbox_union_small", "node", prepareScene<true, Random, 4096>},
          {"bbox_union", "node", prepareScene<true, Random>},
          {"bbox_union_chain", "node", prepareScene<true, Chain>},
          {"bbox_intersection", "node", prepareScene<false, Random>},
          {"bbox_intersection_chain", "node", prepareScene<false, Chain>}};
}
