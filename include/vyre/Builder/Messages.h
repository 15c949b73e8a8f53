//===- Messages.h - Printing and asserting in kernels -----------*- C++ -*-===//

#ifndef VYRE_BUILDER_MESSAGES_H
#define VYRE_BUILDER_MESSAGES_H

#include "vyre/Builder/Memory.h"

namespace vyre::dsl {

namespace emit {
void print(std::string_view format, std::span<const Value> scalars);
} // namespace emit

/// A format, and the line that uses it.
struct PrintFormat {
  template <std::convertible_to<std::string_view> Text>
  PrintFormat(const Text &text, Where where = Where::current())
      : text(text), where(where) {}

  std::string_view text;
  Where where;
};

/// Prints scalars, variables or elements as C's printf does, once for each
/// invocation that gets here.
template <typename... Ts>
void Print(PrintFormat format, Ts &&...scalars) {
  [[maybe_unused]] auto read = []<typename T>(T &&scalar) {
    if constexpr (Place<T>)
      return std::forward<T>(scalar).get().toValue();
    else
      return scalar.toValue();
  };
  std::array<Value, sizeof...(Ts)> values = {
      read(std::forward<Ts>(scalars))...};
  emit::at(format.where);
  emit::print(format.text, values);
}

/// Fails the run with `message` if the condition is false in any invocation.
void Assert(Located<Bool> condition, std::string_view message);

} // namespace vyre::dsl

#endif // VYRE_BUILDER_MESSAGES_H
