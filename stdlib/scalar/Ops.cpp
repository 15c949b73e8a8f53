//===- Ops.cpp - Ops on the scalars of a kernel ---------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "scalar/Ops.h.inc"

#define GET_OP_CLASSES
#include "scalar/Ops.cpp.inc"

namespace vyre::scalar {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "scalar/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::scalar
