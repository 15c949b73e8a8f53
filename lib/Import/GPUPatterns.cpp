//===- GPUPatterns.cpp - Ids, barriers and all_reduce ---------------------===//

#include "Import.h"

#include "mlir/Dialect/GPU/Utils/GPUUtils.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::importer;

using Values = Emitter::Values;
using Reduction = gpu::AllReduceOperation;

template <typename... Ops>
static void addExpansions(RewritePatternSet &patterns,
                          Values (*...formulas)(Emitter &, Ops)) {
  (patterns.add<Expansion<Ops>>(patterns.getContext(), formulas), ...);
}

//===----------------------------------------------------------------------===//
// Ids and barriers
//===----------------------------------------------------------------------===//

Value importer::toIndex(Emitter &e, Value number) {
  return e.emit<arith::IndexCastUIOp>(e.getIndexType(), number);
}

template <typename From, typename To>
static Values convertGridId(Emitter &e, From op) {
  return {toIndex(e, To::create(e, Dimension(op.getDimension())))};
}

static Values convertBlockDim(Emitter &e, gpu::BlockDimOp op) {
  ArrayRef<int32_t> extents =
      op->getParentOfType<KernelOp>().getWorkgroupSize();
  return {
      arith::ConstantIndexOp::create(e, extents[unsigned(op.getDimension())])};
}

static Values convertBarrier(Emitter &e, gpu::BarrierOp) {
  BarrierOp::create(e, MemoryKindAttr());
  return {};
}

//===----------------------------------------------------------------------===//
// Workgroups
//===----------------------------------------------------------------------===//

Value importer::combine(Emitter &e, Reduction kind, Value x, Value y) {
  return vector::makeArithReduction(e, e.getLoc(),
                                    gpu::convertReductionKind(kind), x, y);
}

static Value applyReduction(Emitter &e, gpu::AllReduceOp op, Value x, Value y) {
  if (op.getOp())
    return combine(e, *op.getOp(), x, y);
  Block &body = op.getBody().front();
  IRMapping mapping;
  mapping.map(body.getArguments(), ValueRange{x, y});
  for (Operation &inner : body.without_terminator())
    e.clone(inner, mapping);
  return mapping.lookup(body.getTerminator()->getOperand(0));
}

/// Reduces by combining adjacent pairs in a tree, so that the result is the
/// same for any subgroup size, and the region need not be commutative.
static Values convertAllReduce(Emitter &e, gpu::AllReduceOp op) {
  // A workgroup that is empty, or past any device's limit, is refused later.
  uint32_t count = std::clamp<uint64_t>(
      op->getParentOfType<KernelOp>().getNumInvocations(), 1, 1 << 16);
  auto type =
      ArrayType::get(e.getContext(), count, op.getType(), Space::Workgroup);
  Value partial = ArrayOp::create(e, type, /*uninit=*/true);
  auto load = [&](Value index) {
    return LoadOp::create(e, partial, index).getResult(0);
  };
  auto barrier = [&] {
    BarrierOp::create(
        e, MemoryKindAttr::get(e.getContext(), MemoryKind::Workgroup));
  };

  Expr self = e(LocalIndexOp::create(e));
  StoreOp::create(e, op.getValue(), partial, self);
  barrier();
  for (uint32_t step = 1; step < count; step *= 2) {
    e.ifThen(((self & (2 * step - 1)) == 0) & (self + step < count), [&] {
      Value left = load(self), right = load(self + step);
      StoreOp::create(e, applyReduction(e, op, left, right), partial, self);
    });
    barrier();
  }
  Value total = AssumeUniformOp::create(e, load(e.i32(0)));
  // The op may be in a loop, whose next trip overwrites the total.
  barrier();
  return {total};
}

void importer::populateWorkgroupPatterns(RewritePatternSet &patterns) {
  addExpansions(patterns, convertGridId<gpu::ThreadIdOp, LocalIdOp>,
                convertGridId<gpu::BlockIdOp, WorkgroupIdOp>,
                convertGridId<gpu::GridDimOp, NumWorkgroupsOp>,
                convertGridId<gpu::GlobalIdOp, GlobalIdOp>, convertBlockDim,
                convertBarrier, convertAllReduce);
}
