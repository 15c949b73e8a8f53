//===- SpanFinder.h - Tables that find leftmost-first matches ---*- C++ -*-===//
//
// A backward automaton knows at each position which nodes that read a byte are
// viable: they take the next byte, and lead on to a match. Going forwards, a
// match then takes at each position the most preferred choice that is viable or
// that ends it. That is where backtracking would have ended up.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_STDLIB_MATCH_AUTOMATA_SPANFINDER_H
#define VYRE_STDLIB_MATCH_AUTOMATA_SPANFINDER_H

#include "Automaton.h"

namespace vyre::automata {

struct SpanFinder {
  /// A choice is none; or a node; or with `endsMatch`, a pattern's id. One that
  /// starts or ends a match of a decoy has `isSilent`.
  static constexpr uint32_t noChoice = 0, endsMatch = 1U << 31,
                            isSilent = 1 << 30;
  /// The id of a pattern whose matches are only there to hide others.
  static constexpr uint32_t decoy = isSilent;
  static constexpr uint32_t maxStates = 1 << 15, maxViable = (1 << 14) - 1;

  struct State {
    /// Ascending.
    std::vector<uint32_t> viable;
    /// The kind of the byte after the position.
    uint32_t after;
    /// For each kind of byte before it, how a match that starts here begins.
    std::vector<uint32_t> starts;
  };

  /// Its `matches` are empty.
  Automaton backward;
  std::vector<State> states;
  /// Where a position's state is not known, it lies between these two: no node
  /// is viable, or all are. A step keeps that order, so once the runs from both
  /// meet, they have the true state. Rows of `backward` that only the upper run
  /// can reach follow those of `states`.
  uint32_t lowerBound = 0, upperBound = 0;
  /// Assertions tell this many kinds of byte apart, on each side of a position.
  uint32_t numKindsBefore = 0, numKindsAfter = 0;
  /// For each byte, and then for the start of the text.
  std::array<uint32_t, 257> kindsBefore = {};
  /// For each node, kind before and kind after, the choices once the node has
  /// read its byte, from the most preferred down.
  std::vector<std::vector<uint32_t>> choices;
};

/// The ids are the patterns' indices, unless some are given. They are below
/// `isSilent`. A string says why there is no finder.
std::variant<SpanFinder, std::string>
compileSpanFinder(Patterns regexes, bool ignoresCase,
                  std::span<const uint32_t> ids = {});

} // namespace vyre::automata

#endif // VYRE_STDLIB_MATCH_AUTOMATA_SPANFINDER_H
