//===- Options.h - The command line -----------------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_OPTIONS_H
#define VYRE_TOOLS_VYRE_RUN_OPTIONS_H

#include "vyre/Engine/Engine.h"

#include <map>

namespace vyre::tools {

/// The NAME=VALUE pairs given to one option.
using Assignments = std::map<std::string, std::string, std::less<>>;

/// `Hex` is only for patterns.
enum class Format { Raw, Npy, Text, Hex };

/// sha256sum's options for `--check`.
struct CheckOptions {
  bool ignoresMissing = false;
  bool isQuiet = false;
  /// `--status`.
  bool isSilent = false;
  bool isStrict = false;
  bool warns = false;
};

/// What a search prints, when it stands in for grep.
enum class Search { Lines, Count };

struct Options {
  /// What --format says of the file for an input or a pattern.
  std::optional<Format> getFormat(llvm::StringRef name) const;
  size_t countInputFiles() const;
  /// Whether `paths` are each hashed, or are lists to check.
  bool hashesFiles() const { return check || paths.size() > 1; }

  /// The module or bundle. Empty if there is an `op`.
  std::string path;
  /// The bare paths that go with an `op`. `requestOp` gives `-` for none.
  std::vector<std::string> paths;
  std::optional<CheckOptions> check;
  std::optional<Search> search;
  std::string entry;
  std::string op;
  Assignments inputs, outputs, params, sizes;
  /// By name. The one under the empty name is for any other file.
  std::map<std::string, Format, std::less<>> formats;
  /// The op's input that is the bare path or standard input, if any.
  std::string bareInput;
  std::optional<vyre::engine::Grid> grid;
  vyre::engine::EngineOptions engine;
  /// For host code.
  std::vector<std::string> libraries;
  bool exactFloats = false;
  bool profile = false;
  bool listDevices = false;
  bool listOps = false;
  bool describeOp = false;
};

llvm::Expected<Options> parseOptions(int argc, char **argv);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_OPTIONS_H
