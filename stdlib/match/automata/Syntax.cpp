//===- Syntax.cpp - Parsing characters and escapes ------------------------===//

#include "Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace vyre::automata {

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

void Parser::skipBlanks() {
  if (!flags.isVerbose)
    return;
  for (rest = rest.ltrim(); rest.starts_with("#"); rest = rest.ltrim())
    rest = rest.split('\n').second;
}

CharacterSet Parser::fold(const CharacterSet &set) const {
  if (!flags.ignoresCase)
    return set;
  return flags.isUnicode ? set.withOtherUnicodeCases()
                         : set.withOtherAsciiCase();
}

CharacterSet Parser::negate(const CharacterSet &set) const {
  return (flags.isUnicode ? CharacterSet::allCodePoints()
                          : CharacterSet::allBytes()) -
         set;
}

void Parser::requireAscii(llvm::StringRef escape) {
  if (flags.isUnicode)
    fail(escape, "under (?u), " + escape.take_front(2) +
                     " needs a Unicode property, which is not supported; "
                     "ASCII's is (?-u:" +
                     escape.take_front(2) + ")");
}

CharacterSet Parser::parseCharacter() {
  const llvm::UTF8 *next = rest.bytes_begin();
  llvm::UTF32 code = 0;
  if (llvm::convertUTF8Sequence(&next, rest.bytes_end(), &code,
                                llvm::strictConversion) != llvm::conversionOK) {
    fail(rest, "this is not UTF-8; write a lone byte as \\xHH, without (?u)");
    return {};
  }
  rest = rest.drop_front(next - rest.bytes_begin());
  return CharacterSet::of(code);
}

CharacterSet Parser::parseHexEscape(llvm::StringRef escape, size_t numDigits) {
  bool hasBraces = rest.consume_front("{");
  llvm::StringRef digits = (hasBraces ? rest : rest.take_front(numDigits))
                               .take_while(llvm::isHexDigit);
  rest = rest.drop_front(digits.size());
  if (hasBraces ? digits.empty() || !rest.consume_front("}")
                : digits.size() < numDigits) {
    fail(escape, escape.take_front(2) + " needs " + llvm::Twine(numDigits) +
                     " hexadecimal digits, or some in braces");
    return {};
  }
  uint32_t code = 0;
  bool overflows = digits.getAsInteger(16, code);
  if (numDigits == 2 && !hasBraces && !flags.isUnicode)
    return CharacterSet::ofByte(code);
  CharacterSet character =
      CharacterSet::allCodePoints() & CharacterSet::of(code);
  if (overflows || code > CharacterSet::lastCodePoint || character.isEmpty())
    fail(escape, "no character has this number");
  return character;
}

CharacterSet Parser::getShorthand(llvm::StringRef escape,
                                  llvm::StringRef name) {
  CharacterSet set = *CharacterSet::findNamed(name);
  if (name != "space")
    requireAscii(escape);
  else if (flags.isUnicode)
    set = set | CharacterSet({{0x85, 0x85},
                              {0xa0, 0xa0},
                              {0x1680, 0x1680},
                              {0x2000, 0x200a},
                              {0x2028, 0x2029},
                              {0x202f, 0x202f},
                              {0x205f, 0x205f},
                              {0x3000, 0x3000}});
  return llvm::isUpper(escape[1]) ? negate(set) : set;
}

CharacterSet Parser::parseEscape(llvm::StringRef escape) {
  if (!llvm::isAlnum(rest.front()))
    return flags.isUnicode ? parseCharacter() : CharacterSet::ofByte(take());
  char letter = take();
  if (size_t control = llvm::StringRef("atnvfr").find(letter);
      control != llvm::StringRef::npos)
    return CharacterSet::of("\a\t\n\v\f\r"[control]);
  for (llvm::StringRef name : {"digit", "space", "word"})
    if (name.front() == llvm::toLower(letter))
      return getShorthand(escape, name);
  if (size_t size = llvm::StringRef("xuU").find(letter);
      size != llvm::StringRef::npos)
    return parseHexEscape(escape, 2 << size);
  if (llvm::toLower(letter) == 'p')
    fail(escape, "a Unicode property is not supported");
  else if (llvm::isDigit(letter))
    fail(escape, "a backreference or an octal escape is not supported");
  else
    fail(escape, "the escape " + escape.take_front(2) + " is not supported");
  return {};
}

CharacterSet Parser::parseLiteral() {
  llvm::StringRef start = rest;
  if (rest == "\\") {
    fail(rest, "a backslash escapes nothing");
    return {};
  }
  return rest.consume_front("\\") ? parseEscape(start) : parseCharacter();
}

} // namespace vyre::automata
