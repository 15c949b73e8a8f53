//===- Laws.h - Algebraic laws that fold ------------------------*- C++ -*-===//
//
// Traits for binary ops on integers. Laws.td has the equation of each.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_DIALECT_LAWS_H
#define VYRE_DIALECT_LAWS_H

#include "mlir/IR/OpDefinition.h"

namespace vyre {
namespace detail {

/// Whether `operand` is `number`, wrapped to its width, in every lane.
bool isNumber(mlir::Attribute operand, int64_t number);
mlir::Attribute getZeroResult(mlir::Operation *op);

/// Given `outer(inner(x, y), y)`, where `inner` is an `Inner`, gives `inner`.
template <typename Inner>
mlir::Operation *matchChain(mlir::Operation *outer) {
  mlir::Operation *inner = outer->getOperand(0).getDefiningOp<Inner>();
  return inner && inner->getOperand(1) == outer->getOperand(1) ? inner
                                                               : nullptr;
}

} // namespace detail

template <int64_t number>
struct RightIdentity {
  template <typename Op>
  struct Impl : mlir::OpTrait::TraitBase<Op, Impl> {
    static mlir::OpFoldResult foldTrait(mlir::Operation *op,
                                        llvm::ArrayRef<mlir::Attribute> known) {
      return detail::isNumber(known[1], number) ? op->getOperand(0) : nullptr;
    }
  };
};

template <int64_t number>
struct LeftAbsorbing {
  template <typename Op>
  struct Impl : mlir::OpTrait::TraitBase<Op, Impl> {
    static mlir::OpFoldResult foldTrait(mlir::Operation *,
                                        llvm::ArrayRef<mlir::Attribute> known) {
      return detail::isNumber(known[0], number) ? known[0] : nullptr;
    }
  };
};

template <int64_t number>
struct ZeroOnRight {
  template <typename Op>
  struct Impl : mlir::OpTrait::TraitBase<Op, Impl> {
    static mlir::OpFoldResult foldTrait(mlir::Operation *op,
                                        llvm::ArrayRef<mlir::Attribute> known) {
      return detail::isNumber(known[1], number) ? detail::getZeroResult(op)
                                                : nullptr;
    }
  };
};

template <int64_t number>
struct RightInvolution {
  template <typename Op>
  struct Impl : mlir::OpTrait::TraitBase<Op, Impl> {
    static mlir::OpFoldResult foldTrait(mlir::Operation *op,
                                        llvm::ArrayRef<mlir::Attribute> known) {
      mlir::Operation *inner = detail::matchChain<Op>(op);
      return inner && detail::isNumber(known[1], number) ? inner->getOperand(0)
                                                         : nullptr;
    }
  };
};

template <typename Inverse>
struct Undoes {
  template <typename Op>
  struct Impl : mlir::OpTrait::TraitBase<Op, Impl> {
    static mlir::OpFoldResult foldTrait(mlir::Operation *op,
                                        llvm::ArrayRef<mlir::Attribute>) {
      mlir::Operation *inner = detail::matchChain<Inverse>(op);
      return inner ? inner->getOperand(0) : nullptr;
    }
  };
};

template <typename Op>
struct ZeroOnSelf : mlir::OpTrait::TraitBase<Op, ZeroOnSelf> {
  static mlir::OpFoldResult foldTrait(mlir::Operation *op,
                                      llvm::ArrayRef<mlir::Attribute>) {
    return op->getOperand(0) == op->getOperand(1) ? detail::getZeroResult(op)
                                                  : nullptr;
  }
};

template <typename Op>
struct RightIdempotent : mlir::OpTrait::TraitBase<Op, RightIdempotent> {
  static mlir::OpFoldResult foldTrait(mlir::Operation *op,
                                      llvm::ArrayRef<mlir::Attribute>) {
    return detail::matchChain<Op>(op) ? op->getOperand(0) : nullptr;
  }
};

} // namespace vyre

#endif // VYRE_DIALECT_LAWS_H
