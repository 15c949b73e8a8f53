//===- Parameters.h - What a caller knows of a parameter --------*- C++ -*-===//

#ifndef VYRE_DIALECT_PARAMETERS_H
#define VYRE_DIALECT_PARAMETERS_H

#include "mlir/IR/Operation.h"

namespace vyre {

/// A parameter or a result as its attributes describe it to a caller.
struct Presentation {
  /// `attributes` may be null.
  Presentation(mlir::Type type, mlir::DictionaryAttr attributes);

  /// A scalar's type, or a buffer's `vyre.record`, or else its element.
  mlir::Type element;
  /// Whether each scalar of that is signed. Empty if nothing is stated.
  llvm::SmallVector<bool> signs;
  /// The group and the binding in `vyre.source_binding`, or empty.
  llvm::ArrayRef<int64_t> sourceBinding;
  /// The sizes, if it is a tensor.
  std::optional<llvm::ArrayRef<int64_t>> shape;
};

/// Of a kernel, lowered or not, or of a program.
Presentation presentParameter(mlir::Operation *entry, unsigned position);

/// What a kernel's lowered module keeps as `vyre.parameters`. Null if no
/// parameter has any of the attributes above.
mlir::ArrayAttr getPresentationAttrs(mlir::Operation *kernel);

/// Checks the attributes of the parameter or result of `entry` called `name`.
mlir::LogicalResult verifyPresentation(mlir::Operation *entry,
                                       llvm::StringRef name, mlir::Type type,
                                       mlir::DictionaryAttr attributes);

} // namespace vyre

#endif // VYRE_DIALECT_PARAMETERS_H
