//===- Moments.cpp - Means and variances ----------------------------------===//
//
// Partial means and variances are merged pairwise (after Chan, Golub and
// LeVeque, 1979), which neither cancels nor grows as a sum of squares does.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Scalars.h"

#include <limits>

namespace vyre::stats {

using namespace dsl;

constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

namespace {
struct Moments {
  U32 count;
  F32 mean, variance;
  VYRE_FIELDS(Moments, count, mean, variance)
};
} // namespace

static Bool isFinite(F32 x) { return !isNaN(x) && !isInf(x); }

static Moments merge(Moments x, Moments y) {
  U32 count = x.count + y.count;
  F32 xShare = F32(x.count) / F32(count), yShare = F32(y.count) / F32(count);
  // The first form is exact for equal numbers; the second cannot overflow.
  auto blend = [&](F32 ofX, F32 ofY) {
    return select(isFinite(ofY - ofX), ofX + (ofY - ofX) * yShare,
                  ofX * xShare + ofY * yShare);
  };
  F32 gap = y.mean - x.mean;
  Moments both = {count, blend(x.mean, y.mean),
                  blend(x.variance, y.variance) +
                      gap * xShare * (gap * yShare)};
  return select(y.count == 0, x, select(x.count == 0, y, both));
}

/// The exact difference of two integers, rounded.
template <bool isSigned>
static F32 subtractExactly(Value left, Value right) {
  return withWidthOf<isSigned>(left.getType(), [&]<typename T>(T) {
    auto x = Scalar<T>::fromValue(left), y = Scalar<T>::fromValue(right);
    F32 gap(absDiff(x, y));
    return select(x < y, -gap, gap);
  });
}

/// `finish` is used if there are more than `fewest` values. If it `isCentral`,
/// integers are measured from the first, so that rounding keeps the bits in
/// which they differ.
static void
replaceWithMoment(Expansion &e, uint32_t fewest, bool isCentral,
                  const std::function<F32(const Moments &)> &finish) {
  bool isSigned = e.flag("is_signed");
  Source values = Source::of(e, "values");
  auto measure = [&](Value x) {
    if (x.getType().hasFloats())
      return F32::fromValue(x);
    if (isCentral)
      return isSigned ? subtractExactly<true>(x, values[0])
                      : subtractExactly<false>(x, values[0]);
    Sign sign = isSigned ? Sign::Signed : Sign::Unsigned;
    return F32::fromValue(emit::convert(x, sign, F32::getType(), sign));
  };
  Source singles = values.map(Moments::getType(), [&](Value x, U32) {
    return Moments{1, measure(x), 0}.toValue();
  });
  Monoid monoid = Monoid::of<Moments>([] { return Moments(); }, merge);
  monoid.commutes = true;
  e.replaceWith({e.map(reduceArray(e, singles, monoid), [&](Value total) {
    Moments moments = Moments::fromValue(total);
    return select(moments.count > fewest, finish(moments), notANumber)
        .toValue();
  })});
}

void expandMean(Expansion &e) {
  replaceWithMoment(e, 0, /*isCentral=*/false,
                    [](const Moments &all) { return all.mean; });
}

void expandVariance(Expansion &e) {
  uint32_t lost = e.flag("sample");
  replaceWithMoment(e, lost, /*isCentral=*/true, [&](const Moments &all) {
    F32 ofSample = all.variance * (F32(all.count) / F32(all.count - 1));
    return select(isFinite(all.mean), lost ? ofSample : all.variance,
                  notANumber);
  });
}

} // namespace vyre::stats
