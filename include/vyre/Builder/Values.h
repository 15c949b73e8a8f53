//===- Values.h - Scalars, vectors and structs ------------------*- C++ -*-===//

#ifndef VYRE_BUILDER_VALUES_H
#define VYRE_BUILDER_VALUES_H

#include "vyre/Builder/Emit.h"

#include <array>
#include <bit>
#include <concepts>
#include <tuple>

namespace vyre::dsl {

/// What a kernel computes with: a Scalar, a Vec, or a struct with VYRE_FIELDS.
template <typename T>
concept Data = requires(const T &data, Value value) {
  { T::getType() } -> std::same_as<Type>;
  { T::fromValue(value) } -> std::same_as<T>;
  { data.toValue() } -> std::same_as<Value>;
};

/// A variable or an element of memory: it converts to the Data that it holds.
template <typename P>
concept Place = requires { typename std::remove_cvref_t<P>::Held; };

/// The host's side of an F16 and of a BF16, for which C++20 has no type.
struct Half {
  uint16_t bits;
};
struct BFloat {
  uint16_t bits;
};

template <typename T>
class Scalar;

using Bool = Scalar<bool>;
using U8 = Scalar<uint8_t>;
using I8 = Scalar<int8_t>;
using U16 = Scalar<uint16_t>;
using I16 = Scalar<int16_t>;
using U32 = Scalar<uint32_t>;
using I32 = Scalar<int32_t>;
using U64 = Scalar<uint64_t>;
using I64 = Scalar<int64_t>;
using F16 = Scalar<Half>;
using BF16 = Scalar<BFloat>;
using F32 = Scalar<float>;
using F64 = Scalar<double>;

template <typename T>
constexpr bool isSignedInteger = false;
template <std::signed_integral T>
constexpr bool isSignedInteger<Scalar<T>> = true;

/// A value of the C++ type `T` on the device, or on the host side of a program.
/// Its operators emit ops, and follow docs/semantics.md.
///
/// It names one SSA value. Assigning to it names another, which is how unrolled
/// code accumulates; what changes in an If or a loop must be a Var.
template <typename T>
class Scalar {
  static constexpr bool isBool = std::same_as<T, bool>;
  static constexpr bool isInteger = std::integral<T> && !isBool;
  using Op = emit::Binary;
  using Fn = emit::Unary;

public:
  using Host = T;
  static constexpr bool isFloat = !std::integral<T>;
  static constexpr unsigned width = isBool ? 1 : 8 * sizeof(T);
  static constexpr Sign sign =
      isFloat || std::is_signed_v<T> ? Sign::Signed : Sign::Unsigned;

  Scalar() : Scalar(T()) {}

  template <typename Literal>
    requires(isBool ? std::same_as<Literal, bool>
                    : std::integral<Literal> || std::same_as<Literal, T> ||
                          (std::is_enum_v<Literal> &&
                           std::convertible_to<Literal, T>) ||
                          (isFloat && std::floating_point<Literal>))
  Scalar(Literal literal) : value(makeConstant(literal)) {}

  /// Converts as C++ does, except that a float saturates.
  template <typename From>
    requires(!std::same_as<From, T>)
  explicit Scalar(const Scalar<From> &x) {
    if constexpr (isBool)
      value = (x != 0).toValue();
    else
      value = emit::convert(x.toValue(), x.sign, getType(), sign);
  }

  template <Place P, typename Held = typename std::remove_cvref_t<P>::Held>
    requires(!std::same_as<Held, Scalar>)
  explicit Scalar(P &&place) : Scalar(std::forward<P>(place).get()) {}

  Scalar(const Scalar &other) : value(other.value) {}

  Scalar &operator=(const Scalar &other) {
    if (region != emit::getRegion())
      emit::error("a value from outside an If or a loop is assigned inside it; "
                  "make it a Var");
    value = other.value;
    return *this;
  }

