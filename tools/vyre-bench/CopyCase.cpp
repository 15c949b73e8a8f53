//===- CopyCase.cpp - The yardstick: a copy through `map` -----------------===//

#include "Case.h"

#include "Peer.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

constexpr StringLiteral copyProgram = R"mlir(
vyre.program @copy(%in: !vyre.buffer<i32>) -> (out: !vyre.buffer<i32>) {
  %out = vyre.map %in : !vyre.buffer<i32> -> !vyre.buffer<i32> {
  ^bb0(%x: i32):
    vyre.yield %x : i32
  }
  vyre.return %out : !vyre.buffer<i32>
}
)mlir";

static Expected<Workload> prepareCopy(const Setting &setting) {
  Workload work;
  if (Error error =
          setting.engine.compile({copyProgram, "copy"}).moveInto(work.bundle))
    return error;
  work.inputs.push_back(
      {"in", makeRandomBytes(alignDown(setting.size, sizeof(uint32_t)))});
  work.outputs.push_back({"out", work.inputs[0].bytes});
  work.units = 2 * work.inputs[0].bytes.size();
  work.host = makeHostRival("memcpy", [](const Bytes &input, Bytes &output) {
    std::memcpy(output.data(), input.data(), input.size());
  });
  work.peer = findPeer(setting, cuda::Primitive::Copy);
  return work;
}

Case bench::getCopyCase() { return {"copy", "B", prepareCopy}; }
