//===- Map.cpp - vyre.map -------------------------------------------------===//
//
// Each invocation maps a run of elements that is a whole number of 128-bit
// accesses in every buffer. The element types are the user's, so this is
// written on the builder's untyped layer.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Tiles.h"

using namespace vyre::dsl;

static constexpr uint32_t workgroupSize = 256;

static uint32_t chooseRunLength(std::span<const AnyArray> buffers) {
  // A longer run of wide elements would take more registers than it saves time.
  constexpr uint32_t maxRunBytes = 128;
  uint32_t length = 1, widest = 1;
  for (const AnyArray &buffer : buffers) {
    uint32_t size = buffer.getElementType().getSize();
    length = std::max(length, getWideRunLength(size));
    widest = std::max(widest, size);
  }
  while (length > 1 && length * widest > maxRunBytes)
    length /= 2;
  return length;
}

namespace {
/// The kernel's parameters.
struct MapParameters {
  std::span<const Value> inputs, outputs, captures;
};
} // namespace

static void mapRun(const RegionFunction &body, const MapParameters &buffers,
                   U32 first, uint32_t count) {
  std::vector<std::vector<Value>> arguments(count),
      results(buffers.outputs.size());
  for (Value input : buffers.inputs) {
    std::vector<Value> run = emit::load(input, first.toValue(), count);
    for (uint32_t i = 0; i < count; ++i)
      arguments[i].push_back(run[i]);
  }
  for (const std::vector<Value> &elements : arguments) {
    std::vector<Value> yielded = body.call(elements, buffers.captures);
    for (size_t i = 0; i < yielded.size(); ++i)
      results[i].push_back(yielded[i]);
  }
  for (size_t i = 0; i < results.size(); ++i)
    emit::store(buffers.outputs[i], first.toValue(), results[i]);
}

void vyre::arrays::expandMap(Expansion &e) {
  std::vector<AnyArray> inputs, outputs;
  for (Value operand : e.getOperands())
    inputs.emplace_back(operand);
  for (Type type : e.getResultTypes())
    outputs.push_back(
        e.allocLike(type.getElementType(), inputs, /*isZeroed=*/false));
  RegionFunction body = e.takeRegion(0);

  std::vector<Value> read = e.getOperands();
  read.insert(read.end(), body.getCaptures().begin(), body.getCaptures().end());
  std::vector<AnyArray *> written;
  for (AnyArray &output : outputs)
    written.push_back(&output);

  std::vector<AnyArray> buffers = inputs;
  buffers.insert(buffers.end(), outputs.begin(), outputs.end());
  uint32_t runLength = chooseRunLength(buffers);
  auto mapRuns = [&](Kernel &k, std::span<const Value> values) {
    MapParameters given = {
        values.first(inputs.size()), values.last(outputs.size()),
        values.subspan(inputs.size(), body.getCaptures().size())};
    U32 length = lengthOf(given.outputs.front());
    U32 run = k.globalId();
    // The region may loop for ever on an element that is not in the input,
    // so the last, partial run is mapped one element at a time.
    If(run < length / runLength,
       [&] { mapRun(body, given, run * runLength, runLength); });
    if (runLength > 1)
      If(run < length % runLength,
         [&] { mapRun(body, given, length - 1 - run, 1); });
  };
  e.launch({"map", {workgroupSize}},
           divideCeil(outputs.front().capacity(), workgroupSize * runLength),
           read, written, mapRuns);
  e.replaceWith(outputs);
}
