//===- Moments.cpp - Means and variances ----------------------------------===//
//
// The numbers and their squares are added as integers of several words, so
// nothing cancels or overflows, and only the last division rounds. Floats first
// become integers, in units 62 bits below the top of the largest. If that drops
// any bits, the numbers are spread so widely that those bits are too small to
// affect the variance.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/WideInteger.h"

namespace vyre::stats {

using namespace dsl;

constexpr uint32_t signBit = 0x80000000, infinityBits = 0x7f800000,
                   nanBits = 0x7fc00000;
constexpr uint32_t fractionWidth = 23, exponentBias = 127;
/// How far the largest float's 24 bits are shifted up in its integer.
constexpr uint32_t headroom = 39;

//===----------------------------------------------------------------------===//
// From numbers to integers
//===----------------------------------------------------------------------===//

namespace {
/// The bits of the largest magnitude among the floats of each sign.
struct Peaks {
  U32 positive, negative;
  VYRE_FIELDS(Peaks, positive, negative)

  U32 getLargest() const { return max(positive, negative); }
};

/// The op's values as unsigned integers. Each is the value divided by the unit,
/// plus, if values can be negative, a bias of half the integer's range.
class Terms {
public:
  explicit Terms(Expansion &e);

  /// The rest is for the body of a `launch`.
  WideInteger convert(Value x) const;
  WideInteger getBias() const;
  /// The unit is 2 to the power of this.
  I32 getUnitExponent() const;
  /// All zeros for integers.
  Peaks getPeaks() const { return peaks ? peaks->read()[0] : Peaks(); }

