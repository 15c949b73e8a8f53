//===- Regex.cpp - Parsing regular expressions ----------------------------===//

#include "Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace vyre::automata;

/// As in PCRE.
constexpr unsigned maxCount = 65535;
/// Each quantifier in a row nests the expression one deeper.
constexpr unsigned maxQuantifiersInRow = 4;

namespace {
struct Refusal {
  StringLiteral spelling, name;
};

/// An assertion about words, from whether there is one on each side.
struct WordAssertion {
  StringLiteral spelling;
  bool (*holds)(bool before, bool after);
};

class RegexParser : public Parser {
public:
  using Parser::Parser;
  Expression parse() override;

private:
  Expression parseChoice();
  /// Takes a group such as `(?i)`, which holds up to the end of the one that it
  /// is in.
  bool consumeFlagGroup();
  /// After a `(?`, and up to a `:` or a `)`.
  void parseFlags(StringRef open);
  bool setFlag(char letter, bool value);
  /// After a `<`.
  void parseGroupName();
  Expression parseGroup();
  std::optional<Expression> parseAnchor();
  std::optional<Expression> parseWordAssertion();
  Expression parseAtom();
  /// From a `{`.
  std::optional<std::pair<uint32_t, uint32_t>> parseCounts();
  std::optional<std::pair<uint32_t, uint32_t>> parseQuantifier();
  Expression parseRepeat();

  unsigned depth = 0;
  /// Whether anything but flags has been read.
  bool hasAtom = false;
};
} // namespace

/// Syntax that is not supported. The first entry that matches names it in the
/// error.
static constexpr Refusal refusals[] = {
    {"(?=", "lookahead"},         {"(?!", "lookahead"},
    {"(?<=", "lookbehind"},       {"(?<!", "lookbehind"},
    {"(?>", "an atomic group"},   {"(?(", "a conditional"},
    {"(?#", "a comment"},         {"(?R)", "recursion"},
    {"(?&", "a call of a group"}, {"(?P>", "a call of a group"},
    {"(?P=", "a backreference"},  {"(?'", "a group's name in quotes"},
    {"(?|", "a branch reset"},    {"(*", "a control verb"},
    {"\\g", "a backreference"},   {"\\k", "a backreference"},
    {"\\Q", "quoting with \\Q"},
};

static bool startsWord(bool before, bool after) { return !before && after; }
static bool endsWord(bool before, bool after) { return before && !after; }

/// The first entry that matches counts.
static constexpr WordAssertion wordAssertions[] = {
    {"\\b{start}", startsWord},
    {"\\b{end}", endsWord},
    {"\\b{start-half}", [](bool before, bool) { return !before; }},
    {"\\b{end-half}", [](bool, bool after) { return !after; }},
    {"\\<", startsWord},
    {"\\>", endsWord},
    {"\\b", [](bool before, bool after) { return before != after; }},
    {"\\B", [](bool before, bool after) { return before == after; }},
};

std::optional<Expression> RegexParser::parseWordAssertion() {
  StringRef start = rest;
  for (const WordAssertion &assertion : wordAssertions) {
    if ((assertion.spelling.ends_with("}") && !flags.hasRustSyntax) ||
        !rest.consume_front(assertion.spelling))
      continue;
    requireAscii(start);
    return Expression::when([&](Side before, Side after) {
      return assertion.holds(before == Side::Word, after == Side::Word);
    });
  }
  return std::nullopt;
}

std::optional<Expression> RegexParser::parseAnchor() {
  bool isOfLine = flags.isMultiLine && !rest.starts_with("\\");
  bool isStart = rest.consume_front("^") || rest.consume_front("\\A");
  if (!isStart && !rest.consume_front("$") && !rest.consume_front("\\z"))
    return std::nullopt;
  return Expression::when([&](Side before, Side after) {
    Side outside = isStart ? before : after;
    if (!isOfLine)
      return outside == Side::Edge;
    if (!flags.isCrlf)
      return isLineBreak(outside);
    bool isWithinCrlf =
        before == Side::CarriageReturn && after == Side::Newline;
    return (isLineBreak(outside) || outside == Side::CarriageReturn) &&
           !isWithinCrlf;
  });
}

