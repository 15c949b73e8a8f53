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
  bool hasMessages = false;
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

  /// With the log and the fault flag among the storage buffers.
  uint32_t numStorageBuffers, numUniformBuffers;

  /// What a kernel that checks its loops adds to its parameters.
  struct LoopCheck {
    uint32_t faultBinding;
    /// It holds `loopProbeTrips`.
    uint32_t probeWord;
  };
  std::optional<LoopCheck> loopCheck = std::nullopt;

  /// A kernel that prints or asserts takes these as if they were its last
  /// buffer and its last scalar.
  struct Log {
    uint32_t binding;
    /// It holds the number under which the kernel logs its first message.
    uint32_t firstMessageWord;
  };
  std::optional<Log> log = std::nullopt;

  constexpr uint32_t getNumBindings() const {
    return numStorageBuffers + numUniformBuffers;
  }
  constexpr uint32_t getPushConstantBytes() const {
    return numWords * sizeof(uint32_t);
  }
};

constexpr uint32_t loopProbeTrips = 2;

/// The words at the start of the log, which the host zeroes. After them each
/// printed message has its number, and then the bits of its values.
struct LogHeader {
  /// The words after the header that messages have asked for.
  static constexpr uint32_t usedWord = 0;
  /// Two words, the low one first: the messages that did not fit.
  static constexpr uint32_t lostWord = 1;
  /// The number of the first assertion to fail, or 0.
  static constexpr uint32_t failureWord = 3;
  /// Where it failed: a workgroup's three ids, and an index in that.
  static constexpr uint32_t workgroupWord = 4, invocationWord = 7;
  static constexpr uint32_t numWords = 8;
};

constexpr KernelLayout layOutKernel(ParameterCounts counts) {
  counts.storageBuffers += counts.hasMessages;
  counts.scalarWords += counts.hasMessages;
  uint32_t numBuffers = counts.storageBuffers + counts.uniformBuffers;
  uint32_t firstScalar = KernelLayout::firstLengthWord + numBuffers;
  KernelLayout layout{firstScalar, firstScalar + counts.scalarWords,
                      counts.storageBuffers, counts.uniformBuffers};
  if (counts.hasMessages)
    layout.log = KernelLayout::Log{numBuffers - 1, layout.numWords - 1};
  if (counts.checksLoops) {
    layout.loopCheck = KernelLayout::LoopCheck{numBuffers, layout.numWords++};
    ++layout.numStorageBuffers;
  }
  return layout;
}

} // namespace vyre::format

#endif // VYRE_RUNTIME_SCHEMA_KERNELLAYOUT_H
