//===- Stdlib.h - The standard library --------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_H
#define VYRE_STDLIB_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace vyre {

/// Registers the vyre dialect with the ops of every domain in stdlib/.
void registerVyreStdlib(mlir::DialectRegistry &registry);

} // namespace vyre

#endif // VYRE_STDLIB_H
