//===- Glob.cpp - Parsing globs -------------------------------------------===//

#include "Syntax.h"

#include "llvm/ADT/StringExtras.h"

using namespace vyre::automata;

namespace {
class GlobParser : public Parser {
public:
  using Parser::Parser;
  Expression parse() override;

protected:
  /// Parses up to the end of the pattern, or inside braces up to the next `,`
  /// or `}`.
  Expression parseParts(bool startsName);

private:
  Expression parsePart(bool startsName);
  /// After a `{`.
  Expression parseBraces(bool startsName);

  unsigned depth = 0;
  CharacterSet inLine = negate(CharacterSet::of('\n') | CharacterSet::of('\r')),
               inName = inLine - CharacterSet::of('/');
};

class OneLineGlobParser : public GlobParser {
public:
  using GlobParser::GlobParser;
  Expression parse() override;
};
} // namespace

static Expression makeAnyNumberOf(const CharacterSet &set) {
  return Expression::repeat(Expression::oneOf(set), 0, Expression::unbounded);
}

static Expression makeLiteral(llvm::StringRef text) {
  std::vector<Expression> bytes;
  for (char byte : text)
    bytes.push_back(Expression::byte(byte));
  return Expression::sequence(std::move(bytes));
}

/// Whether a shell would expand `text` in braces as a range, like `1..9`.
static bool isSequence(llvm::StringRef text) {
  auto [first, others] = text.split("..");
  llvm::StringRef last = others.split("..").first;
  auto isLetter = [](llvm::StringRef end) {
    return end.size() == 1 && llvm::isAlpha(end.front());
  };
  int64_t number = 0;
  return (isLetter(first) && isLetter(last)) ||
         (!first.getAsInteger(10, number) && !last.getAsInteger(10, number));
}

Expression GlobParser::parseBraces(bool startsName) {
  llvm::StringRef open = lookBack(), inside = rest;
  if (++depth > maxDepth)
    fail(open, "braces nest more than " + llvm::Twine(maxDepth) + " deep");
  std::vector<Expression> choices;
  do
    choices.push_back(parseParts(startsName));
  while (rest.consume_front(","));
  --depth;
  inside = inside.drop_back(rest.size());
  bool isClosed = rest.consume_front("}");
  if (isClosed && choices.size() > 1)
    return {Expression::Kind::Choice, std::move(choices)};
  if (isClosed && isSequence(inside))
    fail(open, "a sequence in braces is not supported; list its members");

  // As in a shell, braces that offer no choice are plain.
  std::vector<Expression> parts;
  for (Expression &choice : choices) {
    parts.push_back(makeLiteral(parts.empty() ? "{" : ","));
    parts.push_back(std::move(choice));
  }
  parts.push_back(makeLiteral(isClosed ? "}" : ""));
  return Expression::sequence(std::move(parts));
}

Expression GlobParser::parseParts(bool startsName) {
  std::vector<Expression> parts;
  while (!rest.empty() &&
         (depth == 0 || (rest.front() != ',' && rest.front() != '}'))) {
    parts.push_back(parsePart(startsName));
    startsName = lookBack().starts_with("/");
  }
  return Expression::sequence(std::move(parts));
}

Expression GlobParser::parsePart(bool startsName) {
  if (startsName && rest.consume_front("**/"))
    return Expression::repeat(
        Expression::sequence({makeAnyNumberOf(inLine), Expression::byte('/')}),
        0, 1);
  if (rest.consume_front("**"))
    return makeAnyNumberOf(inLine);
  if (rest.consume_front("*"))
    return makeAnyNumberOf(inName);
  if (rest.consume_front("?"))
    return Expression::oneOf(inName);
  if (rest.consume_front("{"))
    return parseBraces(startsName);
  if (rest.consume_front("["))
    return Expression::oneOf(parseBracket("!^") & inName);
  // Outside a class, an escaped letter is just that letter.
  if (rest.consume_front("\\") && rest.empty()) {
    fail(lookBack(), "a backslash escapes nothing");
    return makeLiteral("");
  }
  return Expression::oneOf(fold(CharacterSet::ofByte(take())) & inLine);
}

Expression GlobParser::parse() {
  flags.hasMultibyteClasses = false;
  // What follows the last line break is no line if it is empty.
  std::vector parts = {Expression::when([](Side before, Side after) {
    return isLineBreak(before) && after != Side::Edge;
  })};
  Expression byteOrderMark = Expression::sequence(
      {Expression::when([](Side before, Side) { return before == Side::Edge; }),
       makeLiteral("\xef\xbb\xbf")});
  parts.push_back(Expression::repeat(std::move(byteOrderMark), 0, 1));
  parts.push_back(parseParts(/*startsName=*/true));
  Expression carriageReturn = Expression::sequence(
      {Expression::byte('\r'), Expression::when([](Side, Side after) {
         return after == Side::Newline;
       })});
  parts.push_back(Expression::repeat(std::move(carriageReturn), 0, 1));
  parts.push_back(
      Expression::when([](Side, Side after) { return isLineBreak(after); }));
  return Expression::sequence(std::move(parts));
}

Expression OneLineGlobParser::parse() {
  flags.hasMultibyteClasses = false;
  return Expression::sequence(
      {Expression::when([](Side before, Side) { return before == Side::Edge; }),
       parseParts(/*startsName=*/true),
       Expression::when([](Side, Side after) { return after == Side::Edge; })});
}

Compiled vyre::automata::compileGlobsForOneLine(Patterns patterns,
                                                bool ignoresCase) {
  if (std::optional<std::string> fault = findEmpty(patterns))
    return *fault;
  return compileWith<OneLineGlobParser>(patterns, ignoresCase);
}

Compiled vyre::automata::compileGlobs(Patterns patterns, bool ignoresCase) {
  if (std::optional<std::string> fault = findEmpty(patterns))
    return *fault;
  return compileWith<GlobParser>(patterns, ignoresCase);
}
