//===- Launch.cpp - The cost of one small launch --------------------------===//

#include "Launch.h"

#include "BareLaunch.h"
#include "Measure.h"
#include "Timing.h"
#include "support/Errors.h"
#include "vyre/runtime_host.h"

#include <chrono>
#include <numeric>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;
using namespace vyre::tools;

constexpr StringLiteral launchProgram = R"mlir(
vyre.kernel @tally(%a: !vyre.buffer<i32>, %b: !vyre.buffer<i32>,
                   %sums: !vyre.buffer<i32, read_write>, %step: i32) workgroup_size(64) {
  %i = vyre.global_id x
  %x = vyre.load %a[%i] : !vyre.buffer<i32>
  %y = vyre.load %b[%i] : !vyre.buffer<i32>
  %old = vyre.load %sums[%i] : !vyre.buffer<i32, read_write>
  %both = arith.addi %x, %y : i32
  %more = arith.addi %both, %step : i32
  %new = arith.addi %old, %more : i32
  vyre.store %new, %sums[%i] : !vyre.buffer<i32, read_write>
}
)mlir";

constexpr uint32_t length = 64, step = 3;
constexpr unsigned warmUpRounds = 200, rounds = 2000;
constexpr const char *where = "vyre-bench";

namespace {
/// A `memref<64xi32>`, as runtime_host.h takes one.
struct MemRef {
  explicit MemRef(const void *data)
      : address(reinterpret_cast<int64_t>(data)) {}
  int64_t address, offset = 0, elementSize = sizeof(uint32_t), rank = 1,
                   size = length, stride = 1;
};

/// Stands in for compiled host code, whose buffers are from `gpu.alloc`.
class HostCode {
public:
  explicit HostCode(ArrayRef<uint8_t> bundle) : bundle(bundle) {}
  HostCode(const HostCode &) = delete;
  ~HostCode() {
    for (const MemRef &buffer : words.buffers)
      vyreHostFree(where, &buffer.address);
  }

  void launch() {
    vyreHostInvoke(where, &cache, bundle.data(), bundle.size(), "tally", 0,
                   words.grid, nullptr);
  }
  Words getSums() const {
    Words sums(length);
    MemRef pair[] = {MemRef(sums.data()), words.buffers[2]};
    vyreHostCopy(where, &pair[0].address);
    return sums;
  }

private:
  static MemRef allocate() {
    return MemRef(vyreHostAlloc(where, length * sizeof(uint32_t), false));
  }

  struct Arguments {
    int64_t grid[3] = {1, 1, 1};
    MemRef buffers[3] = {allocate(), allocate(), allocate()};
    int64_t scalar = step;
  };

  ArrayRef<uint8_t> bundle;
  Arguments words;
  void *cache = nullptr;
};
} // namespace

/// The median time of each.
static Expected<std::vector<double>>
takeTurns(ArrayRef<std::function<runtime::Status()>> launches) {
  using Clock = std::chrono::steady_clock;
  std::vector<std::vector<double>> times(launches.size());
  std::vector<size_t> order(launches.size());
  std::iota(order.begin(), order.end(), 0);
  for (unsigned round = 0; round < warmUpRounds + rounds; ++round) {
    // So that each follows each of the others equally often.
    std::ranges::next_permutation(order);
    for (size_t which : order) {
      Clock::time_point start = Clock::now();
      if (Error error = check(launches[which]()))
        return error;
      if (round >= warmUpRounds)
        times[which].push_back(
            std::chrono::duration<double>(Clock::now() - start).count());
    }
  }
  std::vector<double> medians;
  for (std::vector<double> &samples : times) {
    llvm::sort(samples);
    medians.push_back(samples[samples.size() / 2]);
  }
  return medians;
}

static Expected<double> measureQueuedSums(const Setting &setting) {
  constexpr uint32_t numSums = 1000, numValues = 4096;
  Workload work;
  work.add("values", packWords(Words(numValues, step)));
  Resident resident;
  if (Error error = compileOp(setting, "reduce.sum", work).moveInto(work))
    return error;
  if (Error error = Resident::create(setting.device, work).moveInto(resident))
    return error;
  runtime::Call &call = resident.getCall();
  std::vector<runtime::Buffer> sums(numSums);
  Expected<double> seconds = measureOnHost([&]() -> Error {
    for (runtime::Buffer &sum : sums) {
      if (Error error = check(call.queue()).takeError())
        return error;
      if (Error error = check(call.getResult("sum")).moveInto(sum))
        return error;
    }
    return check(setting.device.wait());
  });
  if (!seconds)
    return seconds;
  for (const runtime::Buffer &sum : sums) {
    Words words;
    if (Error error = check(sum.readAll<uint32_t>()).moveInto(words))
      return error;
    if (words != Words{numValues * step})
      return makeError("a queued sum is wrong");
  }
  return *seconds / numSums;
}

Expected<LaunchTimes> bench::measureLaunches(const Setting &setting) {
  // Once the bare launches share the device's queue, no work waits for company.
  Expected<double> queuedSum = measureQueuedSums(setting);
  if (!queuedSum)
    return queuedSum.takeError();
  BundleBytes bytes;
  runtime::Bundle bundle;
  runtime::Call call;
  if (Error error =
          setting.engine.compile({launchProgram, "launch"}).moveInto(bytes))
    return error;
  if (Error error = check(runtime::Bundle::load(bytes)).moveInto(bundle))
    return error;
  if (Error error =
          check(runtime::Call::create(setting.device, bundle, "tally"))
              .moveInto(call))
    return error;
  runtime::Buffer buffers[3];
  for (runtime::Buffer &buffer : buffers)
    if (Error error = check(runtime::Buffer::zeroed(setting.device,
                                                    length * sizeof(uint32_t)))
                          .moveInto(buffer))
      return error;
  // The kernel ABI: the base, the grid, the lengths and the scalar.
  const uint32_t constants[] = {0, 0, 0, 1, 1, 1, length, length, length, step};
  std::unique_ptr<BareLaunch> bare, fixed;
  for (std::unique_ptr<BareLaunch> *launch : {&bare, &fixed})
    if (Error error = check(BareLaunch::create(setting.device, bundle, buffers,
                                               constants))
                          .moveInto(*launch))
      return error;
  if (Error error = check(fixed->record(/*isReused=*/true)))
    return error;
  vyreHostSetDevice(setting.device.get());
  HostCode host(bytes);

  auto launchBare = [&] {
    runtime::Status status = bare->record(/*isReused=*/false);
    return status.ok() ? bare->submitAndWait() : status;
  };
  auto launchCall = [&] {
    for (runtime::Status status :
         {call.setBuffer("a", buffers[0]), call.setBuffer("b", buffers[1]),
          call.setBuffer("sums", buffers[2]), call.setScalar("step", step),
          call.setGrid(1)})
      if (!status.ok())
        return status;
    return call.run();
  };
  auto launchHost = [&] {
    host.launch();
    return runtime::Status();
  };
  std::vector<double> times;
  Words sums;
  if (Error error =
          takeTurns({launchBare, [&] { return fixed->submitAndWait(); },
                     launchCall, launchHost})
              .moveInto(times))
    return error;
  if (Error error = check(buffers[2].readAll<uint32_t>()).moveInto(sums))
    return error;
  constexpr uint32_t each = (warmUpRounds + rounds) * step;
  if (sums != Words(length, 3 * each) || host.getSums() != Words(length, each))
    return makeError("the sums are wrong");
  return LaunchTimes{times[0], times[1], times[2], times[3], *queuedSum};
}
