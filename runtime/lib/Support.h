//===- Support.h - Errors, deadlines and pointer lists ----------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_SUPPORT_H
#define VYRE_RUNTIME_LIB_SUPPORT_H

#include "vyre/cxx/Status.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <list>
#include <span>
#include <sstream>
#include <vector>

namespace vyre::rt {

using runtime::Status;
using runtime::StatusOr;

template <typename... Parts>
std::string concat(const Parts &...parts) {
  std::ostringstream os;
  os.imbue(std::locale::classic());
  (os << ... << parts);
  return os.str();
}

template <typename... Parts>
Status fail(VyreStatus code, const Parts &...parts) {
  return Status(code, concat(parts...));
}

/// Returns from the enclosing function if `expression`, a Status, failed.
#define VYRE_TRY(expression)                                                   \
  do {                                                                         \
    if (::vyre::rt::Status tried = (expression); !tried.ok())                  \
      return tried;                                                            \
  } while (false)

#define VYRE_JOIN_IMPL(a, b) a##b
#define VYRE_JOIN(a, b) VYRE_JOIN_IMPL(a, b)

/// Moves the value of `expression`, a StatusOr, to `target`, or returns.
#define VYRE_ASSIGN(target, expression)                                        \
  auto VYRE_JOIN(tried, __LINE__) = (expression);                              \
  if (!VYRE_JOIN(tried, __LINE__).ok())                                        \
    return VYRE_JOIN(tried, __LINE__).getStatus();                             \
  target = std::move(*VYRE_JOIN(tried, __LINE__))

/// Calls a function at the end of a scope, unless it is dismissed.
template <typename Function>
class ScopeExit {
public:
  explicit ScopeExit(Function function) : function(std::move(function)) {}
  ScopeExit(const ScopeExit &) = delete;
  ~ScopeExit() {
    if (function)
      (*function)();
  }
  void dismiss() { function.reset(); }

private:
  std::optional<Function> function;
};

/// The time by which a run or a transfer must end.
class Deadline {
public:
  /// The cap, some 30 years, keeps the clock's arithmetic from overflowing.
  explicit Deadline(double seconds)
      : seconds(seconds),
        end(Clock::now() + std::chrono::nanoseconds(static_cast<int64_t>(
                               std::min(seconds, 1e9) * 1e9))) {}

  uint64_t getNanosecondsLeft() const {
    std::chrono::nanoseconds left = end - Clock::now();
    return std::max<int64_t>(left.count(), 0);
  }
  Status check() const { return getNanosecondsLeft() ? Status() : expired(); }
  Status expired() const {
    return fail(VYRE_TIMED_OUT, "timed out after ", seconds, " s");
  }

private:
  using Clock = std::chrono::steady_clock;
  double seconds;
  Clock::time_point end;
};

/// Owns structs and an array of pointers to them, which is how the C API lists
/// structs that may grow.
template <typename T>
class PointerList {
public:
  PointerList() = default;
  PointerList(PointerList &&) = default;
  PointerList &operator=(PointerList &&) = default;

  T &append(const T &item) {
    pointers.push_back(&items.emplace_back(item));
    return items.back();
  }
  size_t size() const { return pointers.size(); }
  const T *const *data() const { return pointers.data(); }

private:
  std::list<T> items;
  std::vector<const T *> pointers;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_SUPPORT_H
