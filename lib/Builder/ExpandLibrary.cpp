//===- ExpandLibrary.cpp - Library ops to kernels and dispatches ----------===//

#include "Session.h"
#include "vyre/Builder/Expansion.h"
#include "vyre/Dialect/LibraryOp.h"
#include "vyre/Transforms/Passes.h"

namespace vyre {
#define GEN_PASS_DEF_EXPANDLIBRARYPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

namespace vyre::dsl {

/// Notes on the program's results which of them are the status of `op`, so that
/// a tool can explain a failure from the bundle alone.
static void recordStatus(LibraryOpInterface op) {
  mlir::Value status = getPortValue(op, "status");
  if (!status)
    return;
  mlir::Builder builder(op->getContext());
  for (mlir::OpOperand &use : status.getUses()) {
    auto program = dyn_cast<ProgramOp>(use.getOwner()->getParentOp());
    unsigned result = use.getOperandNumber();
    if (!isa<ReturnOp>(use.getOwner()) || !program ||
        result >= program.getNumResults())
      continue;
    program.setResultAttr(result, VyreDialect::statusOfAttrName,
                          builder.getStringAttr(op.getInfo()->name));
    if (auto input = dyn_cast<mlir::BlockArgument>(op->getOperand(0)))
      program.setResultAttr(result, VyreDialect::statusInputAttrName,
                            builder.getI32IntegerAttr(input.getArgNumber()));
  }
}

namespace {
struct ExpandLibrary : impl::ExpandLibraryPassBase<ExpandLibrary> {
  void runOnOperation() override {
    mlir::SymbolTable symbols(getOperation());
    Target target = lookupTarget(getOperation());
    // An expansion may call other library ops.
    for (bool isTopLevel = true;; isTopLevel = false) {
      llvm::SmallVector<LibraryOpInterface> ops;
      getOperation().walk([&](LibraryOpInterface op) { ops.push_back(op); });
      if (ops.empty())
        return;
      if (isTopLevel)
        llvm::for_each(ops, recordStatus);
      for (LibraryOpInterface op : ops) {
        Session session(symbols, op.getLoc());
        session.caller = op.getLoc();
        session.builder.setInsertionPoint(op);
        Expansion expansion(op, target);
        op.expand(expansion);
        if (!op->use_empty())
          emit::error("the expansion did not replace the op");
        if (session.hasFailed)
          return signalPassFailure();
        op.erase();
      }
    }
  }
};
} // namespace

} // namespace vyre::dsl
