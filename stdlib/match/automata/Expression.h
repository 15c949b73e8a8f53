//===- Expression.h - A pattern once it is parsed ---------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_AUTOMATA_EXPRESSION_H
#define VYRE_STDLIB_MATCH_AUTOMATA_EXPRESSION_H

#include "CharacterSet.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace vyre::automata {

/// What is on one side of a position in a text. A `Continuation` is a byte of
/// UTF-8 that is not the first of its character.
enum class Side { Edge, Newline, Word, Other, CarriageReturn, Continuation };
constexpr size_t numSides = 6;

inline bool isLineBreak(Side side) {
  return side == Side::Edge || side == Side::Newline;
}

/// A test of a position, such as `^` or `\b`, as the pairs of sides between
/// which it holds.
class Assertion {
public:
  Assertion() = default;
  explicit Assertion(llvm::function_ref<bool(Side before, Side after)> holds) {
    for (size_t pair = 0; pair < pairs.size(); ++pair)
      pairs[pair] = holds(Side(pair / numSides), Side(pair % numSides));
  }

  bool holds(Side before, Side after) const {
    return pairs[size_t(before) * numSides + size_t(after)];
  }
  bool operator==(const Assertion &) const = default;

private:
  std::bitset<numSides * numSides> pairs;
};

struct Expression {
  enum class Kind { Character, Assert, Sequence, Choice, Repeat };
  static constexpr uint32_t unbounded = UINT32_MAX;

  static Expression oneOf(CharacterSet set) {
    return {.kind = Kind::Character, .set = std::move(set)};
  }
  static Expression byte(uint8_t byte) {
    return oneOf(CharacterSet::ofByte(byte));
  }
  static Expression when(llvm::function_ref<bool(Side, Side)> holds) {
    return {.kind = Kind::Assert, .assertion = Assertion(holds)};
  }
  static Expression sequence(std::vector<Expression> parts) {
    return {.kind = Kind::Sequence, .parts = std::move(parts)};
  }
  static Expression repeat(Expression part, uint32_t least, uint32_t most) {
    Expression repeat = {.kind = Kind::Repeat, .least = least, .most = most};
    repeat.parts.push_back(std::move(part));
    return repeat;
  }

  Kind kind;
  std::vector<Expression> parts = {};
  uint32_t least = 0, most = 0;
  /// Whether a repeat prefers fewer copies.
  bool isLazy = false;
  CharacterSet set = {};
  Assertion assertion = {};
};

struct Pattern {
  Expression expression;
  /// What a match reports.
  uint32_t id;
  /// If true, an empty match cannot lie inside a character of UTF-8.
  bool isForUtf8;
};

} // namespace vyre::automata

#endif // VYRE_STDLIB_MATCH_AUTOMATA_EXPRESSION_H
