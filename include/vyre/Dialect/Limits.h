//===- Limits.h - What no kernel may exceed ---------------------*- C++ -*-===//

#ifndef VYRE_DIALECT_LIMITS_H
#define VYRE_DIALECT_LIMITS_H

#include <cstddef>
#include <cstdint>

namespace vyre {

constexpr uint64_t maxNesting = 256;
constexpr uint64_t maxCallDepth = 64;
constexpr uint64_t maxInlinedOps = 1'000'000;
/// The lowering gives each scalar of a struct a value of its own.
constexpr uint32_t maxStructBytes = 4096;
/// And each lane of a vector.
constexpr uint64_t maxVectorLanes = 1024;
/// The elements of one `vyre.load` or `vyre.store`.
constexpr size_t maxRunLength = 64;
/// All that Vulkan promises along z.
constexpr int32_t maxWorkgroupDepth = 64;

} // namespace vyre

#endif // VYRE_DIALECT_LIMITS_H
