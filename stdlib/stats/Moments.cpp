//===- Moments.cpp - Means and variances ----------------------------------===//
//
// The numbers and their squares are added as integers of several words, so
// nothing cancels or overflows, and only the last division rounds. Floats first
// become integers, in units 62 bits below the top of the largest, or 94 for
// f64. If that drops any bits, the numbers are spread so widely that those bits
// are too small to affect the variance.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/WideInteger.h"

namespace vyre::stats {

using namespace dsl;

constexpr uint32_t signBit = 0x80000000;

namespace {
/// Of an f32 or an f64.
struct FloatFormat {
  explicit FloatFormat(Type type)
      : type(type), width(8 * type.getSize()),
        fractionWidth(width == 64 ? 52 : 23),
        exponentBias(width == 64 ? 1023 : 127) {}

  U64 getBits(Value x) const {
    return U64::fromValue(emit::convert(emit::bitcast(x, Type::integer(width)),
                                        Sign::Unsigned, U64::getType(),
                                        Sign::Unsigned));
  }
  Value fromBits(U64 bits) const {
    return emit::bitcast(emit::convert(bits.toValue(), Sign::Unsigned,
                                       Type::integer(width), Sign::Unsigned),
                         type);
  }
  uint64_t getSignBit() const { return uint64_t(1) << (width - 1); }
  uint64_t getInfinity() const {
    return uint64_t(2 * exponentBias + 1) << fractionWidth;
  }
  uint64_t getNaN() const {
    return getInfinity() | uint64_t(1) << (fractionWidth - 1);
  }

  /// A float's head is the word with its sign and exponent. The last bit is set
  /// if any after it is, so that a NaN's head is beyond an infinity's.
  U32 getHead(Value x) const {
    std::vector<Value> words = emit::toWords(x);
    U32 head = U32::fromValue(words.back());
    return width == 32 ? head : head | U32(U32::fromValue(words.front()) != 0);
  }
  uint32_t getInfiniteHead() const { return getInfinity() >> (width - 32); }
  /// A subnormal has the exponent of the least normal number.
  U32 getBiasedExponent(U32 head) const {
    return max((head & ~signBit) >> fractionWidth % 32, 1);
  }

  Type type;
  uint32_t width, fractionWidth, exponentBias;
};
} // namespace

//===----------------------------------------------------------------------===//
// From numbers to integers
//===----------------------------------------------------------------------===//

namespace {
/// The head of the largest magnitude among the floats of each sign.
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
  /// It is the only head of an infinity, and those of NaNs are greater.
  uint32_t getInfiniteHead() const { return format.getInfiniteHead(); }

