//===- Syntax.h - Pieces of custom syntax that ops share --------*- C++ -*-===//

#ifndef VYRE_LIB_DIALECT_SYNTAX_H
#define VYRE_LIB_DIALECT_SYNTAX_H

#include "mlir/IR/OpImplementation.h"

namespace vyre {

/// Parses a region of one block, which ends in a bare `terminator` unless it is
/// written with another.
mlir::ParseResult
parseBody(mlir::OpAsmParser &parser, mlir::Region &region,
          llvm::ArrayRef<mlir::OpAsmParser::Argument> arguments = {},
          llvm::StringRef terminator = "vyre.yield");

void printBody(mlir::OpAsmPrinter &printer, mlir::Operation *op,
               mlir::Region &region, llvm::StringRef terminator = "vyre.yield");

/// `(%a, inout %b) : types`
mlir::ParseResult parseDispatchArguments(
    mlir::OpAsmParser &parser,
    llvm::SmallVectorImpl<mlir::OpAsmParser::UnresolvedOperand> &arguments,
    llvm::SmallVectorImpl<mlir::Type> &types, mlir::DenseI32ArrayAttr &written,
    llvm::SmallVectorImpl<mlir::Type> &resultTypes);

void printDispatchArguments(mlir::OpAsmPrinter &printer, mlir::Operation *op,
                            mlir::OperandRange arguments, mlir::TypeRange types,
                            llvm::ArrayRef<int32_t> written,
                            mlir::TypeRange resultTypes);

} // namespace vyre

#endif // VYRE_LIB_DIALECT_SYNTAX_H
