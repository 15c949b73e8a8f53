//===- EmitExpressions.cpp - Values and places ----------------------------===//
//
// An expression gives a place if it is a reference, a pointer or a bulky value,
// and otherwise an SSA value. Either way, the emitter's location is afterwards
// as it was.
//
//===----------------------------------------------------------------------===//

#include "Emit.h"
#include "Formulas.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/ScopeExit.h"

namespace vyre::wgsl {

namespace arith = mlir::arith;
namespace vector = mlir::vector;

//===----------------------------------------------------------------------===//
// Parts of values
//===----------------------------------------------------------------------===//

static std::optional<uint32_t> matchPosition(Value position) {
  llvm::APInt known;
  if (!mlir::matchPattern(position, mlir::m_ConstantInt(&known)))
    return std::nullopt;
  return known.getZExtValue();
}

/// A part that is out of bounds reads as 0.
Value FunctionEmitter::extract(Value whole, const Place::Step &step) {
  const Type *type = step.whole;
  auto get = [&](uint32_t i) { return toValue(toTerm(type, whole)[i]); };
  std::optional<uint32_t> known = matchPosition(step.position);
  if (known && *known < type->count)
    return get(*known);
  Value part = e.zero(storage.getValueType(type->element));
  for (uint32_t i = 0; i < type->count; ++i)
    part = arith::SelectOp::create(e, e(step.position) == i, get(i), part);
  return part;
}

/// A part that is out of bounds is dropped.
Value FunctionEmitter::insert(Value whole, ArrayRef<Place::Step> path,
                              Value part) {
  if (path.empty())
    return part;
  const Place::Step &step = path.front();
  if (path.size() > 1)
    part = insert(extract(whole, step), path.drop_front(), part);
  auto set = [&](uint32_t i, Value value) -> Value {
    if (auto fields = llvm::dyn_cast<StructType>(whole.getType()))
      return InsertOp::create(e, value, whole, fields.getNames()[i]);
    return vector::InsertOp::create(e, value, whole, i);
  };
  const Type *type = step.whole;
  std::optional<uint32_t> known = matchPosition(step.position);
  if (known && *known < type->count)
    return set(*known, part);
  for (uint32_t i = 0; i < type->count; ++i)
    whole = set(i, arith::SelectOp::create(e, e(step.position) == i, part,
                                           toValue(toTerm(type, whole)[i])));
  return whole;
}

Value FunctionEmitter::emitPosition(const Expression &part) {
  return part.kind == Expression::Index ? emitValue(*part.operands[1])
                                        : e.i32(part.positions.front());
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Value FunctionEmitter::emitConstant(const Constant *value) {
  const Type *type = value->type;
  if (type->isComposite())
    return toValue(build(type, [&](unsigned i) {
      return toTerm(type->getPart(i), emitConstant(value->getPart(i)));
    }));
  return toValue(type->isFloat() ? getFloat(type, value->real)
                                 : getInteger(type, value->integer));
}

/// Whether evaluating the expression when it is not needed could do harm, or
/// cost more than a branch.
static bool isCostly(const Expression *expression) {
  return expression->kind == Expression::Call ||
         expression->kind == Expression::Index ||
         expression->kind == Expression::IntrinsicCall ||
         (expression->kind == Expression::Load &&
          llvm::is_contained({AddressSpace::Workgroup, AddressSpace::Storage},
                             expression->operands[0]->type->space)) ||
         llvm::any_of(expression->operands, isCostly);
}

Value FunctionEmitter::emitLogical(const Expression &expression) {
  bool isOr = expression.kind == Expression::OrElse;
  Expr left = e(emitValue(*expression.operands[0]));
  auto emitRight = [&] { return Values{emitValue(*expression.operands[1])}; };
  if (!isCostly(expression.operands[1]))
    return isOr ? left | emitRight().front() : left & emitRight().front();
  auto keepLeft = [&] { return Values{e.i1(isOr)}; };
  return (isOr ? e.ifElse(left, keepLeft, emitRight)
               : e.ifElse(left, emitRight, keepLeft))
      .front();
}

/// Whether a member or an index applies to a place.
static bool isPartOfPlace(const Expression &part) {
  const Expression &whole = *part.operands[0];
  return whole.type->isView() || isBulky(whole.type) ||
         (whole.value && whole.type->kind == Type::Array);
}

Value FunctionEmitter::emitValue(const Expression &expression) {
  if (module.isTooLarge() && expression.type->kind != Type::Void)
    return e.zero(storage.getValueType(expression.type));
  llvm::scope_exit restore([this, loc = e.getLoc()] { e.setLoc(loc); });
  moveTo(expression.at);
  ArrayRef<const Expression *> operands = expression.operands;
  switch (expression.kind) {
  case Expression::Literal:
    return emitConstant(expression.value);
  case Expression::Name:
    return values.at(expression.variable);
  case Expression::Load:
    return load(emitPlace(*operands[0]));
  case Expression::Member:
  case Expression::Index: {
    if (isPartOfPlace(expression))
      return load(emitPlace(expression));
    Value whole = emitValue(*operands[0]);
    return extract(whole, {operands[0]->type, emitPosition(expression)});
  }
  case Expression::Swizzle: {
    Term whole = toTerm(operands[0]->type, emitValue(*operands[0]));
    return toValue(build(expression.type, [&](unsigned i) {
      return whole[expression.positions[i]];
    }));
  }
  case Expression::Computed: {
    SmallVector<Term> arguments;
    for (const Expression *operand : operands)
      arguments.push_back(toTerm(operand->type, emitValue(*operand)));
    return toValue(expression.formula(arguments, expression.type));
  }
  case Expression::AndThen:
  case Expression::OrElse:
    return emitLogical(expression);
  case Expression::Call: {
    Values results = emitCall(expression, /*result=*/nullptr);
    return results.empty() ? nullptr : results.front();
  }
  case Expression::IntrinsicCall:
    return emitIntrinsic(expression);
  case Expression::SameView:
    break;
  }
  llvm_unreachable("a pointer or a reference is no value");
}

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

Place FunctionEmitter::emitBulky(const Expression &expression) {
  // A value that is read from memory needs a copy if the memory may change.
  if (expression.kind == Expression::Load &&
      !expression.operands[0]->type->isWritable)
    return emitPlace(*expression.operands[0]);
  Place result =
      allocate(expression.type, AddressSpace::Function, /*isUninit=*/true);
  initialize(result, expression);
  return result;
}

Place FunctionEmitter::emitPlace(const Expression &expression) {
  llvm::scope_exit restore([this, loc = e.getLoc()] { e.setLoc(loc); });
  moveTo(expression.at);
  switch (expression.kind) {
  case Expression::Literal:
    return getConstantPlace(expression.value);
  case Expression::Name:
    return places.at(expression.variable);
  case Expression::SameView:
    return emitPlace(*expression.operands[0]);
  case Expression::Member:
  case Expression::Index: {
    Place whole = emitPlace(*expression.operands[0]);
    return getPartPlace(std::move(whole), emitPosition(expression));
  }
  default:
    return emitBulky(expression);
  }
}

void FunctionEmitter::emitInto(const Place &target, const Expression &value) {
  if (!isBulky(value.type))
    store(target, emitValue(value));
  else if (value.value && value.value->isZero)
    storeConstant(target, value.value);
  else
    copy(target, emitPlace(value.kind == Expression::Load ? *value.operands[0]
                                                          : value));
}

/// `value` cannot read `target`, so it is made there and needs no memory of its
/// own.
void FunctionEmitter::initialize(const Place &target, const Expression &value) {
  if (!isBulky(value.type))
    return emitInto(target, value);
  if (value.kind == Expression::Call) {
    emitCall(value, &target);
  } else if (value.kind == Expression::Computed) {
    assert(value.formula == formulas::construct);
    for (auto [position, part] : llvm::enumerate(value.operands))
      initialize(getPartPlace(target, e.i32(position)), *part);
  } else if (value.kind == Expression::IntrinsicCall) {
    Place source = emitPlace(*value.operands[0]);
    loadUniformly(source, [&] { copy(target, source, /*isUniform=*/true); });
  } else {
    emitInto(target, value);
  }
}

} // namespace vyre::wgsl
