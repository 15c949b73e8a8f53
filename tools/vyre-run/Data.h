//===- Data.h - The engine's types for data, and finding a sign -*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_DATA_H
#define VYRE_TOOLS_VYRE_RUN_DATA_H

#include "vyre/Engine/Elements.h"

namespace vyre::tools {

using engine::countElements, engine::ElementType, engine::Field,
    engine::Integer, engine::Number, engine::Shape;

/// Finds which sign the values of a signless integer have.
class SignTracker {
public:
  explicit SignTracker(Number number) : asSigned{Number::Signed, number.size} {}

  void add(Integer value) {
    hasNegative |= value.isNegative;
    hasHigh |= !asSigned.holds(value);
  }

  bool hasNegative = false;
  /// A value fits only as unsigned.
  bool hasHigh = false;

private:
  Number asSigned;
};

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_DATA_H
