//===- SetTarget.cpp - Names the module's target --------------------------===//

#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/Passes.h"

namespace vyre {
#define GEN_PASS_DEF_SETTARGETPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

namespace {
struct SetTarget : vyre::impl::SetTargetPassBase<SetTarget> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    llvm::Expected<Target> parsed = parseTarget(target);
    if (!parsed) {
      emitError(UnknownLoc::get(&getContext()), toString(parsed.takeError()));
      return signalPassFailure();
    }
    if (isLowered(module) && *parsed != lookupTarget(module)) {
      emitError(module.getLoc(), "the module is already lowered for '")
          << printTarget(lookupTarget(module)) << "', not '" << target << "'";
      return signalPassFailure();
    }
    getContext().getLoadedDialect<VyreDialect>()->getTargetAttrHelper().setAttr(
        module, StringAttr::get(&getContext(), target));
  }
};
} // namespace
