//===- FuseMaps.cpp - Element-wise results stay in registers --------------===//

#include "Footprint.h"
#include "vyre/Dialect/LibraryOp.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Optimizer/Passes.h"

#include "mlir/IR/Remarks.h"

namespace vyre {
#define GEN_PASS_DEF_FUSEMAPSPASS
#include "vyre/Optimizer/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Map = ElementwiseOpInterface;

//===----------------------------------------------------------------------===//
// Rewriting maps
//===----------------------------------------------------------------------===//

/// Makes the ops that use a map's result only for its size use the map's inputs
/// instead.
static void forwardSizes(Map map) {
  for (Operation *user :
       llvm::SetVector<Operation *>(map->user_begin(), map->user_end())) {
    if (auto like = dyn_cast<AllocLikeOp>(user)) {
      llvm::SetVector<Value> models(llvm::from_range, like.getModels());
      models.remove_if(
          [&](Value model) { return model.getDefiningOp() == map; });
      models.insert_range(map->getOperands());
      like->setOperands(models.getArrayRef());
    } else if (isa<CapacityOp>(user)) {
      Emitter e(user);
      Expr least = e.constant(e.getI64Type(), UINT64_MAX);
      for (Value input : map->getOperands())
        least = least.apply<arith::MinUIOp>(e(CapacityOp::create(e, input)));
      user->getResult(0).replaceAllUsesWith(least);
      user->erase();
    }
  }
}

/// Replaces `maps`, which are in order, with one at the place of the last. It
/// has those of their results that anything else uses.
static Map merge(ArrayRef<Map> maps) {
  auto body = std::make_unique<Block>();
  SmallVector<Value> inputs, results, yielded;
  DenseMap<Value, Value> elements;
  for (Map map : maps) {
    Block &code = map->getRegion(0).front();
    for (auto [input, argument] :
         llvm::zip_equal(map->getOperands(), code.getArguments())) {
      Value &element = elements[input];
      if (!element) {
        inputs.push_back(input);
        element = body->addArgument(argument.getType(), argument.getLoc());
      }
      argument.replaceAllUsesWith(element);
    }
    for (auto [result, element] :
         llvm::zip_equal(map->getResults(), code.back().getOperands())) {
      elements[result] = element;
      if (llvm::all_of(result.getUsers(),
                       [&](Operation *user) { return user == maps.back(); }))
        continue;
      results.push_back(result);
      yielded.push_back(element);
    }
    code.back().erase();
    body->getOperations().splice(body->end(), code.getOperations());
  }

  Emitter e(maps.back());
  OperationState state(e.getLoc(), maps.back()->getName(), inputs,
                       ValueRange(results).getTypes());
  state.addRegion()->push_back(body.release());
  Operation *merged = e.create(state);
  e.setInsertionPointToEnd(&merged->getRegion(0).front());
  YieldOp::create(e, yielded);
  for (auto [from, to] : llvm::zip_equal(results, merged->getResults()))
    from.replaceAllUsesWith(to);
  for (Map map : llvm::reverse(maps))
    map->erase();
  return cast<Map>(merged);
}

/// Goes backward, since an op's last user may be about to go.
static void removeUnused(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (isOpTriviallyDead(&op) || (isa<Map>(op) && op.use_empty()))
      op.erase();
    else if (isa<Map>(op) && llvm::any_of(op.getResults(), [](Value result) {
               return result.use_empty();
             }))
      merge(cast<Map>(op));
  }
}

//===----------------------------------------------------------------------===//
// Choosing what to fuse
//===----------------------------------------------------------------------===//

/// Fusing moves a map down to its consumer. If the map has other users, the
/// consumer must come before them, and must not change the map's length.
static std::string checkOtherUsers(Map producer, Operation *consumer) {
  bool hasOthers = false;
  for (Operation *user : producer->getUsers()) {
    if (user == consumer)
      continue;
    hasOthers = true;
    if (!isa<Map>(consumer))
      return "its result has another use";
    if (!consumer->isBeforeInBlock(
            consumer->getBlock()->findAncestorOpInBlock(*user)))
      return "its result is needed in memory by then";
  }
  if (hasOthers && !llvm::all_of(consumer->getOperands(), [&](Value input) {
        return input.getDefiningOp() == producer ||
               llvm::is_contained(producer->getOperands(), input);
      }))
    return "its result has another use, and may be longer than the consumer's";
  return "";
}

namespace {
class Fuser {
public:
  explicit Fuser(const Target &target) : target(target) {}
  void fuse(Block &block);

private:
  /// Each of these gives the reason why the two cannot be fused, or an empty
  /// string if they can.
  std::string checkFit(Operation *producer, Operation *consumer);
  std::string check(Value buffer, Operation *consumer);

