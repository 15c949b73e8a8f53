//===- Bins.cpp - vyre.stats.histogram ------------------------------------===//
//
// Even bins are first turned into a table of edges too. A number's bin is then
// settled only by comparing it with edges, so it is the same on every device.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Order.h"
#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Status.h"

#include <limits>

namespace vyre::stats {

using namespace dsl;

static Value convertNumber(Value x, Sign sign, Type type) {
  return emit::convert(x, sign, type, sign);
}

namespace {
/// Finds the bins of numbers, in a kernel.
class Binner {
public:
  Binner(Value edges, Sign sign, bool isEven);

  /// Gives `nowhere` for a number outside the edges.
  U32 find(Value x) const;

private:
  F32 approximate(Value x) const {
    return F32::fromValue(convertNumber(x, sign, F32::getType()));
  }

  Value edges;
  Sign sign;
  bool isEven;
  U32 numBins;
  Value low, high;
  /// For even bins: an estimate of a number's place, in bins, is off by less
  /// than `margin`. That is large or NaN if the range is too much for an f32.
  F32 start, scale, margin;
};
} // namespace

Binner::Binner(Value edges, Sign sign, bool isEven)
    : edges(edges), sign(sign), isEven(isEven),
      numBins(countRanges(lengthOf(edges))), low(loadAny(edges, 0)),
      high(loadAny(edges, numBins)) {
  if (!isEven)
    return;
  start = approximate(low);
  F32 end = approximate(high), width = end - start;
  scale = F32(numBins) / width;
  // These cover the rounding of the edges and of the estimate several times
  // over, and subnormals that are flushed.
  bool isNarrow = low.getType().getSize() < 4;
  F32 relative = isNarrow ? 0x1p-5f : 0x1p-19f,
      absolute = isNarrow ? 0x1p-22f : 0x1p-120f;
  margin = select(width < 0x1p100f,
                  ((abs(start) + abs(end)) * relative + absolute) * scale, 1);
}

U32 Binner::find(Value x) const {
  Less less = orderNumbers(sign);
  auto isPast = [&](U32 i) { return !less(x, loadAny(edges, i + 1)); };
  Var<U32> bin = nowhere;
  auto search = [&] {
    If(numBins != 0 && !less(x, low) && !less(high, x),
       [&] { bin = findBoundary(0, numBins - 1, isPast); });
  };
  if (!isEven) {
    search();
    return bin;
  }
  // Only a number that is near an edge needs to be compared with any.
  F32 place = (approximate(x) - start) * scale;
  bin = U32(place);
  If(!(abs(place - floor(place) - 0.5) + margin < 0.5 && place > 0), [&] {
    U32 guess = bin;
    If(guess >= numBins || less(x, loadAny(edges, guess)) || isPast(guess),
       [&] {
         bin = nowhere;
         search();
       });
  });
  return select(bin < numBins, bin.get(), nowhere);
}

/// A workgroup counts in its own memory for as many bins as fit there.
static Array<U32> countInBins(Expansion &e, const Source &values,
                              const AnyArray &edges, bool isEven) {
  constexpr uint32_t workgroupSize = 256, maxLocalBins = 4096;
  constexpr uint32_t runLength = 4, tileSize = 128 * workgroupSize;
  uint32_t numLocalBins =
      std::min(e.getTarget().maxSharedBytes / 4, maxLocalBins);
  Array<U32> counts = e.alloc<U32>(countRanges(edges.capacity()));
  e.launch(
      {"histogram", {workgroupSize}}, divideCeil(values.capacity(), tileSize),
      [&](Kernel &k) {
        auto local = k.shared<U32>(numLocalBins);
        Range tile = Range{0, values.length()}.slice(k.workgroupId() * tileSize,
                                                     tileSize);
        Binner binner(edges.readAny(), getSign(e), isEven);
        For(k.localIndex() * runLength, tile.length, workgroupSize * runLength,
            [&](U32 offset) {
              for (uint32_t i = 0;
                   Value x : values.loadRun(tile.start + offset, runLength)) {
                U32 bin =
                    select(offset + i++ < tile.length, binner.find(x), nowhere);
                If(bin < numLocalBins, [&] {
                  local.atomicAdd(bin, 1);
                }).Else([&] { counts.write().atomicAdd(bin, 1); });
              }
            });
        k.barrier(Ordered::Workgroup);
        For(k.localIndex(), min(counts.write().length(), numLocalBins),
            workgroupSize, [&](U32 bin) {
              U32 count = local[bin];
              If(count != 0, [&] { counts.write().atomicAdd(bin, count); });
            });
      });
  return counts;
}

/// One element, of the least and the greatest of some floats. A NaN loses to a
/// number.
static AnyArray findExtremes(Program &p, const Source &floats) {
  Type number = floats.getElementType();
  Type type = Type::structure("least, greatest", std::array{number, number});
  auto twice = [&](Value x, U32 = 0) {
    return emit::pack(type, std::array{x, x});
  };
  auto widen = [&](Value x, Value y) {
    auto choose = [&](emit::Binary op, unsigned field) {
      return emit::binary(op, Sign::Signed, emit::extract(x, field),
                          emit::extract(y, field));
    };
    return emit::pack(type, std::array{choose(emit::Binary::Min, 0),
                                       choose(emit::Binary::Max, 1)});
  };
  auto none = [&] {
    return twice(
        emit::nearest(number, std::numeric_limits<double>::quiet_NaN()));
  };
  return reduceArray(
      p, floats.map(type, twice),
      {.type = type, .identity = none, .combine = widen, .commutes = true});
}

/// The edges that `numpy.linspace` gives, as the type of `floats`.
static AnyArray spaceEdges(Expansion &e, const Source &floats) {
  U32 numBins = e.scalar<U32>("bins").value_or(10);
  e.require(numBins != 0, "stats.histogram: 'bins' must be positive");
  std::array given = {e.scalar<F64>("low"), e.scalar<F64>("high")};
  std::optional<AnyArray> extremes;
  if (!given[0] || !given[1])
    extremes.emplace(findExtremes(e, floats));
  auto getEnd = [&](unsigned end) {
    if (const std::optional<F64> &stated = given[end])
      return capture(*stated);
    F64 found = F64::fromValue(
        convertNumber(emit::extract(loadAny(extremes->readAny(), 0), end),
                      Sign::Signed, F64::getType()));
    // With no numbers the range is from 0 to 1, or round the end that is given.
    const std::optional<F64> &other = given[1 - end];
    return select(isNaN(found), other ? capture(*other) : F64(end), found);
  };

  Type type = floats.getElementType();
  AnyArray edges = e.allocAny(type, U64(numBins) + 1, /*isZeroed=*/false);
  Array<U32> isBad = e.alloc<U32>(1, uninit);
  e.launchEach("histogram_edges", edges.capacity(), [&](Kernel &, U32 i) {
    F64 low = getEnd(0), high = getEnd(1);
    F64 margin = select(low == high, F64(0.5), 0);
    low -= margin;
    high += margin;
    F64 width = high - low;
    If(i == 0, [&] { isBad.write()[0] = U32(!(width >= 0) || isInf(width)); });
    F64 edge = select(i == capture(numBins), high,
                      F64(i) * (width / F64(capture(numBins))) + low);
    storeAny(edges.writeAny(), i,
             convertNumber(edge.toValue(), Sign::Signed, type));
  });
  e.failIf(isBad, "stats.histogram: the range from 'low' to 'high', by default "
                  "that of the values, descends or is not finite");
  return edges;
}

void expandHistogram(Expansion &e) {
  Source values = Source::of(e, "values");
  Sign sign = getSign(e);
  std::optional<AnyArray> edges = e.anyInput("edges");
  if (!edges) {
    if (!values.getElementType().hasFloats())
      values = values.map(F64::getType(), [sign](Value x, U32) {
        return convertNumber(x, sign, F64::getType());
      });
    return e.replaceWith(
        {countInBins(e, values, spaceEdges(e, values), /*isEven=*/true)});
  }

  if (e.getOperand("bins") || e.getOperand("low") || e.getOperand("high"))
    e.require(false, "stats.histogram takes either 'edges', or 'bins', 'low' "
                     "and 'high'");
  failUnlessSorted(e, *edges, orderNumbers(sign), "stats.histogram: 'edges'");
  Array<U32> counts = countInBins(e, values, *edges, /*isEven=*/false);
  counts.setLength(
      computeWord(e, [&] { return countRanges(lengthOf(edges->readAny())); }));
  e.replaceWith({counts});
}

} // namespace vyre::stats
