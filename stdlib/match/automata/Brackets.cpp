//===- Brackets.cpp - Parsing classes in brackets -------------------------===//

#include "Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace vyre::automata {

/// Each operator goes over the whole of the class so far.
constexpr unsigned maxSetOperators = 64;

void Parser::skipBlanksInBracket() {
  if (flags.hasRustSyntax)
    skipBlanks();
}

bool Parser::isAtSetOperator() const {
  return flags.hasRustSyntax &&
         llvm::is_contained({"&&", "--", "~~"}, rest.take_front(2));
}

CharacterSet Parser::parseNamedClass(llvm::StringRef open) {
  bool isNegated = rest.consume_front("^");
  llvm::StringRef name;
  std::tie(name, rest) = rest.split(":]");
  std::optional<CharacterSet> set = CharacterSet::findNamed(name);
  if (!set) {
    fail(open, "there is no such class of characters");
    return {};
  }
  return isNegated ? negate(fold(*set)) : *set;
}

CharacterSet Parser::parseRange() {
  llvm::StringRef start = rest;
  CharacterSet low = parseLiteral();
  skipBlanksInBracket();
  if (isAtSetOperator() || !rest.consume_front("-"))
    return low;
  skipBlanksInBracket();
  if (rest.empty() || rest.starts_with("]"))
    return low | CharacterSet::of('-');
  CharacterSet high = parseLiteral();
  std::optional<uint32_t> first = low.getOnlyMember(),
                          last = high.getOnlyMember();
  if (first && last && *first <= *last)
    for (const CharacterSet &kind :
         {CharacterSet::allCodePoints(), CharacterSet::allBytes()})
      if (((low | high) - kind).isEmpty())
        return CharacterSet::of(*first, *last) & kind;
  fail(start, "a range must go from one byte up to another, or from one "
              "character up to another");
  return {};
}

CharacterSet Parser::parseBracketItem(unsigned depth) {
  llvm::StringRef start = rest;
  if (rest.consume_front("[:"))
    return parseNamedClass(start);
  if (flags.hasRustSyntax && rest.consume_front("["))
    return parseBracket("^", depth + 1);
  if (rest.starts_with("[.") || rest.starts_with("[=")) {
    fail(start, "a collating element is not supported");
    return {};
  }
  return parseRange();
}

CharacterSet Parser::parseUnion(bool isFirst, bool isNegated, unsigned depth) {
  std::vector<CharacterSet::Range> members;
  skipBlanksInBracket();
  // Dashes that come first are members, and no operator.
  for (; isFirst && flags.hasRustSyntax && rest.consume_front("-");
       skipBlanksInBracket())
    members.push_back({'-', '-'});
  // So is a `]` that comes first.
  auto isAtEnd = [&] {
    return rest.empty() || isAtSetOperator() ||
           (rest.starts_with("]") && (!isFirst || !members.empty()));
  };
  for (; !isAtEnd(); skipBlanksInBracket()) {
    llvm::StringRef start = rest;
    CharacterSet item = parseBracketItem(depth);
    bool isMultibyte = !item.getMultibyte().isEmpty();
    if (isMultibyte && !flags.hasMultibyteClasses)
      fail(start, "a class holds single bytes, so a character beyond ASCII is "
                  "not supported");
    if (isMultibyte && isNegated && !flags.isUnicode)
      fail(start, "a negated class holds single bytes, so a character beyond "
                  "ASCII needs (?u)");
    llvm::append_range(members, item.getRanges());
    isFirst = false;
  }
  return fold(CharacterSet(std::move(members)));
}

CharacterSet Parser::parseBracket(llvm::StringRef negators, unsigned depth) {
  llvm::StringRef open = lookBack();
  if (depth >= maxDepth)
    fail(open, "classes nest more than " + llvm::Twine(maxDepth) + " deep");
  skipBlanksInBracket();
  bool isNegated = !rest.empty() && negators.contains(rest.front());
  rest = rest.drop_front(isNegated);
  if (llvm::StringRef name =
          rest.drop_front(!rest.empty()).take_while(llvm::isAlpha);
      !name.empty() && rest.starts_with(":") &&
      rest.drop_front(1 + name.size()).starts_with(":]"))
    fail(open, "a named class goes inside brackets, as in [[:" + name + ":]]");

  CharacterSet set = parseUnion(/*isFirst=*/true, isNegated, depth);
  for (unsigned count = 0; isAtSetOperator(); ++count) {
    char symbol = rest.front();
    if (count == maxSetOperators)
      fail(rest, "a class has more than " + llvm::Twine(count) + " operators");
    rest = rest.substr(2);
    CharacterSet other = parseUnion(/*isFirst=*/false, isNegated, depth);
    set = symbol == '&'   ? set & other
          : symbol == '-' ? set - other
                          : (set | other) - (set & other);
  }
  if (!rest.consume_front("]"))
    fail(open, "this '[' is not closed");
  return isNegated ? negate(set) : set;
}

} // namespace vyre::automata
