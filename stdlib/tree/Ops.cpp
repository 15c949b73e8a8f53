//===- Ops.cpp - Algorithms on trees --------------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "tree/Ops.h.inc"

#define GET_OP_CLASSES
#include "tree/Ops.cpp.inc"

namespace vyre::tree {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "tree/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::tree
