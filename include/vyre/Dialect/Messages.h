//===- Messages.h - What kernels print and assert ---------------*- C++ -*-===//

#ifndef VYRE_DIALECT_MESSAGES_H
#define VYRE_DIALECT_MESSAGES_H

#include "vyre/Dialect/VyreDialect.h"

namespace vyre {

namespace format {
struct Number;
} // namespace format

/// Whether `op` is a `gpu.printf`, a `vector.print` or a `cf.assert`.
bool isMessage(mlir::Operation *op);

/// The text of such an op. That of a `vector.print` is a format with a
/// conversion for each lane, which prints what the op does on the host.
std::string getMessageText(mlir::Operation *op);

/// Describes such an op, whose operands are scalars, vectors of them or indices
/// of 32 bits. Null if its format is wrong, which is reported.
MessageAttr describeMessage(mlir::Operation *op);

/// The values that a message prints, all zero.
llvm::SmallVector<format::Number, 4> getNumbers(mlir::ArrayAttr types);

} // namespace vyre

#endif // VYRE_DIALECT_MESSAGES_H
