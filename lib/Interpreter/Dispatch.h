//===- Dispatch.h - Runs a kernel over a grid -------------------*- C++ -*-===//

#ifndef VYRE_LIB_INTERPRETER_DISPATCH_H
#define VYRE_LIB_INTERPRETER_DISPATCH_H

#include "Code.h"
#include "Memory.h"
#include "Races.h"
#include "vyre/Interpreter/Interpreter.h"

#include <chrono>
#include <random>
#include <unordered_map>

namespace vyre::interpreter {

/// What lasts from one dispatch to the next.
struct Machine {
  explicit Machine(const Options &options)
      : options(options), generator(options.seed) {}

  /// A random number below `bound`. The standard's distributions are not used,
  /// since their results differ between C++ libraries.
  uint64_t getRandom(uint64_t bound) { return generator() % bound; }
  /// Fails at `loc` once the run's time is up.
  mlir::LogicalResult checkDeadline(mlir::Location loc) const;

  const Options &options;
  std::mt19937_64 generator;
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
  uint64_t numOps = 0;
  /// The accesses that were reported to be out of bounds.
  llvm::DenseSet<mlir::Location> strays;
};

/// A buffer or an array, as a kernel sees it.
struct View {
  Buffer buffer;
  /// If set, each invocation has `buffer.length` elements of its own.
  bool isPrivate = false;
  /// The race checker's record. Only memory that several invocations can write
  /// has one.
  std::optional<History> history = std::nullopt;
  /// For stale loads: what each word held before its first atomic update, and
  /// before its latest.
  std::unordered_map<uint32_t, std::array<uint32_t, 2>> formerWords = {};
};

/// What the workgroups of a dispatch share.
struct Dispatch {
  Machine &machine;
  const Code &code;
  llvm::ArrayRef<uint64_t> scalars;
  Grid grid;
  /// A view of each of the code's memories; none for those of which each
  /// workgroup has its own.
  std::vector<std::optional<View>> views = {};
};

/// Runs `code`, which writes to its `read_write` buffers in place. An error
/// about the arguments is reported at `loc`.
mlir::LogicalResult dispatch(Machine &machine, const Code &code,
                             llvm::ArrayRef<Buffer> buffers,
                             llvm::ArrayRef<uint64_t> scalars, const Grid &grid,
                             mlir::Location loc);

} // namespace vyre::interpreter

#endif // VYRE_LIB_INTERPRETER_DISPATCH_H
