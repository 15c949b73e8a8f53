//===- Dataflow.cpp - vyre.compiler.dataflow_fixpoint ---------------------===//
//
// Each fact spreads from where it is generated until it is killed. That solves
// a problem whose meet is a union. One whose meet is an intersection is solved
// in the same way for its complement, the facts that do not hold.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Frontier.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::compiler {

using namespace dsl;

namespace {
enum Code : uint32_t { WrongNumberOfWords = 6 };
} // namespace

/// For each node, 1 if it is on the boundary, where no fact holds on entry: it
/// has no incoming edge, or the op's `boundary` lists it.
static Array<U32> findBoundary(Expansion &e, const Graph &graph,
                               Array<U32> &fault) {
  Array<U32> isBoundary = e.filled<U32>(graph.edges.capacity(), 1);
  e.launchEach("dataflow_inner", graph.edges.data.capacity(),
               [&](Kernel &, U32 edge) {
                 If(edge < graph.getTargets().length(), [&] {
                   isBoundary.write().atomicStore(graph.getTargets()[edge], 0);
                 });
               });
  if (!e.anyInput("boundary"))
    return isBoundary;
  Array<U32> nodes = e.input<U32>("boundary");
  e.launchEach("dataflow_boundary", nodes.capacity(), [&](Kernel &k, U32 i) {
    If(i >= nodes.read().length(), [] { Return(); });
    isBoundary.write().atomicStore(nodes.read()[i], 1);
    If(nodes.read()[i] >= graph.countNodes(),
       [&] { noteFirst(k, fault.write(), 0, i); });
  });
  return isBoundary;
}

void expandDataflow(Expansion &e) {
  bool isBackward = e.flag("backward"), intersects = e.flag("intersect");
  Graph given = Graph::of(e), graph = isBackward ? given.reverse(e) : given;
  Array<U32> gen = e.input<U32>("gen"), kill = e.input<U32>("kill");
  U32 numBits = e.requiredScalar<U32>("width");
  U32 width(divideCeil(U64(numBits), 32));
  auto countItems = [&] { return graph.countNodes() * capture(width); };

  Array<U32> fault = e.alloc<U32>(1),
             isBoundary = findBoundary(e, graph, fault);
  auto getMask = [&](U32 item) {
    return getLowMask(capture(numBits) - item % capture(width) * 32);
  };
  BitFlow flow(e, graph, width);
  U64 capacity = flow.sets.capacity();
  if (intersects)
    e.launchEach("dataflow_absent", capacity, [&](Kernel &, U32 item) {
      flow.sets.write()[item] =
          select(isBoundary.read()[item / capture(width)] != 0, ~U32(), 0);
    });
  Array<U32> blocked = e.alloc<U32>(capacity, uninit);
  e.launchEach("dataflow_start", capacity, [&](Kernel &, U32 item) {
    If(item >= countItems(), [] { Return(); });
    U32 made = gen.read()[item], killed = kill.read()[item], sent = made;
    if (intersects)
      sent = (flow.sets.read()[item] | killed) & ~made;
    blocked.write()[item] = made | killed;
    flow.seed(item, sent & getMask(item));
  });
  flow.spread(blocked, getMaxRounds(e));

  Array<U32> met = e.alloc<U32>(capacity, uninit),
             passed = e.alloc<U32>(capacity, uninit);
  e.launchEach("dataflow_results", capacity, [&](Kernel &, U32 item) {
    U32 set = intersects ? ~flow.sets.read()[item] : flow.sets.read()[item];
    met.write()[item] = set & getMask(item);
    passed.write()[item] =
        (gen.read()[item] | (set & ~kill.read()[item])) & getMask(item);
  });
  Array<U32> status = conclude(e, {&met, &passed}, [&] {
    Status verdict;
    flow.frontier.judge(verdict);
    verdict.failAt(getFirst(fault.read(), 0), BadStart);
    verdict.failIf(gen.read().length() != countItems() ||
                       kill.read().length() != countItems(),
                   WrongNumberOfWords, countItems());
    graph.judge(verdict);
    return Verdict{verdict, countItems()};
  });
  e.replaceWith({isBackward ? passed : met, isBackward ? met : passed, status});
}

std::string explainDataflow(const Failure &failure) {
  if (failure.code != WrongNumberOfWords)
    return explainGraphCode(failure);
  return "'gen' and 'kill' must each have " + std::to_string(failure.detail) +
         " words, for this graph and 'width'";
}

} // namespace vyre::compiler
