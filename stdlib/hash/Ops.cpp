//===- Ops.cpp - Hashes of messages ---------------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "hash/Ops.h.inc"

#define GET_OP_CLASSES
#include "hash/Ops.cpp.inc"

namespace vyre::hash {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "hash/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::hash