bool RegexParser::setFlag(char letter, bool value) {
  switch (letter) {
  case 'i':
    flags.ignoresCase = value;
    return true;
  case 'm':
    flags.isMultiLine = value;
    return true;
  case 's':
    flags.dotTakesLineBreaks = value;
    return true;
  case 'x':
    flags.isVerbose = value;
    return true;
  case 'R':
    flags.isCrlf = value;
    return true;
  case 'u':
    flags.isUnicode = value;
    flags.hasRustSyntax = true;
    return true;
  case 'U':
    flags.swapsGreed = value;
    return true;
  default:
    return false;
  }
}

void RegexParser::parseFlags(StringRef open) {
  std::string given;
  while (!rest.empty() && !rest.starts_with(":") && !rest.starts_with(")")) {
    StringRef place = rest;
    char letter = take();
    if (isDigit(letter))
      fail(open, "a call of a group is not supported");
    else if (is_contained(given, letter))
      fail(place, "'" + Twine(letter) + "' is given twice in these flags");
    else if (letter != '-' && !setFlag(letter, !is_contained(given, '-')))
      fail(place, "there is no such flag; there are i, m, s, x, u, U and R");
    given.push_back(letter);
  }
  if (rest.empty())
    fail(open, "this '(' is not closed");
  else if (given.empty() ? rest.starts_with(")") : given.ends_with('-'))
    fail(rest, "a flag is missing");
}

bool RegexParser::consumeFlagGroup() {
  StringRef open = rest;
  // In PCRE `(?R)` is recursion, which would never end at a pattern's start.
  if (!rest.starts_with("(?") || (rest.starts_with("(?R)") && hasAtom))
    return false;
  auto isInFlags = [](char c) { return isAlpha(c) || c == '-'; };
  if (!rest.drop_front(2).drop_while(isInFlags).starts_with(")"))
    return false;
  rest = rest.drop_front(2);
  parseFlags(open);
  rest.consume_front(")");
  isForUtf8 |= depth == 0 && flags.isUnicode;
  return true;
}

void RegexParser::parseGroupName() {
  StringRef start = rest, name = rest.take_while([](char c) {
    return isAlnum(c) || !isASCII(c) || StringRef("_.[]").contains(c);
  });
  rest = rest.drop_front(name.size());
  if (name.empty() || isDigit(name.front()) || !rest.consume_front(">"))
    fail(start, "a group needs a name such as 'year_2', and then a '>'");
}

Expression RegexParser::parseGroup() {
  StringRef open = rest;
  SaveAndRestore outerFlags(flags);
  if (rest.consume_front("(?P<") || rest.consume_front("(?<")) {
    parseGroupName();
  } else if (rest.consume_front("(?")) {
    parseFlags(open);
    rest.consume_front(":");
  } else {
    take();
  }
  if (++depth > maxDepth)
    fail(open, "groups nest more than " + Twine(maxDepth) + " deep");
  Expression inner = parseChoice();
  --depth;
  if (!rest.consume_front(")"))
    fail(open, "this '(' is not closed");
  return inner;
}

