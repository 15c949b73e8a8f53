//===- ResolveLengths.cpp - Lengths that live on the device ---------------===//
//
// The pass keeps one invariant as it walks a program: a buffer has a length on
// the device exactly when a vyre.set_length defines it. Each op that uses such
// a buffer is made to take the buffer and its length apart.
//
//===----------------------------------------------------------------------===//

#include "vyre/Dialect/LibraryOp.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "llvm/ADT/TypeSwitch.h"

#include <map>

namespace vyre {
#define GEN_PASS_DEF_RESOLVELENGTHSPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

namespace {
class Resolver {
public:
  explicit Resolver(ModuleOp module) : symbols(module) {}

  LogicalResult resolve(ProgramOp program);

private:
  LogicalResult resolve(Block &block);
  LogicalResult resolve(DispatchOp op);
  LogicalResult resolve(AllocLikeOp op);
  LogicalResult resolve(RepeatOp op);

  /// Copies `kernel` so that it also takes the lengths of the `sized`
  /// parameters, and then the count of workgroups if it `isCounted`.
  KernelOp specialize(KernelOp kernel, ArrayRef<unsigned> sized,
                      bool isCounted);
  /// Dispatches one invocation of a new kernel, which stores the words that
  /// `compute` makes of `arguments` to a new buffer.
  Value
  computeWords(Emitter &e, StringRef name, ValueRange arguments,
               function_ref<Emitter::Values(Emitter &, ValueRange)> compute);
  /// A buffer that holds the least length of `buffers`.
  Value measure(Emitter &e, ValueRange buffers);

