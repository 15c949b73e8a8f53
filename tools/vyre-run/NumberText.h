//===- NumberText.h - Lists and tables of numbers as text -------*- C++ -*-===//
//
// Numbers are separated by commas, semicolons, white space or line ends.
// Brackets are ignored, so that printed output can be read back, and so is a
// line that starts with `#`.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_TOOLS_VYRE_RUN_NUMBERTEXT_H
#define VYRE_TOOLS_VYRE_RUN_NUMBERTEXT_H

#include "Data.h"
#include "llvm/Support/Error.h"

namespace vyre::tools {

class NumberText {
public:
  /// Checks how `text`, which must outlive the result, is laid out. Errors in a
  /// file name their line.
  static llvm::Expected<NumberText> scan(llvm::StringRef text, bool isFile);

  /// The bytes of a buffer. A signless integer of `type` becomes signed if its
  /// values show that it is.
  llvm::Expected<std::string> parse(ElementType &type) const;

  /// The shape that brackets give, or else `shape`. Their lists at one depth
  /// must be equally long.
  llvm::Expected<Shape> getNesting() const;

  /// The first of u32, i32, u64, i64 and f32 that the numbers are written as.
  /// Nothing if there are none.
  std::optional<Number> number;
  /// They are integers, but might be meant for floats: one is in hexadecimal,
  /// or no type of integer holds them all.
  bool mayBeFloats = false;
  /// In numbers. It is empty unless there are several rows of several each.
  Shape shape;

private:
  NumberText(llvm::StringRef text, bool isFile) : text(text), isFile(isFile) {}

  llvm::StringRef text;
  bool isFile;
  uint64_t count = 0;
};

/// Whether a file that nothing else tells about seems to be numbers as text.
bool looksLikeNumberText(llvm::StringRef file);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_NUMBERTEXT_H
