//===- MemoryPatterns.cpp - Memory ops to SPIR-V --------------------------===//

#include "vyre/Conversion/GPUToSPIRV.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace vyre;

using spirv::MemorySemantics;
using spirv::StorageClass;

/// Only buffers have an explicit layout, and are wrapped in a block.
static bool isBuffer(StorageClass storageClass) {
  return storageClass == StorageClass::StorageBuffer ||
         storageClass == StorageClass::Uniform;
}

static StorageClass getStorageClass(Value pointer) {
  return cast<spirv::PointerType>(pointer.getType()).getStorageClass();
}

void vyre::addMemRefConversion(SPIRVTypeConverter &converter) {
  converter.addConversion([](MemRefType type) -> Type {
    auto space =
        dyn_cast_if_present<spirv::StorageClassAttr>(type.getMemorySpace());
    Type element = type.getElementType();
    if (!space || !isScalar(element) || !type.getLayout().isIdentity())
      return nullptr;
    uint32_t stride = element.getIntOrFloatBitWidth() / 8;
    if (type.getRank() == 2 && llvm::is_contained({2, 4}, type.getDimSize(1))) {
      element = VectorType::get(type.getDimSize(1), element);
      stride *= type.getDimSize(1);
    } else if (type.getRank() != 1) {
      return nullptr;
    }

    bool hasLayout = isBuffer(space.getValue());
    Type array = type.isDynamicDim(0)
                     ? Type(spirv::RuntimeArrayType::get(element, stride))
                     : spirv::ArrayType::get(element, type.getDimSize(0),
                                             hasLayout ? stride : 0);
    return spirv::PointerType::get(
        hasLayout ? spirv::StructType::get(array, /*offsetInfo=*/{0u}) : array,
        space.getValue());
  });
}

Value vyre::getElementPointer(OpBuilder &builder, Location loc, Value base,
                              ValueRange indices) {
  SmallVector<Value> path;
  if (isBuffer(getStorageClass(base)))
    path.push_back(
        spirv::ConstantOp::getZero(builder.getI32Type(), loc, builder));
  llvm::append_range(path, indices);
  return spirv::AccessChainOp::create(builder, loc, base, path);
}

static spirv::Scope getAtomicScope(Value pointer) {
  return getStorageClass(pointer) == StorageClass::Workgroup
             ? spirv::Scope::Workgroup
             : spirv::Scope::Device;
}

namespace {
/// A view of rank 2 is an array of vectors. A vector access takes a whole one,
/// so it drops its last index.
template <typename Op>
struct ConvertAccess : OpConversionPattern<Op> {
  using OpConversionPattern<Op>::OpConversionPattern;

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    constexpr bool isVector =
        llvm::is_one_of<Op, vector::LoadOp, vector::StoreOp>();
    constexpr bool isStore =
        llvm::is_one_of<Op, memref::StoreOp, vector::StoreOp>();
    ValueRange operands = adaptor.getOperands();
    Value pointer = getElementPointer(rewriter, op.getLoc(), operands[isStore],
                                      adaptor.getIndices().drop_back(isVector));
    if (isStore)
      rewriter.replaceOpWithNewOp<spirv::StoreOp>(op, pointer, operands[0]);
    else
      rewriter.replaceOpWithNewOp<spirv::LoadOp>(op, pointer);
    return success();
  }
};

/// Upstream's pattern gives semantics that Vulkan forbids.
struct ConvertAtomic : OpConversionPattern<memref::AtomicRMWOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(memref::AtomicRMWOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    auto replaceWith = [&]<typename Atomic>() {
      Value pointer = getElementPointer(
          rewriter, op.getLoc(), adaptor.getMemref(), adaptor.getIndices());
      rewriter.replaceOpWithNewOp<Atomic>(
          op, op.getType(), pointer, getAtomicScope(pointer),
          MemorySemantics::None, adaptor.getValue());
      return success();
    };
    switch (op.getKind()) {
    case arith::AtomicRMWKind::addi:
      return replaceWith.operator()<spirv::AtomicIAddOp>();
    case arith::AtomicRMWKind::addf:
      return replaceWith.operator()<spirv::EXTAtomicFAddOp>();
    case arith::AtomicRMWKind::andi:
      return replaceWith.operator()<spirv::AtomicAndOp>();
    case arith::AtomicRMWKind::ori:
      return replaceWith.operator()<spirv::AtomicOrOp>();
    case arith::AtomicRMWKind::xori:
      return replaceWith.operator()<spirv::AtomicXorOp>();
    case arith::AtomicRMWKind::minu:
      return replaceWith.operator()<spirv::AtomicUMinOp>();
    case arith::AtomicRMWKind::mins:
      return replaceWith.operator()<spirv::AtomicSMinOp>();
    case arith::AtomicRMWKind::maxu:
      return replaceWith.operator()<spirv::AtomicUMaxOp>();
    case arith::AtomicRMWKind::maxs:
      return replaceWith.operator()<spirv::AtomicSMaxOp>();
    case arith::AtomicRMWKind::assign:
      return replaceWith.operator()<spirv::AtomicExchangeOp>();
    default:
      return rewriter.notifyMatchFailure(op, "SPIR-V has no such atomic");
    }
  }
};

struct ConvertCompareExchange : OpConversionPattern<MemRefCompareExchangeOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(MemRefCompareExchangeOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Value pointer = getElementPointer(
        rewriter, op.getLoc(), adaptor.getMemref(), adaptor.getIndices());
    rewriter.replaceOpWithNewOp<spirv::AtomicCompareExchangeOp>(
        op, op.getType(), pointer, getAtomicScope(pointer),
        MemorySemantics::None, MemorySemantics::None, adaptor.getDesired(),
        adaptor.getExpected());
    return success();
  }
};
} // namespace

static MemorySemantics getOrdering(bool workgroup, bool storage) {
  return MemorySemantics::AcquireRelease |
         (workgroup ? MemorySemantics::WorkgroupMemory
                    : MemorySemantics::None) |
         (storage ? MemorySemantics::UniformMemory : MemorySemantics::None);
}

static LogicalResult convertBarrier(BarrierOp op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<spirv::ControlBarrierOp>(
      op, spirv::Scope::Workgroup, spirv::Scope::Workgroup,
      getOrdering(op.orders(MemoryKind::Workgroup),
                  op.orders(MemoryKind::Storage)));
  return success();
}

static LogicalResult convertFence(FenceOp op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<spirv::MemoryBarrierOp>(
      op,
      op.getScope() == Scope::Device ? spirv::Scope::Device
                                     : spirv::Scope::Workgroup,
      getOrdering(/*workgroup=*/true, /*storage=*/true));
  return success();
}

void vyre::populateMemoryToSPIRVPatterns(const SPIRVTypeConverter &converter,
                                         RewritePatternSet &patterns) {
  patterns.add<ConvertAccess<memref::LoadOp>, ConvertAccess<memref::StoreOp>,
               ConvertAccess<vector::LoadOp>, ConvertAccess<vector::StoreOp>,
               ConvertAtomic, ConvertCompareExchange>(
      converter, patterns.getContext(), /*benefit=*/10);
  patterns.add(convertBarrier).add(convertFence);
}
