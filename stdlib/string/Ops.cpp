//===- Ops.cpp - Ops on batches of strings --------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "string/Ops.h.inc"

#define GET_OP_CLASSES
#include "string/Ops.cpp.inc"

namespace vyre::string {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "string/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::string
