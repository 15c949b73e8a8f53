//===- Indices.cpp - An index of 64 bits, mostly in 32 --------------------===//
//
// Upstream's kernels were written for an index of 64 bits, and GPUs compute in
// 32. Two facts let most of it be narrow. The low half of a sum or a product
// depends only on its operands' low halves, and an address needs no more. And
// an op whose operands are known to fit gives the same result at either width.
//
//===----------------------------------------------------------------------===//

#include "Import.h"
#include "vyre/Import/Passes.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/Utils/InferIntRangeCommon.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

//===----------------------------------------------------------------------===//
// Widening
//===----------------------------------------------------------------------===//

/// Whether `op` means the same on an i64 as on an index.
static bool takesAnyInteger(Operation *op) {
  if (isa<scf::YieldOp>(op))
    op = op->getParentOp();
  return isa_and_present<arith::ArithDialect, math::MathDialect>(
             op->getDialect()) ||
         isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::ConditionOp,
             gpu::PrintfOp>(op);
}

static SmallVector<Value> getDefinedIndices(Operation *op) {
  SmallVector<Value> values(op->getResults());
  for (Region &region : op->getRegions())
    llvm::append_range(values, region.getArguments());
  llvm::erase_if(values,
                 [](Value value) { return !value.getType().isIndex(); });
  return values;
}

static void widenIndices(KernelOp kernel) {
  Emitter e(kernel);
  SmallVector<Operation *> ops;
  SmallVector<OpOperand *> strictUses;
  kernel.walk([&](Operation *op) {
    ops.push_back(op);
    for (OpOperand &use : op->getOpOperands())
      if (use.get().getType().isIndex() && !takesAnyInteger(op))
        strictUses.push_back(&use);
  });

  for (Operation *op : ops) {
    if (auto constant = dyn_cast<arith::ConstantIndexOp>(op))
      constant.setValueAttr(e.getI64IntegerAttr(constant.value()));
    for (Value index : getDefinedIndices(op)) {
      if (takesAnyInteger(op)) {
        index.setType(e.getI64Type());
        continue;
      }
      e.setInsertionPointAfterValue(index);
      auto wide = arith::IndexCastUIOp::create(e, e.getI64Type(), index);
      index.replaceAllUsesExcept(wide, wide);
    }
  }
  for (Operation *op : ops) {
    if (!isa<arith::IndexCastOp, arith::IndexCastUIOp>(op))
      continue;
    Emitter before(op);
    op->getResult(0).replaceAllUsesWith(
        before(op->getOperand(0))
            .resize(before(op->getResult(0)).getWidth(),
                    isa<arith::IndexCastOp>(op)));
    op->erase();
  }
  for (OpOperand *use : strictUses) {
    Emitter before(use->getOwner());
    Expr wide = before(use->get());
    // A lane that is out of range must stay so in a kernel's own 32 bits.
    if (isa<vector::ExtractOp, vector::InsertOp>(use->getOwner()))
      wide = wide.apply<arith::MinUIOp>(INT32_MAX);
    use->set(importer::toIndex(before, wide));
  }
}

//===----------------------------------------------------------------------===//
// Ranges
//===----------------------------------------------------------------------===//

namespace {
/// The range of each integer that a walk has passed. Upstream's analysis would
/// assume that no divisor is 0 and that no overflow flag is broken, and here
/// both have a result.
class Ranges {
public:
  ConstantIntRanges get(Value value) const {
    auto found = known.find(value);
    return found != known.end()
               ? found->second
               : ConstantIntRanges::maxRange(
                     ConstantIntRanges::getStorageBitwidth(value.getType()));
  }
  void set(Value value, const ConstantIntRanges &range) {
    known.insert_or_assign(value, range);
  }
  void infer(Operation *op);

  bool fitsUnsigned(Value value) const { return get(value).umax().isIntN(32); }
  bool fitsSigned(Value value) const {
    return get(value).smin().isSignedIntN(32) &&
           get(value).smax().isSignedIntN(32);
  }

private:
  void setAtMost(Value value, const APInt &most) {
    set(value, ConstantIntRanges::fromUnsigned(
                   APInt::getZero(most.getBitWidth()), most));
  }
  void inferArithmetic(InferIntRangeInterface op);

  DenseMap<Value, ConstantIntRanges> known;
};
} // namespace

static bool isDivision(Operation *op) {
  using namespace arith;
  return isa<DivUIOp, DivSIOp, CeilDivUIOp, CeilDivSIOp, FloorDivSIOp, RemUIOp,
             RemSIOp>(op);
}

static bool isShift(Operation *op) {
  return isa<arith::ShLIOp, arith::ShRUIOp, arith::ShRSIOp>(op);
}

