//===- Evaluator.h - Constants, and computing with them ---------*- C++ -*-===//

#ifndef VYRE_LIB_WGSL_EVALUATOR_H
#define VYRE_LIB_WGSL_EVALUATOR_H

#include "Algebra.h"
#include "Lexer.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

namespace vyre::wgsl {

struct Constant {
  const Constant *getPart(unsigned position) const {
    return parts[parts.size() == 1 ? 0 : position];
  }
  /// A scalar as it is stored.
  llvm::APInt getBits() const;

  const Type *type;
  /// An integer or a boolean, extended as its sign says.
  int64_t integer = 0;
  double real = 0;
  /// A composite's, or just one that stands for all of them.
  ArrayRef<const Constant *> parts = {};
  /// Whether every bit is 0.
  bool isZero = true;
};

const llvm::fltSemantics &getSemantics(const Type *scalar);

/// Where WGSL has no result, as for an overflow, this notes why and gives 0.
class Evaluator : public Algebra {
public:
  using Algebra::Algebra;

  const Constant *getZero(const Type *type);
  /// A number, `true` or `false`.
  const Constant *parseLiteral(StringRef text);
  const Constant *evaluate(Formula formula, const Type *result,
                           ArrayRef<const Constant *> arguments);
  /// For types of which `isConvertible` holds.
  const Constant *convert(const Constant *value, const Type *type);

  /// The first problem since the last call, or nothing.
  std::string takeProblem() { return std::exchange(problem, ""); }

  Term compute(Primitive primitive, const Type *result,
               Terms operands) override;
  Term getPart(Term whole, unsigned position) override;
  Term compose(const Type *type, Terms parts) override;
  Term getInteger(const Type *scalar, uint64_t bits) override;
  Term getFloat(const Type *scalar, double number) override;

  Term toTerm(const Constant *value) { return {this, value->type, value}; }
  static const Constant *toConstant(Term term) {
    return static_cast<const Constant *>(term.handle);
  }

private:
  Term save(Constant value) { return toTerm(new (arena) Constant(value)); }
  Term complain(const Type *type, const Twine &text);

  Term parseInteger(StringRef text, StringRef digits, const Type *type);
  Term parseFloat(StringRef text, std::string digits, const Type *type);

  Term computeOnIntegers(Primitive primitive, const Type *type, int64_t x,
                         int64_t y);
  Term divide(bool givesRemainder, const Type *type, int64_t x, int64_t y);
  Term convertScalar(const Constant &value, const Type *type);
  Term reinterpret(Term value, const Type *type);

  llvm::BumpPtrAllocator arena;
  llvm::DenseMap<const Type *, const Constant *> zeros;
  /// A large constant may be converted at each of many uses.
  llvm::DenseMap<std::pair<const Constant *, const Type *>, const Constant *>
      conversions;
  std::string problem;
};

} // namespace vyre::wgsl

#endif // VYRE_LIB_WGSL_EVALUATOR_H
