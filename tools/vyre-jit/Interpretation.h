//===- Interpretation.h - Host code's launches, interpreted -----*- C++ -*-===//

#ifndef VYRE_TOOLS_JIT_INTERPRETATION_H
#define VYRE_TOOLS_JIT_INTERPRETATION_H

#include "vyre/Dialect/Target.h"
#include "vyre/Interpreter/Interpreter.h"
#include "vyre/runtime_host.h"

#include "mlir/IR/BuiltinOps.h"

namespace vyre::tools {

/// Stands in for the device of compiled host code.
class Interpretation {
public:
  Interpretation(const interpreter::Options &options, bool profiles);
  Interpretation(const Interpretation &) = delete;

  /// Imports the kernels of `module`, whose target is set, and keeps a copy of
  /// all that its host code invokes. That must be lowered afterwards.
  mlir::LogicalResult load(mlir::ModuleOp module, const Target &target);

  const VyreHostRunner &getRunner() const { return runner; }

private:
  mlir::LogicalResult run(const VyreEntry &entry, const uint64_t *grid,
                          VyreHostValue *values);

  interpreter::Options options;
  bool profiles;
  VyreHostRunner runner;
  mlir::OwningOpRef<mlir::ModuleOp> code;
  /// Of the latest run.
  std::vector<std::string> outputs;
};

} // namespace vyre::tools

#endif // VYRE_TOOLS_JIT_INTERPRETATION_H
