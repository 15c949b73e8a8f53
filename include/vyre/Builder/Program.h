//===- Program.h - The host side --------------------------------*- C++ -*-===//

#ifndef VYRE_BUILDER_PROGRAM_H
#define VYRE_BUILDER_PROGRAM_H

#include "vyre/Builder/Kernel.h"

#include <map>
#include <optional>

namespace vyre::dsl {

/// A buffer in a program, of any element type. After a dispatch writes to it,
/// this object refers to the new contents, while a copy of the object made
/// before still refers to the old.
class AnyArray {
public:
  explicit AnyArray(Value value) : value(value) {}

  AnyArray(const AnyArray &other) : value(other.value) {}
  AnyArray &operator=(const AnyArray &other) {
    update(other.value);
    value.isSigned = other.value.isSigned;
    return *this;
  }

  Value toValue() const { return value; }
  Type getElementType() const { return value.getType().getElementType(); }

  /// The number of elements that there is room for. The host knows this, while
  /// the length may be known only on the device.
  U64 capacity() const;

  /// Gives the buffer the length that the one word of `length` holds.
  void setLength(const AnyArray &length);

  /// In the body of a `launch`, the kernel's parameter for this buffer. If a
  /// kernel calls both for one buffer, `readAny` sees the contents from before
  /// the dispatch.
  Value readAny() const { return emit::capture(value); }
  Value writeAny();

private:
  friend class Program;

  /// Called when an op gives the buffer a new value.
  void update(Value next);

  Value value;
  const void *region = emit::getRegion();
};

template <Data T>
struct Array : AnyArray {
  explicit Array(Value value) : AnyArray({value.impl, isSignedInteger<T>}) {}
  explicit Array(const AnyArray &array) : Array(array.toValue()) {}

  Input<T> read() const { return Input<T>(readAny()); }
  Buffer<T> write() { return Buffer<T>(writeAny()); }
};

/// In the body of a `launch`, the kernel's parameter for a program's scalar.
template <typename T>
Scalar<T> capture(const Scalar<T> &outer) {
  return Scalar<T>::fromValue(emit::capture(outer.toValue()));
}

/// In the body of a `launch`, the least length of some buffers.
inline U32 readShortestLength(std::span<const AnyArray> buffers) {
  U32 least = UINT32_MAX;
  for (const AnyArray &buffer : buffers)
    least = min(least, lengthOf(buffer.readAny()));
  return least;
}

/// How many workgroups to dispatch.
struct Grid {
  template <std::convertible_to<U64>... Extents>
    requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= 3)
  Grid(Extents... sizes) : extents{U64(sizes).toValue()...} {}

  /// Dispatches along x no more workgroups than the one word of `words` says.
  /// The device reads that word, with no round trip to the host.
  Grid limitedTo(const Array<U32> &words) && {
    count = words.toValue();
    return std::move(*this);
  }

  std::vector<Value> extents;
  Value count;
};

/// A kernel of any signature.
struct AnyKernel {
  void *impl;
};

template <typename... Parameters>
struct KernelRef : AnyKernel {};

/// Builds a kernel whose parameters' types are known only at run time.
AnyKernel
defineKernel(const KernelOptions &options, std::span<const Type> parameters,
             const std::function<void(Kernel &, std::span<const Value>)> &body);

namespace detail {
/// How a kernel's parameter is declared, received and passed.
template <typename T>
struct Parameter {
  using Argument = T;
  static Type getType() { return T::getType(); }
  static T receive(Value value) { return T::fromValue(value); }
};

template <typename M>
  requires requires { M::access; }
struct Parameter<M> {
  using Element = typename M::ElementType;
  using Argument = std::conditional_t<M::access == Access::ReadWrite,
                                      Array<Element> &, const Array<Element> &>;
  static Type getType() { return Type::buffer(Element::getType(), M::access); }
  static M receive(Value value) { return M(value); }
};

template <typename... Ps>
KernelRef<Ps...>
defineKernel(const KernelOptions &options,
             const std::function<void(Kernel &, Ps...)> &body) {
  std::vector<Type> types = {Parameter<Ps>::getType()...};
  return {dsl::defineKernel(options, types,
                            [&](Kernel &k, std::span<const Value> values) {
                              [&]<size_t... Is>(std::index_sequence<Is...>) {
                                body(k, Parameter<Ps>::receive(values[Is])...);
                              }(std::index_sequence_for<Ps...>());
                            })};
}
} // namespace detail

