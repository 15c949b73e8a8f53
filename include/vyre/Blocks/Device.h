//===- Device.h - Scans and reductions of a whole buffer --------*- C++ -*-===//

#ifndef VYRE_BLOCKS_DEVICE_H
#define VYRE_BLOCKS_DEVICE_H

#include "vyre/Blocks/Monoid.h"

namespace vyre::dsl {

/// A monoid that is made inside each kernel that uses it, from the program's
/// values that it needs.
struct MonoidRecipe {
  MonoidRecipe(const Monoid &monoid)
      : make([monoid](std::span<const Value>) { return monoid; }) {}
  MonoidRecipe(std::vector<Value> captures,
               std::function<Monoid(std::span<const Value>)> make)
      : captures(std::move(captures)), make(std::move(make)) {}

  std::vector<Value> captures;
  /// Takes the kernel's parameters for the captures.
  std::function<Monoid(std::span<const Value>)> make;
};

/// One element: the combination of all of `values`, in order.
AnyArray reduceArray(Program &p, const AnyArray &values,
                     const MonoidRecipe &recipe);

/// The combination of the elements up to each one, or before it if
/// `isExclusive`. It reads and writes each element once.
AnyArray scanArray(Program &p, const Target &target, const AnyArray &values,
                   const MonoidRecipe &recipe, bool isExclusive);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_DEVICE_H
