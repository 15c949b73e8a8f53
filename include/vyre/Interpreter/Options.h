//===- Options.h - How the interpreter runs a module ------------*- C++ -*-===//

#ifndef VYRE_INTERPRETER_OPTIONS_H
#define VYRE_INTERPRETER_OPTIONS_H

#include <cstdint>

namespace vyre::interpreter {

constexpr uint32_t maxSubgroupSize = 128;
constexpr uint32_t maxInvocations = 1024;
constexpr uint64_t maxBufferBytes = 128 << 20;

struct Options {
  /// A power of two.
  uint32_t subgroupSize = 32;
  /// Picks the order of workgroups, of subgroups, and of the lanes of an
  /// atomic op. The same seed gives the same run.
  uint64_t seed = 0;
  /// For each workgroup. A step is about one op in one subgroup.
  uint64_t maxSteps = 100'000'000;
  double timeoutSeconds = 300;
  /// Warn, once for each op, of an access out of bounds.
  bool reportOutOfBounds = false;
};

} // namespace vyre::interpreter

#endif // VYRE_INTERPRETER_OPTIONS_H
