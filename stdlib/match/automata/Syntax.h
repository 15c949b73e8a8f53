//===- Syntax.h - What regular expressions and globs share ------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_AUTOMATA_SYNTAX_H
#define VYRE_STDLIB_MATCH_AUTOMATA_SYNTAX_H

#include "Automaton.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

#include <bitset>
#include <optional>

namespace vyre::automata {

using ByteSet = std::bitset<256>;

inline ByteSet makeSet(uint8_t byte) { return ByteSet().set(byte); }
ByteSet addOtherCase(ByteSet set);
/// A class of POSIX such as `alpha`, or `word`.
std::optional<ByteSet> findNamedSet(llvm::StringRef name);
/// Gives the automaton the fewest classes that tell these sets apart, numbered
/// in the order of their first bytes.
void classifyBytes(Automaton &automaton, std::span<const ByteSet> sets);

/// What is on one side of a position in a text.
enum class Side { Edge, Newline, Word, Other };
constexpr size_t numSides = 4;

inline bool isLineBreak(Side side) {
  return side == Side::Edge || side == Side::Newline;
}

/// A test of a position, such as `^` or `\b`, as the pairs of sides between
/// which it holds.
class Assertion {
public:
  Assertion() = default;
  explicit Assertion(llvm::function_ref<bool(Side before, Side after)> holds);

  bool holds(Side before, Side after) const {
    return pairs[size_t(before) * numSides + size_t(after)];
  }

private:
  std::bitset<numSides * numSides> pairs;
};

struct Expression {
  enum class Kind { Byte, Assert, Sequence, Choice, Repeat };
  static constexpr uint32_t unbounded = UINT32_MAX;

  static Expression byte(const ByteSet &set) {
    return {.kind = Kind::Byte, .set = set};
  }
  static Expression when(llvm::function_ref<bool(Side, Side)> holds) {
    return {.kind = Kind::Assert, .assertion = Assertion(holds)};
  }
  static Expression sequence(std::vector<Expression> parts) {
    return {.kind = Kind::Sequence, .parts = std::move(parts)};
  }
  static Expression repeat(Expression part, uint32_t least, uint32_t most) {
    return {Kind::Repeat, {std::move(part)}, least, most};
  }

  Kind kind;
  std::vector<Expression> parts = {};
  uint32_t least = 0, most = 0;
  ByteSet set = {};
  Assertion assertion = {};
};

/// Reads one pattern. After the first error, the text seems to end.
class Parser {
public:
  Parser(llvm::StringRef pattern, bool ignoresCase)
      : rest(pattern), pattern(pattern), ignoresCase(ignoresCase) {}
  virtual ~Parser() = default;

  virtual Expression parse() = 0;

  /// Empty if all is well.
  std::string error;

protected:
  /// The deepest that groups may nest, since they are parsed by recursion.
  static constexpr unsigned maxDepth = 64;

  /// `place` is a suffix of the pattern.
  void fail(llvm::StringRef place, const llvm::Twine &message);
  uint8_t take();
  /// The rest, with the byte that was just taken.
  llvm::StringRef lookBack() const {
    return pattern.take_back(rest.size() + 1);
  }
  ByteSet fold(const ByteSet &set) const {
    return ignoresCase ? addOtherCase(set) : set;
  }
  /// After a `[`. Any of `negators` may come first.
  ByteSet parseBracket(llvm::StringRef negators);
  /// A byte, or an escape.
  ByteSet parseLiteral();

  llvm::StringRef rest;

private:
  /// After a backslash that is not last.
  ByteSet parseEscape();
  ByteSet parseBracketItem();

  llvm::StringRef pattern;
  bool ignoresCase;
};

/// An error if there is no pattern, or an empty one.
std::optional<std::string> findEmpty(Patterns patterns);

/// An automaton that looks ahead, by the subset construction.
Compiled determinize(std::span<const Expression> patterns);

template <typename Language>
Compiled compileWith(Patterns patterns, bool ignoresCase) {
  if (std::optional<std::string> fault = findEmpty(patterns))
    return *fault;
  std::vector<Expression> expressions;
  for (std::string_view pattern : patterns) {
    Language parser(pattern, ignoresCase);
    Expression expression = parser.parse();
    if (!parser.error.empty())
      return "pattern " + std::to_string(expressions.size()) + ", " +
             parser.error;
    expressions.push_back(std::move(expression));
  }
  return determinize(expressions);
}

} // namespace vyre::automata

#endif // VYRE_STDLIB_MATCH_AUTOMATA_SYNTAX_H
