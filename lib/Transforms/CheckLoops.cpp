//===- CheckLoops.cpp - Detects a driver that cuts loops ------------------===//

#include "Lanes.h"
#include "vyre/Dialect/KernelAbi.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "KernelLayout.h"
#include "Quirks.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"

namespace vyre {
#define GEN_PASS_DEF_CHECKLOOPSPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

static constexpr int32_t widestCPUSubgroup = 16;

/// Appends the probe to `kernel`, with the fault flag at `binding`.
static void addProbe(gpu::GPUFuncOp kernel, uint32_t binding) {
  Emitter e(kernel.front().getTerminator());
  auto append = [&](Type type, ArrayRef<NamedAttribute> attributes) {
    unsigned position = kernel.getNumArguments();
    // It fails only for a function type that cannot be cloned.
    (void)kernel.insertArgument(position, type, e.getDictionaryAttr(attributes),
                                e.getLoc());
    return kernel.getArgument(position);
  };
  // The count comes from the host, so that the driver cannot unroll the loop.
  Value trips = append(e.getI32Type(), {});
  Value fault = append(
      MemRefType::get({ShapedType::kDynamic}, e.getI32Type(), AffineMap(),
                      e.getAttr<spirv::StorageClassAttr>(
                          spirv::StorageClass::StorageBuffer)),
      NamedAttribute(
          VyreDialect::bindingAttrName,
          e.getAttr<BindingAttr>(binding, Access::ReadWrite, false)));

  // The driver cannot find a closed form for this recurrence either.
  auto advance = [](auto state) { return (state * state) ^ 5; };
  uint32_t expected = 3;
  for (uint32_t trip = 0; trip < format::loopProbeTrips; ++trip)
    expected = advance(expected);
  Emitter::Values last = e.forLoop(
      e.i32(0), trips, 1, Value(e.i32(3)), [&](Expr, ValueRange state) {
        return Emitter::Values{advance(e(state[0]))};
      });
  e.ifThen(e(last[0]) != expected, [&] {
    Value first = arith::ConstantIndexOp::create(e, 0);
    memref::AtomicRMWOp::create(e, arith::AtomicRMWKind::ori, e.i32(1), fault,
                                first);
  });
}

/// Some drivers run a partial subgroup's missing lanes, and give their
/// loads 0. A loop that ends on what it loads would spend the whole budget in
/// them.
static void stopMissingLanes(gpu::GPUFuncOp kernel, const Target &target) {
  Emitter e(&kernel.front().front());
  e.guardRest(isActive(e, getId<gpu::LaneIdOp>(e), target));
}

/// Some drivers go on computing a loop's values in the lanes that have left it,
/// and keep only what it carries. So a loop that works before its test is made
/// to carry its results, and to test only a flag.
static void carryResults(scf::WhileOp loop) {
  scf::ConditionOp test = loop.getConditionOp();
  if (loop.use_empty() ||
      llvm::equal(test.getArgs(), loop.getBeforeArguments()))
    return;
  Emitter e(loop);
  auto moveHere = [&](Block *block, ValueRange arguments) {
    for (auto [argument, value] : llvm::zip(block->getArguments(), arguments))
      argument.replaceAllUsesWith(value);
    e.getInsertionBlock()->getOperations().splice(
        e.getInsertionPoint(), block->getOperations(), block->begin(),
        std::prev(block->end()));
    return Emitter::Values(block->getTerminator()->getOperands());
  };
  // The state is the old one, then the flag, then the results.
  size_t flag = loop.getInits().size();
  Emitter::Values initial(loop.getInits());
  initial.push_back(e.i1(true));
  for (Type type : loop.getResultTypes())
    initial.push_back(e.zero(type));
  Emitter::Values last = e.whileLoop(
      initial, [&](ValueRange state) { return state[flag]; },
      [&](ValueRange state) {
        Emitter::Values tested = moveHere(loop.getBeforeBody(), state);
        Emitter::Values next = e.ifElse(
            tested.front(),
            [&] {
              return moveHere(loop.getAfterBody(),
                              ArrayRef(tested).drop_front());
            },
            [&] { return Emitter::Values(state.take_front(flag)); });
        next.append(tested);
        return next;
      });
  loop.replaceAllUsesWith(ArrayRef(last).drop_front(flag + 1));
  loop.erase();
}

namespace {
struct CheckLoops : vyre::impl::CheckLoopsPassBase<CheckLoops> {
  void runOnOperation() override {
    gpu::GPUModuleOp module = getOperation();
    auto abi = module->getAttrOfType<KernelAbiAttr>(VyreDialect::abiAttrName);
    if (!abi || abi.getLoops() == Loops::Checked)
      return markAllAnalysesPreserved();

    bool hasLoop =
        module.walk([](scf::WhileOp) { return WalkResult::interrupt(); })
            .wasInterrupted();
    Target target = lookupTarget(module);
    Loops loops = !hasLoop            ? Loops::None
                  : target.checkLoops ? Loops::Checked
                                      : Loops::Unchecked;
    module->setAttr(
        VyreDialect::abiAttrName,
        KernelAbiAttr::get(&getContext(), abi.getNames(), abi.getSignature(),
                           abi.getWorkgroupSize(), abi.getFullSubgroups(),
                           abi.getSharedBytes(), loops, abi.getWidenedBy()));
    for (auto kernel : module.getOps<gpu::GPUFuncOp>()) {
      if (target.heeds(format::Quirk::ZeroesLoopLoads))
        kernel.walk([](scf::WhileOp loop) {
          if (!llvm::all_of(llvm::make_pointer_range(*loop.getBeforeBody()),
                            isMemoryEffectFree))
            carryResults(loop);
        });
      if (loops != Loops::Checked)
        continue;
      if (target.heeds(format::Quirk::LosesLoopValues))
        kernel.walk(carryResults);
      addProbe(kernel, getPlainLayout(module).loopCheck->faultBinding);
      if (target.heeds(format::Quirk::RunsMissingLanes) && target.subgroups &&
          abi.getWorkgroupSize()[0] % widestCPUSubgroup != 0)
        stopMissingLanes(kernel, target);
    }
  }
};
} // namespace
