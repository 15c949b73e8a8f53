//===- Lexer.cpp - WGSL text to tokens ------------------------------------===//

#include "Lexer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

namespace vyre::wgsl {
namespace {
class Lexer {
public:
  Lexer(StringRef source, Diagnostics &diagnostics)
      : rest(source), diagnostics(diagnostics) {}

  std::vector<Token> run();

private:
  /// A `<` after a name, which starts a template list if a `>` follows at the
  /// same depth of brackets.
  struct Candidate {
    size_t token;
    unsigned depth;
  };

  void advance(size_t length);
  void add(Token::Kind kind, size_t length);
  void skipLineComment();
  void skipBlockComment();
  void addSymbol();
  void trackLists(StringRef symbol);

  StringRef rest;
  Position at;
  Diagnostics &diagnostics;
  std::vector<Token> tokens;
  SmallVector<Candidate> candidates;
  unsigned depth = 0;
};

struct Character {
  llvm::UTF32 code;
  /// In bytes, or 0 if the text is empty or is not UTF-8.
  size_t length;
};
} // namespace

static Character peekCharacter(StringRef text) {
  const llvm::UTF8 *next = text.bytes_begin();
  llvm::UTF32 code = 0;
  if (text.empty() ||
      llvm::convertUTF8Sequence(&next, text.bytes_end(), &code,
                                llvm::strictConversion) != llvm::conversionOK)
    return {0, 0};
  return {code, size_t(next - text.bytes_begin())};
}

static bool isLineBreak(llvm::UTF32 code) {
  return (code >= '\n' && code <= '\r') || code == 0x85 || code == 0x2028 ||
         code == 0x2029;
}

static bool isBlank(llvm::UTF32 code) {
  return isLineBreak(code) || code == ' ' || code == '\t' || code == 0x200e ||
         code == 0x200f;
}

/// LLVM has no table of the characters that identifiers may have. So beyond
/// ASCII this takes all but the blocks of spaces, punctuation and symbols.
static bool isWordCharacter(llvm::UTF32 code) {
  auto isIn = [&](llvm::UTF32 first, llvm::UTF32 last) {
    return code >= first && code <= last;
  };
  if (code < 0xc0)
    return code == '_' || (code < 0x80 && llvm::isAlnum(code)) ||
           code == 0xaa || code == 0xb5 || code == 0xb7 || code == 0xba;
  return code != 0xd7 && code != 0xf7 && code != 0xfeff &&
         !isIn(0x2000, 0x206f) && !isIn(0x2190, 0x2bff) &&
         !isIn(0x3000, 0x3004) && !isIn(0xff00, 0xff20) &&
         !isIn(0x1f000, 0x1faff);
}

static size_t measureWord(StringRef text) {
  size_t length = 0;
  for (Character next;
       next = peekCharacter(text.substr(length)), isWordCharacter(next.code);)
    length += next.length;
  return length;
}

/// Takes all that could belong to a number, so that a wrong one is refused
/// whole.
static size_t measureNumber(StringRef text) {
  char exponent = text.starts_with_insensitive("0x") ? 'p' : 'e';
  size_t length = 1;
  for (; length < text.size(); ++length) {
    char next = text[length];
    bool isSign = (next == '+' || next == '-') &&
                  llvm::toLower(text[length - 1]) == exponent;
    if (!llvm::isAlnum(next) && next != '.' && next != '_' && !isSign)
      break;
  }
  return length;
}

void Lexer::advance(size_t length) {
  for (char byte : rest.take_front(length))
    at = byte == '\n' ? Position{at.line + 1, 1}
                      : Position{at.line, at.column + 1};
  rest = rest.substr(length);
}

void Lexer::add(Token::Kind kind, size_t length) {
  Token token{kind, rest.take_front(length), at};
  // A decrement ends its statement, so `a--b` is a subtraction.
  if (!tokens.empty() && tokens.back().is("--") && !token.is(";") &&
      !token.is(")")) {
    tokens.back().text = "-";
    tokens.push_back(tokens.back());
    ++tokens.back().at.column;
  }
  tokens.push_back(token);
  advance(length);
}

void Lexer::skipLineComment() {
  while (!rest.empty() && !isLineBreak(peekCharacter(rest).code))
    advance(1);
}

void Lexer::skipBlockComment() {
  Position start = at;
  unsigned open = 0;
  do {
    int step = rest.starts_with("/*") - rest.starts_with("*/");
    open += step;
    advance(step ? 2 : 1);
  } while (open && !rest.empty());
  if (open)
    diagnostics.error(start, "this comment has no end");
}

void Lexer::trackLists(StringRef symbol) {
  auto dropInnermost = [&] {
    while (!candidates.empty() && candidates.back().depth >= depth)
      candidates.pop_back();
  };
  bool isComparison = llvm::is_contained({"==", "!=", "<=", ">="}, symbol);
  if (symbol == "<" && !tokens.empty() && tokens.back().kind == Token::Word) {
    candidates.push_back({tokens.size(), depth});
  } else if (symbol == "(" || symbol == "[") {
    ++depth;
  } else if (symbol == ")" || symbol == "]") {
    dropInnermost();
    depth -= depth != 0;
  } else if (symbol == "&&" || symbol == "||") {
    dropInnermost();
  } else if (symbol == ";" || symbol == "{" || symbol == ":" ||
             (symbol.ends_with('=') && !isComparison)) {
    candidates.clear();
    depth = 0;
  }
}

void Lexer::addSymbol() {
  if (rest.front() == '>' && !candidates.empty() &&
      candidates.back().depth == depth) {
    tokens[candidates.pop_back_val().token].kind = Token::ListStart;
    return add(Token::ListEnd, 1);
  }
  static constexpr llvm::StringLiteral longer[] = {
      "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
      "--",  "->",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
  const auto *match = llvm::find_if(
      longer, [&](StringRef symbol) { return rest.starts_with(symbol); });
  size_t length = match == std::end(longer) ? 1 : match->size();
  trackLists(rest.take_front(length));
  add(Token::Symbol, length);
}

std::vector<Token> Lexer::run() {
  while (!rest.empty() && !diagnostics.fault) {
    auto [code, length] = peekCharacter(rest);
    char first = rest.front();
    if (isBlank(code))
      advance(length);
    else if (rest.starts_with("//"))
      skipLineComment();
    else if (rest.starts_with("/*"))
      skipBlockComment();
    else if (llvm::isDigit(first) ||
             (first == '.' && rest.size() > 1 && llvm::isDigit(rest[1])))
      add(Token::Number, measureNumber(rest));
    else if (isWordCharacter(code))
      add(Token::Word, measureWord(rest));
    else if (StringRef("()[]{}<>+-*/%&|^~!=@.,:;").contains(first))
      addSymbol();
    else if (first == '#')
      diagnostics.error(at, "WGSL has no preprocessor; expand this line first");
    else if (!code)
      diagnostics.error(at, "this is not UTF-8; save the file as UTF-8");
    else if (code < 0x80 && llvm::isPrint(first))
      diagnostics.error(at, "WGSL has no use for '" + Twine(first) + "'");
    else
      diagnostics.error(
          at,
          llvm::formatv("WGSL has no use for the character U+{0:X-4}", code));
  }
  add(Token::End, 0);
  return std::move(tokens);
}

std::vector<Token> tokenize(StringRef source, Diagnostics &diagnostics) {
  return Lexer(source, diagnostics).run();
}

} // namespace vyre::wgsl
