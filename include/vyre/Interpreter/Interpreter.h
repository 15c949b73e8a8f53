//===- Interpreter.h - Runs and checks the core IR --------------*- C++ -*-===//
//
// The reference for what a module means. It shares no code with the lowering,
// so each can be tested against the other.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_INTERPRETER_INTERPRETER_H
#define VYRE_INTERPRETER_INTERPRETER_H

#include "vyre/Interpreter/Options.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

#include <variant>

namespace vyre::interpreter {

/// A scalar's bits, zero-extended, or a buffer's bytes.
using Argument = std::variant<uint64_t, std::string>;

/// In workgroups.
using Grid = std::array<uint64_t, 3>;

struct Outcome {
  /// The bytes of each state or `read_write` parameter, then of each result.
  std::vector<std::string> outputs;
  /// The ops that ran, summed over the invocations.
  uint64_t numOps = 0;
};

/// Runs a `vyre.program`, or a `vyre.kernel` over `grid`, with an argument for
/// each parameter. The module must have passed `vyre-check`, and have no
/// library ops left.
///
/// The run fails with a diagnostic at the first data race, read of `uninit`
/// memory, or barrier that only some invocations reach, or at a limit.
mlir::FailureOr<Outcome> run(mlir::FunctionOpInterface entry,
                             std::vector<Argument> arguments, const Grid &grid,
                             const Options &options);

} // namespace vyre::interpreter

#endif // VYRE_INTERPRETER_INTERPRETER_H
