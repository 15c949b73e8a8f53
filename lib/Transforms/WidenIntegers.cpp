//===- WidenIntegers.cpp - Narrow integers in 32 bits ---------------------===//
//
// GPUs have no narrow registers, so every target takes this path. First each op
// on narrow integers becomes a 32-bit op between casts. Then the casts and the
// values between them become i32 with the upper bits clear.
//
//===----------------------------------------------------------------------===//

#include "TypeConversion.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace vyre {
#define GEN_PASS_DEF_WIDENINTEGERSPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

static bool isNarrow(Type type) {
  return type.isInteger(8) || type.isInteger(16);
}

static bool readsSign(Operation *op) {
  using Predicate = arith::CmpIPredicate;
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return llvm::is_contained(
        {Predicate::slt, Predicate::sle, Predicate::sgt, Predicate::sge},
        compare.getPredicate());
  return isa<arith::MinSIOp, arith::MaxSIOp, arith::ShRSIOp>(op);
}

static Values computeInWords(Emitter &e, Operation *op) {
  using namespace arith;
  bool isLogic = isa<AndIOp, OrIOp, XOrIOp>(op);
  if (!isLogic &&
      !isa<AddIOp, SubIOp, MulIOp, DivUIOp, RemUIOp, ShLIOp, ShRUIOp, ShRSIOp,
           MinUIOp, MaxUIOp, MinSIOp, MaxSIOp, CmpIOp>(op))
    return {};
  Type type = op->getOperand(0).getType();
  if (!isNarrow(type) && (isLogic || !type.isInteger(1)))
    return {};

  Values operands;
  for (Value operand : op->getOperands())
    operands.push_back(e(operand).resize(32, readsSign(op)));
  Operation *wide = e.clone(*op);
  wide->setOperands(operands);
  if (isa<CmpIOp>(op))
    return {wide->getResult(0)};
  wide->getResult(0).setType(e.getI32Type());
  return {e(wide->getResult(0)).resize(type.getIntOrFloatBitWidth())};
}

namespace {
template <typename CastOp>
struct WidenCast : OpConversionPattern<CastOp> {
  using OpConversionPattern<CastOp>::OpConversionPattern;

  LogicalResult
  matchAndRewrite(CastOp op, typename CastOp::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    Type from = op.getIn().getType(), to = op.getType();
    auto constant = [&](uint32_t value) -> Value {
      return arith::ConstantIntOp::create(rewriter, loc, value, 32);
    };

    Value value = adaptor.getIn();
    if (std::is_same_v<CastOp, arith::ExtSIOp> && isNarrow(from)) {
      Value unused = constant(32 - from.getIntOrFloatBitWidth());
      value = arith::ShLIOp::create(rewriter, loc, value, unused);
      value = arith::ShRSIOp::create(rewriter, loc, value, unused);
    }
    if (Type type = this->getTypeConverter()->convertType(to);
        type != value.getType())
      value = CastOp::create(rewriter, loc, type, value);
    if (!std::is_same_v<CastOp, arith::ExtUIOp> && isNarrow(to))
      value = arith::AndIOp::create(
          rewriter, loc, value,
          constant(llvm::maxUIntN(to.getIntOrFloatBitWidth())));
    rewriter.replaceOp(op, value);
    return success();
  }
};

struct WidenConstant : OpConversionPattern<arith::ConstantOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(arith::ConstantOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::ConstantIntOp>(
        op, cast<IntegerAttr>(op.getValue()).getValue().getZExtValue(), 32);
    return success();
  }
};

struct WidenIntegers : vyre::impl::WidenIntegersPassBase<WidenIntegers> {
  void runOnOperation() override {
    expandOps(getOperation(), computeInWords);

    MLIRContext *context = &getContext();
    TypeConverter converter;
    converter.addConversion([&](Type type) -> Type {
      return isNarrow(type) ? IntegerType::get(context, 32) : type;
    });
    converter.addSourceMaterialization([](OpBuilder &builder, Type type,
                                          ValueRange wide,
                                          Location loc) -> Value {
      return arith::TruncIOp::create(builder, loc, type, wide.front());
    });
    converter.addTargetMaterialization([](OpBuilder &builder, Type type,
                                          ValueRange narrow,
                                          Location loc) -> Value {
      return arith::ExtUIOp::create(builder, loc, type, narrow.front());
    });

    RewritePatternSet patterns(context);
    patterns.add<WidenCast<arith::ExtUIOp>, WidenCast<arith::ExtSIOp>,
                 WidenCast<arith::TruncIOp>, WidenConstant, ConvertSelect>(
        converter, context);
    if (failed(convertTypes<memref::LoadOp, memref::StoreOp, arith::BitcastOp>(
            getOperation(), converter, std::move(patterns))))
      signalPassFailure();
  }
};
} // namespace
