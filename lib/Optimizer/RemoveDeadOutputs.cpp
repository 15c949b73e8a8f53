//===- RemoveDeadOutputs.cpp - Unused results are not computed ------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Optimizer/Passes.h"

#include "mlir/IR/Iterators.h"

namespace vyre {
#define GEN_PASS_DEF_REMOVEDEADOUTPUTSPASS
#include "vyre/Optimizer/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

/// Makes a `vyre.capacity` of a dispatch's result ask the dispatch's operand,
/// whose capacity is the same, so that it does not keep the dispatch alive.
static void forwardCapacity(CapacityOp op) {
  while (auto dispatch = op.getBuffer().getDefiningOp<DispatchOp>()) {
    unsigned result = cast<OpResult>(op.getBuffer()).getResultNumber();
    op.getBufferMutable().assign(
        dispatch.getArguments()[dispatch.getWritten()[result]]);
  }
}

static bool isOnlyWritten(Value memory) {
  return llvm::all_of(memory.getUsers(), [](Operation *user) {
    return isa<StoreOp, StoreWordsOp, AtomicStoreOp, AtomicOp>(user) &&
           user->use_empty();
  });
}

static void eraseDeadOps(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != root && isOpTriviallyDead(op))
      op->erase();
  });
}

static void prune(DispatchOp op, KernelOp kernel) {
  llvm::BitVector isDead(kernel.getNumArguments());
  for (auto [result, position] :
       llvm::zip_equal(op.getResults(), op.getWritten())) {
    Value output = kernel.getArgument(position);
    if (!result.use_empty() || !isOnlyWritten(output))
      continue;
    while (!output.use_empty())
      output.user_begin()->erase();
    isDead.set(position);
  }
  if (isDead.none())
    return;
  eraseDeadOps(kernel);

  SmallVector<Value> arguments, results;
  SmallVector<Attribute> names;
  for (auto [position, argument] : llvm::enumerate(op.getArgumentsMutable())) {
    Value result = op.getTiedResult(argument);
    if (!result && kernel.getArgument(position).use_empty())
      isDead.set(position);
    if (isDead[position])
      continue;
    arguments.push_back(argument.get());
    names.push_back(kernel.getArgNames()[position]);
    if (result)
      results.push_back(result);
  }
  OpBuilder builder(op);
  (void)kernel.eraseArguments(isDead);
  kernel.setArgNamesAttr(builder.getArrayAttr(names));
  auto pruned =
      DispatchOp::create(builder, op.getLoc(), kernel, op.getGrid(), arguments);
  pruned->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  if (op.getCount())
    pruned.getCountMutable().assign(op.getCount());
  for (auto [from, to] : llvm::zip_equal(results, pruned.getResults()))
    from.replaceAllUsesWith(to);
  op.erase();
}

/// Whether `vyre-resolve-lengths` has numbered the parameters.
static bool isResolved(DispatchOp op, KernelOp kernel) {
  return op.getIndirect() || kernel.getArgAttrs();
}

namespace {
struct RemoveDeadOutputs
    : vyre::impl::RemoveDeadOutputsPassBase<RemoveDeadOutputs> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    DenseMap<StringRef, unsigned> numDispatches;
    auto programs = getOperation().getOps<ProgramOp>();
    for (ProgramOp program : programs) {
      program.walk(forwardCapacity);
      program.walk([&](DispatchOp op) { ++numDispatches[op.getKernel()]; });
    }
    for (ProgramOp program : programs)
      program.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
        if (op != program && isOpTriviallyDead(op))
          return op->erase();
        auto dispatch = dyn_cast<DispatchOp>(op);
        if (!dispatch || numDispatches[dispatch.getKernel()] != 1)
          return;
        auto kernel = symbols.lookup<KernelOp>(dispatch.getKernel());
        if (kernel && kernel.isPrivate() && !isResolved(dispatch, kernel))
          prune(dispatch, kernel);
      });
  }
};
} // namespace
