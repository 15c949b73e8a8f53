//===- Outputs.h - From a finished call to files and text -------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_OUTPUTS_H
#define VYRE_TOOLS_VYRE_RUN_OUTPUTS_H

#include "Arguments.h"

namespace vyre::tools {

/// A state parameter or a result, back on the host.
struct Output {
  llvm::StringRef name;
  const VyreType *type;
  /// Null for a state parameter.
  const VyreResult *result;
  std::string bytes;

  bool isStatus() const {
    return result && (result->statusOf || name == "status");
  }
  bool isDigest() const { return result && name == "hash"; }
  /// Word `index` of a status, or 0 if it is too short.
  uint32_t getWord(size_t index) const;
  bool isFailure() const { return isStatus() && getWord(0); }
};

/// `contents` are those of each state, and then of each result.
std::vector<Output> nameOutputs(const VyreEntry &entry,
                                std::vector<std::string> contents);

/// Writes the outputs that `options` name, and prints the rest.
llvm::Error writeOutputs(std::vector<Output> outputs, const Options &options);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_OUTPUTS_H
