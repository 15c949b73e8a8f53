//===- Arithmetic.cpp - What each scalar op gives -------------------------===//
//
// This is the table of results in docs/semantics.md, in plain C++. Inactive
// lanes are computed too, so each rule must be defined for any bits.
//
//===----------------------------------------------------------------------===//

#include "Arithmetic.h"
#include "vyre/Dialect/Layout.h"

#include "Scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

#include <bit>
#include <cmath>

using namespace mlir;
using namespace vyre;
using namespace vyre::interpreter;

namespace {
/// An operand, as unsigned, as signed and as a float.
struct Scalar {
  Scalar(uint64_t bits, unsigned width, const Computation &computation)
      : u(bits), s(llvm::SignExtend64(bits, width)), width(width),
        resultWidth(computation.resultWidth), computation(computation) {}

  unsigned asCount() const { return u & (width - 1); }
  uint64_t getSignBit() const { return uint64_t(1) << (width - 1); }
  APInt asAPInt() const { return APInt(64, u).trunc(width); }
  APFloat asAPFloat() const { return {*computation.format, asAPInt()}; }
  /// A double has more than twice the bits of any narrower float, so a sum, a
  /// product, a quotient or a root is the same for being rounded twice.
  double f() const {
    if (width == 32)
      return std::bit_cast<float>(uint32_t(u));
    return width == 64 ? std::bit_cast<double>(u)
                       : asAPFloat().convertToDouble();
  }

  uint64_t u;
  int64_t s;
  unsigned width, resultWidth;
  const Computation &computation;
};

using X = const Scalar &;
/// No operand overflows this.
using Wide = __int128;
} // namespace

static uint64_t toBits(const APFloat &x) {
  return x.bitcastToAPInt().getZExtValue();
}

static uint64_t roundToResult(double x, const Computation &computation,
                              llvm::RoundingMode mode) {
  APFloat rounded(x);
  bool isInexact = false;
  rounded.convert(*computation.resultFormat, mode, &isInexact);
  return toBits(rounded);
}

static uint64_t roundToResult(double x, const Computation &computation) {
  if (computation.resultWidth == 32)
    return std::bit_cast<uint32_t>(float(x));
  return computation.resultWidth == 64
             ? std::bit_cast<uint64_t>(x)
             : roundToResult(x, computation, APFloat::rmNearestTiesToEven);
}

template <typename Rule>
static void computeLanes(const Computation &given, uint64_t *results,
                         const uint64_t *xs, const uint64_t *ys,
                         const uint64_t *zs, unsigned numLanes) {
  const Computation computation = given;
  uint64_t mask = llvm::maxUIntN(computation.resultWidth);
  for (unsigned lane = 0; lane < numLanes; ++lane) {
    Scalar x(xs[lane], computation.width, computation),
        y(ys[lane], computation.secondWidth, computation);
    auto result = [&] {
      if constexpr (std::is_invocable_v<Rule, X>)
        return Rule()(x);
      else if constexpr (std::is_invocable_v<Rule, X, X>)
        return Rule()(x, y);
      else
        return Rule()(x, y, Scalar(zs[lane], computation.width, computation));
    }();
    if constexpr (std::is_floating_point_v<decltype(result)>)
      results[lane] = roundToResult(result, computation);
    else
      results[lane] = uint64_t(result) & mask;
  }
}

namespace {
struct Rules : llvm::StringMap<Computation::Function *> {
  Rules() {
    addIntegerRules();
    addComparisons();
    addConversions();
    addFloatRules();
  }

  /// `names` is separated by commas.
  template <typename Rule>
  void add(StringRef names, Rule) {
    add(names, &computeLanes<Rule>);
  }
  LLVM_ATTRIBUTE_NOINLINE void add(StringRef names,
                                   Computation::Function *function) {
    for (StringRef name : llvm::split(names, ", "))
      try_emplace(name, function);
  }

  void addIntegerRules();
  void addComparisons();
  void addConversions();
  void addFloatRules();
};
} // namespace

static Wide divide(Wide x, Wide y) { return y ? x / y : 0; }
static Wide getRemainder(Wide x, Wide y) { return y ? x % y : 0; }

static Wide divideDown(Wide x, Wide y) {
  return divide(x, y) - (getRemainder(x, y) && (x < 0) != (y < 0));
}

static uint64_t rotateLeft(X x, unsigned count) {
  return count % x.width ? x.u << count | x.u >> (x.width - count) : x.u;
}

static uint64_t raiseInteger(X x, X power) {
  if (power.s < 0 && x.s != 1 && x.s != -1)
    return 0;
  uint64_t product = 1;
  for (int bit = 63; bit >= 0; --bit)
    product *= product * (power.u >> bit & 1 ? x.u : 1);
  return product;
}

