//===- Dispatch.cpp - Runs a kernel over a grid ---------------------------===//

#include "Dispatch.h"
#include "Format.h"
#include "Workgroup.h"

#include "llvm/Support/Format.h"

#include <numeric>

using namespace mlir;
using namespace vyre;
using namespace vyre::interpreter;

LogicalResult Machine::checkDeadline(Location loc) const {
  std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  if (elapsed.count() <= options.timeoutSeconds)
    return success();
  std::string seconds;
  llvm::raw_string_ostream(seconds)
      << llvm::format("%g", options.timeoutSeconds);
  return emitError(loc, "timed out after ") << seconds << " s";
}

/// What one workgroup's registers and arrays take.
static uint64_t measureWorkgroup(const Code &code, uint64_t numLanes) {
  uint64_t bytes = numLanes * code.numRegisters * sizeof(uint64_t);
  for (Value memory : code.memories)
    if (auto array = dyn_cast<ArrayType>(memory.getType()))
      bytes = llvm::SaturatingMultiplyAdd<uint64_t>(
          uint64_t(array.getLength()) * getElementSize(array),
          array.getSpace() == Space::Private ? numLanes : 1, bytes);
  return bytes;
}

static LogicalResult checkLimits(const Dispatch &work, ArrayRef<Buffer> buffers,
                                 Location loc) {
  constexpr uint64_t maxWorkgroupBytes = 256 << 20;
  KernelOp kernel = work.code.kernel;
  auto exceeds = [&](uint64_t amount, uint64_t limit, const Twine &what) {
    if (amount > limit)
      emitError(loc, "kernel '") << kernel.getSymName() << "' has " << amount
                                 << " " << what << "; the limit is " << limit;
    return amount > limit;
  };
  uint32_t subgroupSize = work.machine.options.subgroupSize;
  uint64_t numInvocations = kernel.getNumInvocations(), numWorkgroups = 1;
  for (auto [extent, size, axis] :
       llvm::zip(work.grid, kernel.getWorkgroupSize(), StringRef("xyz"))) {
    if (exceeds(extent, (uint64_t(1) << 32) / size,
                "workgroups along " + Twine(axis)))
      return failure();
    numWorkgroups = llvm::SaturatingMultiply(numWorkgroups, extent);
  }
  if (exceeds(numWorkgroups, UINT32_MAX, "workgroups") ||
      exceeds(numInvocations, maxInvocations, "invocations in a workgroup") ||
      exceeds(measureWorkgroup(work.code,
                               llvm::alignTo(numInvocations, subgroupSize)),
              maxWorkgroupBytes, "bytes of values and arrays in a workgroup"))
    return failure();
  for (auto [buffer, parameter] : llvm::zip(buffers, work.code.memories))
    if (cast<BufferType>(parameter.getType()).getAccess() == Access::Uniform &&
        exceeds(buffer.memory->bytes.size(), format::maxUniformBytes,
                "bytes in a uniform buffer"))
      return failure();

  if (uint32_t least = getMinSubgroupSize(kernel); subgroupSize < least)
    return emitError(loc, "kernel '")
           << kernel.getSymName() << "' needs subgroups of at least " << least
           << ", and these have " << subgroupSize;
  if (kernel.getFullSubgroups() &&
      (subgroupSize < format::minFullSubgroupSize ||
       kernel.getWorkgroupSize().front() % subgroupSize != 0))
    return emitError(loc, "kernel '")
           << kernel.getSymName() << "' needs full subgroups, so their size, "
           << subgroupSize << ", must be at least "
           << format::minFullSubgroupSize << " and divide its "
           << kernel.getWorkgroupSize().front() << " invocations along x";
  return success();
}

static Buffer loadTable(TableOp table) {
  uint32_t size = getElementSize(table.getType());
  std::string bytes;
  for (uint64_t bits : getBits(table.getValues()))
    bytes.append(reinterpret_cast<const char *>(&bits), size);
  return {std::make_shared<Memory>(table, std::move(bytes)),
          table.getType().getLength()};
}

static void addViews(Dispatch &work, ArrayRef<Buffer> buffers) {
  work.views = std::vector<std::optional<View>>(work.code.memories.size());
  for (auto [number, memory] : llvm::enumerate(work.code.memories)) {
    std::optional<View> &view = work.views[number];
    if (auto table = memory.getDefiningOp<TableOp>())
      view = View{loadTable(table)};
    if (number >= buffers.size())
      continue;
    view = View{buffers[number]};
    if (isWritable(memory.getType()))
      view->history.emplace(buffers[number].length, MemoryKind::Storage);
  }
}

/// Starts the workgroups in a shuffled order, a few at a time, and interleaves
/// their subgroups.
static LogicalResult schedule(Dispatch &work, Location loc) {
  Machine &machine = work.machine;
  uint64_t total = work.grid[0] * work.grid[1] * work.grid[2];
  uint64_t next = machine.getRandom(total), stride = machine.getRandom(total);
  while (std::gcd(stride, total) != 1)
    ++stride;
  size_t maxRunning = size_t(1) << machine.getRandom(4);

  std::vector<std::unique_ptr<Workgroup>> running;
  for (uint64_t left = total, turn = 0; left || !running.empty(); ++turn) {
    if (left && running.size() < maxRunning) {
      running.push_back(std::make_unique<Workgroup>(work, next));
      next = (next + stride) % total;
      --left;
    }
    auto chosen = running.begin() + machine.getRandom(running.size());
    if (failed((*chosen)->takeTurn()) ||
        (turn % 64 == 0 && failed(machine.checkDeadline(loc))))
      return failure();
    if ((*chosen)->hasEnded())
      running.erase(chosen);
  }
  return success();
}

LogicalResult interpreter::dispatch(Machine &machine, const Code &code,
                                    ArrayRef<Buffer> buffers,
                                    ArrayRef<uint64_t> scalars,
                                    const Grid &grid, Location loc) {
  if (llvm::is_contained(grid, 0))
    return success();
  Dispatch work{machine, code, scalars, grid};
  if (failed(checkLimits(work, buffers, loc)))
    return failure();
  addViews(work, buffers);
  return schedule(work, loc);
}
