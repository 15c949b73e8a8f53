//===- Node.h - The graph behind lazy lists ---------------------*- C++ -*-===//

#ifndef VYRE_LIB_ARRAYS_NODE_H
#define VYRE_LIB_ARRAYS_NODE_H

#include "vyre/Arrays/Core.h"

namespace vyre::runtime {
class Buffer;
} // namespace vyre::runtime

namespace vyre::arrays::core {

class Session;

/// Only the holder of the session's lock may look past its first three fields.
struct Node {
  enum class Kind : char {
    Stored,
    Fill,
    Iota,
    Apply,
    Convert,
    Bitcast,
    Repeat,
    Reduce,
    Gather,
    Concatenate,
    Product,
  };

  Session &session;
  const DType type;
  const uint64_t size;

  Kind kind;
  std::vector<std::shared_ptr<Node>> operands = {};
  std::string function = {};
  /// The sizes that the operation needs. A program has those that are 1 built
  /// in, and takes the rest as arguments. Equal sizes are one argument, which
  /// lets the compiler fuse operations on the same rows.
  Shape extents = {};
  /// Of a fill.
  uint64_t bits = 0;
  /// The operations that it would take to compute, were none shared.
  unsigned weight = 0;
  std::shared_ptr<const runtime::Buffer> buffer = nullptr;
};

/// Each node once, after its operands.
using Steps = std::vector<const Node *>;

/// Throws unless `apply` can take these, and gives the type of its result.
DType checkFunction(std::string_view function, std::span<const DType> operands);

/// Gives a function on tensors that computes the last step. For each step in
/// turn, it takes any buffer or bits, and then each extent other than 1 that it
/// has not yet taken.
std::string emitFunction(const Steps &steps);

} // namespace vyre::arrays::core

#endif // VYRE_LIB_ARRAYS_NODE_H
