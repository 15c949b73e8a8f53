//===- Chains.cpp - Combining along linked lists --------------------------===//

#include "vyre/Blocks/Chains.h"
#include "vyre/Blocks/Ranges.h"

namespace vyre::dsl {

/// A round of pointer jumping multiplies the distance that a link spans by
/// this.
static constexpr uint32_t growth = 4;

static void jump(Kernel &k, const Monoid &monoid, Value links, Value longer) {
  U32 index = k.globalId(), count = lengthOf(links);
  If(index >= count, [] { Return(); });
  Value link = emit::var(loadAny(links, index));
  For(1, growth, [&](U32) {
    Link mine = Link::fromValue(emit::get(link));
    If(mine.next >= count, [] { Break(); });
    Link next = Link::fromValue(loadAny(links, mine.next));
    emit::set(link, mine.absorb(monoid, next).toValue());
  });
  storeAny(longer, index, emit::get(link));
}

AnyArray foldChains(Program &p, const AnyArray &links, const Monoid &monoid) {
  constexpr uint32_t workgroupSize = 256;
  U64 count = links.capacity();

  AnyArray folded = links;
  p.repeat(countLevels(count, growth), {.carry = {folded}}, [&](U64) {
    AnyArray longer =
        p.allocAny(links.getElementType(), count, /*isZeroed=*/false);
    p.launch({"chains_jump", {workgroupSize}}, divideCeil(count, workgroupSize),
             [&](Kernel &k) {
               jump(k, monoid, folded.readAny(), longer.writeAny());
             });
    folded = longer;
  });
  return folded;
}

} // namespace vyre::dsl