void Rules::addIntegerRules() {
  add("arith.addi, arith.addui_extended", [](X x, X y) { return x.u + y.u; });
  add("arith.subi", [](X x, X y) { return x.u - y.u; });
  add("arith.muli, arith.mului_extended, arith.mulsi_extended",
      [](X x, X y) { return x.u * y.u; });
  add("arith.addui_extended#1",
      [](X x, X y) { return (Wide(x.u) + y.u) >> x.width; });
  add("arith.mului_extended#1",
      [](X x, X y) { return __uint128_t(x.u) * y.u >> x.width; });
  add("arith.mulsi_extended#1",
      [](X x, X y) { return Wide(x.s) * y.s >> x.width; });

  add("vyre.divu, arith.divui", [](X x, X y) { return y.u ? x.u / y.u : 0; });
  add("vyre.remu, arith.remui", [](X x, X y) { return y.u ? x.u % y.u : 0; });
  add("vyre.divs, arith.divsi", [](X x, X y) { return divide(x.s, y.s); });
  add("vyre.rems, arith.remsi",
      [](X x, X y) { return getRemainder(x.s, y.s); });
  add("arith.floordivsi", [](X x, X y) { return divideDown(x.s, y.s); });
  add("arith.ceildivsi", [](X x, X y) { return -divideDown(-Wide(x.s), y.s); });
  add("arith.ceildivui", [](X x, X y) { return -divideDown(-Wide(x.u), y.u); });

  add("arith.andi", [](X x, X y) { return x.u & y.u; });
  add("arith.ori", [](X x, X y) { return x.u | y.u; });
  add("arith.xori", [](X x, X y) { return x.u ^ y.u; });
  add("vyre.shl, arith.shli", [](X x, X y) { return x.u << y.asCount(); });
  add("vyre.shru, arith.shrui", [](X x, X y) { return x.u >> y.asCount(); });
  add("vyre.shrs, arith.shrsi", [](X x, X y) { return x.s >> y.asCount(); });
  add("vyre.rotl", [](X x, X y) { return rotateLeft(x, y.asCount()); });
  add("vyre.rotr",
      [](X x, X y) { return rotateLeft(x, x.width - y.asCount()); });
  add("math.ctpop", [](X x) { return std::popcount(x.u); });
  add("math.ctlz", [](X x) { return x.width - std::bit_width(x.u); });
  add("math.cttz", [](X x) { return x.u ? std::countr_zero(x.u) : x.width; });

  add("math.absi", [](X x) { return x.s < 0 ? -x.u : x.u; });
  add("math.ipowi", [](X x, X y) { return raiseInteger(x, y); });
  add("arith.minui", [](X x, X y) { return std::min(x.u, y.u); });
  add("arith.maxui", [](X x, X y) { return std::max(x.u, y.u); });
  add("arith.minsi", [](X x, X y) { return std::min(x.s, y.s); });
  add("arith.maxsi", [](X x, X y) { return std::max(x.s, y.s); });
  add("arith.select", [](X x, X y, X z) { return x.u ? y.u : z.u; });
}

void Rules::addComparisons() {
  add("arith.cmpi eq", [](X x, X y) { return x.u == y.u; });
  add("arith.cmpi ne", [](X x, X y) { return x.u != y.u; });
  add("arith.cmpi ult", [](X x, X y) { return x.u < y.u; });
  add("arith.cmpi ule", [](X x, X y) { return x.u <= y.u; });
  add("arith.cmpi ugt", [](X x, X y) { return x.u > y.u; });
  add("arith.cmpi uge", [](X x, X y) { return x.u >= y.u; });
  add("arith.cmpi slt", [](X x, X y) { return x.s < y.s; });
  add("arith.cmpi sle", [](X x, X y) { return x.s <= y.s; });
  add("arith.cmpi sgt", [](X x, X y) { return x.s > y.s; });
  add("arith.cmpi sge", [](X x, X y) { return x.s >= y.s; });

  add("arith.cmpf false", [](X) { return false; });
  add("arith.cmpf oeq", [](X x, X y) { return x.f() == y.f(); });
  add("arith.cmpf ogt", [](X x, X y) { return x.f() > y.f(); });
  add("arith.cmpf oge", [](X x, X y) { return x.f() >= y.f(); });
  add("arith.cmpf olt", [](X x, X y) { return x.f() < y.f(); });
  add("arith.cmpf ole", [](X x, X y) { return x.f() <= y.f(); });
  add("arith.cmpf one",
      [](X x, X y) { return std::islessgreater(x.f(), y.f()); });
  add("arith.cmpf ord",
      [](X x, X y) { return !std::isunordered(x.f(), y.f()); });
  add("arith.cmpf ueq",
      [](X x, X y) { return !std::islessgreater(x.f(), y.f()); });
  add("arith.cmpf ugt",
      [](X x, X y) { return !std::islessequal(x.f(), y.f()); });
  add("arith.cmpf uge", [](X x, X y) { return !std::isless(x.f(), y.f()); });
  add("arith.cmpf ult",
      [](X x, X y) { return !std::isgreaterequal(x.f(), y.f()); });
  add("arith.cmpf ule", [](X x, X y) { return !std::isgreater(x.f(), y.f()); });
  add("arith.cmpf une", [](X x, X y) { return x.f() != y.f(); });
  add("arith.cmpf uno",
      [](X x, X y) { return std::isunordered(x.f(), y.f()); });
  add("arith.cmpf true", [](X) { return true; });
}

