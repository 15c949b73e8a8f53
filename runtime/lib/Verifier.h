//===- Verifier.h - The invariants of a bundle ------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_VERIFIER_H
#define VYRE_RUNTIME_LIB_VERIFIER_H

#include "Bundle_generated.h"
#include "Support.h"

namespace vyre::rt {

constexpr unsigned maxRepeatDepth = 256;

/// Checks all that the schema's comments promise, so that the rest of the
/// runtime may index without checking. `contents` must have passed the
/// FlatBuffers verifier.
Status verifyContents(const fb::Contents &contents);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_VERIFIER_H
