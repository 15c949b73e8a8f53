//===- ResolveExpressions.cpp - Names, members and indices ----------------===//

#include "Limits.h"
#include "Resolver.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace vyre::wgsl {

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

const Expression *Resolver::add(Expression expression) {
  const Type *type = types.concretize(expression.type);
  if (type->size > maxValueBytes)
    return error(expression.at,
                 "a value of " + type->quote() + " takes " + Twine(type->size) +
                     " bytes; the limit is " + Twine(maxValueBytes));
  return &shader.expressions.emplace_back(std::move(expression));
}

/// Reports what went wrong in computing the value, if anything did.
const Expression *Resolver::addLiteral(const Constant *value, Position at,
                                       Stage stage) {
  if (std::string problem = evaluator.takeProblem();
      !problem.empty() && context.isEvaluated)
    return errorAt(stage, at, problem);
  return add({.kind = Expression::Literal,
              .type = value->type,
              .at = at,
              .stage = stage,
              .value = value});
}

const Expression *Resolver::compute(Formula formula, const Type *type,
                                    Position at,
                                    ArrayRef<const Expression *> operands) {
  if (llvm::is_contained(operands, nullptr))
    return nullptr;
  Stage stage = Stage::Const;
  for (const Expression *operand : operands)
    stage = std::max(stage, operand->stage);
  if (stage == Stage::Runtime)
    return add({.kind = Expression::Computed,
                .type = type,
                .at = at,
                .operands = SmallVector<const Expression *, 2>(operands),
                .formula = formula});
  auto values = llvm::map_to_vector(operands, std::mem_fn(&Expression::value));
  return addLiteral(evaluator.evaluate(formula, type, values), at, stage);
}

const Expression *Resolver::load(const Expression *expression) {
  if (!expression)
    return nullptr;
  const Type *type = expression->type;
  if (type->kind == Type::Void)
    return error(expression->at, "this call gives no value");
  if (type->kind != Type::Reference)
    return expression;
  if (type->element->kind == Type::Atomic)
    return error(expression->at, "an atomic is read with atomicLoad");
  if (!type->element->isConstructible())
    return error(expression->at,
                 type->element->quote() + " cannot be read whole");
  return add({Expression::Load, type->element, expression->at, {expression}});
}

const Expression *Resolver::convert(const Expression *value, const Type *type) {
  if (!value || value->type == type)
    return value;
  if (isConvertible(value->type, type))
    return addLiteral(evaluator.convert(value->value, type), value->at,
                      value->stage);
  bool canAsk = type->isScalarOrVector() && value->type->isScalarOrVector() &&
                type->count == value->type->count && !type->isAbstract;
  return error(
      value->at,
      "expected " + type->quote() + ", but this is " + value->type->quote() +
          (canAsk ? "; convert it with " + type->getName() + "(...)" : ""));
}

const Expression *Resolver::requireStage(const Expression *value, Stage stage,
                                         const Twine &what) {
  if (!value || value->stage <= stage)
    return value;
  return error(value->at, what + " needs a value made of constants" +
                              (stage == Stage::Const ? "" : " and overrides"));
}

const Expression *Resolver::resolveAny(const syntax::Expression &expression) {
  const Token &token = expression.token;
  llvm::SaveAndRestore nested(dependencyDepth, dependencyDepth + 1);
  if (dependencyDepth > maxDependencyDepth)
    return error(token.at, "declarations depend on later ones too deeply");
  switch (expression.kind) {
    using enum syntax::Expression::Kind;
  case Literal: {
    llvm::SaveAndRestore always(context.isEvaluated, true);
    const Expression *literal =
        addLiteral(evaluator.parseLiteral(token.text), token.at, Stage::Const);
    return literal && checkType(literal->type, token.at) ? literal : nullptr;
  }
  case Name:
    return resolveName(expression);
  case Call:
    return resolveCall(expression);
  case Index:
    return resolveIndex(expression);
  case Member:
    return resolveMember(expression);
  case Unary:
    return resolveUnary(expression);
  case Binary:
    return resolveBinary(expression);
  }
  llvm_unreachable("an unknown kind of expression");
}

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

Failure Resolver::reportUnknown(const Token &name, StringRef what) {
  if (isForGraphics(name.text))
    return diagnostics.refuse(
        name.at, "vyre has no textures, samplers or derivatives, so it cannot "
                 "take '" +
                     name.text + "'; use a storage buffer");
  if (llvm::is_contained(
          {"buffer", "bufferView", "bufferArrayView", "bufferLength"},
          name.text))
    return diagnostics.refuse(name.at, "vyre lacks the feature 'buffer_view'");
  std::vector<StringRef> known;
  if (what != "name")
    known = getPredeclaredTypeNames();
  llvm::append_range(known, globalsByName.keys());
  if (what == "name")
    for (const auto &scope : context.scopes)
      llvm::append_range(known, scope.keys());
  if (what == "function")
    for (const Builtin &builtin : getBuiltins())
      known.push_back(builtin.name);
  return error(name.at, "there is no " + what + " '" + name.text + "'" +
                            suggest(name.text, known));
}

