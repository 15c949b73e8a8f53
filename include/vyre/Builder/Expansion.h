//===- Expansion.h - Building a library op ----------------------*- C++ -*-===//

#ifndef VYRE_BUILDER_EXPANSION_H
#define VYRE_BUILDER_EXPANSION_H

#include "vyre/Builder/Program.h"
#include "vyre/Dialect/Target.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace vyre::dsl {

/// A library op's region, as a helper that its kernels can call.
class RegionFunction {
public:
  /// The program's values that the region uses. A kernel that calls it takes
  /// these as parameters.
  const std::vector<Value> &getCaptures() const { return captures; }

  /// `captured` are the kernel's parameters for the captures.
  std::vector<Value> call(std::span<const Value> arguments,
                          std::span<const Value> captured) const;

private:
  friend class Expansion;
  RegionFunction(mlir::Operation *helper, std::vector<Value> captures)
      : helper(helper), captures(std::move(captures)) {}

  mlir::Operation *helper;
  std::vector<Value> captures;
};

/// The program that takes a library op's place. An expansion reads the op's
/// operands, dispatches kernels, and ends with `replaceWith`.
class Expansion : public Program {
public:
  Expansion(mlir::Operation *op, const Target &target)
      : op(op), target(target) {}

  const Target &getTarget() const { return target; }

  template <Data T>
  Array<T> input(std::string_view port) const {
    return Array<T>(getOperand(port));
  }
  /// An optional input, or one whose element type varies.
  std::optional<AnyArray> anyInput(std::string_view port) const {
    if (Value value = getOperand(port))
      return AnyArray(value);
    return std::nullopt;
  }
  /// An optional scalar.
  template <Data T>
  std::optional<T> scalar(std::string_view port) const {
    if (Value value = getOperand(port))
      return T::fromValue(value);
    return std::nullopt;
  }
  bool flag(std::string_view port) const;

  /// For an op with no named ports.
  std::vector<Value> getOperands() const;
  std::vector<Type> getResultTypes() const;
  /// Moves a region of the op, so call it once for each.
  RegionFunction takeRegion(unsigned position);

  void replaceWith(const std::vector<AnyArray> &results);

private:
  Value getOperand(std::string_view port) const;

  mlir::Operation *op;
  Target target;
};

} // namespace vyre::dsl

#endif // VYRE_BUILDER_EXPANSION_H
