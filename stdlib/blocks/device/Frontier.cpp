//===- Frontier.cpp - Spreading along edges, round by round ---------------===//
//
// Each trip of the repeat is three dispatches. In the first, one workgroup
// makes rounds for as long as the frontier fits in it, so a deep graph does not
// pay for a dispatch at each level. The second takes a larger frontier: each
// workgroup gets a tile of it, and spreads that tile's edges evenly over its
// invocations. The third takes the nodes of very high degree, whose edges are
// cut into jobs for several workgroups.
//
//===----------------------------------------------------------------------===//

#include "vyre/Blocks/Frontier.h"
#include "vyre/Blocks/Containers.h"
#include "vyre/Blocks/Scan.h"

namespace vyre::dsl {

static constexpr uint32_t workgroupSize = 256, maxWorkgroups = 2048;
static constexpr uint32_t maxLightDegree = 256, edgesPerJob = 1024;
static constexpr uint32_t stagingSize = 2048, maxNarrowRounds = 256;

namespace {
/// The words of `control`.
enum Control : uint32_t {
  IsOpen,
  ThisRound,
  NumNext,
  NumWide,
  NumJobs,
  NumControls
};

/// Some edges of one item.
struct Job {
  U32 firstEdge, numEdges, lane, message;
  VYRE_FIELDS(Job, firstEdge, numEdges, lane, message)
};
} // namespace

/// A workgroup's part in a round. The whole workgroup calls each function.
class Frontier::Round {
public:
  Round(Kernel &k, Frontier &frontier, const Rules &rules)
      : k(k), frontier(frontier), rules(rules), width(capture(frontier.width)),
        control(frontier.control.write()), queue(frontier.queue.write()),
        staged(k.shared<U32>(stagingSize, uninit)),
        numStaged(k.shared<U32>(1)) {}

  U32 read(Control word) { return k.assumeUniform(control[word]); }
  void visitTile(U32 round, U32 first, U32 count);
  void visitJob(U32 round, U32 index);

private:
  U32 locateJob(U32 index) const {
    return 2 * capture(frontier.numItems) + 4 * index;
  }
  void follow(U32 round, const Job &job, U32 edge);
  void flush(U32 round);

