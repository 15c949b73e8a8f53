//===- FlattenBranches.cpp - Deep branches, one after another -------------===//
//
//   if a {               b = if a { A; yield B } else { yield false }
//     A                  if a && b { C }
//     if B { C }   =>    if a { D }
//     D
//   }
//
//===----------------------------------------------------------------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "Quirks.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace vyre {
#define GEN_PASS_DEF_FLATTENBRANCHESPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

/// Branches that nest no deeper than this are left alone. The rest of
/// lavapipe's limit is kept for the loops around them, each of which needs one
/// branch.
static constexpr unsigned maxBranchHeight = format::maxSafeNesting / 2;

namespace {
class BranchFlattener {
public:
  /// Gives the most branches that nest in `op`, itself included.
  unsigned measure(Operation *op);
  /// Flattens the tall nests under `op`, or `op` if it is one.
  void visit(Operation *op);

private:
  /// Puts the arms' ops before `branch`, to run only if `reached` also holds.
  void dissolve(scf::IfOp branch, Value reached);
  void guard(Emitter &e, ArrayRef<Operation *> ops, Value condition);

  DenseSet<Operation *> tall;
};
} // namespace

unsigned BranchFlattener::measure(Operation *op) {
  unsigned height = 0;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      height = std::max(height, measure(&inner));
  if (isa<scf::IfOp>(op) && ++height > maxBranchHeight)
    tall.insert(op);
  return height;
}

void BranchFlattener::visit(Operation *op) {
  if (tall.erase(op))
    return dissolve(cast<scf::IfOp>(op), Emitter(op).i1(true));
  for (Region &region : op->getRegions())
    for (Operation &inner : llvm::make_early_inc_range(region.getOps()))
      visit(&inner);
}

/// Moves `ops` into a new branch, which yields what is used after them.
void BranchFlattener::guard(Emitter &e, ArrayRef<Operation *> ops,
                            Value condition) {
  if (ops.empty())
    return;
  auto isLater = [&](OpOperand &use) {
    Operation *user =
        ops.back()->getBlock()->findAncestorOpInBlock(*use.getOwner());
    return !user || ops.back()->isBeforeInBlock(user);
  };
  Emitter::Values used;
  for (Operation *op : ops)
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUses(), isLater))
        used.push_back(result);
  auto branch = scf::IfOp::create(
      e, condition,
      [&](OpBuilder &, Location) {
        for (Operation *op : ops)
          op->moveBefore(e.getInsertionBlock(), e.getInsertionPoint());
        scf::YieldOp::create(e, used);
      },
      [&](OpBuilder &, Location) {
        scf::YieldOp::create(e, llvm::map_to_vector(used, [&](Value value) {
                               return e.zero(value.getType());
                             }));
      });
  for (auto [value, result] : llvm::zip_equal(used, branch.getResults()))
    value.replaceUsesWithIf(result, [&](OpOperand &use) {
      return !branch->isAncestor(use.getOwner());
    });
  visit(branch);
}

void BranchFlattener::dissolve(scf::IfOp branch, Value reached) {
  Emitter e(branch);
  Expr condition = e(branch.getCondition());
  for (Region &arm : branch->getRegions()) {
    if (arm.empty())
      continue;
    Value isTaken =
        e(reached) & (&arm == &branch.getThenRegion() ? condition : ~condition);
    SmallVector<Operation *> run;
    for (Operation &op :
         llvm::make_early_inc_range(arm.front().without_terminator())) {
      // No branch can yield a table.
      if (isa<memref::GetGlobalOp>(op)) {
        op.moveBefore(branch);
      } else if (tall.erase(&op)) {
        guard(e, std::exchange(run, {}), isTaken);
        op.moveBefore(branch);
        dissolve(cast<scf::IfOp>(op), isTaken);
      } else {
        run.push_back(&op);
      }
    }
    guard(e, run, isTaken);
  }
  for (OpResult result : branch.getResults())
    result.replaceAllUsesWith(condition.select(
        branch.thenYield().getOperand(result.getResultNumber()),
        branch.elseYield().getOperand(result.getResultNumber())));
  branch.erase();
}

namespace {
struct FlattenBranches : vyre::impl::FlattenBranchesPassBase<FlattenBranches> {
  void runOnOperation() override {
    BranchFlattener flattener;
    if (!lookupTarget(getOperation()).heeds(format::Quirk::LosesDeepNesting) ||
        flattener.measure(getOperation()) <= maxBranchHeight)
      return markAllAnalysesPreserved();
    flattener.visit(getOperation());
  }
};
} // namespace
