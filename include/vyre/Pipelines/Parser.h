//===- Parser.h - Reading a module safely -----------------------*- C++ -*-===//

#ifndef VYRE_PIPELINES_PARSER_H
#define VYRE_PIPELINES_PARSER_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/SourceMgr.h"

namespace vyre {

/// Finds text that nests deep enough to overflow the stack of MLIR's parser.
std::optional<llvm::SMDiagnostic> checkNesting(llvm::MemoryBufferRef source);

/// Parses and verifies MLIR text or bytecode. Null on failure.
mlir::OwningOpRef<mlir::ModuleOp> parseModule(llvm::SourceMgr &sources,
                                              mlir::MLIRContext &context);

} // namespace vyre

#endif // VYRE_PIPELINES_PARSER_H
