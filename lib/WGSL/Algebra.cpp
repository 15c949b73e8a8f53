//===- Algebra.cpp - Arithmetic to evaluate or to emit --------------------===//

#include "Algebra.h"

namespace vyre::wgsl {

Term Term::operator[](unsigned position) const {
  return algebra->getPart(*this, position);
}

Term Term::like(double number) const {
  return type->isFloat() ? algebra->getFloat(type->getScalar(), number)
                         : likeBits(int64_t(number));
}

Term Term::likeBits(uint64_t bits) const {
  return algebra->getInteger(type->getScalar(), bits);
}

Term Term::convert(const Type *scalar) const {
  const Type *result = algebra->types.withScalar(type, scalar);
  if (result == type)
    return *this;
  if (type->isScalarOrVector())
    return algebra->compute(Primitive::Convert, result, *this);
  return algebra->build(result,
                        [&](unsigned i) { return (*this)[i].convert(scalar); });
}

Term Term::convert(Type::Kind scalar) const {
  return convert(algebra->types.get(scalar));
}

Term Term::bitcast(Type::Kind scalar) const {
  return algebra->compute(Primitive::Bitcast,
                          algebra->types.withScalar(type, scalar), *this);
}

Term Algebra::build(const Type *type,
                    llvm::function_ref<Term(unsigned)> makePart) {
  SmallVector<Term, 4> parts;
  for (unsigned position = 0; position < type->count; ++position)
    parts.push_back(makePart(position));
  return compose(type, parts);
}

Term apply(Primitive primitive, Terms operands) {
  Algebra &algebra = *operands.front().algebra;
  const Type *shape = operands.front().type;
  for (const Term &operand : operands)
    shape = operand.type->isScalar() ? shape : operand.type;

  SmallVector<Term, 3> shaped(operands);
  if (shape->kind == Type::Matrix)
    return algebra.build(shape, [&](unsigned column) {
      for (auto [part, whole] : llvm::zip_equal(shaped, operands))
        part = whole.type->isScalar() ? whole : whole[column];
      return apply(primitive, shaped);
    });
  for (Term &operand : shaped)
    if (operand.type->count != shape->count)
      operand = algebra.build(algebra.types.withScalar(shape, operand.type),
                              [&](unsigned) { return operand; });

  using enum Primitive;
  const Type *result = shaped[primitive == Select].type;
  if (llvm::is_contained({Equal, NotEqual, Less, LessEqual}, primitive))
    result = algebra.types.withScalar(result, Type::Bool);
  return algebra.compute(primitive, result, shaped);
}

static std::array<Term, 2> toTerms(const Operand &x, const Operand &y) {
  assert((x.term || y.term) && "one operand must have a type");
  Term model = x.term.value_or(y.term.value_or(Term()));
  return {x.term ? model : model.like(x.number),
          y.term ? *y.term : model.like(y.number)};
}

Term apply(Primitive primitive, Operand x, Operand y) {
  return apply(primitive, Terms(toTerms(x, y)));
}

Term choose(Term condition, Operand ifTrue, Operand ifFalse) {
  auto [first, second] = toTerms(ifTrue, ifFalse);
  return apply(Primitive::Select, {condition, first, second});
}

} // namespace vyre::wgsl
