//===- Totalize.cpp - Gives partial ops a result --------------------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_TOTALIZEPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

/// Leaves casts and lane accesses with operands of the wrong type, for
/// `totalize` to replace.
static void narrowIndices(Operation *op) {
  Builder builder(op->getContext());
  if (auto constant = dyn_cast<arith::ConstantIndexOp>(op))
    constant.setValueAttr(builder.getI32IntegerAttr(int32_t(constant.value())));
  auto narrow = [&](ValueRange values) {
    for (Value value : values)
      if (value.getType().isIndex())
        value.setType(builder.getI32Type());
  };
  narrow(op->getResults());
  for (Region &region : op->getRegions())
    narrow(region.getArguments());
}

/// Most flags make a result poison when their promise is broken. `afn` and
/// `contract` promise nothing.
static void dropFlags(Operation *op) {
  MLIRContext *context = op->getContext();
  constexpr auto kept =
      arith::FastMathFlags::afn | arith::FastMathFlags::contract;
  if (auto flagged = dyn_cast<arith::ArithFastMathInterface>(op))
    if (arith::FastMathFlagsAttr flags = flagged.getFastMathFlagsAttr())
      op->setAttr(
          flagged.getFastMathAttrName(),
          arith::FastMathFlagsAttr::get(context, flags.getValue() & kept));
  if (auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    op->setAttr(flagged.getIntegerOverflowAttrName(),
                arith::IntegerOverflowFlagsAttr::get(context, {}));
}

static Value roundSignedDivision(Emitter &e, Expr x, Expr y, bool up) {
  Expr quotient = x.apply<DivSOp>(y), remainder = x.apply<RemSOp>(y);
  Expr isBelowZero = (remainder ^ y).isNegative();
  Expr adjusts = (remainder != 0) & (up ? ~isBelowZero : isBelowZero);
  return adjusts.select(quotient + e.constant(x.getType(), up ? 1 : -1),
                        quotient);
}

static Value extractLane(Emitter &e, vector::ExtractOp op) {
  Expr position = e(op.getDynamicPosition().front());
  Value result = e.zero(op.getType());
  Values lanes = e.disassemble(op.getSource());
  for (auto [lane, value] : llvm::enumerate(lanes))
    result = (position == lane).select(value, result);
  return result;
}

static Value insertLane(Emitter &e, vector::InsertOp op) {
  Expr position = e(op.getDynamicPosition().front());
  Values lanes = e.disassemble(op.getDest());
  for (auto [lane, value] : llvm::enumerate(lanes))
    value = (position == lane).select(op.getValueToStore(), value);
  return e.assemble(op.getType(), lanes);
}

/// The loop makes no trip unless its step is positive, and its counter stops at
/// the bound.
static void convertToWhile(scf::ForOp loop) {
  Emitter e(loop);
  auto less =
      loop.getUnsignedCmp() ? Expr::Predicate::ult : Expr::Predicate::slt;
  Expr step = e(loop.getStep());
  Expr end = step.like(0)
                 .compare(less, step)
                 .select(loop.getUpperBound(), loop.getLowerBound());
  Values initial = {loop.getLowerBound()};
  llvm::append_range(initial, loop.getInitArgs());
  Values last = e.whileLoop(
      initial,
      [&](ValueRange state) -> Value { return e(state[0]).compare(less, end); },
      [&](ValueRange state) {
        Block *body = loop.getBody();
        for (auto [argument, value] : llvm::zip(body->getArguments(), state))
          argument.replaceAllUsesWith(value);
        Block *target = e.getInsertionBlock();
        target->getOperations().splice(target->end(), body->getOperations(),
                                       body->begin(), std::prev(body->end()));
        Expr counter = e(state[0]), next = counter + step;
        if (!matchPattern(loop.getStep(), m_One()))
          next = (end - counter > step).select(next, end);
        Values values = {next};
        llvm::append_range(values, body->getTerminator()->getOperands());
        return values;
      });
  loop.replaceAllUsesWith(ArrayRef(last).drop_front());
  loop.erase();
}

template <typename Total>
static Values replaceWith(Emitter &e, Operation *op) {
  return {Total::create(e, op->getResultTypes(), op->getOperands())};
}

static Values totalize(Emitter &e, Operation *op) {
  dropFlags(op);
  auto operand = [&](unsigned position) { return e(op->getOperand(position)); };
  return TypeSwitch<Operation *, Values>(op)
      .Case([&](arith::DivUIOp) { return replaceWith<DivUOp>(e, op); })
      .Case([&](arith::DivSIOp) { return replaceWith<DivSOp>(e, op); })
      .Case([&](arith::RemUIOp) { return replaceWith<RemUOp>(e, op); })
      .Case([&](arith::RemSIOp) { return replaceWith<RemSOp>(e, op); })
      .Case([&](arith::ShLIOp) { return replaceWith<ShlOp>(e, op); })
      .Case([&](arith::ShRUIOp) { return replaceWith<ShrUOp>(e, op); })
      .Case([&](arith::ShRSIOp) { return replaceWith<ShrSOp>(e, op); })
      .Case([&](arith::FPToUIOp) { return replaceWith<FPToUIOp>(e, op); })
      .Case([&](arith::FPToSIOp) { return replaceWith<FPToSIOp>(e, op); })
      .Case([&](vector::FMAOp) { return replaceWith<math::FmaOp>(e, op); })
      .Case([&](math::SincosOp both) -> Values {
        return {math::SinOp::create(e, operand(0), both.getFastmath()),
                math::CosOp::create(e, operand(0), both.getFastmath())};
      })
      .Case([&](math::ClampFOp clamp) -> Values {
        return {operand(0)
                    .apply<arith::MinimumFOp>(clamp.getMax())
                    .apply<arith::MaximumFOp>(clamp.getMin())};
      })
      .Case([&](arith::CeilDivUIOp) -> Values {
        Expr quotient = operand(0).apply<DivUOp>(operand(1));
        Expr isExact = operand(0).apply<RemUOp>(operand(1)) == 0;
        return {isExact.select(quotient, quotient + 1)};
      })
      .Case<arith::CeilDivSIOp, arith::FloorDivSIOp>([&](auto) -> Values {
        return {roundSignedDivision(e, operand(0), operand(1),
                                    isa<arith::CeilDivSIOp>(op))};
      })
      .Case<arith::IndexCastOp, arith::IndexCastUIOp>([&](auto) -> Values {
        return {operand(0).resize(e(op->getResult(0)).getWidth(),
                                  isa<arith::IndexCastOp>(op))};
      })
      .Case([&](vector::ExtractOp extract) {
        return extract.hasDynamicPosition() ? Values{extractLane(e, extract)}
                                            : Values();
      })
      .Case([&](vector::InsertOp insert) {
        return insert.hasDynamicPosition() ? Values{insertLane(e, insert)}
                                           : Values();
      })
      .Default(Values());
}

namespace {
struct Totalize : vyre::impl::TotalizePassBase<Totalize> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<FunctionOpInterface>()) {
      function.walk(narrowIndices);
      expandOps(function, totalize);
      function.walk(convertToWhile);
    }
  }
};
} // namespace
