//===- PromoteVariables.cpp - Variables to SSA values ---------------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_PROMOTEVARIABLESPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

namespace {
/// Walks the code in order, and tracks the value that each variable holds.
class Promoter {
public:
  void promote(Block &block);

private:
  void promoteAcross(scf::IfOp op);
  void promoteAcross(scf::WhileOp op);

  /// Promotes within `block`, which is entered with `vars` holding `values` and
  /// passes on their last values through its terminator.
  void promoteThrough(Block &block, ArrayRef<Value> vars, ValueRange values);
  /// Replaces `op` with one that also gives the values of `vars`.
  void addResults(Operation *op, ArrayRef<Value> vars);

  SmallVector<Value> read(ArrayRef<Value> vars) {
    return llvm::map_to_vector(vars,
                               [&](Value var) { return current.at(var); });
  }
  void write(ArrayRef<Value> vars, ValueRange values) {
    for (auto [var, value] : llvm::zip_equal(vars, values))
      current[var] = value;
  }

  DenseMap<Value, Value> current;
};
} // namespace

/// The variables from outside `op` that it writes.
static SmallVector<Value> findWritten(Operation *op) {
  llvm::SetVector<Value, SmallVector<Value>> vars;
  op->walk([&](SetOp set) {
    if (!op->isAncestor(set.getVar().getDefiningOp()))
      vars.insert(set.getVar());
  });
  return vars.takeVector();
}

void Promoter::promote(Block &block) {
  SmallVector<VarOp> declarations;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    TypeSwitch<Operation *>(&op)
        .Case([&](VarOp var) {
          current[var] = var.getInitial();
          declarations.push_back(var);
        })
        .Case([&](GetOp get) {
          get.replaceAllUsesWith(current.at(get.getVar()));
          get.erase();
        })
        .Case([&](SetOp set) {
          current[set.getVar()] = set.getValue();
          set.erase();
        })
        .Case<scf::IfOp, scf::WhileOp>([&](auto op) { promoteAcross(op); });
  }
  for (VarOp var : declarations)
    var.erase();
}

void Promoter::promoteThrough(Block &block, ArrayRef<Value> vars,
                              ValueRange values) {
  write(vars, values);
  promote(block);
  Operation *terminator = block.getTerminator();
  terminator->insertOperands(terminator->getNumOperands(), read(vars));
}

void Promoter::addResults(Operation *op, ArrayRef<Value> vars) {
  if (vars.empty())
    return;
  OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                       op->getResultTypes(), op->getAttrs());
  for (Value var : vars)
    state.addTypes(cast<VarType>(var.getType()).getValueType());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  ValueRange results = OpBuilder(op).create(state)->getResults();
  op->replaceAllUsesWith(results.drop_back(vars.size()));
  op->erase();
  write(vars, results.take_back(vars.size()));
}

void Promoter::promoteAcross(scf::IfOp op) {
  SmallVector<Value> vars = findWritten(op), entering = read(vars);
  if (OpBuilder builder(op); !vars.empty())
    scf::IfOp::ensureTerminator(op.getElseRegion(), builder, op.getLoc());
  for (Region &branch : op->getRegions())
    if (!branch.empty())
      promoteThrough(branch.front(), vars, entering);
  addResults(op, vars);
}

void Promoter::promoteAcross(scf::WhileOp op) {
  SmallVector<Value> vars = findWritten(op), entering = read(vars);
  op.getInitsMutable().append(entering);
  for (Region &region : op->getRegions()) {
    for (Value value : entering)
      region.addArgument(value.getType(), op.getLoc());
    promoteThrough(region.front(), vars,
                   region.getArguments().take_back(vars.size()));
  }
  addResults(op, vars);
}

namespace {
struct PromoteVariables
    : vyre::impl::PromoteVariablesPassBase<PromoteVariables> {
  void runOnOperation() override {
    WalkResult foreign = getOperation().walk([](Operation *op) -> WalkResult {
      if (op->getNumRegions() != 0 &&
          !isa<KernelOp, scf::IfOp, scf::WhileOp>(op))
        return op->emitOpError("must first be lowered to scf.if or scf.while");
      return WalkResult::advance();
    });
    if (foreign.wasInterrupted())
      return signalPassFailure();
    Promoter().promote(getOperation().front());
  }
};
} // namespace
