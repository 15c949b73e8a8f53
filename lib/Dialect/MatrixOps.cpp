//===- MatrixOps.cpp - Cooperative matrices -------------------------------===//

#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Matrices.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

std::optional<MatrixAccess> MatrixAccess::of(Operation *op) {
  return TypeSwitch<Operation *, std::optional<MatrixAccess>>(op)
      .Case<MatrixLoadOp, MatrixStoreOp>([](auto access) {
        return MatrixAccess{access.getMatrix().getType(), access.getMemory(),
                            access.getIndex(), access.getStride(),
                            access.getColumnMajor()};
      })
      .Default(std::nullopt);
}

static LogicalResult verifyMatrixAccess(Operation *op) {
  MatrixAccess access = *MatrixAccess::of(op);
  Type element = getMemoryElementType(access.memory.getType());
  if (element != access.type.getElementType())
    return op->emitOpError("has a matrix of ")
           << access.type.getElementType() << " and memory of " << element;
  if (!llvm::isUInt<32>(access.getReach()))
    return op->emitOpError("has a stride that no memory is large enough for");
  return success();
}

LogicalResult MatrixLoadOp::verify() { return verifyMatrixAccess(*this); }

LogicalResult MatrixStoreOp::verify() {
  if (!isWritable(getMemory().getType()))
    return emitOpError("cannot write to ") << getMemory().getType();
  if (uint32_t line = MatrixAccess::of(*this)->getLineLength();
      getStride() < line)
    return emitOpError("needs a stride of at least ") << line;
  return verifyMatrixAccess(*this);
}

LogicalResult MatrixMultiplyAddOp::verify() {
  MatrixType left = getLeft().getType(), right = getRight().getType(),
             sum = getType();
  if (left.getRole() != MatrixRole::Left ||
      right.getRole() != MatrixRole::Right || sum.getRole() != MatrixRole::Sum)
    return emitOpError("takes a 'left', a 'right' and a 'sum'");
  if (left.getColumns() != right.getRows() || left.getRows() != sum.getRows() ||
      right.getColumns() != sum.getColumns())
    return emitOpError("needs the shapes MxK, KxN and MxN");
  Type factor = left.getElementType(), total = sum.getElementType();
  if (factor != right.getElementType() ||
      (factor != total &&
       (factor.isFloat() != total.isFloat() ||
        factor.getIntOrFloatBitWidth() >= total.getIntOrFloatBitWidth())))
    return emitOpError(
        "needs factors of one type, which is the sum's or extends to it");
  return success();
}

LogicalResult MatrixConvertOp::verify() {
  MatrixType from = getMatrix().getType(), to = getType();
  if (from.getRows() != to.getRows() || from.getColumns() != to.getColumns() ||
      from.getRole() != to.getRole())
    return emitOpError("cannot change the shape or the role");
  Type source = from.getElementType(), target = to.getElementType();
  if (!source.isFloat() || !target.isFloat() ||
      source.getIntOrFloatBitWidth() == target.getIntOrFloatBitWidth())
    return emitOpError("needs floats of two widths");
  return success();
}
