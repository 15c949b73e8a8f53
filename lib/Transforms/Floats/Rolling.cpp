//===- Rolling.cpp - Many ops on f64 as one loop --------------------------===//
//
// An emulated sum or product takes hundreds of instructions, a `powf` has
// hundreds of those, and drivers inline every call. So a run of them becomes
// data: a table with a step for each op, which says which slots of a private
// array it reads and writes.
//
//===----------------------------------------------------------------------===//

#include "Rolling.h"
#include "vyre/Emitter/Emitter.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/CSE.h"

using namespace mlir;

namespace vyre::floats {

/// A step is one word: from the lowest bits, the slots of its two operands and
/// of its result, a bit for a difference, and a bit for a product.
constexpr uint32_t slotWidth = 10, subtractsBit = 1u << 30,
                   multipliesBit = 1u << 31;
/// A shorter run is no larger as it is, and each op may need three slots.
constexpr size_t minRunLength = 6, maxRunLength = (1 << slotWidth) / 3;

static bool isStep(Operation *op) {
  return isa<arith::AddFOp, arith::SubFOp, arith::MulFOp>(op) &&
         op->getResult(0).getType().isF64();
}

using Run = SmallVector<Operation *>;

/// Reorders a block so that its steps lie in as few runs as they can. Ops with
/// effects keep their order.
static SmallVector<Run> gatherRuns(Block &block) {
  // The steps have the odd phases, and all other ops the even ones.
  DenseMap<Operation *, unsigned> phases;
  SmallVector<Run> opsInPhase;
  unsigned lastEffect = 0;
  for (Operation &op : block.without_terminator()) {
    unsigned phase = isPure(&op) ? 0 : lastEffect;
    op.walk([&](Operation *nested) {
      for (Value operand : nested->getOperands())
        phase = std::max(phase, phases.lookup(operand.getDefiningOp()));
    });
    phase += phase % 2 != isStep(&op);
    if (!isPure(&op))
      lastEffect = phase;
    phases[&op] = phase;
    opsInPhase.resize(std::max<size_t>(opsInPhase.size(), phase + 1));
    opsInPhase[phase].push_back(&op);
  }

  SmallVector<Run> runs;
  for (auto [phase, ops] : llvm::enumerate(opsInPhase)) {
    for (Operation *op : ops)
      op->moveBefore(block.getTerminator());
    for (ArrayRef rest = ops; phase % 2 && rest.size() >= minRunLength;
         rest = rest.drop_front(runs.back().size()))
      runs.emplace_back(rest.take_front(maxRunLength));
  }
  return runs;
}

namespace {
/// A run as a table.
struct Schedule {
  explicit Schedule(ArrayRef<Operation *> run);