  static Type getType() {
    if (!isFloat)
      return Type::integer(width);
    if (width == 16)
      return std::same_as<T, Half> ? Type::f16() : Type::bf16();
    return width == 32 ? Type::f32() : Type::f64();
  }
  static Scalar fromValue(Value value) { return Scalar(value); }
  Value toValue() const { return {value.impl, isSignedInteger<Scalar>}; }

#define VYRE_OPERATOR(symbol, op, Right, condition)                            \
  friend Scalar operator symbol(Scalar x, Right y)                             \
    requires(condition)                                                        \
  {                                                                            \
    return apply(Op::op, x, Scalar(y));                                        \
  }                                                                            \
  Scalar &operator symbol## = (Right y)                                        \
    requires(condition)                                                        \
  {                                                                            \
    return *this = *this symbol y;                                             \
  }
  VYRE_OPERATOR(+, Add, Scalar, !isBool)
  VYRE_OPERATOR(-, Sub, Scalar, !isBool)
  VYRE_OPERATOR(*, Mul, Scalar, !isBool)
  VYRE_OPERATOR(/, Div, Scalar, !isBool)
  VYRE_OPERATOR(%, Rem, Scalar, !isBool)
  VYRE_OPERATOR(&, And, Scalar, !isFloat)
  VYRE_OPERATOR(|, Or, Scalar, !isFloat)
  VYRE_OPERATOR(^, Xor, Scalar, !isFloat)
  VYRE_OPERATOR(<<, Shl, U32, isInteger)
  VYRE_OPERATOR(>>, Shr, U32, isInteger)
#undef VYRE_OPERATOR

  friend Scalar operator-(Scalar x)
    requires(!isBool)
  {
    return apply(Fn::Negate, x);
  }
  friend Scalar operator~(Scalar x)
    requires(isInteger)
  {
    return x ^ T(-1);
  }

  /// Both sides are evaluated, which is safe: every op has a result.
  friend Scalar operator&&(Scalar x, Scalar y)
    requires(isBool)
  {
    return x & y;
  }
  friend Scalar operator||(Scalar x, Scalar y)
    requires(isBool)
  {
    return x | y;
  }
  friend Scalar operator!(Scalar x)
    requires(isBool)
  {
    return x ^ true;
  }

  friend Bool operator==(Scalar x, Scalar y) {
    return apply<Bool>(Op::Equal, x, y);
  }
  friend Bool operator!=(Scalar x, Scalar y) {
    return apply<Bool>(Op::NotEqual, x, y);
  }
  friend Bool operator<(Scalar x, Scalar y) {
    return apply<Bool>(Op::Less, x, y);
  }
  friend Bool operator<=(Scalar x, Scalar y) {
    return apply<Bool>(Op::LessEqual, x, y);
  }
  friend Bool operator>(Scalar x, Scalar y) { return y < x; }
  friend Bool operator>=(Scalar x, Scalar y) { return y <= x; }

  friend Scalar select(Bool condition, Scalar ifTrue, Scalar ifFalse) {
    return Scalar(
        emit::select(condition.toValue(), ifTrue.value, ifFalse.value));
  }
  friend Scalar min(Scalar x, Scalar y) { return apply(Op::Min, x, y); }
  friend Scalar max(Scalar x, Scalar y) { return apply(Op::Max, x, y); }
  friend Scalar abs(Scalar x)
    requires(sign == Sign::Signed)
  {
    return apply(Fn::Abs, x);
  }

  /// The upper half of the product.
  friend Scalar mulHigh(Scalar x, Scalar y)
    requires(isInteger)
  {
    return apply(Op::MulHigh, x, y);
  }
  friend Scalar divideCeil(Scalar x, Scalar y)
    requires(isInteger && std::is_unsigned_v<T>)
  {
    Scalar quotient = x / y;
    return select(x % y == 0, quotient, quotient + 1);
  }
  friend Scalar rotl(Scalar x, U32 count)
    requires(isInteger)
  {
    return apply(Op::Rotl, x, Scalar(count));
  }
  friend Scalar rotr(Scalar x, U32 count)
    requires(isInteger)
  {
    return apply(Op::Rotr, x, Scalar(count));
  }
  friend Scalar popCount(Scalar x)
    requires(isInteger)
  {
    return apply(Fn::PopCount, x);
  }
  friend Scalar leadingZeros(Scalar x)
    requires(isInteger)
  {
    return apply(Fn::LeadingZeros, x);
  }
  friend Scalar trailingZeros(Scalar x)
    requires(isInteger)
  {
    return apply(Fn::TrailingZeros, x);
  }

private:
  explicit Scalar(Value value) : value(value) {}

