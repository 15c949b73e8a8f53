//===- Rows.cpp - Schedules for elements and for reductions ---------------===//
//
// A team's size is a number that the program computes, so one kernel serves
// short rows and long ones. The order in which terms combine depends on the
// shape alone.
//
//===----------------------------------------------------------------------===//

#include "Schedules.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace vyre::tensors {

/// A lane is not worth its place in the tree for fewer terms.
constexpr uint32_t minTermsPerLane = 4;
/// Enough to fill a large GPU.
constexpr uint32_t wantedGroups = 2048;

Value scheduleEach(Launch &e, Expr count, Finish finish) {
  Expr place = e(GlobalIdOp::create(e, Dimension::X));
  e.ifThen(place < e.getExtent(count), [&] { finish(place); });
  return divideUp(count, groupSize);
}

/// The invocations in a team. Across the order of memory, a workgroup's teams
/// must be many, so that together they read neighbours.
static Expr countLanes(Host &host, const Reduction &reduction, Expr longest) {
  constexpr uint32_t neighbours = 32;
  Expr lanes = host.roundUpToPower(longest / minTermsPerLane, groupSize);
  if (reduction.isAlongReduced)
    return lanes;
  Expr teams = host.roundUpToPower(host.multiply(reduction.kept), neighbours);
  return getLesser(lanes, host.constant(groupSize) / teams);
}

Expr countPieces(Host &host, const Reduction &reduction) {
  Expr length = host.count(reduction.reduced);
  constexpr uint32_t minPiece = 1024;
  if (std::optional<int64_t> known = host.getKnown(length);
      known && *known <= minPiece)
    return host.constant(1);
  Expr lanes = countLanes(host, reduction, length);
  Expr groups =
      getGreater(divideUp(host.count(reduction.kept) * lanes, groupSize), 1);
  return getGreater(getLesser(host.constant(wantedGroups) / groups,
                              length / (lanes * (4 * minTermsPerLane))),
                    1);
}

namespace {
/// The invocations of a workgroup that share a row.
struct Team {
  /// Calls `body` for the lane's share of the numbers below `count`, if the
  /// team has a row.
  Values stride(Expr count, ValueRange initial,
                function_ref<Values(Expr, ValueRange)> body) const {
    return e.forLoop(lane, hasRow.select(count, 0), size, initial, body);
  }
  /// Gives every lane the combination of all their values.
  Value combine(const Reduction &reduction, Value mine) const;

  Launch &e;
  /// `spacing` is between the local indices of consecutive lanes.
  Expr size, lane, spacing, hasRow;
};
} // namespace

Value Team::combine(const Reduction &reduction, Value mine) const {
  if (getConstantIntValue(Value(size)) == 1)
    return mine;
  Type stored = getStoredType(reduction.type);
  Value shared = e.declareShared(stored, groupSize);
  Expr me = e(LocalIndexOp::create(e));
  auto load = [&](Expr index) {
    return convertStored(e, LoadOp::create(e, shared, index).getResult(0),
                         reduction.type);
  };
  auto store = [&](Value value) {
    StoreOp::create(e, convertStored(e, value, stored), shared, me);
  };
  store(mine);
  e.synchronize();
  e.whileLoop(
      Value(size >> 1),
      [&](ValueRange half) -> Value { return e(half[0]) != 0; },
      [&](ValueRange half) -> Values {
        e.ifThen(lane < half[0], [&] {
          Value own = load(me);
          store(reduction.combine(e, own, load(me + spacing * half[0])));
        });
        e.synchronize();
        return {e(half[0]) >> 1};
      });
  return load(me - lane * spacing);
}

Value scheduleRows(Launch &e, ArrayRef<Reduction *> reductions, Expr width,
                   Finish finish) {
  Host &host = e.host;
  const Reduction &first = *reductions.front();
  Expr longest = width;
  for (const Reduction *reduction : reductions)
    longest = getGreater(longest, host.count(reduction->reduced));
  Expr numRows = host.count(first.kept),
       lanes = countLanes(host, first, longest);
  Expr teams = host.constant(groupSize) / lanes;

  Expr me = e(LocalIndexOp::create(e)), size = e.getExtent(lanes),
       numTeams = e.getExtent(teams);
  Expr row = e(WorkgroupIdOp::create(e, Dimension::X)) * numTeams +
             (first.isAlongReduced ? me / size : me % numTeams);
  Team team{e, size, first.isAlongReduced ? me % size : me / numTeams,
            first.isAlongReduced ? e.i32(1) : numTeams,
            row < e.getExtent(numRows)};
  for (const Reduction *reduction : reductions) {
    Position kept = e.split(row, reduction->kept);
    Values mine =
        team.stride(e.getCount(reduction->reduced), reduction->getIdentity(e),
                    [&](Expr index, ValueRange total) -> Values {
                      Value term = reduction->term(
                          e, kept, e.split(index, reduction->reduced));
                      return {reduction->combine(e, total[0], term)};
                    });
    Value total = team.combine(*reduction, mine.front());
    e.reduced[reduction] = total;
  }
  if (host.getKnown(width) == 1)
    e.ifThen(team.hasRow & (team.lane == 0), [&] { finish(row); });
  else
    team.stride(e.getExtent(width), {}, [&](Expr column, ValueRange) {
      finish(row * e.getExtent(width) + column);
      return Values();
    });
  return divideUp(numRows, teams);
}

} // namespace vyre::tensors
