//===- WidenAccesses.cpp - One invocation works for its neighbours --------===//
//
// Invocations that do not cooperate may run in any order, so any interleaving
// of a few of them is one that the kernel allows. This pass has one invocation
// do the work of several neighbours, interleaved op by op.
//
//===----------------------------------------------------------------------===//

#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Optimizer/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/Remarks.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numeric>

namespace vyre {
#define GEN_PASS_DEF_WIDENACCESSESPASS
#include "vyre/Optimizer/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

static constexpr uint32_t wideBytes = 16;
/// A kernel with more ops than this is not bound by memory, so widening would
/// gain nothing.
static constexpr unsigned maxOps = 256;

/// Whether neighbouring invocations have consecutive values of `index`,
/// starting at a multiple of any widening factor, so that their run cannot
/// wrap.
static bool isConsecutive(Value index) {
  APInt offset;
  if (auto sum = index.getDefiningOp<arith::AddIOp>();
      sum && matchPattern(sum.getRhs(), m_ConstantInt(&offset)) &&
      offset.urem(wideBytes) == 0)
    index = sum.getLhs();
  auto id = index.getDefiningOp<GlobalIdOp>();
  return id && id.getDimension() == Dimension::X;
}

/// The size of the element that neighbours access side by side in `op`, or 0.
static uint32_t getConsecutiveSize(Operation *op) {
  return TypeSwitch<Operation *, uint32_t>(op)
      .Case<LoadOp, StoreOp>([](auto access) {
        Type type = access.getMemory().getType();
        return isa<BufferType>(type) && access.getValues().size() == 1 &&
                       isConsecutive(access.getIndex())
                   ? getElementSize(type)
                   : 0;
      })
      .Default(0u);
}

static bool hasConsecutiveAccess(Operation *root) {
  return root
      ->walk([](Operation *op) {
        return getConsecutiveSize(op) ? WalkResult::interrupt()
                                      : WalkResult::advance();
      })
      .wasInterrupted();
}

namespace {
/// Emits the ops of several neighbours in place of one's.
class Widener {
public:
  Widener(Emitter &e, uint32_t factor, uint32_t workgroupSize)
      : e(e), workgroupSize(workgroupSize), neighbours(factor) {}

  void widenBody(Block &body) {
    e.ifThen(widenIds(body), [&] { widen(body); });
  }

private:
  void widen(Block &block) {
    for (Operation &op : block.without_terminator())
      widen(&op);
  }
  void widen(Operation *op);
  void widenBranch(scf::IfOp op);
  void copyForEach(Operation *op) {
    for (IRMapping &neighbour : neighbours)
      e.clone(*op, neighbour);
  }
  Expr widenIds(Block &body);

  /// The copies of `values`: every neighbour's copy of the first, then of the
  /// second, and so on.
  Values lookup(ValueRange values) const {
    Values copies;
    for (Value value : values)
      for (const IRMapping &neighbour : neighbours)
        copies.push_back(neighbour.lookupOrDefault(value));
    return copies;
  }
  void map(ValueRange values, ValueRange copies) {
    for (auto [position, copy] : llvm::enumerate(copies))
      neighbours[position % neighbours.size()].map(
          values[position / neighbours.size()], copy);
  }