  void mergeProducers(Map map);
  void explain(Operation *consumer);

  Target target;
  SymbolTableCollection symbols;
};
} // namespace

std::string Fuser::checkFit(Operation *producer, Operation *consumer) {
  llvm::SetVector<Operation *> group(llvm::from_range,
                                     ArrayRef{producer, consumer});
  Operation *host = isa<Map>(consumer) ? producer : consumer;
  for (OpOperand &input : host->getOpOperands())
    if (Map fused = getFusedProducer(input))
      group.insert(fused);
  for (OpResult result : host->getResults())
    if (Map fused = getFusedConsumer(result))
      group.insert(fused);

  Footprint footprint;
  for (Operation *op : group)
    footprint.add(op, symbols);
  for (Operation *op : group)
    for (Value result : op->getResults())
      if (llvm::all_of(result.getUsers(),
                       [&](Operation *user) { return group.contains(user); }))
        footprint.remove(result);
  return footprint.findExcess(target, isa<Map>(host) ? 0 : maxOwnArguments);
}

std::string Fuser::check(Value buffer, Operation *consumer) {
  Operation *producer = buffer.getDefiningOp();
  if (producer->getBlock() != consumer->getBlock())
    return "only the consumer is in the repeat";
  if (auto map = dyn_cast<Map>(producer)) {
    if (!isa<Map>(consumer) && !acceptsFusion(consumer, buffer))
      return "the consumer must read it from memory";
    if (std::string reason = checkOtherUsers(map, consumer); !reason.empty())
      return reason;
    if (!isa<Map>(consumer) && !map->hasOneUse())
      return "the consumer takes it twice";
    if (map.getIntoProducer())
      return "it is fused with its own producer";
  } else {
    if (!acceptsFusion(producer, buffer))
      return "the producer must write it to memory";
    if (!buffer.hasOneUse())
      return "its result has another use";
    if (cast<Map>(consumer).getIntoConsumer() ||
        cast<Map>(consumer).getIntoProducer())
      return "the consumer is fused with another op";
  }
  return checkFit(producer, consumer);
}

void Fuser::mergeProducers(Map map) {
  for (unsigned position = 0; position < map->getNumOperands();) {
    Value input = map->getOperand(position++);
    auto producer = input.getDefiningOp<Map>();
    if (!producer || !check(input, map).empty())
      continue;
    map = merge({producer, map});
    position = 0;
  }
}

/// Remarks on each buffer that still passes between a map and a library op.
void Fuser::explain(Operation *consumer) {
  for (OpOperand &input : consumer->getOpOperands()) {
    auto producer = input.get().getDefiningOp<LibraryOpInterface>();
    if (!producer || (!isa<Map>(*producer) && !isa<Map>(consumer)) ||
        getFusedProducer(input) ||
        getFusedConsumer(cast<OpResult>(input.get())))
      continue;
    if (auto missed = remark::missed(
            consumer->getLoc(),
            remark::RemarkOpts::name("NotFused").category("fusion")))
      missed << remark::reason("{0} does not fuse with this {1}: {2}",
                               producer->getName().getStringRef(),
                               consumer->getName().getStringRef(),
                               check(input.get(), consumer));
  }
}

void Fuser::fuse(Block &block) {
  for (Map map : llvm::to_vector(llvm::reverse(block.getOps<Map>())))
    forwardSizes(map);
  removeUnused(block);
  // A merge erases only the op in hand and earlier ones.
  for (Map map : llvm::to_vector(block.getOps<Map>()))
    mergeProducers(map);

  for (Map map : block.getOps<Map>()) {
    if (!map->hasOneUse())
      continue;
    OpOperand &use = *map->use_begin();
    if (!isa<Map>(use.getOwner()) && check(use.get(), use.getOwner()).empty())
      map.setIntoConsumer(true);
  }
  for (Map map : block.getOps<Map>())
    for (Value input : map->getOperands())
      if (Operation *producer = input.getDefiningOp();
          producer && !isa<Map>(producer) && check(input, map).empty())
        map.setIntoProducer(true);
  for (auto op : block.getOps<LibraryOpInterface>())
    explain(op);
}

namespace {
struct FuseMaps : vyre::impl::FuseMapsPassBase<FuseMaps> {
  void runOnOperation() override {
    Fuser fuser(lookupTarget(getOperation()));
    for (ProgramOp program : getOperation().getOps<ProgramOp>())
      program.walk([&](Operation *op) {
        if (isa<ProgramOp, RepeatOp>(op))
          fuser.fuse(op->getRegion(0).front());
      });
  }
};
} // namespace
