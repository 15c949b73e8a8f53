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

  Type type;
  std::function<Value()> identity;
  std::function<Value(Value, Value)> combine;
  /// The same combiner as a subgroup op, if it is one. Those all commute.
  std::optional<Combiner> builtin = std::nullopt;
};

/// A monoid that is made inside each kernel that uses it, from the program's
/// values that it needs.
class MonoidRecipe {
public:
  using Body =
      std::function<void(Kernel &, const Monoid &, std::span<const Value>)>;

  MonoidRecipe(const Monoid &monoid)
      : type(monoid.type),
        make([monoid](std::span<const Value>) { return monoid; }) {}
  /// Takes the regions of a Vyre_MonoidOp.
  explicit MonoidRecipe(Expansion &e);

  Type getType() const { return type; }

  /// As Program::launch, for a kernel that is also given the monoid.
  void launch(Program &p, const KernelOptions &options, const Grid &grid,
              std::vector<Value> read, const std::vector<AnyArray *> &written,
              const Body &body, Where where = Where::current()) const;

private:
  Type type;
  std::vector<Value> captures;
  /// Takes the kernel's parameters for the captures.
  std::function<Monoid(std::span<const Value>)> make;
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
