//===- Rows.cpp - Schedules for elements and for reductions ---------------===//
//
// A team's size is a number that the program computes, so one kernel serves
// short rows and long ones. The order in which terms combine depends on the
// shape and the target alone.
//
//===----------------------------------------------------------------------===//

#include "Schedules.h"

using namespace mlir;

namespace vyre::tensors {

/// A lane is not worth its place in a team for fewer terms.
constexpr uint32_t minTermsPerLane = 16;
/// Enough to fill a large GPU.
constexpr uint32_t wantedGroups = 2048;

Value scheduleEach(Launch &e, const Output &output) {
  Expr count = e.host.count(output.source.shape);
  Expr place = e(GlobalIdOp::create(e, Dimension::X));
  e.ifThen(place < e.getExtent(count),
           [&] { output.write(e, e.split(place, output.source.shape)); });
  return divideUp(count, groupSize);
}

/// The invocations in a team. Across the order of memory, a workgroup's teams
/// must be many, so that together they read neighbours.
static Expr countLanes(Host &host, const Reduction &reduction, Expr longest) {
  constexpr uint32_t neighbours = 32;
  Expr lanes =
      host.roundUpToPower(divideUp(longest, minTermsPerLane), groupSize);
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
                              length / (lanes * (2 * minTermsPerLane))),
                    1);
}

namespace {
/// The invocations of a workgroup that share a row.
class Team {
public:
  Team(Launch &e, ArrayRef<Reduction *> reductions, const Output &output);

  /// Gives the number of workgroups.
  Value schedule();

private:
  /// Is given runs of numbers, some of which may be past the end.
  using Visit = function_ref<Values(ArrayRef<Expr> indices, ValueRange state)>;
  /// Calls `visit` for the lane's share of the numbers below `count`.
  Values stride(Expr count, ValueRange initial, Visit visit);
  Value reduce(const Reduction &reduction);
  Value reduceAsIntegers(const Reduction &floats);
  /// Gives every lane the combination of all their values.
  Value combine(const Reduction &reduction, Value mine);
  void writeRow();

  Launch &e;
  Host &host = e.host;
  ArrayRef<Reduction *> reductions;
  const Output &output;
  const Reduction &first = *reductions.front();
  /// The output's axes that number its rows, if any do, and the others.
  ArrayRef<Value> leading, trailing;
  Value numRows = host.count(first.kept), width, numLanes;
  /// `spacing` is between the local indices of consecutive lanes.
  Value size, lane, spacing, row, hasRow;
  uint32_t runLength = first.isAlongReduced ? run : 1, runsAtOnce = 1;
};
} // namespace

Team::Team(Launch &e, ArrayRef<Reduction *> reductions, const Output &output)
    : e(e), reductions(reductions), output(output),
      leading(output.source.shape) {
  auto numbersRows = [&] {
    return host.areEqual(host.multiply(leading), host.multiply(first.kept));
  };
  while (!leading.empty() && !numbersRows())
    leading = leading.drop_back();
  if (numbersRows())
    trailing = ArrayRef(output.source.shape).drop_front(leading.size());
  // Where the output has the terms' shape, both are read at the same places.
  Expr length = host.multiply(first.reduced);
  Extents whole = first.kept;
  whole.append(first.reduced);
  width =
      numbersRows() ? host.multiply(trailing)
      : host.areEqual(host.multiply(output.source.shape), host.multiply(whole))
          ? length
      : first.suitsRows ? host.count(output.source.shape) /
                              getGreater(host.multiply(first.kept), 1)
                        : host.constant(1);

  Expr longest = host(width);
  unsigned cost = Work(&output.source).cost;
  for (const Reduction *reduction : reductions) {
    longest = getGreater(longest, host.count(reduction->reduced));
    cost += Work(reduction->operands).cost;
  }
  numLanes = countLanes(host, first, longest);
  // Each element that is under way is a copy of the formulas.
  constexpr unsigned maxCostOfCopies = 160;
  if (isLarge(host.target) && cost <= maxCostOfCopies)
    runsAtOnce = first.isAlongReduced ? 4 : 8;

  Expr me = e(LocalIndexOp::create(e)),
       numTeams = e.getExtent(host.constant(groupSize) / numLanes);
  size = e.getExtent(numLanes);
  row = e(WorkgroupIdOp::create(e, Dimension::X)) * numTeams +
        (first.isAlongReduced ? me / size : me % numTeams);
  lane = first.isAlongReduced ? me % size : me / numTeams;
  spacing = first.isAlongReduced ? e.i32(1) : numTeams;
  hasRow = e(row) < e.getExtent(numRows);
}

