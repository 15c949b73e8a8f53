//===- Snippet.cpp - The source's scalar ops in a kernel ------------------===//

#include "Converter.h"
#include "vyre/Analysis/Contains.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace vyre::tensors {

static bool readsElement(Operation *op) {
  return isa<tensor::ExtractOp, memref::LoadOp>(op);
}
static bool readsSize(Operation *op) {
  return isa<tensor::DimOp, memref::DimOp>(op);
}

static bool assertsOrPrints(Operation *root) {
  return containsAny(root, [](Operation *op) {
    return op->getNumRegions() == 0 && !readsElement(op) &&
           !isMemoryEffectFree(op);
  });
}

/// Roughly, in instructions.
static unsigned getCost(Operation *op) {
  constexpr unsigned ofFunction = 20, ofLoop = 50;
  if (op->hasTrait<OpTrait::ConstantLike>() ||
      op->hasTrait<OpTrait::IsTerminator>() || isa<linalg::IndexOp>(op))
    return 0;
  if (isa<LoopLikeOpInterface>(op))
    return ofLoop;
  return isa<math::MathDialect>(op->getDialect()) ||
                 isa<arith::DivFOp, arith::RemFOp>(op)
             ? ofFunction
             : 1;
}

Snippet::Snippet(Block &block, ValueRange results, bool hasEffects)
    : results(results) {
  DenseSet<Operation *> needed;
  for (Value result : results)
    needed.insert(result.getDefiningOp());
  for (Operation &op : llvm::reverse(block.without_terminator())) {
    if (!needed.contains(&op) && !(hasEffects && assertsOrPrints(&op)))
      continue;
    ops.push_back(&op);
    op.walk([&](Operation *nested) {
      for (Value operand : nested->getOperands())
        needed.insert(operand.getDefiningOp());
    });
  }
  std::ranges::reverse(ops);
  describe(&block);
}

Snippet::Snippet(Operation *op) : ops{op}, results(op->getResults()) {
  describe(nullptr);
}

void Snippet::describe(Block *block) {
  DenseSet<Value> own;
  auto use = [&](Value value) {
    if (auto argument = dyn_cast<BlockArgument>(value);
        argument && argument.getOwner() == block)
      arguments.insert(argument);
    else if (!own.contains(value))
      captured.insert({value, nullptr});
  };
  for (Operation *root : ops) {
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      llvm::for_each(op->getOperands(), use);
      own.insert_range(op->getResults());
      for (Region &region : op->getRegions())
        own.insert_range(region.getArguments());
      if (auto index = dyn_cast<linalg::IndexOp>(op))
        indices.insert(index.getDim());
      cost += getCost(op);
    });
  }
  llvm::for_each(results, use);
}

LogicalResult Converter::bind(Snippet &snippet) {
  for (Operation *root : snippet.ops) {
    WalkResult search = root->walk([](Operation *op) -> WalkResult {
      if (readsElement(op) || readsSize(op) ||
          !hasType<TensorType, BaseMemRefType>(op))
        return WalkResult::advance();
      return op->emitOpError("is not supported in the code for one element, "
                             "which can only read elements and sizes");
    });
    if (search.wasInterrupted())
      return failure();
  }
  for (auto &[value, tensor] : snippet.captured)
    tensor = get(value);
  return success();
}

/// What stands for an op that is about the tensors or the loops around it.
static Value replaceInKernel(Launch &e, Operation *op, const Tensor *tensor,
                             const Position &loops) {
  auto toIndex = [&](Value index) -> Value {
    return e.emit<arith::IndexCastUIOp>(e.getIndexType(), index);
  };
  if (auto index = dyn_cast<linalg::IndexOp>(op))
    return toIndex(loops[index.getDim()]);
  Position position;
  for (Value index : op->getOperands().drop_front())
    position.push_back(e.emit<arith::IndexCastOp>(e.getI32Type(), index));
  if (readsSize(op)) {
    Value size = e.i32(0);
    for (auto [axis, extent] : llvm::enumerate(tensor->shape))
      size = (e(position[0]) == axis).select(e.getExtent(extent), size);
    return toIndex(size);
  }
  // A formula is only for positions within its shape.
  Expr isInside = e.i1(true);
  for (auto [index, extent] :
       llvm::zip_equal(op->getOperands().drop_front(), tensor->shape))
    isInside = isInside & (e(index) < toIndex(e.getExtent(extent)));
  return e
      .ifElse(
          isInside, [&] { return Values{e.read(*tensor, position)}; },
          [&] { return Values{e.zero(tensor->element)}; })
      .front();
}

Values Snippet::emit(Launch &e, function_ref<Value(BlockArgument)> getArgument,
                     const Position &loops) const {
  IRMapping mapping;
  for (BlockArgument argument : arguments)
    mapping.map(argument, getArgument(argument));
  for (auto [value, tensor] : captured)
    if (!isa<TensorType, BaseMemRefType>(value.getType()))
      mapping.map(value, e.read(*tensor));

  for (Operation *root : ops) {
    SmallVector<Operation *> foreign;
    Operation *copy = e.clone(*root, mapping);
    copy->walk([&](Operation *op) {
      if (readsElement(op) || readsSize(op) ||
          isa<linalg::IndexOp, UnrealizedConversionCastOp>(op))
        foreign.push_back(op);
    });
    for (Operation *op : foreign) {
      OpBuilder::InsertionGuard outer(e);
      e.setInsertionPoint(op);
      Value first = op->getNumOperands() ? op->getOperand(0) : nullptr,
            value = first;
      // A cast may only give or take an integer's sign.
      if (!isa<UnrealizedConversionCastOp>(op))
        value = replaceInKernel(e, op, captured.lookup(first), loops);
      else if (op->getNumOperands() != 1 || op->getNumResults() != 1 ||
               first.getType() != getSignless(op->getResult(0).getType()))
        continue;
      if (op == copy)
        mapping.map(root->getResult(0), value);
      op->getResult(0).replaceAllUsesWith(value);
      op->erase();
    }
  }
  return llvm::map_to_vector<6>(
      results, [&](Value result) { return mapping.lookup(result); });
}

} // namespace vyre::tensors
