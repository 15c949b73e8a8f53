//===- Ops.cpp - Key derivation -------------------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "kdf/Ops.h.inc"

#define GET_OP_CLASSES
#include "kdf/Ops.cpp.inc"

namespace vyre::kdf {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "kdf/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::kdf
