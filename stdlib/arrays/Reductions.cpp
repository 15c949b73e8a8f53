//===- Reductions.cpp - Extremes and counts -------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Status.h"

#include <limits>

namespace vyre::arrays {

using namespace dsl;

namespace {
/// The order in which the least or the greatest number comes first, and a NaN
/// last.
struct Preference {
  Preference(Expansion &e, const Source &values, bool wantsLeast)
      : type(values.getElementType()),
        sign(e.flag("is_signed") ? Sign::Signed : Sign::Unsigned),
        wantsLeast(wantsLeast) {}

  Value getWorst() const {
    if (type.hasFloats())
      return emit::nearest(type, std::numeric_limits<double>::quiet_NaN());
    uint64_t least =
        sign == Sign::Signed ? uint64_t(1) << (8 * type.getSize() - 1) : 0;
    return emit::constant(type, wantsLeast ? ~least : least);
  }

  Bool isBetter(Value x, Value y) const {
    Bool beats = Bool::fromValue(emit::binary(
        emit::Binary::Less, sign, wantsLeast ? x : y, wantsLeast ? y : x));
    if (!type.hasFloats())
      return beats;
    auto isNumber = [](Value z) {
      return !Bool::fromValue(emit::unary(emit::Unary::IsNaN, z));
    };
    return beats || (isNumber(x) && !isNumber(y));
  }

  Type type;
  Sign sign;
  bool wantsLeast;
};
} // namespace

static void replaceWithExtreme(Expansion &e, bool wantsLeast) {
  Source values = Source::of(e, "values");
  Preference order(e, values, wantsLeast);
  auto choose = [&](Value x, Value y) {
    return emit::binary(wantsLeast ? emit::Binary::Min : emit::Binary::Max,
                        order.sign, x, y);
  };
  e.replaceWith({reduceArray(e, values,
                             {.type = order.type,
                              .identity = [&] { return order.getWorst(); },
                              .combine = choose,
                              .commutes = true})});
}

static void replaceWithIndex(Expansion &e, bool wantsLeast) {
  Source values = Source::of(e, "values");
  Preference order(e, values, wantsLeast);
  Type type =
      Type::structure("value, index", std::array{order.type, U32::getType()});
  auto pack = [&](Value x, U32 index) {
    return emit::pack(type, std::array{x, index.toValue()});
  };
  auto getIndex = [](Value pair) {
    return U32::fromValue(emit::extract(pair, 1));
  };
  auto choose = [&](Value first, Value second) {
    Value x = emit::extract(first, 0), y = emit::extract(second, 0);
    Bool wins = order.isBetter(x, y) ||
                (!order.isBetter(y, x) && getIndex(first) < getIndex(second));
    return emit::select(wins.toValue(), first, second);
  };
  AnyArray best =
      reduceArray(e, values.map(type, pack),
                  {.type = type,
                   .identity = [&] { return pack(order.getWorst(), nowhere); },
                   .combine = choose,
                   .commutes = true});
  e.replaceWith(
      {computeWord(e, [&] { return getIndex(loadAny(best.readAny(), 0)); })});
}

/// Counts the elements for which comparing with 0 by `test` holds.
static Array<U32> countWhere(Expansion &e, emit::Binary test) {
  Source holds = Source::of(e, "values").map(U32::getType(), [&](Value x, U32) {
    Value zero = emit::zero(x.getType());
    return U32(Bool::fromValue(emit::binary(test, Sign::Unsigned, x, zero)))
        .toValue();
  });
  return Array<U32>(reduceArray(e, holds, Monoid::sum(U32::getType())));
}

void expandMin(Expansion &e) { replaceWithExtreme(e, /*wantsLeast=*/true); }
void expandMax(Expansion &e) { replaceWithExtreme(e, /*wantsLeast=*/false); }
void expandArgMin(Expansion &e) { replaceWithIndex(e, /*wantsLeast=*/true); }
void expandArgMax(Expansion &e) { replaceWithIndex(e, /*wantsLeast=*/false); }

void expandCount(Expansion &e) {
  e.replaceWith({countWhere(e, emit::Binary::NotEqual)});
}

void expandAny(Expansion &e) {
  Array<U32> count = countWhere(e, emit::Binary::NotEqual);
  e.replaceWith({computeWord(e, [&] { return U32(count.read()[0] != 0); })});
}

void expandAll(Expansion &e) {
  Array<U32> zeros = countWhere(e, emit::Binary::Equal);
  e.replaceWith({computeWord(e, [&] { return U32(zeros.read()[0] == 0); })});
}

} // namespace vyre::arrays
