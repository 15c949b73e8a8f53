//===- RunExpansion.h - Calling a library op's expansion --------*- C++ -*-===//

#ifndef VYRE_BUILDER_RUNEXPANSION_H
#define VYRE_BUILDER_RUNEXPANSION_H

#include "vyre/Dialect/LibraryOp.h"

namespace vyre::dsl {

/// Has the builder emit what replaces `op`, which is left with no uses. New
/// kernels go into the module of `symbols`.
mlir::LogicalResult runExpansion(LibraryOpInterface op,
                                 mlir::SymbolTable &symbols,
                                 const Target &target);

} // namespace vyre::dsl

#endif // VYRE_BUILDER_RUNEXPANSION_H
