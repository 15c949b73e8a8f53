//===- Expansion.h - Building a library op ----------------------*- C++ -*-===//

#ifndef VYRE_BUILDER_EXPANSION_H
#define VYRE_BUILDER_EXPANSION_H

#include "vyre/Builder/Program.h"
#include "vyre/Dialect/Target.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace vyre::dsl {

/// Code for the body of a `launch`, from some values to others.
using Function = std::function<std::vector<Value>(std::span<const Value>)>;

/// A function of element `i` of each of some buffers.
struct Mapping {
  std::vector<AnyArray> inputs;
  std::vector<Type> resultTypes;
  Function function;
  /// Whether the function may loop. If not, it is safe to call even on the
  /// arbitrary values past a buffer's end.
  bool mayLoop = false;
  /// For a map that is fused into another op. If the map feeds that op, this is
  /// which of its results does. If it consumes that op's output, this is which
  /// of its inputs does, and `inputs` leaves that one out.
  unsigned port = 0;
  /// The function takes the element's index too, last.
  bool takesIndex = false;
};

/// The program that takes a library op's place. An expansion reads the op's
/// operands, dispatches kernels, and ends with `replaceWith`.
class Expansion : public Program {
public:
  Expansion(mlir::Operation *op, const Target &target)
      : op(op), target(target) {}

  std::string_view getName() const;
  const Target &getTarget() const { return target; }

  template <Data T>
  Array<T> input(std::string_view port) const {
    return Array<T>(getOperand(port));
  }
  AnyArray input(std::string_view port) const {
    return AnyArray(getOperand(port));
  }
  /// An optional input.
  std::optional<AnyArray> anyInput(std::string_view port) const {
    if (Value value = getOperand(port))
      return AnyArray(value);
    return std::nullopt;
  }
  template <Data T>
  T requiredScalar(std::string_view port) const {
    return T::fromValue(getOperand(port));
  }
  /// An optional scalar.
  template <Data T>
  std::optional<T> scalar(std::string_view port) const {
    if (Value value = getOperand(port))
      return T::fromValue(value);
    return std::nullopt;
  }
  bool flag(std::string_view port) const;
  std::string_view choice(std::string_view port) const;
  /// The strings of a text port; none if it is not given.
  std::vector<std::string_view> texts(std::string_view port) const;
  std::string_view text(std::string_view port,
                        std::string_view byDefault = "") const {
    std::vector<std::string_view> given = texts(port);
    return given.empty() ? byDefault : given.front();
  }
  /// Null if it is not given.
  Value getOperand(std::string_view port) const;

  /// These two are for an op that is used inside a kernel, and not in a
  /// program.
  std::vector<Value> getOperands() const;
  void replaceValues(const std::vector<Value> &results);

  /// A `vyre.map` of one buffer, which can be fused like any other. `function`
  /// may read and capture as a `launch` does.
  AnyArray map(const AnyArray &input,
               const std::function<Value(Value)> &function);

  /// The `take` functions move a region out of its op, so call them only once
  /// for each region.
  Function takeRegion(unsigned position);
  /// The op itself, if it is element-wise.
  Mapping takeMapping();
  /// The map that is fused into a port, if any. After `takeConsumer` gives one,
  /// `replaceWith` replaces that map's results in place of the op's.
  std::optional<Mapping> takeProducer(std::string_view port);
  std::optional<Mapping> takeConsumer(std::string_view port);

  void replaceWith(const std::vector<AnyArray> &results);

private:
  mlir::Operation *op, *consumer = nullptr;
  Target target;
};

} // namespace vyre::dsl

#endif // VYRE_BUILDER_EXPANSION_H
