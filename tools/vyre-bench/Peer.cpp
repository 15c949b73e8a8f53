//===- Peer.cpp - The vendor's way, on the same GPU -----------------------===//

#include "Peer.h"

#include "Timing.h"
#include "support/Errors.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

#ifdef VYRE_HAVE_CUDA
static Expected<double> measurePeer(cuda::Primitive primitive,
                                    const Bytes &extra, const Bytes &input,
                                    Bytes &output) {
  cuda::Runner runner(primitive, input, extra, output.size());
  auto checkCuda = [&] {
    return runner.getError()
               ? tools::makeError(Twine("CUDA: ") + runner.getError())
               : Error::success();
  };
  auto sample = [&]() -> Expected<double> {
    double seconds = runner.run();
    if (Error error = checkCuda())
      return error;
    return seconds;
  };
  double seconds = 0;
  if (Error error = warmUp([&] { return sample().takeError(); }))
    return error;
  if (Error error = getMedian(sample).moveInto(seconds))
    return error;
  runner.download(output.data());
  if (Error error = checkCuda())
    return error;
  return seconds;
}

std::optional<Rival> bench::findPeer(const Setting &setting,
                                     cuda::Primitive primitive,
                                     const Bytes &extra) {
  if (!cuda::selectDevice(
          StringRef(setting.device.getInfo().name).str().c_str()))
    return std::nullopt;
  return Rival{primitive == cuda::Primitive::Copy ? "cudaMemcpy" : "CUB",
               std::bind_front(measurePeer, primitive, extra)};
}
#else
std::optional<Rival> bench::findPeer(const Setting &, cuda::Primitive,
                                     const Bytes &) {
  return std::nullopt;
}
#endif
