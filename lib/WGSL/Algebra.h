//===- Algebra.h - Arithmetic to evaluate or to emit ------------*- C++ -*-===//
//
// WGSL's operators and numeric functions work both on constants, as a shader is
// compiled, and on the device. So each is written once, as a formula over a few
// primitives. The evaluator computes those, and the emitter makes ops of them.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_WGSL_ALGEBRA_H
#define VYRE_LIB_WGSL_ALGEBRA_H

#include "Types.h"

namespace vyre::wgsl {

/// Each works on scalars, or on vectors lane by lane, and gives WGSL's result.
enum class Primitive {
  // Numbers
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Negate,
  Abs,
  Min,
  Max,
  // Integers; the first four take booleans too.
  And,
  Or,
  Xor,
  Not,
  ShiftLeft,
  ShiftRight,
  LeadingZeros,
  TrailingZeros,
  OneBits,
  // Floats
  Floor,
  Ceil,
  Round,
  Trunc,
  Fma,
  Sqrt,
  InverseSqrt,
  Pow,
  Exp,
  Exp2,
  Log,
  Log2,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Sinh,
  Cosh,
  Tanh,
  Asinh,
  Acosh,
  Atanh,
  // Any scalar
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Select,
  Convert,
  /// The one that takes a vector whole, since the lanes may differ in width.
  Bitcast
};

class Algebra;

/// A value in some algebra. Its operators let a scalar stand for a vector of
/// copies of it, and work on a matrix column by column.
struct Term {
  Term operator[](unsigned position) const;
  /// A number, as a scalar of the kind that this is made of.
  Term like(double number) const;
  /// The same with every bit of a 64-bit integer.
  Term likeBits(uint64_t bits) const;
  /// These keep the shape, and change the scalars.
  Term convert(const Type *scalar) const;
  Term convert(Type::Kind scalar) const;
  Term bitcast(Type::Kind scalar) const;

  Algebra *algebra;
  const Type *type;
  /// Only the algebra knows what this is.
  const void *handle;
};

using Terms = ArrayRef<Term>;

class Algebra {
public:
  explicit Algebra(Types &types) : types(types) {}
  virtual ~Algebra() = default;

  /// The operands have one shape.
  virtual Term compute(Primitive primitive, const Type *result,
                       Terms operands) = 0;
  virtual Term getPart(Term whole, unsigned position) = 0;
  virtual Term compose(const Type *type, Terms parts) = 0;
  virtual Term getInteger(const Type *scalar, uint64_t bits) = 0;
  virtual Term getFloat(const Type *scalar, double number) = 0;

  /// A composite of `makePart(0)`, `makePart(1)` and so on.
  Term build(const Type *type, llvm::function_ref<Term(unsigned)> makePart);

  Types &types;
};

/// An operator, a conversion or a built-in function.
using Formula = Term (*)(Terms arguments, const Type *result);

/// Finds the result's type, and gives the operands one shape.
Term apply(Primitive primitive, Terms operands);

template <Primitive primitive>
Term applyPrimitive(Terms arguments, const Type *) {
  return apply(primitive, arguments);
}

/// A term, or a number that takes the kind of the term beside it.
struct Operand {
  Operand(Term term) : term(term) {}
  Operand(double number) : number(number) {}
  std::optional<Term> term;
  double number = 0;
};

/// At least one of the two is a term.
Term apply(Primitive primitive, Operand x, Operand y);

inline Term operator+(Operand x, Operand y) {
  return apply(Primitive::Add, x, y);
}
inline Term operator-(Operand x, Operand y) {
  return apply(Primitive::Subtract, x, y);
}
inline Term operator*(Operand x, Operand y) {
  return apply(Primitive::Multiply, x, y);
}
inline Term operator/(Operand x, Operand y) {
  return apply(Primitive::Divide, x, y);
}
inline Term operator&(Operand x, Operand y) {
  return apply(Primitive::And, x, y);
}
inline Term operator|(Operand x, Operand y) {
  return apply(Primitive::Or, x, y);
}
inline Term operator^(Operand x, Operand y) {
  return apply(Primitive::Xor, x, y);
}
inline Term operator<<(Operand x, Operand y) {
  return apply(Primitive::ShiftLeft, x, y);
}
inline Term operator>>(Operand x, Operand y) {
  return apply(Primitive::ShiftRight, x, y);
}
inline Term operator<(Operand x, Operand y) {
  return apply(Primitive::Less, x, y);
}
inline Term operator<=(Operand x, Operand y) {
  return apply(Primitive::LessEqual, x, y);
}
inline Term isEqual(Operand x, Operand y) {
  return apply(Primitive::Equal, x, y);
}
inline Term min(Operand x, Operand y) { return apply(Primitive::Min, x, y); }
inline Term max(Operand x, Operand y) { return apply(Primitive::Max, x, y); }
inline Term operator-(Term x) { return apply(Primitive::Negate, x); }
inline Term operator~(Term x) { return apply(Primitive::Not, x); }
inline Term abs(Term x) { return apply(Primitive::Abs, x); }
inline Term clamp(Term x, Operand low, Operand high) {
  return min(max(x, low), high);
}
/// At least one of the choices is a term.
Term choose(Term condition, Operand ifTrue, Operand ifFalse);

} // namespace vyre::wgsl

#endif // VYRE_LIB_WGSL_ALGEBRA_H
