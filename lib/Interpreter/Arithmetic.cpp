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
  Scalar(uint64_t bits, const Computation &computation)
      : u(bits), s(llvm::SignExtend64(bits, computation.width)),
        f(std::bit_cast<float>(uint32_t(bits))), width(computation.width),
        resultWidth(computation.resultWidth) {}

  unsigned asCount() const { return u & (width - 1); }

  uint64_t u;
  int64_t s;
  float f;
  unsigned width, resultWidth;
};

using X = const Scalar &;
/// No operand overflows this.
using Wide = __int128;
} // namespace

template <typename Rule>
static void computeLanes(const Computation &given, uint64_t *results,
                         const uint64_t *xs, const uint64_t *ys,
                         const uint64_t *zs, unsigned numLanes) {
  const Computation computation = given;
  uint64_t mask = llvm::maxUIntN(computation.resultWidth);
  for (unsigned lane = 0; lane < numLanes; ++lane) {
    Scalar x(xs[lane], computation), y(ys[lane], computation);
    auto result = [&] {
      if constexpr (std::is_invocable_v<Rule, X>)
        return Rule()(x);
      else if constexpr (std::is_invocable_v<Rule, X, X>)
        return Rule()(x, y);
      else
        return Rule()(x, y, Scalar(zs[lane], computation));
    }();
    if constexpr (std::is_floating_point_v<decltype(result)>)
      results[lane] = std::bit_cast<uint32_t>(result);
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
  add("arith.cmpf oeq", [](X x, X y) { return x.f == y.f; });
  add("arith.cmpf ogt", [](X x, X y) { return x.f > y.f; });
  add("arith.cmpf oge", [](X x, X y) { return x.f >= y.f; });
  add("arith.cmpf olt", [](X x, X y) { return x.f < y.f; });
  add("arith.cmpf ole", [](X x, X y) { return x.f <= y.f; });
  add("arith.cmpf one", [](X x, X y) { return std::islessgreater(x.f, y.f); });
  add("arith.cmpf ord", [](X x, X y) { return !std::isunordered(x.f, y.f); });
  add("arith.cmpf ueq", [](X x, X y) { return !std::islessgreater(x.f, y.f); });
  add("arith.cmpf ugt", [](X x, X y) { return !std::islessequal(x.f, y.f); });
  add("arith.cmpf uge", [](X x, X y) { return !std::isless(x.f, y.f); });
  add("arith.cmpf ult",
      [](X x, X y) { return !std::isgreaterequal(x.f, y.f); });
  add("arith.cmpf ule", [](X x, X y) { return !std::isgreater(x.f, y.f); });
  add("arith.cmpf une", [](X x, X y) { return x.f != y.f; });
  add("arith.cmpf uno", [](X x, X y) { return std::isunordered(x.f, y.f); });
  add("arith.cmpf true", [](X) { return true; });
}

static Wide saturate(float x, Wide least, Wide most) {
  constexpr float beyond = 0x1p65;
  return std::isnan(x)
             ? 0
             : std::clamp(Wide(std::clamp(x, -beyond, beyond)), least, most);
}

void Rules::addConversions() {
  add("arith.extui, arith.trunci, arith.index_castui, arith.bitcast",
      [](X x) { return x.u; });
  add("arith.extsi, arith.index_cast", [](X x) { return x.s; });
  add("arith.uitofp", [](X x) { return float(x.u); });
  add("arith.sitofp", [](X x) { return float(x.s); });
  add("vyre.fptoui, arith.fptoui",
      [](X x) { return saturate(x.f, 0, llvm::maxUIntN(x.resultWidth)); });
  add("vyre.fptosi, arith.fptosi", [](X x) {
    return saturate(x.f, llvm::minIntN(x.resultWidth),
                    llvm::maxIntN(x.resultWidth));
  });
}

static float choose(float x, float y, bool wantsLess, bool wantsNaN) {
  if (std::isunordered(x, y))
    return std::isnan(x) == wantsNaN ? x : y;
  bool isLess = x == y ? std::signbit(x) : x < y;
  return isLess == wantsLess ? x : y;
}

void Rules::addFloatRules() {
  add("arith.addf", [](X x, X y) { return x.f + y.f; });
  add("arith.subf", [](X x, X y) { return x.f - y.f; });
  add("arith.mulf", [](X x, X y) { return x.f * y.f; });
  add("arith.divf", [](X x, X y) { return x.f / y.f; });
  add("arith.remf", [](X x, X y) { return std::fmod(x.f, y.f); });
  add("arith.negf", [](X x) { return -x.f; });
  add("math.fma, vector.fma",
      [](X x, X y, X z) { return std::fma(x.f, y.f, z.f); });
  add("arith.minnumf", [](X x, X y) { return choose(x.f, y.f, true, false); });
  add("arith.maxnumf", [](X x, X y) { return choose(x.f, y.f, false, false); });
  add("arith.minimumf", [](X x, X y) { return choose(x.f, y.f, true, true); });
  add("arith.maximumf", [](X x, X y) { return choose(x.f, y.f, false, true); });
  add("math.copysign", [](X x, X y) { return std::copysign(x.f, y.f); });
  add("math.powf", [](X x, X y) { return std::pow(x.f, y.f); });
  add("math.absf", [](X x) { return std::fabs(x.f); });
  add("math.roundeven", [](X x) { return std::nearbyint(x.f); });
  add("math.rsqrt", [](X x) { return 1 / std::sqrt(x.f); });

#define VYRE_AS_IN_C(name)                                                     \
  add("math." #name, [](X x) { return std::name(x.f); })
  VYRE_AS_IN_C(acos), VYRE_AS_IN_C(acosh), VYRE_AS_IN_C(asin);
  VYRE_AS_IN_C(asinh), VYRE_AS_IN_C(atan), VYRE_AS_IN_C(atanh);
  VYRE_AS_IN_C(ceil), VYRE_AS_IN_C(cos), VYRE_AS_IN_C(cosh);
  VYRE_AS_IN_C(exp), VYRE_AS_IN_C(exp2), VYRE_AS_IN_C(floor);
  VYRE_AS_IN_C(isfinite), VYRE_AS_IN_C(isinf), VYRE_AS_IN_C(isnan);
  VYRE_AS_IN_C(isnormal), VYRE_AS_IN_C(log), VYRE_AS_IN_C(log2);
  VYRE_AS_IN_C(round), VYRE_AS_IN_C(sin), VYRE_AS_IN_C(sinh);
  VYRE_AS_IN_C(sqrt), VYRE_AS_IN_C(tan), VYRE_AS_IN_C(tanh);
  VYRE_AS_IN_C(trunc), VYRE_AS_IN_C(erf), VYRE_AS_IN_C(erfc);
  VYRE_AS_IN_C(expm1), VYRE_AS_IN_C(log1p);
#undef VYRE_AS_IN_C
}

Computation Computation::get(StringRef name, unsigned width,
                             unsigned resultWidth) {
  static const Rules rules;
  return {rules.lookup(name), uint8_t(width), uint8_t(resultWidth)};
}

Computation Computation::get(OpResult result) {
  Operation *op = result.getOwner();
  std::string name = op->getName().getStringRef().str();
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    name += " " + stringifyEnum(compare.getPredicate()).str();
  if (auto compare = dyn_cast<arith::CmpFOp>(op))
    name += " " + stringifyEnum(compare.getPredicate()).str();
  if (result.getResultNumber() == 1)
    name += "#1";
  // A select, which also takes structs, passes on whatever bits it is given.
  if (isa<arith::SelectOp>(op) || op->getNumOperands() == 0)
    return get(name, 64, 64);
  return get(name, getWidth(op->getOperand(0).getType()),
             getWidth(result.getType()));
}

unsigned interpreter::getWidth(Type type) {
  type = getElementTypeOrSelf(type);
  if (type.isIndex())
    return 32;
  const format::ScalarType &scalar = getScalarType(type);
  switch (scalar.kind) {
    using enum format::ScalarKind;
  // The rules take an integer of any width, and every float for an f32.
  case Bool:
  case Int8:
  case Int16:
  case Int32:
  case Int64:
  case Float32:
    return scalar.width;
  }
  llvm_unreachable("an unknown scalar kind");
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
