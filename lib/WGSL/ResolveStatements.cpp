//===- ResolveStatements.cpp - The bodies of functions --------------------===//

#include "Resolver.h"

#include <set>

namespace vyre::wgsl {

//===----------------------------------------------------------------------===//
// Scopes
//===----------------------------------------------------------------------===//

Variable *Resolver::findLocal(StringRef name) const {
  for (const auto &scope : llvm::reverse(context.scopes))
    if (Variable *variable = scope.lookup(name))
      return variable;
  return nullptr;
}

bool Resolver::declareLocal(Variable *variable) {
  auto [other, isNew] =
      context.scopes.back().try_emplace(variable->name, variable);
  if (isNew)
    return true;
  error(variable->at, "'" + variable->name + "' is declared twice");
  return diagnostics.note(other->second->at, "it is also here");
}

/// A continuing block may not use what a `continue` can jump over.
bool Resolver::checkNotSkipped(const Token &name) {
  const Variable *variable = findLocal(name.text);
  for (const Enclosing &loop : context.enclosing) {
    if (!loop.isContinuing || !loop.firstContinue ||
        context.scopes[loop.scope].lookup(name.text) != variable ||
        variable->at < *loop.firstContinue)
      continue;
    error(name.at,
          "a 'continue' may skip the declaration of '" + name.text + "'");
    return diagnostics.note(*loop.firstContinue, "the 'continue' is here");
  }
  return true;
}

bool Resolver::resolveBody(Global &global) {
  const auto &declaration = std::get<syntax::Function>(*global.syntax);
  Function &function = *global.function;
  context.function = &global;
  context.scopes.emplace_back();
  if (!llvm::all_of(function.parameters,
                    [&](Variable *each) { return declareLocal(each); }) ||
      !resolveStatements(declaration.body, function.body))
    return false;
  if (declaration.result && getEndings(function.body) & Next)
    return error(declaration.end, "'" + function.name +
                                      "' may reach its end without returning " +
                                      function.result->quote());
  return true;
}

/// What cannot be reached is checked, and then dropped.
bool Resolver::resolveStatements(const syntax::Block &block, Block &resolved) {
  for (const syntax::Statement &statement : block) {
    Statement next{statement.at, Block()};
    if (!std::visit(
            [&](const auto &form) { return resolveStatement(form, next); },
            statement.form))
      return false;
    if (resolved.empty() || resolved.back().endings & Next)
      resolved.push_back(std::move(next));
  }
  return true;
}

bool Resolver::resolveBlock(const syntax::Block &block, Block &resolved) {
  context.scopes.emplace_back();
  bool isResolved = resolveStatements(block, resolved);
  context.scopes.pop_back();
  return isResolved;
}

bool Resolver::resolveStatement(const syntax::Block &block,
                                Statement &resolved) {
  Block &inner = std::get<Block>(resolved.form);
  bool isResolved = resolveBlock(block, inner);
  resolved.endings = getEndings(inner);
  return isResolved;
}

//===----------------------------------------------------------------------===//
// Declarations, assignments and calls
//===----------------------------------------------------------------------===//

bool Resolver::resolveStatement(const syntax::Variable &local,
                                Statement &resolved) {
  Variable *variable = resolveVariable(local);
  if (!variable)
    return false;
  // Each use of a constant is a literal.
  if (variable->isVar() || !variable->initializer->value)
    resolved.form = Declaration{variable};
  return declareLocal(variable);
}

const Expression *Resolver::resolveTarget(const syntax::Expression &target) {
  const Expression *place = resolveAny(target);
  if (!place)
    return nullptr;
  const Type *type = place->type;
  if (place->kind == Expression::Swizzle)
    return error(place->at, "several lanes cannot be assigned at once; assign "
                            "each one, or the whole vector");
  if (type->kind == Type::Pointer)
    return error(place->at, "a pointer cannot be assigned; put '*' before it "
                            "to assign what it points to");
  if (type->kind != Type::Reference)
    return error(place->at,
                 "only a 'var' can be assigned, and this is a value");
  if (!type->isWritable)
    return error(place->at, type->space == AddressSpace::Uniform
                                ? "a uniform buffer cannot be written"
                                : "this buffer cannot be written; declare it "
                                  "as 'var<storage, read_write>'");
  if (type->element->kind == Type::Atomic)
    return error(place->at, "an atomic is written with atomicStore");
  if (!type->element->isConstructible())
    return error(place->at,
                 type->element->quote() + " cannot be written whole");
  if (place->kind == Expression::Member || place->kind == Expression::Index)
    if (const Type *whole = place->operands[0]->type->element;
        whole->kind == Type::Vector)
      shader.partlyWritten.insert({whole, type->space});
  return place;
}

bool Resolver::resolveStatement(const syntax::Assignment &assignment,
                                Statement &resolved) {
  Assignment &result = resolved.form.emplace<Assignment>();
  if (!assignment.target)
    return assignment.value &&
           (result.value = concretize(resolveValue(*assignment.value)));
  if (!(result.target = resolveTarget(*assignment.target)))
    return false;
  const Type *type = result.target->type->element;
  const Token &symbol = assignment.symbol;
  if (!assignment.value && !(type->isScalar() && type->isInteger()))
    return error(symbol.at,
                 "there is no '" + symbol.text + "' for " + type->quote());
  const Expression *value =
      assignment.value
          ? resolveValue(*assignment.value)
          : addLiteral(evaluator.parseLiteral("1"), symbol.at, Stage::Const);
  if (!value || symbol.is("="))
    return (result.value = convert(value, type));

  StringRef plain = symbol.text.drop_back();
  Operation operation = resolveOperation(plain, symbol.at, type, value);
  if (!operation.formula)
    return false;
  if (operation.result != type)
    return error(symbol.at, "this gives " + operation.result->quote() +
                                ", but the variable is " + type->quote());
  result.update = operation.formula;
  return (result.value = convert(value, operation.right)) &&
         ((plain != "<<" && plain != ">>") ||
          checkShift(result.target, result.value, /*isLeft=*/false));
}

bool Resolver::resolveStatement(const syntax::Expression &call,
                                Statement &resolved) {
  const Expression *result = resolveAny(call);
  if (!result)
    return false;
  const Global *callee = globalsByName.lookup(call.token.text);
  bool mustUse =
      result->kind == Expression::Call
          ? findAttribute(
                std::get<syntax::Function>(*callee->syntax).attributes,
                "must_use") != nullptr
          : result->kind != Expression::IntrinsicCall;
  if (mustUse)
    return error(call.token.at, "the result of '" + call.token.text +
                                    "' must be used; to drop it, write '_ ='");
  resolved.form = Assignment{nullptr, result};
  return true;
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

bool Resolver::resolveStatement(const syntax::If &branch, Statement &resolved) {
  If &result = resolved.form.emplace<If>();
  resolved.endings = 0;
  for (const auto &[condition, body] : branch.branches) {
    auto &[test, block] =
        result.branches.emplace_back(resolveCondition(condition), Block());
    if (!test || !resolveBlock(body, block))
      return false;
    resolved.endings |= getEndings(block);
  }
  if (!resolveBlock(branch.otherwise, result.otherwise))
    return false;
  resolved.endings |= getEndings(result.otherwise);
  return true;
}

/// Gives the selector and the cases' values one type, and leaves the bodies.
bool Resolver::resolveCases(const syntax::Switch &choice, Switch &resolved) {
  const Expression *selector = resolveValue(choice.selector);
  if (!selector)
    return false;
  const Type *type = selector->type;
  if (!type->isScalar() || !type->isInteger())
    return error(selector->at,
                 "'switch' takes an integer, but this is " + type->quote());
  SmallVector<std::pair<size_t, const Expression *>> values;
  bool hasDefault = false;
  for (auto [number, clause] : llvm::enumerate(choice.cases)) {
    resolved.cases.push_back({{}, !clause.defaults.empty(), {}});
    for (Position at : clause.defaults)
      if (std::exchange(hasDefault, true))
        return error(at, "this switch already has a 'default'");
    for (const syntax::Expression &label : clause.values) {
      const Expression *value =
          requireStage(resolveValue(label), Stage::Const, "a case");
      if (!value)
        return false;
      if (value->type->isInteger() && isConvertible(type, value->type))
        type = value->type;
      values.emplace_back(number, value);
    }
  }
  if (!hasDefault)
    return error(selector->at, "this switch has no 'default'");

  type = types.concretize(type);
  std::set<int64_t> seen;
  for (auto [number, value] : values) {
    if (!(value = convert(value, type)))
      return false;
    if (!seen.insert(value->value->integer).second)
      return error(value->at, "this switch already has the case " +
                                  Twine(value->value->integer));
    resolved.cases[number].values.push_back(value->value);
  }
  return (resolved.selector = convert(selector, type));
}

bool Resolver::resolveStatement(const syntax::Switch &choice,
                                Statement &resolved) {
  Switch &result = resolved.form.emplace<Switch>();
  if (!resolveCases(choice, result))
    return false;
  context.enclosing.push_back({.isLoop = false});
  unsigned endings = 0;
  for (auto [clause, own] : llvm::zip_equal(choice.cases, result.cases)) {
    if (!resolveBlock(clause.body, own.body))
      return false;
    endings |= getEndings(own.body);
  }
  context.enclosing.pop_back();
  resolved.endings = endings & Break ? (endings & ~Break) | Next : endings;
  return true;
}

bool Resolver::resolveStatement(const syntax::Loop &loop, Statement &resolved) {
  Loop &result = resolved.form.emplace<Loop>();
  if (loop.condition && !(result.condition = resolveCondition(*loop.condition)))
    return false;
  context.enclosing.push_back({.isLoop = true, .scope = context.scopes.size()});
  context.scopes.emplace_back();
  if (!resolveStatements(loop.body, result.body))
    return false;
  context.enclosing.back().isContinuing = true;
  context.scopes.emplace_back();
  if (!resolveStatements(loop.continuing, result.continuing) ||
      (loop.breakIf && !(result.breakIf = resolveCondition(*loop.breakIf))))
    return false;
  context.scopes.pop_back_n(2);
  context.enclosing.pop_back();

  unsigned endings = getEndings(result.body);
  if (!(endings & (Next | Continue)))
    result.continuing.clear();
  if (!(endings & (Next | Continue)) || !(getEndings(result.continuing) & Next))
    result.breakIf = nullptr;
  bool mayEnd = result.condition || result.breakIf || endings & Break;
  resolved.endings = (endings & Return) | (mayEnd ? unsigned(Next) : 0);
  return true;
}

bool Resolver::resolveReturn(const syntax::Exit &exit, Statement &resolved) {
  const Function &function = *context.function->function;
  if (llvm::any_of(context.enclosing, std::mem_fn(&Enclosing::isContinuing)))
    return error(exit.keyword.at, "a continuing block cannot return");
  if (exit.value.has_value() == (function.result->kind == Type::Void))
    return error(exit.keyword.at,
                 "'" + function.name + "' returns " +
                     (exit.value ? "nothing" : function.result->quote()));
  resolved.endings = Return;
  Exit &result = resolved.form.emplace<Exit>(Exit{Return});
  return !exit.value ||
         (result.value = convert(resolveValue(*exit.value), function.result));
}

bool Resolver::resolveStatement(const syntax::Exit &exit, Statement &resolved) {
  const Token &keyword = exit.keyword;
  if (keyword.is("discard"))
    return diagnostics.refuse(keyword.at, "only a fragment shader can discard");
  if (keyword.is("return"))
    return resolveReturn(exit, resolved);
  bool isBreak = keyword.is("break");
  auto outward = llvm::reverse(context.enclosing);
  auto left = llvm::find_if(
      outward, [&](const Enclosing &each) { return isBreak || each.isLoop; });
  if (left == outward.end())
    return error(keyword.at, isBreak ? "'break' belongs in a loop or a switch"
                                     : "'continue' belongs in a loop");
  if (left->isContinuing)
    return error(keyword.at, isBreak
                                 ? "a continuing block can leave its loop only "
                                   "by 'break if', as its last statement"
                                 : "a continuing block cannot continue");
  if (!isBreak && !left->firstContinue)
    left->firstContinue = keyword.at;
  resolved.form = Exit{isBreak ? Break : Continue};
  resolved.endings = isBreak ? Break : Continue;
  return true;
}

} // namespace vyre::wgsl
