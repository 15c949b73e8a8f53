//===- EmulateFloats.cpp - Floats that the target lacks, as their bits ----===//
//
// By now the only ops on such a float are conversions, and sums and products of
// f64. First each of those becomes integer ops between bitcasts. Then the
// values between the bitcasts become integers too.
//
//===----------------------------------------------------------------------===//

#include "Floats/FloatOps.h"
#include "Floats/Functions.h"
#include "Floats/Rolling.h"
#include "Floats/Rounding.h"
#include "TypeConversion.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/Passes.h"

#include "Quirks.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_EMULATEFLOATSPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

static llvm::RoundingMode getRoundingMode(Operation *op) {
  using enum llvm::RoundingMode;
  auto truncate = dyn_cast<arith::TruncFOp>(op);
  if (!truncate || !truncate.getRoundingmode())
    return NearestTiesToEven;
  switch (*truncate.getRoundingmode()) {
  case arith::RoundingMode::to_nearest_even:
    return NearestTiesToEven;
  case arith::RoundingMode::to_nearest_away:
    return NearestTiesToAway;
  case arith::RoundingMode::downward:
    return TowardNegative;
  case arith::RoundingMode::upward:
    return TowardPositive;
  case arith::RoundingMode::toward_zero:
    return TowardZero;
  }
  llvm_unreachable("an unknown rounding mode");
}

/// The same f16, by a way that no driver can see through: a square is never 2
/// more than a multiple of 3.
static Value disguise(Emitter &e, Value half) {
  Expr x = e.emit<arith::IndexCastUIOp>(
               e.getI32Type(), gpu::BlockIdOp::create(e, gpu::Dimension::x)) &
           255;
  floats::Real number(e(half));
  return number.likeBits(number.getBits() ^ x * x % 3 >> 1);
}

static Emitter::Values emulateConversion(Emitter &e, Operation *op,
                                         const Target &target) {
  if (!isa<arith::ExtFOp, arith::TruncFOp>(op))
    return {};
  Type from = op->getOperand(0).getType(), to = op->getResult(0).getType();
  // Between f16 and f64, a driver may round to f32 on the way.
  if (!isEmulatedFloat(from, target) && !isEmulatedFloat(to, target) &&
      (from.isF32() || to.isF32()) && !op->getAttr("roundingmode")) {
    if (to.isF16() && target.heeds(format::Quirk::SkipsNarrowing))
      return {disguise(e, e.clone(*op)->getResult(0))};
    return {};
  }
  floats::Real x(e(op->getOperand(0)));
  // This follows every op on bf16, and the device's test takes one instruction.
  if (from.isF32() && to.isBF16() && target.floatControls &&
      !op->getAttr("roundingmode"))
    return {floats::shortenMantissa(x, e.emit<math::IsNaNOp>(x), to)};
  return {floats::convertFormat(x, to, getRoundingMode(op))};
}

static Emitter::Values emulateArithmetic(Emitter &e, Operation *op,
                                         const Target &target) {
  using floats::Real;
  if (op->getNumResults() != 1 ||
      !isEmulatedFloat(op->getResult(0).getType(), target))
    return {};
  auto operand = [&](unsigned position) {
    return Real(e(op->getOperand(position)));
  };
  return TypeSwitch<Operation *, Emitter::Values>(op)
      .Case([&](arith::AddFOp) -> Emitter::Values {
        return {floats::sum(operand(0), operand(1))};
      })
      .Case([&](arith::SubFOp) -> Emitter::Values {
        return {floats::sum(operand(0), -operand(1))};
      })
      .Case([&](arith::MulFOp) -> Emitter::Values {
        return {floats::product(operand(0), operand(1))};
      })
      .Case([&](arith::SIToFPOp convert) -> Emitter::Values {
        Expr x = e(convert.getIn());
        Real magnitude =
            floats::roundToFloat(x.getMagnitude(), e.i32(0), convert.getType());
        return {choose(x.isNegative(), -magnitude, magnitude)};
      })
      .Default(Emitter::Values());
}

namespace {
struct ConstantToBits : OpConversionPattern<arith::ConstantOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(arith::ConstantOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(
        op, rewriter.getIntegerAttr(
                getTypeConverter()->convertType(op.getType()),
                cast<FloatAttr>(op.getValue()).getValue().bitcastToAPInt()));
    return success();
  }
};

struct BitcastToBits : OpConversionPattern<arith::BitcastOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(arith::BitcastOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Type type = getTypeConverter()->convertType(op.getType());
    if (type == adaptor.getIn().getType())
      rewriter.replaceOp(op, adaptor.getIn());
    else
      rewriter.replaceOpWithNewOp<arith::BitcastOp>(op, type, adaptor.getIn());
    return success();
  }
};

struct EmulateFloats : vyre::impl::EmulateFloatsPassBase<EmulateFloats> {
  void runOnOperation() override {
    Target target = lookupTarget(getOperation());
    MLIRContext *context = &getContext();
    auto expand = [&](auto emulate) {
      expandOps(getOperation(), [&](Emitter &e, Operation *op) {
        return emulate(e, op, target);
      });
    };
    // Widening a subnormal converts an integer, so conversions go first.
    expand(emulateConversion);
    if (!target.float64)
      for (auto kernel : getOperation().getOps<gpu::GPUFuncOp>())
        floats::rollDoubleOps(kernel);
    expand(emulateArithmetic);

    TypeConverter converter;
    converter.addConversion([&](Type type) -> Type {
      return isEmulatedFloat(type, target)
                 ? IntegerType::get(context, type.getIntOrFloatBitWidth())
                 : type;
    });
    RewritePatternSet patterns(context);
    patterns.add<ConstantToBits, BitcastToBits, ConvertSelect>(converter,
                                                               context);
    if (failed(convertTypes(getOperation(), converter, std::move(patterns))))
      signalPassFailure();
  }
};
} // namespace
