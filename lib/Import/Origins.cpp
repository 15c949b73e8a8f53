//===- Origins.cpp - Where a memref goes, and what is done with it --------===//

#include "Import.h"
#include "vyre/Dialect/Layout.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::importer;

using Values = Emitter::Values;

/// The memrefs that the one at `use` becomes, or that are views of it.
static Values getFollowers(OpOperand &use) {
  Operation *user = use.getOwner();
  unsigned position = use.getOperandNumber();
  auto ofLoop = [](scf::ForOp loop, unsigned carried) {
    return Values{loop.getRegionIterArg(carried), loop.getResult(carried)};
  };
  if (auto loop = dyn_cast<scf::ForOp>(user))
    return ofLoop(loop, position - loop.getNumControlOperands());
  if (isa<scf::ConditionOp>(user)) {
    auto loop = cast<scf::WhileOp>(user->getParentOp());
    return {loop.getAfterArguments()[position - 1],
            loop.getResult(position - 1)};
  }
  if (isa<scf::YieldOp, scf::WhileOp>(user))
    return TypeSwitch<Operation *, Values>(
               isa<scf::YieldOp>(user) ? user->getParentOp() : user)
        .Case([&](scf::ForOp loop) { return ofLoop(loop, position); })
        .Case([&](scf::WhileOp loop) {
          return Values{loop.getBeforeArguments()[position]};
        })
        .Default(
            [&](Operation *op) { return Values{op->getResult(position)}; });
  return llvm::filter_to_vector<6>(Values(user->getResults()), [](Value value) {
    return isa<MemRefType>(value.getType());
  });
}

llvm::SetVector<Value> importer::findViews(Value memref) {
  llvm::SetVector<Value> views;
  views.insert(memref);
  for (size_t next = 0; next < views.size(); ++next)
    for (OpOperand &use : Value(views[next]).getUses())
      views.insert_range(getFollowers(use));
  return views;
}

/// The type that can hold both scalars, each in a whole number of it.
static Type getCommonUnit(Type known, Type scalar) {
  if (!known || known == scalar)
    return scalar;
  return IntegerType::get(
      scalar.getContext(),
      8 * std::min(getLayout(known).size, getLayout(scalar).size));
}

Usage importer::getUsage(Value memref) {
  Usage usage;
  for (Value view : findViews(memref)) {
    for (Operation *user : view.getUsers()) {
      bool isAtomic =
          isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(user);
      bool writes = isAtomic || hasEffect<MemoryEffects::Write>(user, view);
      usage.isWritten |= writes;
      usage.isReinterpreted |= isa<memref::ViewOp, vector::TypeCastOp>(user);
      if (Type scalar = getStoredScalar(getElementTypeOrSelf(view));
          scalar && (writes || hasEffect<MemoryEffects::Read>(user, view)))
        usage.unit = getCommonUnit(usage.unit, scalar);
    }
  }
  return usage;
}

LogicalResult importer::hoistAboveViews(Operation *allocation) {
  llvm::SetVector<Value> views = findViews(allocation->getResult(0));
  auto isView = [&](Value value) { return views.contains(value); };
  for (Operation *parent = allocation->getParentOp(); !isa<KernelOp>(parent);
       parent = parent->getParentOp()) {
    bool leaves = llvm::any_of(parent->getResults(), isView) ||
                  llvm::any_of(parent->getRegions(), [&](Region &region) {
                    return llvm::any_of(region.getArguments(), isView);
                  });
    if (!leaves)
      continue;
    // The trips would share one array, and overwrite what the last one left.
    if (!isa<scf::IfOp>(parent))
      return allocation->emitOpError(
          "makes memory in each trip of a loop that carries it on; allocate "
          "it before the loop");
    // One with dynamic sizes is refused where it is.
    if (allocation->getNumOperands() == 0)
      allocation->moveBefore(parent);
  }
  return success();
}
