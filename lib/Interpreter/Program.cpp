//===- Program.cpp - Runs the host's side ---------------------------------===//
//
// Buffers are values here as they are in the IR: a dispatch writes to copies.
//
//===----------------------------------------------------------------------===//

#include "Dispatch.h"
#include "FailIf.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::interpreter;

namespace {
class Host {
public:
  explicit Host(const Options &options) : machine(options) {}

  FailureOr<Outcome> run(FunctionOpInterface entry,
                         std::vector<Argument> arguments, const Grid &grid);

private:
  LogicalResult run(Block &block);
  LogicalResult run(DispatchOp op);
  LogicalResult run(RepeatOp op);
  LogicalResult run(AllocLikeOp op);
  LogicalResult run(SetLengthOp op);
  LogicalResult compute(Operation *op);
  LogicalResult allocate(Value result, uint64_t capacity, bool isUninit);

  /// Gives the buffers that the kernel has written.
  FailureOr<SmallVector<Buffer>> launch(KernelOp kernel, ValueRange arguments,
                                        const Grid &grid, Location loc);
  FailureOr<SmallVector<Buffer>> runProgram(ProgramOp program);

  /// The word that gives a length, a count or a flag to `user`.
  FailureOr<uint32_t> readWord(Value buffer, Operation *user);
  /// Gives each of `targets` the buffer that the terminator has for it.
  LogicalResult carry(Operation *terminator, ValueRange sources,
                      ValueRange targets, StringRef what);

  Machine machine;
  SymbolTableCollection symbols;
  DenseMap<Operation *, Code> translations;
  DenseMap<Value, uint64_t> scalars;
  DenseMap<Value, Buffer> buffers;
};
} // namespace

FailureOr<uint32_t> Host::readWord(Value buffer, Operation *user) {
  const Memory &memory = *buffers.at(buffer).memory;
  if (memory.bytes.empty())
    return 0u;
  if (memory.findUnwritten(0, 1))
    return memory.blameUninit(
        user->emitOpError("reads a word before anything has written it"));
  return llvm::support::endian::read32le(memory.bytes.data());
}

LogicalResult Host::allocate(Value result, uint64_t capacity, bool isUninit) {
  uint64_t bytes = llvm::SaturatingMultiply<uint64_t>(
      capacity, getElementSize(result.getType()));
  if (bytes > maxBufferBytes)
    return emitError(result.getLoc(), "this buffer needs ")
           << bytes << " bytes; the interpreter's limit is " << maxBufferBytes;
  buffers[result] = {std::make_shared<Memory>(result, capacity, isUninit),
                     uint32_t(capacity)};
  return success();
}

LogicalResult Host::run(AllocLikeOp op) {
  uint32_t capacity = UINT32_MAX, length = UINT32_MAX;
  for (Value model : op.getModels()) {
    capacity = std::min(capacity, buffers.at(model).memory->getCapacity());
    length = std::min(length, buffers.at(model).length);
  }
  if (failed(allocate(op, capacity, op.getUninit())))
    return failure();
  buffers[op].length = length;
  return success();
}

LogicalResult Host::run(SetLengthOp op) {
  FailureOr<uint32_t> length = readWord(op.getLength(), op);
  if (failed(length))
    return failure();
  Buffer buffer = buffers.at(op.getBuffer());
  buffer.length = std::min(*length, buffer.memory->getCapacity());
  buffers[op] = buffer;
  return success();
}

