//===- Brackets.cpp - The ops that are scans of a tree --------------------===//

#include "Expansions.h"
#include "TreeScan.h"
#include "vyre/Blocks/Status.h"

namespace vyre::tree {

using TreeScan = decltype(scanUp);

//===----------------------------------------------------------------------===//
// Any monoid
//===----------------------------------------------------------------------===//

static void scanValues(Expansion &e, TreeScan &scan) {
  AnyArray values = e.input("values");
  Array<U32> kinds = e.input<U32>("kinds");
  e.require(values.capacity() == kinds.capacity(),
            "a scan of a tree needs one kind for each value");
  Type type = values.getElementType();
  std::vector<AnyArray> inputs = {values, kinds};
  AnyArray results = e.allocLike(type, inputs, /*isZeroed=*/false);
  auto load = [&](U32 index) {
    return Node{kinds.read()[index], loadAny(values.readAny(), index)};
  };
  auto store = [&](U32 index, const Node &result) {
    storeAny(results.writeAny(), index, result.value);
  };
  e.replaceWith(scan(e, e.getTarget(), {inputs, load, {&results}, store},
                     Monoid::take(e, type)));
}

void expandScanUp(Expansion &e) { scanValues(e, scanUp); }

void expandScanDown(Expansion &e) { scanValues(e, scanDown); }

//===----------------------------------------------------------------------===//
// Boxes
//===----------------------------------------------------------------------===//

namespace {
struct BoxNode {
  U32 kind;
  F32x4 box;
  VYRE_FIELDS(BoxNode, kind, box)
};

/// A box's edges as integers, ordered so that combining boxes takes the minimum
/// of each. That is one instruction, where a minimum of floats that is exact on
/// every device is several.
struct Ranks {
  U32 left, top, right, bottom;
  VYRE_FIELDS(Ranks, left, top, right, bottom)
};
} // namespace

static constexpr uint32_t signBit = 1U << 31, numNegativeNaNs = 0x7fffff;

/// Counts up from -inf, or down from +inf, with the NaNs last.
static U32 rank(F32 x, bool isDescending) {
  U32 bits = bitCast<U32>(x) ^ (isDescending ? signBit : 0);
  return (bits ^ select(bits >= signBit, ~U32(0), signBit)) - numNegativeNaNs;
}

static F32 unrank(U32 rank, bool isDescending) {
  U32 bits = rank + numNegativeNaNs;
  return bitCast<F32>(bits ^ select(bits >= signBit, U32(signBit), ~U32(0)) ^
                      (isDescending ? signBit : 0));
}

static Monoid getLeastRanks() {
  return Monoid::of<Ranks>(
      [] { return Ranks{UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}; },
      [](Ranks x, Ranks y) {
        return Ranks{min(x.left, y.left), min(x.top, y.top),
                     min(x.right, y.right), min(x.bottom, y.bottom)};
      });
}

/// In a union the outermost edge wins, and in an intersection the innermost.
static void scanBoxes(Expansion &e, bool isUnion) {
  Array<BoxNode> nodes = e.input<BoxNode>("nodes");
  Array<F32x4> boxes = e.allocLike<F32x4>(nodes, uninit);
  auto load = [&](U32 index) {
    auto [kind, box] = nodes.read()[index];
    Ranks ranks = {rank(box[0], !isUnion), rank(box[1], !isUnion),
                   rank(box[2], isUnion), rank(box[3], isUnion)};
    return Node{kind, ranks.toValue()};
  };
  auto store = [&](U32 index, const Node &result) {
    Ranks ranks = Ranks::fromValue(result.value);
    boxes.write()[index] =
        F32x4{{unrank(ranks.left, !isUnion), unrank(ranks.top, !isUnion),
               unrank(ranks.right, isUnion), unrank(ranks.bottom, isUnion)}};
  };
  TreeScan &scan = isUnion ? scanUp : scanDown;
  e.replaceWith(scan(e, e.getTarget(), {{nodes}, load, {&boxes}, store},
                     getLeastRanks()));
}

void expandBoxUnion(Expansion &e) { scanBoxes(e, /*isUnion=*/true); }

void expandBoxIntersection(Expansion &e) { scanBoxes(e, /*isUnion=*/false); }

//===----------------------------------------------------------------------===//
// Matching
//===----------------------------------------------------------------------===//

namespace {
/// The last two nodes of a path from a root. Either may be `nowhere`.
struct PathEnd {
  U32 parent, node;
  VYRE_FIELDS(PathEnd, parent, node)
};
} // namespace

static Monoid getPathEnds() {
  return Monoid::of<PathEnd>(
      [] { return PathEnd{nowhere, nowhere}; },
      [](PathEnd x, PathEnd y) {
        PathEnd both = {select(y.parent == nowhere, x.node, y.parent), y.node};
        return select(y.node == nowhere, x, both);
      });
}

void expandMatchBrackets(Expansion &e) {
  constexpr uint32_t workgroupSize = 256;
  Array<U32> kinds = e.input<U32>("kinds");
  Array<U32> partners = e.allocLike<U32>(kinds, uninit),
             parents = e.allocLike<U32>(kinds, uninit);
  e.launch({"brackets_clear", {workgroupSize}},
           divideCeil(partners.capacity(), workgroupSize),
           [&](Kernel &k) { partners.write()[k.globalId()] = nowhere; });

  auto load = [&](U32 index) {
    return Node{kinds.read()[index], PathEnd{nowhere, index}.toValue()};
  };
  auto store = [&](U32 index, const Node &result) {
    PathEnd path = PathEnd::fromValue(result.value);
    parents.write()[index] = path.parent;
    If(result.kind == Close, [&] {
      partners.write()[index] = path.node;
      partners.write()[path.node] = index;
    });
  };
  e.replaceWith(scanDown(e, e.getTarget(),
                         {{kinds}, load, {&partners, &parents}, store},
                         getPathEnds()));
}

std::string explainBrackets(const Failure &failure) {
  if (failure.code != CloseWithNoOpen)
    return explainCommonCode(failure.code);
  return "node " + std::to_string(failure.detail) + " is a close with no open";
}

} // namespace vyre::tree
