//===- Errors.h - Errors in the tools that use a device ---------*- C++ -*-===//

#ifndef VYRE_TOOLS_SUPPORT_ERRORS_H
#define VYRE_TOOLS_SUPPORT_ERRORS_H

#include "vyre/cxx/Status.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace vyre::tools {

inline llvm::Error makeError(const llvm::Twine &message) {
  return llvm::createStringError(message);
}

/// Converts the runtime's errors to LLVM's.
inline llvm::Error check(const runtime::Status &status) {
  return status.ok() ? llvm::Error::success() : makeError(status.getMessage());
}
template <typename T>
llvm::Expected<T> check(runtime::StatusOr<T> value) {
  if (!value.ok())
    return check(value.getStatus());
  return std::move(*value);
}

/// Starts the message of `error`, unless it is success, with `context: `.
llvm::Error addContext(const llvm::Twine &context, llvm::Error error);

/// Says that there is no `kind` called `name`, and offers the nearest of
/// `known` or, if none is near and they are few, all of them.
llvm::Error makeUnknownNameError(const llvm::Twine &kind, llvm::StringRef name,
                                 llvm::ArrayRef<llvm::StringRef> known);

/// Prints `error` and ends the process with status 1.
[[noreturn]] void exitWithError(llvm::StringRef tool, llvm::Error error);

} // namespace vyre::tools

#endif // VYRE_TOOLS_SUPPORT_ERRORS_H
