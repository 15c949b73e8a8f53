//===- TargetLimits.cpp - Whether a kernel fits ---------------------------===//

#include "TargetLimits.h"
#include "Access.h"
#include "PrivateArrays.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Limits.h"
#include "vyre/Dialect/TargetSpec.h"

#include "Quirks.h"

using namespace mlir;
using namespace vyre;

/// The bytes of a kernel's arrays in one space. Equal tables count once.
static uint64_t sumArrayBytes(KernelOp kernel, Space space) {
  uint64_t total = 0;
  DenseSet<Attribute> tables;
  kernel.walk([&](Operation *op) {
    auto table = dyn_cast<TableOp>(op);
    if (table ? !tables.insert(table.getValues()).second : !isa<ArrayOp>(op))
      return;
    auto type = cast<ArrayType>(op->getResult(0).getType());
    if (type.getSpace() == space)
      total += getArrayBytes(type);
  });
  return total;
}

uint64_t vyre::getSharedBytes(KernelOp kernel) {
  return sumArrayBytes(kernel, Space::Workgroup);
}

/// The name of a feature that `op` needs and `target` lacks, if there is one.
static StringRef findMissingFeature(Operation *op, const Target &target) {
  if (isAtomic(op) && getAccessSize(op) == 8 && !target.int64Atomics)
    return "int64_atomics";
  if (isa<LaneIdOp, SubgroupIdOp, SubgroupSizeOp, NumSubgroupsOp, SubgroupOp,
          ShuffleOp, BallotOp, VoteAllOp, VoteAnyOp>(op) &&
      !target.subgroups)
    return "subgroups";
  return "";
}

LogicalResult vyre::checkTargetLimits(KernelOp kernel, const Target &target) {
  struct Need {
    uint64_t amount, limit;
    StringRef what;
    bool isOfTarget = true;
  };
  for (auto [amount, limit, what, isOfTarget] : {
           Need{kernel.getNumInvocations(), target.maxInvocations,
                "invocations in a workgroup"},
           Need{getSharedBytes(kernel), target.maxSharedBytes,
                "bytes of workgroup memory"},
           Need{getMinSubgroupSize(kernel), target.getMaxSubgroupSize(),
                "lanes in a subgroup"},
           Need{assignPrivateSlots(kernel).getTotalBytes(), maxPrivateBytes,
                "bytes of private arrays", false},
           Need{sumArrayBytes(kernel, Space::Constant), maxTableBytes,
                "bytes of tables", false},
           Need{uint64_t(kernel.getWorkgroupSize()[2]), maxWorkgroupDepth,
                "invocations along z", false},
       })
    if (failed(checkNeed(kernel, amount, limit, what,
                         isOfTarget ? &target : nullptr)))
      return failure();

  if (kernel.getFullSubgroups() && target.subgroupSize &&
      kernel.getWorkgroupSize().front() % target.subgroupSize != 0)
    return emitError(kernel.getLoc(), "kernel '")
           << kernel.getSymName() << "' needs full subgroups, but its "
           << kernel.getWorkgroupSize().front()
           << " invocations along x are not a multiple of the subgroup size, "
           << target.subgroupSize;

  // Such a driver starts a subgroup at each row, but numbers them as if it did
  // not.
  uint32_t width = kernel.getWorkgroupSize().front();
  bool miscounts = target.heeds(format::Quirk::MisnumbersSubgroups) &&
                   target.subgroupSize && width % target.subgroupSize != 0 &&
                   width != kernel.getNumInvocations();
  WalkResult missing = kernel.walk([&](Operation *op) -> WalkResult {
    if (miscounts && isa<SubgroupIdOp, NumSubgroupsOp>(op))
      return emitError(op->getLoc(),
                       "this driver misnumbers the subgroups unless a "
                       "workgroup has one dimension, or along x a multiple of ")
             << target.subgroupSize << "; use SwiftShader or a newer lavapipe";
    StringRef feature = findMissingFeature(op, target);
    if (feature.empty())
      return WalkResult::advance();
    return op->emitOpError("needs ")
           << feature << ", which target '" << printTarget(target) << "' lacks";
  });
  return failure(missing.wasInterrupted());
}
