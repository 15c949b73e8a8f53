//===- Ops.cpp - Conditions on matches ------------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "rule/Ops.h.inc"

#define GET_OP_CLASSES
#include "rule/Ops.cpp.inc"

namespace vyre::rule {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "rule/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::rule
