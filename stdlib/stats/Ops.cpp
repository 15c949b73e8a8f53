//===- Ops.cpp - Statistics -----------------------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "stats/Ops.h.inc"

#define GET_OP_CLASSES
#include "stats/Ops.cpp.inc"

namespace vyre::stats {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "stats/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::stats