FailureOr<SmallVector<Buffer>> Host::launch(KernelOp kernel,
                                            ValueRange arguments,
                                            const Grid &grid, Location loc) {
  if (!translations.contains(kernel)) {
    FailureOr<Code> code = translate(kernel, symbols);
    if (failed(code))
      return failure();
    translations.try_emplace(kernel, std::move(*code));
  }
  SmallVector<uint64_t> numbers;
  SmallVector<Buffer> bound, written;
  for (auto [argument, type] :
       llvm::zip_equal(arguments, kernel.getArgumentTypes())) {
    if (isScalar(type)) {
      numbers.push_back(scalars.at(argument));
      continue;
    }
    Buffer &buffer = bound.emplace_back(buffers.at(argument));
    if (isWritable(type)) {
      buffer.memory = std::make_shared<Memory>(*buffer.memory);
      written.push_back(buffer);
    }
  }
  if (failed(dispatch(machine, translations.at(kernel), bound, numbers, grid,
                      loc)))
    return failure();
  return written;
}

LogicalResult Host::run(DispatchOp op) {
  auto kernel =
      symbols.lookupNearestSymbolFrom<KernelOp>(op, op.getKernelAttr());
  if (!kernel || op.getIndirect())
    return op.emitOpError("cannot be interpreted once it is lowered");
  Grid grid = {1, 1, 1};
  for (auto [extent, value] : llvm::zip(grid, op.getGrid()))
    extent = scalars.at(value);
  if (op.getCount()) {
    FailureOr<uint32_t> count = readWord(op.getCount(), op);
    if (failed(count))
      return failure();
    grid[0] = std::min<uint64_t>(grid[0], *count);
  }
  FailureOr<SmallVector<Buffer>> written =
      launch(kernel, op.getArguments(), grid, op.getLoc());
  if (failed(written))
    return failure();
  for (auto [result, buffer] : llvm::zip_equal(op.getResults(), *written))
    buffers[result] = buffer;
  return success();
}

LogicalResult Host::carry(Operation *terminator, ValueRange sources,
                          ValueRange targets, StringRef what) {
  SmallVector<Buffer> carried = llvm::map_to_vector(
      sources, [&](Value source) { return buffers.at(source); });
  for (auto [buffer, target] : llvm::zip_equal(carried, targets)) {
    Buffer former = std::exchange(buffers[target], buffer);
    if (former.memory->getCapacity() != buffer.memory->getCapacity())
      return emitError(terminator->getLoc(), "the capacity of ")
             << what << " changed";
  }
  return success();
}

LogicalResult Host::run(RepeatOp op) {
  auto copy = [&](ValueRange sources, ValueRange targets) {
    for (auto [source, target] : llvm::zip_equal(sources, targets))
      buffers[target] = buffers.lookup(source);
  };
  copy(op.getInitial(), op.getCarried());
  for (uint64_t trip = 0, count = scalars.at(op.getCount()); trip < count;
       ++trip) {
    scalars[op.getTrip()] = trip;
    if (failed(machine.checkDeadline(op.getLoc())) ||
        failed(run(op.getBody().front())) ||
        failed(carry(op.getYield(), op.getYield()->getOperands(),
                     op.getCarried(), "a carried buffer")))
      return failure();
    if (!op.getFlag() || (trip + 1) % op.getBatch().value_or(1) != 0)
      continue;
    FailureOr<uint32_t> flag = readWord(op.getCarried()[*op.getFlag()], op);
    if (failed(flag))
      return failure();
    if (*flag == 0)
      break;
  }
  copy(op.getCarried(), op.getResults());
  return success();
}

LogicalResult Host::compute(Operation *op) {
  Computation computation = op->hasTrait<OpTrait::Elementwise>()
                                ? Computation::get(op->getResult(0))
                                : Computation{};
  if (!computation.function)
    return op->emitOpError("cannot be interpreted");
  std::array<uint64_t, 3> operands = {};
  for (auto [bits, operand] : llvm::zip(operands, op->getOperands()))
    bits = scalars.at(operand);
  scalars[op->getResult(0)] = std::apply(computation, operands);
  return success();
}