  Emitter &e;
  uint32_t workgroupSize;
  SmallVector<IRMapping, 0> neighbours;
};
} // namespace

/// Maps the ids along x to the neighbours', and tells whether those are in the
/// grid.
Expr Widener::widenIds(Block &body) {
  uint32_t factor = neighbours.size();
  Expr global = e(GlobalIdOp::create(e, Dimension::X)) * factor;
  Expr spread = e(LocalIdOp::create(e, Dimension::X)) * factor;
  Expr local = spread % workgroupSize;
  Expr group = e(WorkgroupIdOp::create(e, Dimension::X)) * factor +
               spread / workgroupSize;
  body.walk([&](Operation *op) {
    auto replace = [&](Expr first, bool differs) {
      Value id = op->getResult(0);
      // Out of the body, so that no copy of a branch has the old one.
      op->moveBefore(e.getBlock(), e.getInsertionPoint());
      for (auto [offset, neighbour] : llvm::enumerate(neighbours))
        neighbour.map(id, Value(first + (differs ? offset : 0)));
    };
    TypeSwitch<Operation *>(op)
        .Case([&](LocalIndexOp) { replace(local, true); })
        .Case<GlobalIdOp, LocalIdOp, WorkgroupIdOp>([&](auto id) {
          if (id.getDimension() == Dimension::X)
            replace(isa<GlobalIdOp>(op)  ? global
                    : isa<LocalIdOp>(op) ? local
                                         : group,
                    !isa<WorkgroupIdOp>(op));
        });
  });
  return group < NumWorkgroupsOp::create(e, Dimension::X).getResult();
}

/// Neighbours nearly always take the same side of a branch, except at the end
/// of the data. So the branch gets a wide form for when they agree.
void Widener::widenBranch(scf::IfOp op) {
  auto together = [&](Block *block) {
    widen(*block);
    return lookup(block->back().getOperands());
  };
  auto apart = [&] {
    copyForEach(op);
    return lookup(op.getResults());
  };
  Expr all = e.i1(true), any = e.i1(false);
  for (Value condition : lookup(op.getCondition())) {
    all = all & condition;
    any = any | condition;
  }
  auto otherwise = [&] {
    if (!op.elseBlock())
      return apart();
    return e.ifElse(any, apart, [&] { return together(op.elseBlock()); });
  };
  map(op.getResults(),
      e.ifElse(all, [&] { return together(op.thenBlock()); }, otherwise));
}

void Widener::widen(Operation *op) {
  e.setLoc(op->getLoc());
  if (auto branch = dyn_cast<scf::IfOp>(op); branch && hasConsecutiveAccess(op))
    return widenBranch(branch);
  if (!getConsecutiveSize(op))
    return copyForEach(op);
  if (auto store = dyn_cast<StoreOp>(op)) {
    StoreOp::create(e, lookup(store.getValues()), store.getMemory(),
                    lookup(store.getIndex()).front());
    return;
  }
  auto load = cast<LoadOp>(op);
  SmallVector<Type> types(neighbours.size(), load.getType(0));
  map(load.getValues(), LoadOp::create(e, types, load.getMemory(),
                                       lookup(load.getIndex()).front())
                            .getValues());
}

/// Says why the kernel cannot be widened, or gives nothing.
static std::string findObstacle(KernelOp kernel) {
  if (kernel.getNumInvocations() != uint64_t(kernel.getWorkgroupSize()[0]))
    return "its workgroup has more than one dimension";
  if (kernel.getWorkgroupSize()[0] % 2 != 0)
    return "its workgroup's size is odd";
  std::string obstacle;
  unsigned numOps = 0;
  kernel.getBody().walk([&](Operation *op) {
    bool isPlain =
        isa<LoadOp, LoadWordsOp, StoreOp, StoreWordsOp, scf::IfOp, ReturnOp>(
            op) ||
        (isPure(op) && !isa<scf::WhileOp, LaneIdOp, SubgroupIdOp,
                            SubgroupSizeOp, NumSubgroupsOp>(op));
    if (!isPlain)
      obstacle = isa<scf::WhileOp>(op)
                     ? "it has a loop"
                     : ("it uses " + op->getName().getStringRef()).str();
    else if (++numOps > maxOps)
      obstacle = "it has more than " + std::to_string(maxOps) + " ops";
    return obstacle.empty() ? WalkResult::advance() : WalkResult::interrupt();
  });
  return obstacle;
}

/// The neighbours that make every consecutive access a wide one.
static uint32_t countNeighbours(KernelOp kernel) {
  uint32_t factor = 1, widest = 0;
  kernel.walk([&](Operation *op) {
    uint32_t size = getConsecutiveSize(op);
    factor = std::max(factor, wideBytes / std::gcd(size, wideBytes));
    widest = std::max(widest, size);
  });
  // More would take too many registers.
  return factor * widest <= 8 * wideBytes ? factor : 1;
}

static void widen(KernelOp kernel, uint32_t factor) {
  Block &body = kernel.front();
  Block scalar;
  scalar.getOperations().splice(scalar.end(), body.getOperations());
  Emitter e(kernel.getLoc(), &body, body.end());
  int32_t size = kernel.getWorkgroupSize()[0];
  Widener(e, factor, size).widenBody(scalar);
  ReturnOp::create(e);
  kernel.setWidenedBy(factor);
}

namespace {
struct WidenAccesses : vyre::impl::WidenAccessesPassBase<WidenAccesses> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    uint32_t factor = countNeighbours(kernel);
    if (factor == 1 || kernel.getWidenedBy())
      return markAllAnalysesPreserved();
    std::string obstacle = findObstacle(kernel);
    if (obstacle.empty())
      return widen(kernel,
                   std::gcd(factor, uint32_t(kernel.getWorkgroupSize()[0])));
    remark::missed(kernel.getLoc(),
                   remark::RemarkOpts::name("NotWidened").category("widening"))
        << remark::reason("kernel '{0}' is not widened: {1}",
                          kernel.getSymName(), obstacle);
  }
};
} // namespace
