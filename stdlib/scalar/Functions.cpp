//===- Functions.cpp - Ops on the scalars of a kernel ---------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::scalar {

using namespace dsl;

template <typename T>
static void replaceAs(Expansion &e, auto function) {
  std::vector<T> operands;
  for (Value operand : e.getOperands())
    operands.push_back(T::fromValue(operand));
  e.replaceValues({function(operands).toValue()});
}

/// Calls `function` on the operands as the typed integers that they are.
template <bool isSigned = false>
static void replaceIntegers(Expansion &e, auto function) {
  withWidthOf<isSigned>(e.getOperands().front().getType(), [&]<typename T>(T) {
    replaceAs<Scalar<T>>(e, function);
  });
}

static void replaceBySign(Expansion &e, auto function) {
  if (e.flag("is_signed"))
    return replaceIntegers<true>(e, function);
  replaceIntegers(e, function);
}

static void replaceNumbers(Expansion &e, auto function) {
  Type type = e.getOperands().front().getType();
  if (type == Type::f16())
    return replaceAs<F16>(e, function);
  if (type == Type::bf16())
    return replaceAs<BF16>(e, function);
  if (type == Type::f32())
    return replaceAs<F32>(e, function);
  if (type == Type::f64())
    return replaceAs<F64>(e, function);
  replaceBySign(e, function);
}

void expandBitReverse(Expansion &e) {
  replaceIntegers(e, [](const auto &x) { return reverseBits(x[0]); });
}

void expandByteSwap(Expansion &e) {
  replaceIntegers(e, [](const auto &x) { return swapBytes(x[0]); });
}

void expandExtractBits(Expansion &e) {
  replaceBySign(e, []<typename T>(const std::vector<Scalar<T>> &x) {
    return extractBits(x[0], Unsigned<T>(x[1]), Unsigned<T>(x[2]));
  });
}

void expandInsertBits(Expansion &e) {
  replaceIntegers(
      e, [](const auto &x) { return insertBits(x[0], x[1], x[2], x[3]); });
}

void expandAddSaturating(Expansion &e) {
  replaceBySign(e, [](const auto &x) { return addSaturating(x[0], x[1]); });
}

void expandSubtractSaturating(Expansion &e) {
  replaceBySign(e,
                [](const auto &x) { return subtractSaturating(x[0], x[1]); });
}

void expandAbsDiff(Expansion &e) {
  replaceBySign(e, [](const auto &x) { return absDiff(x[0], x[1]); });
}

void expandSign(Expansion &e) {
  replaceNumbers(e, [](const auto &x) { return sign(x[0]); });
}

void expandClamp(Expansion &e) {
  replaceNumbers(e, [](const auto &x) { return clamp(x[0], x[1], x[2]); });
}

void expandGcd(Expansion &e) {
  replaceBySign(e, [](const auto &x) { return gcd(x[0], x[1]); });
}

void expandLcm(Expansion &e) {
  replaceBySign(e, [](const auto &x) { return lcm(x[0], x[1]); });
}

} // namespace vyre::scalar
