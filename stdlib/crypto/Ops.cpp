//===- Ops.cpp - Ciphers --------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "crypto/Ops.h.inc"

#define GET_OP_CLASSES
#include "crypto/Ops.cpp.inc"

namespace vyre::crypto {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "crypto/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::crypto
