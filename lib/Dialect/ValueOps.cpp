//===- ValueOps.cpp - Total arithmetic and structs ------------------------===//

#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/CommonFolders.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/APSInt.h"

using namespace mlir;
using namespace vyre;

using BinaryRule = APInt (APInt::*)(const APInt &) const;

static OpFoldResult foldDivision(ArrayRef<Attribute> operands,
                                 BinaryRule divide) {
  return constFoldBinaryOp<IntegerAttr, APInt, void>(
      operands, [&](const APInt &x, const APInt &y) {
        return y.isZero() ? y : (x.*divide)(y);
      });
}

static OpFoldResult foldShift(ArrayRef<Attribute> operands, BinaryRule shift) {
  return constFoldBinaryOp<IntegerAttr, APInt, void>(
      operands, [&](const APInt &x, const APInt &count) {
        return (x.*shift)(count & (count.getBitWidth() - 1));
      });
}

OpFoldResult DivUOp::fold(FoldAdaptor adaptor) {
  return foldDivision(adaptor.getOperands(), &APInt::udiv);
}

OpFoldResult DivSOp::fold(FoldAdaptor adaptor) {
  return foldDivision(adaptor.getOperands(), &APInt::sdiv);
}

OpFoldResult RemUOp::fold(FoldAdaptor adaptor) {
  return foldDivision(adaptor.getOperands(), &APInt::urem);
}

OpFoldResult RemSOp::fold(FoldAdaptor adaptor) {
  return foldDivision(adaptor.getOperands(), &APInt::srem);
}

OpFoldResult ShlOp::fold(FoldAdaptor adaptor) {
  return foldShift(adaptor.getOperands(), &APInt::shl);
}

OpFoldResult ShrUOp::fold(FoldAdaptor adaptor) {
  return foldShift(adaptor.getOperands(), &APInt::lshr);
}

OpFoldResult ShrSOp::fold(FoldAdaptor adaptor) {
  return foldShift(adaptor.getOperands(), &APInt::ashr);
}

OpFoldResult RotlOp::fold(FoldAdaptor adaptor) {
  return foldShift(adaptor.getOperands(), &APInt::rotl);
}

OpFoldResult RotrOp::fold(FoldAdaptor adaptor) {
  return foldShift(adaptor.getOperands(), &APInt::rotr);
}

static OpFoldResult foldFloatToInt(ArrayRef<Attribute> operands, Type type,
                                   bool isUnsigned) {
  unsigned width = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  return constFoldCastOp<FloatAttr, IntegerAttr, APFloat, APInt, void>(
      operands, type, [&](const APFloat &x, bool & /*succeeded*/) -> APInt {
        // APFloat saturates, and gives 0 for a NaN.
        APSInt result(width, isUnsigned);
        bool isExact;
        x.convertToInteger(result, APFloat::rmTowardZero, &isExact);
        return result;
      });
}

OpFoldResult FPToUIOp::fold(FoldAdaptor adaptor) {
  return foldFloatToInt(adaptor.getOperands(), getType(), /*isUnsigned=*/true);
}

OpFoldResult FPToSIOp::fold(FoldAdaptor adaptor) {
  return foldFloatToInt(adaptor.getOperands(), getType(), /*isUnsigned=*/false);
}

//===----------------------------------------------------------------------===//
// Structs
//===----------------------------------------------------------------------===//

static FailureOr<Type> getFieldType(std::optional<Location> loc, Type type,
                                    StringAttr field) {
  auto structType = dyn_cast<StructType>(type);
  if (structType && field)
    if (std::optional<unsigned> position = structType.findField(field))
      return structType.getTypes()[*position];
  return emitOptionalError(loc, type, " has no field ", field);
}

LogicalResult ExtractOp::inferReturnTypes(MLIRContext *,
                                          std::optional<Location> loc,
                                          Adaptor adaptor,
                                          SmallVectorImpl<Type> &types) {
  FailureOr<Type> type =
      getFieldType(loc, adaptor.getInput().getType(), adaptor.getFieldAttr());
  if (succeeded(type))
    types.push_back(*type);
  return type;
}

OpFoldResult ExtractOp::fold(FoldAdaptor) {
  if (auto pack = getInput().getDefiningOp<PackOp>())
    return pack.getFields()[getPosition()];
  return {};
}

LogicalResult InsertOp::verify() {
  FailureOr<Type> type = getFieldType(getLoc(), getType(), getFieldAttr());
  if (succeeded(type) && *type != getValue().getType())
    return emitOpError("needs a value of the field's type ") << *type;
  return type;
}
