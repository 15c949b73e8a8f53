//===- RemoveZeroing.cpp - Zeros that cannot be seen ----------------------===//

#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Optimizer/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

namespace vyre {
#define GEN_PASS_DEF_REMOVEZEROINGPASS
#include "vyre/Optimizer/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

/// A narrower element is stored by updating its word, which reads the rest.
static bool isStoredWhole(Value memory) {
  return getElementSize(memory.getType()) % 4 == 0;
}

//===----------------------------------------------------------------------===//
// Arrays
//===----------------------------------------------------------------------===//

/// The elements that a store outside any branch is sure to set: at a constant
/// index, or at a constant from each invocation's own.
static std::optional<std::pair<uint64_t, uint64_t>>
findStoredRange(StoreOp store, KernelOp kernel, Space space) {
  Value index = store.getIndex();
  APInt first(32, 0);
  uint64_t count = store.getValues().size();
  if (matchPattern(index, m_ConstantInt(&first)))
    return {{first.getZExtValue(), first.getZExtValue() + count}};
  if (auto sum = index.getDefiningOp<arith::AddIOp>();
      sum && matchPattern(sum.getRhs(), m_ConstantInt(&first)))
    index = sum.getLhs();
  if (space != Space::Workgroup)
    return std::nullopt;
  auto id = index.getDefiningOp<LocalIdOp>();
  if (id)
    count += kernel.getWorkgroupSize()[unsigned(id.getDimension())] - 1;
  else if (index.getDefiningOp<LocalIndexOp>())
    count += kernel.getNumInvocations() - 1;
  else
    return std::nullopt;
  return {{first.getZExtValue(), first.getZExtValue() + count}};
}

static bool hasBarrierBetween(Operation *first, Operation *last) {
  return std::any_of(first->getIterator(), last->getIterator(),
                     [](Operation &op) {
                       auto barrier = dyn_cast<BarrierOp>(op);
                       return barrier && barrier.orders(MemoryKind::Workgroup);
                     });
}

static bool isOverwritten(ArrayOp array, KernelOp kernel) {
  Block *block = array->getBlock();
  Space space = array.getType().getSpace();
  // Inside a branch or a loop, only some invocations may run the stores.
  if (space == Space::Workgroup && block != &kernel.front())
    return false;
  Operation *firstRead = &block->back();
  for (Operation *user : array->getUsers())
    if (Operation *outer = block->findAncestorOpInBlock(*user);
        !isa<StoreOp, LengthOp>(user) && outer->isBeforeInBlock(firstRead))
      firstRead = outer;

  SmallVector<std::pair<uint64_t, uint64_t>> ranges;
  Operation *lastStore = array;
  for (Operation *user : array->getUsers()) {
    auto store = dyn_cast<StoreOp>(user);
    if (!store || user->getBlock() != block ||
        !user->isBeforeInBlock(firstRead))
      continue;
    if (auto range = findStoredRange(store, kernel, space)) {
      ranges.push_back(*range);
      lastStore = lastStore->isBeforeInBlock(user) ? user : lastStore;
    }
  }
  llvm::sort(ranges);
  uint64_t covered = 0;
  for (auto [begin, end] : ranges)
    covered = begin <= covered ? std::max(covered, end) : covered;
  return covered >= array.getType().getLength() &&
         (space == Space::Private || hasBarrierBetween(lastStore, firstRead));
}

//===----------------------------------------------------------------------===//
// Allocations
//===----------------------------------------------------------------------===//

/// The constant by which `quotient` is `whole` divided, or 0.
static uint64_t matchQuotient(Value quotient, Value whole) {
  APInt by;
  if (matchPattern(quotient,
                   m_Op<DivUOp>(matchers::m_Val(whole), m_ConstantInt(&by))))
    return by.getZExtValue();
  if (matchPattern(quotient,
                   m_Op<ShrUOp>(matchers::m_Val(whole), m_ConstantInt(&by))))
    return uint64_t(1) << by.urem(64);
  return 0;
}

static bool isRemainder(Value value, Value whole, uint64_t divisor) {
  APInt by;
  if (matchPattern(value,
                   m_Op<RemUOp>(matchers::m_Val(whole), m_ConstantInt(&by))))
    return by == divisor;
  return matchPattern(value, m_Op<arith::AndIOp>(matchers::m_Val(whole),
                                                 m_ConstantInt(&by))) &&
         by.isMask() && by + 1 == divisor;
}

/// The constant by which `grid` is `capacity` divided and rounded up, or 0.
/// This is how both `vyre-totalize` and the builder write that.
static uint64_t findDivisor(Value grid, Value capacity) {
  using matchers::m_Any;
  Value rest, exact, inexact;
  if (!matchPattern(grid, m_Op<arith::SelectOp>(
                              m_Op<arith::CmpIOp>(m_Any(&rest), m_Zero()),
                              m_Any(&exact),
                              m_Op<arith::AddIOp>(m_Any(&inexact), m_One()))))
    return 0;
  auto test =
      grid.getDefiningOp()->getOperand(0).getDefiningOp<arith::CmpIOp>();
  uint64_t divisor = matchQuotient(exact, capacity);
  return test.getPredicate() == arith::CmpIPredicate::eq && inexact == exact &&
                 isRemainder(rest, capacity, divisor)
             ? divisor
             : 0;
}

static bool isStoredByEachInvocation(BlockArgument output) {
  bool isStored = false;
  for (Operation *user : output.getUsers()) {
    auto store = dyn_cast<StoreOp>(user);
    if (!store && !isa<LengthOp>(user))
      return false;
    auto id = store ? store.getIndex().getDefiningOp<GlobalIdOp>() : nullptr;
    isStored |= id && id.getDimension() == Dimension::X &&
                user->getBlock() == output.getOwner();
  }
  return isStored;
}

static bool isOverwritten(AllocOp alloc, OpOperand &use, SymbolTable &symbols) {
  auto dispatch = dyn_cast<DispatchOp>(use.getOwner());
  if (!dispatch)
    return isa<CapacityOp>(use.getOwner());
  auto kernel = symbols.lookup<KernelOp>(dispatch.getKernel());
  if (!kernel || !dispatch.getTiedResult(use) || dispatch.getCount() ||
      dispatch.getIndirect() || dispatch.getGrid().size() != 1)
    return false;
  unsigned position =
      use.getOperandNumber() - dispatch.getArguments().getBeginOperandIndex();
  uint64_t divisor = findDivisor(dispatch.getGrid()[0], alloc.getCapacity());
  return divisor != 0 && divisor <= uint64_t(kernel.getWorkgroupSize()[0]) &&
         !kernel.getArgAttr(position, VyreDialect::lengthFromAttrName) &&
         isStoredByEachInvocation(kernel.getArgument(position));
}

namespace {
struct RemoveZeroing : vyre::impl::RemoveZeroingPassBase<RemoveZeroing> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      kernel.walk([&](ArrayOp array) {
        if (!array.getUninit() && isStoredWhole(array) &&
            isOverwritten(array, kernel))
          array.setUninit(true);
      });
    for (ProgramOp program : getOperation().getOps<ProgramOp>())
      program.walk([&](AllocOp alloc) {
        if (isStoredWhole(alloc) &&
            llvm::all_of(alloc->getUses(), [&](OpOperand &use) {
              return isOverwritten(alloc, use, symbols);
            }))
          alloc.setUninit(true);
      });
  }
};
} // namespace
