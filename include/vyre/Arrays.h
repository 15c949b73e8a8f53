//===- Arrays.h - Typed arrays on a device ----------------------*- C++ -*-===//
//
// See docs/arrays.md. Link to Vyre::Arrays. Faults are thrown as arrays::Error.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_ARRAYS_H
#define VYRE_ARRAYS_H

#include "vyre/Arrays/Core.h"
#include "vyre/Builder/Kernel.h"

#include <cstring>
#include <ranges>

namespace vyre::arrays {

template <typename T>
concept Element = (std::integral<T> && sizeof(T) <= 8) ||
                  std::same_as<T, float> || std::same_as<T, double>;
template <typename T>
concept Numeric = Element<T> && !std::same_as<T, bool>;

/// Sums of integers are 64 bits wide.
template <Element T>
using SumOf = std::conditional_t<
    std::floating_point<T>, T,
    std::conditional_t<std::unsigned_integral<T> && Numeric<T>, uint64_t,
                       int64_t>>;

/// Numbers on a device, in row-major order. An array never changes, so a copy
/// costs nothing.
template <Element T>
class Array {
public:
  explicit Array(std::span<const T> values,
                 size_t device = core::getDefaultDevice())
      : Array(core::upload(device, core::DType::of<T>(), values.data(),
                           values.size())) {}
  Array(std::initializer_list<T> values) : Array(std::span(values)) {}
  explicit Array(const core::Elements &elements)
      : Array(elements, {elements.size()}) {}
  Array(core::Elements elements, Shape shape)
      : elements(std::move(elements)), shape(std::move(shape)) {
    if (this->elements.getType() != core::DType::of<T>())
      throw Error("the elements are of another type");
    if (size() != count(this->shape))
      throw Error("the shape has " + std::to_string(count(this->shape)) +
                  " elements, and the array " + std::to_string(size()));
  }

  static Array full(const Shape &shape, T value,
                    size_t device = core::getDefaultDevice()) {
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(T));
    return Array(core::fill(device, core::DType::of<T>(), bits, count(shape)),
                 shape);
  }

  uint64_t size() const { return elements.size(); }
  const Shape &getShape() const { return shape; }
  const core::Elements &getElements() const { return elements; }
  Array reshape(Shape other) const { return Array(elements, std::move(other)); }

  void copyTo(std::span<T> values) const {
    if (values.size() != size())
      throw Error("there is room for " + std::to_string(values.size()) +
                  " elements, and the array has " + std::to_string(size()));
    elements.read(values.data());
  }
  std::vector<T> toVector() const {
    if constexpr (std::same_as<T, bool>) {
      auto values = std::make_unique<bool[]>(size());
      copyTo({values.get(), size()});
      return std::vector<bool>(values.get(), values.get() + size());
    } else {
      std::vector<T> own(size());
      copyTo(own);
      return own;
    }
  }
  /// The only element.
  T item() const {
    T value = {};
    copyTo({&value, 1});
    return value;
  }

#define VYRE_OPERATOR(symbol, Result, function, first, second, condition)      \
  friend Array<Result> operator symbol(const Array &x, const Array &y)         \
    requires(condition)                                                        \
  {                                                                            \
    return first.template apply<Result>(function, second);                     \
  }                                                                            \
  friend Array<Result> operator symbol(const Array &x, T y)                    \
    requires(condition)                                                        \
  {                                                                            \
    return x symbol x.like(y);                                                 \
  }                                                                            \
  friend Array<Result> operator symbol(T x, const Array &y)                    \
    requires(condition)                                                        \
  {                                                                            \
    return y.like(x) symbol y;                                                 \
  }
  VYRE_OPERATOR(+, T, "add", x, y, Numeric<T>)
  VYRE_OPERATOR(-, T, "subtract", x, y, Numeric<T>)
  VYRE_OPERATOR(*, T, "multiply", x, y, Numeric<T>)
  VYRE_OPERATOR(/, T, "divide", x, y, Numeric<T>)
  VYRE_OPERATOR(%, T, "remainder", x, y, Numeric<T>)
  VYRE_OPERATOR(&, T, "and", x, y, std::integral<T>)
  VYRE_OPERATOR(|, T, "or", x, y, std::integral<T>)
  VYRE_OPERATOR(^, T, "xor", x, y, std::integral<T>)
  VYRE_OPERATOR(==, bool, "equal", x, y, true)
  VYRE_OPERATOR(!=, bool, "not_equal", x, y, true)
  VYRE_OPERATOR(<, bool, "less", x, y, true)
  VYRE_OPERATOR(<=, bool, "less_equal", x, y, true)
  VYRE_OPERATOR(>, bool, "less", y, x, true)
  VYRE_OPERATOR(>=, bool, "less_equal", y, x, true)
#undef VYRE_OPERATOR

private:
  static uint64_t count(const Shape &shape) {
    uint64_t product = 1;
    for (uint64_t size : shape)
      if (__builtin_mul_overflow(product, size, &product))
        throw Error("the shape has too many elements");
    return product;
  }
  Array like(T value) const { return full(shape, value, elements.getDevice()); }
  template <Element Result>
  Array<Result> apply(std::string_view function, const Array &other) const {
    if (size() == other.size() && shape != other.shape)
      throw Error("the arrays differ in shape");
    return Array<Result>(core::apply(function, {elements, other.elements}),
                         shape);
  }

