//===- HashTables.cpp - Maps and interners --------------------------------===//
//
// Both probe linearly, and claim a slot with one compare-exchange, so no
// invocation waits for another.
//
//===----------------------------------------------------------------------===//

#include "vyre/Blocks/Containers.h"

namespace vyre::dsl {

/// The first slot, from that of `hash` on, for which `fits`; or `nowhere`.
static U32 findSlot(U32 hash, U32 numSlots,
                    const std::function<Bool(U32)> &fits) {
  U32 home = mulHigh((hash ^ hash >> 16) * 0x9e3779b1, numSlots);
  Var<U32> found = nowhere;
  For(home, home + numSlots, [&](U32 unwrapped) {
    U32 slot = select(unwrapped < numSlots, unwrapped, unwrapped - numSlots);
    If(fits(slot), [&] {
      found = slot;
      Break();
    });
  });
  return found;
}

HashMap::HashMap(Buffer<U32> keys, Buffer<U32> present)
    : keys(keys), present(present),
      numSlots(min(keys.length(), 32 * min(present.length(), 1 << 26))) {}

/// The key's slot, or else the free slot that an insertion would give it.
U32 HashMap::probe(U32 key, bool claims) const {
  Var<U32> found = numSlots - 1;
  If(key != 0, [&] {
    found = findSlot(key, max(numSlots, 1) - 1, [&](U32 slot) {
      U32 held =
          claims ? keys.compareExchange(slot, 0, key) : keys.atomicLoad(slot);
      return held == 0 || held == key;
    });
  });
  return found;
}

Insertion HashMap::insert(U32 key) const {
  U32 slot = probe(key, /*claims=*/true), bit = U32(1) << slot;
  return {slot,
          slot != nowhere && (present.atomicOr(slot / 32, bit) & bit) == 0};
}

U32 HashMap::find(U32 key) const {
  U32 slot = probe(key, /*claims=*/false);
  return select((present.atomicLoad(slot / 32) >> slot & 1) != 0, slot,
                nowhere);
}

Bool HashMap::erase(U32 key) const {
  U32 slot = probe(key, /*claims=*/false), bit = U32(1) << slot;
  return (present.atomicAnd(slot / 32, ~bit) & bit) != 0;
}

Bool StringInterner::areEqual(const Range &a, const Range &b) const {
  Var<Bool> isEqual = a.length == b.length;
  For(0, select(isEqual, a.length, 0), [&](U32 i) {
    If(text[a.start + i] != text[b.start + i], [&] {
      isEqual = false;
      Break();
    });
  });
  return isEqual;
}

// A slot holds one more than the index of a string, so that 0 is free.
Insertion StringInterner::intern(U32 string) const {
  auto read = [&](U32 index) {
    return Range::read(offsets, index, text.length());
  };
  Range mine = read(string);
  Var<U32> hash = mine.length;
  For(0, mine.length,
      [&](U32 i) { hash = (hash ^ U32(text[mine.start + i])) * 0x01000193; });
  Var<Bool> isNew;
  U32 numSlots =
      select(string < countRanges(offsets.length()), table.length(), 0);
  U32 slot = findSlot(hash, numSlots, [&](U32 candidate) {
    U32 held = table.compareExchange(candidate, 0, string + 1);
    isNew = held == 0;
    return held == 0 || areEqual(mine, read(held - 1));
  });
  table.atomicMin(slot, string + 1);
  return {slot, isNew};
}

} // namespace vyre::dsl
