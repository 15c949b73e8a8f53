//===- Ops.cpp - Primitives of compilers ----------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "compiler/Ops.h.inc"

#define GET_OP_CLASSES
#include "compiler/Ops.cpp.inc"

namespace vyre::compiler {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "compiler/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::compiler
