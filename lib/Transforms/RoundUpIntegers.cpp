//===- RoundUpIntegers.cpp - Integers of any width ------------------------===//
//
// An integer such as an i4 is held in the next of vyre's own, with the upper
// bits clear. An op extends the sign of an operand if it reads that, and clears
// the upper bits of its result.
//
//===----------------------------------------------------------------------===//

#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/LibraryOp.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "Printing.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_ROUNDUPINTEGERSPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

static bool isOdd(Type type) { return roundUpInteger(type) != type; }

static Expr clearAbove(Expr x, unsigned width) {
  return width < x.getWidth() ? x & llvm::maxUIntN(width) : x;
}

static Expr extendSignFrom(Expr x, unsigned width) {
  unsigned unused = x.getWidth() - width;
  return unused ? (x << unused).apply<arith::ShRSIOp>(unused) : x;
}

/// Whether the conversion that prints the value at `position` is signed.
static bool printsSign(gpu::PrintfOp op, unsigned position) {
  std::string_view rest = op.getFormat();
  for (size_t next; (next = rest.find('%')) != rest.npos;) {
    rest.remove_prefix(next);
    std::string_view spelling = format::Conversion(rest).getSpelling();
    if (spelling != "%%" && position-- == 0)
      return spelling.ends_with('d') || spelling.ends_with('i');
  }
  return false;
}

static bool readsSignOf(Operation *op, unsigned position) {
  using namespace arith;
  using enum gpu::AllReduceOperation;
  return TypeSwitch<Operation *, bool>(op)
      .Case<CeilDivSIOp, DivSIOp, ExtSIOp, FloorDivSIOp, IndexCastOp, MaxSIOp,
            MinSIOp, MulSIExtendedOp, RemSIOp, SIToFPOp, math::AbsIOp,
            math::FPowIOp, math::IPowIOp>([](auto) { return true; })
      .Case([&](ShRSIOp) { return position == 0; })
      .Case([](CmpIOp compare) {
        return stringifyEnum(compare.getPredicate()).starts_with("s");
      })
      .Case([&](scf::ForOp loop) {
        return position < loop.getNumControlOperands() &&
               !loop.getUnsignedCmp();
      })
      .Case([&](gpu::PrintfOp print) { return printsSign(print, position); })
      .Case([](gpu::SubgroupReduceOp reduce) {
        return reduce.getOp() == MINSI || reduce.getOp() == MAXSI;
      })
      .Default(false);
}

static bool onlyPassesOn(Operation *op) {
  return isa<arith::SelectOp, gpu::RotateOp, gpu::ShuffleOp,
             gpu::SubgroupBroadcastOp, scf::ConditionOp, scf::ForOp, scf::IfOp,
             scf::WhileOp, scf::YieldOp>(op);
}

namespace {
/// An op whose integers are rounded up, and the types that they had.
struct RoundedOp {
  void mend();

  Operation *op;
  SmallVector<Type> operandTypes, resultTypes;

private:
  /// Gives the results of an op that cannot stay, or else nothing.
  Values replace(Emitter &e);
  Expr mendResult(Expr result, unsigned width);
};
} // namespace

Values RoundedOp::replace(Emitter &e) {
  using namespace arith;
  if (!isa<ExtSIOp, ExtUIOp, TruncIOp, BitcastOp, AddUIExtendedOp,
           MulSIExtendedOp, MulUIExtendedOp>(op) ||
      !operandTypes[0].isInteger() || !resultTypes[0].isInteger())
    return {};
  Expr x = e(op->getOperand(0)), y = e(op->getOperands().back());
  unsigned width = resultTypes[0].getIntOrFloatBitWidth();
  if (op->getNumResults() == 1)
    return {clearAbove(
        x.resize(e(op->getResult(0)).getWidth(), isa<ExtSIOp>(op)), width)};
  if (isa<AddUIExtendedOp>(op))
    return {clearAbove(x + y, width), ((x + y) >> width) != 0};
  Operation *wide = e.clone(*op);
  Expr low = e(wide->getResult(0)), high = e(wide->getResult(1));
  return {clearAbove(low, width),
          clearAbove(low >> width | high << (x.getWidth() - width), width)};
}

Expr RoundedOp::mendResult(Expr result, unsigned width) {
  return TypeSwitch<Operation *, Expr>(op)
      .Case([&](math::CountLeadingZerosOp) {
        return result - (result.getWidth() - width);
      })
      .Case([&](math::CountTrailingZerosOp) {
        return result.apply<arith::MinUIOp>(width);
      })
      .Case([&](arith::FPToUIOp) {
        return result.apply<arith::MinUIOp>(llvm::maxUIntN(width));
      })
      .Case([&](arith::FPToSIOp) {
        return clearAbove(result.apply<arith::MinSIOp>(llvm::maxIntN(width))
                              .apply<arith::MaxSIOp>(llvm::minIntN(width)),
                          width);
      })
      .Default([&](auto) { return clearAbove(result, width); });
}

