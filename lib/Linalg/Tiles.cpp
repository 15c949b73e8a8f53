//===- Tiles.cpp - The schedule for contractions --------------------------===//
//
// Every contraction is a batch of matrix products, once its axes are grouped.
// The factors are formulas, so a convolution's windows and its padding are
// gathered on the way to workgroup memory, and never stored.
//
//===----------------------------------------------------------------------===//

#include "Schedules.h"
#include "vyre/Dialect/Layout.h"

using namespace mlir;

namespace vyre::tensors {

/// The invocations along each side of a tile, and the neighbouring results that
/// one has along each: a 128-bit load of f32.
constexpr uint32_t side = 16, run = 4;
static_assert(side * side == groupSize);

namespace {
struct TileShape {
  /// Each invocation has `repeats` runs along each side.
  uint32_t repeats;
  /// The terms of each sum that are in workgroup memory at once.
  uint32_t depth;

  uint32_t getSize() const { return side * run * repeats; }
  /// With padding, so that a column is spread over the memory's banks.
  uint32_t getPitch() const { return getSize() + run; }
};

/// One factor: the rows of a matrix product, or its columns.
struct Side {
  const Contraction::Factor &factor;
  /// `first` is where the tile starts, and `lane` is the invocation's place.
  Expr count, first, lane;
  Value shared;
};

class Tiles {
public:
  Tiles(Launch &e, const Reduction &reduction) : e(e), reduction(reduction) {}

  Value schedule(Finish finish);

private:
  Extents getExtents(ArrayRef<unsigned> axes) const {
    return llvm::map_to_vector<6>(
        axes, [&](unsigned axis) { return reduction.kept[axis]; });
  }
  void place(Position &position, ArrayRef<unsigned> axes, Value index);
  /// Where in the tile the invocation's result `which` along a side is.
  Expr getOffset(const Side &along, Expr which) {
    return (which / run * side + along.lane) * run + which % run;
  }
  void stage(const Side &along, Expr start);
  Values loadRuns(const Side &along, uint32_t level);
  Values accumulate(Values sums);
  void finishAll(ValueRange sums, Finish finish);

