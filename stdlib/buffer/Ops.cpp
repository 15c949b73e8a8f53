//===- Ops.cpp - Buffers, and moving their elements -----------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "buffer/Ops.h.inc"

#define GET_OP_CLASSES
#include "buffer/Ops.cpp.inc"

namespace vyre::buffer {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "buffer/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::buffer
