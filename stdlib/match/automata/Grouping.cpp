//===- Grouping.cpp - Sharing patterns out among automata -----------------===//
//
// Patterns with gaps multiply each other's states. If one automaton for all
// would be too large, each pattern gets its own, and those are combined for as
// long as they stay small.
//
//===----------------------------------------------------------------------===//

#include "Construction.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <utility>

using namespace vyre::automata;

/// The steps for the attempt at one automaton, and for all that follows it.
constexpr uint64_t maxStepsForOne = 1 << 27, maxStepsForSeveral = 1u << 31;
/// The limit on the transitions and listed matches of all the automata.
constexpr size_t maxTotalEntries = 1 << 26;

namespace {
class Grouper {
public:
  Compiled run(std::span<const Pattern> patterns);

private:
  /// The pattern's minimal automaton, or why there is none.
  std::variant<Automaton, std::string> buildAlone(const Pattern &pattern);
  std::optional<Automaton> buildInBranches(const Pattern &pattern);
  /// Combines neighbours while they fit. Halving keeps most products small.
  std::vector<Automaton> group(std::span<Automaton> automata);
  bool mustStop() const {
    return budget.isSpent() || numEntries > maxTotalEntries;
  }

  Budget budget{maxStepsForSeveral};
  size_t numEntries = 0, numBranches = 0;
};
} // namespace

static size_t countEntries(const Automaton &automaton) {
  size_t count = automaton.next.size();
  for (const std::vector<uint32_t> &matches : automaton.matches)
    count += matches.size();
  for (const Automaton &part :
       llvm::concat<const Automaton>(automaton.stages, automaton.branches))
    count += countEntries(part);
  return count;
}

static size_t countTables(const Automaton &automaton) {
  size_t count = 1 + automaton.stages.size();
  for (const Automaton &branch : automaton.branches)
    count += countTables(branch);
  return count;
}

std::optional<Automaton> Grouper::buildInBranches(const Pattern &pattern) {
  std::vector<Automaton> branches;
  for (Expression &expression : splitIntoBranches(pattern.expression)) {
    if (++numBranches > maxAutomata)
      return std::nullopt;
    auto built =
        buildAlone({std::move(expression), pattern.id, pattern.isForUtf8});
    auto *branch = std::get_if<Automaton>(&built);
    if (!branch)
      return std::nullopt;
    std::ranges::move(std::exchange(branch->branches, {}),
                      std::back_inserter(branches));
    branches.push_back(std::move(*branch));
  }
  if (branches.empty())
    return std::nullopt;
  Automaton last = std::move(branches.back());
  branches.pop_back();
  last.branches = std::move(branches);
  return last;
}

std::variant<Automaton, std::string>
Grouper::buildAlone(const Pattern &pattern) {
  std::string subject = "pattern " + std::to_string(pattern.id);
  // One table is preferred, since it alone can take a line in pieces.
  auto built = determinize({&pattern, 1}, maxTableStates, budget);
  if (const auto *excess = std::get_if<Excess>(&built);
      excess && *excess == Excess::States) {
    if (std::optional<Automaton> staged = buildInStages(pattern, budget))
      return std::move(*staged);
    if (std::optional<Automaton> branched = buildInBranches(pattern))
      return std::move(*branched);
    built = determinize({&pattern, 1}, maxRawStates, budget);
  }
  if (const auto *raw = std::get_if<Automaton>(&built)) {
    Automaton minimal = minimize(*raw, budget);
    if (minimal.countStates() <= maxTableStates)
      return minimal;
  } else if (std::get<Excess>(built) == Excess::Nodes) {
    return subject + " is too large once its repeats are written out";
  } else if (std::get<Excess>(built) == Excess::Steps) {
    return "the patterns take too long to compile, from " + subject +
           " on; use fewer, or shorter counted repeats";
  }
  return subject + " is too large for an automaton of " +
         std::to_string(maxTableStates) +
         " states; use shorter counted repeats";
}

std::vector<Automaton> Grouper::group(std::span<Automaton> automata) {
  if (automata.size() == 1)
    return {std::move_iterator(automata.begin()),
            std::move_iterator(automata.end())};
  std::vector<Automaton> left = group(automata.first(automata.size() / 2)),
                         right = group(automata.subspan(automata.size() / 2));
  auto unjoined = right.begin();
  if (std::optional<Automaton> product =
          mustStop()
              ? std::nullopt
              : combine(left.back(), right.front(), maxSharedStates, budget)) {
    numEntries += countEntries(*product);
    numEntries -= countEntries(left.back()) + countEntries(*unjoined++);
    left.back() = std::move(*product);
  }
  std::move(unjoined, right.end(), std::back_inserter(left));
  return left;
}

Compiled Grouper::run(std::span<const Pattern> patterns) {
  // A large automaton between two small ones would keep them apart.
  std::multimap<uint32_t, Automaton> byStates;
  size_t numMoreTables = 0;
  for (const Pattern &pattern : patterns) {
    auto built = buildAlone(pattern);
    if (const auto *error = std::get_if<std::string>(&built))
      return *error;
    auto &automaton = std::get<Automaton>(built);
    numEntries += countEntries(automaton);
    numMoreTables += countTables(automaton) - 1;
    byStates.emplace(automaton.isOneTable() ? automaton.countStates()
                                            : UINT32_MAX,
                     std::move(automaton));
    if (numEntries > maxTotalEntries)
      return "the patterns need tables of more than " +
             std::to_string(maxTotalEntries) + " entries, from pattern " +
             std::to_string(pattern.id) + " on";
  }
  std::vector<Automaton> automata;
  for (Automaton &automaton : llvm::make_second_range(byStates))
    automata.push_back(std::move(automaton));
  automata = group(automata);
  if (mustStop() || automata.size() + numMoreTables > maxAutomata)
    return "the patterns do not fit in " + std::to_string(maxAutomata) +
           " automata with " + std::to_string(maxTotalEntries) +
           " entries in all; use fewer";
  return automata;
}

Compiled vyre::automata::buildAutomata(std::span<const Pattern> patterns) {
  Budget budget(maxStepsForOne);
  auto whole = determinize(patterns, maxSharedStates, budget);
  if (auto *automaton = std::get_if<Automaton>(&whole))
    return std::vector{std::move(*automaton)};
  return Grouper().run(patterns);
}
