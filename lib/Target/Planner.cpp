//===- Planner.cpp - Programs to plans ------------------------------------===//
//
// In a program buffers are values, and in a plan they are slots that steps
// overwrite. An op that writes to a value takes over its slot if nothing can
// read the value afterwards, and otherwise works on a copy.
//
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "Expressions.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Parameters.h"

#include "Scalars.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

using fb::Opcode;

//===----------------------------------------------------------------------===//
// Signatures
//===----------------------------------------------------------------------===//

/// Describes a scalar, or the elements of a buffer.
static std::unique_ptr<fb::ElementTypeT> describeType(Type type) {
  type = getMemoryElementType(type);
  Layout layout = getLayout(type);
  auto description = std::make_unique<fb::ElementTypeT>();
  description->spelling = debugString(type);
  description->size = layout.size;
  for (Leaf leaf : layout.leaves)
    description->leaves.emplace_back(
        leaf.offset, fb::ScalarKind(getScalarType(leaf.type).kind));
  return description;
}

static std::unique_ptr<fb::ShapeT>
describeShape(const Presentation &presentation) {
  if (!presentation.shape)
    return nullptr;
  auto shape = std::make_unique<fb::ShapeT>();
  shape->sizes = *presentation.shape;
  return shape;
}

/// Gives the parameter's slot, or its expression if it is a scalar.
static uint32_t addParameter(fb::EntryT &entry, Expressions &expressions,
                             Operation *owner, StringRef name, Type type,
                             bool isState) {
  uint32_t position = entry.parameters.size();
  fb::ParameterT &parameter =
      *entry.parameters.emplace_back(std::make_unique<fb::ParameterT>());
  parameter.name = name;
  Presentation presentation = presentParameter(owner, position);
  parameter.type = describeType(presentation.element);
  parameter.shape = describeShape(presentation);
  llvm::append_range(parameter.type->is_signed, presentation.signs);
  if (isScalar(type)) {
    parameter.kind = fb::ParameterKind::Scalar;
    return expressions.leaf(Opcode::Scalar, position);
  }
  parameter.kind =
      isState ? fb::ParameterKind::State : fb::ParameterKind::Input;
  parameter.slot = entry.slots.size();
  entry.slots.emplace_back(parameter.type->size,
                           expressions.leaf(Opcode::Length, position));
  return parameter.slot;
}

using Steps = std::vector<std::unique_ptr<fb::StepT>>;

template <typename Action>
static void addStep(Steps &steps, Action action) {
  steps.emplace_back(std::make_unique<fb::StepT>())
      ->action.Set(std::move(action));
}

fb::EntryT vyre::planKernel(LoweredKernel &kernel, uint32_t position) {
  fb::EntryT entry;
  entry.name = kernel.getName();
  entry.is_kernel = true;
  Expressions expressions(entry.expressions);
  fb::DispatchT dispatch;
  dispatch.kernel = position;
  for (unsigned dimension : {0, 1, 2})
    dispatch.grid.push_back(expressions.leaf(Opcode::Grid, dimension));
  for (auto [index, type] :
       llvm::enumerate(kernel.abi.getSignature().getInputs()))
    (isScalar(type) ? dispatch.scalars : dispatch.buffers)
        .push_back(addParameter(entry, expressions, kernel.module,
                                kernel.getParameterName(index), type,
                                isWritable(type)));
  addStep(entry.steps, std::move(dispatch));
  return entry;
}

//===----------------------------------------------------------------------===//
// Programs
//===----------------------------------------------------------------------===//

namespace {
class Planner {
public:
  using Slot = uint32_t;

  Planner(ProgramOp program, const KernelIndex &kernels)
      : program(program), kernels(kernels), expressions(entry.expressions) {}

  FailureOr<fb::EntryT> plan();

private:
  LogicalResult plan(Block &block);
  LogicalResult plan(AllocOp op);
  LogicalResult plan(EmbedOp op);
  LogicalResult plan(DispatchOp op);
  LogicalResult plan(RepeatOp op);
  LogicalResult planArithmetic(Operation *op);
  void planReturn(Operation *op);

  Expressions::Id getCapacity(Value buffer);
  Slot addSlot(Value buffer);
  /// A slot that holds `buffer`, for reading.
  Slot borrow(Value buffer);
  /// A new slot that holds `buffer`.
  Slot duplicate(Value buffer);
  /// Whether nothing needs the operand's slot after its owner has run.
  bool isLastUse(OpOperand &use);
  /// A slot that holds the operand, and that its owner may overwrite.
  Slot take(OpOperand &use);
  /// Leaves the terminator's `values` in `targets`, all at once. No other step
  /// may touch the slots in `reserved`.
  void moveInto(Operation *terminator, ValueRange values,
                ArrayRef<Slot> targets, DenseSet<Slot> reserved,
                StringRef what);
  bool isInput(Value buffer);

  ProgramOp program;
  const KernelIndex &kernels;
  fb::EntryT entry;
  Expressions expressions;
  Steps *steps = &entry.steps;
  uint32_t depth = 0;
  DenseMap<Value, Expressions::Id> scalars;
  /// An allocation has no slot: each use makes its own.
  DenseMap<Value, Slot> slots;
};
} // namespace

