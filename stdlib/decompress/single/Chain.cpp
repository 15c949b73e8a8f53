//===- Chain.cpp - Finding the true segments, and their places ------------===//

#include "Segments.h"
#include "vyre/Blocks/Device.h"

namespace vyre::decompress {

namespace {
/// What some segments in a row add up to. The fields are as in an Ending.
struct Totals {
  static Totals getIdentity() { return {0, 0, nowhere}; }
  static Totals join(const Totals &x, const Totals &y) {
    U32 extended =
        select(x.history == nowhere, nowhere,
               min(addSaturating(x.history, y.length), deflateWindow));
    return {addSaturating(x.length, y.length), x.numMembers + y.numMembers,
            select(y.history == nowhere, extended, y.history)};
  }

  U32 length, numMembers, history;
  VYRE_FIELDS(Totals, length, numMembers, history)
};
} // namespace

/// A flag for each segment but the first, set if the first leads to it. Each
/// round doubles the length of the jumps.
static Array<U32> markChain(Program &p, const Array<Ending> &endings) {
  U64 count = endings.capacity();
  Array<U32> jumps = p.alloc<U32>(count, uninit),
             isReached = p.alloc<U32>(count);
  p.launchEach("inflate_links", count, [&](Kernel &, U32 i) {
    Ending ending = endings.read()[i];
    jumps.write()[i] = select(ending.code == Joined, ending.place, i);
  });
  p.repeat(countLevels(count, 2), {.carry = {jumps, isReached}}, [&](U64) {
    Array<U32> longer = p.alloc<U32>(count, uninit);
    p.launchEach("inflate_jump", count, [&](Kernel &, U32 i) {
      U32 next = jumps.read()[i];
      If(i == 0 || isReached.write().atomicLoad(i) != 0,
         [&] { isReached.write().atomicStore(next, 1); });
      longer.write()[i] = jumps.read()[next];
    });
    jumps = longer;
  });
  return isReached;
}

Array<Plan> chainSegments(Expansion &e, const Array<Plan> &plans,
                          const Array<Ending> &endings) {
  Array<U32> isReached = markChain(e, endings);
  Array<Plan> chained = e.alloc<Plan>(plans.capacity(), uninit);
  auto isTrue = [&](U32 i) { return i == 0 || isReached.read()[i] != 0; };
  scanPieces(
      e, e.getTarget(), "inflate_place", plans.capacity(),
      Monoid::of<Totals>(Totals::getIdentity, Totals::join),
      [&](U32 i) {
        Ending own = endings.read()[i];
        return select(isTrue(i),
                      Totals{own.length, own.numMembers, own.history},
                      Totals::getIdentity())
            .toValue();
      },
      [&](Kernel &, U32 i, Value earlier) {
        Totals before = Totals::join({0, 0, plans.read()[0].history},
                                     Totals::fromValue(earlier));
        Plan plan = plans.read()[i];
        plan.cursor.offset = select(isTrue(i), plan.cursor.offset, nowhere);
        chained.write()[i] = Plan{plan.cursor, before.length, before.history,
                                  before.numMembers, plan.followsMember};
      });
  return chained;
}

} // namespace vyre::decompress
