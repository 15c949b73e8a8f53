//===- Errors.h - Making and wording errors ---------------------*- C++ -*-===//

#ifndef VYRE_ENGINE_ERRORS_H
#define VYRE_ENGINE_ERRORS_H

#include "vyre/cxx/Status.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace vyre::engine {

inline llvm::Error makeError(const llvm::Twine &message) {
  return llvm::createStringError(message);
}

/// An error of the runtime, with its code.
class RuntimeError : public llvm::ErrorInfo<RuntimeError, llvm::StringError> {
public:
  explicit RuntimeError(const runtime::Status &status)
      : ErrorInfo(status.getMessage(), llvm::inconvertibleErrorCode()),
        code(status.getCode()) {}

  static char ID; // NOLINT: LLVM's name
  VyreStatus code;
};

/// Converts the runtime's errors to LLVM's.
inline llvm::Error check(const runtime::Status &status) {
  return status.ok() ? llvm::Error::success()
                     : llvm::make_error<RuntimeError>(status);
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

} // namespace vyre::engine

#endif // VYRE_ENGINE_ERRORS_H
