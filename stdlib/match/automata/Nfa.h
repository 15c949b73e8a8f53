//===- Nfa.h - Thompson's nondeterministic automaton ------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_AUTOMATA_NFA_H
#define VYRE_STDLIB_MATCH_AUTOMATA_NFA_H

#include "Construction.h"

#include "llvm/ADT/SmallVector.h"

namespace vyre::automata {

using NodeIds = std::vector<uint32_t>;

/// A counted repeat is written out as copies of its part. The nodes at the same
/// place in each copy are a series: what can follow them differs only in how
/// many more copies there may be, from `least` to `most`.
struct PlaceInSeries {
  uint32_t series, least, most;
};

struct Node {
  enum class Kind { End, Byte, Assert, Fork };

  Kind kind;
  llvm::SmallVector<uint32_t, 2> next = {};
  ByteSet bytes = {};
  Assertion assertion = {};
  /// A node within nested repeats is in a series of each.
  llvm::SmallVector<PlaceInSeries, 1> places = {};
};

struct Nfa {
  static constexpr size_t maxNodes = 1 << 17;

  /// If `isOrdered`, each fork lists its nodes from the most preferred down,
  /// and no node is in a series.
  static std::variant<Nfa, Excess> build(std::span<const Pattern> patterns,
                                         Budget &budget,
                                         bool isOrdered = false);

  /// Node i, for i below the number of patterns, is the end of pattern i.
  std::vector<Node> nodes;
  NodeIds starts;
};

void sortNodes(NodeIds &ids, Budget &budget);

} // namespace vyre::automata

#endif // VYRE_STDLIB_MATCH_AUTOMATA_NFA_H