  Source values;
  uint32_t numWords;

private:
  Sign sign;
  std::optional<Array<Peaks>> peaks;
};
} // namespace

static Array<Peaks> findPeaks(Program &p, const Source &floats) {
  Monoid monoid = Monoid::of<Peaks>([] { return Peaks(); },
                                    [](Peaks x, Peaks y) {
                                      return Peaks{max(x.positive, y.positive),
                                                   max(x.negative, y.negative)};
                                    });
  monoid.commutes = true;
  Source singles = floats.map(monoid.type, [](Value x, U32) {
    U32 bits = bitCast<U32>(F32::fromValue(x));
    return select(bits < signBit, Peaks{bits, 0}, Peaks{0, bits - signBit})
        .toValue();
  });
  return Array<Peaks>(reduceArray(p, singles, monoid));
}

Terms::Terms(Expansion &e)
    : values(Source::of(e, "values")),
      numWords(values.getElementType().countWords()),
      sign(e.flag("is_signed") ? Sign::Signed : Sign::Unsigned) {
  if (!values.getElementType().hasFloats())
    return;
  numWords = 2;
  sign = Sign::Signed;
  peaks.emplace(findPeaks(e, values));
}

/// A subnormal has the exponent of the least normal number.
static U32 getBiasedExponent(U32 magnitude) {
  return max(magnitude >> fractionWidth, 1);
}

WideInteger Terms::convert(Value x) const {
  if (peaks) {
    U32 bits = bitCast<U32>(F32::fromValue(x)), magnitude = bits & ~signBit;
    U32 exponent = getBiasedExponent(magnitude);
    U64 significand(magnitude - ((exponent - 1) << fractionWidth));
    U32 shift = getBiasedExponent(getPeaks().getLargest()) - exponent;
    U64 units = significand << headroom >> min(shift, 63);
    x = select(bits < signBit, units, -units).toValue();
  }
  return WideInteger::extend(x, sign, numWords) + getBias();
}

WideInteger Terms::getBias() const {
  WideInteger bias;
  bias.resize(numWords);
  bias.back() = sign == Sign::Signed ? signBit : 0;
  return bias;
}

I32 Terms::getUnitExponent() const {
  if (!peaks)
    return 0;
  return I32(getBiasedExponent(getPeaks().getLargest())) -
         (exponentBias + fractionWidth + headroom);
}

/// The sum of the terms, and then that of their squares if it `hasSquares`.
/// Each has a word for the carries, so the two are added as one integer.
static AnyArray addUp(Program &p, const Terms &terms, bool hasSquares) {
  uint32_t numWords = terms.numWords + 1;
  if (hasSquares)
    numWords += 2 * terms.numWords + 1;
  Monoid monoid = WideInteger::getSum(numWords);
  Source singles = terms.values.map(monoid.type, [&](Value x, U32) {
    WideInteger term = terms.convert(x), both = term;
    both.emplace_back(0);
    if (hasSquares) {
      for (const U32 &word : term *term)
        both.push_back(word);
      both.emplace_back(0);
    }
    return both.toValue();
  });
  return reduceArray(p, singles, monoid);
}

//===----------------------------------------------------------------------===//
// From integers to a float
//===----------------------------------------------------------------------===//

namespace {
/// `digits` times 2 to the `exponent`. Unless it is 0, its top bit is bit 62.
struct Scaled {
  U64 digits;
  I32 exponent;
};
} // namespace

/// `x` is unsigned. Bits past its first 63 are dropped.
static Scaled normalize(const WideInteger &x) {
  U64 top = 0;
  U32 next = 0;
  I32 exponent = 0;
  for (int i = 0; i < int(x.size()); ++i) {
    Bool isTop = x[i] != 0;
    top = select(isTop, U64(x[i]) << 32 | U64(i > 0 ? x[i - 1] : 0), top);
    next = select(isTop, i > 1 ? x[i - 2] : 0, next);
    exponent = select(isTop, 32 * (i - 1), exponent);
  }
  U32 zeros = leadingZeros(U32(top >> 32));
  return {(top << zeros | U64(next) << zeros >> 32) >> 1,
          exponent - I32(zeros) + 1};
}

/// The bits of the float nearest to `x / y` times 2 to the `exponent`.
static U32 divideToFloat(const WideInteger &x, const WideInteger &y,
                         I32 exponent) {
  Scaled dividend = normalize(x), divisor = normalize(y);
  Bool isBelowOne = dividend.digits < divisor.digits;
  Var<U64> rest = dividend.digits << U32(isBelowOne);
  // The 24 bits of a float, and one to round by.
  Var<U32> quotient;
  For(0, fractionWidth + 2, [&](U32) {
    Bool fits = rest >= divisor.digits;
    quotient = quotient * 2 + U32(fits);
    rest = (rest - select(fits, divisor.digits, 0)) << 1;
  });

  I32 biased = exponent + dividend.exponent - divisor.exponent -
               I32(isBelowOne) + exponentBias;
  U32 subnormalShift(min(max(1 - biased, 0), 31));
  U32 kept = quotient >> subnormalShift;
  Bool isInexact = rest != 0 || (kept << subnormalShift) != quotient;
  U32 rounded = (kept + U32(isInexact || (kept & 2) != 0)) >> 1;
  // The leading bit of `rounded` adds 1 to the exponent.
  U32 bits = (U32(min(max(biased, 1), 255) - 1) << fractionWidth) + rounded;
  return select(dividend.digits == 0, 0, min(bits, infinityBits));
}

//===----------------------------------------------------------------------===//
// The ops
//===----------------------------------------------------------------------===//

static void replaceWithFloat(Expansion &e,
                             const std::function<U32()> &getBits) {
  Array<F32> result = e.alloc<F32>(1, uninit);
  e.launch({"moment", {1}}, 1,
           [&](Kernel &) { result.write()[0] = bitCast<F32>(getBits()); });
  e.replaceWith({result});
}

static WideInteger asWideInteger(std::span<const U32> words) {
  return {{words.begin(), words.end()}};
}

void expandMean(Expansion &e) {
  Terms terms(e);
  AnyArray totals = addUp(e, terms, /*hasSquares=*/false);
  replaceWithFloat(e, [&] {
    WideInteger count = {{terms.values.length()}};
    WideInteger sum = WideInteger::fromValue(loadAny(totals.readAny(), 0)),
                biases = terms.getBias() * count;
    // With a word for the sign.
    sum.emplace_back(0);
    biases.emplace_back(0);
    WideInteger above = sum - biases, below = biases - sum, magnitude;
    Bool isNegative = above.back() != 0;
    for (size_t i = 0; i < above.size(); ++i)
      magnitude.push_back(select(isNegative, below[i], above[i]));

    auto [positive, negative] = terms.getPeaks();
    U32 bits = divideToFloat(magnitude, count, terms.getUnitExponent()) |
               select(isNegative, signBit, U32(0));
    bits = select(positive == infinityBits, infinityBits, bits);
    bits = select(negative == infinityBits, signBit | infinityBits, bits);
    return select(count[0] == 0 || max(positive, negative) > infinityBits ||
                      min(positive, negative) == infinityBits,
                  nanBits, bits);
  });
}

void expandVariance(Expansion &e) {
  uint32_t lost = e.flag("sample");
  Terms terms(e);
  AnyArray totals = addUp(e, terms, /*hasSquares=*/true);
  replaceWithFloat(e, [&] {
    WideInteger both = WideInteger::fromValue(loadAny(totals.readAny(), 0));
    WideInteger sum = asWideInteger(std::span(both).first(terms.numWords + 1)),
                squares = asWideInteger(std::span(both).subspan(sum.size()));
    WideInteger count = {{terms.values.length()}},
                freedom = {{count[0] - lost}};
    U32 bits = divideToFloat(count * squares - sum * sum, count * freedom,
                             2 * terms.getUnitExponent());
    return select(count[0] > lost &&
                      terms.getPeaks().getLargest() < infinityBits,
                  bits, nanBits);
  });
}

} // namespace vyre::stats
