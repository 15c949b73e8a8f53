//===- ControlFlowOps.cpp - Branches, loops and exits ---------------------===//

#include "vyre/Dialect/LibraryOp.h"
#include "vyre/Dialect/VyreOps.h"

using namespace mlir;
using namespace vyre;

static LogicalResult verifyBodies(Operation *op) {
  for (Region &region : op->getRegions())
    if (!region.empty() &&
        !isa<YieldOp, BreakOp, ContinueOp, ReturnOp>(region.front().back()))
      return region.front().back().emitOpError("cannot end a region of '")
             << op->getName() << "'";
  return success();
}

LogicalResult IfOp::verifyRegions() { return verifyBodies(*this); }

LogicalResult LoopOp::verifyRegions() { return verifyBodies(*this); }

static LogicalResult refuseCrossing(Operation *exit, Operation *obstacle) {
  InFlightDiagnostic error = exit->emitOpError("cannot leave '")
                             << obstacle->getName() << "'";
  error.attachNote(obstacle->getLoc())
      << "an exit can cross only vyre.if and vyre.loop";
  return error;
}

static LogicalResult verifyLoopExit(Operation *exit) {
  Operation *parent = exit->getParentOp();
  while (isa_and_present<IfOp>(parent))
    parent = parent->getParentOp();
  if (isa_and_present<LoopOp>(parent))
    return success();
  if (exit->getParentOfType<LoopOp>())
    return refuseCrossing(exit, parent);
  return exit->emitOpError("must be inside a vyre.loop");
}

LogicalResult BreakOp::verify() { return verifyLoopExit(*this); }

LogicalResult ContinueOp::verify() { return verifyLoopExit(*this); }

LogicalResult ReturnOp::verify() {
  Operation *parent = (*this)->getParentOp();
  while (isa_and_present<IfOp, LoopOp>(parent))
    parent = parent->getParentOp();
  if (!isa_and_present<KernelOp, FuncOp, ProgramOp>(parent)) {
    if ((*this)->getParentOfType<FunctionOpInterface>())
      return refuseCrossing(*this, parent);
    return emitOpError("must be inside a kernel, a helper or a program");
  }

  SmallVector<Type> expected(
      cast<FunctionOpInterface>(parent).getResultTypes());
  if (auto program = dyn_cast<ProgramOp>(parent))
    llvm::append_range(expected, TypeRange(program.getStates()));
  if (!llvm::equal(getValues().getTypes(), expected))
    return emitOpError("returns (")
           << getValues().getTypes() << "), but the function returns ("
           << expected << ")";
  return success();
}

LogicalResult YieldOp::verify() {
  Operation *parent = (*this)->getParentOp();
  if (isa_and_present<IfOp, LoopOp>(parent)) {
    if (!getValues().empty())
      return emitOpError("cannot give values to '")
             << parent->getName() << "'; use a vyre.var";
    return success();
  }
  if (!isa_and_present<RepeatOp, LibraryOpInterface>(parent))
    return emitOpError("must end a region of vyre.if, vyre.loop, vyre.repeat "
                       "or a library op");
  return success();
}
