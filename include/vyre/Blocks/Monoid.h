//===- Monoid.h - What scans and reductions combine with --------*- C++ -*-===//

#ifndef VYRE_BLOCKS_MONOID_H
#define VYRE_BLOCKS_MONOID_H

#include "vyre/Builder/Builder.h"

namespace vyre::dsl {

/// An associative combiner with an identity. It need not commute. It is
/// untyped, so that it can come from a library op's region.
struct Monoid {
  template <Data T>
  static Monoid of(std::function<T()> identity,
                   std::function<T(T, T)> combine) {
    return {T::getType(), [=] { return identity().toValue(); },
            [=](Value x, Value y) {
              return combine(T::fromValue(x), T::fromValue(y)).toValue();
            }};
  }
  /// Addition of an integer or a float.
  static Monoid sum(Type type);
  /// Takes the regions of a Vyre_MonoidOp, for use in a `launch`.
  static Monoid take(Expansion &e, Type type);

  Type type;
  std::function<Value()> identity;
  std::function<Value(Value, Value)> combine;
  /// The same combiner as a subgroup op, if it is one.
  std::optional<Combiner> builtin = std::nullopt;
  /// If true, a reduction may combine the elements out of order, though in the
  /// same order in every run.
  bool commutes = builtin.has_value();
};

/// A running combination, which may be updated in branches and loops.
class Accumulator {
public:
  explicit Accumulator(const Monoid &monoid)
      : monoid(monoid), var(emit::var(monoid.identity())) {}

  Value get() const { return emit::get(var); }
  void set(Value value) { emit::set(var, value); }
  void append(Value later) { set(monoid.combine(get(), later)); }
  void prepend(Value earlier) { set(monoid.combine(earlier, get())); }

private:
  const Monoid &monoid;
  Value var;
};

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_MONOID_H