Expressions::Id Planner::getCapacity(Value buffer) {
  if (auto alloc = buffer.getDefiningOp<AllocOp>())
    return scalars.at(alloc.getCapacity());
  return entry.slots[slots.at(buffer)].capacity();
}

Planner::Slot Planner::addSlot(Value buffer) {
  Expressions::Id capacity = getCapacity(buffer);
  entry.slots.emplace_back(getElementSize(buffer.getType()), capacity);
  return entry.slots.size() - 1;
}

Planner::Slot Planner::borrow(Value buffer) {
  return buffer.getDefiningOp<AllocOp>() ? duplicate(buffer) : slots.at(buffer);
}

Planner::Slot Planner::duplicate(Value buffer) {
  Slot slot = addSlot(buffer);
  auto alloc = buffer.getDefiningOp<AllocOp>();
  if (!alloc)
    addStep(*steps, fb::CopyT{{}, slots.at(buffer), slot});
  else if (!alloc.getUninit())
    addStep(*steps, fb::ClearT{{}, slot});
  return slot;
}

bool Planner::isInput(Value buffer) {
  return llvm::is_contained(
      program.getArguments().drop_back(program.getNumStates()), buffer);
}

bool Planner::isLastUse(OpOperand &use) {
  Operation *owner = use.getOwner();
  Block *block = owner->getBlock();
  // A repeat's next trip needs whatever comes from outside it.
  if (use.get().getParentBlock() != block || isInput(use.get()))
    return false;
  return llvm::all_of(use.get().getUses(), [&](OpOperand &other) {
    if (&other == &use || isa<CapacityOp>(other.getOwner()))
      return true;
    // A `vyre.set_length` is never the end of a buffer's use, since the
    // program's return reads the buffer through it.
    return !isa<SetLengthOp>(other.getOwner()) &&
           block->findAncestorOpInBlock(*other.getOwner())
               ->isBeforeInBlock(owner);
  });
}

Planner::Slot Planner::take(OpOperand &use) {
  return isLastUse(use) ? borrow(use.get()) : duplicate(use.get());
}

void Planner::moveInto(Operation *terminator, ValueRange values,
                       ArrayRef<Slot> targets, DenseSet<Slot> reserved,
                       StringRef what) {
  SmallVector<Slot> sources;
  for (auto [value, target] : llvm::zip_equal(values, targets)) {
    Expressions::Id has = getCapacity(value),
                    needs = entry.slots[target].capacity();
    if (has != needs)
      addStep(*steps,
              fb::RequireT{{},
                           expressions.apply(Opcode::Equal, has, needs),
                           ("the capacity of " + what + " changed, at " +
                            debugString(terminator->getLoc()))
                               .str()});
    bool isMovable = value.getParentBlock() == terminator->getBlock() &&
                     !isInput(value) && slots.contains(value) &&
                     reserved.insert(slots.at(value)).second;
    sources.push_back(isMovable ? slots.at(value) : duplicate(value));
  }
  for (auto [position, target] : llvm::enumerate(targets)) {
    Slot source = sources[position];
    if (source == target)
      continue;
    addStep(*steps, fb::SwapT{{}, source, target});
    llvm::replace(sources, target, source);
  }
}

LogicalResult Planner::plan(AllocOp op) {
  if (expressions.dependsOnTrip(getCapacity(op)))
    return op.emitOpError(
        "has a capacity that depends on a repeat's trip number");
  return success();
}

LogicalResult Planner::plan(EmbedOp op) {
  std::string bytes = op.getBytes();
  fb::UploadT upload;
  upload.slot = slots[op] = entry.slots.size();
  upload.words.resize(llvm::divideCeil(bytes.size(), sizeof(uint32_t)));
  llvm::copy(bytes, reinterpret_cast<char *>(upload.words.data()));
  entry.slots.emplace_back(
      getElementSize(op.getType()),
      expressions.constant(op.getValues().getNumElements()));
  addStep(*steps, std::move(upload));
  return success();
}

LogicalResult Planner::plan(DispatchOp op) {
  auto kernel = kernels.find(op.getKernel());
  if (kernel == kernels.end() || op.getCount())
    return op.emitOpError("must first be lowered by vyre-to-spirv");
  fb::DispatchT dispatch;
  dispatch.kernel = kernel->second;
  for (Value extent : op.getGrid())
    dispatch.grid.push_back(scalars.at(extent));
  dispatch.grid.resize(3, expressions.constant(1));
  if (op.getIndirect())
    dispatch.indirect = borrow(op.getIndirect());
  for (OpOperand &argument : op.getArgumentsMutable()) {
    if (isScalar(argument.get().getType())) {
      dispatch.scalars.push_back(scalars.at(argument.get()));
    } else if (Value result = op.getTiedResult(argument)) {
      dispatch.buffers.push_back(take(argument));
      slots[result] = dispatch.buffers.back();
    } else {
      dispatch.buffers.push_back(borrow(argument.get()));
    }
  }
  addStep(*steps, std::move(dispatch));
  return success();
}

