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
    SmallVector<StringRef> specs = {target};
    llvm::append_range(specs, others);
    std::optional<Target> parsed;
    for (StringRef spec : specs) {
      llvm::Expected<Target> next = parseTarget(spec);
      if (!next) {
        emitError(UnknownLoc::get(&getContext()), toString(next.takeError()));
        return signalPassFailure();
      }
      parsed = intersectTargets(parsed.value_or(*next), *next);
    }
    if (isLowered(module) && *parsed != lookupTarget(module)) {
      emitError(module.getLoc(), "the module is already lowered for '")
          << printTarget(lookupTarget(module)) << "', not '" << target << "'";
      return signalPassFailure();
    }
    auto *dialect = getContext().getLoadedDialect<VyreDialect>();
    Builder builder(module);
    dialect->getTargetAttrHelper().setAttr(
        module,
        builder.getStringAttr(others.empty() ? target : printTarget(*parsed)));
    if (others.empty())
      module->removeAttr(dialect->getVariantsAttrHelper().getName());
    else
      dialect->getVariantsAttrHelper().setAttr(module,
                                               builder.getStrArrayAttr(specs));
  }
};
} // namespace
