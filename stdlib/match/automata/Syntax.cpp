//===- Syntax.cpp - What regular expressions and globs share --------------===//

#include "Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <map>

namespace vyre::automata {

ByteSet addOtherCase(ByteSet set) {
  for (char lower = 'a'; lower <= 'z'; ++lower)
    set[lower] = set[llvm::toUpper(lower)] =
        set[lower] || set[llvm::toUpper(lower)];
  return set;
}

static ByteSet makeRange(uint8_t first, uint8_t last) {
  return ~ByteSet() >> (255 - last + first) << first;
}

std::optional<ByteSet> findNamedSet(llvm::StringRef name) {
  // Pairs of a first and a last byte.
  llvm::StringRef ranges = llvm::StringSwitch<llvm::StringRef>(name)
                               .Case("alnum", "09AZaz")
                               .Case("alpha", "AZaz")
                               .Case("blank", "\t\t  ")
                               .Case("cntrl", {"\x00\x1f\x7f\x7f", 4})
                               .Case("digit", "09")
                               .Case("graph", "!~")
                               .Case("lower", "az")
                               .Case("print", " ~")
                               .Case("punct", "!/:@[`{~")
                               .Case("space", "\t\r  ")
                               .Case("upper", "AZ")
                               .Case("word", "09AZ__az")
                               .Case("xdigit", "09AFaf")
                               .Default("");
  if (ranges.empty())
    return std::nullopt;
  ByteSet set;
  for (size_t i = 0; i < ranges.size(); i += 2)
    set |= makeRange(ranges[i], ranges[i + 1]);
  return set;
}

void classifyBytes(Automaton &automaton, std::span<const ByteSet> sets) {
  std::map<std::string, uint8_t> classes;
  for (auto [byte, byteClass] : llvm::enumerate(automaton.classes)) {
    std::string memberships;
    for (const ByteSet &set : sets)
      memberships.push_back(set[byte]);
    byteClass = classes.emplace(memberships, classes.size()).first->second;
  }
  automaton.numClasses = classes.size();
}

Assertion::Assertion(llvm::function_ref<bool(Side, Side)> holds) {
  for (size_t pair = 0; pair < pairs.size(); ++pair)
    pairs[pair] = holds(Side(pair / numSides), Side(pair % numSides));
}

std::optional<std::string> findEmpty(Patterns patterns) {
  if (patterns.empty())
    return "there is no pattern";
  auto empty = std::ranges::find_if(patterns, &std::string_view::empty);
  if (empty == patterns.end())
    return std::nullopt;
  return "pattern " + std::to_string(empty - patterns.begin()) + " is empty";
}

void Parser::fail(llvm::StringRef place, const llvm::Twine &message) {
  if (error.empty())
    error = ("at offset " + llvm::Twine(pattern.size() - place.size()) + ": " +
             message)
                .str();
  rest = {};
}

uint8_t Parser::take() {
  uint8_t byte = rest.front();
  rest = rest.drop_front();
  return byte;
}

ByteSet Parser::parseEscape() {
  llvm::StringRef start = lookBack();
  char letter = take();
  if (!llvm::isAlnum(letter))
    return makeSet(letter);
  if (size_t control = llvm::StringRef("tnfr").find(letter);
      control != llvm::StringRef::npos)
    return makeSet("\t\n\f\r"[control]);
  for (llvm::StringRef name : {"digit", "space", "word"})
    if (name.front() == llvm::toLower(letter))
      return llvm::isUpper(letter) ? ~*findNamedSet(name) : *findNamedSet(name);
  if (uint8_t byte; letter == 'x' && rest.size() >= 2 &&
                    llvm::tryGetHexFromNibbles(rest[0], rest[1], byte)) {
    rest = rest.drop_front(2);
    return makeSet(byte);
  }
  if (letter == 'x')
    fail(start, "\\x needs two hexadecimal digits");
  else if (llvm::isDigit(letter))
    fail(start, "a backreference or an octal escape is not supported");
  else
    fail(start, "the escape " + start.take_front(2) + " is not supported");
  return {};
}

ByteSet Parser::parseLiteral() {
  if (rest == "\\") {
    fail(rest, "a backslash escapes nothing");
    return {};
  }
  return rest.consume_front("\\") ? parseEscape() : makeSet(take());
}

static uint8_t getOnlyByte(const ByteSet &set) {
  uint8_t byte = 0;
  while (!set[byte])
    ++byte;
  return byte;
}

ByteSet Parser::parseBracketItem() {
  llvm::StringRef start = rest;
  if (rest.starts_with("[.") || rest.starts_with("[=")) {
    fail(start, "a collating element is not supported");
    return {};
  }
  if (rest.consume_front("[:")) {
    llvm::StringRef name;
    std::tie(name, rest) = rest.split(":]");
    std::optional<ByteSet> set = findNamedSet(name);
    if (!set)
      fail(start, "there is no such class of characters");
    return set.value_or(ByteSet());
  }
  ByteSet first = parseLiteral();
  if (rest == "-" || rest.starts_with("-]") || !rest.consume_front("-"))
    return first;
  ByteSet last = parseLiteral();
  if (first.count() == 1 && last.count() == 1 &&
      getOnlyByte(first) <= getOnlyByte(last))
    return makeRange(getOnlyByte(first), getOnlyByte(last));
  fail(start, "a range must go from one byte up to another");
  return {};
}

ByteSet Parser::parseBracket(llvm::StringRef negators) {
  llvm::StringRef open = lookBack();
  bool isNegated = !rest.empty() && negators.contains(rest.front());
  rest = rest.drop_front(isNegated);
  if (llvm::StringRef name =
          rest.drop_front(!rest.empty()).take_while(llvm::isAlpha);
      !name.empty() && rest.starts_with(":") &&
      rest.drop_front(1 + name.size()).starts_with(":]"))
    fail(open, "a named class goes inside brackets, as in [[:" + name + ":]]");
  ByteSet set;
  // A `]` that comes first is a member.
  do {
    if (rest.empty()) {
      fail(open, "this '[' is not closed");
      break;
    }
    llvm::StringRef item = rest;
    set |= parseBracketItem();
    if (!llvm::isASCII(item.drop_back(rest.size())))
      fail(item, "a class holds single bytes, so a character beyond ASCII is "
                 "not supported");
  } while (!rest.consume_front("]"));
  return isNegated ? ~fold(set) : fold(set);
}

} // namespace vyre::automata