  Source values;
  uint32_t numWords;

private:
  Sign sign;
  FloatFormat format = FloatFormat(Type::f32());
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
    U32 head = FloatFormat(x.getType()).getHead(x);
    return select(head < signBit, Peaks{head, 0}, Peaks{0, head - signBit})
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
  if (values.getElementType().getSize() < 4)
    values = values.map(Type::f32(), [](Value x, U32) {
      return emit::convert(x, Sign::Signed, Type::f32(), Sign::Signed);
    });
  format = FloatFormat(values.getElementType());
  ++numWords;
  sign = Sign::Signed;
  peaks.emplace(findPeaks(e, values));
}

static WideInteger choose(Bool condition, const WideInteger &x,
                          const WideInteger &y) {
  return WideInteger::fromValue(
      emit::select(condition.toValue(), x.toValue(), y.toValue()));
}

WideInteger Terms::convert(Value x) const {
  if (!peaks)
    return WideInteger::extend(x, sign, numWords) + getBias();
  U32 head = format.getHead(x), exponent = format.getBiasedExponent(head);
  U64 significand = (format.getBits(x) & ~format.getSignBit()) -
                    (U64(exponent - 1) << format.fractionWidth);
  // The largest float's leading bit goes just below the integer's sign.
  U64 top = significand << (62 - format.fractionWidth);
  U32 shift = format.getBiasedExponent(getPeaks().getLargest()) - exponent;
  WideInteger units =
      WideInteger::extend((top >> min(shift, 63)).toValue(), Sign::Unsigned, 2);
  if (numWords == 3)
    units.insert(units.begin(), U32(select(shift < 32, top << (32 - shift),
                                           top >> min(shift - 32, 63))));
  return choose(head < signBit, getBias() + units, getBias() - units);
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
  return I32(format.getBiasedExponent(getPeaks().getLargest())) -
         (format.exponentBias + 32 * numWords - 2);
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
static U64 divideToFloat(const WideInteger &x, const WideInteger &y,
                         I32 exponent, const FloatFormat &format) {
  Scaled dividend = normalize(x), divisor = normalize(y);
  Bool isBelowOne = dividend.digits < divisor.digits;
  Var<U64> rest = dividend.digits << U32(isBelowOne);
  // The bits of a float, and one to round by.
  Var<U64> quotient;
  For(0, format.fractionWidth + 2, [&](U32) {
    Bool fits = rest >= divisor.digits;
    quotient = quotient * 2 + U64(fits);
    rest = (rest - select(fits, divisor.digits, 0)) << 1;
  });

  I32 biased = exponent + dividend.exponent - divisor.exponent -
               I32(isBelowOne) + format.exponentBias;
  U32 subnormalShift(min(max(1 - biased, 0), 63));
  U64 kept = quotient >> subnormalShift;
  Bool isInexact = rest != 0 || (kept << subnormalShift) != quotient;
  U64 rounded = (kept + U64(isInexact || (kept & 2) != 0)) >> 1;
  // The leading bit of `rounded` adds 1 to the exponent.
  U64 field(min(max(biased, 1), 2 * format.exponentBias + 1) - 1);
  U64 bits = (field << format.fractionWidth) + rounded;
  return select(dividend.digits == 0, 0, min(bits, format.getInfinity()));
}

//===----------------------------------------------------------------------===//
// The ops
//===----------------------------------------------------------------------===//

static void
replaceWithFloat(Expansion &e, const Terms &terms,
                 const std::function<U64(const FloatFormat &)> &getBits) {
  Type given = terms.values.getElementType();
  bool isWide = given.hasFloats() ? given == Type::f64() : e.flag("widen");
  FloatFormat format(isWide ? Type::f64() : Type::f32());
  AnyArray result =
      isWide ? AnyArray(e.alloc<F64>(1, uninit)) : e.alloc<F32>(1, uninit);
  e.launch({"moment", {1}}, 1, [&](Kernel &) {
    storeAny(result.writeAny(), 0, format.fromBits(getBits(format)));
  });
  e.replaceWith({result});
}

static WideInteger asWideInteger(std::span<const U32> words) {
  return {{words.begin(), words.end()}};
}

void expandMean(Expansion &e) {
  Terms terms(e);
  AnyArray totals = addUp(e, terms, /*hasSquares=*/false);
  replaceWithFloat(e, terms, [&](const FloatFormat &format) {
    WideInteger count = {{terms.values.length()}};
    WideInteger sum = WideInteger::fromValue(loadAny(totals.readAny(), 0)),
                biases = terms.getBias() * count;
    // With a word for the sign.
    sum.emplace_back(0);
    biases.emplace_back(0);
    WideInteger above = sum - biases;
    Bool isNegative = above.back() != 0;
    U64 bits = divideToFloat(choose(isNegative, biases - sum, above), count,
                             terms.getUnitExponent(), format);

    auto [positive, negative] = terms.getPeaks();
    uint32_t infinite = terms.getInfiniteHead();
    Bool isInfinite = max(positive, negative) == infinite;
    isNegative = select(isInfinite, negative == infinite, isNegative);
    bits = select(isInfinite, format.getInfinity(), bits) |
           select(isNegative, format.getSignBit(), U64(0));
    return select(count[0] == 0 || max(positive, negative) > infinite ||
                      min(positive, negative) == infinite,
                  format.getNaN(), bits);
  });
}

void expandVariance(Expansion &e) {
  uint32_t lost = e.flag("sample");
  Terms terms(e);
  AnyArray totals = addUp(e, terms, /*hasSquares=*/true);
  replaceWithFloat(e, terms, [&](const FloatFormat &format) {
    WideInteger both = WideInteger::fromValue(loadAny(totals.readAny(), 0));
    WideInteger sum = asWideInteger(std::span(both).first(terms.numWords + 1)),
                squares = asWideInteger(std::span(both).subspan(sum.size()));
    WideInteger count = {{terms.values.length()}},
                freedom = {{count[0] - lost}};
    U64 bits = divideToFloat(count * squares - sum * sum, count * freedom,
                             2 * terms.getUnitExponent(), format);
    return select(count[0] > lost &&
                      terms.getPeaks().getLargest() < terms.getInfiniteHead(),
                  bits, format.getNaN());
  });
}

} // namespace vyre::stats