void Ranges::inferArithmetic(InferIntRangeInterface op) {
  if (auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(*op))
    op->setAttr(flagged.getIntegerOverflowAttrName(),
                arith::IntegerOverflowFlagsAttr::get(op->getContext(), {}));
  auto operands = llvm::map_to_vector(op->getOperands(),
                                      [&](Value value) { return get(value); });
  if (isShift(op) && operands[1].umax().uge(operands[1].umax().getBitWidth()))
    return;
  if (isDivision(op) && !operands[1].smin().isStrictlyPositive()) {
    if (operands[0].smin().isNonNegative() && operands[1].smin().isZero())
      setAtMost(op->getResult(0), operands[0].umax());
    return;
  }
  op.inferResultRangesFromOptional(
      llvm::to_vector_of<IntegerValueRange>(operands),
      [&](Value result, const IntegerValueRange &range) {
        if (!range.isUninitialized())
          set(result, range.getValue());
      });
}

void Ranges::infer(Operation *op) {
  auto getExtent = [&](auto id) -> uint32_t {
    return std::max(op->getParentOfType<KernelOp>()
                        .getWorkgroupSize()[unsigned(id.getDimension())],
                    1);
  };
  auto areIntegers = [](TypeRange types) {
    return llvm::all_of(types, llvm::IsaPred<IntegerType>);
  };
  TypeSwitch<Operation *>(op)
      .Case([&](LocalIdOp id) { setAtMost(id, APInt(32, getExtent(id) - 1)); })
      // The runtime refuses a grid whose global ids would pass 32 bits.
      .Case([&](WorkgroupIdOp id) {
        setAtMost(id, APInt(32, (uint64_t(1) << 32) / getExtent(id) - 1));
      })
      .Case<LaneIdOp, SubgroupSizeOp>([&](auto lanes) {
        setAtMost(lanes, APInt(32, Target().getMaxSubgroupSize()));
      })
      .Case([&](scf::IfOp branch) {
        for (OpResult result : branch.getResults())
          if (unsigned i = result.getResultNumber();
              result.getType().isInteger())
            set(result, get(branch.thenYield().getOperand(i))
                            .rangeUnion(get(branch.elseYield().getOperand(i))));
      })
      .Case([&](InferIntRangeInterface arithmetic) {
        if (isa<arith::ArithDialect>(op->getDialect()) &&
            areIntegers(op->getOperandTypes()) &&
            areIntegers(op->getResultTypes()))
          inferArithmetic(arithmetic);
      });
}

//===----------------------------------------------------------------------===//
// Narrowing
//===----------------------------------------------------------------------===//

namespace {
/// Emits beside each i64 op a 32-bit op for its low half. Whichever of the two
/// is unused is left in place: ranges are keyed by address, and a new value
/// could reuse an erased one's.
class Narrower {
public:
  void visit(Block &block);

private:
  void narrow(Operation *op);
  void narrowCounter(scf::ForOp loop);
  /// Null if the op needs its operands' high halves.
  Value computeLow(Emitter &e, Operation *op);
  Expr getLow(Emitter &e, Value value) {
    Value low = lows.lookup(value);
    return low ? e(low) : e(value).low();
  }
  bool allFit(ValueRange values, bool isSigned) const {
    return llvm::all_of(values, [&](Value value) {
      return isSigned ? ranges.fitsSigned(value) : ranges.fitsUnsigned(value);
    });
  }

  Ranges ranges;
  DenseMap<Value, Value> lows;
};
} // namespace

/// The op that does the same to operands that are not negative, and that reads
/// no sign. Empty if there is none.
static StringRef getUnsignedName(Operation *op) {
  using namespace arith;
  return TypeSwitch<Operation *, StringRef>(op)
      .Case<DivUIOp, DivSIOp, FloorDivSIOp>(
          [](auto) { return DivUIOp::getOperationName(); })
      .Case<CeilDivUIOp, CeilDivSIOp>(
          [](auto) { return CeilDivUIOp::getOperationName(); })
      .Case<RemUIOp, RemSIOp>([](auto) { return RemUIOp::getOperationName(); })
      .Case<MinUIOp, MinSIOp>([](auto) { return MinUIOp::getOperationName(); })
      .Case<MaxUIOp, MaxSIOp>([](auto) { return MaxUIOp::getOperationName(); })
      .Case<ShRUIOp, ShRSIOp>([](auto) { return ShRUIOp::getOperationName(); })
      .Default(StringRef());
}

static Expr::Predicate dropSign(Expr::Predicate predicate) {
  using enum arith::CmpIPredicate;
  for (auto [withSign, without] :
       {std::pair(slt, ult), {sle, ule}, {sgt, ugt}, {sge, uge}})
    if (predicate == withSign)
      return without;
  return predicate;
}

