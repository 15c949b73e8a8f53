//===- PrivateArrays.cpp - Where private arrays are kept ------------------===//

#include "PrivateArrays.h"
#include "vyre/Dialect/Layout.h"

using namespace mlir;
using namespace vyre;

static SmallVector<ArrayOp> findPrivateArrays(KernelOp kernel) {
  SmallVector<ArrayOp> arrays;
  kernel.walk([&](ArrayOp array) {
    if (array.getType().getSpace() == Space::Private)
      arrays.push_back(array);
  });
  return arrays;
}

static PrivateSlots shareSlots(KernelOp kernel, ArrayRef<ArrayOp> arrays) {
  // An op is numbered after those within it.
  DenseMap<Operation *, size_t> numbers;
  kernel.walk([&](Operation *op) { numbers.try_emplace(op, numbers.size()); });
  PrivateSlots slots;
  SmallVector<size_t> lastUses;
  for (ArrayOp array : arrays) {
    // An array starts afresh at its declaration. It is in use up to the end of
    // the last branch or loop of that block which mentions it.
    size_t first = numbers.at(array), last = first;
    for (Operation *user : array->getUsers())
      last = std::max(
          last, numbers.at(array->getBlock()->findAncestorOpInBlock(*user)));
    uint64_t size = getArrayBytes(array.getType());
    // The best free slot grows least, and then wastes least.
    auto getCost = [&](unsigned slot) {
      return std::tuple(lastUses[slot] >= first,
                        size - std::min(size, slots.bytes[slot]),
                        slots.bytes[slot]);
    };
    unsigned best = 0;
    for (unsigned slot = 1; slot < lastUses.size(); ++slot)
      best = getCost(slot) < getCost(best) ? slot : best;
    if (lastUses.empty() || lastUses[best] >= first) {
      best = lastUses.size();
      lastUses.emplace_back();
      slots.bytes.emplace_back();
    }
    lastUses[best] = last;
    slots.bytes[best] = std::max(slots.bytes[best], size);
    slots.slotOfArray[array] = best;
  }
  return slots;
}

PrivateSlots vyre::assignPrivateSlots(KernelOp kernel) {
  SmallVector<ArrayOp> arrays = findPrivateArrays(kernel);
  PrivateSlots slots;
  for (ArrayOp array : arrays) {
    slots.slotOfArray[array] = slots.bytes.size();
    slots.bytes.push_back(getArrayBytes(array.getType()));
  }
  return slots.getTotalBytes() <= maxPrivateBytes ? slots
                                                  : shareSlots(kernel, arrays);
}
