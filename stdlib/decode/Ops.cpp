//===- Ops.cpp - Decoders of text -----------------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "decode/Ops.h.inc"

#define GET_OP_CLASSES
#include "decode/Ops.cpp.inc"

namespace vyre::decode {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "decode/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::decode