const Expression *Resolver::resolveName(const syntax::Expression &name) {
  const Token &token = name.token;
  Variable *variable = findLocal(token.text);
  if (variable && !checkNotSkipped(token))
    return nullptr;
  if (!variable) {
    Global *global = globalsByName.lookup(token.text);
    if (!global && !findPredeclaredType(token.text) && !isBuiltin(token.text))
      return reportUnknown(token, "name");
    if (global && !require(*global, token.at))
      return nullptr;
    if (!global || !(variable = global->variable))
      return error(token.at,
                   "'" + token.text +
                       "' is not a value; is a '(' missing after it?");
    if (variable->isVar() && context.function)
      context.function->function->globals.insert(variable);
  }
  if (!name.templateArguments.empty())
    return error(token.at, "'" + token.text + "' takes no template list; if " +
                               "these are comparisons, put them in brackets");
  if (const Expression *known = variable->initializer;
      !variable->isVar() && known && known->value)
    return addLiteral(known->value, token.at, known->stage);
  return add({.kind = Expression::Name,
              .type = variable->type,
              .at = token.at,
              .variable = variable});
}

//===----------------------------------------------------------------------===//
// Parts
//===----------------------------------------------------------------------===//

/// What a member or an index applies to. A pointer stands for its reference.
const Expression *Resolver::resolveWhole(const syntax::Expression &expression) {
  const Expression *whole = resolveAny(expression.operands[0]);
  if (!whole || whole->type->kind != Type::Pointer)
    return whole;
  const Type *pointer = whole->type;
  return add({Expression::SameView,
              types.getView(Type::Reference, pointer->element, pointer->space,
                            pointer->isWritable),
              whole->at,
              {whole}});
}

static const Type *getHeldType(const Expression *whole) {
  return whole->type->isView() ? whole->type->element : whole->type;
}

const Type *Resolver::getPartType(const Expression *whole, const Type *part) {
  const Type *view = whole->type;
  return view->isView()
             ? types.getView(view->kind, part, view->space, view->isWritable)
             : part;
}

const Expression *Resolver::resolveSwizzle(const Expression *whole,
                                           const Token &name) {
  const Type *vector = getHeldType(whole);
  StringRef letters =
      StringRef("xyzw").contains(name.text[0]) ? "xyzw" : "rgba";
  SmallVector<unsigned, 4> lanes;
  for (char letter : name.text)
    lanes.push_back(letters.find(letter));
  if (lanes.size() > 4 || *llvm::max_element(lanes) >= vector->count)
    return error(name.at,
                 vector->quote() + " has no lanes '" + name.text + "'");
  const Type *type =
      types.getVector(vector->element, lanes.size() > 1 ? lanes.size() : 0);
  if (const Constant *value = whole->value; whole->stage != Stage::Runtime) {
    auto getLane = [&](unsigned i) {
      return evaluator.toTerm(value->getPart(lanes[i]));
    };
    return addLiteral(Evaluator::toConstant(type->count
                                                ? evaluator.build(type, getLane)
                                                : getLane(0)),
                      whole->at, whole->stage);
  }
  if (type->count)
    whole = load(whole);
  return add({.kind = type->count ? Expression::Swizzle : Expression::Member,
              .type = getPartType(whole, type),
              .at = whole->at,
              .operands = {whole},
              .positions = lanes});
}

const Expression *
Resolver::resolveMember(const syntax::Expression &expression) {
  const Expression *whole = resolveWhole(expression);
  if (!whole)
    return nullptr;
  const Token &name = expression.token;
  const Type *type = getHeldType(whole);
  if (type->kind == Type::Vector)
    return resolveSwizzle(whole, name);
  auto found = type->memberPositions.find(name.text);
  if (found == type->memberPositions.end())
    return error(
        name.at,
        type->quote() + " has no member '" + name.text + "'" +
            suggest(name.text, llvm::to_vector(type->memberPositions.keys())));
  unsigned position = found->second;
  if (whole->value)
    return addLiteral(whole->value->getPart(position), whole->at, whole->stage);
  return add({.kind = Expression::Member,
              .type = getPartType(whole, type->getPart(position)),
              .at = whole->at,
              .operands = {whole},
              .positions = {position}});
}

const Expression *Resolver::resolveIndex(const syntax::Expression &expression) {
  const Expression *whole = resolveWhole(expression);
  const Expression *index =
      whole ? resolveValue(expression.operands[1]) : nullptr;
  if (!index)
    return nullptr;
  const Type *type = getHeldType(whole);
  if (!type->isComposite() || type->kind == Type::Struct)
    return error(expression.token.at, type->quote() + " cannot be indexed");
  if (!llvm::is_contained({Type::AbstractInt, Type::I32, Type::U32},
                          index->type->kind))
    return error(index->at, "an index is 'i32' or 'u32', but this is " +
                                index->type->quote());
  if (index->stage != Stage::Const && !(whole = concretize(whole)))
    return nullptr;
  if (index->stage != Stage::Runtime) {
    int64_t position = index->value->integer;
    bool isInside = position >= 0 && (!type->count || position < type->count);
    // A branch on an override often guards an index that is made of it.
    if (!isInside && index->stage == Stage::Const && context.isEvaluated)
      return error(index->at, "the index " + Twine(position) + " is outside " +
                                  type->quote());
    if (whole->value)
      return addLiteral(isInside ? whole->value->getPart(position)
                                 : evaluator.getZero(whole->type->element),
                        whole->at, std::max(whole->stage, index->stage));
    if (index->type->isAbstract &&
        !(index = convert(index, types.get(Type::U32))))
      return nullptr;
  }
  return add({Expression::Index,
              getPartType(whole, getHeldType(whole)->element),
              whole->at,
              {whole, index}});
}

} // namespace vyre::wgsl