LogicalResult Host::run(Block &block) {
  for (Operation &op : block.without_terminator()) {
    LogicalResult result =
        TypeSwitch<Operation *, LogicalResult>(&op)
            .Case<AllocLikeOp, DispatchOp, RepeatOp, SetLengthOp>(
                [&](auto step) { return run(step); })
            .Case([&](EmbedOp embed) {
              auto memory = std::make_shared<Memory>(embed, embed.getBytes());
              buffers[embed] = {memory, memory->getCapacity()};
              return success();
            })
            .Case([&](AllocOp alloc) {
              return allocate(alloc, scalars.at(alloc.getCapacity()),
                              alloc.getUninit());
            })
            .Case([&](CapacityOp query) {
              scalars[query] =
                  buffers.at(query.getBuffer()).memory->getCapacity();
              return success();
            })
            .Case([&](RequireOp require) -> LogicalResult {
              if (scalars.at(require.getCondition()))
                return success();
              return emitError(op.getLoc(), require.getMessage());
            })
            .Case([&](FailIfOp check) -> LogicalResult {
              FailureOr<uint32_t> flag = readWord(check.getFlag(), check);
              if (failed(flag) || *flag == 0)
                return flag;
              return emitError(
                  op.getLoc(),
                  format::describeRaisedFlag(check.getMessage().str(), *flag));
            })
            .Case([&](arith::ConstantOp constant) {
              scalars[constant] = getBits(constant.getValue()).front();
              return success();
            })
            .Default([&](Operation *other) { return compute(other); });
    if (failed(result))
      return failure();
  }
  return success();
}

/// Gives the states, then the results.
FailureOr<SmallVector<Buffer>> Host::runProgram(ProgramOp program) {
  if (failed(run(program.front())))
    return failure();
  Operation *exit = program.front().getTerminator();
  SmallVector<Buffer> outputs;
  for (auto [position, value] : llvm::enumerate(exit->getOperands())) {
    Buffer &output = outputs.emplace_back(buffers.at(value));
    std::optional<uint32_t> unwritten =
        output.memory->findUnwritten(0, output.length);
    if (!unwritten)
      continue;
    StringRef name =
        position < program.getNumResults()
            ? program.getResultName(position)
            : program.getArgName(program.getNumArguments() + position -
                                 exit->getNumOperands());
    return output.memory->blameUninit(emitError(exit->getLoc(), "element ")
                                      << *unwritten << " of '" << name
                                      << "' is returned but never written");
  }
  if (failed(carry(exit, exit->getOperands().take_back(program.getNumStates()),
                   program.getStates(), "a state")))
    return failure();
  std::ranges::rotate(outputs, outputs.begin() + program.getNumResults());
  return outputs;
}

FailureOr<Outcome> Host::run(FunctionOpInterface entry,
                             std::vector<Argument> arguments,
                             const Grid &grid) {
  for (auto [parameter, argument] :
       llvm::zip_equal(entry.getArguments(), arguments)) {
    if (isScalar(parameter.getType())) {
      scalars[parameter] = std::get<uint64_t>(argument);
      continue;
    }
    auto memory = std::make_shared<Memory>(
        parameter, std::get<std::string>(std::move(argument)));
    buffers[parameter] = {memory, memory->getCapacity()};
  }
  auto kernel = dyn_cast<KernelOp>(*entry);
  FailureOr<SmallVector<Buffer>> outputs =
      kernel ? launch(kernel, kernel.getArguments(), grid, kernel.getLoc())
             : runProgram(cast<ProgramOp>(*entry));
  if (failed(outputs))
    return failure();
  Outcome outcome{{}, machine.numOps};
  for (const auto &[memory, length] : *outputs)
    outcome.outputs.push_back(
        memory->bytes.substr(0, size_t(length) * memory->elementSize));
  return outcome;
}

FailureOr<Outcome> interpreter::run(FunctionOpInterface entry,
                                    std::vector<Argument> arguments,
                                    const Grid &grid, const Options &options) {
  assert(llvm::isPowerOf2_32(options.subgroupSize) &&
         options.subgroupSize <= maxSubgroupSize && "bad subgroup size");
  return Host(options).run(entry, std::move(arguments), grid);
}
