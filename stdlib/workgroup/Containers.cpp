//===- Containers.cpp - The containers' calls, as ops ---------------------===//

#include "vyre/Blocks/Containers.h"
#include "Expansions.h"

namespace vyre::workgroup {

using namespace dsl;

namespace {
/// An op's operands: the container's memory first.
struct Operands {
  explicit Operands(Expansion &e) : values(e.getOperands()) {}

  Buffer<U32> words(unsigned position) const {
    return Buffer<U32>(values[position]);
  }
  U32 number(unsigned position) const {
    return U32::fromValue(values[position]);
  }
  template <typename Collection>
  Collection open() const {
    return Collection(values[0], words(1));
  }
  HashMap openMap() const { return {words(0), words(1)}; }

  std::vector<Value> values;
};
} // namespace

static void replace(Expansion &e, const auto &...results) {
  e.replaceValues({results.toValue()...});
}

template <typename Collection>
static void push(Expansion &e) {
  Operands x(e);
  replace(e, x.open<Collection>().pushAny(x.values[2]));
}

template <typename Collection>
static void pop(Expansion &e) {
  Popped<Value> popped = Operands(e).open<Collection>().popAny();
  e.replaceValues({popped.item, popped.isFound.toValue()});
}

void expandStackPush(Expansion &e) { push<AnyStack>(e); }
void expandStackPop(Expansion &e) { pop<AnyStack>(e); }
void expandQueuePush(Expansion &e) { push<AnyQueue>(e); }
void expandQueuePop(Expansion &e) { pop<AnyQueue>(e); }

void expandPriorityPush(Expansion &e) {
  Operands x(e);
  replace(e, x.open<AnyPriorityQueue>().pushAny(x.values[2], x.number(3)));
}

void expandPriorityPop(Expansion &e) {
  auto [item, isFound, priority] =
      Operands(e).open<AnyPriorityQueue>().popAny();
  e.replaceValues({item, priority.toValue(), isFound.toValue()});
}

void expandAllocate(Expansion &e) {
  Operands x(e);
  replace(e, x.open<AnyArena>().allocate(x.number(2)));
}

void expandInsert(Expansion &e) {
  Operands x(e);
  auto [slot, isNew] = x.openMap().insert(x.number(2));
  replace(e, slot, isNew);
}

void expandFindKey(Expansion &e) {
  Operands x(e);
  replace(e, x.openMap().find(x.number(2)));
}

void expandErase(Expansion &e) {
  Operands x(e);
  replace(e, x.openMap().erase(x.number(2)));
}

void expandIntern(Expansion &e) {
  Operands x(e);
  auto [slot, isNew] =
      StringInterner(x.words(0), Bytes(x.values[1]), x.words(2))
          .intern(x.number(3));
  replace(e, slot, isNew);
}

void expandStep(Expansion &e) {
  Operands x(e);
  auto [from, to, isTaken] =
      StateMachine(x.words(0), x.words(1), x.number(2)).step(x.number(3));
  replace(e, from, to, isTaken);
}

void expandFindRoot(Expansion &e) {
  Operands x(e);
  replace(e, UnionFind(x.words(0)).find(x.number(1)));
}

void expandUnite(Expansion &e) {
  Operands x(e);
  replace(e, UnionFind(x.words(0)).unite(x.number(1), x.number(2)));
}

} // namespace vyre::workgroup