LogicalResult Planner::plan(RepeatOp op) {
  SmallVector<Slot> carried;
  for (auto [initial, argument, result] : llvm::zip_equal(
           op.getInitialMutable(), op.getCarried(), op.getResults())) {
    carried.push_back(take(initial));
    slots[argument] = carried.back();
    slots[result] = carried.back();
  }
  fb::RepeatT repeat;
  repeat.count = scalars.at(op.getCount());
  repeat.batch = op.getBatch().value_or(op.getFlag() ? 1 : 0);
  if (op.getFlag())
    repeat.flag = carried[*op.getFlag()];

  scalars[op.getTrip()] = expressions.leaf(Opcode::Trip, depth++);
  Steps *outer = std::exchange(steps, &repeat.body);
  if (failed(plan(op.getBody().front())))
    return failure();
  moveInto(op.getYield(), op.getYield()->getOperands(), carried, {},
           "a carried buffer");
  steps = outer;
  --depth;
  addStep(*steps, std::move(repeat));
  return success();
}

LogicalResult Planner::planArithmetic(Operation *op) {
  std::optional<Expressions::Id> result;
  if (llvm::all_of(op->getOperandTypes(), isScalar) &&
      llvm::all_of(op->getResultTypes(), isScalar))
    result = expressions.translate(
        op, llvm::map_to_vector(op->getOperands(), [&](Value operand) {
          return scalars.at(operand);
        }));
  if (!result)
    return op->emitOpError("is not supported in a plan");
  scalars[op->getResult(0)] = *result;
  return success();
}

LogicalResult Planner::plan(Block &block) {
  for (Operation &op : block.without_terminator()) {
    LogicalResult result =
        TypeSwitch<Operation *, LogicalResult>(&op)
            .Case<AllocOp, DispatchOp, EmbedOp, RepeatOp>(
                [&](auto step) { return plan(step); })
            .Case([&](CapacityOp capacity) {
              scalars[capacity] = getCapacity(capacity.getBuffer());
              return success();
            })
            .Case([&](RequireOp require) {
              addStep(*steps, fb::RequireT{{},
                                           scalars.at(require.getCondition()),
                                           require.getMessage().str()});
              return success();
            })
            .Case([&](FailIfOp check) {
              addStep(*steps, fb::FailIfT{{},
                                          borrow(check.getFlag()),
                                          check.getMessage().str()});
              return success();
            })
            .Case([&](SetLengthOp sized) -> LogicalResult {
              if (llvm::all_of(sized->getUsers(), llvm::IsaPred<ReturnOp>))
                return success();
              return sized.emitOpError(
                  "must first go through vyre-resolve-lengths");
            })
            .Default([&](Operation *other) { return planArithmetic(other); });
    if (failed(result))
      return failure();
  }
  return success();
}

void Planner::planReturn(Operation *op) {
  SmallVector<Slot> states;
  for (Value state : program.getStates())
    states.push_back(slots.at(state));

  // The results get their slots first, so that moving the states into place
  // cannot overwrite one.
  DenseSet<Slot> reserved;
  auto reserve = [&](Value buffer) {
    Slot slot = borrow(buffer);
    bool isFree = !isInput(buffer) && !llvm::is_contained(states, slot) &&
                  reserved.insert(slot).second;
    return isFree ? slot : duplicate(buffer);
  };
  for (unsigned position : llvm::seq(program.getNumResults())) {
    Value buffer = op->getOperand(position);
    fb::ResultT &result =
        *entry.results.emplace_back(std::make_unique<fb::ResultT>());
    result.name = program.getResultName(position);
    result.type = describeType(buffer.getType());
    result.shape =
        describeShape({buffer.getType(), program.getResultAttrDict(position)});
    llvm::append_range(result.type->is_signed,
                       program.getResultSigns(position));
    if (auto sized = buffer.getDefiningOp<SetLengthOp>()) {
      result.length_slot = reserve(sized.getLength());
      buffer = sized.getBuffer();
    }
    result.slot = reserve(buffer);
    if (auto name = program.getResultAttrOfType<StringAttr>(
            position, VyreDialect::statusOfAttrName))
      result.status_of = name.str();
    if (auto input = program.getResultAttrOfType<IntegerAttr>(
            position, VyreDialect::statusInputAttrName))
      result.status_input = input.getValue().getLimitedValue(INT32_MAX);
  }
  moveInto(op, op->getOperands().take_back(states.size()), states,
           std::move(reserved), "a state");
}

FailureOr<fb::EntryT> Planner::plan() {
  entry.name = program.getSymName();
  for (BlockArgument parameter : program.getArguments()) {
    (isScalar(parameter.getType()) ? scalars : slots)[parameter] =
        addParameter(entry, expressions, program,
                     program.getArgName(parameter.getArgNumber()),
                     parameter.getType(), !isInput(parameter));
  }
  if (failed(plan(program.front())))
    return failure();
  planReturn(program.front().getTerminator());
  return std::move(entry);
}

FailureOr<fb::EntryT> vyre::planProgram(ProgramOp program,
                                        const KernelIndex &kernels) {
  return Planner(program, kernels).plan();
}
