//===- PrepareMessages.cpp - Kernels that print or assert -----------------===//

#include "vyre/Dialect/Messages.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace vyre {
#define GEN_PASS_DEF_PREPAREMESSAGESPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

void vyre::expandVectorPrints(Operation *root) {
  root->walk([](vector::PrintOp op) {
    ImplicitLocOpBuilder builder(op.getLoc(), op);
    ValueRange scalars = op->getOperands();
    if (op.getSource() && isa<VectorType>(op.getSource().getType()))
      scalars =
          vector::ToElementsOp::create(builder, op.getSource()).getElements();
    gpu::PrintfOp::create(builder, getMessageText(op), scalars);
    op.erase();
  });
}

namespace {
/// Finds whether a function, or any that it calls, has a message.
class MessageFinder {
public:
  explicit MessageFinder(ModuleOp module) : symbols(module) {}

  bool hasMessages(StringRef name) {
    Operation *function = symbols.lookup(name);
    if (auto [entry, isNew] = known.try_emplace(function, false); !isNew)
      return entry->second;
    WalkResult search = function->walk([&](Operation *op) {
      auto call = dyn_cast<CallOp>(op);
      bool isFound = isMessage(op) ||
                     op->hasAttr(VyreDialect::messagesAttrName) ||
                     (call && hasMessages(call.getCallee()));
      return isFound ? WalkResult::interrupt() : WalkResult::advance();
    });
    return known[function] = search.wasInterrupted();
  }

private:
  SymbolTable symbols;
  DenseMap<Operation *, bool> known;
};

struct PrepareMessages : vyre::impl::PrepareMessagesPassBase<PrepareMessages> {
  void runOnOperation() override {
    MessageFinder finder(getOperation());
    for (Operation &function : getOperation().getOps()) {
      if (isa<KernelOp, FuncOp>(function))
        expandVectorPrints(&function);
      if (!isa<ProgramOp>(function))
        continue;
      function.walk([&](DispatchOp op) {
        if (finder.hasMessages(op.getKernel()))
          op->setAttr(VyreDialect::logsAttrName, UnitAttr::get(&getContext()));
      });
    }
  }
};
} // namespace