  SymbolTable symbols;
  std::map<std::tuple<Operation *, std::vector<unsigned>, bool>, KernelOp>
      copies;
  /// The buffers that may have a length on the device.
  DenseSet<Value> mayBeSized;
};
} // namespace

static Value getStorage(Value buffer) {
  auto sized = buffer.getDefiningOp<SetLengthOp>();
  return sized ? sized.getBuffer() : buffer;
}

static Value getLength(Value buffer) {
  auto sized = buffer.getDefiningOp<SetLengthOp>();
  return sized ? sized.getLength() : nullptr;
}

/// Makes the users of `buffer` see `length`.
static void attachLength(Value buffer, Value length) {
  Emitter e(buffer.getLoc(), buffer.getContext());
  e.setInsertionPointAfterValue(buffer);
  auto sized = SetLengthOp::create(e, buffer, length);
  buffer.replaceAllUsesExcept(sized, sized);
}

/// Follows lengths forward, around repeats too.
static DenseSet<Value> findSized(ProgramOp program) {
  DenseSet<Value> sized;
  SmallVector<Value> pending;
  program.walk([&](SetLengthOp op) { pending.push_back(op); });
  while (!pending.empty()) {
    Value buffer = pending.pop_back_val();
    if (!buffer || !sized.insert(buffer).second)
      continue;
    for (OpOperand &use : buffer.getUses()) {
      auto carry = [&](RepeatOp repeat, unsigned position) {
        pending.append(
            {repeat.getCarried()[position], repeat.getResult(position)});
      };
      TypeSwitch<Operation *>(use.getOwner())
          .Case(
              [&](DispatchOp op) { pending.push_back(op.getTiedResult(use)); })
          .Case([&](AllocLikeOp op) { pending.push_back(op); })
          .Case([&](RepeatOp op) { carry(op, use.getOperandNumber() - 1); })
          .Case([&](YieldOp op) {
            carry(cast<RepeatOp>(op->getParentOp()), use.getOperandNumber());
          });
    }
  }
  return sized;
}

/// Makes the workgroups from `count[0]` on do nothing, in case the runtime
/// dispatches the whole grid.
static void limitGrid(KernelOp kernel, Value count) {
  Emitter e(&kernel.front().front());
  Value groups = LoadOp::create(e, count, e.i32(0)).getResult(0);
  kernel.walk([&](NumWorkgroupsOp op) {
    if (op.getDimension() == Dimension::X)
      op.replaceAllUsesWith(groups);
  });
  e.guardRest(e(WorkgroupIdOp::create(e, Dimension::X)) < groups);
}

KernelOp Resolver::specialize(KernelOp kernel, ArrayRef<unsigned> sized,
                              bool isCounted) {
  KernelOp &copy = copies[{kernel, sized.vec(), isCounted}];
  if (copy)
    return copy;
  copy = kernel.clone();
  copy.setPrivate();
  symbols.insert(copy, kernel->getIterator());

  Builder builder(kernel);
  Type word = BufferType::get(builder.getI32Type(), Access::Uniform);
  for (unsigned position : sized) {
    BlockArgument length =
        copy.appendParameter(word, copy.getArgName(position) + ".length");
    copy.setArgAttr(position, VyreDialect::lengthFromAttrName,
                    builder.getI32IntegerAttr(length.getArgNumber()));
  }
  if (isCounted)
    limitGrid(copy, copy.appendParameter(word, "count"));
  return copy;
}

Value Resolver::computeWords(
    Emitter &e, StringRef name, ValueRange arguments,
    function_ref<Emitter::Values(Emitter &, ValueRange)> compute) {
  SmallVector<Type> parameters(arguments.getTypes());
  parameters.push_back(BufferType::get(e.getI32Type(), Access::ReadWrite));
  Emitter body(e.getLoc(), e.getContext());
  auto kernel = KernelOp::create(body, name, parameters, ArrayRef<StringRef>(),
                                 ArrayRef<int32_t>{1});
  kernel.setPrivate();
  symbols.insert(kernel);
  body.setInsertionPointToStart(&kernel.front());
  Emitter::Values words = compute(body, kernel.getArguments().drop_back());
  StoreOp::create(body, words, kernel.getArguments().back(), body.i32(0));
  ReturnOp::create(body);

  Emitter::Values operands(arguments);
  operands.push_back(AllocOp::create(e, getHostType(parameters.back()),
                                     e.constant(e.getI64Type(), words.size()),
                                     /*uninit=*/true));
  Value one = e.constant(e.getI64Type(), 1);
  auto dispatch = DispatchOp::create(e, kernel, one, operands);
  // It fails only for a kernel that is already lowered.
  (void)resolve(dispatch);
  return dispatch.getResult(0);
}

Value Resolver::measure(Emitter &e, ValueRange buffers) {
  return computeWords(e, "measure", buffers, [](Emitter &k, ValueRange given) {
    Expr least = k.i32(UINT32_MAX);
    for (Value buffer : given)
      least = least.apply<arith::MinUIOp>(k(LengthOp::create(k, buffer)));
    return Emitter::Values{least};
  });
}

LogicalResult Resolver::resolve(DispatchOp op) {
  SmallVector<unsigned> sized;
  SmallVector<Value> extra;
  for (auto [position, operand] : llvm::enumerate(op.getArgumentsMutable())) {
    Value length = getLength(operand.get());
    if (!length)
      continue;
    sized.push_back(position);
    extra.push_back(length);
    operand.set(getStorage(operand.get()));
    if (Value result = op.getTiedResult(operand))
      attachLength(result, length);
  }
  if (op.getIndirect())
    op.getIndirectMutable().assign(getStorage(op.getIndirect()));
  Value count = op.getCount();
  if (sized.empty() && !count)
    return success();
  auto kernel = symbols.lookup<KernelOp>(op.getKernel());
  if (!kernel)
    return op.emitOpError(
        "cannot pass a length or a count from the device to a "
        "kernel that is already lowered");

  if (count) {
    Emitter e(op);
    Emitter::Values arguments = {getStorage(count)};
    for (Value extent : op.getGrid())
      arguments.push_back(e(extent).resize(32));
    arguments.resize(4, e.i32(1));
    Value command = computeWords(
        e, "clamp_grid", arguments, [](Emitter &k, ValueRange given) {
          Expr wanted = k(LoadOp::create(k, given[0], k.i32(0)).getResult(0));
          return Emitter::Values{wanted.apply<arith::MinUIOp>(given[1]),
                                 given[2], given[3]};
        });
    op.getCountMutable().clear();
    op.getIndirectMutable().assign(command);
    extra.push_back(command);
  }
  op.getArgumentsMutable().append(extra);
  op.setKernel(specialize(kernel, sized, bool(count)).getSymName());
  return success();
}

LogicalResult Resolver::resolve(AllocLikeOp op) {
  Emitter e(op);
  Expr capacity = e.constant(e.getI64Type(), UINT64_MAX);
  llvm::SetVector<Value> lengths;
  for (Value model : op.getModels()) {
    capacity = capacity.apply<arith::MinUIOp>(
        e(CapacityOp::create(e, getStorage(model))));
    if (Value length = getLength(model))
      lengths.insert(length);
  }
  Value buffer = AllocOp::create(e, op.getType(), capacity, op.getUninit());
  if (!lengths.empty()) {
    Value length =
        lengths.size() == 1 ? lengths.front() : measure(e, op.getModels());
    buffer = SetLengthOp::create(e, buffer, length);
  }
  op.replaceAllUsesWith(buffer);
  op.erase();
  return success();
}

LogicalResult Resolver::resolve(RepeatOp op) {
  SmallVector<unsigned> sized;
  for (auto [position, carried] : llvm::enumerate(op.getCarried()))
    if (mayBeSized.contains(carried))
      sized.push_back(position);
  if (sized.empty())
    return resolve(op.getBody().front());

  // Each length is carried in a buffer of its own, after the others.
  auto separateLengths = [&](Operation *user, MutableOperandRange buffers) {
    Emitter e(user);
    for (unsigned position : sized) {
      Value buffer = buffers[position].get();
      buffers[position].set(getStorage(buffer));
      buffers.append(measure(e, buffer));
    }
  };
  auto attachLengths = [&](ValueRange buffers) {
    for (auto [position, length] :
         llvm::zip_equal(sized, buffers.take_back(sized.size())))
      attachLength(buffers[position], length);
  };

  separateLengths(op, op.getInitialMutable());
  Emitter e(op);
  auto repeat = RepeatOp::create(e, op.getCount(), op.getInitial());
  repeat.getProperties() = op.getProperties();
  repeat.getBody().takeBody(op.getBody());
  for (Value length : op.getInitial().take_back(sized.size()))
    repeat.getBody().addArgument(length.getType(), op.getLoc());
  op.replaceAllUsesWith(repeat.getResults().drop_back(sized.size()));
  op.erase();

  attachLengths(repeat.getCarried());
  attachLengths(repeat.getResults());
  if (failed(resolve(repeat.getBody().front())))
    return failure();
  separateLengths(repeat.getYield(), MutableOperandRange(repeat.getYield()));
  return success();
}

LogicalResult Resolver::resolve(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    LogicalResult result =
        TypeSwitch<Operation *, LogicalResult>(&op)
            .Case<DispatchOp, AllocLikeOp, RepeatOp>(
                [&](auto user) { return resolve(user); })
            .Case<CapacityOp, FailIfOp, SetLengthOp>([&](auto) {
              for (OpOperand &operand : op.getOpOperands())
                operand.set(getStorage(operand.get()));
              return success();
            })
            .Default(success());
    if (failed(result))
      return failure();
  }
  return success();
}

LogicalResult Resolver::resolve(ProgramOp program) {
  WalkResult unexpanded = program.walk([](LibraryOpInterface op) -> WalkResult {
    return op.emitOpError("must first be expanded by vyre-expand-library");
  });
  if (unexpanded.wasInterrupted())
    return failure();

  mayBeSized = findSized(program);
  if (failed(resolve(program.front())))
    return failure();
  Operation *exit = program.front().getTerminator();
  for (Value state : exit->getOperands().take_back(program.getNumStates()))
    if (getLength(state))
      return exit->emitOpError("cannot keep a length from the device as state; "
                               "keep it in a state of its own");
  program.walk([](SetLengthOp op) {
    if (op.use_empty())
      op.erase();
  });
  return success();
}

namespace {
struct ResolveLengths : vyre::impl::ResolveLengthsPassBase<ResolveLengths> {
  void runOnOperation() override {
    Resolver resolver(getOperation());
    for (ProgramOp program : getOperation().getOps<ProgramOp>())
      if (failed(resolver.resolve(program)))
        return signalPassFailure();
  }
};
} // namespace
