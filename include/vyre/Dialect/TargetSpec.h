//===- TargetSpec.h - Targets as text ---------------------------*- C++ -*-===//

#ifndef VYRE_DIALECT_TARGETSPEC_H
#define VYRE_DIALECT_TARGETSPEC_H

#include "vyre/Dialect/Target.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace vyre {

/// Parses a target's name with any changes to it, such as
/// `portable+int64+max_invocations=1024` or `desktop-int8`.
llvm::Expected<Target> parseTarget(llvm::StringRef spec);

/// Spells a target so that `parseTarget` gives it back.
std::string printTarget(const Target &target);

/// The features that both targets have, and the lesser of their limits.
Target intersectTargets(Target first, const Target &second);

} // namespace vyre

#endif // VYRE_DIALECT_TARGETSPEC_H
