//===- Rules.h - Rules as tests and jumps -----------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_RULE_RULES_H
#define VYRE_STDLIB_RULE_RULES_H

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace vyre::rule {

/// Asks whether a number is in a range, and goes on to another test or to a
/// verdict. So a rule needs no stack, and stops as soon as it is decided.
struct Test {
  static constexpr uint32_t fails = UINT32_MAX - 1, holds = UINT32_MAX;
  static constexpr uint32_t ofSize = UINT32_MAX;

  /// An index of `RuleSet::patterns`, or `ofSize`.
  uint32_t subject;
  uint32_t least, most;
  uint32_t ifInside, ifOutside;
};

struct RuleSet {
  /// A string says what is wrong, and where.
  static std::variant<RuleSet, std::string>
  parse(std::span<const std::string_view> rules);

  /// The ids that the rules name, ascending.
  std::vector<uint32_t> patterns;
  std::vector<Test> tests;
  /// For each rule, its first test or its verdict.
  std::vector<uint32_t> entries;
};

} // namespace vyre::rule

#endif // VYRE_STDLIB_RULE_RULES_H
