//===- Format.h - What the compiler and the runtime agree on ----*- C++ -*-===//
//
// The constants of the bundle format and of the kernel ABI, which
// docs/kernel-abi.md describes.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_SCHEMA_FORMAT_H
#define VYRE_RUNTIME_SCHEMA_FORMAT_H

#include <cstdint>
#include <span>

namespace vyre::format {

constexpr uint32_t bundleVersion = 1;
/// Each version only adds to the one before, so a runtime takes earlier ones.
constexpr uint32_t abiVersion = 2;

/// A kernel with full subgroups may count on this many lanes.
constexpr uint32_t minFullSubgroupSize = 4;

/// A binding's range is a multiple of this, and never empty.
constexpr uint32_t bufferPadding = 16;
constexpr uint32_t maxUniformBytes = 16384;
constexpr uint64_t maxBufferBytes = UINT32_MAX;

/// A scalar parameter named `X.base` tells a kernel where host code's memref
/// `X` lies in the nearest buffer before it. The runtime gives it its value.
constexpr const char *baseSuffix = ".base";
/// The entry `K.aliased` stands in for `K` when the memrefs overlap.
constexpr const char *aliasedSuffix = ".aliased";

/// In a shape, a size that may differ between runs. The scalar `X.sizeN` gives
/// that of axis N of the parameter `X`, and the result `X.sizes` has those of
/// the result `X`, in order. It is absent if there is one, and the length tells
/// it.
constexpr int64_t dynamicSize = -1;
constexpr const char *sizeSuffix = ".size", *sizesSuffix = ".sizes";

/// 64-bit FNV-1a.
constexpr uint64_t checksum(std::span<const uint8_t> bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (uint8_t byte : bytes)
    hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

} // namespace vyre::format

#endif // VYRE_RUNTIME_SCHEMA_FORMAT_H
