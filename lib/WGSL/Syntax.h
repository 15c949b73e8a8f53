//===- Syntax.h - A shader as it is written ---------------------*- C++ -*-===//

#ifndef VYRE_LIB_WGSL_SYNTAX_H
#define VYRE_LIB_WGSL_SYNTAX_H

#include "Lexer.h"

#include <variant>

namespace vyre::wgsl::syntax {

/// WGSL writes a type as it does an expression.
struct Expression {
  enum Kind { Literal, Name, Call, Index, Member, Unary, Binary };

  Kind kind = Literal;
  /// The literal, the name, the member or the operator.
  Token token = {};
  std::vector<Expression> templateArguments = {}, operands = {};
  unsigned depth = 1;
};

struct Attribute {
  Token name;
  std::vector<Expression> arguments = {};
};
using Attributes = std::vector<Attribute>;

/// A `var`, `let`, `const` or `override`. With no keyword, it is a parameter or
/// a member of a struct.
struct Variable {
  Attributes attributes = {};
  Token keyword = {}, name = {};
  std::vector<Expression> templateArguments = {};
  std::optional<Expression> type = {}, initializer = {};
};

struct Statement;
using Block = std::vector<Statement>;

struct Assignment {
  /// It is missing in `_ = value`.
  std::optional<Expression> target;
  Token symbol;
  /// It is missing after `++` and `--`.
  std::optional<Expression> value;
};

struct If {
  /// The first, then each `else if`.
  std::vector<std::pair<Expression, Block>> branches;
  Block otherwise;
};

struct Switch {
  struct Case {
    std::vector<Expression> values;
    SmallVector<Position, 1> defaults;
    Block body;
  };
  Expression selector;
  std::vector<Case> cases;
};

/// A `loop`, a `while`, or a `for` without its initialiser. The last two have
/// their statements in a block within `body`.
struct Loop {
  std::optional<Expression> condition;
  Block body, continuing;
  std::optional<Expression> breakIf;
};

/// `break`, `continue`, `return` or `discard`.
struct Exit {
  Token keyword;
  std::optional<Expression> value;
};

struct Assertion {
  Expression condition;
};

struct Statement {
  Position at;
  /// An expression is a call.
  std::variant<Block, Variable, Assignment, Expression, If, Switch, Loop, Exit,
               Assertion>
      form;
};

struct Function {
  Attributes attributes;
  Token name;
  std::vector<Variable> parameters;
  std::optional<Expression> result;
  Block body;
  /// Of the closing brace.
  Position end;
};

struct Struct {
  Token name;
  std::vector<Variable> members;
};

struct Alias {
  Token name;
  Expression type;
};

using Declaration = std::variant<Variable, Function, Struct, Alias, Assertion>;

struct Module {
  /// The names after `enable`.
  std::vector<Token> extensions;
  std::vector<Declaration> declarations;
};

/// After a fault, the module is incomplete.
Module parse(ArrayRef<Token> tokens, Diagnostics &diagnostics);

} // namespace vyre::wgsl::syntax

#endif // VYRE_LIB_WGSL_SYNTAX_H
