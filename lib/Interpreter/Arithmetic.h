//===- Arithmetic.h - What each scalar op gives -----------------*- C++ -*-===//

#ifndef VYRE_LIB_INTERPRETER_ARITHMETIC_H
#define VYRE_LIB_INTERPRETER_ARITHMETIC_H

#include "mlir/IR/Operation.h"

namespace vyre::interpreter {

/// A function of up to three scalars. Each is held as its bits, zero-extended.
struct Computation {
  using Function = void(const Computation &, uint64_t *results,
                        const uint64_t *x, const uint64_t *y, const uint64_t *z,
                        unsigned numLanes);

  /// `name` is an op's, followed by any predicate, or by `#1` for a second
  /// result. The function is null if there is no such op.
  static Computation get(llvm::StringRef name, unsigned width,
                         unsigned resultWidth);
  static Computation get(llvm::StringRef name, mlir::Type type,
                         mlir::Type resultType);
  /// What an elementwise op does to each scalar.
  static Computation get(mlir::OpResult result);

  uint64_t operator()(uint64_t x, uint64_t y = 0, uint64_t z = 0) const {
    uint64_t result = 0;
    function(*this, &result, &x, &y, &z, 1);
    return result;
  }

  Function *function;
  /// Of the first and third operands, of the second, and of the result.
  uint8_t width, secondWidth, resultWidth;
  /// Null for an integer.
  const llvm::fltSemantics *format = nullptr, *resultFormat = nullptr;
};

/// The bits in a scalar, or in each of a vector's.
unsigned getWidth(mlir::Type type);

/// The scalars of a number or of a dense list.
llvm::SmallVector<uint64_t> getBits(mlir::Attribute constant);

} // namespace vyre::interpreter

#endif // VYRE_LIB_INTERPRETER_ARITHMETIC_H
