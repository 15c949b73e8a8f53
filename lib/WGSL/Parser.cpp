//===- Parser.cpp - Tokens to syntax --------------------------------------===//
//
// After a fault the parser skips to the last token, where every loop of it
// ends. So no function here checks whether another failed.
//
//===----------------------------------------------------------------------===//

#include "Limits.h"
#include "Syntax.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace vyre::wgsl::syntax {
namespace {
class Parser {
public:
  Parser(ArrayRef<Token> tokens, Diagnostics &diagnostics)
      : tokens(tokens), diagnostics(diagnostics) {}

  Module parseModule();

private:
  const Token &peek() const { return tokens[next]; }
  bool isAtEnd() const { return peek().kind == Token::End; }
  Token take() { return tokens[isAtEnd() ? next : next++]; }
  bool takeIf(StringRef spelling);
  void expect(StringRef spelling);
  void fail(Position at, const Twine &text);
  void failExpecting(const Twine &what);
  Token parseName(StringRef what = "a name");
  void parseList(StringRef closer, llvm::function_ref<void()> parseItem);

  Expression measure(Expression expression);
  Expression parseExpression();
  Expression parseBinary(unsigned loosest);
  Expression parseUnary();
  Expression parsePrimary();
  Expression parseTemplated(StringRef what = "a type");
  std::vector<Expression> parseArguments();
  std::vector<Expression> parseTemplateList();
  Attributes parseAttributes();

  void skipDiagnostics();
  void openBlock();
  Block parseBlock();
  void parseStatement(Block &block);
  Statement parseSimpleStatement();
  Variable parseVariable(Attributes attributes = {});
  If parseIf();
  Switch parseSwitch();
  Loop parseLoop();
  Block parseFor(Position at);

  Variable parseField();
  Function parseFunction(Attributes attributes);
  Struct parseStruct();
  void parseDirectives(Module &module);
  Declaration parseDeclaration();

  ArrayRef<Token> tokens;
  size_t next = 0;
  Diagnostics &diagnostics;
  unsigned expressionDepth = 0, blockDepth = 0;
};
} // namespace

//===----------------------------------------------------------------------===//
// Tokens
//===----------------------------------------------------------------------===//

static bool isKeyword(StringRef word) {
  static constexpr llvm::StringLiteral keywords[] = {
      "_",        "alias",        "break",    "case",
      "const",    "const_assert", "continue", "continuing",
      "default",  "diagnostic",   "discard",  "else",
      "enable",   "false",        "fn",       "for",
      "if",       "let",          "loop",     "override",
      "requires", "return",       "struct",   "switch",
      "true",     "var",          "while"};
  return llvm::is_contained(keywords, word);
}

bool Parser::takeIf(StringRef spelling) {
  bool matches = peek().is(spelling);
  next += matches;
  return matches;
}

void Parser::fail(Position at, const Twine &text) {
  diagnostics.error(at, text);
  next = tokens.size() - 1;
}

void Parser::failExpecting(const Twine &what) {
  if (isAtEnd())
    fail(peek().at, "expected " + what + ", but the file ends");
  else
    fail(peek().at, "expected " + what + ", but found '" + peek().text + "'");
}

void Parser::expect(StringRef spelling) {
  if (takeIf(spelling))
    return;
  // A missing semicolon belongs to the line before.
  if (spelling == ";" && next && tokens[next - 1].at.line != peek().at.line) {
    Position end = tokens[next - 1].at;
    end.column += tokens[next - 1].text.size();
    return fail(end, "expected ';'");
  }
  failExpecting("'" + spelling + "'");
}

Token Parser::parseName(StringRef what) {
  if (peek().kind != Token::Word || isKeyword(peek().text))
    failExpecting(what);
  return take();
}

/// Items with commas between them and perhaps after them, and then `closer`.
void Parser::parseList(StringRef closer, llvm::function_ref<void()> parseItem) {
  auto isClosed = [&] {
    return closer == ">" ? peek().kind == Token::ListEnd : peek().is(closer);
  };
  while (!isClosed()) {
    parseItem();
    if (!takeIf(","))
      break;
  }
  if (!isClosed())
    failExpecting("',' or '" + closer + "'");
  take();
}

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

