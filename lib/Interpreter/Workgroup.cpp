//===- Workgroup.cpp - Runs instructions ----------------------------------===//

#include "Workgroup.h"
#include "vyre/Dialect/Messages.h"

#include "Printing.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>
#include <numeric>

using namespace mlir;
using namespace vyre;
using namespace vyre::interpreter;

using Kind = MemoryAccess::Kind;

static_assert(std::endian::native == std::endian::little,
              "scalars are copied between registers and memory byte for byte");

/// Splits a number into coordinates, with x running fastest.
template <typename Extents>
static Grid getCoordinates(uint64_t number, const Extents &extents) {
  return {number % extents[0], number / extents[0] % extents[1],
          number / extents[0] / extents[1]};
}

//===----------------------------------------------------------------------===//
// Turns and barriers
//===----------------------------------------------------------------------===//

Workgroup::Workgroup(Dispatch &work, uint32_t place)
    : work(work), machine(work.machine), code(work.code), place(place),
      numLanes(machine.options.subgroupSize),
      numInvocations(KernelOp(code.kernel).getNumInvocations()),
      order(place + 1, numInvocations, code.hasFences) {
  for (auto [memory, shared] : llvm::zip_equal(code.memories, work.views)) {
    views.push_back(shared ? &*shared : &arrays.emplace_front());
    if (shared)
      continue;
    auto array = memory.getDefiningOp<ArrayOp>();
    uint32_t length = array.getType().getLength();
    View &view = arrays.front();
    view.isPrivate = array.getType().getSpace() == Space::Private;
    view.buffer = {std::make_shared<Memory>(
                       memory, length * (view.isPrivate ? numInvocations : 1),
                       array.getUninit()),
                   length};
    if (!view.isPrivate)
      view.history.emplace(length, MemoryKind::Workgroup);
  }

  subgroups.reserve(llvm::divideCeil(numInvocations, numLanes));
  for (uint32_t first = 0; first < numInvocations; first += numLanes) {
    Mask lanes = ~Mask(0) >> (128 - std::min(numLanes, numInvocations - first));
    subgroup = &subgroups.emplace_back(Subgroup{first, lanes, lanes});
    subgroup->registers.resize(size_t(code.numRegisters) * numLanes);
    subgroup->slots.resize(code.numSlots);
    for (auto [number, bits] : llvm::enumerate(work.scalars))
      execute(Constant{Register(number), bits});
    runnable.push_back(subgroup);
  }
}

LogicalResult Workgroup::takeTurn() {
  auto chosen = runnable.begin() + machine.getRandom(runnable.size());
  subgroup = *chosen;
  lastStepOfTurn = numSteps + (uint64_t(1) << machine.getRandom(12));
  Step step = Step::GoOn;
  Mask counted = 0;
  unsigned numActive = 0;
  while (step == Step::GoOn && subgroup->next < code.instructions.size()) {
    const Instruction &instruction = code.instructions[subgroup->next++];
    if (counted != subgroup->active) {
      counted = subgroup->active;
      numActive = std::popcount(uint64_t(counted)) +
                  std::popcount(uint64_t(counted >> 64));
    }
    ++numSteps;
    machine.numOps += uint64_t(instruction.numOps) * numActive;
    step = std::visit([this](const auto &action) { return execute(action); },
                      instruction.action);
    if (!subgroup->active)
      subgroup->next = instruction.whenIdle;
  }
  if (step == Step::Fail)
    return failure();
  if (subgroup->barrier || subgroup->next == code.instructions.size())
    runnable.erase(chosen);
  return runnable.empty() ? passBarrier() : success();
}

