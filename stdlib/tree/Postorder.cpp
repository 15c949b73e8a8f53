//===- Postorder.cpp - vyre.tree.postorder --------------------------------===//
//
// An Euler tour enters and leaves each node, and its next step is known
// locally. Scattered steps cut the tour into short legs (Helman and JaJa,
// 1999). Each leg counts the nodes that it leaves, those counts are summed
// along the tour, and each leg is walked again to write its nodes.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Chains.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Status.h"

using namespace vyre::dsl;

static constexpr uint32_t workgroupSize = 256;
static constexpr uint32_t meanLegLength = 32;

namespace {
/// A code is also the index of the note that records that fault.
enum Code : uint32_t { OutOfRange = 1, NotATree = 2, NumNotes };

/// Laid out as a Link, for `foldChains`.
struct Leg {
  U32 next, value;
  VYRE_FIELDS(Leg, next, value)
};
} // namespace

//===----------------------------------------------------------------------===//
// The tour
//===----------------------------------------------------------------------===//

static U32 enter(U32 node) { return 2 * node; }
static U32 leave(U32 node) { return 2 * node + 1; }

/// Links the step into each node. Summing `changes` then gives the number of
/// nodes that each place of `children` belongs to.
static void linkEntries(Kernel &k, Input<U32> offsets, Input<U32> children,
                        Buffer<U32> tour, Buffer<U32> changes,
                        Buffer<U32> afterLast) {
  U32 node = k.globalId();
  If(node >= countRanges(offsets.length()), [] { Return(); });
  Range below = Range::read(offsets, node, children.length());
  U32 next =
      select(below.length == 0, leave(node), enter(children[below.start]));
  tour.store(enter(node), std::array{next, U32(nowhere)});
  If(below.length != 0, [&] {
    changes.atomicAdd(below.start, 1);
    changes.atomicAdd(below.getEnd(), -1);
    afterLast.atomicMax(below.getEnd() - 1, leave(node));
  });
}

/// Links the step out of each child, to its next sibling or out of its parent.
static void linkExits(Kernel &k, Input<U32> offsets, Input<U32> children,
                      Input<U32> numParents, Input<U32> afterLast, U32 root,
                      Buffer<U32> tour, Buffer<U32> notes) {
  U32 place = k.globalId();
  If(place >= children.length() || numParents[place] == 0, [] { Return(); });
  U32 child = children[place];
  If(child >= countRanges(offsets.length()), [&] {
    noteFirst(k, notes, OutOfRange, place);
    Return();
  });
  U32 next = select(afterLast[place] != 0, afterLast[place],
                    enter(children[place + 1]));
  If(tour.atomicExchange(leave(child), next) != nowhere ||
         numParents[place] > 1 || child == root,
     [&] { noteFirst(k, notes, NotATree, place); });
}

static Status checkLinks(Input<U32> notes, U32 root, U32 numNodes) {
  Status status;
  status.failIf(getFirst(notes, NotATree) != nowhere, NotATree);
  status.failIf(getFirst(notes, OutOfRange) != nowhere || root >= numNodes,
                OutOfRange);
  return status;
}

//===----------------------------------------------------------------------===//
// Legs
//===----------------------------------------------------------------------===//

/// The step that starts a leg, in each block of `meanLegLength` steps. A hash
/// picks it, so that no regular numbering of the nodes makes a leg very long.
static U32 getLegStart(U32 block) {
  U32 hash = block * 0x9e3779b1;
  hash = (hash ^ hash >> 15) * 0x85ebca77;
  return block * meanLegLength + mulHigh(hash, meanLegLength);
}

/// Walks this invocation's leg, and gives the number of the next leg. Leg 0
/// starts at the root, and leg i + 1 in block i. No two steps lead to the same
/// step, so even on a cycle a walk ends, back at its own start.
static U32 walkLeg(Kernel &k, Input<U32> offsets, Input<U32> tour, U32 root,
                   const std::function<void(U32)> &emit) {
  U32 numSteps = 2 * countRanges(offsets.length());
  Bool isFirst = k.globalId() == 0;
  Var<U32> step = select(isFirst, enter(root), getLegStart(k.globalId() - 1));
  Var<Bool> mayEnd = isFirst;
  While(
      [&] {
        return step < numSteps &&
               !(mayEnd && step.get() == getLegStart(step / meanLegLength));
      },
      [&] {
        If(step % 2 != 0, [&] { emit(step / 2); });
        step = tour[step];
        mayEnd = true;
      });
  return select(step < numSteps, step / meanLegLength + 1, nowhere);
}

