//===- Expressions.h - The numbers that a plan computes ---------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_EXPRESSIONS_H
#define VYRE_RUNTIME_LIB_EXPRESSIONS_H

#include "Bundle_generated.h"

#include <array>
#include <vector>

namespace vyre::rt {

using Grid = std::array<uint64_t, 3>;

/// The expressions that `expression` uses.
std::vector<uint32_t> getOperands(const fb::Expr &expression);

/// The values of a verified entry's expressions.
class Expressions {
public:
  /// `arguments` has, for each parameter, a scalar's bits or a buffer's length.
  Expressions(const fb::Entry &entry, std::vector<uint64_t> arguments,
              const Grid &grid);

  uint64_t operator[](uint32_t index) const { return values[index]; }

  /// Enters trip `trip` of the repeat at `depth`.
  void setTrip(unsigned depth, uint64_t trip);

private:
  uint64_t evaluate(const fb::Expr &expression) const;

  const fb::Entry &entry;
  std::vector<uint64_t> arguments;
  Grid grid;
  std::vector<uint64_t> trips;
  std::vector<uint64_t> values;
  /// The expressions that depend on a trip number, in order.
  std::vector<uint32_t> varying;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_EXPRESSIONS_H