LogicalResult Workgroup::passBarrier() {
  auto waiting = llvm::find_if(
      subgroups, [](const Subgroup &group) { return group.barrier; });
  if (waiting == subgroups.end())
    return success();
  const Barrier &barrier = *waiting->barrier;
  auto findFirst = [&](const Subgroup &group, Mask lanes) {
    uint32_t invocation = group.firstInvocation;
    for (; !(lanes & 1); lanes >>= 1)
      ++invocation;
    return invocation;
  };
  for (const Subgroup &group : subgroups) {
    bool isWithIt = group.barrier == &barrier &&
                    std::ranges::equal(group.slots, waiting->slots, {},
                                       &Parking::trips, &Parking::trips);
    Mask absent = group.existing & ~(isWithIt ? group.active : 0);
    if (absent)
      return emitError(barrier.loc)
             << describe(order.stamp(findFirst(*waiting, waiting->active), 0))
             << " waits at this barrier without invocation "
             << findFirst(group, absent)
             << ", so a value that is assumed to be uniform is not";
  }

  if (barrier.ordersWorkgroup)
    order.passBarrier(MemoryKind::Workgroup);
  if (barrier.ordersStorage)
    order.passBarrier(MemoryKind::Storage);
  for (Subgroup &group : subgroups) {
    group.barrier = nullptr;
    runnable.push_back(&group);
  }
  return success();
}

template <typename Visitor>
void Workgroup::forEachActiveLane(Visitor visit) {
  for (uint32_t half : {0, 64})
    for (uint64_t left = subgroup->active >> half; left; left &= left - 1)
      visit(half + std::countr_zero(left));
}

Workgroup::Step Workgroup::execute(const Barrier &barrier) {
  subgroup->barrier = &barrier;
  return Step::EndTurn;
}

