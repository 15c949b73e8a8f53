//===- Measure.cpp - Checking and timing a workload -----------------------===//

#include "Measure.h"

#include "Timing.h"
#include "support/Errors.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;
using namespace vyre::tools;

Expected<Resident> Resident::create(const runtime::Device &device,
                                    const Workload &work) {
  Expected<Resident> resident = compile(device, work);
  if (resident)
    if (Error error = resident->bind(device, work))
      return error;
  return resident;
}

Expected<Resident> Resident::compile(const runtime::Device &device,
                                     const Workload &work) {
  Resident resident;
  runtime::Call &call = resident.call;
  runtime::Bundle bundle;
  if (Error error = check(runtime::Bundle::load(work.bundle)).moveInto(bundle))
    return error;
  std::vector<const VyreEntry *> entries = bundle.getEntries();
  const VyreEntry *program =
      *std::ranges::find(entries, false, &VyreEntry::isKernel);
  if (Error error = check(runtime::Call::create(device, bundle, program->name))
                        .moveInto(call))
    return error;
  return resident;
}

Error Resident::bind(const runtime::Device &device, const Workload &work) {
  for (const auto &[name, bytes] : work.inputs) {
    runtime::Buffer &buffer = inputs.emplace_back();
    if (Error error =
            check(runtime::Buffer::copyOf(device, bytes)).moveInto(buffer))
      return error;
    if (Error error = check(call.setBuffer(name, buffer)))
      return error;
  }
  for (const auto &[name, bits] : work.scalars)
    if (Error error = check(call.setScalar(name.str(), bits)))
      return error;
  // Supplied, so that no run has to allocate.
  for (const Data &output : work.outputs) {
    uint64_t capacity = 0;
    runtime::Buffer buffer;
    if (Error error =
            check(call.getResultCapacity(output.name)).moveInto(capacity))
      return error;
    if (Error error =
            check(runtime::Buffer::zeroed(device, capacity)).moveInto(buffer))
      return error;
    if (Error error = check(call.setResultBuffer(output.name, buffer)))
      return error;
  }
  return Error::success();
}

Expected<double> Resident::run(bool profile) {
  runtime::RunOptions options;
  options.profile = profile;
  options.timed = true;
  if (Error error = check(call.run(options)))
    return error;
  return getStatistics().deviceSeconds;
}

Error Resident::upload(const Workload &work) {
  for (auto [buffer, input] : zip_equal(inputs, work.inputs))
    if (Error error =
            check(buffer.write(0, input.bytes.data(), input.bytes.size())))
      return error;
  return Error::success();
}

Error Resident::download(const Workload &work,
                         std::vector<Bytes> &outputs) const {
  outputs.resize(work.outputs.size());
  for (auto [bytes, output] : zip_equal(outputs, work.outputs)) {
    runtime::Buffer buffer;
    if (Error error = check(call.getResult(output.name)).moveInto(buffer))
      return error;
    bytes.resize(buffer.size());
    if (Error error = check(buffer.read(0, bytes.data(), bytes.size())))
      return error;
  }
  return Error::success();
}

static bool areNear(std::span<const float> actual,
                    std::span<const float> expected, float tolerance) {
  float largest = 0;
  for (float x : expected)
    largest = std::max(largest, std::abs(x));
  return std::ranges::equal(actual, expected, [&](float x, float y) {
    return std::abs(x - y) <= tolerance * largest;
  });
}

static Error compare(const Bytes &actual, const Data &expected,
                     float tolerance = 0) {
  if (actual == expected.bytes ||
      (tolerance != 0 && areNear(viewAs<float>(actual),
                                 viewAs<float>(expected.bytes), tolerance)))
    return Error::success();
  auto offset =
      std::ranges::mismatch(actual, expected.bytes).in1 - actual.begin();
  return makeError(formatv(
      "'{0}' is wrong from byte {1}; it has {2} bytes and should have {3}",
      expected.name, offset, actual.size(), expected.bytes.size()));
}

Outputs Outputs::makeRoom(const Workload &work) {
  Outputs outputs;
  for (const Data &expected : work.outputs)
    outputs.ours.emplace_back(expected.bytes.size());
  if (work.peer)
    outputs.ofPeer = outputs.ours.front();
  return outputs;
}

Error Outputs::check(const Workload &work) const {
  for (auto [actual, expected] : zip_equal(ours, work.outputs))
    if (Error error = compare(actual, expected, work.tolerance))
      return error;
  if (!work.peer)
    return Error::success();
  return addContext(work.peer->name, compare(ofPeer, work.outputs[0]));
}

static Expected<RivalTime> measureRival(const Rival &rival,
                                        const Workload &work, Bytes &output) {
  RivalTime time = {rival.name, {}};
  if (Error error =
          rival.measure(work.inputs[0].bytes, output).moveInto(time.seconds))
    return error;
  return time;
}

Expected<std::optional<RivalTime>>
bench::measureHostRival(const Workload &work) {
  if (!work.host)
    return std::nullopt;
  Bytes output(work.outputs[0].bytes.size());
  Expected<RivalTime> time = measureRival(*work.host, work, output);
  if (time)
    if (Error error = addContext(time->name, compare(output, work.outputs[0])))
      return error;
  return time;
}

Expected<Measurement> bench::measure(const Case &subject, const Workload &work,
                                     Resident &resident, Resident &copy,
                                     Outputs &outputs) {
  Measurement result{subject, work.units, work.countBytes(), 0, 0, 0, {}, {}};
  // Some drivers compile a kernel only when it first runs.
  if (Error error = resident.run().takeError())
    return error;
  if (Error error = warmUp([&] { return copy.run().takeError(); }))
    return error;
  if (Error error =
          getMedian([&] { return resident.run(); }).moveInto(result.seconds))
    return error;

  runtime::Call &call = resident.getCall();
  auto callAndWait = [&] { return check(call.run()); };
  for (const Data &output : work.outputs)
    if (Error error = check(call.setResultBuffer(output.name, {})))
      return error;
  if (Error error = warmUp(callAndWait, /*share=*/0.25))
    return error;
  if (Error error = measureOnHost(callAndWait).moveInto(result.callSeconds))
    return error;

  auto sendRunAndFetch = [&]() -> Error {
    if (Error error = resident.upload(work))
      return error;
    if (Error error = callAndWait())
      return error;
    return resident.download(work, outputs.ours);
  };
  if (Error error =
          measureOnHost(sendRunAndFetch).moveInto(result.secondsWithTransfers))
    return error;
  if (work.peer)
    if (Error error = measureRival(*work.peer, work, outputs.ofPeer)
                          .moveInto(result.peer))
      return error;
  return result;
}
