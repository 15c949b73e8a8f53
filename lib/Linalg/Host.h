//===- Host.h - Sizes, as a program computes them ---------------*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_HOST_H
#define VYRE_LIB_LINALG_HOST_H

#include "vyre/Dialect/Target.h"
#include "vyre/Emitter/Emitter.h"

#include <map>

namespace vyre::tensors {

using mlir::Value;
using Values = Emitter::Values;

/// A program's i64 for each axis.
using Extents = Values;

/// The most elements, or trips of a loop nest. It leaves room for a counter to
/// step past its end in 32 bits.
constexpr uint64_t maxCount = (uint64_t(1) << 32) - (1 << 16);

/// Emits into a program, and knows which of its sizes are equal.
class Host : public Emitter {
public:
  Host(mlir::Block &body, mlir::Location loc, const Target &target);

  Expr constant(int64_t number);
  /// One value for all those that are known to be equal to `extent`.
  Expr resolve(Value extent);
  bool areEqual(Value x, Value y) {
    return Value(resolve(x)) == Value(resolve(y));
  }
  std::optional<int64_t> getKnown(Value extent);

  /// The product. It saturates, at more than `maxCount`.
  Expr multiply(llvm::ArrayRef<Value> extents);
  /// The same, and the run fails if it is more than `maxCount`.
  Expr count(llvm::ArrayRef<Value> extents);
  /// The least power of two from 1 up to `most` that is at least `x`.
  Expr roundUpToPower(Expr x, uint32_t most);

  /// These fail the run with a message that names the current location.
  void require(Value condition, const llvm::Twine &message);
  void requireEqual(Value x, Value y, const llvm::Twine &message);
  std::string locate(const llvm::Twine &message) const;

  /// What holds from some point in a region up to its end.
  struct Facts {
    llvm::DenseMap<Value, Value> equals;
    std::map<std::pair<uint64_t, std::vector<void *>>, Value> products;
    llvm::DenseSet<Value> counted;
    /// If not null, the code applies only where this i1 holds.
    Value guard;
  };
  Facts facts;
  const Target target;

private:
  mlir::Block &body;
  std::map<int64_t, Value> constants;
};

inline Expr divideUp(Expr x, Expr::Operand y) { return (x + y - 1) / y; }
inline Expr getLesser(Expr x, Expr::Operand y) {
  return x.apply<mlir::arith::MinUIOp>(y);
}
inline Expr getGreater(Expr x, Expr::Operand y) {
  return x.apply<mlir::arith::MaxUIOp>(y);
}

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_HOST_H