Workgroup::Step Workgroup::execute(const Fence &fence) {
  forEachActiveLane([&](uint32_t lane) {
    order.passFence(subgroup->firstInvocation + lane, fence.scope);
  });
  return Step::GoOn;
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

Workgroup::Step Workgroup::execute(const Split &split) {
  const uint64_t *condition = getLanes(split.condition);
  std::array<uint64_t, 2> fails = {};
  forEachActiveLane([&](uint32_t lane) {
    fails[lane / 64] |= uint64_t(!condition[lane]) << lane % 64;
  });
  Mask leaving = Mask(fails[1]) << 64 | fails[0];
  subgroup->slots[split.slot].lanes |= leaving;
  subgroup->active &= ~leaving;
  return Step::GoOn;
}

Workgroup::Step Workgroup::execute(const Park &park) {
  subgroup->slots[park.slot].lanes |= std::exchange(subgroup->active, 0);
  return Step::GoOn;
}

Workgroup::Step Workgroup::execute(const Resume &resume) {
  subgroup->active |= std::exchange(subgroup->slots[resume.slot], {}).lanes;
  return Step::GoOn;
}

Workgroup::Step Workgroup::execute(const Repeat &repeat) {
  uint32_t trips = ++subgroup->slots[repeat.exit].trips;
  if (numSteps > machine.options.maxSteps) {
    emitError(repeat.loc, "workgroup ")
        << describeWorkgroup(place) << " has passed its limit of "
        << machine.options.maxSteps << " steps, after " << trips
        << " trips of this loop";
    return Step::Fail;
  }
  subgroup->next = repeat.start;
  return numSteps < lastStepOfTurn ? Step::GoOn : Step::EndTurn;
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Workgroup::Step Workgroup::execute(const Constant &constant) {
  std::fill_n(getLanes(constant.result), numLanes, constant.bits);
  return Step::GoOn;
}

Workgroup::Step Workgroup::execute(const Compute &compute) {
  auto [x, y, z] = compute.operands;
  compute.computation.function(compute.computation, getLanes(compute.result),
                               getLanes(x), getLanes(y), getLanes(z), numLanes);
  return Step::GoOn;
}

Workgroup::Step Workgroup::execute(const Assign &assign) {
  uint64_t *target = getLanes(assign.target), *source = getLanes(assign.source);
  if (subgroup->active == subgroup->existing)
    std::copy_n(source, numLanes, target);
  else
    forEachActiveLane([&](uint32_t lane) { target[lane] = source[lane]; });
  return Step::GoOn;
}

Workgroup::Step Workgroup::execute(const Query &query) {
  ArrayRef<int32_t> size = KernelOp(code.kernel).getWorkgroupSize();
  uint32_t first = subgroup->firstInvocation;
  uint64_t *result = getLanes(query.result);
  auto fill = [&](uint64_t value) { execute(Constant{query.result, value}); };
  auto countFrom = [&](uint64_t value) {
    std::iota(result, result + numLanes, value);
  };
  auto getAxis = [](auto id) { return unsigned(id.getDimension()); };
  auto addLocalId = [&](unsigned axis, uint64_t base) {
    for (uint32_t lane = 0; lane < numLanes; ++lane)
      result[lane] = base + getCoordinates(first + lane, size)[axis];
  };
  Grid id = getCoordinates(place, work.grid);
  TypeSwitch<Operation *>(query.op)
      .Case([&](GlobalIdOp op) {
        addLocalId(getAxis(op), id[getAxis(op)] * size[getAxis(op)]);
      })
      .Case([&](LocalIdOp op) { addLocalId(getAxis(op), 0); })
      .Case([&](WorkgroupIdOp op) { fill(id[getAxis(op)]); })
      .Case([&](WorkgroupSizeOp op) { fill(size[getAxis(op)]); })
      .Case([&](NumWorkgroupsOp op) { fill(work.grid[getAxis(op)]); })
      .Case([&](LocalIndexOp) { countFrom(first); })
      .Case([&](LaneIdOp) { countFrom(0); })
      .Case([&](SubgroupIdOp) { fill(first / numLanes); })
      .Case([&](SubgroupSizeOp) { fill(numLanes); })
      .Case([&](NumSubgroupsOp) { fill(subgroups.size()); });
  return Step::GoOn;
}

Workgroup::Step Workgroup::execute(const Combine &combine) {
  uint64_t *result = getLanes(combine.result), *value = getLanes(combine.value);
  uint64_t total = combine.identity;
  forEachActiveLane([&](uint32_t lane) {
    uint64_t before =
        std::exchange(total, combine.combiner(total, value[lane]));
    result[lane] = combine.lanes == Lanes::ExclusiveScan ? before : total;
  });
  if (combine.lanes == Lanes::Reduce)
    std::fill_n(result, numLanes, total);
  return Step::GoOn;
}

Workgroup::Step Workgroup::execute(const Shuffle &shuffle) {
  forEachActiveLane([&](uint32_t lane) {
    uint64_t other = getLanes(shuffle.lane)[lane];
    bool isActive = other < numLanes && (subgroup->active >> other & 1);
    getLanes(shuffle.result)[lane] =
        isActive ? getLanes(shuffle.value)[other] : 0;
  });
  return Step::GoOn;
}

Workgroup::Step Workgroup::execute(const Ballot &ballot) {
  std::array<uint32_t, 4> words = {};
  forEachActiveLane([&](uint32_t lane) {
    words[lane / 32] |= getLanes(ballot.condition)[lane] << lane % 32;
  });
  for (auto [result, word] : llvm::zip_equal(ballot.result, words))
    execute(Constant{result, word});
  return Step::GoOn;
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Workgroup::Step Workgroup::execute(const Length &length) {
  return execute(Constant{length.result, views[length.memory]->buffer.length});
}

Workgroup::Step Workgroup::execute(const Declare &declare) {
  const Buffer &array = views[declare.memory]->buffer;
  Memory &memory = *array.memory;
  forEachActiveLane([&](uint32_t lane) {
    uint32_t first = (subgroup->firstInvocation + lane) * array.length;
    std::fill(memory.getElement(first), memory.getElement(first + array.length),
              0);
    if (!memory.unwritten.empty())
      memory.unwritten.set(first, first + array.length);
  });
  return Step::GoOn;
}

Workgroup::Step Workgroup::execute(const Touch &touch) {
  const MemoryAccess &access = code.accesses[touch.access];
  View &view = *views[access.memory];
  uint32_t length = view.buffer.length;
  bool isPlain = access.kind == Kind::Load || access.kind == Kind::Store;
  // No device promises the order in which it serves the lanes of an atomic op.
  uint32_t reordering = isPlain ? 0 : machine.getRandom(numLanes);
  for (uint32_t turn = 0; turn < numLanes; ++turn) {
    uint32_t lane = turn ^ reordering;
    if (!(subgroup->active >> lane & 1))
      continue;
    uint32_t invocation = subgroup->firstInvocation + lane;
    uint32_t index = getLanes(access.index)[lane];
    uint32_t first = std::min(index, length);
    Run run{access,
            view,
            lane,
            order.stamp(invocation, touch.access),
            index,
            first + (view.isPrivate ? invocation * length : 0),
            std::min(access.numElements, length - first)};
    if (run.count < access.numElements && machine.options.reportOutOfBounds)
      reportStray(run);
    if (failed(access.kind == Kind::Load    ? load(run)
               : access.kind == Kind::Store ? store(run)
                                            : update(run)))
      return Step::Fail;
  }
  // Only through an atomic op can an invocation see how others interleave.
  return isPlain || numSteps < lastStepOfTurn ? Step::GoOn : Step::EndTurn;
}

/// The sizes are constants here, so that no copy is a call.
static void copyScalar(void *target, const void *source, unsigned size) {
  if (size == 4)
    std::memcpy(target, source, 4);
  else if (size == 1)
    std::memcpy(target, source, 1);
  else if (size == 8)
    std::memcpy(target, source, 8);
  else
    std::memcpy(target, source, 2);
}

LogicalResult Workgroup::load(const Run &run) {
  if (failed(check(run, Effect::Read, /*reads=*/true)))
    return failure();
  Memory &memory = *run.view.buffer.memory;
  for (const MemoryAccess::Piece &piece : run.access.pieces) {
    uint64_t bits = 0;
    uint32_t size = run.count * memory.elementSize;
    const char *source = memory.getElement(run.position);
    if (piece.offset + piece.size <= size)
      copyScalar(&bits, source + piece.offset, piece.size);
    else if (piece.offset < size)
      std::memcpy(&bits, source + piece.offset, size - piece.offset);
    getLanes(piece.value)[run.lane] = piece.isBool ? bits != 0 : bits;
  }
  return success();
}

LogicalResult Workgroup::store(const Run &run) {
  if (failed(check(run, Effect::Write, /*reads=*/false)))
    return failure();
  Memory &memory = *run.view.buffer.memory;
  staging.assign(size_t(run.access.numElements) * memory.elementSize, 0);
  for (const MemoryAccess::Piece &piece : run.access.pieces)
    copyScalar(&staging[piece.offset], &getLanes(piece.value)[run.lane],
               piece.size);
  std::copy_n(staging.begin(), run.count * memory.elementSize,
              memory.getElement(run.position));
  for (uint32_t i = 0; code.hasStaleLoads && i < run.count; ++i)
    run.view.formerWords.erase(run.index + i);
  return success();
}

/// For the atomic ops, and stale loads.
LogicalResult Workgroup::update(const Run &run) {
  const MemoryAccess &access = run.access;
  Memory &memory = *run.view.buffer.memory;
  uint64_t old = 0;
  bool reads = access.kind != Kind::AtomicStore;
  auto giveOld = [&] {
    if (reads)
      getLanes(access.pieces.front().value)[run.lane] = old;
    return success();
  };
  if (run.count == 0)
    return giveOld();

  copyScalar(&old, memory.getElement(run.index), memory.elementSize);
  bool writes = access.kind == Kind::CompareExchange
                    ? old == getLanes(access.expected)[run.lane]
                    : access.kind == Kind::Update || !reads;
  if (failed(
          check(run, writes ? Effect::AtomicWrite : Effect::AtomicRead, reads)))
    return failure();
  if (access.kind == Kind::LoadStale) {
    auto former = run.view.formerWords.find(run.index);
    if (uint64_t age = machine.getRandom(4);
        age < 2 && former != run.view.formerWords.end())
      old = former->second[age];
    return giveOld();
  }

  run.view.history->synchronize(run.index, reads, writes, run.event.invocation,
                                order);
  if (!writes)
    return giveOld();
  if (code.hasStaleLoads)
    run.view.formerWords.insert({run.index, {uint32_t(old), 0}})
        .first->second[1] = old;
  uint64_t fresh = getLanes(access.operand)[run.lane];
  if (access.update.function)
    fresh = access.update(old, fresh);
  copyScalar(memory.getElement(run.index), &fresh, memory.elementSize);
  return giveOld();
}

//===----------------------------------------------------------------------===//
// Findings
//===----------------------------------------------------------------------===//

static StringRef getVerb(Kind kind) {
  switch (kind) {
  case Kind::Load:
  case Kind::LoadStale:
    return "reads";
  case Kind::Store:
    return "writes";
  case Kind::AtomicLoad:
    return "atomically reads";
  case Kind::AtomicStore:
    return "atomically writes";
  case Kind::Update:
  case Kind::CompareExchange:
    return "atomically updates";
  }
  llvm_unreachable("unknown access");
}

static std::string describeElement(const Code &code, const MemoryAccess &access,
                                   uint64_t element) {
  Value memory = code.memories[access.memory];
  std::string name;
  if (auto parameter = dyn_cast<BlockArgument>(memory))
    name = llvm::formatv(
        "'{0}'", KernelOp(code.kernel).getArgName(parameter.getArgNumber()));
  else
    name = llvm::formatv(
        "a {0} array",
        stringifyEnum(cast<ArrayType>(memory.getType()).getSpace()));
  return llvm::formatv("{0} element {1} of {2}", getVerb(access.kind), element,
                       name);
}

std::string Workgroup::describeWorkgroup(uint32_t number) const {
  if (work.grid[1] == 1 && work.grid[2] == 1)
    return std::to_string(number);
  auto [x, y, z] = getCoordinates(number, work.grid);
  return llvm::formatv("({0}, {1}, {2})", x, y, z);
}

std::string Workgroup::describe(const Event &event) const {
  return llvm::formatv("invocation {0} of workgroup {1}",
                       uint32_t(event.invocation),
                       describeWorkgroup(event.workgroup - 1));
}

Workgroup::Step Workgroup::execute(const Report &report) {
  const Message &message = code.messages[report.message];
  StringRef text = message.description.getText();
  auto numbers = getNumbers(message.description.getTypes());
  std::string output;
  std::optional<uint32_t> failing;
  forEachActiveLane([&](uint32_t lane) {
    if (message.description.getIsAssertion()) {
      if (!failing && !getLanes(message.operands.front())[lane])
        failing = subgroup->firstInvocation + lane;
      return;
    }
    for (auto [number, operand] : llvm::zip_equal(numbers, message.operands))
      number.bits = getLanes(operand)[lane];
    format::printFormatted(text, numbers, output);
  });
  if (!output.empty()) {
    std::fwrite(output.data(), 1, output.size(), stdout);
    std::fflush(stdout);
  }
  if (!failing)
    return Step::GoOn;
  emitError(message.loc, "assertion failed in ")
      << describe(order.stamp(*failing, 0)) << ": " << text;
  return Step::Fail;
}

LogicalResult Workgroup::check(const Run &run, Effect effect, bool reads) {
  if (run.view.history)
    for (uint32_t i = 0; i < run.count; ++i)
      if (std::optional<Event> earlier =
              run.view.history->record(run.index + i, effect, run.event, order))
        return reportRace(run, run.index + i, *earlier);

  Memory &memory = *run.view.buffer.memory;
  if (memory.unwritten.empty())
    return success();
  if (!reads) {
    memory.unwritten.reset(run.position, run.position + run.count);
    return success();
  }
  std::optional<uint32_t> unwritten =
      memory.findUnwritten(run.position, run.count);
  if (!unwritten)
    return success();
  return memory.blameUninit(
      emitError(run.access.loc)
      << describe(run.event) << " "
      << describeElement(code, run.access,
                         run.index + *unwritten - run.position)
      << " before anything has written it");
}

LogicalResult Workgroup::reportRace(const Run &run, uint32_t element,
                                    const Event &earlier) {
  const MemoryAccess &other = code.accesses[earlier.access];
  InFlightDiagnostic error = emitError(run.access.loc, "data race: ")
                             << describe(run.event) << " "
                             << describeElement(code, run.access, element);
  error.attachNote(other.loc) << describe(earlier) << " " << getVerb(other.kind)
                              << " it here, and nothing orders the two";
  return error;
}

void Workgroup::reportStray(const Run &run) {
  if (machine.strays.insert(run.access.loc).second)
    emitWarning(run.access.loc, "out of bounds: ")
        << describe(run.event) << " "
        << describeElement(code, run.access, uint64_t(run.index) + run.count)
        << ", which has " << run.view.buffer.length;
}
