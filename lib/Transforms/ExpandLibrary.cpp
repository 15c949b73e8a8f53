//===- ExpandLibrary.cpp - Library ops to kernels and dispatches ----------===//

#include "vyre/Builder/RunExpansion.h"
#include "vyre/Dialect/LibraryOp.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/Passes.h"

namespace vyre {
#define GEN_PASS_DEF_EXPANDLIBRARYPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

/// Notes on the program's results which of them are the status of `op`, so that
/// a tool can explain a failure from the bundle alone.
static void recordStatus(LibraryOpInterface op) {
  const LibraryOpInfo *info = op.getInfo();
  const Port *port = info ? info->findPort(Port::Role::Status) : nullptr;
  if (!port)
    return;
  Value status = getPortValue(op, port->name);
  Builder builder(op->getContext());
  for (OpOperand &use : status.getUses()) {
    auto program = dyn_cast<ProgramOp>(use.getOwner()->getParentOp());
    unsigned result = use.getOperandNumber();
    if (!isa<ReturnOp>(use.getOwner()) || !program ||
        result >= program.getNumResults())
      continue;
    program.setResultAttr(result, VyreDialect::statusOfAttrName,
                          builder.getStringAttr(info->name));
    if (auto input = dyn_cast<BlockArgument>(op->getOperand(0)))
      program.setResultAttr(result, VyreDialect::statusInputAttrName,
                            builder.getI32IntegerAttr(input.getArgNumber()));
  }
}

/// States the sign of each result that a library op gives as signed.
static void recordSigns(ProgramOp program) {
  DenseSet<Value> signedValues;
  for (BlockArgument parameter : program.getArguments())
    if (llvm::is_contained(program.getArgSigns(parameter.getArgNumber()), true))
      signedValues.insert(parameter);
  auto isSigned = [&](Value x) { return signedValues.contains(x); };
  for (Operation &op : program.front())
    for (OpResult result : op.getResults())
      if (isSignedResult(result, isSigned))
        signedValues.insert(result);
  for (unsigned position : llvm::seq(program.getNumResults())) {
    Value result = program.front().back().getOperand(position);
    if (!isSigned(result) || !program.getResultSigns(position).empty())
      continue;
    auto parameter = dyn_cast<BlockArgument>(result);
    program.setResultAttr(position, VyreDialect::signedAttrName,
                          parameter
                              ? program.getArgAttr(parameter.getArgNumber(),
                                                   VyreDialect::signedAttrName)
                              : UnitAttr::get(program.getContext()));
  }
}

/// Whether the op is a map that another's expansion takes in.
static bool isFused(Operation *op) {
  if (op->hasOneUse() && getFusedProducer(*op->use_begin()))
    return true;
  return llvm::any_of(op->getOperands(), [&](Value input) {
    auto output = dyn_cast<OpResult>(input);
    return output && getFusedConsumer(output) == op;
  });
}

static LogicalResult expand(LibraryOpInterface op, SymbolTable &symbols,
                            const Target &target) {
  SmallVector<Operation *> producers;
  for (OpOperand &input : op->getOpOperands())
    if (Operation *producer = getFusedProducer(input))
      producers.push_back(producer);
  // The fused map may use values that are defined after the op, so the op moves
  // down to it.
  for (OpResult output : op->getResults())
    if (Operation *consumer = getFusedConsumer(output))
      op->moveBefore(consumer);

  if (failed(dsl::runExpansion(op, symbols, target)))
    return failure();
  op.erase();
  for (Operation *producer : producers)
    if (producer->use_empty())
      producer->erase();
  return success();
}

namespace {
struct ExpandLibrary : vyre::impl::ExpandLibraryPassBase<ExpandLibrary> {
  using Base::Base;

  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    Target target = lookupTarget(getOperation());
    llvm::for_each(getOperation().getOps<ProgramOp>(), recordSigns);
    // An expansion may call other library ops.
    for (bool isTopLevel = true;; isTopLevel = false) {
      SmallVector<LibraryOpInterface> ops;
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