/// Tighter operators have larger numbers, and other tokens have 0. The order is
/// C's, which agrees with WGSL's wherever WGSL has one.
static unsigned getPrecedence(const Token &token) {
  return llvm::StringSwitch<unsigned>(token.kind == Token::Symbol ? token.text
                                                                  : "")
      .Case("||", 1)
      .Case("&&", 2)
      .Case("|", 3)
      .Case("^", 4)
      .Case("&", 5)
      .Cases({"==", "!="}, 6)
      .Cases({"<", "<=", ">", ">="}, 7)
      .Cases({"<<", ">>"}, 8)
      .Cases({"+", "-"}, 9)
      .Cases({"*", "/", "%"}, 10)
      .Default(0);
}

template <typename... Operands>
static Expression makeNode(Expression::Kind kind, Token token,
                           Operands &&...operands) {
  Expression node{kind, token};
  (node.operands.push_back(std::forward<Operands>(operands)), ...);
  return node;
}

/// A chain such as `a + b + c` gets deeper with no recursion in the parser.
Expression Parser::measure(Expression expression) {
  for (const Expression &part : llvm::concat<const Expression>(
           expression.templateArguments, expression.operands))
    expression.depth = std::max(expression.depth, part.depth + 1);
  if (expression.depth > maxExpressionDepth)
    fail(expression.token.at, "an expression may nest at most " +
                                  Twine(maxExpressionDepth) + " deep");
  return expression;
}

Expression Parser::parseExpression() { return parseBinary(1); }

Expression Parser::parseBinary(unsigned loosest) {
  Expression left = parseUnary();
  for (unsigned precedence; (precedence = getPrecedence(peek())) >= loosest;) {
    Token symbol = take();
    llvm::SaveAndRestore nested(expressionDepth, expressionDepth + 1);
    Expression right = parseBinary(precedence + 1);
    left = measure(makeNode(Expression::Binary, symbol, std::move(left),
                            std::move(right)));
  }
  return left;
}

Expression Parser::parseUnary() {
  llvm::SaveAndRestore nested(expressionDepth, expressionDepth + 1);
  if (expressionDepth > maxExpressionDepth)
    fail(peek().at, "an expression may nest at most " +
                        Twine(maxExpressionDepth) + " deep");
  if (peek().kind == Token::Symbol &&
      llvm::is_contained({"-", "!", "~", "*", "&"}, peek().text)) {
    Token symbol = take();
    return measure(makeNode(Expression::Unary, symbol, parseUnary()));
  }
  Expression whole = parsePrimary();
  while (peek().is("[") || peek().is(".")) {
    if (Token symbol = take(); symbol.is("[")) {
      whole = measure(makeNode(Expression::Index, symbol, std::move(whole),
                               parseExpression()));
      expect("]");
    } else {
      whole = measure(makeNode(Expression::Member, parseName("a member's name"),
                               std::move(whole)));
    }
  }
  return whole;
}

Expression Parser::parsePrimary() {
  if (peek().kind == Token::Number || peek().is("true") || peek().is("false"))
    return {Expression::Literal, take()};
  if (takeIf("(")) {
    Expression inner = parseExpression();
    expect(")");
    return inner;
  }
  Expression name = parseTemplated("an expression");
  if (!takeIf("("))
    return name;
  name.kind = Expression::Call;
  name.operands = parseArguments();
  return measure(std::move(name));
}

Expression Parser::parseTemplated(StringRef what) {
  return measure({Expression::Name, parseName(what), parseTemplateList()});
}

std::vector<Expression> Parser::parseArguments() {
  std::vector<Expression> arguments;
  parseList(")", [&] { arguments.push_back(parseExpression()); });
  return arguments;
}

std::vector<Expression> Parser::parseTemplateList() {
  std::vector<Expression> arguments;
  if (peek().kind != Token::ListStart)
    return arguments;
  Position start = take().at;
  parseList(">", [&] { arguments.push_back(parseExpression()); });
  if (arguments.empty())
    fail(start, "expected something between '<' and '>'");
  return arguments;
}

