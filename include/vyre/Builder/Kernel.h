//===- Kernel.h - Control flow, ids and subgroups ---------------*- C++ -*-===//

#ifndef VYRE_BUILDER_KERNEL_H
#define VYRE_BUILDER_KERNEL_H

#include "vyre/Builder/Memory.h"

#include <ranges>

namespace vyre::dsl {

/// What `If` gives, so that `.Else` can follow it.
class Branch {
public:
  explicit Branch(void *op) : op(op) {}
  void Else(const emit::Body &body) && { emit::addElse(op, body); }

private:
  void *op;
};

Branch If(Located<Bool> condition, const emit::Body &body);

/// Runs until a Break or a Return.
void Loop(const emit::Body &body, Where where = Where::current());

void While(const std::function<Bool()> &condition, const emit::Body &body,
           Where where = Where::current());

/// Counts from `begin` while below `end`. It stops even if `end` is near 2^32.
void For(Index begin, U32 end, U32 step, const std::function<void(U32)> &body);
void For(Index begin, U32 end, const std::function<void(U32)> &body);

/// Each of these must be the last thing in its body.
void Break(Where where = Where::current());
void Continue(Where where = Where::current());
void Return(Where where = Where::current());

struct KernelOptions {
  std::string_view name;
  std::array<uint32_t, 3> workgroupSize = {256, 1, 1};
  /// Every subgroup has all of its lanes.
  bool fullSubgroups = false;
  /// Any that are left out are called `arg0`, `arg1` and so on.
  std::vector<std::string_view> parameterNames = {};
};

/// Asks for memory that is not zeroed.
struct Uninit {};
constexpr Uninit uninit;

/// The invocation's view of the kernel that is being built.
class Kernel {
public:
  explicit Kernel(std::array<uint32_t, 3> workgroupSize)
      : size(workgroupSize) {}

  uint32_t getWorkgroupSize(Dimension d = Dimension::X) const {
    return size[unsigned(d)];
  }
  uint32_t getNumInvocations() const { return size[0] * size[1] * size[2]; }

  U32 globalId(Dimension d = Dimension::X, Where where = Where::current()) {
    return id(Id::Global, where, d);
  }
  U32 localId(Dimension d = Dimension::X, Where where = Where::current()) {
    return id(Id::Local, where, d);
  }
  U32 workgroupId(Dimension d = Dimension::X, Where where = Where::current()) {
    return id(Id::Workgroup, where, d);
  }
  U32 numWorkgroups(Dimension d = Dimension::X,
                    Where where = Where::current()) {
    return id(Id::NumWorkgroups, where, d);
  }
  U32 localIndex(Where where = Where::current()) {
    return id(Id::LocalIndex, where);
  }
  U32 laneId(Where where = Where::current()) { return id(Id::Lane, where); }
  U32 subgroupId(Where where = Where::current()) {
    return id(Id::Subgroup, where);
  }
  U32 subgroupSize(Where where = Where::current()) {
    return id(Id::SubgroupSize, where);
  }
  U32 numSubgroups(Where where = Where::current()) {
    return id(Id::NumSubgroups, where);
  }

  /// An array that the workgroup shares.
  template <Data T>
  Buffer<T> shared(uint32_t length, Where where = Where::current()) {
    return array<T>(length, Space::Workgroup, /*isZeroed=*/true, where);
  }
  template <Data T>
  Buffer<T> shared(uint32_t length, Uninit, Where where = Where::current()) {
    return array<T>(length, Space::Workgroup, /*isZeroed=*/false, where);
  }

  /// An array that the invocation owns.
  template <Data T>
  Buffer<T> local(uint32_t length, Where where = Where::current()) {
    return array<T>(length, Space::Private, /*isZeroed=*/true, where);
  }
  template <Data T>
  Buffer<T> local(uint32_t length, Uninit, Where where = Where::current()) {
    return array<T>(length, Space::Private, /*isZeroed=*/false, where);
  }

  /// A constant array, from a contiguous range of C++ numbers.
  template <std::ranges::contiguous_range Range,
            typename T = Scalar<std::ranges::range_value_t<Range>>>
  Input<T> table(const Range &values) {
    return Input<T>(
        emit::table(T::getType(), std::as_bytes(std::span(values))));
  }

  void barrier(Ordered memory = Ordered::Both, Where where = Where::current()) {
    emit::at(where);
    emit::barrier(memory);
  }
  /// Promises that the whole workgroup has the same `x`, so that a barrier may
  /// depend on it.
  template <Data T>
  T assumeUniform(const T &x) {
    return T::fromValue(emit::assumeUniform(x.toValue()));
  }
  template <Data T>
  T assumeUniform(Element<T> &&x) {
    return assumeUniform(std::move(x).get());
  }
  void fence(Scope scope) { emit::fence(scope); }

  /// These work over the subgroup's active lanes.
  template <typename T>
  Scalar<T> subgroupReduce(Combiner combiner, Scalar<T> x) {
    return combine(Lanes::Reduce, combiner, x);
  }
  template <typename T>
  Scalar<T> subgroupInclusiveScan(Combiner combiner, Scalar<T> x) {
    return combine(Lanes::InclusiveScan, combiner, x);
  }
  template <typename T>
  Scalar<T> subgroupExclusiveScan(Combiner combiner, Scalar<T> x) {
    return combine(Lanes::ExclusiveScan, combiner, x);
  }
  template <Data T>
  T shuffle(const T &x, U32 lane) {
    return T::fromValue(emit::shuffle(x.toValue(), lane.toValue()));
  }
  U32x4 ballot(Bool x) { return U32x4::fromValue(emit::ballot(x.toValue())); }
  Bool all(Bool x) { return Bool::fromValue(emit::vote(true, x.toValue())); }
  Bool any(Bool x) { return Bool::fromValue(emit::vote(false, x.toValue())); }

private:
  using Id = emit::Id;

  static U32 id(Id which, Where where, Dimension d = Dimension::X) {
    emit::at(where);
    return U32::fromValue(emit::id(which, d));
  }
  template <Data T>
  static Buffer<T> array(uint32_t length, Space space, bool isZeroed,
                         Where where) {
    emit::at(where);
    return Buffer<T>(emit::array(T::getType(), length, space, isZeroed));
  }
  template <Data T>
  static T combine(Lanes lanes, Combiner combiner, const T &x) {
    return T::fromValue(emit::subgroup(lanes, combiner, x.toValue()));
  }

  std::array<uint32_t, 3> size;
};

} // namespace vyre::dsl

#endif // VYRE_BUILDER_KERNEL_H
