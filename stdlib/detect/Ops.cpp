//===- Ops.cpp - Detectors ------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "detect/Ops.h.inc"

#define GET_OP_CLASSES
#include "detect/Ops.cpp.inc"

namespace vyre::detect {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "detect/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::detect
