//===- Ops.cpp - Algorithms on graphs -------------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "graph/Ops.h.inc"

#define GET_OP_CLASSES
#include "graph/Ops.cpp.inc"

namespace vyre::graph {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "graph/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::graph