  Kernel &k;
  Frontier &frontier;
  const Rules &rules;
  U32 width;
  Buffer<U32> control, queue;
  /// New items gather here, so that the queue's counter is not a bottleneck.
  Buffer<U32> staged, numStaged;
};

void Frontier::Round::follow(U32 round, const Job &job, U32 edge) {
  U32 item =
      frontier.graph.getTargets()[job.firstEdge + edge] * width + job.lane;
  If(rules.receive(item, job.message, round), [&] {
    If(!AnyStack(staged.toValue(), numStaged).pushAny(item.toValue()),
       [&] { frontier.enqueue(item, round); });
  });
}

void Frontier::Round::flush(U32 round) {
  Buffer<U32> places = k.shared<U32>(2, uninit);
  k.barrier(Ordered::Workgroup);
  If(k.localIndex() == 0, [&] {
    U32 count = numStaged.atomicExchange(0, 0);
    places.store(0, std::array{control.atomicAdd(NumNext, count), count});
  });
  k.barrier(Ordered::Workgroup);
  auto [first, count] = places.load<2>(0);
  For(k.localIndex(), count, workgroupSize,
      [&](U32 i) { queue[frontier.locate(round, first + i)] = staged[i]; });
  k.barrier(Ordered::Workgroup);
}

void Frontier::Round::visitTile(U32 round, U32 first, U32 count) {
  U32 rank = getRank(k);
  Var<Job> mine;
  If(rank < count - first, [&] {
    U32 item = queue[frontier.locate(round - 1, first + rank)];
    Range edges = frontier.graph.edges[item / width];
    U32 lane = item % width, message = rules.send(item, round);
    If(edges.length <= maxLightDegree, [&] {
      mine = Job{edges.start, edges.length, lane, message};
    }).Else([&] {
      U32 numJobs = divideCeil(edges.length, edgesPerJob);
      U32 place = control.atomicAdd(NumJobs, numJobs);
      For(0, numJobs, [&](U32 i) {
        Range part = edges.slice(i * edgesPerJob, edgesPerJob);
        queue.store(locateJob(place + i),
                    std::array{part.start, part.length, lane, message});
      });
    });
  });

  Buffer<Job> jobs = k.shared<Job>(workgroupSize, uninit);
  Buffer<U32> starts = k.shared<U32>(workgroupSize, uninit);
  Scanned degrees = scanWorkgroup(k, Monoid::sum(U32::getType()),
                                  mine.get().numEdges.toValue());
  jobs[rank] = mine.get();
  starts[rank] = U32::fromValue(degrees.before);
  k.barrier(Ordered::Workgroup);
  For(rank, U32::fromValue(degrees.total), workgroupSize, [&](U32 edge) {
    U32 owner = findOwner(starts, workgroupSize, edge);
    follow(round, jobs[owner], edge - starts[owner]);
  });
  flush(round);
}

void Frontier::Round::visitJob(U32 round, U32 index) {
  auto [firstEdge, numEdges, lane, message] = queue.load<4>(locateJob(index));
  For(k.localIndex(), numEdges, workgroupSize, [&](U32 edge) {
    follow(round, {firstEdge, numEdges, lane, message}, edge);
  });
  flush(round);
}

// The queue has the items of even rounds, those of odd ones, and then the jobs.
Frontier::Frontier(Program &p, const Graph &graph, U32 width)
    : p(p), graph(graph), width(width),
      numItems(graph.edges.capacity() * U64(width)),
      queue(p.alloc<U32>((2 * graph.edges.capacity() +
                          4 * (graph.edges.data.capacity() / maxLightDegree)) *
                             U64(width),
                         uninit)),
      control(p.alloc<U32>(NumControls)) {}

U32 Frontier::locate(U32 round, U32 place) const {
  return round % 2 * capture(numItems) + place;
}

void Frontier::enqueue(U32 item, U32 round) {
  U32 place = control.write().atomicAdd(NumNext, 1);
  queue.write()[locate(round, place)] = item;
}

/// Starts rounds, until one needs the other two kernels to finish it.
void Frontier::runNarrowRounds(Kernel &k, const Rules &rules, U32 maxRounds) {
  Round work(k, *this, rules);
  For(0, maxNarrowRounds, [&](U32) {
    U32 count = work.read(NumNext), last = work.read(ThisRound);
    Bool isOpen = count != 0 && last < maxRounds;
    Bool isWide = count > workgroupSize;
    k.barrier();
    If(k.localIndex() == 0, [&] {
      control.write().store(0, std::array{U32(isOpen), last + U32(isOpen),
                                          select(isOpen, 0, count),
                                          select(isOpen && isWide, count, 0),
                                          U32(0)});
    });
    k.barrier();
    If(!isOpen || isWide, [] { Break(); });
    work.visitTile(last + 1, 0, count);
    k.barrier();
    If(work.read(NumJobs) != 0, [] { Break(); });
  });
}

void Frontier::spread(const Rules &rules, U32 maxRounds) {
  auto launch = [&](std::string_view name, U64 count,
                    const std::function<void(Kernel &)> &body) {
    p.launch({name, {workgroupSize}, /*fullSubgroups=*/true},
             min(count, maxWorkgroups), body);
  };
  RepeatOptions loop = {rules.carry, &control, /*batch=*/8};
  loop.carry.insert(loop.carry.end(), {queue, control});
  p.repeat(U64(maxRounds) + 1, loop, [&](U64) {
    launch("frontier_narrow", 1,
           [&](Kernel &k) { runNarrowRounds(k, rules, capture(maxRounds)); });
    launch("frontier_wide", divideCeil(U64(numItems), workgroupSize),
           [&](Kernel &k) {
             Round work(k, *this, rules);
             U32 round = work.read(ThisRound), count = work.read(NumWide);
             For(k.workgroupId() * workgroupSize, count,
                 k.numWorkgroups() * workgroupSize,
                 [&](U32 first) { work.visitTile(round, first, count); });
           });
    launch("frontier_heavy",
           graph.edges.data.capacity() / maxLightDegree * U64(width),
           [&](Kernel &k) {
             Round work(k, *this, rules);
             U32 round = work.read(ThisRound);
             For(k.workgroupId(), work.read(NumJobs), k.numWorkgroups(),
                 [&](U32 job) { work.visitJob(round, job); });
           });
  });
}

void Frontier::judge(Status &status) const {
  status.failIf(control.read()[NumNext] != 0, RoundsRanOut,
                control.read()[ThisRound]);
}

BitFlow::BitFlow(Program &p, const Graph &graph, U32 width)
    : sets(p.alloc<U32>(graph.edges.capacity() * U64(width))),
      frontier(p, graph, width), unsent(p.alloc<U32>(2 * sets.capacity())) {}

void BitFlow::seed(U32 item, U32 bits) {
  If(bits != 0 && unsent.write().atomicOr(2 * item, bits) == 0,
     [&] { frontier.add(item); });
}

void BitFlow::spread(const std::optional<Array<U32>> &blocked, U32 maxRounds) {
  auto send = [&](U32 item, U32 round) {
    return unsent.write().atomicExchange(2 * item + (round - 1) % 2, 0);
  };
  auto receive = [&](U32 item, U32 bits, U32 round) -> Bool {
    Var<Bool> isFirst;
    If((bits & ~sets.write().loadStale(item)) != 0, [&] {
      U32 fresh = bits & ~sets.write().atomicOr(item, bits);
      if (blocked)
        fresh &= ~blocked->read()[item];
      If(fresh != 0, [&] {
        isFirst = unsent.write().atomicOr(2 * item + round % 2, fresh) == 0;
      });
    });
    return isFirst;
  };
  frontier.spread({send, receive, {sets, unsent}}, maxRounds);
}

} // namespace vyre::dsl
