//===- Ops.cpp - Decompressors --------------------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "decompress/Ops.h.inc"

#define GET_OP_CLASSES
#include "decompress/Ops.cpp.inc"

namespace vyre::decompress {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "decompress/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::decompress