  Launch &e;
  const Reduction &reduction;
  TileShape shape = {};
  /// With the batch's axes filled in.
  Position origin;
  SmallVector<Side, 2> sides;
};
} // namespace

/// A large tile reads less for each product, if there are enough of them to
/// fill the device.
static TileShape chooseShape(Host &host, Type type, Value rows, Value columns,
                             Value batches) {
  constexpr TileShape small = {1, 16}, large = {2, 8};
  constexpr int64_t minLargeTiles = 256;
  uint32_t size = getLayout(type).size;
  if (size > 4)
    return {1, 8};
  auto countTiles = [&](Value extent) {
    return host.getKnown(extent).value_or(0) / large.getSize();
  };
  return countTiles(rows) * countTiles(columns) *
                     host.getKnown(batches).value_or(1) >=
                 minLargeTiles
             ? large
             : small;
}

void Tiles::place(Position &position, ArrayRef<unsigned> axes, Value index) {
  for (auto [axis, digit] :
       llvm::zip_equal(axes, e.split(index, getExtents(axes))))
    position[axis] = digit;
}

/// Copies the factor's terms from `start` on to workgroup memory. Those past an
/// end are 0.
void Tiles::stage(const Side &along, Expr start) {
  Expr me = e(LocalIndexOp::create(e));
  for (uint32_t done = 0; done < shape.getSize() * shape.depth;
       done += groupSize) {
    Expr item = me + done;
    Expr level = along.factor.isAlongReduced ? item % shape.depth
                                             : item / shape.getSize();
    Expr offset = along.factor.isAlongReduced ? item / shape.depth
                                              : item % shape.getSize();
    Expr index = along.first + offset, term = start + level;
    Values value = e.ifElse(
        (index < along.count) & (term < e.getCount(reduction.reduced)),
        [&]() -> Values {
          Position kept = origin;
          place(kept, along.factor.axes, index);
          return {along.factor.get(e, kept, e.split(term, reduction.reduced))};
        },
        [&] { return Values{e.zero(reduction.type)}; });
    StoreOp::create(e, value, along.shared, level * shape.getPitch() + offset);
  }
}

Values Tiles::loadRuns(const Side &along, uint32_t level) {
  Values values;
  for (uint32_t repeat : llvm::seq(shape.repeats))
    llvm::append_range(
        values, LoadOp::create(e, along.shared,
                               along.lane * run + (level * shape.getPitch() +
                                                   repeat * side * run),
                               run)
                    .getValues());
  return values;
}

Values Tiles::accumulate(Values sums) {
  constexpr auto fuses = arith::FastMathFlags::contract;
  for (uint32_t level : llvm::seq(shape.depth)) {
    Values rows = loadRuns(sides[0], level),
           columns = loadRuns(sides[1], level);
    for (auto [which, sum] : llvm::enumerate(sums)) {
      Value x = rows[which / columns.size()],
            y = columns[which % columns.size()];
      if (reduction.type.isFloat())
        sum = arith::AddFOp::create(
            e, sum, arith::MulFOp::create(e, x, y, fuses), fuses);
      else
        sum = e(x) * y + sum;
    }
  }
  return sums;
}

/// The rows are a loop, since what follows a sum may be long.
void Tiles::finishAll(ValueRange sums, Finish finish) {
  uint32_t width = run * shape.repeats;
  e.forLoop(e.i32(0), width, 1, {}, [&](Expr which, ValueRange) {
    Expr row = sides[0].first + getOffset(sides[0], which);
    for (uint32_t other : llvm::seq(width)) {
      Value sum = sums[other];
      for (uint32_t candidate : llvm::seq(1u, width))
        sum = (which == candidate).select(sums[candidate * width + other], sum);
      e.reduced[&reduction] = sum;
      Expr column = sides[1].first + getOffset(sides[1], e.i32(other));
      e.ifThen((row < sides[0].count) & (column < sides[1].count), [&] {
        Position position = origin;
        place(position, sides[0].factor.axes, row);
        place(position, sides[1].factor.axes, column);
        finish(e.join(position, reduction.kept));
      });
    }
    return Values();
  });
}

Value Tiles::schedule(Finish finish) {
  Host &host = e.host;
  const auto &[rows, columns] = reduction.contraction->factors;
  SmallVector<unsigned> batch;
  for (unsigned axis : llvm::seq<unsigned>(reduction.kept.size()))
    if (!llvm::is_contained(rows.axes, axis) &&
        !llvm::is_contained(columns.axes, axis))
      batch.push_back(axis);
  host.count(reduction.reduced);
  Expr height = host.count(getExtents(rows.axes)),
       width = host.count(getExtents(columns.axes));
  Expr batches = host.count(getExtents(batch));
  shape = chooseShape(host, reduction.type, height, width, batches);
  Extents grid = {batches, divideUp(height, shape.getSize()),
                  divideUp(width, shape.getSize())};

  Position tile = e.split(WorkgroupIdOp::create(e, Dimension::X), grid);
  origin.assign(reduction.kept.size(), e.i32(0));
  place(origin, batch, tile[0]);
  Expr me = e(LocalIndexOp::create(e));
  auto addSide = [&](const Contraction::Factor &factor, Value count,
                     Value index, Expr lane) {
    sides.push_back(
        {factor, e.getExtent(count), e(index) * shape.getSize(), lane,
         e.declareShared(reduction.type, shape.depth * shape.getPitch())});
  };
  addSide(rows, height, tile[1], me / side);
  addSide(columns, width, tile[2], me % side);

  Values zeros(run * run * shape.repeats * shape.repeats,
               e.zero(reduction.type));
  Values sums = e.forLoop(e.i32(0), e.getCount(reduction.reduced), shape.depth,
                          zeros, [&](Expr start, ValueRange earlier) {
                            for (const Side &along : sides)
                              stage(along, start);
                            e.synchronize();
                            Values later = accumulate(earlier);
                            e.synchronize();
                            return later;
                          });
  finishAll(sums, finish);
  return host.multiply(grid);
}

Value scheduleTiles(Launch &e, const Reduction &reduction, Finish finish) {
  return Tiles(e, reduction).schedule(finish);
}

} // namespace vyre::tensors
