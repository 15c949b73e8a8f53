//===- KeepLoops.cpp - A loop that may not end stays ----------------------===//
//
// MLIR and every driver delete a loop whose results are not needed. A kernel
// that should hang would then give results that it never reached.
//
//===----------------------------------------------------------------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

namespace vyre {
#define GEN_PASS_DEF_KEEPLOOPSPASS
#define GEN_PASS_DEF_MARKLOOPSPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

void vyre::markLoops(Operation *root) {
  root->walk([](Operation *loop) {
    if (!isa<LoopOp, scf::WhileOp>(loop))
      return;
    Block &start = loop->getRegion(0).front();
    if (start.getOps<SideEffectOp>().empty()) {
      auto builder = OpBuilder::atBlockBegin(&start);
      SideEffectOp::create(builder, loop->getLoc());
    }
  });
}

static bool isInvariant(Value value, scf::WhileOp loop, unsigned depth = 4) {
  Operation *op = value.getDefiningOp();
  return loop.isDefinedOutsideOfLoop(value) ||
         (op && depth != 0 && op->getNumRegions() == 0 && isPure(op) &&
          llvm::all_of(op->getOperands(), [&](Value operand) {
            return isInvariant(operand, loop, depth - 1);
          }));
}

/// Whether `condition` must fail in the end: it tests a counter that rises by 1
/// to a bound, or that is halved down to 0.
static bool runsOut(Value condition, scf::WhileOp loop) {
  auto test = condition.getDefiningOp<arith::CmpIOp>();
  auto counter = test ? dyn_cast<BlockArgument>(test.getLhs()) : nullptr;
  if (!counter || counter.getOwner() != loop.getBeforeBody())
    return false;
  Operation *step =
      loop.getYieldOp().getOperand(counter.getArgNumber()).getDefiningOp();
  if (!step || step->getNumOperands() != 2 ||
      !matchPattern(step->getOperand(1), m_One()))
    return false;
  auto passed = dyn_cast<BlockArgument>(step->getOperand(0));
  if (!passed || passed.getOwner() != loop.getAfterBody() ||
      loop.getConditionOp().getArgs()[passed.getArgNumber()] != counter)
    return false;
  using enum arith::CmpIPredicate;
  if (isa<arith::AddIOp>(step))
    return llvm::is_contained({ult, slt}, test.getPredicate()) &&
           isInvariant(test.getRhs(), loop);
  return isa<ShrUOp>(step) && counter.getType().getIntOrFloatBitWidth() > 1 &&
         llvm::is_contained({ne, ugt}, test.getPredicate()) &&
         matchPattern(test.getRhs(), m_Zero());
}

/// Something that no driver may leave out. Each buffer gets a store, since the
/// optimiser may find that some of them are not needed.
static void emitVisibleEffect(Emitter &e, KernelOp kernel) {
  auto outputs = llvm::filter_to_vector(kernel.getArguments(), [](Value value) {
    return isa<BufferType>(value.getType()) && isWritable(value.getType());
  });
  for (Value output : outputs)
    StoreOp::create(e, e.zero(getMemoryElementType(output.getType())), output,
                    e.i32(0));
  if (outputs.empty())
    FenceOp::create(e, Scope::Device);
}

namespace {
struct MarkLoops : vyre::impl::MarkLoopsPassBase<MarkLoops> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<FunctionOpInterface>())
      markLoops(function);
  }
};

struct KeepLoops : vyre::impl::KeepLoopsPassBase<KeepLoops> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    SmallVector<SideEffectOp> effects;
    kernel.walk([&](SideEffectOp effect) {
      auto loop = dyn_cast<scf::WhileOp>(effect->getParentOp());
      if (loop && runsOut(loop.getConditionOp().getCondition(), loop))
        effect.erase();
      else
        effects.push_back(effect);
    });
    if (effects.empty())
      return;

    // The witness is rotated in each trip, so it always has exactly one bit
    // set. No analysis of ranges or of known bits can prove that.
    Emitter e(&kernel.front().front());
    Value witness = VarOp::create(e, e.i32(1));
    for (SideEffectOp effect : effects) {
      e.setInsertionPoint(effect);
      SetOp::create(e, witness, e(GetOp::create(e, witness)).apply<RotlOp>(1));
      effect.erase();
    }
    e.setInsertionPoint(kernel.front().getTerminator());
    e.ifThen(e(GetOp::create(e, witness)) == 3,
             [&] { emitVisibleEffect(e, kernel); });
  }
};
} // namespace
