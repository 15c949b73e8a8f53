//===- MatrixPatterns.cpp - Cooperative matrices to SPIR-V ----------------===//

#include "vyre/Conversion/GPUToSPIRV.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

static spirv::CooperativeMatrixType convertMatrixType(MatrixType type) {
  using enum spirv::CooperativeMatrixUseKHR;
  return spirv::CooperativeMatrixType::get(
      type.getElementType(), type.getRows(), type.getColumns(),
      spirv::Scope::Subgroup,
      type.getRole() == MatrixRole::Left    ? MatrixA
      : type.getRole() == MatrixRole::Right ? MatrixB
                                            : MatrixAcc);
}

void vyre::addMatrixConversion(SPIRVTypeConverter &converter) {
  converter.addConversion(
      [](MatrixType type) -> Type { return convertMatrixType(type); });
}

/// Only a pointer into a variable can have an index that is not a constant.
static std::pair<Value, Value> pointIntoCopy(ImplicitLocOpBuilder &b,
                                             Value matrix, Value position) {
  using spirv::StorageClass;
  Value copy = spirv::VariableOp::create(
      b, spirv::PointerType::get(matrix.getType(), StorageClass::Function),
      StorageClass::Function, nullptr);
  spirv::StoreOp::create(b, copy, matrix);
  Value length = spirv::KHRCooperativeMatrixLengthOp::create(b, b.getI32Type(),
                                                             matrix.getType());
  return {copy,
          spirv::AccessChainOp::create(
              b, copy, Value(spirv::UModOp::create(b, position, length)))};
}

/// Gives the result, if the op has one.
static Value convertMatrixOp(ImplicitLocOpBuilder &b, Operation *op,
                             ValueRange operands) {
  auto getStride = [&](auto access) {
    return spirv::ConstantOp::create(b, b.getI32Type(), access.getStrideAttr());
  };
  auto getLayout = [](auto access) {
    using enum spirv::CooperativeMatrixLayoutKHR;
    return access.getColumnMajor() ? ColumnMajor : RowMajor;
  };
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](MatrixSplatOp splat) {
        return spirv::CompositeConstructOp::create(
            b, convertMatrixType(splat.getType()), operands);
      })
      .Case([&](MemRefMatrixLoadOp load) {
        return spirv::KHRCooperativeMatrixLoadOp::create(
            b, convertMatrixType(load.getType()),
            getElementPointer(b, b.getLoc(), operands[0], operands[1]),
            getStride(load), getLayout(load));
      })
      .Case([&](MemRefMatrixStoreOp store) {
        spirv::KHRCooperativeMatrixStoreOp::create(
            b, getElementPointer(b, b.getLoc(), operands[1], operands[2]),
            operands[0], getStride(store), getLayout(store));
        return Value();
      })
      .Case([&](MatrixMultiplyAddOp) {
        return spirv::KHRCooperativeMatrixMulAddOp::create(
            b, operands[0], operands[1], operands[2]);
      })
      .Case([&](MatrixConvertOp convert) {
        return spirv::FConvertOp::create(
            b, convertMatrixType(convert.getType()), operands[0]);
      })
      .Case([&](MatrixLengthOp length) {
        return spirv::KHRCooperativeMatrixLengthOp::create(
            b, b.getI32Type(), convertMatrixType(length.getMatrixType()));
      })
      .Case([&](MatrixExtractOp) {
        return spirv::LoadOp::create(
            b, pointIntoCopy(b, operands[0], operands[1]).second);
      })
      .Case([&](MatrixInsertOp) {
        auto [copy, element] = pointIntoCopy(b, operands[1], operands[2]);
        spirv::StoreOp::create(b, element, operands[0]);
        return spirv::LoadOp::create(b, copy);
      });
}

namespace {
template <typename Op>
struct ConvertMatrixOp : OpConversionPattern<Op> {
  using OpConversionPattern<Op>::OpConversionPattern;

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
    if (Value result = convertMatrixOp(builder, op, adaptor.getOperands()))
      rewriter.replaceOp(op, result);
    else
      rewriter.eraseOp(op);
    return success();
  }
};
} // namespace

/// OpSelect takes no matrix.
static LogicalResult selectByBranch(arith::SelectOp op,
                                    PatternRewriter &rewriter) {
  if (!isa<MatrixType>(op.getType()))
    return failure();
  auto branch = scf::IfOp::create(rewriter, op.getLoc(), op.getType(),
                                  op.getCondition(), /*withElseRegion=*/true);
  for (auto [arm, value] :
       llvm::zip_equal(branch->getRegions(), op->getOperands().drop_front())) {
    rewriter.setInsertionPointToEnd(&arm.front());
    scf::YieldOp::create(rewriter, op.getLoc(), value);
  }
  rewriter.replaceOp(op, branch);
  return success();
}

void vyre::populateMatrixToSPIRVPatterns(const SPIRVTypeConverter &converter,
                                         RewritePatternSet &patterns) {
  patterns
      .add<ConvertMatrixOp<MatrixSplatOp>, ConvertMatrixOp<MemRefMatrixLoadOp>,
           ConvertMatrixOp<MemRefMatrixStoreOp>,
           ConvertMatrixOp<MatrixMultiplyAddOp>,
           ConvertMatrixOp<MatrixConvertOp>, ConvertMatrixOp<MatrixLengthOp>,
           ConvertMatrixOp<MatrixExtractOp>, ConvertMatrixOp<MatrixInsertOp>>(
          converter, patterns.getContext());
  patterns.add(selectByBranch, /*benefit=*/10);
}
