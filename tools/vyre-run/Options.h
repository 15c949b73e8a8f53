//===- Options.h - The command line -----------------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_OPTIONS_H
#define VYRE_TOOLS_VYRE_RUN_OPTIONS_H

#include "Npy.h"
#include "vyre/Interpreter/Options.h"
#include "vyre/Pipelines/Options.h"
#include "llvm/Support/Error.h"

#include <array>
#include <map>

namespace vyre::tools {

/// The NAME=VALUE pairs given to one option.
using Assignments = std::map<std::string, std::string, std::less<>>;

struct Options {
  /// Whether the input is read as an array, and not as a file's own bytes.
  bool isNpyInput(const std::string &name) const {
    return name != rawInput && isNpyPath(inputs.at(name));
  }
  bool wantsInterpreter() const { return device == "interpreter"; }

  /// The module or bundle, or with `op` the first input.
  std::string path;
  std::string entry;
  std::string op;
  Assignments inputs, outputs, params, sizes;
  /// The input that is a file's own bytes, even if it is named `.npy`.
  std::string rawInput;
  std::optional<std::array<uint64_t, 3>> grid;
  std::string device;
  std::string target;
  /// For host code.
  std::vector<std::string> libraries;
  PipelineOptions pipeline;
  /// Its subgroup size and its time-out are still the defaults.
  interpreter::Options interpreter;
  std::optional<uint32_t> subgroupSize;
  /// 0 for the runtime's default.
  double timeoutSeconds = 0;
  /// The bytes of a stream that one run takes.
  uint64_t pieceSize = 0;
  bool profile = false;
  bool listDevices = false;
  bool listOps = false;
  bool describeOp = false;
};

llvm::Expected<Options> parseOptions(int argc, char **argv);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_OPTIONS_H
