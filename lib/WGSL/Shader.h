//===- Shader.h - A shader with its names and types resolved ----*- C++ -*-===//
//
// Nothing is implicit here. Conversions, and reads of memory, are expressions
// of their own, and what could be computed is a constant.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_WGSL_SHADER_H
#define VYRE_LIB_WGSL_SHADER_H

#include "Builtins.h"
#include "Evaluator.h"

#include "llvm/ADT/SetVector.h"

#include <set>
#include <variant>

namespace vyre::wgsl {

struct Expression;
struct Function;

/// When a value is known: as the shader is written, once its overrides are
/// given, or on the device.
enum class Stage { Const, Override, Runtime };

/// Whatever has a name and a value: a `var`, a `let`, a parameter or a
/// constant.
struct Variable {
  bool isVar() const { return type->kind == Type::Reference; }
  bool isBuffer() const {
    return isVar() && type->space >= AddressSpace::Uniform;
  }

  StringRef name;
  Position at;
  /// That of an expression that names it, so a reference for a `var`.
  const Type *type;
  const Expression *initializer = nullptr;
  /// A buffer's `@group` and `@binding`.
  std::optional<std::pair<uint32_t, uint32_t>> binding = std::nullopt;
  /// What an entry point's parameter has in `@builtin`.
  StringRef builtin = {};
  /// For a `let` that is a pointer, the variable that it points into.
  Variable *origin = nullptr;
  /// Some call takes a pointer into it.
  bool isPassedByPointer = false;
};

struct Expression {
  enum Kind {
    Literal,
    Name,
    /// The value that a reference refers to.
    Load,
    /// `&` and `*`, which change only the type.
    SameView,
    /// These three give a reference if their first operand is one.
    Member,
    Index,
    Swizzle,
    Computed,
    /// `&&` and `||`.
    AndThen,
    OrElse,
    Call,
    IntrinsicCall
  };

  Kind kind;
  const Type *type;
  Position at;
  SmallVector<const Expression *, 2> operands = {};
  /// Only a literal can have an earlier one.
  Stage stage = Stage::Runtime;

  const Constant *value = nullptr;
  Variable *variable = nullptr;
  /// The position of a member, or those of a swizzle's lanes.
  SmallVector<unsigned, 4> positions = {};
  Formula formula = nullptr;
  const Function *callee = nullptr;
  const Builtin *builtin = nullptr;
};

struct Statement;
using Block = std::vector<Statement>;

/// The ways in which a statement may end, with a bit for each.
enum Ending : unsigned { Next = 1, Break = 2, Continue = 4, Return = 8 };

struct Declaration {
  const Variable *variable;
};

struct Assignment {
  /// Null if the value is not kept.
  const Expression *target;
  const Expression *value;
  /// For `+=` and its kin, what combines the old value with `value`.
  Formula update = nullptr;
};

struct If {
  using Branch = std::pair<const Expression *, Block>;
  /// The first, then each `else if`.
  std::vector<Branch> branches;
  Block otherwise;
};

struct Switch {
  struct Case {
    SmallVector<const Constant *> values;
    bool isDefault;
    Block body;
  };
  const Expression *selector;
  std::vector<Case> cases;
};

struct Loop {
  /// Each is null if the loop has none.
  const Expression *condition, *breakIf;
  Block body, continuing;
};

struct Exit {
  Ending ending;
  const Expression *value = nullptr;
};

struct Statement {
  Position at;
  std::variant<Block, Declaration, Assignment, If, Switch, Loop, Exit> form;
  unsigned endings = Next;
};

/// A block holds no statement that cannot be reached.
inline unsigned getEndings(ArrayRef<Statement> block) {
  unsigned endings = Next;
  for (const Statement &statement : block)
    endings = (endings & ~Next) | statement.endings;
  return endings;
}

struct Function {
  StringRef name;
  Position at;
  SmallVector<Variable *> parameters = {};
  const Type *result = nullptr;
  Block body = {};
  /// The module's variables that it uses, itself or through its calls.
  llvm::SetVector<const Variable *> globals = {};
  /// Only an entry point has one.
  SmallVector<int32_t, 3> workgroupSize = {};
};

struct Shader {
  /// The compute entry points that were asked for.
  SmallVector<const Function *> entries;
  /// The types of vector of which a single lane is assigned, and where.
  std::set<std::pair<const Type *, AddressSpace>> partlyWritten;

  Types types;
  Evaluator evaluator{types};
  std::deque<Expression> expressions;
  std::deque<Variable> variables;
  std::deque<Function> functions;
};

} // namespace vyre::wgsl

#endif // VYRE_LIB_WGSL_SHADER_H
