//===- Peer.cpp - The vendor's way, on the same GPU -----------------------===//

#include "Peer.h"

#include "Timing.h"
#include "support/Errors.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

#ifdef VYRE_HAVE_CUDA
static bool selectPeerDevice(const Setting &setting) {
  return cuda::selectDevice(setting.device.getInfo().name);
}

static Error checkCuda(const cuda::Runner &runner) {
  return runner.getError()
             ? tools::makeError(Twine("CUDA: ") + runner.getError())
             : Error::success();
}

static Expected<RivalSeconds> measurePeer(const Setting &setting, cuda::Job job,
                                          const Bytes &extra,
                                          const Bytes &input, Bytes &output) {
  // Each thread has its own current device.
  selectPeerDevice(setting);
  cuda::Runner runner(job, input, extra, output.size());
  auto sample = [&]() -> Expected<double> {
    double seconds = runner.run();
    if (Error error = checkCuda(runner))
      return error;
    return seconds;
  };
  auto call = [&] {
    runner.call();
    return checkCuda(runner);
  };
  RivalSeconds seconds;
  if (Error error = warmUp(call))
    return error;
  if (Error error = getMedian(sample).moveInto(seconds.work))
    return error;
  if (Error error = measureOnHost(call).moveInto(seconds.call))
    return error;
  runner.download(output.data());
  if (Error error = checkCuda(runner))
    return error;
  return seconds;
}

std::optional<Rival> bench::findPeer(const Setting &setting, cuda::Job job,
                                     const Bytes &extra) {
  if (!selectPeerDevice(setting))
    return std::nullopt;
  return Rival{job.primitive == cuda::Primitive::Copy ? "cudaMemcpy" : "CUB",
               std::bind_front(measurePeer, setting, job, extra)};
}

Expected<std::optional<TransferTimes::Pair>>
bench::measurePeerTransfers(const Setting &setting, Bytes &bytes) {
  if (!selectPeerDevice(setting))
    return std::nullopt;
  cuda::Runner runner(cuda::Primitive::Copy, bytes, {}, bytes.size());
  runner.call();
  return TransferTimes::Pair::measure(
      [&] {
        runner.upload(bytes.data());
        return checkCuda(runner);
      },
      [&] {
        runner.download(bytes.data());
        return checkCuda(runner);
      });
}
#else
std::optional<Rival> bench::findPeer(const Setting &, cuda::Job,
                                     const Bytes &) {
  return std::nullopt;
}

Expected<std::optional<TransferTimes::Pair>>
bench::measurePeerTransfers(const Setting &, Bytes &) {
  return std::nullopt;
}
#endif