/// Gives the present uses of `value` what `change` makes of it.
static void changeForUsers(Value value, function_ref<Expr(Expr)> change) {
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(value.getUses()));
  Emitter e(value.getLoc(), value.getContext());
  e.setInsertionPointAfterValue(value);
  Value changed = change(e(value));
  for (OpOperand *use : uses)
    use->set(changed);
}

void RoundedOp::mend() {
  Emitter e(op);
  // What they promise is of the old width.
  if (auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op))
    op->setAttr(flagged.getIntegerOverflowAttrName(),
                e.getAttr<arith::IntegerOverflowFlagsAttr>(
                    arith::IntegerOverflowFlags::none));
  for (auto [position, use, type] :
       llvm::enumerate(op->getOpOperands(), operandTypes)) {
    if (!isOdd(type))
      continue;
    unsigned width = type.getIntOrFloatBitWidth();
    if (readsSignOf(op, position))
      use.set(extendSignFrom(e(use.get()), width));
    else if (position == 1 &&
             isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op))
      use.set(e(use.get()) % width);
  }

  if (auto loop = dyn_cast<scf::ForOp>(op); loop && isOdd(operandTypes[0]))
    changeForUsers(loop.getInductionVar(), [&](Expr counter) {
      return clearAbove(counter, operandTypes[0].getIntOrFloatBitWidth());
    });
  if (onlyPassesOn(op) || isa<arith::ConstantOp>(op))
    return;
  if (Values results = replace(e); !results.empty()) {
    op->replaceAllUsesWith(results);
    return op->erase();
  }
  if (!resultTypes.empty() && isOdd(resultTypes[0]))
    changeForUsers(op->getResult(0), [&](Expr result) {
      return mendResult(result, resultTypes[0].getIntOrFloatBitWidth());
    });
}

static void retypeDefinitions(Operation *op) {
  auto retype = [](ValueRange values) {
    for (Value value : values)
      value.setType(roundUpInteger(value.getType()));
  };
  retype(op->getResults());
  for (Region &region : op->getRegions())
    retype(region.getArguments());
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    constant.setValueAttr(IntegerAttr::get(
        constant.getType(),
        cast<IntegerAttr>(constant.getValue()).getValue().getZExtValue()));
}

LogicalResult vyre::roundUpIntegers(Operation *function) {
  auto hasOdd = [](Operation *op) {
    return llvm::any_of(op->getOperandTypes(), isOdd) ||
           llvm::any_of(op->getResultTypes(), isOdd);
  };
  if (!function
           ->walk([&](Operation *op) {
             return hasOdd(op) ? WalkResult::interrupt()
                               : WalkResult::advance();
           })
           .wasInterrupted())
    return success();

  expandVectorPrints(function);
  SmallVector<RoundedOp> ops;
  WalkResult result =
      function->walk<WalkOrder::PreOrder>([&](Operation *op) -> WalkResult {
        if (!hasOdd(op))
          return success();
        ops.push_back({op, llvm::to_vector(op->getOperandTypes()),
                       llvm::to_vector(op->getResultTypes())});
        if (onlyPassesOn(op) || isa<gpu::PrintfOp, gpu::SubgroupReduceOp>(op) ||
            isa_and_present<arith::ArithDialect, math::MathDialect>(
                op->getDialect()))
          return success();
        return op->emitOpError("needs integers of 1, 8, 16, 32 or 64 bits; "
                               "extend its operands first");
      });
  if (result.wasInterrupted())
    return failure();
  for (RoundedOp &rounded : ops)
    retypeDefinitions(rounded.op);
  for (RoundedOp &rounded : ops)
    rounded.mend();
  return success();
}

namespace {
struct RoundUpIntegers : vyre::impl::RoundUpIntegersPassBase<RoundUpIntegers> {
  void runOnOperation() override {
    for (Operation &op : getOperation().getOps()) {
      // A program's own arithmetic has no op that extends a sign in place.
      WalkResult result = op.walk<WalkOrder::PreOrder>([](Operation *inner) {
        if (!isa<KernelOp, FuncOp, LibraryOpInterface>(inner))
          return WalkResult::advance();
        return failed(roundUpIntegers(inner)) ? WalkResult::interrupt()
                                              : WalkResult::skip();
      });
      if (result.wasInterrupted())
        return signalPassFailure();
    }
  }
};
} // namespace
