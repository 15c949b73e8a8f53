//===- Glob.cpp - Parsing globs -------------------------------------------===//

#include "Syntax.h"

using namespace vyre::automata;

namespace {
class GlobParser : public Parser {
public:
  using Parser::Parser;
  Expression parse() override;

private:
  Expression parsePart(bool startsName);

  ByteSet inLine = ~(makeSet('\n') | makeSet('\r')),
          inName = inLine & ~makeSet('/');
};
} // namespace

static Expression makeAnyNumberOf(const ByteSet &set) {
  return Expression::repeat(Expression::byte(set), 0, Expression::unbounded);
}

Expression GlobParser::parsePart(bool startsName) {
  if (startsName && rest.consume_front("**/"))
    return Expression::repeat(
        Expression::sequence(
            {makeAnyNumberOf(inLine), Expression::byte(makeSet('/'))}),
        0, 1);
  if (rest.consume_front("**"))
    return makeAnyNumberOf(inLine);
  if (rest.consume_front("*"))
    return makeAnyNumberOf(inName);
  if (rest.consume_front("?"))
    return Expression::byte(inName);
  if (rest.consume_front("["))
    return Expression::byte(parseBracket("!^") & inName);
  // Outside a class, an escaped letter is just that letter.
  bool isEscaped = rest != "\\" && rest.consume_front("\\");
  return Expression::byte(fold(isEscaped ? makeSet(take()) : parseLiteral()) &
                          inLine);
}

Expression GlobParser::parse() {
  // What follows the last line break is no line if it is empty.
  std::vector parts = {Expression::when([](Side before, Side after) {
    return isLineBreak(before) && after != Side::Edge;
  })};
  for (llvm::StringRef whole = rest; !rest.empty();) {
    llvm::StringRef read = whole.drop_back(rest.size());
    parts.push_back(parsePart(read.empty() || read.ends_with("/")));
  }
  Expression carriageReturn = Expression::sequence(
      {Expression::byte(makeSet('\r')), Expression::when([](Side, Side after) {
         return after == Side::Newline;
       })});
  parts.push_back(Expression::repeat(std::move(carriageReturn), 0, 1));
  parts.push_back(
      Expression::when([](Side, Side after) { return isLineBreak(after); }));
  return Expression::sequence(std::move(parts));
}

Compiled vyre::automata::compileGlobs(Patterns patterns, bool ignoresCase) {
  return compileWith<GlobParser>(patterns, ignoresCase);
}
