//===- Uniformity.cpp - What differs within a workgroup -------------------===//
//
// Invocations that diverge at a branch or in a loop reconverge after it. So a
// value varies if one of its operands does, or if it leaves a branch or a loop
// whose condition does. Upstream's sparse analyses have no edge for the latter.
//
//===----------------------------------------------------------------------===//

#include "vyre/Analysis/Uniformity.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

using Cause = Variation::Cause;

ChangeResult Variation::markVarying(Cause reason) {
  if (cause)
    return ChangeResult::NoChange;
  cause = reason;
  return ChangeResult::Change;
}

void Variation::print(raw_ostream &os) const {
  os << (cause ? "varying" : "uniform");
}

std::optional<Cause> vyre::findVariation(DataFlowSolver &solver, Value value) {
  const auto *variation = solver.lookupState<Variation>(value);
  return variation ? variation->getCause() : std::nullopt;
}

static bool isStructured(Operation *op) {
  return isa<scf::IfOp, scf::ForOp, scf::WhileOp>(op);
}

/// The values that decide how often a branch's or a loop's regions run.
static SmallVector<Cause, 3> getOwnConditions(Operation *op) {
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return {{branch.getCondition(), op}};
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return {{loop.getLowerBound(), op},
            {loop.getUpperBound(), op},
            {loop.getStep(), op}};
  scf::ConditionOp test = cast<scf::WhileOp>(op).getConditionOp();
  return {{test.getCondition(), test}};
}

SmallVector<Cause> vyre::getConditions(Operation *op) {
  SmallVector<Cause> conditions;
  while (isStructured(op = op->getParentOp()))
    conditions.append(getOwnConditions(op));
  return conditions;
}

/// Whether other invocations can change what `memory` holds.
static bool isSharedAndWritable(Value memory) {
  auto array = dyn_cast<ArrayType>(memory.getType());
  return array ? array.getSpace() == Space::Workgroup
               : isWritable(memory.getType());
}

/// Whether the results of `op` may vary even if its operands do not.
static bool startsVariation(Operation *op) {
  auto getKernel = [&] { return op->getParentOfType<KernelOp>(); };
  return TypeSwitch<Operation *, bool>(op)
      .Case<GlobalIdOp, LocalIdOp>([&](auto id) {
        return getKernel().getWorkgroupSize()[unsigned(id.getDimension())] > 1;
      })
      .Case<WorkgroupIdOp, WorkgroupSizeOp, NumWorkgroupsOp, SubgroupSizeOp,
            NumSubgroupsOp, gpu::SubgroupSizeOp, gpu::NumSubgroupsOp>(
          [](auto) { return false; })
      .Default([&](Operation *) {
        return op->hasTrait<InvocationOp>() ||
               isa_and_present<gpu::GPUDialect>(op->getDialect()) ||
               llvm::any_of(op->getOperands(), isSharedAndWritable);
      });
}

void UniformityAnalysis::flow(ProgramPoint *point, Cause from, Value to) {
  if (from.source && !getOrCreateFor<Variation>(point, from.source)->getCause())
    return;
  auto *variation = getOrCreate<Variation>(to);
  propagateIfChanged(variation, variation->markVarying(from));
}

LogicalResult UniformityAnalysis::visit(ProgramPoint *point) {
  Operation *op = point->getPrevOp();
  auto forward = [&](ValueRange from, ValueRange to) {
    for (auto [source, target] : llvm::zip_equal(from, to))
      flow(point, {source}, target);
  };
  auto dependOnCondition = [&] {
    for (Value result : op->getResults())
      for (Cause condition : getOwnConditions(op))
        flow(point, condition, result);
  };
  TypeSwitch<Operation *>(op)
      .Case<AssumeUniformOp, LengthOp>([](auto) {})
      .Case([&](scf::IfOp branch) {
        dependOnCondition();
        for (Region &region : branch->getRegions())
          if (!region.empty())
            forward(region.front().back().getOperands(), branch.getResults());
      })
      .Case([&](scf::ForOp loop) {
        dependOnCondition();
        flow(point, {loop.getLowerBound()}, loop.getInductionVar());
        flow(point, {loop.getStep()}, loop.getInductionVar());
        for (ValueRange source :
             {ValueRange(loop.getInitArgs()), loop.getYieldedValues()}) {
          forward(source, loop.getRegionIterArgs());
          forward(source, loop.getResults());
        }
      })
      .Case([&](scf::WhileOp loop) {
        dependOnCondition();
        forward(loop.getInits(), loop.getBeforeArguments());
        forward(loop.getYieldOp().getResults(), loop.getBeforeArguments());
        forward(loop.getConditionOp().getArgs(), loop.getAfterArguments());
        forward(loop.getConditionOp().getArgs(), loop.getResults());
      })
      .Case<StoreOp, StoreWordsOp>([&](auto store) {
        if (isSharedAndWritable(store.getMemory()))
          return;
        for (Value operand : op->getOperands())
          flow(point, {operand}, store.getMemory());
        for (Cause condition : getConditions(op))
          flow(point, condition, store.getMemory());
      })
      .Default([&](Operation *) {
        for (Value result : op->getResults()) {
          if (startsVariation(op))
            flow(point, {}, result);
          for (Value operand : op->getOperands())
            flow(point, {operand}, result);
        }
      });
  return success();
}

LogicalResult UniformityAnalysis::initialize(Operation *kernel) {
  WalkResult result = kernel->walk([&](Operation *op) -> WalkResult {
    if (op == kernel)
      return WalkResult::advance();
    if (isa<CallOp, VarOp>(op) ||
        (op->getNumRegions() != 0 && !isStructured(op)))
      return op->emitOpError("must be lowered before uniformity is analysed");
    return visit(getProgramPointAfter(op));
  });
  return failure(result.wasInterrupted());
}
