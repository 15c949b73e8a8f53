//===- Nest.cpp - The loops of a structured op ----------------------------===//

#include "Nest.h"

using namespace mlir;

namespace vyre::tensors {

Expr evaluate(AffineExpr expression, ArrayRef<Value> loops, Expr zero) {
  if (auto loop = dyn_cast<AffineDimExpr>(expression))
    return zero.like(loops[loop.getPosition()]);
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return zero.like(constant.getValue());
  auto binary = cast<AffineBinaryOpExpr>(expression);
  Expr x = evaluate(binary.getLHS(), loops, zero),
       y = evaluate(binary.getRHS(), loops, zero);
  auto divideDown = [&](Expr dividend) {
    Expr isNegative = dividend.isNegative(),
         quotient = isNegative.select(~dividend, dividend) / y;
    return isNegative.select(~quotient, quotient);
  };
  switch (expression.getKind()) {
  case AffineExprKind::Add:
    return x + y;
  case AffineExprKind::Mul:
    return x * y;
  case AffineExprKind::FloorDiv:
    return divideDown(x);
  case AffineExprKind::CeilDiv:
    return -divideDown(-x);
  default:
    return x - divideDown(x) * y;
  }
}

Position Nest::getLoops(const Position &keptAt,
                        const Position &reducedAt) const {
  Position loops(extents.size());
  for (auto [loop, index] : llvm::zip_equal(kept, keptAt))
    loops[loop] = index;
  for (auto [loop, index] : llvm::zip_equal(reduced, reducedAt))
    loops[loop] = index;
  return loops;
}

Extents Nest::getExtents(ArrayRef<unsigned> loops) const {
  return llvm::map_to_vector<6>(loops,
                                [&](unsigned loop) { return extents[loop]; });
}

Value Nest::readOperand(Launch &e, unsigned operand,
                        const Position &loops) const {
  Position position;
  for (AffineExpr index : maps[operand].getResults())
    position.push_back(evaluate(index, loops, e.i32(0)));
  return e.read(*operands[operand], position);
}

Values Nest::emit(Launch &e, const Snippet &snippet, const Position &loops,
                  const Updates &updated) const {
  auto getArgument = [&](BlockArgument argument) {
    Value value = updated.lookup(argument);
    return value ? value : readOperand(e, argument.getArgNumber(), loops);
  };
  return snippet.emit(e, getArgument, loops);
}

bool Nest::dependsOn(const Snippet &snippet, unsigned loop) const {
  return snippet.indices.contains(loop) ||
         llvm::any_of(snippet.arguments, [&](BlockArgument argument) {
           return maps[argument.getArgNumber()].isFunctionOfDim(loop);
         });
}

} // namespace vyre::tensors
