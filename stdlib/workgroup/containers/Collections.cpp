//===- Collections.cpp - Stacks, queues and arenas ------------------------===//

#include "vyre/Blocks/Containers.h"

namespace vyre::dsl {

/// A state that is too short makes a collection that is always full.
static U32 getCapacity(Value items, Input<U32> state, uint32_t stateLength) {
  U32 length = lengthOf(items);
  return select(state.length() >= stateLength, length, 0);
}

// A call that fails undoes its change to the size. Until it has, the size is
// out of range, so every concurrent call fails too.
U32 AnyCollection::grow() const {
  U32 size = state.atomicAdd(0, 1);
  If(size >= capacity, [&] { state.atomicAdd(0, -1); });
  return select(size < capacity, size, nowhere);
}

U32 AnyCollection::shrink() const {
  U32 last = state.atomicAdd(0, -1) - 1;
  If(last >= capacity, [&] { state.atomicAdd(0, 1); });
  return select(last < capacity, last, nowhere);
}

AnyStack::AnyStack(Value items, Buffer<U32> state)
    : AnyCollection(items, state, getCapacity(items, state, 1)) {}

Bool AnyStack::pushAny(Value item) const {
  U32 slot = grow();
  storeAny(items, slot, item);
  return slot != nowhere;
}

Popped<Value> AnyStack::popAny() const {
  U32 slot = shrink();
  return {loadAny(items, slot), slot != nowhere};
}

/// The word of a queue's state that says where its ring starts.
static constexpr uint32_t front = 1;

AnyQueue::AnyQueue(Value items, Buffer<U32> state)
    : AnyCollection(items, state, getCapacity(items, state, 2)) {}

Bool AnyQueue::pushAny(Value item) const {
  U32 position = grow();
  If(position != nowhere, [&] {
    storeAny(items, (state.atomicLoad(front) + position) % capacity, item);
  });
  return position != nowhere;
}

Popped<Value> AnyQueue::popAny() const {
  Var<U32> slot = nowhere;
  If(shrink() != nowhere, [&] {
    slot = state.atomicAdd(front, 1) % capacity;
    // Keep `front` small: if it wrapped at 2^32, its remainder would jump.
    If(slot == capacity - 1, [&] { state.atomicAdd(front, -capacity); });
  });
  return {loadAny(items, slot), slot != nowhere};
}

// The items are in no order. From word 1 on, the state is a binary tree with a
// leaf for each slot, and each node has the greatest key below it. A key is an
// inverted priority. Unlike a heap, that takes any number of pushes at once.
AnyPriorityQueue::AnyPriorityQueue(Value items, Buffer<U32> state)
    : AnyCollection(items, state, min(lengthOf(items), state.length() / 2)) {}

Bool AnyPriorityQueue::pushAny(Value item, U32 priority) const {
  U32 slot = grow();
  storeAny(items, slot, item);
  Var<U32> node = select(slot != nowhere, capacity + slot, 0);
  While([&] { return node != 0; },
        [&] {
          state.atomicMax(node, ~priority);
          node /= 2;
        });
  return slot != nowhere;
}

void AnyPriorityQueue::setLeaf(U32 slot, U32 key) const {
  Var<U32> node = capacity + slot;
  state[node] = key;
  While([&] { return node > 1; },
        [&] {
          node /= 2;
          auto [left, right] = state.load<2>(2 * node.get());
          state[node] = max(left, right);
        });
}

Popped<Value> AnyPriorityQueue::popAny() const {
  U32 last = shrink(), key = state[1];
  Value item = emit::var(emit::zero(items.getType().getElementType()));
  If(last != nowhere, [&] {
    Var<U32> node = 1;
    While([&] { return node < capacity; },
          [&] { node = 2 * node.get() + U32(state[2 * node.get()] != key); });
    // Empty leaves have the key 0 too, so the descent may have found one. But
    // then all items have the same priority, and the last will do.
    U32 slot = select(key == 0, last, node - capacity);
    emit::set(item, loadAny(items, slot));
    storeAny(items, slot, loadAny(items, last));
    setLeaf(slot, state[capacity + last]);
    setLeaf(last, 0);
  });
  return {emit::get(item), last != nowhere, select(last != nowhere, ~key, 0)};
}

AnyArena::AnyArena(Value items, Buffer<U32> state)
    : AnyCollection(items, state, getCapacity(items, state, 1)) {}

// This uses compare-exchange. Adding first and undoing it on failure could make
// a concurrent small request fail although it fits.
U32 AnyArena::allocate(U32 count) const {
  Var<U32> first = size();
  Loop([&] {
    If(count > capacity - min(capacity, first), [&] {
      first = nowhere;
      Break();
    });
    U32 found = state.compareExchange(0, first, first + count);
    If(found == first, [] { Break(); });
    first = found;
  });
  return first;
}

} // namespace vyre::dsl
