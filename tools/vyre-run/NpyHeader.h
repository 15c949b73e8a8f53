//===- NpyHeader.h - What a .npy file says of itself ------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_RUN_NPYHEADER_H
#define VYRE_TOOLS_VYRE_RUN_NPYHEADER_H

#include "Data.h"
#include "llvm/Support/Error.h"

namespace vyre::tools {

constexpr llvm::StringLiteral npyMagic = "\x93NUMPY";

struct NpyField : Field {
  /// As NumPy spells it, such as `<i4`.
  std::string getDtype() const;

  bool isBigEndian = false;
};

struct NpyHeader {
  /// Splits a file into its header and its data, whose size it checks.
  static llvm::Expected<NpyHeader> take(llvm::StringRef &file);

  bool isRecord() const { return !fields.front().path.empty(); }
  bool isComplex() const { return !isRecord() && fields.size() == 2; }

  /// One for a plain array, two for a complex one, or one for each scalar of a
  /// record.
  std::vector<NpyField> fields;
  /// In bytes, padding included.
  uint64_t itemSize = 0;
  Shape shape;
  bool isColumnMajor = false;
};

/// All that precedes the data. `fields` lie end to end, and are as in an
/// NpyHeader.
std::string encodeNpyHeader(llvm::ArrayRef<Field> fields, const Shape &shape);

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_RUN_NPYHEADER_H
