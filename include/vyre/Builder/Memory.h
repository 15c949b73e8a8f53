//===- Memory.h - Variables, buffers and arrays -----------------*- C++ -*-===//

#ifndef VYRE_BUILDER_MEMORY_H
#define VYRE_BUILDER_MEMORY_H

#include "vyre/Builder/Values.h"

namespace vyre::dsl {

/// An argument that records the caller's source line, which becomes the
/// location of the ops that the call emits.
template <typename T>
struct Located {
  template <std::convertible_to<T> From>
  Located(From &&from, Where where = Where::current())
      : value((emit::at(where), std::forward<From>(from))) {}

  Value toValue() const { return value.toValue(); }

  T value;
};

using Index = Located<U32>;

#define VYRE_UPDATE(symbol, qualifier)                                         \
  template <typename Operand>                                                  \
  void operator symbol## = (Operand && y) qualifier {                          \
    set(std::move(*this).get() symbol std::forward<Operand>(y));               \
  }
// clang-format off
#define VYRE_UPDATES(qualifier)                                                \
  VYRE_UPDATE(+, qualifier) VYRE_UPDATE(-, qualifier)                          \
  VYRE_UPDATE(*, qualifier) VYRE_UPDATE(/, qualifier)                          \
  VYRE_UPDATE(%, qualifier) VYRE_UPDATE(&, qualifier)                          \
  VYRE_UPDATE(|, qualifier) VYRE_UPDATE(^, qualifier)                          \
  VYRE_UPDATE(<<, qualifier) VYRE_UPDATE(>>, qualifier)
// clang-format on

/// A mutable variable. It is read wherever a `T` is wanted.
template <Data T>
class Var {
public:
  using Held = T;

  Var() : Var(T()) {}
  template <std::convertible_to<T> From>
  Var(From &&initial)
      : var(emit::var(T(std::forward<From>(initial)).toValue())) {}
  Var(const Var &other) : Var(other.get()) {}

  T get() const { return T::fromValue(emit::get(var)); }
  operator T() const { return get(); }
  void set(const T &value) { emit::set(var, value.toValue()); }

  void operator=(const Var &other) { set(other.get()); }
  template <std::convertible_to<T> From>
  void operator=(From &&value) {
    set(std::forward<From>(value));
  }
  VYRE_UPDATES(&)

private:
  Value var;
};

/// An element of writable memory. It cannot be kept in an `auto` variable,
/// where it would be read at each use and not where it seems to be.
template <Data T>
class Element {
public:
  using Held = T;

  Element(Value memory, Value index) : memory(memory), index(index) {}
  Element(const Element &) = delete;

  T get() && { return T::fromValue(emit::load(memory, index, 1).front()); }
  operator T() && { return std::move(*this).get(); }

  void operator=(Element &&other) && { set(std::move(other).get()); }
  void operator=(const T &value) && { set(value); }
  VYRE_UPDATES(&&)

private:
  void set(const T &value) {
    emit::store(memory, index, std::array{value.toValue()});
  }

  Value memory, index;
};

#undef VYRE_UPDATE
#undef VYRE_UPDATES

/// Memory that can be read: a buffer, an array or a table. Elements out of
/// bounds read as 0.
template <Data T>
class Input {
public:
  using ElementType = T;
  static constexpr Access access = Access::Read;

  explicit Input(Value memory) : memory(memory) {}
  Value toValue() const { return memory; }

  U32 length() const { return U32::fromValue(emit::length(memory)); }

  T operator[](Index index) const { return load<1>(index)[0]; }

  /// `N` consecutive elements, in the widest accesses that fit.
  template <unsigned N>
  std::array<T, N> load(Index index) const {
    std::vector<Value> values = emit::load(memory, index.toValue(), N);
    return [&]<size_t... Is>(std::index_sequence<Is...>) {
      return std::array<T, N>{T::fromValue(values[Is])...};
    }(std::make_index_sequence<N>());
  }

  /// The elements from `index` on as little-endian words: a U32, or a Vec of
  /// two or four.
  template <Data Words = U32x4>
  Words loadWords(Index index) const {
    return Words::fromValue(
        emit::loadWords(memory, index.toValue(), Words::getType()));
  }

protected:
  Value memory;
};

using Bytes = Input<U8>;

/// As a kernel's parameter, a uniform buffer.
template <Data T>
struct Uniform : Input<T> {
  static constexpr Access access = Access::Uniform;
  using Input<T>::Input;
};

/// Memory that can be written too: a buffer, or a workgroup or private array.
/// Stores out of bounds are dropped.
template <Data T>
class Buffer : public Input<T> {
  using Input<T>::memory;

public:
  static constexpr Access access = Access::ReadWrite;
  using Input<T>::Input;

  Element<T> operator[](Index index) const { return {memory, index.toValue()}; }

  template <size_t N>
  void store(Index index, const std::array<T, N> &values) const {
    std::array<Value, N> run;
    for (size_t i = 0; i < N; ++i)
      run[i] = values[i].toValue();
    emit::store(memory, index.toValue(), run);
  }

  void storeWords(Index index, const Data auto &words) const {
    emit::storeWords(memory, index.toValue(), words.toValue());
  }

  /// The atomics are relaxed, and give the old value.
  T atomicAdd(Index index, T x) const { return update(Atomic::Add, index, x); }
  T atomicAnd(Index index, T x) const { return update(Atomic::And, index, x); }
  T atomicOr(Index index, T x) const { return update(Atomic::Or, index, x); }
  T atomicXor(Index index, T x) const { return update(Atomic::Xor, index, x); }
  T atomicMin(Index index, T x) const {
    return update(T::isFloat                ? Atomic::MinF
                  : T::sign == Sign::Signed ? Atomic::MinS
                                            : Atomic::MinU,
                  index, x);
  }
  T atomicMax(Index index, T x) const {
    return update(T::isFloat                ? Atomic::MaxF
                  : T::sign == Sign::Signed ? Atomic::MaxS
                                            : Atomic::MaxU,
                  index, x);
  }
  T atomicExchange(Index index, T x) const {
    return update(Atomic::Exchange, index, x);
  }
  T compareExchange(Index index, T expected, T desired) const {
    return T::fromValue(emit::compareExchange(
        memory, index.toValue(), expected.toValue(), desired.toValue()));
  }
  T atomicLoad(Index index) const {
    return T::fromValue(emit::atomicLoad(memory, index.toValue()));
  }
  /// As cheap as a plain load, and no race with atomics, but the word may be
  /// any that the element has held since the last plain store.
  T loadStale(Index index) const {
    return T::fromValue(emit::loadStale(memory, index.toValue()));
  }
  void atomicStore(Index index, T x) const {
    emit::atomicStore(memory, index.toValue(), x.toValue());
  }

private:
  T update(Atomic kind, const Index &index, const T &x) const {
    return T::fromValue(
        emit::atomic(kind, memory, index.toValue(), x.toValue()));
  }
};

/// One element of memory whose type is known only when the builder runs.
inline Value loadAny(Value memory, Index index) {
  return emit::load(memory, index.toValue(), 1).front();
}
inline void storeAny(Value memory, Index index, Value value) {
  emit::store(memory, index.toValue(), {&value, 1});
}
inline U32 lengthOf(Value memory) {
  return U32::fromValue(emit::length(memory));
}

} // namespace vyre::dsl

#endif // VYRE_BUILDER_MEMORY_H
