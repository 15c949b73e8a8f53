//===- Diagnostics.h - What is wrong with a shader --------------*- C++ -*-===//

#ifndef VYRE_LIB_WGSL_DIAGNOSTICS_H
#define VYRE_LIB_WGSL_DIAGNOSTICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <optional>
#include <string>

namespace vyre::wgsl {

using llvm::ArrayRef;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::Twine;

/// From 1. A column counts bytes.
struct Position {
  auto operator<=>(const Position &) const = default;

  uint32_t line = 1, column = 1;
};

struct Message {
  Position at;
  std::string text;
};

struct Fault {
  Message error;
  SmallVector<Message, 1> notes = {};
  /// The shader is valid, but this part cannot be imported. That matters only
  /// if an imported entry point reaches it.
  bool isRefusal = false;
};

/// What a function returns once it has reported a fault: null, or false.
struct Failure {
  template <typename T>
  operator T() const {
    return T();
  }
};

/// Keeps the first fault, since later ones are mostly its echoes.
class Diagnostics {
public:
  Failure error(Position at, const Twine &text);
  Failure refuse(Position at, const Twine &text);
  /// Adds to the fault that was just reported.
  Failure note(Position at, const Twine &text);

  std::optional<Fault> fault;

private:
  bool takesNotes = false;
};

/// "; did you mean 'x'?" if one of `known` is near `name`, or else nothing.
std::string suggest(StringRef name, ArrayRef<StringRef> known);

} // namespace vyre::wgsl

#endif // VYRE_LIB_WGSL_DIAGNOSTICS_H
