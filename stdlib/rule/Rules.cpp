//===- Rules.cpp - Parsing rules ------------------------------------------===//

#include "Rules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace vyre::rule {

/// Rules are parsed by recursion.
constexpr unsigned maxDepth = 64;

namespace {
struct Condition {
  enum class Kind { InRange, Not, All, Any };

  Kind kind;
  std::vector<Condition> parts = {};
  /// A pattern's id, or `Test::ofSize`.
  uint32_t subject = 0, least = 0, most = 0;
};

/// After the first error, the text seems to end.
class RuleParser {
public:
  explicit RuleParser(StringRef rule) : rule(rule), rest(rule.ltrim()) {}
  Condition parse();

  /// Empty if all is well.
  std::string error;

private:
  void fail(const Twine &message);
  bool consume(StringRef token);
  uint32_t parseNumber(uint32_t most);
  Condition parseComparison(uint32_t subject);
  Condition parseTerm();
  Condition parseAll();
  Condition parseAny();

  StringRef rule, rest;
  unsigned depth = 0;
};
} // namespace

static Condition negate(Condition part) {
  Condition negation = {Condition::Kind::Not};
  negation.parts.push_back(std::move(part));
  return negation;
}

static Condition within(uint32_t subject, uint32_t least, uint32_t most) {
  return {Condition::Kind::InRange, {}, subject, least, most};
}

void RuleParser::fail(const Twine &message) {
  if (error.empty())
    error = ("at offset " + Twine(rule.size() - rest.size()) + ": " + message)
                .str();
  rest = {};
}

bool RuleParser::consume(StringRef token) {
  if (isAlpha(token.front()) ? rest.take_while(isAlnum) != token
                             : !rest.starts_with(token))
    return false;
  rest = rest.drop_front(token.size()).ltrim();
  return true;
}

uint32_t RuleParser::parseNumber(uint32_t most) {
  StringRef digits = rest.take_while(isAlnum);
  uint32_t number = 0;
  if (digits.getAsInteger(10, number) || number > most)
    fail("a decimal number up to " + Twine(most) + " is wanted");
  else
    rest = rest.drop_front(digits.size()).ltrim();
  return number;
}

Condition RuleParser::parseComparison(uint32_t subject) {
  struct Operator {
    StringLiteral spelling;
    bool takesLess, takesMore, isNegated;
  };
  // The first that matches counts. Each range has the number itself.
  constexpr Operator operators[] = {
      {"==", false, false, false}, {"!=", false, false, true},
      {"<=", true, false, false},  {">=", false, true, false},
      {"<", false, true, true},    {">", true, false, true}};
  for (auto [spelling, takesLess, takesMore, isNegated] : operators) {
    if (!consume(spelling))
      continue;
    uint32_t number = parseNumber(UINT32_MAX);
    Condition range = within(subject, takesLess ? 0 : number,
                             takesMore ? UINT32_MAX : number);
    return isNegated ? negate(std::move(range)) : range;
  }
  fail("one of == != < <= > >= is wanted");
  return {};
}

Condition RuleParser::parseTerm() {
  if (consume("true"))
    return {Condition::Kind::All};
  if (consume("false"))
    return {Condition::Kind::Any};
  if (consume("$"))
    return within(parseNumber(Test::ofSize - 1), 1, UINT32_MAX);
  if (consume("#"))
    return parseComparison(parseNumber(Test::ofSize - 1));
  if (consume("size"))
    return parseComparison(Test::ofSize);

  Condition term = {};
  if (++depth > maxDepth) {
    fail("the rule nests more than " + Twine(maxDepth) + " deep");
  } else if (consume("not")) {
    term = negate(parseTerm());
  } else if (consume("(")) {
    term = parseAny();
    if (!consume(")"))
      fail("'and', 'or' or ')' is wanted");
  } else {
    fail("a condition is wanted, such as '$0', '#0 > 1' or 'size < 100'");
  }
  --depth;
  return term;
}

Condition RuleParser::parseAll() {
  Condition all = {Condition::Kind::All};
  do
    all.parts.push_back(parseTerm());
  while (consume("and"));
  return all;
}

Condition RuleParser::parseAny() {
  Condition any = {Condition::Kind::Any};
  do
    any.parts.push_back(parseAll());
  while (consume("or"));
  return any;
}

Condition RuleParser::parse() {
  Condition condition = parseAny();
  if (!rest.empty())
    fail("'and', 'or' or the rule's end is wanted");
  return condition;
}

/// Gives where to start on a condition, which goes on to `ifTrue` or `ifFalse`.
static uint32_t addTests(std::vector<Test> &tests, const Condition &condition,
                         uint32_t ifTrue, uint32_t ifFalse) {
  if (condition.kind == Condition::Kind::InRange) {
    tests.push_back(
        {condition.subject, condition.least, condition.most, ifTrue, ifFalse});
    return tests.size() - 1;
  }
  if (condition.kind == Condition::Kind::Not) {
    std::swap(ifTrue, ifFalse);
    return addTests(tests, condition.parts.front(), ifTrue, ifFalse);
  }
  uint32_t &next = condition.kind == Condition::Kind::All ? ifTrue : ifFalse;
  for (const Condition &part : reverse(condition.parts))
    next = addTests(tests, part, ifTrue, ifFalse);
  return next;
}

std::variant<RuleSet, std::string>
RuleSet::parse(std::span<const std::string_view> rules) {
  if (rules.empty())
    return "there is no rule";
  RuleSet set;
  for (auto [index, rule] : enumerate(rules)) {
    RuleParser parser(rule);
    Condition condition = parser.parse();
    if (!parser.error.empty())
      return "rule " + std::to_string(index) + ", " + parser.error;
    set.entries.push_back(
        addTests(set.tests, condition, Test::holds, Test::fails));
  }
  for (const Test &test : set.tests)
    if (test.subject != Test::ofSize)
      set.patterns.push_back(test.subject);
  sort(set.patterns);
  set.patterns.erase(unique(set.patterns), set.patterns.end());
  for (Test &test : set.tests)
    if (test.subject != Test::ofSize)
      test.subject =
          lower_bound(set.patterns, test.subject) - set.patterns.begin();
  return set;
}

} // namespace vyre::rule