  core::Elements elements;
  Shape shape;
};

template <std::ranges::contiguous_range Range>
Array(const Range &, size_t = 0) -> Array<std::ranges::range_value_t<Range>>;

namespace detail {
template <Element T>
Array<T> reduceAll(std::string_view function, const Array<T> &x) {
  return Array<T>(core::reduce(function, x.getElements(), {1, x.size(), 1}),
                  {});
}

template <Element T>
core::Tensor toList(const Array<T> &x) {
  return {x.getElements(), {x.size()}};
}

/// Runs a library op, and gives its first results as `Ts`.
template <Element... Ts>
std::tuple<Array<Ts>...>
run(std::string_view op, const std::map<std::string, core::Tensor> &arguments,
    const std::map<std::string, core::Setting> &settings = {}) {
  core::Results results = core::runOp(
      arguments.begin()->second.elements.getDevice(), op, arguments, settings);
  auto next = results.begin();
  return {Array<Ts>(
      core::convert(next++->second.elements, core::DType::of<Ts>()))...};
}

template <Element T, typename Combine>
core::Elements combine(const Array<T> &x, T identity, Combine function,
                       bool isRunning) {
  using Scalar = dsl::Scalar<T>;
  return core::combine(
      x.getElements(), [&](auto) { return Scalar(identity).toValue(); },
      [&](std::span<const dsl::Value> pair) {
        Scalar both =
            function(Scalar::fromValue(pair[0]), Scalar::fromValue(pair[1]));
        return both.toValue();
      },
      isRunning);
}
} // namespace detail

//===----------------------------------------------------------------------===//
// Lazy operations, which fuse
//===----------------------------------------------------------------------===//

template <Element To, Element From>
Array<To> cast(const Array<From> &x) {
  return Array<To>(core::convert(x.getElements(), core::DType::of<To>()),
                   x.getShape());
}

template <Numeric T>
Array<T> iota(uint64_t count, size_t device = core::getDefaultDevice()) {
  return cast<T>(Array<uint32_t>(core::iota(device, count)));
}

template <Element T>
Array<T> where(const Array<bool> &condition, const Array<T> &ifTrue,
               const Array<T> &ifFalse) {
  return Array<T>(
      core::apply("select", {condition.getElements(), ifTrue.getElements(),
                             ifFalse.getElements()}),
      ifTrue.getShape());
}

template <Element T>
Array<SumOf<T>> sum(const Array<T> &x) {
  return detail::reduceAll("add", cast<SumOf<T>>(x));
}
/// These give NaN if any element is.
template <Numeric T>
Array<T> min(const Array<T> &x) {
  return detail::reduceAll("minimum", x);
}
template <Numeric T>
Array<T> max(const Array<T> &x) {
  return detail::reduceAll("maximum", x);
}

template <Numeric T>
Array<T> matmul(const Array<T> &x, const Array<T> &y) {
  const Shape &left = x.getShape(), &right = y.getShape();
  if (left.size() != 2 || right.size() != 2 || left[1] != right[0])
    throw Error("a product needs two matrices, the first as wide as the second "
                "is high");
  return Array<T>(core::multiplyMatrices(x.getElements(), y.getElements(), 1,
                                         left[0], left[1], right[1]),
                  {left[0], right[1]});
}

