//===- KeepLoops.cpp - A loop that may not end stays ----------------------===//
//
// MLIR and every driver delete a loop whose results are not needed. A kernel
// that should hang would then give results that it never reached.
//
//===----------------------------------------------------------------------===//

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace vyre {
#define GEN_PASS_DEF_KEEPLOOPSPASS
#define GEN_PASS_DEF_MARKLOOPSPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

void vyre::markLoops(Operation *root) {
  root->walk([](Operation *loop) {
    if (!isa<LoopOp, scf::WhileOp>(loop))
      return;
    Block &start = loop->getRegion(0).front();
    if (start.getOps<SideEffectOp>().empty()) {
      auto builder = OpBuilder::atBlockBegin(&start);
      SideEffectOp::create(builder, loop->getLoc());
    }
  });
}

/// Something that no driver may leave out. Each buffer gets a store, since the
/// optimiser may find that some of them are not needed.
static void emitVisibleEffect(Emitter &e, KernelOp kernel) {
  auto outputs = llvm::filter_to_vector(kernel.getArguments(), [](Value value) {
    return isa<BufferType>(value.getType()) && isWritable(value.getType());
  });
  for (Value output : outputs)
    StoreOp::create(e, e.zero(getMemoryElementType(output.getType())), output,
                    e.i32(0));
  if (outputs.empty())
    FenceOp::create(e, Scope::Device);
}

namespace {
struct MarkLoops : vyre::impl::MarkLoopsPassBase<MarkLoops> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<FunctionOpInterface>())
      markLoops(function);
  }
};

struct KeepLoops : vyre::impl::KeepLoopsPassBase<KeepLoops> {
  void runOnOperation() override {
    KernelOp kernel = getOperation();
    SmallVector<SideEffectOp> effects;
    kernel.walk([&](SideEffectOp effect) { effects.push_back(effect); });
    if (effects.empty())
      return markAllAnalysesPreserved();

    // The witness is rotated in each trip, so it always has exactly one bit
    // set. No analysis of ranges or of known bits can prove that.
    Emitter e(&kernel.front().front());
    Value witness = VarOp::create(e, e.i32(1));
    for (SideEffectOp effect : effects) {
      e.setInsertionPoint(effect);
      SetOp::create(e, witness, e(GetOp::create(e, witness)).apply<RotlOp>(1));
      effect.erase();
    }
    e.setInsertionPoint(kernel.front().getTerminator());
    e.ifThen(e(GetOp::create(e, witness)) == 3,
             [&] { emitVisibleEffect(e, kernel); });
  }
};
} // namespace