Expression RegexParser::parseAtom() {
  hasAtom = true;
  StringRef start = rest;
  for (auto [spelling, name] : refusals)
    if (rest.starts_with(spelling))
      fail(start, name + " is not supported");
  if (parseQuantifier())
    fail(start, "there is nothing to repeat");
  if (rest.empty())
    return Expression::sequence({});
  if (std::optional<Expression> anchor = parseAnchor())
    return *anchor;
  if (std::optional<Expression> assertion = parseWordAssertion())
    return *assertion;
  if (rest.starts_with("("))
    return parseGroup();
  if (rest.consume_front("["))
    return Expression::oneOf(parseBracket("^"));
  if (rest.consume_front(".")) {
    CharacterSet breaks =
        CharacterSet::of('\n') | CharacterSet::of(flags.isCrlf ? '\r' : '\n');
    return Expression::oneOf(
        negate(flags.dotTakesLineBreaks ? CharacterSet() : breaks));
  }
  if (isASCII(rest.front()) || flags.isUnicode)
    return Expression::oneOf(fold(parseLiteral()));
  // These bytes need not be valid UTF-8, but a quantifier repeats them as one.
  std::vector<Expression> bytes;
  do
    bytes.push_back(Expression::byte(take()));
  while (!rest.empty() && (rest.front() & 0xc0) == 0x80);
  return Expression::sequence(std::move(bytes));
}

std::optional<std::pair<uint32_t, uint32_t>> RegexParser::parseCounts() {
  StringRef start = rest;
  auto consume = [&](StringRef symbol) {
    bool isThere = rest.consume_front(symbol);
    skipBlanks();
    return isThere;
  };
  consume("{");
  // Any other brace is an ordinary byte.
  if (rest.empty() || (!isDigit(rest.front()) && rest.front() != ',')) {
    rest = start;
    return std::nullopt;
  }
  auto parseCount = [&] {
    uint32_t count = 0;
    if (rest.consumeInteger(10, count) || count > maxCount)
      fail(start, "a count must be a number up to " + Twine(maxCount));
    skipBlanks();
    return count;
  };
  uint32_t least = parseCount(), most = least;
  if (consume(","))
    most = rest.starts_with("}") ? Expression::unbounded : parseCount();
  if (!rest.consume_front("}"))
    fail(start, "this '{' is not closed");
  if (most < least)
    fail(start, "the counts descend");
  return {{least, most}};
}

std::optional<std::pair<uint32_t, uint32_t>> RegexParser::parseQuantifier() {
  if (rest.consume_front("?"))
    return {{0, 1}};
  if (rest.consume_front("*"))
    return {{0, Expression::unbounded}};
  if (rest.consume_front("+"))
    return {{1, Expression::unbounded}};
  return rest.starts_with("{") ? parseCounts() : std::nullopt;
}

Expression RegexParser::parseRepeat() {
  Expression expression = parseAtom();
  skipBlanks();
  for (unsigned numQuantifiers = 0;; ++numQuantifiers) {
    StringRef start = rest;
    auto counts = parseQuantifier();
    if (!counts)
      return expression;
    if (numQuantifiers == maxQuantifiersInRow)
      fail(start, "more than " + Twine(maxQuantifiersInRow) +
                      " quantifiers follow one another");
    skipBlanks();
    if (rest.starts_with("+"))
      fail(rest, "a possessive quantifier is not supported");
    bool isLazy = rest.consume_front("?") != flags.swapsGreed;
    skipBlanks();
    expression = Expression::repeat(std::move(expression), counts->first,
                                    counts->second);
    expression.isLazy = isLazy;
  }
}

Expression RegexParser::parseChoice() {
  Expression choice = {Expression::Kind::Choice};
  do {
    std::vector<Expression> parts;
    for (skipBlanks();
         !rest.empty() && !rest.starts_with("|") && !rest.starts_with(")");
         skipBlanks())
      if (!consumeFlagGroup())
        parts.push_back(parseRepeat());
    choice.parts.push_back(Expression::sequence(std::move(parts)));
  } while (rest.consume_front("|"));
  return choice;
}

Expression RegexParser::parse() {
  Expression expression = parseChoice();
  if (!rest.empty())
    fail(rest, "this ')' was not opened");
  return expression;
}

Parsed vyre::automata::parseRegexes(Patterns patterns, bool ignoresCase) {
  return parseAll<RegexParser>(patterns, ignoresCase);
}

Compiled vyre::automata::compileRegexes(Patterns patterns, bool ignoresCase) {
  return compileWith<RegexParser>(patterns, ignoresCase);
}
