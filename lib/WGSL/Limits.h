//===- Limits.h - What no shader may exceed ---------------------*- C++ -*-===//

#ifndef VYRE_LIB_WGSL_LIMITS_H
#define VYRE_LIB_WGSL_LIMITS_H

#include <cstdint>

namespace vyre::wgsl {

constexpr uint64_t maxSourceBytes = 4 << 20;

// These bound the stages' recursion.
constexpr unsigned maxExpressionDepth = 512;
constexpr unsigned maxBlockDepth = 127;
constexpr unsigned maxTypeDepth = 32;
/// Expressions within one another, through the declarations that they name.
constexpr unsigned maxDependencyDepth = 1024;

/// Each function is passed the module's variables that it and its callees use.
constexpr uint64_t maxGlobalUses = 1 << 20;

/// As for any of vyre's buffers.
constexpr uint64_t maxTypeBytes = UINT32_MAX;
/// Of a value, as opposed to a variable.
constexpr uint64_t maxValueBytes = 1 << 16;

} // namespace vyre::wgsl

#endif // VYRE_LIB_WGSL_LIMITS_H
