//===- Import.h - WGSL compute shaders as vyre kernels ----------*- C++ -*-===//

#ifndef VYRE_WGSL_IMPORT_H
#define VYRE_WGSL_IMPORT_H

#include "vyre/WGSL/Options.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace vyre {

/// Whether `source` is named `.wgsl`, or starts as only WGSL can.
bool isWGSL(llvm::MemoryBufferRef source);

/// Gives a kernel for each compute entry point. Null after an error, whose
/// location has the buffer's identifier. See docs/wgsl.md.
mlir::OwningOpRef<mlir::ModuleOp> importWGSL(llvm::MemoryBufferRef source,
                                             mlir::MLIRContext &context,
                                             const ShaderOptions &options = {});

} // namespace vyre

#endif // VYRE_WGSL_IMPORT_H
