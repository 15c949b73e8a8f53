//===- Expressions.cpp - A plan's host arithmetic -------------------------===//

#include "Expressions.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

using fb::Opcode;
using Id = Expressions::Id;

Id Expressions::add(Opcode opcode, uint64_t value, Id a, Id b, Id c) {
  auto [entry, isNew] =
      known.try_emplace({opcode, value, a, b, c}, table.size());
  if (isNew) {
    table.emplace_back(value, a, b, c, opcode);
    varies.push_back(opcode <= Opcode::Trip
                         ? opcode == Opcode::Trip
                         : varies[a] || varies[b] ||
                               (opcode == Opcode::Select && varies[c]));
  }
  return entry->second;
}

Id Expressions::truncate(Id x, unsigned width) {
  return width == 64 ? x
                     : apply(Opcode::And, x, constant(llvm::maxUIntN(width)));
}

Id Expressions::less(Id x, Id y, unsigned width, bool isSigned) {
  if (!isSigned)
    return apply(Opcode::Less, x, y);
  Id sign = constant(uint64_t(1) << (width - 1));
  Id first = apply(Opcode::Xor, x, sign), second = apply(Opcode::Xor, y, sign);
  return apply(Opcode::Less, first, second);
}

std::optional<Id> Expressions::translate(Operation *op, ArrayRef<Id> operands) {
  if (auto literal = dyn_cast<arith::ConstantOp>(op)) {
    if (auto number = dyn_cast<FloatAttr>(literal.getValue()))
      return constant(number.getValue().bitcastToAPInt().getZExtValue());
    return constant(
        cast<IntegerAttr>(literal.getValue()).getValue().getZExtValue());
  }
  if (operands.empty() || op->getNumResults() != 1)
    return std::nullopt;

  Id x = operands.front(), y = operands.back();
  unsigned width = op->getOperand(0).getType().getIntOrFloatBitWidth();
  unsigned resultWidth = op->getResult(0).getType().getIntOrFloatBitWidth();
  auto wrapping = [&](Opcode opcode) {
    return truncate(apply(opcode, x, y), width);
  };
  auto shift = [&](Opcode opcode) {
    return truncate(
        apply(opcode, x, apply(Opcode::And, y, constant(width - 1))), width);
  };
  auto negate = [&](Id condition) {
    return apply(Opcode::Xor, condition, constant(1));
  };
  auto compare = [&](arith::CmpIPredicate predicate) {
    using enum arith::CmpIPredicate;
    if (predicate == eq || predicate == ne)
      return predicate == eq ? apply(Opcode::Equal, x, y)
                             : negate(apply(Opcode::Equal, x, y));
    bool isSigned = llvm::is_contained({slt, sle, sgt, sge}, predicate);
    Id strict = llvm::is_contained({slt, ult, sge, uge}, predicate)
                    ? less(x, y, width, isSigned)
                    : less(y, x, width, isSigned);
    return llvm::is_contained({slt, ult, sgt, ugt}, predicate) ? strict
                                                               : negate(strict);
  };

  return TypeSwitch<Operation *, std::optional<Id>>(op)
      .Case([&](arith::AddIOp) { return wrapping(Opcode::Add); })
      .Case([&](arith::SubIOp) { return wrapping(Opcode::Sub); })
      .Case([&](arith::MulIOp) { return wrapping(Opcode::Mul); })
      .Case([&](arith::AndIOp) { return apply(Opcode::And, x, y); })
      .Case([&](arith::OrIOp) { return apply(Opcode::Or, x, y); })
      .Case([&](arith::XOrIOp) { return apply(Opcode::Xor, x, y); })
      .Case([&](DivUOp) { return apply(Opcode::Div, x, y); })
      .Case([&](RemUOp) { return apply(Opcode::Rem, x, y); })
      .Case([&](ShlOp) { return shift(Opcode::Shl); })
      .Case([&](ShrUOp) { return shift(Opcode::Shr); })
      .Case<arith::MinUIOp, arith::MinSIOp>([&](auto) {
        return apply(Opcode::Select, less(x, y, width, isa<arith::MinSIOp>(op)),
                     x, y);
      })
      .Case<arith::MaxUIOp, arith::MaxSIOp>([&](auto) {
        return apply(Opcode::Select, less(x, y, width, isa<arith::MaxSIOp>(op)),
                     y, x);
      })
      .Case([&](arith::CmpIOp test) { return compare(test.getPredicate()); })
      .Case([&](arith::SelectOp) {
        return apply(Opcode::Select, x, operands[1], y);
      })
      .Case([&](arith::ExtUIOp) { return x; })
      .Case([&](arith::TruncIOp) { return truncate(x, resultWidth); })
      .Case([&](arith::ExtSIOp) {
        Id sign = constant(uint64_t(1) << (width - 1));
        return truncate(apply(Opcode::Sub, apply(Opcode::Xor, x, sign), sign),
                        resultWidth);
      })
      .Default(std::nullopt);
}