Value Narrower::computeLow(Emitter &e, Operation *op) {
  using namespace arith;
  if (isShift(op) && ranges.get(op->getOperand(1)).umax().uge(32))
    return nullptr;
  StringRef name = op->getName().getStringRef();
  bool readsSign = isa<DivSIOp, CeilDivSIOp, FloorDivSIOp, RemSIOp, MinSIOp,
                       MaxSIOp, ShRSIOp>(op);
  if (StringRef plain = getUnsignedName(op);
      !plain.empty() && allFit(op->getOperands(), /*isSigned=*/false))
    name = plain;
  else if (readsSign ? !allFit(op->getOperands(), /*isSigned=*/true)
                     : !isa<AddIOp, SubIOp, MulIOp, AndIOp, OrIOp, XOrIOp,
                            ShLIOp, SelectOp>(op))
    return nullptr;
  Emitter::Values operands;
  for (Value operand : op->getOperands())
    operands.push_back(operand.getType().isInteger(64) ? getLow(e, operand)
                                                       : operand);
  return e.create(e.getLoc(), e.getStringAttr(name), operands, e.getI32Type())
      ->getResult(0);
}

void Narrower::narrow(Operation *op) {
  if (op->getNumResults() != 1 || op->getNumOperands() == 0 ||
      !op->getOperands().back().getType().isInteger(64))
    return;
  Emitter e(op);
  Value result = op->getResult(0), narrower;
  if (auto compare = dyn_cast<arith::CmpIOp>(op)) {
    bool isUnsigned = allFit(op->getOperands(), /*isSigned=*/false);
    // Sign extension preserves both the signed and the unsigned order.
    if (isUnsigned || allFit(op->getOperands(), /*isSigned=*/true))
      narrower = getLow(e, compare.getLhs())
                     .compare(isUnsigned ? dropSign(compare.getPredicate())
                                         : compare.getPredicate(),
                              getLow(e, compare.getRhs()));
  } else if (isa<arith::TruncIOp>(op)) {
    narrower = getLow(e, op->getOperand(0)).resize(e(result).getWidth());
  } else if (Value low = computeLow(e, op)) {
    lows[result] = low;
    if (ranges.fitsUnsigned(result) || ranges.fitsSigned(result)) {
      narrower = e(low).resize(64, /*isSigned=*/!ranges.fitsUnsigned(result));
      lows[narrower] = low;
    }
  }
  if (!narrower)
    return;
  ranges.set(narrower, ranges.get(result));
  result.replaceAllUsesWith(narrower);
}

void Narrower::narrowCounter(scf::ForOp loop) {
  Value counter = loop.getInductionVar();
  ConstantIntRanges begin = ranges.get(loop.getLowerBound()),
                    end = ranges.get(loop.getUpperBound());
  if (loop.getUnsignedCmp() && begin.umin().ult(end.umax()))
    ranges.set(counter,
               ConstantIntRanges::fromUnsigned(begin.umin(), end.umax() - 1));
  if (!loop.getUnsignedCmp() && begin.smin().slt(end.smax()))
    ranges.set(counter,
               ConstantIntRanges::fromSigned(begin.smin(), end.smax() - 1));

  MutableArrayRef<OpOperand> bounds =
      loop->getOpOperands().take_front(loop.getNumControlOperands());
  ValueRange values = loop->getOperands().take_front(bounds.size());
  bool isSigned = !loop.getUnsignedCmp() && allFit(values, /*isSigned=*/true);
  if (!counter.getType().isInteger(64) ||
      (!isSigned && !allFit(values, /*isSigned=*/false)))
    return;
  Emitter e(loop);
  for (OpOperand &bound : bounds)
    bound.set(getLow(e, bound.get()));
  loop.setUnsignedCmp(!isSigned);
  ConstantIntRanges range = ranges.get(counter);
  counter.setType(e.getI32Type());
  e.setInsertionPointToStart(loop.getBody());
  Value wide = e(counter).resize(64, isSigned);
  counter.replaceAllUsesExcept(wide, wide.getDefiningOp());
  ranges.set(counter, intrange::truncRange(range, 32));
}

void Narrower::visit(Block &block) {
  for (Operation &op : block) {
    if (auto loop = dyn_cast<scf::ForOp>(op))
      narrowCounter(loop);
    for (Region &region : op.getRegions())
      for (Block &inner : region)
        visit(inner);
    ranges.infer(&op);
    narrow(&op);
  }
}

void vyre::narrowKernelIndices(Operation *op) {
  auto kernel = cast<KernelOp>(op);
  widenIndices(kernel);
  Narrower().visit(kernel.front());
}
