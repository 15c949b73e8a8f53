//===- Regex.cpp - Parsing regular expressions ----------------------------===//

#include "Syntax.h"

#include "llvm/ADT/StringExtras.h"

#include <functional>

using namespace llvm;
using namespace vyre::automata;

constexpr unsigned maxCount = 1000;

namespace {
struct Refusal {
  StringLiteral spelling, name;
};

class RegexParser : public Parser {
public:
  using Parser::Parser;
  Expression parse() override;

private:
  Expression parseChoice();
  Expression parseGroup();
  Expression parseAtom();
  std::optional<Expression> parseAssertion();
  std::optional<std::pair<uint32_t, uint32_t>> parseQuantifier();
  Expression parseRepeat();

  unsigned depth = 0;
};
} // namespace

/// Syntax that is not supported. The first entry that matches names it in the
/// error.
static constexpr Refusal refusals[] = {
    {"(?=", "lookahead"},
    {"(?!", "lookahead"},
    {"(?<=", "lookbehind"},
    {"(?<!", "lookbehind"},
    {"(?>", "an atomic group"},
    {"(?(", "a conditional"},
    {"(?#", "a comment"},
    {"(?R", "recursion"},
    {"(?P=", "a backreference"},
    {"(?P", "a named group"},
    {"(?<", "a named group"},
    {"(?'", "a named group"},
    {"(?|", "a branch reset"},
    {"(?", "an inline flag or a call of a group"},
    {"(*", "a control verb"},
    {"\\g", "a backreference"},
    {"\\k", "a backreference"},
    {"\\p", "a Unicode property"},
    {"\\P", "a Unicode property"},
    {"\\Q", "quoting with \\Q"},
    {"\\<", "the boundary \\< (use \\b)"},
    {"\\>", "the boundary \\> (use \\b)"},
};

static bool canBeEmpty(const Expression &expression) {
  switch (expression.kind) {
  case Expression::Kind::Byte:
    return false;
  case Expression::Kind::Choice:
    return any_of(expression.parts, canBeEmpty);
  case Expression::Kind::Repeat:
    return expression.least == 0 || canBeEmpty(expression.parts.front());
  default:
    return all_of(expression.parts, canBeEmpty);
  }
}

std::optional<Expression> RegexParser::parseAssertion() {
  auto isBoundary = [](Side before, Side after) {
    return (before == Side::Word) != (after == Side::Word);
  };
  if (rest.consume_front("^"))
    return Expression::when(
        [](Side before, Side) { return isLineBreak(before); });
  if (rest.consume_front("$"))
    return Expression::when(
        [](Side, Side after) { return isLineBreak(after); });
  if (rest.consume_front("\\A"))
    return Expression::when(
        [](Side before, Side) { return before == Side::Edge; });
  if (rest.consume_front("\\z"))
    return Expression::when(
        [](Side, Side after) { return after == Side::Edge; });
  if (rest.consume_front("\\b"))
    return Expression::when(isBoundary);
  if (rest.consume_front("\\B"))
    return Expression::when(std::not_fn(isBoundary));
  return std::nullopt;
}

Expression RegexParser::parseGroup() {
  StringRef open = rest;
  rest = rest.drop_front(rest.starts_with("(?:") ? 3 : 1);
  if (++depth > maxDepth)
    fail(open, "groups nest more than " + Twine(maxDepth) + " deep");
  Expression inner = parseChoice();
  --depth;
  if (!rest.consume_front(")"))
    fail(open, "this '(' is not closed");
  return inner;
}

Expression RegexParser::parseAtom() {
  StringRef start = rest;
  for (auto [spelling, name] : refusals)
    if (rest.starts_with(spelling) && !rest.starts_with("(?:"))
      fail(start, name + " is not supported");
  if (parseQuantifier())
    fail(start, "there is nothing to repeat");
  if (rest.empty())
    return Expression::sequence({});
  if (rest.starts_with("("))
    return parseGroup();
  if (rest.consume_front("["))
    return Expression::byte(parseBracket("^"));
  if (rest.consume_front("."))
    return Expression::byte(~makeSet('\n'));
  // A quantifier repeats the whole of a character of UTF-8.
  std::vector<Expression> bytes;
  do
    bytes.push_back(Expression::byte(fold(parseLiteral())));
  while (!isASCII(start.front()) && !rest.empty() &&
         (rest.front() & 0xc0) == 0x80);
  return Expression::sequence(std::move(bytes));
}

std::optional<std::pair<uint32_t, uint32_t>> RegexParser::parseQuantifier() {
  StringRef start = rest;
  if (rest.consume_front("?"))
    return {{0, 1}};
  if (rest.consume_front("*") || rest.consume_front("+"))
    return {{start.front() == '+', Expression::unbounded}};
  // Any other brace is an ordinary byte.
  if (rest.size() < 2 || rest[0] != '{' ||
      (!isDigit(rest[1]) && rest[1] != ','))
    return std::nullopt;

  rest = rest.drop_front();
  auto parseCount = [&] {
    uint32_t count = 0;
    if (rest.consumeInteger(10, count) || count > maxCount)
      fail(start, "a count must be a number up to " + Twine(maxCount));
    return count;
  };
  uint32_t least = parseCount(), most = least;
  if (rest.consume_front(","))
    most = rest.starts_with("}") ? Expression::unbounded : parseCount();
  if (!rest.consume_front("}"))
    fail(start, "this '{' is not closed");
  if (most < least)
    fail(start, "the counts descend");
  return {{least, most}};
}

Expression RegexParser::parseRepeat() {
  if (std::optional<Expression> assertion = parseAssertion())
    return *assertion;
  Expression atom = parseAtom();
  auto counts = parseQuantifier();
  if (!counts)
    return atom;
  if (rest.starts_with("+"))
    fail(rest, "a possessive quantifier is not supported");
  // Every end is reported, so being lazy changes nothing.
  rest.consume_front("?");
  return Expression::repeat(std::move(atom), counts->first, counts->second);
}

Expression RegexParser::parseChoice() {
  Expression choice = {Expression::Kind::Choice};
  do {
    std::vector<Expression> parts;
    while (!rest.empty() && !rest.starts_with("|") && !rest.starts_with(")"))
      parts.push_back(parseRepeat());
    choice.parts.push_back(Expression::sequence(std::move(parts)));
  } while (rest.consume_front("|"));
  return choice;
}

Expression RegexParser::parse() {
  StringRef start = rest;
  Expression expression = parseChoice();
  if (!rest.empty())
    fail(rest, "this ')' was not opened");
  if (canBeEmpty(expression))
    fail(start, "it can match the empty string");
  return expression;
}

Compiled vyre::automata::compileRegexes(Patterns patterns, bool ignoresCase) {
  return compileWith<RegexParser>(patterns, ignoresCase);
}
