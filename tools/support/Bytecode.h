//===- Bytecode.h - Surviving damaged bytecode ------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_SUPPORT_BYTECODE_H
#define VYRE_TOOLS_SUPPORT_BYTECODE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace vyre::tools {

/// MLIR's reader may crash or never end on damaged bytecode. So this reads it
/// first in a child process, and fails unless that ends of its own accord, with
/// or without diagnostics. Text passes. Call it before any thread is started.
/// `registerDialects` is by default that of `vyre::Compiler`.
llvm::Error
screenBytecode(llvm::MemoryBufferRef source,
               void (*registerDialects)(mlir::DialectRegistry &) = nullptr);

} // namespace vyre::tools

#endif // VYRE_TOOLS_SUPPORT_BYTECODE_H
