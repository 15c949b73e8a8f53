//===- Resolver.h - Names, types and constants from syntax ------*- C++ -*-===//
//
// A function here gives null, or false, once it has reported a fault. One that
// takes a resolved expression passes a null one on, so that calls can nest.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_WGSL_RESOLVER_H
#define VYRE_LIB_WGSL_RESOLVER_H

#include "Shader.h"
#include "Syntax.h"
#include "vyre/WGSL/Options.h"

#include "llvm/ADT/MapVector.h"

namespace vyre::wgsl {

/// What a predeclared name, such as `f32`, `vec3` or `array`, says of a type.
struct TypeGenerator {
  Type::Kind kind;
  uint32_t count = 0, rows = 0;
  /// Set for a scalar, and for an alias such as `vec3f`.
  std::optional<Type::Kind> scalar = std::nullopt;
};

/// The predeclared type, or family of types, that has this name.
const TypeGenerator *findPredeclaredType(StringRef name);
std::vector<StringRef> getPredeclaredTypeNames();

/// Whether the name is that of a texture, a sampler or a function for them.
bool isForGraphics(StringRef name);

const syntax::Attribute *findAttribute(const syntax::Attributes &attributes,
                                       StringRef name);

/// The `var` that a pointer points into, or the parameter that it comes from.
Variable *findOrigin(const Expression *view);

class Resolver {
public:
  Resolver(Shader &shader, const ShaderOptions &options,
           Diagnostics &diagnostics)
      : shader(shader), types(shader.types), evaluator(shader.evaluator),
        options(options), diagnostics(diagnostics) {}

  bool resolve(const syntax::Module &module);

private:
  using Expressions = SmallVector<const Expression *, 4>;
  enum class Progress { None, Started, Done };

  /// A declaration of the module. It is resolved when it is first needed, since
  /// it may be used before it is declared.
  struct Global {
    const syntax::Declaration *syntax;
    Token name;
    Progress progress = Progress::None;
    /// It is one of these, or is refused.
    const Type *type = nullptr;
    Variable *variable = nullptr;
    Function *function = nullptr;
    std::optional<Fault> refusal = std::nullopt;

    /// For a function, what its body calls and where.
    llvm::MapVector<Global *, Position> callees = {};
    Progress gathering = Progress::None;
  };

  /// A loop or a switch around the statement that is being resolved.
  struct Enclosing {
    bool isLoop;
    bool isContinuing = false;
    /// The position of a loop's body among the scopes.
    size_t scope = 0;
    std::optional<Position> firstContinue = std::nullopt;
  };

  // ResolveModule.cpp
  bool enableExtensions(ArrayRef<Token> names);
  bool declareGlobals(const syntax::Module &module);
  bool checkOverrideNames();
  bool defer(Global &global, llvm::function_ref<bool()> work);
  bool resolveGlobal(Global &global, Position use);
  bool require(Global &global, Position use);
  bool gatherCalls(Global &global, unsigned depth);
  bool checkBindings(const Function &entry);
  bool chooseEntries();

  // ResolveDeclarations.cpp
  bool checkAttributes(const syntax::Attributes &attributes,
                       ArrayRef<StringRef> allowed, StringRef what);
  bool resolveNumber(const syntax::Attributes &attributes, StringRef name,
                     std::optional<uint32_t> &number);
  StringRef resolveBuiltinValue(const syntax::Variable &field);
  bool resolveInitializer(const syntax::Variable &declaration,
                          const Type *&type, const Expression *&initializer);
  Variable *resolveVariable(const syntax::Variable &declaration);
  bool resolveVar(const syntax::Variable &declaration, Variable &variable);
  bool resolveOverride(const syntax::Variable &declaration, Variable &variable);
  bool parseOverride(const syntax::Variable &declaration, StringRef text,
                     Variable &variable);
  Function *resolveSignature(const syntax::Function &declaration);
  bool resolveEntryPoint(const syntax::Function &declaration,
                         Function &function);
  bool checkBuiltinValue(StringRef builtin, const Type *type, Position at);
  bool resolveAssertion(const syntax::Assertion &assertion);

  // ResolveTypes.cpp
  const Type *resolveType(const syntax::Expression &name);
  const Type *generateType(const TypeGenerator &generator,
                           const syntax::Expression &name);
  const Type *resolveArray(const syntax::Expression &name);
  const Type *makeArray(const Type *element, uint64_t count, Position at);
  const Type *resolveView(Type::Kind kind, const Type *element,
                          const syntax::Expression &space,
                          const syntax::Expression *access, Position at);
  const Type *resolveStruct(const syntax::Struct &declaration);
  const Type *checkType(const Type *type, Position at);