static Wide saturate(double x, Wide least, Wide most) {
  constexpr double beyond = 0x1p65;
  return std::isnan(x)
             ? 0
             : std::clamp(Wide(std::clamp(x, -beyond, beyond)), least, most);
}

static uint64_t convertInteger(X x, bool isSigned) {
  APFloat result(*x.computation.resultFormat);
  result.convertFromAPInt(x.asAPInt(), isSigned, APFloat::rmNearestTiesToEven);
  return toBits(result);
}

template <llvm::RoundingMode Mode>
static constexpr auto truncateFloat =
    [](X x) { return roundToResult(x.f(), x.computation, Mode); };

void Rules::addConversions() {
  add("arith.extui, arith.trunci, arith.index_castui, arith.bitcast",
      [](X x) { return x.u; });
  add("arith.extsi, arith.index_cast", [](X x) { return x.s; });
  add("arith.uitofp", [](X x) { return convertInteger(x, false); });
  add("arith.sitofp", [](X x) { return convertInteger(x, true); });
  add("arith.extf, arith.truncf, arith.truncf to_nearest_even",
      [](X x) { return x.f(); });
  using enum llvm::RoundingMode;
  add("arith.truncf to_nearest_away", truncateFloat<NearestTiesToAway>);
  add("arith.truncf downward", truncateFloat<TowardNegative>);
  add("arith.truncf upward", truncateFloat<TowardPositive>);
  add("arith.truncf toward_zero", truncateFloat<TowardZero>);
  add("vyre.fptoui, arith.fptoui",
      [](X x) { return saturate(x.f(), 0, llvm::maxUIntN(x.resultWidth)); });
  add("vyre.fptosi, arith.fptosi", [](X x) {
    return saturate(x.f(), llvm::minIntN(x.resultWidth),
                    llvm::maxIntN(x.resultWidth));
  });
}

static double choose(double x, double y, bool wantsLess, bool wantsNaN) {
  if (std::isunordered(x, y))
    return std::isnan(x) == wantsNaN ? x : y;
  bool isLess = x == y ? std::signbit(x) : x < y;
  return isLess == wantsLess ? x : y;
}

static double multiplyAdd(X x, X y, X z) {
  if (x.width == 64)
    return std::fma(x.f(), y.f(), z.f());
  if (x.width == 32)
    return std::fmaf(x.f(), y.f(), z.f());
  APFloat result = x.asAPFloat();
  result.fusedMultiplyAdd(y.asAPFloat(), z.asAPFloat(),
                          APFloat::rmNearestTiesToEven);
  return result.convertToDouble();
}