struct RepeatOptions {
  /// The buffers that the body updates.
  std::vector<std::reference_wrapper<AnyArray>> carry;
  /// A flag, which must also be in `carry`. The repeat ends after a batch of
  /// trips that leaves the flag's first word 0.
  const Array<U32> *whileSet = nullptr;
  /// The trips in one submission, or 0 for the default.
  uint32_t batch = 0;
};

/// Appends to a program, or to a library op's expansion.
class Program {
public:
  /// Builds a kernel for this program from a function that takes a `Kernel &`
  /// and then the parameters: scalars, Input, Uniform and Buffer.
  auto kernel(const KernelOptions &options, auto body,
              Where where = Where::current()) {
    emit::at(where);
    return detail::defineKernel(options, std::function(body));
  }

  template <typename... Ps>
  void dispatch(KernelRef<Ps...> kernel, const Grid &grid,
                typename detail::Parameter<Ps>::Argument... arguments) {
    std::vector<AnyArray *> written;
    auto note = [&]<typename Argument>(Argument &argument) {
      if constexpr (std::derived_from<Argument, AnyArray> &&
                    !std::is_const_v<Argument>)
        written.push_back(&argument);
    };
    (note(arguments), ...);
    dispatchAny(kernel, grid, {arguments.toValue()...}, written);
  }

  /// Builds a kernel and dispatches it. Its parameters are whatever `body`
  /// reads, writes and captures of the program's.
  void launch(const KernelOptions &options, const Grid &grid,
              const std::function<void(Kernel &)> &body,
              Where where = Where::current());

  /// Launches an invocation for each index below `count`, and for the few more
  /// that fill a workgroup.
  void launchEach(std::string_view name, U64 count,
                  const std::function<void(Kernel &, U32 index)> &body,
                  Where where = Where::current());

  /// `written` lists the arguments for the kernel's writable parameters.
  void dispatchAny(AnyKernel kernel, const Grid &grid,
                   const std::vector<Value> &arguments,
                   std::span<AnyArray *const> written);

  template <Data T>
  Array<T> alloc(U64 capacity) {
    return Array<T>(
        allocAny(T::getType(), capacity, /*isZeroed=*/true).toValue());
  }
  template <Data T>
  Array<T> alloc(U64 capacity, Uninit) {
    return Array<T>(
        allocAny(T::getType(), capacity, /*isZeroed=*/false).toValue());
  }
  template <Data T>
  Array<T> allocLike(const AnyArray &model, Uninit) {
    return Array<T>(allocLike(T::getType(), {&model, 1}, /*isZeroed=*/false));
  }
  template <Data T>
  Array<T> filled(U64 capacity, typename T::Host value) {
    Array<T> array = alloc<T>(capacity, uninit);
    launchEach("fill", capacity,
               [&](Kernel &, U32 i) { array.write()[i] = T(value); });
    return array;
  }
  /// A buffer of constants, from a contiguous range of C++ numbers.
  template <std::ranges::contiguous_range Range,
            typename T = Scalar<std::ranges::range_value_t<Range>>>
  Array<T> embed(const Range &values) {
    return Array<T>(embedAny(T::getType(), std::as_bytes(std::span(values))));
  }
  AnyArray embedAny(Type element, std::span<const std::byte> bytes);
  AnyArray allocAny(Type element, U64 capacity, bool isZeroed);
  /// A buffer as long as the shortest of `models`.
  AnyArray allocLike(Type element, std::span<const AnyArray> models,
                     bool isZeroed);

  /// Runs `body` up to `count` times, and gives it the trip's number.
  void repeat(U64 count, const RepeatOptions &options,
              const std::function<void(U64)> &body);

  /// Fails the run with `message` unless `condition` holds.
  void require(Located<Bool> condition, std::string_view message);

  /// Fails the run with `message` if a kernel has left the one word of `flag`
  /// other than 0.
  void failIf(const Array<U32> &flag, std::string_view message);

  /// Runs the library op `name`, without its `vyre.` prefix, and gives its
  /// results. `operands`, `flags` and `texts`, such as patterns, go by the
  /// names of the op's ports. If the first operand holds signed integers, the
  /// op treats its data as signed.
  std::vector<AnyArray>
  call(std::string_view name, const std::map<std::string_view, Value> &operands,
       const std::vector<std::string_view> &flags = {},
       const std::map<std::string_view, std::vector<std::string>> &texts = {},
       Where where = Where::current());
};

} // namespace vyre::dsl

#endif // VYRE_BUILDER_PROGRAM_H