  // ResolveExpressions.cpp
  const Expression *add(Expression expression);
  const Expression *addLiteral(const Constant *value, Position at, Stage stage);
  const Expression *compute(Formula formula, const Type *type, Position at,
                            ArrayRef<const Expression *> operands);
  const Expression *resolveAny(const syntax::Expression &expression);
  const Expression *resolveValue(const syntax::Expression &expression) {
    return load(resolveAny(expression));
  }
  const Expression *resolveCondition(const syntax::Expression &expression) {
    return convert(resolveValue(expression), types.get(Type::Bool));
  }
  const Expression *load(const Expression *expression);
  const Expression *convert(const Expression *value, const Type *type);
  const Expression *concretize(const Expression *value) {
    return value ? convert(value, types.concretize(value->type)) : nullptr;
  }
  const Expression *requireStage(const Expression *value, Stage stage,
                                 const Twine &what);
  const Expression *resolveName(const syntax::Expression &name);
  Failure reportUnknown(const Token &name, StringRef what);
  const Expression *resolveWhole(const syntax::Expression &expression);
  const Type *getPartType(const Expression *whole, const Type *part);
  const Expression *resolveMember(const syntax::Expression &expression);
  const Expression *resolveSwizzle(const Expression *whole, const Token &name);
  const Expression *resolveIndex(const syntax::Expression &expression);

  // ResolveOperators.cpp
  struct Operation {
    Formula formula = nullptr;
    const Type *left = nullptr, *right = nullptr, *result = nullptr;
  };
  const Expression *resolveUnary(const syntax::Expression &expression);
  const Expression *resolveAddress(const syntax::Expression &expression);
  const Expression *resolveBinary(const syntax::Expression &expression);
  const Expression *resolveLogical(const syntax::Expression &expression);
  Operation resolveOperation(StringRef symbol, Position at, const Type *left,
                             const Expression *right);
  bool checkShift(const Expression *value, const Expression *count,
                  bool isLeft);

  // ResolveCalls.cpp
  const Expression *resolveCall(const syntax::Expression &call);
  const Expression *callFunction(Global &callee, Position at,
                                 Expressions arguments);
  const Expression *callBuiltin(const Token &name, Expressions arguments);
  const Expression *resolveBitcast(const syntax::Expression &call,
                                   ArrayRef<const Expression *> arguments);
  const Type *inferType(const TypeGenerator &generator, const Token &name,
                        ArrayRef<const Expression *> arguments);
  const Expression *construct(const Type *type, Position at,
                              Expressions arguments);
  bool convertAll(Expressions &values, ArrayRef<const Type *> wanted);

  // ResolveStatements.cpp
  Variable *findLocal(StringRef name) const;
  bool declareLocal(Variable *variable);
  bool checkNotSkipped(const Token &name);
  bool resolveBody(Global &global);
  bool resolveBlock(const syntax::Block &block, Block &resolved);
  bool resolveStatements(const syntax::Block &block, Block &resolved);
  bool resolveStatement(const syntax::Block &block, Statement &resolved);
  bool resolveStatement(const syntax::Variable &local, Statement &resolved);
  bool resolveStatement(const syntax::Assignment &assignment,
                        Statement &resolved);
  bool resolveStatement(const syntax::Expression &call, Statement &resolved);
  bool resolveStatement(const syntax::If &branch, Statement &resolved);
  bool resolveStatement(const syntax::Switch &choice, Statement &resolved);
  bool resolveStatement(const syntax::Loop &loop, Statement &resolved);
  bool resolveStatement(const syntax::Exit &exit, Statement &resolved);
  bool resolveStatement(const syntax::Assertion &assertion, Statement &) {
    return resolveAssertion(assertion);
  }
  const Expression *resolveTarget(const syntax::Expression &target);
  bool resolveCases(const syntax::Switch &choice, Switch &resolved);
  bool resolveReturn(const syntax::Exit &exit, Statement &resolved);

  Failure error(Position at, const Twine &text) {
    return diagnostics.error(at, text);
  }
  /// A fault in a value that depends on overrides matters only to the entry
  /// points that reach it.
  Failure errorAt(Stage stage, Position at, const Twine &text) {
    return stage == Stage::Override ? diagnostics.refuse(at, text)
                                    : error(at, text);
  }

  Shader &shader;
  Types &types;
  Evaluator &evaluator;
  const ShaderOptions &options;
  Diagnostics &diagnostics;

  bool hasF16 = false;
  std::deque<Global> globals;
  llvm::StringMap<Global *> globalsByName;
  unsigned dependencyDepth = 0;
  uint64_t numGlobalUses = 0;

  /// Where the resolver is. Each global starts afresh.
  struct Context {
    /// Null outside a function's body.
    Global *function = nullptr;
    SmallVector<llvm::StringMap<Variable *>, 0> scopes = {};
    SmallVector<Enclosing, 0> enclosing = {};
    /// False on the side of `&&` or `||` that a constant skips.
    bool isEvaluated = true;
  } context;
};

} // namespace vyre::wgsl

#endif // VYRE_LIB_WGSL_RESOLVER_H
