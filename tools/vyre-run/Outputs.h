//===- Outputs.h - From a finished call to files and text -------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_OUTPUTS_H
#define VYRE_TOOLS_VYRE_RUN_OUTPUTS_H

#include "Arguments.h"
#include "support/Files.h"

namespace vyre::tools {

/// A state parameter or a result, back on the host.
struct Output {
  llvm::StringRef name;
  const VyreType *type;
  /// Null for a state parameter.
  const VyreResult *result;
  std::string bytes;
  /// If set, it has the bytes.
  std::shared_ptr<Spool> spool = nullptr;

  bool isStatus() const {
    return result && (result->statusOf || name == "status");
  }
  bool isDigest() const { return result && name == "hash"; }
  /// Word `index` of a status, or 0 if it is too short.
  uint32_t getWord(size_t index) const;
  /// It saturates.
  void setDetail(uint64_t detail);
  bool isFailure() const { return isStatus() && getWord(0); }
};

/// `contents` are those of each state, and then of each result.
std::vector<Output> nameOutputs(const VyreEntry &entry,
                                std::vector<std::string> contents);

/// Writes the outputs that `options` name, and prints the rest. A hash op had
/// `numMessages`.
llvm::Error writeOutputs(std::vector<Output> outputs, const Options &options,
                         uint64_t numMessages);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_OUTPUTS_H