Attributes Parser::parseAttributes() {
  Attributes attributes;
  while (takeIf("@")) {
    if (peek().kind != Token::Word)
      failExpecting("an attribute's name");
    attributes.push_back({take()});
    if (takeIf("("))
      attributes.back().arguments = parseArguments();
  }
  return attributes;
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

/// A statement's only attribute is `@diagnostic`, which silences warnings.
void Parser::skipDiagnostics() {
  for (const Attribute &attribute : parseAttributes())
    if (!attribute.name.is("diagnostic"))
      fail(attribute.name.at, "a statement takes no @" + attribute.name.text);
}

void Parser::openBlock() {
  skipDiagnostics();
  if (blockDepth > maxBlockDepth)
    fail(peek().at,
         "blocks may nest at most " + Twine(maxBlockDepth) + " deep");
  expect("{");
}

Block Parser::parseBlock() {
  llvm::SaveAndRestore nested(blockDepth, blockDepth + 1);
  openBlock();
  Block block;
  while (!peek().is("}") && !isAtEnd())
    parseStatement(block);
  expect("}");
  return block;
}

Variable Parser::parseVariable(Attributes attributes) {
  Variable variable{std::move(attributes), take()};
  if (variable.keyword.is("var"))
    variable.templateArguments = parseTemplateList();
  variable.name = parseName();
  if (takeIf(":"))
    variable.type = parseTemplated();
  if (variable.keyword.is("let") || variable.keyword.is("const") ||
      peek().is("=")) {
    expect("=");
    variable.initializer = parseExpression();
  }
  return variable;
}

/// What may also stand in the header of a `for`.
Statement Parser::parseSimpleStatement() {
  Position at = peek().at;
  if (peek().is("var") || peek().is("let") || peek().is("const"))
    return {at, parseVariable()};
  if (takeIf("_")) {
    Token symbol = peek();
    expect("=");
    return {at, Assignment{std::nullopt, symbol, parseExpression()}};
  }
  if (peek().kind == Token::Word
          ? isKeyword(peek().text)
          : !peek().is("(") && !peek().is("*") && !peek().is("&"))
    failExpecting("a statement");
  Expression first = parseUnary();
  if (first.kind == Expression::Call)
    return {at, std::move(first)};
  if (peek().is("++") || peek().is("--"))
    return {at, Assignment{std::move(first), take(), std::nullopt}};
  if (peek().kind != Token::Symbol || !peek().text.ends_with('=') ||
      getPrecedence(peek()))
    failExpecting("an assignment or a call");
  return {at, Assignment{std::move(first), take(), parseExpression()}};
}

If Parser::parseIf() {
  If result;
  do {
    Expression condition = parseExpression();
    result.branches.emplace_back(std::move(condition), parseBlock());
    if (!takeIf("else"))
      return result;
  } while (takeIf("if"));
  result.otherwise = parseBlock();
  return result;
}

Switch Parser::parseSwitch() {
  Switch result{parseExpression(), {}};
  openBlock();
  while (!takeIf("}") && !diagnostics.fault) {
    Switch::Case &clause = result.cases.emplace_back();
    if (!peek().is("default") && !takeIf("case"))
      failExpecting("'case', 'default' or '}'");
    do {
      if (peek().is("default"))
        clause.defaults.push_back(take().at);
      else
        clause.values.push_back(parseExpression());
    } while (takeIf(",") && !peek().is(":") && !peek().is("{"));
    takeIf(":");
    clause.body = parseBlock();
  }
  return result;
}

Loop Parser::parseLoop() {
  llvm::SaveAndRestore nested(blockDepth, blockDepth + 1);
  Loop loop;
  openBlock();
  while (!peek().is("}") && !peek().is("continuing") && !isAtEnd())
    parseStatement(loop.body);
  if (takeIf("continuing")) {
    openBlock();
    while (!peek().is("}") && !loop.breakIf && !isAtEnd()) {
      if (!peek().is("break") || !tokens[next + 1].is("if")) {
        parseStatement(loop.continuing);
        continue;
      }
      next += 2;
      loop.breakIf = parseExpression();
      expect(";");
    }
    expect("}");
  }
  expect("}");
  return loop;
}

Block Parser::parseFor(Position at) {
  Block block;
  Loop loop;
  expect("(");
  if (!peek().is(";"))
    block.push_back(parseSimpleStatement());
  expect(";");
  if (!peek().is(";"))
    loop.condition = parseExpression();
  expect(";");
  if (!peek().is(")"))
    loop.continuing.push_back(parseSimpleStatement());
  expect(")");
  loop.body.push_back({peek().at, parseBlock()});
  block.push_back({at, std::move(loop)});
  return block;
}

void Parser::parseStatement(Block &block) {
  if (takeIf(";"))
    return;
  skipDiagnostics();
  Position at = peek().at;
  if (peek().is("{"))
    return block.push_back({at, parseBlock()});
  if (takeIf("if"))
    return block.push_back({at, parseIf()});
  if (takeIf("switch"))
    return block.push_back({at, parseSwitch()});
  if (takeIf("loop"))
    return block.push_back({at, parseLoop()});
  if (takeIf("for"))
    return block.push_back({at, parseFor(at)});
  if (takeIf("while")) {
    Loop loop;
    loop.condition = parseExpression();
    loop.body.push_back({peek().at, parseBlock()});
    return block.push_back({at, std::move(loop)});
  }

  if (takeIf("const_assert")) {
    block.push_back({at, Assertion{parseExpression()}});
  } else if (peek().is("break") || peek().is("continue") ||
             peek().is("return") || peek().is("discard")) {
    Exit exit{take(), std::nullopt};
    if (exit.keyword.is("return") && !peek().is(";"))
      exit.value = parseExpression();
    if (exit.keyword.is("break") && peek().is("if"))
      fail(at, "'break if' must be the last statement of a continuing block");
    block.push_back({at, std::move(exit)});
  } else {
    block.push_back(parseSimpleStatement());
  }
  expect(";");
}

//===----------------------------------------------------------------------===//
// Declarations
//===----------------------------------------------------------------------===//

Variable Parser::parseField() {
  Variable field{parseAttributes(), {}, parseName()};
  expect(":");
  field.type = parseTemplated();
  return field;
}

Function Parser::parseFunction(Attributes attributes) {
  Function function{std::move(attributes), parseName(), {}, {}, {}, {}};
  expect("(");
  parseList(")", [&] { function.parameters.push_back(parseField()); });
  if (takeIf("->")) {
    // Only vertex and fragment entry points put attributes on a result.
    parseAttributes();
    function.result = parseTemplated();
  }
  function.body = parseBlock();
  function.end = tokens[next - 1].at;
  return function;
}

Struct Parser::parseStruct() {
  Struct result{parseName(), {}};
  expect("{");
  parseList("}", [&] { result.members.push_back(parseField()); });
  if (result.members.empty())
    fail(result.name.at, "a struct needs at least one member");
  return result;
}

/// A feature that `requires` names is refused where it is used, if at all.
void Parser::parseDirectives(Module &module) {
  while (peek().is("enable") || peek().is("requires") ||
         peek().is("diagnostic")) {
    Token keyword = take();
    if (keyword.is("diagnostic")) {
      expect("(");
      parseArguments();
    } else {
      do {
        Token name = parseName();
        if (keyword.is("enable"))
          module.extensions.push_back(name);
      } while (takeIf(",") && !peek().is(";"));
    }
    expect(";");
  }
}

Declaration Parser::parseDeclaration() {
  Attributes attributes = parseAttributes();
  if (takeIf("fn"))
    return parseFunction(std::move(attributes));
  Declaration declaration;
  if (peek().is("var") || peek().is("override") || peek().is("const")) {
    declaration = parseVariable(std::move(attributes));
  } else if (!attributes.empty()) {
    failExpecting("'fn', 'var' or 'override' after attributes");
  } else if (takeIf("struct")) {
    return parseStruct();
  } else if (takeIf("alias")) {
    Token name = parseName();
    expect("=");
    declaration = Alias{name, parseTemplated()};
  } else if (takeIf("const_assert")) {
    declaration = Assertion{parseExpression()};
  } else if (peek().is("let")) {
    fail(peek().at, "'let' belongs in a function; use 'const' here");
  } else if (peek().is("enable") || peek().is("requires") ||
             peek().is("diagnostic")) {
    fail(peek().at, "'" + peek().text + "' must come before any declaration");
  } else {
    failExpecting("a declaration");
  }
  expect(";");
  return declaration;
}

Module Parser::parseModule() {
  Module module;
  parseDirectives(module);
  while (!isAtEnd())
    if (!takeIf(";"))
      module.declarations.push_back(parseDeclaration());
  return module;
}

Module parse(ArrayRef<Token> tokens, Diagnostics &diagnostics) {
  return Parser(tokens, diagnostics).parseModule();
}

} // namespace vyre::wgsl::syntax