/// It waits for the indices, to throw if one is out of range.
template <Element T, std::integral Index>
Array<T> take(const Array<T> &x, const Array<Index> &indices) {
  if (indices.size() != 0 && max(cast<uint64_t>(indices)).item() >= x.size())
    throw Error("an index is out of range for " + std::to_string(x.size()) +
                " elements");
  return Array<T>(
      core::gather(x.getElements(), cast<uint32_t>(indices).getElements()),
      indices.getShape());
}

//===----------------------------------------------------------------------===//
// The library's algorithms, which take an array as one list and run at once
//===----------------------------------------------------------------------===//

enum class Order { Ascending, Descending };

/// Floats are in IEEE 754's total order.
template <Numeric T>
Array<T> sort(const Array<T> &x, Order order = Order::Ascending) {
  return get<0>(detail::run<T>("sort.radix", {{"keys", detail::toList(x)}},
                               {{"descending", order == Order::Descending}}));
}

/// It is stable.
template <Numeric T>
Array<uint32_t> argsort(const Array<T> &x, Order order = Order::Ascending) {
  return get<0>(
      detail::run<uint32_t>("sort.argsort", {{"keys", detail::toList(x)}},
                            {{"descending", order == Order::Descending}}));
}

/// The `k` greatest, greatest first, and their indices.
template <Numeric T>
std::tuple<Array<T>, Array<uint32_t>> topK(const Array<T> &x, uint32_t k) {
  return detail::run<T, uint32_t>(
      "sort.top_k", {{"keys", detail::toList(x)},
                     {"k", detail::toList(Array<uint32_t>::full(
                               {}, k, x.getElements().getDevice()))}});
}

/// The distinct elements, in order.
template <Numeric T>
Array<T> unique(const Array<T> &x) {
  return get<0>(detail::run<T>("sort.unique", {{"keys", detail::toList(x)}}));
}

template <Numeric T>
Array<SumOf<T>> cumulativeSum(const Array<T> &x) {
  return get<0>(detail::run<SumOf<T>>("scan.prefix_sum",
                                      {{"values", detail::toList(x)}}));
}

/// The key and the sum of each run of equal keys. To group by key, sort first.
template <Numeric Key, Numeric T>
std::tuple<Array<Key>, Array<SumOf<T>>> reduceByKey(const Array<Key> &keys,
                                                    const Array<T> &values) {
  return detail::run<Key, SumOf<T>>(
      "reduce.sum_by_key",
      {{"keys", detail::toList(keys)}, {"values", detail::toList(values)}});
}

/// The elements whose flags are set.
template <Numeric T>
Array<T> compact(const Array<T> &x, const Array<bool> &flags) {
  if (x.size() != flags.size())
    throw Error("there must be a flag for each element");
  return get<0>(detail::run<T>(
      "data.compact", {{"values", detail::toList(x)},
                       {"flags", detail::toList(cast<uint8_t>(flags))}}));
}

//===----------------------------------------------------------------------===//
// Lambdas in the builder's types, such as dsl::F32
//===----------------------------------------------------------------------===//

template <typename Function, Element First, Element... Rest>
auto transform(Function function, const Array<First> &first,
               const Array<Rest> &...rest) {
  using Result = typename std::invoke_result_t<Function, dsl::Scalar<First>,
                                               dsl::Scalar<Rest>...>::Host;
  auto kernel = [&](std::span<const dsl::Value> values) {
    auto next = values.begin();
    return std::apply(function,
                      std::tuple{dsl::Scalar<First>::fromValue(*next++),
                                 dsl::Scalar<Rest>::fromValue(*next++)...})
        .toValue();
  };
  return Array<Result>(
      core::transform({first.getElements(), rest.getElements()...},
                      core::DType::of<Result>(), kernel),
      first.getShape());
}

/// `function` must be associative, and need not commute.
template <Element T, typename Combine>
Array<T> reduce(const Array<T> &x, std::type_identity_t<T> identity,
                Combine function) {
  return Array<T>(detail::combine(x, identity, function, /*isRunning=*/false),
                  {});
}

/// The same for the elements up to each one.
template <Element T, typename Combine>
Array<T> scan(const Array<T> &x, std::type_identity_t<T> identity,
              Combine function) {
  return Array<T>(detail::combine(x, identity, function, /*isRunning=*/true));
}

} // namespace vyre::arrays

#endif // VYRE_ARRAYS_H
