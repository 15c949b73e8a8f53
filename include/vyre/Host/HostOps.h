//===- HostOps.h - Library ops in host code ---------------------*- C++ -*-===//

#ifndef VYRE_HOST_HOSTOPS_H
#define VYRE_HOST_HOSTOPS_H

#include "vyre/Dialect/VyreOps.h"

namespace vyre {

/// An operand, and the port of a library op that it is for.
struct NamedValue {
  llvm::StringRef name;
  mlir::Value value;
};

/// Adds `vyre.invoke_op` to the vyre dialect.
void registerHostOps(mlir::DialectRegistry &registry);

} // namespace vyre

#define GET_OP_CLASSES
#include "vyre/Host/HostOps.h.inc"

#endif // VYRE_HOST_HOSTOPS_H
