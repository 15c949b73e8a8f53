//===- GPUToSPIRV.cpp - gpu.modules to SPIR-V -----------------------------===//

#include "vyre/Conversion/GPUToSPIRV.h"
#include "Interface.h"
#include "vyre/Conversion/Passes.h"

#include "Quirks.h"
#include "mlir/Conversion/ArithToSPIRV/ArithToSPIRV.h"
#include "mlir/Conversion/GPUToSPIRV/GPUToSPIRV.h"
#include "mlir/Conversion/MathToSPIRV/MathToSPIRV.h"
#include "mlir/Conversion/SCFToSPIRV/SCFToSPIRV.h"
#include "mlir/Conversion/VectorToSPIRV/VectorToSPIRV.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"

namespace vyre {
#define GEN_PASS_DEF_CONVERTVYREGPUTOSPIRVPASS
#include "vyre/Conversion/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

template <typename Op, typename SPIRVOp>
static LogicalResult convertUnary(Op op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<SPIRVOp>(op, op.getType(), op.getOperand());
  return success();
}

/// The driver may fuse, split or reorder a float op only if it has the flag.
template <typename Op, typename SPIRVOp, arith::FastMathFlags Flag>
static LogicalResult convertRounded(Op op, PatternRewriter &rewriter) {
  auto converted =
      SPIRVOp::create(rewriter, op.getLoc(), op.getType(), op->getOperands());
  if (!bitEnumContainsAll(op.getFastmath(), Flag))
    converted->setAttr("no_contraction", rewriter.getUnitAttr());
  rewriter.replaceOp(op, converted);
  return success();
}

/// Otherwise Mesa takes a float that is narrowed and widened again for the
/// same number.
template <typename Op>
static LogicalResult convertWidth(Op op, PatternRewriter &rewriter) {
  auto converted = rewriter.replaceOpWithNewOp<spirv::FConvertOp>(
      op, op.getType(), op.getIn());
  converted->setAttr("no_contraction", rewriter.getUnitAttr());
  return success();
}

/// SPIR-V's optimiser, which SwiftShader runs, folds some signed ops by the
/// sign of their operands' type. So those get types that have one.
template <typename Op, typename SPIRVOp>
static LogicalResult convertSigned(Op op, PatternRewriter &rewriter) {
  Type signless = op->getOperand(0).getType();
  if (!signless.isSignlessInteger() || signless.isInteger(1))
    return rewriter.notifyMatchFailure(op, "not on one integer");
  Type withSign = rewriter.getIntegerType(signless.getIntOrFloatBitWidth(),
                                          /*isSigned=*/true);
  SmallVector<Value> operands;
  for (Value operand : op->getOperands())
    operands.push_back(
        spirv::BitcastOp::create(rewriter, op.getLoc(), withSign, operand));
  bool givesInteger = op.getType() == signless;
  Value result = SPIRVOp::create(
      rewriter, op.getLoc(), givesInteger ? withSign : op.getType(), operands);
  if (givesInteger)
    result = spirv::BitcastOp::create(rewriter, op.getLoc(), signless, result);
  rewriter.replaceOp(op, result);
  return success();
}

static LogicalResult convertBody(spirv::FuncOp function, const Target &target,
                                 const SPIRVTypeConverter &converter) {
  MLIRContext *context = function.getContext();
  RewritePatternSet patterns(context);
  ScfToSPIRVContext scfContext;
  arith::populateArithToSPIRVPatterns(converter, patterns);
  populateGPUToSPIRVPatterns(converter, patterns);
  populateMathToSPIRVPatterns(converter, patterns);
  populateSCFToSPIRVPatterns(converter, scfContext, patterns);
  populateVectorToSPIRVPatterns(converter, patterns);

  populateLoopToSPIRVPatterns(converter, patterns);
  if (target.heeds(format::Quirk::CompilesBranchesSlowly))
    populateOneArmedIfToSPIRVPatterns(converter, patterns);
  populateMemoryToSPIRVPatterns(converter, patterns);
  populateMatrixToSPIRVPatterns(converter, patterns);
  populateSubgroupToSPIRVPatterns(patterns);
  using enum arith::FastMathFlags;
  patterns.add(convertUnary<math::CtPopOp, spirv::BitCountOp>)
      .add(convertRounded<arith::AddFOp, spirv::FAddOp, contract>,
           /*benefit=*/2)
      .add(convertRounded<arith::SubFOp, spirv::FSubOp, contract>,
           /*benefit=*/2)
      .add(convertRounded<arith::MulFOp, spirv::FMulOp, contract>,
           /*benefit=*/2)
      .add(convertRounded<math::FmaOp, spirv::GLFmaOp, afn>, /*benefit=*/2)
      .add(convertWidth<arith::ExtFOp>, /*benefit=*/2)
      .add(convertWidth<arith::TruncFOp>, /*benefit=*/2)
      .add(convertUnary<math::Exp2Op, spirv::GLExp2Op>)
      .add(convertUnary<math::Log2Op, spirv::GLLog2Op>, /*benefit=*/2);
  if (target.heeds(format::Quirk::FoldsSignedAsUnsigned))
    patterns.add(convertSigned<arith::MinSIOp, spirv::GLSMinOp>, /*benefit=*/2)
        .add(convertSigned<arith::MaxSIOp, spirv::GLSMaxOp>, /*benefit=*/2)
        .add(convertSigned<arith::SIToFPOp, spirv::ConvertSToFOp>,
             /*benefit=*/2);

  std::unique_ptr<SPIRVConversionTarget> legal =
      SPIRVConversionTarget::get(converter.getTargetEnv().getAttr());
  legal->addLegalOp<UnrealizedConversionCastOp>();
  // These declare SPIR-V 1.6, but their extension needs only 1.3.
  legal->addLegalOp<spirv::KHRCooperativeMatrixLoadOp,
                    spirv::KHRCooperativeMatrixStoreOp,
                    spirv::KHRCooperativeMatrixMulAddOp,
                    spirv::KHRCooperativeMatrixLengthOp>();
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  if (failed(
          applyFullConversion(function, *legal, std::move(patterns), config)))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts, remaining;
  function.walk(
      [&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  reconcileUnrealizedCasts(casts, &remaining);
  if (!remaining.empty())
    return emitError(remaining.front().getLoc(), "a value has no SPIR-V form");
  return success();
}

static LogicalResult convertModule(gpu::GPUModuleOp source, KernelAbiAttr abi,
                                   const SPIRVTypeConverter &converter) {
  auto kernels = source.getOps<gpu::GPUFuncOp>();
  if (!llvm::hasSingleElement(kernels))
    return emitError(source.getLoc(), "expected one gpu.func");

  OpBuilder builder(source);
  auto module = spirv::ModuleOp::create(
      builder, source.getLoc(), spirv::AddressingModel::Logical,
      spirv::MemoryModel::GLSL450, std::nullopt, source.getName());
  module->setDiscardableAttrs(source->getDiscardableAttrDictionary());
  FailureOr<spirv::FuncOp> function =
      moveKernel(*kernels.begin(), module, converter);
  Target target = lookupTarget(source);
  if (failed(function) || failed(convertBody(*function, target, converter)))
    return failure();
  declareEntryPoint(*function, abi.getWorkgroupSize(), target);
  source.erase();
  return success();
}

namespace {
struct ConvertVyreGPUToSPIRV
    : vyre::impl::ConvertVyreGPUToSPIRVPassBase<ConvertVyreGPUToSPIRV> {
  void runOnOperation() override {
    SPIRVTypeConverter converter(getWidestEnvironment(&getContext()));
    addMemRefConversion(converter);
    addMatrixConversion(converter);
    for (auto module :
         llvm::make_early_inc_range(getOperation().getOps<gpu::GPUModuleOp>()))
      if (auto abi =
              module->getAttrOfType<KernelAbiAttr>(VyreDialect::abiAttrName))
        if (failed(convertModule(module, abi, converter)))
          return signalPassFailure();
  }
};
} // namespace
