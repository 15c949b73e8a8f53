//===- Syntax.h - What regular expressions and globs share ------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_AUTOMATA_SYNTAX_H
#define VYRE_STDLIB_MATCH_AUTOMATA_SYNTAX_H

#include "Construction.h"

#include "llvm/ADT/Twine.h"

namespace vyre::automata {

/// How the part of a pattern that is being read is to be understood.
struct Flags {
  bool ignoresCase = false, isMultiLine = true, dotTakesLineBreaks = false,
       isCrlf = false, isVerbose = false, isUnicode = false;
  bool swapsGreed = false;
  /// Rust's regex crate gives a meaning to some spellings that are plain bytes
  /// in POSIX and PCRE, such as `&&` in a class. Naming the flag `u`, to set it
  /// or to clear it, chooses the crate's meaning.
  bool hasRustSyntax = false;
  /// Whether a class may hold a character of several bytes.
  bool hasMultibyteClasses = true;
};

/// Reads one pattern. After the first error, the text seems to end.
class Parser {
public:
  Parser(llvm::StringRef pattern, bool ignoresCase)
      : rest(pattern), flags{ignoresCase}, pattern(pattern) {}
  virtual ~Parser() = default;

  virtual Expression parse() = 0;

  /// Empty if all is well.
  std::string error;
  /// Whether `(?u)` stands outside all groups, which declares the text UTF-8.
  bool isForUtf8 = false;

protected:
  /// The deepest that groups and classes may nest, since they are parsed by
  /// recursion.
  static constexpr unsigned maxDepth = 64;

  /// `place` is a suffix of the pattern.
  void fail(llvm::StringRef place, const llvm::Twine &message);
  uint8_t take();
  /// The rest, with the byte that was just taken.
  llvm::StringRef lookBack() const {
    return pattern.take_back(rest.size() + 1);
  }
  /// Passes over white space and comments, if the pattern is verbose.
  void skipBlanks();

  CharacterSet fold(const CharacterSet &set) const;
  CharacterSet negate(const CharacterSet &set) const;
  /// A character of UTF-8, or an escape.
  CharacterSet parseLiteral();
  /// After a `[`. Any of `negators` may come first.
  CharacterSet parseBracket(llvm::StringRef negators, unsigned depth = 0);
  /// Fails for an escape whose meaning under `(?u)` is a Unicode property.
  void requireAscii(llvm::StringRef escape);

  llvm::StringRef rest;
  Flags flags;

private:
  CharacterSet parseCharacter();
  /// These three are given the pattern from the escape's backslash on.
  CharacterSet parseEscape(llvm::StringRef escape);
  CharacterSet parseHexEscape(llvm::StringRef escape, size_t numDigits);
  CharacterSet getShorthand(llvm::StringRef escape, llvm::StringRef name);

  void skipBlanksInBracket();
  bool isAtSetOperator() const;
  /// After a `[:`.
  CharacterSet parseNamedClass(llvm::StringRef open);
  CharacterSet parseRange();
  CharacterSet parseBracketItem(unsigned depth);
  /// The items up to the class's end or its next operator.
  CharacterSet parseUnion(bool isFirst, bool isNegated, unsigned depth);

  llvm::StringRef pattern;
};

/// An error if there is no pattern, or an empty one.
std::optional<std::string> findEmpty(Patterns patterns);

using Parsed = std::variant<std::vector<Pattern>, std::string>;

/// A pattern's id is its index.
template <typename Language>
Parsed parseAll(Patterns patterns, bool ignoresCase) {
  if (patterns.empty())
    return "there is no pattern";
  std::vector<Pattern> parsed;
  size_t totalSize = 0;
  for (std::string_view pattern : patterns) {
    uint32_t id = parsed.size();
    totalSize += pattern.size() + 1;
    if (totalSize > maxPatternBytes)
      return "the patterns have more than " + std::to_string(maxPatternBytes) +
             " bytes, from pattern " + std::to_string(id) + " on";
    Language parser(pattern, ignoresCase);
    Expression expression = parser.parse();
    if (!parser.error.empty())
      return "pattern " + std::to_string(id) + ", " + parser.error;
    parsed.push_back({std::move(expression), id, parser.isForUtf8});
  }
  return parsed;
}

Parsed parseRegexes(Patterns patterns, bool ignoresCase);

template <typename Language>
Compiled compileWith(Patterns patterns, bool ignoresCase) {
  Parsed parsed = parseAll<Language>(patterns, ignoresCase);
  if (const auto *error = std::get_if<std::string>(&parsed))
    return *error;
  return buildAutomata(std::get<std::vector<Pattern>>(parsed));
}

} // namespace vyre::automata

#endif // VYRE_STDLIB_MATCH_AUTOMATA_SYNTAX_H
