//===- Ops.cpp - Finding patterns in a text -------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "match/Ops.h.inc"

#define GET_OP_CLASSES
#include "match/Ops.cpp.inc"

namespace vyre::match {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "match/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::match
