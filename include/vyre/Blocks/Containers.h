//===- Containers.h - Structures that a workgroup keeps ---------*- C++ -*-===//
//
// These are also the ops vyre.workgroup.*, whose reference has their contracts.
// Each is a view of some memory, and is empty when its state is zeroed. Any
// number of invocations may make the same call at once, unless it says
// otherwise; different calls need a barrier between them.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BLOCKS_CONTAINERS_H
#define VYRE_BLOCKS_CONTAINERS_H

#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Status.h"

namespace vyre::dsl {

/// What a pop gives: zeros, if there was nothing.
template <typename T>
struct Popped {
  T item;
  Bool isFound;
  /// Of a priority queue's item.
  U32 priority = 0;
};

/// Items of a type that is known only when the builder runs, and their number,
/// which is the first word of `state`.
class AnyCollection {
public:
  U32 size() const { return min(state.atomicLoad(0), capacity); }

protected:
  AnyCollection(Value items, Buffer<U32> state, U32 capacity)
      : items(items), state(state), capacity(capacity) {}

  /// These add or remove one item at the end, and give its position; or
  /// `nowhere` if the collection is full or empty.
  U32 grow() const;
  U32 shrink() const;

  Value items;
  Buffer<U32> state;
  U32 capacity;
};

class AnyStack : public AnyCollection {
public:
  AnyStack(Value items, Buffer<U32> state);
  static uint32_t getStateLength(uint32_t) { return 1; }

  Bool pushAny(Value item) const;
  Popped<Value> popAny() const;
};

class AnyQueue : public AnyCollection {
public:
  AnyQueue(Value items, Buffer<U32> state);
  static uint32_t getStateLength(uint32_t) { return 2; }

  Bool pushAny(Value item) const;
  Popped<Value> popAny() const;
};

class AnyPriorityQueue : public AnyCollection {
public:
  AnyPriorityQueue(Value items, Buffer<U32> state);
  static uint32_t getStateLength(uint32_t capacity) { return 2 * capacity; }

  Bool pushAny(Value item, U32 priority) const;
  /// Takes an item of the least priority. One invocation at a time.
  Popped<Value> popAny() const;

private:
  void setLeaf(U32 slot, U32 key) const;
};

class AnyArena : public AnyCollection {
public:
  AnyArena(Value items, Buffer<U32> state);
  static uint32_t getStateLength(uint32_t) { return 1; }

  /// The index of the first of `count` new items, or `nowhere`.
  U32 allocate(U32 count = 1) const;
};

/// A collection of `T` in workgroup memory of its own.
template <typename Collection, Data T>
struct CollectionOf : Collection {
  CollectionOf(Kernel &k, uint32_t capacity)
      : Collection{k.shared<T>(capacity, uninit).toValue(),
                   k.shared<U32>(Collection::getStateLength(capacity))} {}

  Buffer<T> getItems() const { return Buffer<T>(this->items); }
  /// False if it is full. A priority queue takes the priority too.
  Bool push(const T &item, const auto &...priority) const {
    return this->pushAny(item.toValue(), priority...);
  }
  Popped<T> pop() const {
    auto [item, isFound, priority] = this->popAny();
    return {T::fromValue(item), isFound, priority};
  }
};

template <Data T>
using Stack = CollectionOf<AnyStack, T>;
template <Data T>
using Queue = CollectionOf<AnyQueue, T>;
template <Data T>
using PriorityQueue = CollectionOf<AnyPriorityQueue, T>;
template <Data T>
using Arena = CollectionOf<AnyArena, T>;

struct Insertion {
  /// `nowhere` if there was no room.
  U32 slot;
  /// True for just one of the invocations that add the same thing.
  Bool isNew;
};

/// Gives each key a slot, under which the caller keeps its values.
class HashMap {
public:
  HashMap(Buffer<U32> keys, Buffer<U32> present);
  /// A map in workgroup memory. Its slots are 0 to `capacity`, and the last is
  /// reserved for the key 0.
  HashMap(Kernel &k, uint32_t capacity)
      : HashMap{k.shared<U32>(capacity + 1), k.shared<U32>(capacity / 32 + 1)} {
  }

  Insertion insert(U32 key) const;
  /// The slot, or `nowhere`.
  U32 find(U32 key) const;
  /// Whether this call removed it.
  Bool erase(U32 key) const;

private:
  U32 probe(U32 key, bool claims) const;

  Buffer<U32> keys, present;
  U32 numSlots;
};

/// Gives equal strings one slot. String `i` is range `i` of `offsets`.
class StringInterner {
public:
  StringInterner(Buffer<U32> table, Bytes text, Input<U32> offsets)
      : table(table), text(text), offsets(offsets) {}

  Insertion intern(U32 string) const;
  /// The least index of a string that was given this slot, or `nowhere`.
  U32 getString(U32 slot) const { return table.atomicLoad(slot) - 1; }

private:
  Bool areEqual(const Range &a, const Range &b) const;

  Buffer<U32> table;
  Bytes text;
  Input<U32> offsets;
};

class StateMachine {
public:
  /// `transitions` has a row of `numEvents` next states for each state.
  StateMachine(Buffer<U32> state, Input<U32> transitions, U32 numEvents)
      : state(state), transitions(transitions), numEvents(numEvents) {}

  struct Step {
    U32 from, to;
    Bool isTaken;
  };
  Step step(U32 event) const;

private:
  Buffer<U32> state;
  Input<U32> transitions;
  U32 numEvents;
};

/// Disjoint sets, united by rank, with a word for each element. Its calls may
/// be mixed freely.
class UnionFind {
public:
  explicit UnionFind(Buffer<U32> words) : words(words) {}
  UnionFind(Kernel &k, uint32_t capacity) : words(k.shared<U32>(capacity)) {}

  /// `nowhere` for an element out of range.
  U32 find(U32 element) const;
  /// Whether this call joined two sets.
  Bool unite(U32 a, U32 b) const;

  // The rest is for callers that choose the order of unions themselves.
  struct Root {
    U32 element, rank;
    VYRE_FIELDS(Root, element, rank)
  };
  struct Merger {
    /// The lower root wins a tie.
    static Merger byRank(const Root &a, const Root &b);

    Root winner;
    U32 loser;
    VYRE_FIELDS(Merger, winner, loser)
  };

  /// Walks up from `element`, loading each element's word with `read`. If
  /// `read` gives 0, that element is taken for the root.
  static Root findRoot(U32 element, const std::function<U32(U32)> &read);
  /// No other union may touch these two sets meanwhile.
  void apply(const Merger &merger) const;

private:
  Root findRoot(U32 element) const;

  Buffer<U32> words;
};

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_CONTAINERS_H
