//===- Ops.cpp - Decoders and encoders of text ----------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "codec/Ops.h.inc"

#define GET_OP_CLASSES
#include "codec/Ops.cpp.inc"

namespace vyre::codec {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "codec/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::codec
