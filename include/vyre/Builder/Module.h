//===- Module.h - A module of kernels and programs --------------*- C++ -*-===//

#ifndef VYRE_BUILDER_MODULE_H
#define VYRE_BUILDER_MODULE_H

#include "vyre/Builder/Program.h"

#include <memory>

namespace mlir {
class DialectRegistry;
class Operation;
} // namespace mlir

namespace vyre::dsl {

namespace detail {
/// Appends, for each scalar of a `T`, whether it is a signed integer.
template <Data T>
void appendSigns(std::vector<bool> &signs) {
  if constexpr (requires { typename T::Fields; })
    [&]<typename... Fields>(std::tuple<Fields...> *) {
      (appendSigns<Fields>(signs), ...);
    }(typename T::Fields());
  else if constexpr (requires { typename T::value_type; })
    signs.resize(signs.size() + sizeof(T) / sizeof(typename T::value_type),
                 isSignedInteger<typename T::value_type>);
  else
    signs.push_back(isSignedInteger<T>);
}

template <Data T>
std::vector<bool> getSigns() {
  std::vector<bool> signs;
  appendSigns<T>(signs);
  return signs;
}
} // namespace detail

/// A whole program, whose parameters and results are declared as it is built.
/// Its signature states which of their integers are signed.
class EntryProgram : public Program {
public:
  template <Data T>
  Array<T> input(std::string_view name) {
    return Array<T>(
        addParameter(name, Type::buffer(T::getType()), detail::getSigns<T>()));
  }
  template <Data T>
  T scalar(std::string_view name) {
    return T::fromValue(
        addParameter(name, T::getType(), detail::getSigns<T>()));
  }
  /// Declares a state and gives it to `update`, which leaves its next value.
  template <Data T>
  void state(std::string_view name,
             const std::function<void(Array<T> &)> &update) {
    size_t position = states.size();
    Array<T> array(
        addState(name, Type::buffer(T::getType()), detail::getSigns<T>()));
    update(array);
    states[position] = array.toValue();
  }
  /// Returns the buffer as it is now.
  template <Data T>
  void output(std::string_view name, const Array<T> &array) {
    addResult(name, array.toValue(), detail::getSigns<T>());
  }
  void output(std::string_view name, const AnyArray &array) {
    addResult(name, array.toValue(), {array.toValue().isSigned});
  }

private:
  friend class Module;
  explicit EntryProgram(mlir::Operation *op) : op(op) {}

  Value addParameter(std::string_view name, Type type,
                     const std::vector<bool> &signs);
  Value addState(std::string_view name, Type type,
                 const std::vector<bool> &signs);
  void addResult(std::string_view name, Value buffer,
                 const std::vector<bool> &signs);

  mlir::Operation *op;
  std::vector<Value> results, states;
};

/// Owns an MLIR context and a module. Modules on different threads are
/// independent.
class Module {
public:
  /// Pass `registerVyreStdlib` to let programs call library ops.
  explicit Module(void (*registerLibrary)(mlir::DialectRegistry &) = nullptr);
  ~Module();

  /// Adds a kernel that can be run alone, or be dispatched by any program.
  template <typename Body>
  auto kernel(const KernelOptions &options, Body body,
              Where where = Where::current()) {
    decltype(detail::defineKernel(options, std::function(body))) kernel;
    build(where,
          [&] { kernel = detail::defineKernel(options, std::function(body)); });
    return kernel;
  }

  void program(std::string_view name,
               const std::function<void(EntryProgram &)> &body,
               Where where = Where::current());

  /// The module as MLIR text, for vyre::Compiler or the tools. If it is not
  /// valid, gives nothing and sets `errors`.
  std::optional<std::string> print(std::string &errors,
                                   bool withLocations = true);

private:
  void build(Where where, const emit::Body &body);

  struct Impl;
  std::unique_ptr<Impl> impl;
};

} // namespace vyre::dsl

#endif // VYRE_BUILDER_MODULE_H
