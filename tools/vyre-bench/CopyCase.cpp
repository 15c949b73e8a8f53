//===- CopyCase.cpp - The yardstick: a copy through `map` -----------------===//

#include "Case.h"

#include "Cuda.h"
#include "Timing.h"
#include "support/Errors.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

constexpr StringLiteral source = R"mlir(
vyre.program @copy(%in: !vyre.buffer<i32>) -> (out: !vyre.buffer<i32>) {
  %out = vyre.map %in : !vyre.buffer<i32> -> !vyre.buffer<i32> {
  ^bb0(%x: i32):
    vyre.yield %x : i32
  }
  vyre.return %out : !vyre.buffer<i32>
}
)mlir";

static Expected<double> measureMemcpy(const Bytes &input, Bytes &output) {
  return measureOnHost([&] {
    std::memcpy(output.data(), input.data(), input.size());
    return Error::success();
  });
}

#ifdef VYRE_HAVE_CUDA
static Expected<double> measureCudaCopy(const Bytes &input, Bytes &output) {
  cuda::Copy copy(input.data(), input.size());
  auto checkCuda = [&] {
    return copy.getError() ? tools::makeError(Twine("CUDA: ") + copy.getError())
                           : Error::success();
  };
  auto sample = [&]() -> Expected<double> {
    double seconds = copy.run();
    if (Error error = checkCuda())
      return error;
    return seconds;
  };
  double seconds = 0;
  if (Error error = warmUp([&] { return sample().takeError(); }))
    return error;
  if (Error error = getMedian(sample).moveInto(seconds))
    return error;
  copy.download(output.data());
  if (Error error = checkCuda())
    return error;
  return seconds;
}
#endif

static Expected<Workload> prepare(const Setting &setting) {
  Workload work;
  if (Error error = setting.compiler.compile({source, "copy"}, setting.target)
                        .moveInto(work.bundle))
    return error;
  work.inputs.push_back(
      {"in", makeRandomBytes(alignDown(setting.size, sizeof(uint32_t)))});
  work.outputs.push_back({"out", work.inputs[0].bytes});
  work.units = 2 * work.inputs[0].bytes.size();
  work.host = {"memcpy", measureMemcpy};
#ifdef VYRE_HAVE_CUDA
  if (cuda::selectDevice(setting.deviceName.str().c_str()))
    work.peer = {"cudaMemcpy", measureCudaCopy};
#endif
  return work;
}

Case bench::getCopyCase() { return {"copy", "B", prepare}; }
