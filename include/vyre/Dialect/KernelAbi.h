//===- KernelAbi.h - The layout of a lowered kernel -------------*- C++ -*-===//

#ifndef VYRE_DIALECT_KERNELABI_H
#define VYRE_DIALECT_KERNELABI_H

#include "vyre/Dialect/VyreDialect.h"

namespace vyre {

namespace format {
struct KernelLayout;
struct PackedLayout;
} // namespace format

// Each of these takes the module that a kernel became, which has `vyre.abi`.

llvm::SmallVector<MessageAttr> getMessages(mlir::Operation *module);

/// With its log and the check of its loops, and before any packing.
format::KernelLayout getPlainLayout(mlir::Operation *module);

/// The types of its buffer parameters.
llvm::SmallVector<BufferType> getBufferTypes(mlir::Operation *module);

/// The positions among those of the ones that share its pool.
std::vector<uint32_t> getPooled(mlir::Operation *module);

format::PackedLayout getPackedLayout(mlir::Operation *module);

/// Whether `attribute` is a well-formed `vyre.messages`, `vyre.pooled` or
/// `vyre.spills`, and `op` such a module.
bool isAbiExtension(mlir::Operation *op, mlir::NamedAttribute attribute);

} // namespace vyre

#endif // VYRE_DIALECT_KERNELABI_H
