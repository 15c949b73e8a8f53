//===- Parser.h - Reading a module safely -----------------------*- C++ -*-===//

#ifndef VYRE_PIPELINES_PARSER_H
#define VYRE_PIPELINES_PARSER_H

#include "vyre/WGSL/Options.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/SourceMgr.h"

namespace vyre {

/// A copy of MLIR text or bytecode for the parser: aligned, ended by a zero,
/// and as plain UTF-8 if it is text with a byte-order mark.
std::unique_ptr<llvm::MemoryBuffer> copySource(llvm::MemoryBufferRef source);

/// Refuses text or bytecode that nests deep enough to overflow MLIR's stack, as
/// it parses, prints or destroys it. Bytecode is read to find that out.
mlir::LogicalResult checkNesting(llvm::MemoryBufferRef source,
                                 mlir::MLIRContext &context);

/// Parses and verifies MLIR text or bytecode, or imports WGSL. Null on failure.
mlir::OwningOpRef<mlir::ModuleOp> parseModule(llvm::SourceMgr &sources,
                                              mlir::MLIRContext &context,
                                              const ShaderOptions &shader = {});

} // namespace vyre

#endif // VYRE_PIPELINES_PARSER_H
