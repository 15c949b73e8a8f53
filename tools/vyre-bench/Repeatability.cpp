//===- Repeatability.cpp - Checking many runs on the device ---------------===//

#include "Repeatability.h"

#include "support/Errors.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;
using namespace vyre::tools;

constexpr uint64_t bytesPerWorkgroup = 256 * 4;

constexpr StringLiteral source = R"mlir(
vyre.kernel @compare(%got: !vyre.buffer<i8, read_write>, %wanted: !vyre.buffer<i8>,
                     %wrong: !vyre.buffer<i32, read_write>) workgroup_size(256) {
  %zero = arith.constant 0 : i32
  %four = arith.constant 4 : i32
  %ones = arith.constant -1 : i32
  %i = vyre.global_id x
  %at = arith.muli %i, %four : i32
  %x = vyre.load_words %got[%at] : !vyre.buffer<i8, read_write> -> i32
  %y = vyre.load_words %wanted[%at] : !vyre.buffer<i8> -> i32
  %differ = arith.cmpi ne, %x, %y : i32
  vyre.if %differ {
    vyre.atomic_store %ones, %wrong[%zero] : !vyre.buffer<i32, read_write>
  }
  %spoilt = arith.xori %y, %ones : i32
  vyre.store_words %spoilt, %got[%at] : i32 -> !vyre.buffer<i8, read_write>
}
)mlir";

/// Compares one output, and leaves it wrong everywhere.
static Error compareAndSpoil(runtime::Call &compare, const runtime::Buffer &got,
                             const runtime::Buffer &wanted,
                             const runtime::Buffer &wrong) {
  if (got.size() != wanted.size())
    return makeError("its length is wrong");
  uint32_t isWrong = 0;
  for (const runtime::Status &status :
       {compare.setBuffer("got", got), compare.setBuffer("wanted", wanted),
        compare.setBuffer("wrong", wrong),
        compare.setGrid(divideCeil(got.size(), bytesPerWorkgroup)),
        compare.run(), wrong.read(0, &isWrong, sizeof(isWrong))})
    if (Error error = check(status))
      return error;
  return isWrong ? makeError("its bytes are wrong") : Error::success();
}

Error bench::checkRepeatability(const Setting &setting, const Workload &work,
                                const Outputs &first, Resident &resident,
                                unsigned numRuns) {
  BundleBytes bytes;
  runtime::Bundle bundle;
  runtime::Call compare;
  runtime::Buffer wrong;
  if (Error error = setting.engine.compile({source, "compare"}).moveInto(bytes))
    return error;
  if (Error error = check(runtime::Bundle::load(bytes)).moveInto(bundle))
    return error;
  if (Error error =
          check(runtime::Call::create(setting.device, bundle, "compare"))
              .moveInto(compare))
    return error;
  if (Error error =
          check(runtime::Buffer::zeroed(setting.device, sizeof(uint32_t)))
              .moveInto(wrong))
    return error;
  std::vector<runtime::Buffer> expected;
  for (const Bytes &output : first.ours)
    if (Error error = check(runtime::Buffer::copyOf(setting.device, output))
                          .moveInto(expected.emplace_back()))
      return error;

  for (unsigned run = 1; run <= numRuns; ++run) {
    if (Error error = resident.run().takeError())
      return error;
    for (auto [output, wanted] : zip_equal(work.outputs, expected)) {
      runtime::Buffer got;
      if (Error error =
              check(resident.getCall().getResult(output.name)).moveInto(got))
        return error;
      if (Error error = compareAndSpoil(compare, got, wanted, wrong))
        return addContext(formatv("'{0}' in run {1}", output.name, run),
                          std::move(error));
    }
  }
  return Error::success();
}
