//===- CheckUniformity.cpp - Refuses a barrier that may diverge -----------===//

#include "vyre/Analysis/Uniformity.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace vyre {
#define GEN_PASS_DEF_CHECKUNIFORMITYPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

/// Follows a condition that varies back to where the variation starts.
static void refuse(BarrierOp barrier, Variation::Cause cause,
                   DataFlowSolver &solver) {
  constexpr size_t maxBranches = 8;
  llvm::MapVector<Location, bool> branches;
  Value origin;
  for (; cause.source; cause = *findVariation(solver, origin)) {
    origin = cause.source;
    if (cause.branch && !isa<UnknownLoc>(cause.branch->getLoc()) &&
        branches.size() < maxBranches)
      branches.insert({cause.branch->getLoc(), isa<scf::IfOp>(cause.branch)});
  }

  InFlightDiagnostic error = emitError(
      barrier.getLoc(),
      "only some invocations of the workgroup might reach this barrier");
  for (auto [loc, isIf] : branches)
    error.attachNote(loc) << (isIf ? "they may take different sides of this "
                                     "branch"
                                   : "they may leave this loop after different "
                                     "numbers of trips");
  Diagnostic &note = error.attachNote(origin.getLoc());
  note << "the result of '" << origin.getDefiningOp()->getName()
       << "' may differ between them";
  if (isa<LoadOp, LoadWordsOp>(origin.getDefiningOp()))
    note << "; if it cannot, pass it through vyre.assume_uniform";
}

namespace {
struct CheckUniformity : vyre::impl::CheckUniformityPassBase<CheckUniformity> {
  void runOnOperation() override {
    markAllAnalysesPreserved();
    KernelOp kernel = getOperation();
    SmallVector<BarrierOp> conditional;
    kernel.walk([&](BarrierOp barrier) {
      if (barrier->getParentOp() != kernel)
        conditional.push_back(barrier);
    });
    if (conditional.empty() || kernel.getNumInvocations() == 1)
      return;

    DataFlowSolver solver;
    solver.load<UniformityAnalysis>();
    if (failed(solver.initializeAndRun(kernel)))
      return signalPassFailure();
    for (BarrierOp barrier : conditional) {
      for (Variation::Cause condition : getConditions(barrier)) {
        if (findVariation(solver, condition.source)) {
          refuse(barrier, condition, solver);
          return signalPassFailure();
        }
      }
    }
  }
};
} // namespace
