//===- Status.h - Errors as values ------------------------------*- C++ -*-===//

#ifndef VYRE_CXX_STATUS_H
#define VYRE_CXX_STATUS_H

#include "vyre/runtime.h"

#include <cassert>
#include <optional>
#include <string>
#include <utility>

namespace vyre::runtime {

/// Success, or a failure and its cause.
class [[nodiscard]] Status {
public:
  Status() = default;
  Status(VyreStatus code, std::string message)
      : code(code), message(std::move(message)) {}

  bool ok() const { return code == VYRE_OK; }
  VyreStatus getCode() const { return code; }
  const std::string &getMessage() const { return message; }

private:
  VyreStatus code = VYRE_OK;
  std::string message;
};

/// A value, or the failure that kept it from being made.
template <typename T>
class [[nodiscard]] StatusOr {
public:
  StatusOr(T value) : value(std::move(value)) {}
  StatusOr(Status failure) : status(std::move(failure)) {
    assert(!status.ok() && "success needs a value");
  }

  bool ok() const { return status.ok(); }
  const Status &getStatus() const { return status; }

  T &operator*() {
    assert(ok() && "no value");
    return *value;
  }
  T *operator->() { return &**this; }

private:
  std::optional<T> value;
  Status status;
};

} // namespace vyre::runtime

#endif // VYRE_CXX_STATUS_H