  SmallVector<uint32_t> steps;
  /// What comes from before the run, and what is used after it.
  SmallVector<Value> inputs, outputs;
  DenseMap<Value, uint32_t> slots;
  uint32_t numSlots = 0;
};
} // namespace

Schedule::Schedule(ArrayRef<Operation *> run) {
  DenseSet<Operation *> members(llvm::from_range, run);
  DenseMap<Value, unsigned> usesLeft;
  for (Operation *op : run)
    for (Value operand : op->getOperands())
      if (usesLeft[operand]++ == 0 &&
          !members.contains(operand.getDefiningOp())) {
        inputs.push_back(operand);
        slots[operand] = numSlots++;
      }

  SmallVector<uint32_t> freeSlots;
  for (Operation *op : run) {
    for (Value operand : op->getOperands())
      if (--usesLeft[operand] == 0)
        freeSlots.push_back(slots.at(operand));
    Value result = op->getResult(0);
    uint32_t slot = freeSlots.empty() ? numSlots++ : freeSlots.pop_back_val();
    slots[result] = slot;
    if (result.getNumUses() > usesLeft[result]) {
      outputs.push_back(result);
      ++usesLeft[result];
    }
    steps.push_back(
        slots.at(op->getOperand(0)) | slots.at(op->getOperand(1)) << slotWidth |
        slot << 2 * slotWidth | (isa<arith::SubFOp>(op) ? subtractsBit : 0) |
        (isa<arith::MulFOp>(op) ? multipliesBit : 0));
  }
}

static MemRefType getPrivateWords(MLIRContext *context, int64_t count) {
  return MemRefType::get(
      count, IntegerType::get(context, 32), AffineMap(),
      spirv::StorageClassAttr::get(context, spirv::StorageClass::Function));
}

static Value defineSteps(Emitter &e, ArrayRef<uint32_t> steps,
                         SymbolTable &symbols) {
  MemRefType type = getPrivateWords(e.getContext(), steps.size());
  OpBuilder detached(e.getContext());
  auto table = memref::GlobalOp::create(
      detached, e.getLoc(), "steps", e.getStringAttr("private"), type,
      DenseElementsAttr::get(
          RankedTensorType::get(steps.size(), e.getI32Type()), steps),
      /*constant=*/true, /*alignment=*/nullptr);
  return memref::GetGlobalOp::create(e, type, symbols.insert(table));
}

/// `words` has two for each slot.
static void replaceRun(ArrayRef<Operation *> run, const Schedule &schedule,
                       Value words, SymbolTable &symbols) {
  Emitter e(run.front());
  auto toIndex = [&](Expr position) -> Value {
    return e.emit<arith::IndexCastUIOp>(e.getIndexType(), position);
  };
  auto loadWord = [&](Value array, Expr position) {
    return e(memref::LoadOp::create(e, array, toIndex(position)));
  };
  auto load = [&](Expr slot) {
    return e.i64(loadWord(words, slot * 2), loadWord(words, slot * 2 + 1));
  };
  auto store = [&](Expr slot, Value number) {
    Expr bits = e(number).bitcast(e.getI64Type());
    memref::StoreOp::create(e, bits.low(), words, toIndex(slot * 2));
    memref::StoreOp::create(e, bits.high(), words, toIndex(slot * 2 + 1));
  };

  for (Value input : schedule.inputs)
    store(e.i32(schedule.slots.at(input)), input);
  Value table = defineSteps(e, schedule.steps, symbols);
  e.forLoop(e.i32(0), run.size(), 1, {}, [&](Expr position, ValueRange) {
    Expr step = loadWord(table, position);
    auto getSlot = [&](unsigned which) {
      return step >> which * slotWidth & llvm::maxUIntN(slotWidth);
    };
    Expr x = load(getSlot(0)).bitcast(e.getF64Type());
    Expr y = (load(getSlot(1)) ^ e.i64(e.i32(0), (step & subtractsBit) << 1))
                 .bitcast(e.getF64Type());
    Emitter::Values result = e.ifElse(
        step >= multipliesBit,
        [&] { return Emitter::Values{x.apply<arith::MulFOp>(y)}; },
        [&] { return Emitter::Values{x.apply<arith::AddFOp>(y)}; });
    store(getSlot(2), result.front());
    return Emitter::Values();
  });
  for (Value output : schedule.outputs)
    output.replaceAllUsesWith(
        load(e.i32(schedule.slots.at(output))).bitcast(e.getF64Type()));
  for (Operation *op : llvm::reverse(run))
    op->erase();
}

static SmallVector<Block *> findBlocksWithManySteps(gpu::GPUFuncOp kernel) {
  SmallVector<Block *> blocks;
  kernel.walk([&](Block *block) {
    if (size_t(llvm::count_if(llvm::make_pointer_range(*block), isStep)) >=
        minRunLength)
      blocks.push_back(block);
  });
  return blocks;
}

void rollDoubleOps(gpu::GPUFuncOp kernel) {
  if (findBlocksWithManySteps(kernel).empty())
    return;
  // No later pass can see that a step is dead or a repeat.
  kernel.getBody().walk<WalkOrder::PostOrder, ReverseIterator>(
      [](Operation *op) {
        if (isOpTriviallyDead(op))
          op->erase();
      });
  IRRewriter rewriter(kernel.getContext());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, kernel);

  SymbolTable symbols(kernel->getParentOp());
  SmallVector<Run> runs;
  for (Block *block : findBlocksWithManySteps(kernel))
    runs.append(gatherRuns(*block));
  uint32_t numSlots = 0;
  for (const Run &run : runs)
    numSlots = std::max(numSlots, Schedule(run).numSlots);
  if (runs.empty())
    return;
  Value words = kernel.addPrivateAttribution(
      getPrivateWords(kernel.getContext(), 2 * numSlots), kernel.getLoc());
  // Replacing one run changes the inputs of the next.
  for (const Run &run : runs)
    replaceRun(run, Schedule(run), words, symbols);
}

} // namespace vyre::floats