  static Value makeConstant(auto literal) {
    if constexpr (!isFloat)
      return emit::constant(getType(), uint64_t(T(literal)));
    else if constexpr (std::same_as<T, float>)
      return emit::constant(getType(), std::bit_cast<uint32_t>(T(literal)));
    else if constexpr (std::is_class_v<decltype(literal)>)
      return emit::constant(getType(), literal.bits);
    else
      return emit::nearest(getType(), literal);
  }
  static Scalar apply(Fn fn, const Scalar &x) {
    return Scalar(emit::unary(fn, x.value));
  }
  template <typename Result = Scalar>
  static Result apply(Op op, const Scalar &x, const Scalar &y) {
    return Result::fromValue(emit::binary(op, sign, x.value, y.value));
  }

  Value value;
  const void *region = emit::getRegion();
};

template <typename To, typename From>
  requires(To::width == Scalar<From>::width)
To bitCast(Scalar<From> x) {
  return To::fromValue(emit::bitcast(x.toValue(), To::getType()));
}

/// While one lives, the float ops that are emitted may trade exactness for
/// speed, as in `FastMath fast({.afn = true});`.
class FastMath {
public:
  struct Flags {
    /// Division and functions are the driver's own instructions.
    bool afn = false;
    /// A multiplication and an addition may fuse.
    bool contract = false;
  };

  explicit FastMath(Flags flags);
  FastMath(const FastMath &) = delete;
  ~FastMath();

private:
  Flags outer;
};

// Each function has an overload for each float. The one for F32 is no template,
// so that it is the one to take a C++ literal.
#define VYRE_FOR_EACH_FLOAT(DEFINE, ...)                                       \
  inline DEFINE(F32, __VA_ARGS__) template <typename = void>                   \
  DEFINE(F16, __VA_ARGS__)                                                     \
  template <typename = void>                                                   \
  DEFINE(BF16, __VA_ARGS__)                                                    \
  template <typename = void>                                                   \
  DEFINE(F64, __VA_ARGS__)
#define VYRE_UNARY(T, name, op)                                                \
  T name(T x) {                                                                \
    return T::fromValue(emit::unary(emit::Unary::op, x.toValue()));            \
  }
#define VYRE_TEST(T, name, op)                                                 \
  Bool name(T x) {                                                             \
    return Bool::fromValue(emit::unary(emit::Unary::op, x.toValue()));         \
  }
#define VYRE_BINARY(T, name, op)                                               \
  T name(T x, T y) {                                                           \
    return T::fromValue(                                                       \
        emit::binary(emit::Binary::op, T::sign, x.toValue(), y.toValue()));    \
  }
#define VYRE_TERNARY(T, name)                                                  \
  T name(T x, T y, T z) {                                                      \
    return T::fromValue(emit::name(x.toValue(), y.toValue(), z.toValue()));    \
  }

VYRE_FOR_EACH_FLOAT(VYRE_UNARY, floor, Floor)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, ceil, Ceil)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, trunc, Trunc)
/// Ties go to even.
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, round, Round)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, sqrt, Sqrt)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, exp, Exp)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, log, Log)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, sin, Sin)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, cos, Cos)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, tan, Tan)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, asin, Asin)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, acos, Acos)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, atan, Atan)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, sinh, Sinh)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, cosh, Cosh)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, tanh, Tanh)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, asinh, Asinh)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, acosh, Acosh)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, atanh, Atanh)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, exp2, Exp2)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, expm1, ExpM1)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, log2, Log2)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, log10, Log10)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, log1p, Log1p)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, cbrt, Cbrt)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, rsqrt, Rsqrt)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, erf, Erf)
VYRE_FOR_EACH_FLOAT(VYRE_UNARY, erfc, Erfc)
VYRE_FOR_EACH_FLOAT(VYRE_TEST, isNaN, IsNaN)
VYRE_FOR_EACH_FLOAT(VYRE_TEST, isInf, IsInf)
VYRE_FOR_EACH_FLOAT(VYRE_BINARY, pow, Pow)
VYRE_FOR_EACH_FLOAT(VYRE_BINARY, atan2, Atan2)
VYRE_FOR_EACH_FLOAT(VYRE_BINARY, copySign, CopySign)
VYRE_FOR_EACH_FLOAT(VYRE_TERNARY, fma)

