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
  /// For even bins, this is much quicker. It gives `nowhere` for a number that
  /// is near an edge too.
  U32 findIfClear(Value x) const;

private:
  F32 approximate(Value x) const {
    return F32::fromValue(convertNumber(x, sign, F32::getType()));
  }

  U32 estimate(Value x) const {
    return bitCast<U32>((approximate(x) - start) * scale + anchor) -
           bitCast<U32>(anchor);
  }

  Value edges;
  Sign sign;
  bool isEven;
  U32 numBins;
  Value low, high;
  /// For even bins, a number's place is estimated in bins. `anchor` is a power
  /// of two above them all, so the low bits of their sum are the place in fixed
  /// point. It is off by less than `margin` units, unless `end` is 0.
  F32 start, scale, anchor;
  U32 fractionBits, margin, end;
};
} // namespace

Binner::Binner(Value edges, Sign sign, bool isEven)
    : edges(edges), sign(sign), isEven(isEven),
      numBins(countRanges(lengthOf(edges))), low(loadAny(edges, 0)),
      high(loadAny(edges, numBins)) {
  if (!isEven)
    return;
  start = approximate(low);
  F32 last = approximate(high), width = last - start;
  scale = F32(numBins) / width;
  constexpr uint32_t mantissaBits = 23;
  U32 wholeBits = min(32 - leadingZeros(numBins), mantissaBits);
  anchor = F32(U32(1) << wholeBits);
  fractionBits = mantissaBits - wholeBits;
  // These cover the rounding of the edges and of the estimate several times
  // over, and subnormals that are flushed.
  bool isNarrow = low.getType().getSize() < 4;
  F32 relative = isNarrow ? 0x1p-5f : 0x1p-19f,
      absolute = isNarrow ? 0x1p-22f : 0x1p-120f;
  F32 error = ((abs(start) + abs(last)) * relative + absolute) * scale;
  margin = U32(error * F32(U32(1) << fractionBits)) + 2;
  end = select(width < 0x1p100f && error < 0.25, numBins << fractionBits, 0);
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
  U32 guess = estimate(x) >> fractionBits;
  If(guess >= numBins || less(x, loadAny(edges, guess)) || isPast(guess),
     search)
      .Else([&] { bin = guess; });
  return bin;
}

U32 Binner::findIfClear(Value x) const {
  U32 place = estimate(x), fraction = (U32(1) << fractionBits) - 1;
  return select(place < end && ((place + margin) & fraction) >= 2 * margin,
                place >> fractionBits, nowhere);
}

/// A workgroup counts in its own memory for as many bins as fit there.
static Array<U32> countInBins(Expansion &e, const Source &values,
                              const AnyArray &edges, bool isEven) {
  constexpr uint32_t maxLocalBins = 4096, runLength = 4;
  uint32_t workgroupSize = std::min(e.getTarget().maxInvocations, 1024U);
  uint32_t runsAtOnce = isEven ? 2 : 1,
           tripSize = workgroupSize * runLength * runsAtOnce;
  // A workgroup's own bins pay off over many trips, but a GPU needs this many.
  uint32_t wantedGroups = 256, maxTrips = 32;
  U32 numTrips(
      min(max(divideCeil(values.capacity(), wantedGroups * tripSize), 1),
          maxTrips));
  uint32_t numLocalBins =
      std::min(e.getTarget().maxSharedBytes / 4, maxLocalBins);
  Array<U32> counts = e.alloc<U32>(countRanges(edges.capacity()));
  e.launch(
      {"histogram", {workgroupSize}},
      divideCeil(values.capacity(), U64(numTrips) * tripSize), [&](Kernel &k) {
        U32 tileSize = capture(numTrips) * tripSize;
        auto local = k.shared<U32>(numLocalBins);
        Range tile = Range{0, values.length()}.slice(k.workgroupId() * tileSize,
                                                     tileSize);
        Binner binner(edges.readAny(), getSign(e), isEven);
        auto count = [&](U32 bin) {
          If(bin < numLocalBins, [&] { local.atomicAdd(bin, 1); }).Else([&] {
            counts.write().atomicAdd(bin, 1);
          });
        };
        For(k.localIndex() * runLength, tile.length, tripSize, [&](U32 offset) {
          auto locate = [&](U32 i) {
            return tile.start + offset +
                   i / runLength * (workgroupSize * runLength) + i % runLength;
          };
          std::vector<U32> starts;
          for (uint32_t run = 0; run < runsAtOnce; ++run)
            starts.push_back(tile.start + offset +
                             run * workgroupSize * runLength);
          // The few numbers that need a closer look get it afterwards, in
          // one copy of that code.
          Var<U32> doubtful;
          for (uint32_t i = 0; const Run &run : values.load(starts, runLength))
            for (Value x : run) {
              if (isEven) {
                U32 bin = binner.findIfClear(x);
                If(bin < numLocalBins && locate(i) < tile.getEnd(), [&] {
                  local.atomicAdd(bin, 1);
                }).Else([&] { doubtful |= 1 << i; });
              } else {
                count(
                    select(locate(i) < tile.getEnd(), binner.find(x), nowhere));
              }
              ++i;
            }
          While([&] { return doubtful != 0; },
                [&] {
                  U32 index = locate(trailingZeros(doubtful.get()));
                  doubtful &= doubtful - 1;
                  If(index < tile.getEnd(),
                     [&] { count(binner.find(values[index])); });
                });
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
