//===- Ops.cpp - Structures that a workgroup keeps ------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "workgroup/Ops.h.inc"

#define GET_OP_CLASSES
#include "workgroup/Ops.cpp.inc"

namespace vyre::workgroup {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "workgroup/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::workgroup
