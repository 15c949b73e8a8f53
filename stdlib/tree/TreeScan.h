//===- TreeScan.h - Scans of a tree written in brackets ---------*- C++ -*-===//

#ifndef VYRE_STDLIB_TREE_TREESCAN_H
#define VYRE_STDLIB_TREE_TREESCAN_H

#include "vyre/Blocks/Monoid.h"

namespace vyre::tree {

using namespace dsl;

/// Any other kind is a leaf too.
enum Kind : uint32_t { Open, Close, Leaf };

enum BracketCode : uint32_t { CloseWithNoOpen = 1 };

struct Node {
  U32 kind;
  Value value;
};

/// How a scan reads its nodes and writes their results, in a `launch`.
struct NodeStream {
  /// There is a node for each element of the shortest.
  std::vector<AnyArray> inputs;
  std::function<Node(U32 index)> load;
  /// Each as long as that.
  std::vector<AnyArray *> outputs;
  /// Called once for each node.
  std::function<void(U32 index, const Node &result)> store;
};

/// These give the stream's outputs, and then the status.
std::vector<AnyArray> scanUp(Program &p, const Target &target,
                             const NodeStream &stream, const Monoid &monoid);
std::vector<AnyArray> scanDown(Program &p, const Target &target,
                               const NodeStream &stream, const Monoid &monoid);

} // namespace vyre::tree

#endif // VYRE_STDLIB_TREE_TREESCAN_H
