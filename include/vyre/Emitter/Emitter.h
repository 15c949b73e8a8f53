//===- Emitter.h - Writing expansions as formulas ---------------*- C++ -*-===//

#ifndef VYRE_EMITTER_EMITTER_H
#define VYRE_EMITTER_EMITTER_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Builders.h"

namespace vyre {

class Emitter;

/// A value whose operators emit `arith` ops, folded where they can be. They are
/// unsigned, and as partial as `arith` is: a divisor must not be 0, and a shift
/// count must be less than the width.
class Expr {
public:
  /// A value, or an integer that takes the other operand's type.
  struct Operand {
    Operand(mlir::Value value) : value(value) {}
    Operand(Expr expr) : value(expr) {}
    Operand(std::integral auto constant) : constant(constant) {}
    mlir::Value value;
    uint64_t constant = 0;
  };

  Expr(Emitter &emitter, mlir::Value value) : emitter(&emitter), value(value) {}

  operator mlir::Value() const { return value; }
  mlir::Type getType() const { return value.getType(); }
  unsigned getWidth() const;
  Emitter &getEmitter() const { return *emitter; }

  /// An operand as a value of this one's type.
  Expr like(Operand operand) const;

  template <typename Op>
  Expr apply(Operand other) const;

  Expr operator+(Operand y) const { return apply<mlir::arith::AddIOp>(y); }
  Expr operator-(Operand y) const { return apply<mlir::arith::SubIOp>(y); }
  Expr operator*(Operand y) const { return apply<mlir::arith::MulIOp>(y); }
  Expr operator/(Operand y) const { return apply<mlir::arith::DivUIOp>(y); }
  Expr operator%(Operand y) const { return apply<mlir::arith::RemUIOp>(y); }
  Expr operator&(Operand y) const { return apply<mlir::arith::AndIOp>(y); }
  Expr operator|(Operand y) const { return apply<mlir::arith::OrIOp>(y); }
  Expr operator^(Operand y) const { return apply<mlir::arith::XOrIOp>(y); }
  Expr operator<<(Operand y) const { return apply<mlir::arith::ShLIOp>(y); }
  Expr operator>>(Operand y) const { return apply<mlir::arith::ShRUIOp>(y); }
  Expr operator-() const { return like(0) - *this; }
  Expr operator~() const { return *this ^ -1; }

  using Predicate = mlir::arith::CmpIPredicate;
  Expr compare(Predicate predicate, Operand other) const;
  // These match exactly, or else Value's own would do as well.
  Expr operator==(const auto &y) const { return compare(Predicate::eq, y); }
  Expr operator!=(const auto &y) const { return compare(Predicate::ne, y); }
  Expr operator<(Operand y) const { return compare(Predicate::ult, y); }
  Expr operator<=(Operand y) const { return compare(Predicate::ule, y); }
  Expr operator>(Operand y) const { return compare(Predicate::ugt, y); }
  Expr operator>=(Operand y) const { return compare(Predicate::uge, y); }
  Expr isNegative() const { return compare(Predicate::slt, 0); }

  Expr negateIf(Expr condition) const {
    return condition.select(-*this, *this);
  }
  /// Of a signed integer.
  Expr getMagnitude() const { return negateIf(isNegative()); }
  /// The upper half of the product.
  Expr multiplyHigh(Operand other) const;
  /// An i32, whatever the width.
  Expr countLeadingZeros() const;

  /// Chooses by this condition. At least one operand must be a value.
  Expr select(Operand ifTrue, Operand ifFalse) const;

  /// Truncates or extends to an integer of `width` bits.
  Expr resize(unsigned width, bool isSigned = false) const;
  Expr bitcast(mlir::Type type) const;

  /// The halves of an i64.
  Expr low() const { return resize(32); }
  Expr high() const { return (*this >> 32).resize(32); }

private:
  Emitter *emitter;
  mlir::Value value;
};

/// A builder for expansions.
class Emitter : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;
  using Values = llvm::SmallVector<mlir::Value>;

  /// Emits before `op`, at its location.
  explicit Emitter(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  Expr operator()(mlir::Value value) { return {*this, value}; }

  template <typename Op, typename... Arguments>
  Expr emit(Arguments &&...arguments) {
    return {*this, createOrFold<Op>(std::forward<Arguments>(arguments)...)};
  }

  /// An integer, or a vector of them, truncated to its width.
  Expr constant(mlir::Type type, uint64_t value);
  Expr i32(uint32_t value) { return constant(getI32Type(), value); }
  Expr i1(bool value) { return constant(getI1Type(), value); }
  Expr i64(Expr low, Expr high) {
    return low.resize(64) | high.resize(64) << 32;
  }

  /// The zero of a scalar, a vector or a struct.
  mlir::Value zero(mlir::Type type);

  /// Splits a value into its scalars, in the order of its layout, and back.
  Values disassemble(mlir::Value value);
  mlir::Value assemble(mlir::Type type, mlir::ValueRange scalars);

  /// Emits an `scf.if`, or only one branch if the condition is constant.
  Values ifElse(mlir::Value condition, llvm::function_ref<Values()> then,
                llvm::function_ref<Values()> otherwise);
  void ifThen(mlir::Value condition, llvm::function_ref<void()> then);

  /// Puts the rest of the block, up to its terminator, under a condition. No
  /// value from there may reach the terminator.
  void guardRest(mlir::Value condition);

  /// Emits an `scf.while` that gives the last values of its state.
  Values whileLoop(mlir::ValueRange initial,
                   llvm::function_ref<mlir::Value(mlir::ValueRange)> condition,
                   llvm::function_ref<Values(mlir::ValueRange)> step);

  /// Counts from `begin` while below `end`, which must not overflow, and
  /// threads `initial` through the trips.
  Values forLoop(Expr begin, Expr::Operand end, Expr::Operand step,
                 mlir::ValueRange initial,
                 llvm::function_ref<Values(Expr, mlir::ValueRange)> body);
};

template <typename Op>
Expr Expr::apply(Operand other) const {
  return emitter->emit<Op>(value, like(other).value);
}

/// Visits every op under `root`, nested ones first, with an emitter before it.
/// If `expand` gives values, they replace the op.
void expandOps(
    mlir::Operation *root,
    llvm::function_ref<Emitter::Values(Emitter &, mlir::Operation *)> expand);

} // namespace vyre

#endif // VYRE_EMITTER_EMITTER_H
