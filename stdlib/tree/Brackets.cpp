//===- Brackets.cpp - The ops that are scans of a tree --------------------===//

#include "Expansions.h"
#include "TreeScan.h"
#include "vyre/Blocks/Status.h"

namespace vyre::tree {

//===----------------------------------------------------------------------===//
// Any monoid
//===----------------------------------------------------------------------===//

static NodeStream streamValues(Expansion &e) {
  std::vector<AnyArray> inputs = {*e.anyInput("values"), *e.anyInput("kinds")};
  e.require(inputs[0].capacity() == inputs[1].capacity(),
            "a scan of a tree needs one kind for each value");
  return {inputs,
          [](std::span<const Value> given, U32 index) {
            return Node{Input<U32>(given[1])[index], loadAny(given[0], index)};
          },
          {e.allocLike(inputs[0].getElementType(), inputs, /*isZeroed=*/false)},
          [](std::span<const Value> given, U32 index, const Node &result) {
            storeAny(given[0], index, result.value);
          }};
}

void expandScanUp(Expansion &e) {
  e.replaceWith(scanUp(e, e.getTarget(), streamValues(e), MonoidRecipe(e)));
}

void expandScanDown(Expansion &e) {
  e.replaceWith(scanDown(e, e.getTarget(), streamValues(e), MonoidRecipe(e)));
}

//===----------------------------------------------------------------------===//
// Boxes
//===----------------------------------------------------------------------===//

namespace {
struct BoxNode {
  U32 kind;
  F32x4 box;
  VYRE_FIELDS(BoxNode, kind, box)
};

/// A box as integers of which the least wins. That is one instruction, where a
/// minimum of floats that is exact on every device is several.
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
static NodeStream streamBoxes(Expansion &e, bool isUnion) {
  std::vector<AnyArray> inputs = {*e.anyInput("nodes")};
  return {inputs,
          [=](std::span<const Value> given, U32 index) {
            auto [kind, box] = Input<BoxNode>(given[0])[index];
            Ranks ranks = {rank(box[0], !isUnion), rank(box[1], !isUnion),
                           rank(box[2], isUnion), rank(box[3], isUnion)};
            return Node{kind, ranks.toValue()};
          },
          {e.allocLike(F32x4::getType(), inputs, /*isZeroed=*/false)},
          [=](std::span<const Value> given, U32 index, const Node &result) {
            Ranks ranks = Ranks::fromValue(result.value);
            Buffer<F32x4> boxes(given[0]);
            boxes[index] = F32x4{
                {unrank(ranks.left, !isUnion), unrank(ranks.top, !isUnion),
                 unrank(ranks.right, isUnion), unrank(ranks.bottom, isUnion)}};
          }};
}

void expandBoxUnion(Expansion &e) {
  e.replaceWith(scanUp(e, e.getTarget(), streamBoxes(e, /*isUnion=*/true),
                       getLeastRanks()));
}

void expandBoxIntersection(Expansion &e) {
  e.replaceWith(scanDown(e, e.getTarget(), streamBoxes(e, /*isUnion=*/false),
                         getLeastRanks()));
}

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
  std::vector<AnyArray> inputs = {*e.anyInput("kinds")};
  auto allocate = [&] {
    return Array<U32>(
        e.allocLike(U32::getType(), inputs, /*isZeroed=*/false).toValue());
  };
  Array<U32> partners = allocate();
  auto clear = [](Kernel &k, Buffer<U32> partners) {
    partners[k.globalId()] = nowhere;
  };
  constexpr uint32_t workgroupSize = 256;
  e.dispatch(e.kernel({"brackets_clear", {workgroupSize}}, clear),
             divideCeil(partners.capacity(), workgroupSize), partners);

  NodeStream stream = {
      inputs,
      [](std::span<const Value> given, U32 index) {
        return Node{Input<U32>(given[0])[index],
                    PathEnd{nowhere, index}.toValue()};
      },
      {partners, allocate()},
      [](std::span<const Value> given, U32 index, const Node &result) {
        Buffer<U32> partners(given[0]), parents(given[1]);
        PathEnd path = PathEnd::fromValue(result.value);
        parents[index] = path.parent;
        If(result.kind == Close, [&] {
          partners[index] = path.node;
          partners[path.node] = index;
        });
      }};
  e.replaceWith(scanDown(e, e.getTarget(), stream, getPathEnds()));
}

std::string explainBrackets(const Failure &failure) {
  if (failure.code != CloseWithNoOpen)
    return explainCommonCode(failure.code);
  return "node " + std::to_string(failure.detail) + " is a close with no open";
}

} // namespace vyre::tree
