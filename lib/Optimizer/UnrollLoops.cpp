//===- UnrollLoops.cpp - Short constant loops become straight code --------===//
//
// By now every loop is an scf.while, whose counter may be any formula. So its
// trips are counted by folding it.
//
//===----------------------------------------------------------------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Optimizer/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

namespace vyre {
#define GEN_PASS_DEF_UNROLLLOOPSPASS
#include "vyre/Optimizer/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

namespace {
/// Runs a block on the values that are constant. The others are null.
class PartialEvaluator {
public:
  using Constants = SmallVector<Attribute>;

  Constants lookup(ValueRange values) const {
    return llvm::map_to_vector(values, [&](Value value) {
      Attribute constant = known.lookup(value);
      matchPattern(value, m_Constant(&constant));
      return constant;
    });
  }

  /// Gives the terminator's operands.
  Constants run(Block &block, ArrayRef<Attribute> arguments) {
    bind(block.getArguments(), arguments);
    for (Operation &op : block.without_terminator())
      bind(op.getResults(), evaluate(op));
    return lookup(block.back().getOperands());
  }

private:
  void bind(ValueRange values, ArrayRef<Attribute> constants) {
    for (auto [position, value] : llvm::enumerate(values))
      known[value] = constants.empty() ? nullptr : constants[position];
  }

  Constants evaluate(Operation &op) {
    Constants operands = lookup(op.getOperands());
    if (op.getNumResults() == 0 || llvm::is_contained(operands, nullptr))
      return {};
    if (auto branch = dyn_cast<scf::IfOp>(op))
      return run(cast<BoolAttr>(operands[0]).getValue() ? *branch.thenBlock()
                                                        : *branch.elseBlock(),
                 {});
    if (op.getNumRegions() != 0 || !isPure(&op))
      return {};
    // A folder may change its op, so it gets a copy.
    OwningOpRef<Operation *> copy = op.clone();
    SmallVector<OpFoldResult> folded;
    if (failed(copy->fold(operands, folded)))
      return {};
    return llvm::map_to_vector(folded, [&](OpFoldResult result) {
      auto value = dyn_cast<Value>(result);
      return value ? lookup(value).front() : cast<Attribute>(result);
    });
  }

  DenseMap<Value, Attribute> known;
};
} // namespace

static std::optional<unsigned> countTrips(scf::WhileOp loop, unsigned most) {
  PartialEvaluator evaluator;
  PartialEvaluator::Constants state = evaluator.lookup(loop.getInits());
  for (unsigned trips = 0; trips <= most; ++trips) {
    state = evaluator.run(*loop.getBeforeBody(), state);
    auto goesOn = dyn_cast_if_present<BoolAttr>(state.front());
    if (!goesOn)
      break;
    if (!goesOn.getValue())
      return trips;
    state = evaluator.run(*loop.getAfterBody(), ArrayRef(state).drop_front());
  }
  return std::nullopt;
}

/// The ops of a loop, or more than `most` if it is too large or must not be
/// copied: each copy of an array would be another array.
static unsigned measure(scf::WhileOp loop, unsigned most) {
  unsigned count = 0;
  loop->walk<WalkOrder::PreOrder>([&](Operation *op) {
    count += isa<ArrayOp>(op) ? most + 1 : 1;
    return count > most ? WalkResult::interrupt() : WalkResult::advance();
  });
  return count;
}

/// Gives the copy of the terminator's operands.
static SmallVector<Value> copyBlock(OpBuilder &builder, Block &block,
                                    ValueRange arguments) {
  IRMapping copies;
  copies.map(block.getArguments(), arguments);
  for (Operation &op : block.without_terminator())
    builder.clone(op, copies);
  return llvm::map_to_vector(block.back().getOperands(), [&](Value value) {
    return copies.lookupOrDefault(value);
  });
}

static void unroll(scf::WhileOp loop, unsigned trips) {
  OpBuilder builder(loop);
  SmallVector<Value> state =
      copyBlock(builder, *loop.getBeforeBody(), loop.getInits());
  for (unsigned trip = 0; trip < trips; ++trip)
    state = copyBlock(
        builder, *loop.getBeforeBody(),
        copyBlock(builder, *loop.getAfterBody(), ArrayRef(state).drop_front()));
  loop.replaceAllUsesWith(ArrayRef(state).drop_front());
  loop.erase();
}

/// Loops over lanes have a constant count if the target fixes the subgroups.
/// With more lanes than a word has bits, each unrolled condition takes two
/// registers, and library kernels spill.
static void fixSubgroupSize(KernelOp kernel) {
  uint32_t lanes = lookupTarget(kernel).subgroupSize;
  if (lanes != 0 && lanes <= 32 && kernel.getFullSubgroups())
    kernel.walk([&](SubgroupSizeOp query) {
      query.replaceAllUsesWith(Value(Emitter(query).i32(lanes)));
    });
}

namespace {
struct UnrollLoops : vyre::impl::UnrollLoopsPassBase<UnrollLoops> {
  using Base::Base;

  void runOnOperation() override {
    fixSubgroupSize(getOperation());
    getOperation().walk([&](scf::WhileOp loop) {
      unsigned size = measure(loop, maxOps);
      if (size > maxOps)
        return;
      if (std::optional<unsigned> trips =
              countTrips(loop, std::min<unsigned>(maxTrips, maxOps / size)))
        unroll(loop, *trips);
    });
  }
};
} // namespace
