//===- Sums.cpp - Sums that wrap, widen or are checked --------------------===//

#include "Expansions.h"
#include "Generic.h"
#include "KeyedRuns.h"
#include "vyre/Blocks/WideInteger.h"

namespace vyre::arrays {

using namespace dsl;

namespace {
/// How an op adds its values up. A checked sum is computed with one extra word,
/// which no buffer is long enough to overflow, and one of narrow floats in f32.
/// Either is then narrowed to the result's type.
class Summation {
public:
  explicit Summation(Expansion &e);

  bool narrows() const { return monoid.type != resultType; }
  /// In a `launch`, narrows a total to the result's type. If the total
  /// `isWanted` and does not fit, this sets `overflowed`.
  Value narrow(Value total, Bool isWanted);
  void failOnOverflow() const;

  Source terms;
  Type resultType;
  Monoid monoid;
  /// It exists only if the sum is checked and can overflow.
  std::optional<Array<U32>> overflowed;

private:
  Expansion &e;
  Sign sign;
};
} // namespace

Summation::Summation(Expansion &e)
    : terms(Source::of(e, "values")), resultType(terms.getElementType()),
      monoid(Monoid::sum(resultType)), e(e),
      sign(e.flag("is_signed") ? Sign::Signed : Sign::Unsigned) {
  auto addAs = [&](Type type) {
    monoid = Monoid::sum(type);
    terms = terms.map(type, [=, this](Value x, U32) {
      return emit::convert(x, sign, type, sign);
    });
  };
  if (resultType.hasFloats()) {
    if (resultType.getSize() < 4)
      addAs(F32::getType());
  } else if (e.flag("widen") && resultType.getSize() < 8) {
    resultType = U64::getType();
    addAs(resultType);
  } else if (e.flag("checked")) {
    uint32_t numWords = resultType.countWords() + 1;
    monoid = WideInteger::getSum(numWords);
    terms = terms.map(monoid.type, [=, this](Value x, U32) {
      return WideInteger::extend(x, sign, numWords).toValue();
    });
    overflowed = e.alloc<U32>(1);
  }
}

Value Summation::narrow(Value total, Bool isWanted) {
  if (!overflowed)
    return emit::convert(total, sign, resultType, sign);
  WideInteger exact = WideInteger::fromValue(total);
  Value result = exact.truncate(resultType);
  If(isWanted && exact != WideInteger::extend(result, sign, exact.size()),
     [&] { overflowed->write().atomicStore(0, 1); });
  return result;
}

void Summation::failOnOverflow() const {
  if (!overflowed)
    return;
  uint32_t width = 8 * resultType.getSize();
  e.failIf(*overflowed,
           std::string("a sum does not fit in ") +
               (sign == Sign::Signed ? "i" : "u") + std::to_string(width) +
               ": ask for " +
               (width < 64 ? "'widen' to get 64 bits, or " : "") +
               "'wrap' (in IR, no 'checked') to keep its low bits");
}

void expandPrefixSum(Expansion &e) {
  Summation sum(e);
  if (sum.resultType.hasFloats() && !e.flag("exclusive")) {
    // Adding +0 would lose a -0, and a driver's subgroup scan may start from
    // it.
    sum.monoid.identity = [type = sum.monoid.type] {
      return emit::nearest(type, -0.0);
    };
    sum.monoid.builtin.reset();
  }
  Sink results = Sink::of(e, "sums", sum.resultType, sum.terms);
  if (sum.narrows())
    results.prepend([&](Value total, U32 index) {
      return sum.narrow(total, index < sum.terms.length());
    });
  scanByPorts(e, sum.terms, sum.monoid, results);
  sum.failOnOverflow();
  e.replaceWith(results.getBuffers());
}

void expandSum(Expansion &e) {
  Summation sum(e);
  AnyArray totals = reduceByPorts(e, sum.terms, sum.monoid);
  if (!sum.narrows())
    return e.replaceWith({totals});
  AnyArray results =
      e.allocLike(sum.resultType, {&totals, 1}, /*isZeroed=*/false);
  e.launchEach("sum_narrow", totals.capacity(), [&](Kernel &, U32 i) {
    storeAny(results.writeAny(), i,
             sum.narrow(loadAny(totals.readAny(), i), true));
  });
  sum.failOnOverflow();
  e.replaceWith({results});
}

void expandSumByKey(Expansion &e) {
  Summation sum(e);
  auto [keys, sums] = readKeyedRuns(e, sum.terms, sum.monoid)
                          .reduce(sum.resultType, [&](Value total) {
                            return sum.narrow(total, true);
                          });
  sum.failOnOverflow();
  e.replaceWith({keys, sums});
}

} // namespace vyre::arrays
