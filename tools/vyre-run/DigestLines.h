//===- DigestLines.h - The lines that sha256sum writes ----------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_DIGESTLINES_H
#define VYRE_TOOLS_VYRE_RUN_DIGESTLINES_H

#include "vyre/Dialect/LibraryOpInfo.h"
#include "llvm/ADT/StringRef.h"

namespace vyre::tools {

/// A line of a list of digests.
struct ListedFile {
  std::string path;
  /// In lower case.
  std::string digestText;
};

/// A hash's lines: as sha256sum has them if the digest is bytes, and as xxhsum
/// has them if it is a number. No line here has a line end.
class DigestLines {
public:
  explicit DigestLines(const LibraryOpInfo &hash);

  /// In hexadecimal.
  std::string spell(llvm::StringRef digest) const;
  std::string print(llvm::StringRef digest, llvm::StringRef path) const;
  /// What a check says of a file.
  static std::string printVerdict(llvm::StringRef path,
                                  llvm::StringRef verdict);

  /// Gives nothing for a line that is not properly formatted.
  std::optional<ListedFile> parse(llvm::StringRef line, size_t numDigits);
  /// The hash's name in BSD's format, such as `SHA256`.
  llvm::StringRef getTag() const { return tag; }

private:
  bool splitUntagged(llvm::StringRef rest, llvm::StringRef &name);

  bool isNumber;
  std::string tag;
  /// Whether a name has the mark of text or binary, ` ` or `*`, before it. The
  /// first line decides, so that no later name loses such a character.
  std::optional<bool> hasMarks;
};

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_DIGESTLINES_H