static void measureLegs(Kernel &k, Input<U32> offsets, Input<U32> tour,
                        Input<U32> notes, U32 root, Buffer<Leg> legs) {
  Var<U32> next = nowhere, count;
  If(checkLinks(notes, root, countRanges(offsets.length())).code == Success,
     [&] { next = walkLeg(k, offsets, tour, root, [&](U32) { count += 1; }); });
  legs[k.globalId()] = Leg{next, count};
}

/// Each of `legs` counts the nodes that the tour leaves from its start on.
static void writeLegs(Kernel &k, Input<U32> offsets, Input<U32> tour,
                      Input<U32> notes, Input<Leg> legs, U32 root,
                      Buffer<U32> order, Buffer<U32> status,
                      Buffer<U32> length) {
  U32 numNodes = countRanges(offsets.length());
  Status verdict = checkLinks(notes, root, numNodes);
  verdict.failIf(verdict.code == Success && legs[0].value != numNodes,
                 NotATree);
  verdict.detail = select(verdict.code == Success, numNodes, 0);
  If(k.globalId() == 0, [&] { verdict.report(status, length, numNodes); });
  If(verdict.code != Success, [] { Return(); });

  Var<U32> place = numNodes - legs[k.globalId()].value;
  walkLeg(k, offsets, tour, root, [&](U32 node) {
    order[place] = node;
    place += 1;
  });
}

void vyre::tree::expandPostorder(Expansion &e) {
  Array<U32> offsets = e.input<U32>("child_offsets");
  Array<U32> children = e.input<U32>("children");
  U32 root = e.scalar<U32>("root").value_or(0);
  U64 numNodes = countRanges(offsets.capacity());
  auto cover = [](U64 count) { return divideCeil(count, workgroupSize); };

  Array<U32> tour = e.alloc<U32>(2 * numNodes, uninit);
  Array<U32> changes = e.alloc<U32>(children.capacity());
  Array<U32> afterLast = e.alloc<U32>(children.capacity());
  Array<U32> notes = e.alloc<U32>(NumNotes);
  e.dispatch(e.kernel({"postorder_entries", {workgroupSize}}, linkEntries),
             cover(numNodes), offsets, children, tour, changes, afterLast);
  Array<U32> numParents(scanArray(e, e.getTarget(), changes,
                                  Monoid::sum(U32::getType()),
                                  /*isExclusive=*/false));
  e.dispatch(e.kernel({"postorder_exits", {workgroupSize}}, linkExits),
             cover(children.capacity()), offsets, children, numParents,
             afterLast, root, tour, notes);

  U64 numLegs = divideCeil(tour.capacity(), meanLegLength) + 1;
  Array<Leg> legs = e.alloc<Leg>(numLegs, uninit);
  e.dispatch(e.kernel({"postorder_measure", {workgroupSize}}, measureLegs),
             cover(numLegs), offsets, tour, notes, root, legs);
  Array<Leg> rests(foldChains(e, legs, Monoid::sum(U32::getType())));

  Array<U32> order = e.alloc<U32>(numNodes, uninit);
  Array<U32> status = e.alloc<U32>(2, uninit), length = e.alloc<U32>(1, uninit);
  e.dispatch(e.kernel({"postorder_write", {workgroupSize}}, writeLegs),
             cover(numLegs), offsets, tour, notes, rests, root, order, status,
             length);
  order.setLength(length);
  e.replaceWith({order, status});
}

std::string vyre::tree::explainPostorder(const Failure &failure) {
  if (failure.code == OutOfRange)
    return "the root or a child is not below the number of nodes";
  if (failure.code == NotATree)
    return "this is not a tree: the root must have no parent, and every other "
           "node must have one and be reachable";
  return explainCommonCode(failure.code);
}
