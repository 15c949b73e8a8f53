//===- KernelLayout.h - A kernel's bindings and push constants --*- C++ -*-===//
//
// The one place that works these out, for the compiler and for the runtime.
// docs/kernel-abi.md describes the result.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_SCHEMA_KERNELLAYOUT_H
#define VYRE_RUNTIME_SCHEMA_KERNELLAYOUT_H

#include <cstdint>
#include <optional>

namespace vyre::format {

/// All that the layout depends on.
struct ParameterCounts {
  uint32_t storageBuffers = 0;
  uint32_t uniformBuffers = 0;
  /// Of all the scalar parameters together.
  uint32_t scalarWords = 0;
  bool checksLoops = false;
};

/// Buffer parameter `i` has binding `i`. The push constants are 32-bit words.
struct KernelLayout {
  /// Three words each.
  static constexpr uint32_t baseWorkgroupWord = 0, gridSizeWord = 3;
  /// The length of buffer parameter `i` is `i` words after this.
  static constexpr uint32_t firstLengthWord = 6;
  /// The scalars follow one another in the order of the parameters.
  uint32_t firstScalarWord;
  uint32_t numWords;

  /// With the fault flag among the storage buffers.
  uint32_t numStorageBuffers, numUniformBuffers;

  /// What a kernel that checks its loops adds to its parameters.
  struct LoopCheck {
    uint32_t faultBinding;
    /// It holds `loopProbeTrips`.
    uint32_t probeWord;
  };
  std::optional<LoopCheck> loopCheck;

  constexpr uint32_t getNumBindings() const {
    return numStorageBuffers + numUniformBuffers;
  }
  constexpr uint32_t getPushConstantBytes() const {
    return numWords * sizeof(uint32_t);
  }
};

constexpr uint32_t loopProbeTrips = 2;

constexpr KernelLayout layOutKernel(ParameterCounts counts) {
  uint32_t numBuffers = counts.storageBuffers + counts.uniformBuffers;
  uint32_t firstScalar = KernelLayout::firstLengthWord + numBuffers;
  KernelLayout layout{firstScalar, firstScalar + counts.scalarWords,
                      counts.storageBuffers, counts.uniformBuffers,
                      std::nullopt};
  if (counts.checksLoops) {
    layout.loopCheck = KernelLayout::LoopCheck{numBuffers, layout.numWords++};
    ++layout.numStorageBuffers;
  }
  return layout;
}

} // namespace vyre::format

#endif // VYRE_RUNTIME_SCHEMA_KERNELLAYOUT_H
