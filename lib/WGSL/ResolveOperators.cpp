//===- ResolveOperators.cpp - The types of operators ----------------------===//

#include "Formulas.h"
#include "Resolver.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace vyre::wgsl {

//===----------------------------------------------------------------------===//
// Unary operators
//===----------------------------------------------------------------------===//

const Expression *
Resolver::resolveAddress(const syntax::Expression &expression) {
  Position at = expression.token.at;
  bool takesAddress = expression.token.is("&");
  const Expression *operand = resolveAny(expression.operands[0]);
  if (!operand)
    return nullptr;
  const Type *type = operand->type;
  if (takesAddress && type->kind != Type::Reference)
    return error(at, "'&' needs a variable or a part of one, but this is a "
                     "value of " +
                         type->quote());
  if (!takesAddress && type->kind != Type::Pointer)
    return error(at, "'*' needs a pointer, but this is " +
                         (type->isView() ? type->element : type)->quote());
  if (takesAddress && operand->kind != Expression::Name &&
      operand->kind != Expression::SameView &&
      operand->operands[0]->type->element->kind == Type::Vector)
    return error(at, "a vector's lane has no address");
  return add({Expression::SameView,
              types.getView(takesAddress ? Type::Pointer : Type::Reference,
                            type->element, type->space, type->isWritable),
              at,
              {operand}});
}

const Expression *Resolver::resolveUnary(const syntax::Expression &expression) {
  const Token &symbol = expression.token;
  if (symbol.is("&") || symbol.is("*"))
    return resolveAddress(expression);
  const Expression *operand = resolveValue(expression.operands[0]);
  if (!operand)
    return nullptr;
  const Type *type = operand->type;
  bool fits = symbol.is("!")   ? type->isBool()
              : symbol.is("~") ? type->isInteger()
                               : type->isFloat() || type->isSignedInteger();
  if (!fits || !type->isScalarOrVector())
    return error(symbol.at,
                 "there is no '" + symbol.text + "' for " + type->quote());
  return compute(symbol.is("-") ? applyPrimitive<Primitive::Negate>
                                : applyPrimitive<Primitive::Not>,
                 type, symbol.at, operand);
}

//===----------------------------------------------------------------------===//
// Binary operators
//===----------------------------------------------------------------------===//

template <Primitive primitive>
static Term applyReversed(Terms x, const Type *) {
  return apply(primitive, x[1], x[0]);
}

static Formula getOperatorFormula(StringRef symbol) {
  using enum Primitive;
  return llvm::StringSwitch<Formula>(symbol)
      .Case("+", applyPrimitive<Add>)
      .Case("-", applyPrimitive<Subtract>)
      .Case("*", formulas::multiply)
      .Case("/", applyPrimitive<Divide>)
      .Case("%", applyPrimitive<Remainder>)
      .Case("&", applyPrimitive<And>)
      .Case("|", applyPrimitive<Or>)
      .Case("^", applyPrimitive<Xor>)
      .Case("<<", applyPrimitive<ShiftLeft>)
      .Case(">>", applyPrimitive<ShiftRight>)
      .Case("==", applyPrimitive<Equal>)
      .Case("!=", applyPrimitive<NotEqual>)
      .Case("<", applyPrimitive<Less>)
      .Case("<=", applyPrimitive<LessEqual>)
      .Case(">", applyReversed<Less>)
      .Case(">=", applyReversed<LessEqual>);
}

/// The type of a product in which one of the two is a matrix, or null.
static const Type *getProductType(const Type *left, const Type *right,
                                  Types &types) {
  if (left->isScalar() || right->isScalar())
    return left->isScalar() ? right : left;
  const Type *column = right->kind == Type::Matrix ? right->element : right;
  if (left->count != column->count)
    return nullptr;
  if (right->kind != Type::Matrix)
    return left->element;
  return types.get(left->kind, left->element, right->count);
}

/// For operands that are made of the same scalar. Null if there is no result.
static const Type *getResultType(StringRef symbol, const Type *left,
                                 const Type *right, Types &types) {
  bool isSame = left == right;
  if (left->kind == Type::Matrix || right->kind == Type::Matrix) {
    if (symbol == "*")
      return getProductType(left, right, types);
    return isSame && (symbol == "+" || symbol == "-") ? left : nullptr;
  }
  if (llvm::is_contained({"+", "-", "*", "/", "%"}, symbol)) {
    bool fits = isSame || left->isScalar() || right->isScalar();
    return !fits || left->isBool() ? nullptr : left->isScalar() ? right : left;
  }
  if (!isSame)
    return nullptr;
  if (llvm::is_contained({"&", "|", "^"}, symbol))
    return left->isInteger() || (left->isBool() && symbol != "^") ? left
                                                                  : nullptr;
  bool isOrdering = symbol != "==" && symbol != "!=";
  return isOrdering && left->isBool() ? nullptr
                                      : types.withScalar(left, Type::Bool);
}

