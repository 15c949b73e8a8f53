//===- BracketTree.cpp - Finding an open in a logarithmic walk ------------===//

#include "BracketTree.h"

namespace vyre::tree {

Type Segment::getType(Type total) {
  return Type::structure("closes, opens, total",
                         std::array{U32::getType(), U32::getType(), total});
}

Segment Segment::fromValue(Value segment) {
  return {U32::fromValue(emit::extract(segment, 0)),
          U32::fromValue(emit::extract(segment, 1)), emit::extract(segment, 2)};
}

Value Segment::toValue() const {
  return emit::pack(getType(total.getType()),
                    std::array{closes.toValue(), opens.toValue(), total});
}

static Segment join(const Monoid &monoid, const Segment &left,
                    const Segment &right) {
  U32 pairs = min(left.opens, right.closes);
  return {left.closes + right.closes - pairs, left.opens + right.opens - pairs,
          monoid.combine(left.total, right.total)};
}

/// Passing this many segments one by one is quicker than a dispatch to join
/// them.
static constexpr uint32_t maxRoots = 8;

/// The levels at which each dispatch of `complete` starts to build upwards. A
/// buffer has fewer than 2^30 nodes, and a leaf has `fanout` of them.
static std::vector<uint32_t> listBases(uint32_t fanout) {
  std::vector<uint32_t> bases;
  uint32_t height = std::countr_zero(fanout);
  for (uint32_t base = 0; base + height < 30; base += height)
    bases.push_back(base);
  return bases;
}

BracketTree::BracketTree(Value buffer, uint32_t fanout) : memory(buffer) {
  for (uint32_t base : listBases(fanout))
    top += select((lengthOf(buffer) / 2 >> base) > maxRoots,
                  U32(std::countr_zero(fanout)), 0);
}

/// In workgroup memory the tree is stored level by level, which spreads a level
/// over the banks. In a buffer it is stored in in-order, which needs no padding
/// to a power of two.
U32 BracketTree::locate(U32 begin, U32 level) const {
  return width ? (width + begin) >> level : 2 * begin + (U32(1) << level) - 1;
}

Segment BracketTree::get(U32 begin, U32 level) const {
  return Segment::fromValue(loadAny(memory, locate(begin, level)));
}

void BracketTree::set(U32 begin, U32 level, const Segment &segment) const {
  storeAny(memory, locate(begin, level), segment.toValue());
}

BracketTree BracketTree::build(Kernel &k, const Monoid &monoid,
                               const Segment &leaf) {
  uint32_t width = k.getNumInvocations();
  BracketTree tree(emit::array(Segment::getType(monoid.type), 2 * width,
                               Space::Workgroup, /*isZeroed=*/false),
                   width, std::countr_zero(width));
  U32 me = k.localIndex();
  tree.set(me, 0, leaf);
  k.barrier(Ordered::Workgroup);
  For(0, std::countr_zero(width), [&](U32 below) {
    U32 begin = me * 2 << below;
    If(begin < width, [&] {
      tree.set(begin, below + 1,
               join(monoid, tree.get(begin, below),
                    tree.get(begin + (U32(1) << below), below)));
    });
    k.barrier(Ordered::Workgroup);
  });
  return tree;
}

void BracketTree::complete(Program &p, const Monoid &monoid, AnyArray &buffer,
                           uint32_t fanout) {
  for (uint32_t base : listBases(fanout)) {
    auto raise = [&](Kernel &k) {
      BracketTree whole(buffer.writeAny(), fanout);
      U32 me = k.localIndex(), first = k.workgroupId() * fanout;
      // No search reads a segment that runs past the last leaf.
      U32 last = (lengthOf(buffer.writeAny()) / 2 >> base) - 1;
      BracketTree part =
          build(k, monoid, whole.get(min(first + me, last) << base, base));
      If(me != 0, [&] {
        U32 level = trailingZeros(me) + 1, begin = me & (me - 1);
        whole.set((first + begin) << base, base + level,
                  part.get(begin, level));
      });
    };
    U64 count = buffer.capacity() / 2 >> base;
    p.launch({"brackets_raise", {fanout}},
             select(count > maxRoots, divideCeil(count, fanout), 0), raise);
  }
}

Match BracketTree::findOpen(U32 end, U32 skip, Accumulator &between) const {
  Var<U32> place = end, pending = skip, level;
  auto tryToPass = [&](const emit::Body &ifItHasTheOpen) {
    U32 begin = place - (U32(1) << level);
    Segment segment = get(begin, level);
    If(segment.opens > pending, ifItHasTheOpen).Else([&] {
      pending += segment.closes - segment.opens;
      between.prepend(segment.total);
      place = begin;
    });
  };
  While([&] { return place != 0; },
        [&] {
          level = min(trailingZeros(place.get()), top);
          tryToPass([] { Break(); });
        });
  Bool isFound = place != 0;
  While([&] { return isFound && level != 0; },
        [&] {
          level -= 1;
          tryToPass([] {});
        });
  return {isFound, place - 1, pending};
}

void BracketTree::ifUnmatched(U32 leaf, Accumulator &after,
                              const std::function<void(U32)> &visit) const {
  Var<U32> place = leaf + 1, above;
  While([&] { return place != width; },
        [&] {
          U32 level = trailingZeros(place.get());
          Segment segment = get(place, level);
          If(segment.closes > above, [] { Break(); });
          above += segment.opens - segment.closes;
          after.append(segment.total);
          place += U32(1) << level;
        });
  If(place == width, [&] { visit(above); });
}

} // namespace vyre::tree
