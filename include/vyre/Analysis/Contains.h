//===- Contains.h - Whether some op is of a kind ----------------*- C++ -*-===//

#ifndef VYRE_ANALYSIS_CONTAINS_H
#define VYRE_ANALYSIS_CONTAINS_H

#include "mlir/IR/Operation.h"

namespace vyre {

/// Whether `root`, or any op nested in it, satisfies `predicate`.
inline bool containsAny(mlir::Operation *root,
                        llvm::function_ref<bool(mlir::Operation *)> predicate) {
  return root
      ->walk([&](mlir::Operation *op) {
        return predicate(op) ? mlir::WalkResult::interrupt()
                             : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

/// Whether `op` has an operand or a result of one of these types.
template <typename... Types>
bool hasType(mlir::Operation *op) {
  return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<Types...>) ||
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<Types...>);
}

} // namespace vyre

#endif // VYRE_ANALYSIS_CONTAINS_H