Values Team::stride(Expr count, ValueRange initial, Visit visit) {
  auto visitRuns = [&](Expr start, uint32_t numRuns, ValueRange state) {
    SmallVector<Expr> indices;
    for (uint32_t which : llvm::seq(numRuns)) {
      Expr runStart = (start + e(size) * which + lane) * runLength;
      for (uint32_t offset : llvm::seq(runLength))
        indices.push_back(e.getNeighbour(runStart, offset, runLength));
    }
    return visit(indices, state);
  };
  auto visitFrom = [&](Expr start, uint32_t numRuns, ValueRange state) {
    return e.forLoop(
        start, e(hasRow).select(divideUp(e.getExtent(count), runLength), 0),
        e(size) * numRuns, state, [&](Expr next, ValueRange now) {
          return visitRuns(next, numRuns, now);
        });
  };
  std::optional<int64_t> numRuns =
      host.getKnown(divideUp(count, host(numLanes) * runLength));
  if (numRuns && *numRuns <= runsAtOnce)
    return visitRuns(e.i32(0), *numRuns, initial);
  if (runsAtOnce == 1 || (reductions.size() == 1 && host.getKnown(width) == 1))
    return visitFrom(e.i32(0), runsAtOnce, initial);
  // The row is read again. Outside any loop, the passes over its start share
  // their loads and what they compute from them.
  return visitFrom(e(size) * runsAtOnce, 1,
                   visitRuns(e.i32(0), runsAtOnce, initial));
}

/// Between the bits of an f32 and a signed integer in the same order, with the
/// NaNs of each sign past its infinity. It is its own inverse.
static Expr orderBits(Expr bits) {
  return bits ^ (bits.apply<arith::ShRSIOp>(31) >> 1);
}

// An exact comparison of floats takes ten ops, and one of integers a single op.
Value Team::reduceAsIntegers(const Reduction &floats) {
  using enum arith::AtomicRMWKind;
  // In that order the NaNs lie at both ends. Adding their count wraps them all
  // to one end, so that they always win or always lose.
  constexpr int32_t numNaNs = (1 << 23) - 1;
  bool areNaNsLeast = floats.kind == maxnumf || floats.kind == minimumf;
  int32_t rotation = areNaNsLeast ? numNaNs : -numNaNs;
  Reduction keys = floats;
  keys.type = e.getI32Type();
  keys.kind = floats.kind == maxnumf || floats.kind == maximumf ? maxs : mins;
  keys.term = [&](Launch &, const Position &kept, const Position &reduced) {
    return orderBits(e(floats.term(e, kept, reduced)).bitcast(keys.type)) +
           rotation;
  };
  return orderBits(e(reduce(keys)) - rotation).bitcast(floats.type);
}

Value Team::reduce(const Reduction &reduction) {
  using enum arith::AtomicRMWKind;
  if (reduction.type.isF32() &&
      llvm::is_contained({maximumf, maxnumf, minimumf, minnumf},
                         reduction.kind))
    return reduceAsIntegers(reduction);
  Position kept = e.split(row, reduction.kept);
  Expr count = e.getCount(reduction.reduced);
  Value identity = reduction.getIdentity(e);
  auto add = [&](ArrayRef<Expr> indices, ValueRange earlier) -> Values {
    Value total = earlier.front();
    for (; !indices.empty(); indices = indices.drop_front(runLength)) {
      Values terms = e.emitRun(runLength, [&](uint32_t offset) {
        return e.speculate((indices[offset] < count) & hasRow, [&] {
          return reduction.term(e, kept,
                                e.split(indices[offset], reduction.reduced));
        });
      });
      for (auto [term, index] : llvm::zip_first(terms, indices))
        total =
            reduction.combine(e, total, (index < count).select(term, identity));
    }
    return {total};
  };
  return combine(
      reduction,
      stride(host.multiply(reduction.reduced), identity, add).front());
}

Value Team::combine(const Reduction &reduction, Value mine) {
  if (host.getKnown(numLanes) == 1)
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
  // In each round, a quarter of the lanes that have values take them all.
  constexpr uint32_t fanIn = 4;
  e.whileLoop(
      size, [&](ValueRange left) -> Value { return e(left[0]) > 1; },
      [&](ValueRange left) -> Values {
        Expr takers = divideUp(e(left[0]), fanIn);
        e.ifThen(e(lane) < takers, [&] {
          Value total = load(me);
          for (uint32_t i : llvm::seq(1u, fanIn)) {
            Expr exists = takers * i < left[0];
            Value other = load(me + exists.select(takers * i * spacing, 0));
            total = exists.select(reduction.combine(e, total, other), total);
          }
          store(total);
        });
        e.synchronize();
        return {takers};
      });
  return load(me - e(lane) * spacing);
}

void Team::writeRow() {
  const Extents &shape = output.source.shape;
  if (host.getKnown(width) == 1)
    return e.ifThen(e(hasRow) & (e(lane) == 0),
                    [&] { output.write(e, e.split(row, shape)); });
  Expr count = e.getExtent(width);
  auto locate = [&](Expr column) {
    if (trailing.empty())
      return e.split(e(row) * count + column, shape);
    Position position = e.split(row, leading);
    position.append(e.split(column, trailing));
    return position;
  };
  stride(host(width), {}, [&](ArrayRef<Expr> columns, ValueRange) {
    SmallVector<Spot> spots;
    for (Expr column : columns)
      spots.push_back({locate(column), (column < count) & hasRow});
    output.write(e, spots, runLength);
    return Values();
  });
}

Value Team::schedule() {
  for (const Reduction *reduction : reductions) {
    Value total = reduce(*reduction);
    e.reduced[reduction] = total;
  }
  writeRow();
  return divideUp(host(numRows), host.constant(groupSize) / numLanes);
}

Value scheduleRows(Launch &e, ArrayRef<Reduction *> reductions,
                   const Output &output) {
  return Team(e, reductions, output).schedule();
}

} // namespace vyre::tensors
