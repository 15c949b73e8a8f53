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

/// Whether the op is a map that another's expansion takes in.
static bool isFused(mlir::Operation *op) {
  if (op->hasOneUse() && getFusedProducer(*op->use_begin()))
    return true;
  return llvm::any_of(op->getOperands(), [&](mlir::Value input) {
    auto output = dyn_cast<mlir::OpResult>(input);
    return output && getFusedConsumer(output) == op;
  });
}

static mlir::LogicalResult expand(LibraryOpInterface op,
                                  mlir::SymbolTable &symbols,
                                  const Target &target) {
  llvm::SmallVector<mlir::Operation *> producers;
  for (mlir::OpOperand &input : op->getOpOperands())
    if (mlir::Operation *producer = getFusedProducer(input))
      producers.push_back(producer);
  // A consumer may use values that come after the op.
  for (mlir::OpResult output : op->getResults())
    if (mlir::Operation *consumer = getFusedConsumer(output))
      op->moveBefore(consumer);

  Session session(symbols, op.getLoc());
  session.caller = op.getLoc();
  session.builder.setInsertionPoint(op);
  Expansion expansion(op, target);
  op.expand(expansion);
  if (!op->use_empty())
    emit::error("the expansion did not replace the op");
  if (session.hasFailed)
    return mlir::failure();
  op.erase();
  for (mlir::Operation *producer : producers)
    if (producer->use_empty())
      producer->erase();
  return mlir::success();
}

namespace {
struct ExpandLibrary : impl::ExpandLibraryPassBase<ExpandLibrary> {
  using Base::Base;

  void runOnOperation() override {
    mlir::SymbolTable symbols(getOperation());
    Target target = lookupTarget(getOperation());
    // An expansion may call other library ops.
    for (bool isTopLevel = true;; isTopLevel = false) {
      llvm::SmallVector<LibraryOpInterface> ops;
      getOperation().walk([&](LibraryOpInterface op) {
        if (isEarly ? op->hasTrait<InKernel>() || op->hasTrait<IsMap>()
                    : !isFused(op))
          ops.push_back(op);
      });
      if (ops.empty())
        return;
      if (isTopLevel)
        llvm::for_each(ops, recordStatus);
      for (LibraryOpInterface op : ops)
        if (failed(expand(op, symbols, target)))
          return signalPassFailure();
    }
  }
};
} // namespace

} // namespace vyre::dsl