#undef VYRE_TERNARY
#undef VYRE_BINARY
#undef VYRE_TEST
#undef VYRE_UNARY
#undef VYRE_FOR_EACH_FLOAT

/// Two to four scalars, which memory can hold as one element. Its arithmetic is
/// lane by lane.
template <typename T, unsigned N>
struct Vec : std::array<T, N> {
  static_assert(N >= 2 && N <= 4);

  static Type getType() { return Type::vector(T::getType(), N); }
  static Vec fromValue(Value value) {
    return generate(
        [&](unsigned i) { return T::fromValue(emit::extract(value, i)); });
  }
  Value toValue() const {
    std::array<Value, N> lanes;
    for (unsigned i = 0; i < N; ++i)
      lanes[i] = (*this)[i].toValue();
    return emit::pack(getType(), lanes);
  }

  /// The vector whose lane `i` is `lane(i)`.
  static Vec generate(std::invocable<unsigned> auto lane) {
    return [&]<unsigned... Is>(std::integer_sequence<unsigned, Is...>) {
      return Vec{{lane(Is)...}};
    }(std::make_integer_sequence<unsigned, N>());
  }

#define VYRE_LANEWISE(name, expression)                                        \
  friend Vec name(const Vec &x, const Vec &y) {                                \
    return generate([&](unsigned i) { return expression; });                   \
  }
  VYRE_LANEWISE(operator+, x[i] + y[i])
  VYRE_LANEWISE(operator-, x[i] - y[i])
  VYRE_LANEWISE(operator*, x[i] * y[i])
  VYRE_LANEWISE(operator/, x[i] / y[i])
  VYRE_LANEWISE(operator&, x[i] & y[i])
  VYRE_LANEWISE(operator|, x[i] | y[i])
  VYRE_LANEWISE(operator^, x[i] ^ y[i])
  VYRE_LANEWISE(min, min(x[i], y[i]))
  VYRE_LANEWISE(max, max(x[i], y[i]))
#undef VYRE_LANEWISE
};

/// 128 bits, the widest access.
using U32x4 = Vec<U32, 4>;
using F32x4 = Vec<F32, 4>;

template <Data T>
  requires(!requires { T::width; })
T select(Bool condition, const T &ifTrue, const T &ifFalse) {
  Value first = ifTrue.toValue(), second = ifFalse.toValue();
  return T::fromValue(emit::select(condition.toValue(), first, second));
}

namespace detail {
template <typename... Fields>
std::tuple<Fields...> *listFields(const Fields &...);

template <typename... Fields>
Type getStructType(std::string_view names, std::tuple<Fields...> *) {
  return Type::structure(names, std::array{Fields::getType()...});
}

template <typename Struct, typename... Fields>
Struct unpackStruct(Value value, std::tuple<Fields...> *) {
  unsigned position = 0;
  return {Fields::fromValue(emit::extract(value, position++))...};
}

Value packStruct(Type type, const auto &...fields) {
  return emit::pack(type, std::array{fields.toValue()...});
}
} // namespace detail

/// Makes a C++ struct usable as Data. List all of its fields, in order:
///
///   struct Edge {
///     U32 from, to;
///     VYRE_FIELDS(Edge, from, to)
///   };
#define VYRE_FIELDS(Struct, ...)                                               \
  using Fields = decltype(::vyre::dsl::detail::listFields(__VA_ARGS__));       \
  static ::vyre::dsl::Type getType() {                                         \
    return ::vyre::dsl::detail::getStructType(#__VA_ARGS__, Fields());         \
  }                                                                            \
  static Struct fromValue(::vyre::dsl::Value packed) {                         \
    return ::vyre::dsl::detail::unpackStruct<Struct>(packed, Fields());        \
  }                                                                            \
  ::vyre::dsl::Value toValue() const {                                         \
    return ::vyre::dsl::detail::packStruct(getType(), __VA_ARGS__);            \
  }

} // namespace vyre::dsl

#endif // VYRE_BUILDER_VALUES_H
