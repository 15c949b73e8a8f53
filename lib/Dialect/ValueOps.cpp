//===- ValueOps.cpp - Total arithmetic and structs ------------------------===//

#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/CommonFolders.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/APSInt.h"

using namespace mlir;
using namespace vyre;

bool vyre::detail::isNumber(Attribute operand, int64_t number) {
  APInt value;
  return operand && matchPattern(operand, m_ConstantInt(&value)) &&
         value == APInt(64, number).trunc(value.getBitWidth());
}

Attribute vyre::detail::getZeroResult(Operation *op) {
  return Builder(op->getContext()).getZeroAttr(op->getResult(0).getType());
}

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
// Canonical forms
//===----------------------------------------------------------------------===//

/// Replaces `op` with a `New` of its first operand and a constant.
template <typename New>
static LogicalResult replaceWithConstantForm(Operation *op, const APInt &number,
                                             PatternRewriter &rewriter) {
  Value x = op->getOperand(0);
  TypedAttr value = rewriter.getIntegerAttr(getElementTypeOrSelf(x), number);
  if (auto vector = dyn_cast<VectorType>(x.getType()))
    value = DenseElementsAttr::get(vector, number);
  Value y = arith::ConstantOp::create(rewriter, op->getLoc(), value);
  rewriter.replaceOpWithNewOp<New>(op, x, y);
  return success();
}

static std::optional<APInt> matchPowerOfTwo(Value value) {
  APInt number;
  if (matchPattern(value, m_ConstantInt(&number)) && number.isPowerOf2())
    return number;
  return std::nullopt;
}

LogicalResult DivUOp::canonicalize(DivUOp op, PatternRewriter &rewriter) {
  std::optional<APInt> divisor = matchPowerOfTwo(op.getRhs());
  if (!divisor)
    return rewriter.notifyMatchFailure(op, "not by a power of two");
  return replaceWithConstantForm<ShrUOp>(
      op, APInt(divisor->getBitWidth(), divisor->logBase2()), rewriter);
}

LogicalResult RemUOp::canonicalize(RemUOp op, PatternRewriter &rewriter) {
  std::optional<APInt> divisor = matchPowerOfTwo(op.getRhs());
  if (!divisor)
    return rewriter.notifyMatchFailure(op, "not by a power of two");
  return replaceWithConstantForm<arith::AndIOp>(op, *divisor - 1, rewriter);
}

/// Reduces a constant shift count modulo the width.
template <typename Shift>
static LogicalResult wrapCount(Shift op, PatternRewriter &rewriter) {
  APInt count;
  if (!matchPattern(op.getRhs(), m_ConstantInt(&count)) ||
      count.ult(count.getBitWidth()))
    return rewriter.notifyMatchFailure(op, "no constant count to wrap");
  return replaceWithConstantForm<Shift>(op, count & (count.getBitWidth() - 1),
                                        rewriter);
}

LogicalResult ShlOp::canonicalize(ShlOp op, PatternRewriter &rewriter) {
  return wrapCount(op, rewriter);
}

LogicalResult ShrUOp::canonicalize(ShrUOp op, PatternRewriter &rewriter) {
  return wrapCount(op, rewriter);
}

LogicalResult ShrSOp::canonicalize(ShrSOp op, PatternRewriter &rewriter) {
  return wrapCount(op, rewriter);
}

LogicalResult RotlOp::canonicalize(RotlOp op, PatternRewriter &rewriter) {
  return wrapCount(op, rewriter);
}

LogicalResult RotrOp::canonicalize(RotrOp op, PatternRewriter &rewriter) {
  return wrapCount(op, rewriter);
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

OpFoldResult PackOp::fold(FoldAdaptor) {
  Value whole;
  for (auto [position, field] : llvm::enumerate(getFields())) {
    auto extract = field.getDefiningOp<ExtractOp>();
    if (!extract || extract.getPosition() != position ||
        (whole && extract.getInput() != whole))
      return {};
    whole = extract.getInput();
  }
  return whole.getType() == getType() ? whole : nullptr;
}

OpFoldResult ExtractOp::fold(FoldAdaptor) {
  Value whole = getInput();
  while (auto insert = whole.getDefiningOp<InsertOp>()) {
    if (insert.getField() == getField())
      return insert.getValue();
    whole = insert.getInput();
  }
  if (auto pack = whole.getDefiningOp<PackOp>())
    return pack.getFields()[getPosition()];
  return {};
}

OpFoldResult InsertOp::fold(FoldAdaptor) {
  auto extract = getValue().getDefiningOp<ExtractOp>();
  if (extract && extract.getInput() == getInput() &&
      extract.getField() == getField())
    return getInput();
  return {};
}

LogicalResult InsertOp::verify() {
  FailureOr<Type> type = getFieldType(getLoc(), getType(), getFieldAttr());
  if (succeeded(type) && *type != getValue().getType())
    return emitOpError("needs a value of the field's type ") << *type;
  return type;
}
