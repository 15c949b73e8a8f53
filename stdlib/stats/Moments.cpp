//===- Moments.cpp - Means and variances ----------------------------------===//
//
// Partial means and squared deviations are merged pairwise (Chan, Golub and
// LeVeque, 1979), which does not cancel as a sum of squares does.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Device.h"

#include <limits>

namespace vyre::stats {

using namespace dsl;

namespace {
struct Moments {
  U32 count;
  F32 mean, squaredDeviations;
  VYRE_FIELDS(Moments, count, mean, squaredDeviations)
};
} // namespace

static Moments merge(Moments x, Moments y) {
  U32 count = x.count + y.count;
  F32 gap = y.mean - x.mean, shift = gap * (F32(y.count) / F32(count));
  Moments both = {count, x.mean + shift,
                  x.squaredDeviations + y.squaredDeviations +
                      gap * shift * F32(x.count)};
  return select(y.count == 0, x, select(x.count == 0, y, both));
}

/// `finish` is used if there are more than `fewest` values.
static void
replaceWithMoment(Expansion &e, uint32_t fewest,
                  const std::function<F32(const Moments &)> &finish) {
  Sign sign = e.flag("is_signed") ? Sign::Signed : Sign::Unsigned;
  Source singles =
      Source::of(e, "values").map(Moments::getType(), [&](Value x, U32) {
        F32 number =
            F32::fromValue(x.getType().hasFloats()
                               ? x
                               : emit::convert(x, sign, F32::getType(), sign));
        return Moments{1, number, 0}.toValue();
      });
  Monoid monoid = Monoid::of<Moments>([] { return Moments(); }, merge);
  monoid.commutes = true;
  e.replaceWith({e.map(reduceArray(e, singles, monoid), [&](Value total) {
    Moments moments = Moments::fromValue(total);
    return select(moments.count > fewest, finish(moments),
                  std::numeric_limits<float>::quiet_NaN())
        .toValue();
  })});
}

void expandMean(Expansion &e) {
  replaceWithMoment(e, 0, [](const Moments &all) { return all.mean; });
}

void expandVariance(Expansion &e) {
  uint32_t lost = e.flag("sample");
  replaceWithMoment(e, lost, [&](const Moments &all) {
    return all.squaredDeviations / F32(all.count - lost);
  });
}

} // namespace vyre::stats