/// It has no formula after a fault.
Resolver::Operation Resolver::resolveOperation(StringRef symbol, Position at,
                                               const Type *left,
                                               const Expression *right) {
  Operation operation{getOperatorFormula(symbol)};
  auto isNumeric = [](const Type *type) { return type->kind <= Type::Matrix; };
  if (symbol == "<<" || symbol == ">>") {
    if (left->isInteger() && left->isScalarOrVector()) {
      operation.left =
          right->stage == Stage::Const ? left : types.concretize(left);
      operation.right = types.withScalar(left, Type::U32);
      if (isConvertible(right->type, operation.right))
        operation.result = operation.left;
    }
  } else if (const Type *scalar =
                 findCommonType(left->getScalar(), right->type->getScalar());
             scalar && isNumeric(left) && isNumeric(right->type)) {
    operation.left = types.withScalar(left, scalar);
    operation.right = types.withScalar(right->type, scalar);
    operation.result =
        getResultType(symbol, operation.left, operation.right, types);
  }
  if (!operation.result)
    return error(at, "there is no '" + symbol + "' for " + left->quote() +
                         " and " + right->type->quote());
  return operation;
}

/// A constant count must be below the width, and a constant must keep its bits.
bool Resolver::checkShift(const Expression *value, const Expression *count,
                          bool isLeft) {
  const Type *type = value->type->isView() ? value->type->element : value->type;
  if (count->stage == Stage::Runtime || type->isAbstract ||
      !context.isEvaluated)
    return true;
  for (unsigned lane = 0; lane < std::max(type->count, 1u); ++lane) {
    auto get = [&](const Expression *of) {
      return type->count ? of->value->getPart(lane) : of->value;
    };
    int64_t bits = get(count)->integer;
    if (bits >= type->getWidth())
      return errorAt(count->stage, count->at,
                     type->quote() + " cannot be shifted by " + Twine(bits) +
                         " bits");
    if (!isLeft || value->stage == Stage::Runtime)
      continue;
    llvm::APInt shifted = get(value)->getBits();
    if (bits >= (type->isUnsigned() ? shifted.countl_zero() + 1
                                    : shifted.getNumSignBits()))
      return errorAt(std::max(value->stage, count->stage), count->at,
                     "the result does not fit in " + type->quote());
  }
  return true;
}

const Expression *
Resolver::resolveLogical(const syntax::Expression &expression) {
  bool isOr = expression.token.is("||");
  const Expression *left = resolveCondition(expression.operands[0]);
  if (!left)
    return nullptr;
  bool isDecided =
      left->stage != Stage::Runtime && left->value->integer == isOr;
  llvm::SaveAndRestore skipped(context.isEvaluated,
                               context.isEvaluated && !isDecided);
  const Expression *right = resolveCondition(expression.operands[1]);
  if (!right)
    return nullptr;
  if (right->value)
    return compute(getOperatorFormula(isOr ? "|" : "&"), left->type, left->at,
                   {left, right});
  return add({isOr ? Expression::OrElse : Expression::AndThen,
              left->type,
              left->at,
              {left, right}});
}

const Expression *
Resolver::resolveBinary(const syntax::Expression &expression) {
  const Token &symbol = expression.token;
  if (symbol.is("&&") || symbol.is("||"))
    return resolveLogical(expression);
  const Expression *left = resolveValue(expression.operands[0]);
  const Expression *right =
      left ? resolveValue(expression.operands[1]) : nullptr;
  if (!right)
    return nullptr;
  Operation operation =
      resolveOperation(symbol.text, symbol.at, left->type, right);
  if (!operation.formula || !(left = convert(left, operation.left)) ||
      !(right = convert(right, operation.right)) ||
      ((symbol.is("<<") || symbol.is(">>")) &&
       !checkShift(left, right, symbol.is("<<"))))
    return nullptr;
  return compute(operation.formula, operation.result, symbol.at, {left, right});
}

} // namespace vyre::wgsl