void Rules::addFloatRules() {
  add("arith.addf", [](X x, X y) { return x.f() + y.f(); });
  add("arith.subf", [](X x, X y) { return x.f() - y.f(); });
  add("arith.mulf", [](X x, X y) { return x.f() * y.f(); });
  add("arith.divf", [](X x, X y) { return x.f() / y.f(); });
  add("arith.remf", [](X x, X y) { return std::fmod(x.f(), y.f()); });
  add("arith.negf", [](X x) { return x.u ^ x.getSignBit(); });
  add("math.fma, vector.fma",
      [](X x, X y, X z) { return multiplyAdd(x, y, z); });
  add("arith.minnumf",
      [](X x, X y) { return choose(x.f(), y.f(), true, false); });
  add("arith.maxnumf",
      [](X x, X y) { return choose(x.f(), y.f(), false, false); });
  add("arith.minimumf",
      [](X x, X y) { return choose(x.f(), y.f(), true, true); });
  add("arith.maximumf",
      [](X x, X y) { return choose(x.f(), y.f(), false, true); });
  add("math.copysign",
      [](X x, X y) { return x.u ^ ((x.u ^ y.u) & x.getSignBit()); });
  add("math.powf", [](X x, X y) { return std::pow(x.f(), y.f()); });
  add("math.absf", [](X x) { return x.u & ~x.getSignBit(); });
  add("math.atan2", [](X x, X y) { return std::atan2(x.f(), y.f()); });
  // A double does not hold every count.
  add("math.fpowi", [](X x, X y) {
    return std::copysign(powl(std::fabs(x.f()), y.s), y.u & 1 ? x.f() : 1);
  });
  add("math.clampf", [](X x, X least, X most) {
    return choose(choose(x.f(), most.f(), true, true), least.f(), false, true);
  });
  add("math.isnormal", [](X x) { return x.asAPFloat().isNormal(); });
  add("math.roundeven", [](X x) { return std::nearbyint(x.f()); });
  add("math.rsqrt", [](X x) { return 1 / std::sqrt(x.f()); });

#define VYRE_AS_IN_C(name)                                                     \
  add("math." #name, [](X x) { return std::name(x.f()); })
  VYRE_AS_IN_C(ceil), VYRE_AS_IN_C(floor), VYRE_AS_IN_C(round);
  VYRE_AS_IN_C(trunc), VYRE_AS_IN_C(sqrt), VYRE_AS_IN_C(isfinite);
  VYRE_AS_IN_C(isinf), VYRE_AS_IN_C(isnan);
#undef VYRE_AS_IN_C

// Some of the C library's functions on doubles are more than 4 ULP off.
#define VYRE_IN_WIDER(name)                                                    \
  add("math." #name, [](X x) {                                                 \
    return x.width == 64 ? double(name##l(x.f())) : std::name(x.f());          \
  })
  VYRE_IN_WIDER(acos), VYRE_IN_WIDER(acosh), VYRE_IN_WIDER(asin);
  VYRE_IN_WIDER(asinh), VYRE_IN_WIDER(atan), VYRE_IN_WIDER(atanh);
  VYRE_IN_WIDER(cbrt), VYRE_IN_WIDER(cos), VYRE_IN_WIDER(cosh);
  VYRE_IN_WIDER(erf), VYRE_IN_WIDER(erfc), VYRE_IN_WIDER(exp);
  VYRE_IN_WIDER(exp2), VYRE_IN_WIDER(expm1), VYRE_IN_WIDER(log);
  VYRE_IN_WIDER(log10), VYRE_IN_WIDER(log1p), VYRE_IN_WIDER(log2);
  VYRE_IN_WIDER(sin), VYRE_IN_WIDER(sinh), VYRE_IN_WIDER(tan);
  VYRE_IN_WIDER(tanh);
#undef VYRE_IN_WIDER
  add("math.sincos", lookup("math.sin"));
  add("math.sincos#1", lookup("math.cos"));
}

Computation Computation::get(StringRef name, unsigned width,
                             unsigned resultWidth) {
  static const Rules rules;
  return {rules.lookup(name), uint8_t(width), uint8_t(width),
          uint8_t(resultWidth)};
}

Computation Computation::get(StringRef name, Type type, Type resultType) {
  auto getFormat = [](Type shaped) {
    auto real = dyn_cast<FloatType>(getElementTypeOrSelf(shaped));
    return real ? &real.getFloatSemantics() : nullptr;
  };
  Computation computation = get(name, getWidth(type), getWidth(resultType));
  computation.format = getFormat(type);
  computation.resultFormat = getFormat(resultType);
  return computation;
}

Computation Computation::get(OpResult result) {
  Operation *op = result.getOwner();
  std::string name = op->getName().getStringRef().str();
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    name += " " + stringifyEnum(compare.getPredicate()).str();
  if (auto compare = dyn_cast<arith::CmpFOp>(op))
    name += " " + stringifyEnum(compare.getPredicate()).str();
  if (auto truncate = dyn_cast<arith::TruncFOp>(op);
      truncate && truncate.getRoundingmode())
    name += " " + stringifyEnum(*truncate.getRoundingmode()).str();
  if (result.getResultNumber() == 1)
    name += "#1";
  // A select, which also takes structs, passes on whatever bits it is given.
  if (isa<arith::SelectOp>(op) || op->getNumOperands() == 0)
    return get(name, 64, 64);
  Computation computation =
      get(name, op->getOperand(0).getType(), result.getType());
  computation.secondWidth = getWidth(op->getOperands().back().getType());
  return computation;
}

unsigned interpreter::getWidth(Type type) {
  type = getElementTypeOrSelf(type);
  return type.isIndex() ? 32 : getScalarType(type).width;
}

SmallVector<uint64_t> interpreter::getBits(Attribute constant) {
  auto getScalar = [](Attribute scalar) {
    if (auto number = dyn_cast<FloatAttr>(scalar))
      return number.getValue().bitcastToAPInt().getZExtValue();
    auto number = cast<IntegerAttr>(scalar);
    return number.getValue().trunc(getWidth(number.getType())).getZExtValue();
  };
  if (auto list = dyn_cast<DenseElementsAttr>(constant))
    return llvm::map_to_vector(list.getValues<Attribute>(), getScalar);
  return {getScalar(constant)};
}
