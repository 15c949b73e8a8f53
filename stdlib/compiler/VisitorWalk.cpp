//===- VisitorWalk.cpp - vyre.compiler.visitor_walk -----------------------===//
//
// The walk below a node is the same at every visit. So rounds from the leaves
// up measure each node's walk once, and every place of the output then finds
// its node from the root down. The stack's limit bounds the rounds and the
// descents, on any graph.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Status.h"

using namespace vyre::dsl;

static constexpr uint32_t workgroupSize = 256;
/// The most entries that a stack ever holds.
static constexpr uint32_t maxRoom = 255;

namespace {
enum Code : uint32_t { OutOfRange = 1, StackFull = 2 };

/// A summary of the walk of a node's subtree. It stays zero if that walk fails
/// however large the stack is, or if the node is out of range.
struct Walk {
  Bool isKnown() const { return size != 0; }

  /// The number of nodes that the walk emits, which saturates, and the stack
  /// entries that it needs.
  U32 size, room;
  VYRE_FIELDS(Walk, size, room)
};

struct Graph {
  U32 countNodes() const { return countRanges(offsets.length()); }
  Range getChildren(U32 node) const {
    return Range::read(offsets, node, children.length());
  }

  Input<U32> offsets, children;
};
} // namespace

/// While a child is walked, its parent and later siblings are on the stack.
static U32 countWaiting(const Range &siblings, U32 place) {
  return siblings.getEnd() - place;
}

static Walk measure(const Graph &graph, Input<Walk> walks, U32 node) {
  Range below = graph.getChildren(node);
  Var<U32> size = 1, room = below.length + 1;
  For(below.start, below.getEnd(), [&](U32 place) {
    Walk child = walks[graph.children[place]];
    size = addSaturating(size.get(), child.size);
    room = max(room.get(),
               select(child.isKnown(), child.room + countWaiting(below, place),
                      maxRoom + 1));
    If(room > maxRoom, [] { Break(); });
  });
  return select(room <= maxRoom, Walk{size, room}, Walk{});
}

/// Measures the nodes whose children are all measured.
static void measureRound(Kernel &k, Input<U32> offsets, Input<U32> children,
                         Input<Walk> walks, Buffer<Walk> next,
                         Buffer<U32> progress) {
  Graph graph = {offsets, children};
  auto progressHere = k.shared<U32>(1);
  U32 node = k.globalId();
  Var<Walk> walk = walks[node];
  If(node < graph.countNodes() && !walk.get().isKnown(), [&] {
    walk = measure(graph, walks, node);
    If(walk.get().isKnown(), [&] { progressHere.atomicStore(0, 1); });
  });
  next[node] = walk;
  k.barrier(Ordered::Workgroup);
  If(k.localIndex() == 0 && progressHere[0] != 0,
     [&] { progress.atomicStore(0, 1); });
}

/// Gives the walk's status. If the walk fails, this descends from the root to
/// the first fault, skipping the subtrees whose walks succeed.
static Status judge(const Graph &graph, Input<Walk> walks, U32 root, U32 room) {
  Var<U32> code = Success, emitted;
  Var<U32> node = root, left = room;
  auto succeeds = [](const Walk &walk, U32 room) {
    return walk.isKnown() && walk.room <= room;
  };
  If(succeeds(walks[root], room), [&] {
    emitted = walks[root].size;
  }).Else([&] {
    Loop([&] {
      Range below = graph.getChildren(node);
      code = select(node >= graph.countNodes(), OutOfRange,
                    select(below.length >= left, U32(StackFull), Success));
      If(code != Success, [] { Break(); });
      For(below.start, below.getEnd(), [&](U32 place) {
        node = graph.children[place];
        U32 roomBelow = left - countWaiting(below, place);
        If(!succeeds(walks[node], roomBelow), [&] {
          left = roomBelow;
          Break();
        });
        emitted = addSaturating(emitted.get(), walks[node].size);
      });
    });
  });
  return {code, emitted};
}

/// Finds the node at each place of the output by descending from the root. Read
/// backwards, a postorder has a node first and then its last child's subtree.
/// Each sibling that is skipped also takes an entry of the walk's stack, so the
/// stack's limit bounds the descent.
static void findNodes(Kernel &k, Input<U32> offsets, Input<U32> children,
                      Input<Walk> walks, U32 root, Buffer<U32> order) {
  If(k.globalId() >= order.length(), [] { Return(); });
  Graph graph = {offsets, children};
  Var<U32> node = root, after = order.length() - 1 - k.globalId();
  While([&] { return after != 0; },
        [&] {
          after -= 1;
          Var<U32> place = graph.getChildren(node).getEnd();
          Loop([&] {
            place -= 1;
            node = children[place];
            U32 size = walks[node].size;
            If(after < size, [] { Break(); });
            after -= size;
          });
        });
  order[k.globalId()] = node;
}

void vyre::compiler::expandVisitorWalk(Expansion &e) {
  Array<U32> offsets = e.input<U32>("child_offsets");
  Array<U32> children = e.input<U32>("children");
  U32 root = e.scalar<U32>("root").value_or(0);
  U32 maxStack = e.scalar<U32>("max_stack").value_or(maxRoom + 1);
  U32 room = min(max(maxStack, 1) - 1, maxRoom);
  U64 numNodes = countRanges(offsets.capacity());
  std::optional<U32> capacity = e.scalar<U32>("capacity");

  Array<Walk> walks = e.alloc<Walk>(numNodes);
  Array<U32> progress = e.alloc<U32>(1);
  // A batch costs a round trip to the host, about as much as this many rounds.
  constexpr uint32_t batch = 16;
  e.repeat(U64(room),
           {.carry = {walks, progress}, .whileSet = &progress, .batch = batch},
           [&](U64) {
             Array<Walk> next = e.alloc<Walk>(numNodes, uninit);
             progress = e.alloc<U32>(1);
             e.dispatch(
                 e.kernel({"walk_measure", {workgroupSize}}, measureRound),
                 divideCeil(numNodes, workgroupSize), offsets, children, walks,
                 next, progress);
             walks = next;
           });

  Array<U32> order = e.alloc<U32>(capacity ? U64(*capacity) : numNodes, uninit);
  Array<U32> status = conclude(e, {&order}, [&] {
    Graph graph = {offsets.read(), children.read()};
    Status verdict = judge(graph, walks.read(), capture(root), capture(room));
    U32 most = capacity ? capture(*capacity) : graph.countNodes();
    verdict.failIf(verdict.detail > most, OutputFull, most);
    return Verdict{verdict, verdict.detail};
  });
  e.dispatch(e.kernel({"walk_find", {workgroupSize}}, findNodes),
             divideCeil(order.capacity(), workgroupSize), offsets, children,
             walks, root, order);
  e.replaceWith({order, status});
}

std::string vyre::compiler::explainVisitorWalk(const Failure &failure) {
  std::string place = " after " + std::to_string(failure.detail) + " nodes";
  if (failure.code == OutOfRange)
    return "the walk met a node out of range" + place;
  if (failure.code == StackFull)
    return "the stack is full" + place +
           ": there is a cycle, or the tree is too deep or too wide; "
           "tree.postorder has no such limit";
  return explainCommonCode(failure.code);
}
