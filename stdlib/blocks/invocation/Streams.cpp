//===- Streams.cpp - Elements on their way in and out ---------------------===//

#include "vyre/Blocks/Streams.h"

#include <algorithm>
#include <numeric>

namespace vyre::dsl {

/// Roughly the most bytes of an invocation's registers that one run may fill.
static constexpr uint32_t maxRunBytes = 128;

uint32_t getWideRunLength(uint32_t elementSize) {
  return 16 / std::gcd(elementSize, 16u);
}

static std::vector<Run> loadRuns(std::span<const AnyArray> buffers, U32 first,
                                 uint32_t count) {
  std::vector<Run> runs;
  for (const AnyArray &buffer : buffers)
    runs.push_back(emit::load(buffer.readAny(), first.toValue(), count));
  return runs;
}

/// Applies the mapping to a run of each input, and gives a run of each result.
/// A function that loops is skipped for elements from `length` on, since it
/// might never end on their arbitrary values.
static std::vector<Run> applyToRuns(const Mapping &mapping,
                                    const std::vector<Run> &inputs, U32 first,
                                    U32 length) {
  std::vector<Run> results(mapping.resultTypes.size());
  for (uint32_t i = 0; i < inputs.front().size(); ++i) {
    std::vector<Value> arguments, yielded;
    for (const Run &input : inputs)
      arguments.push_back(input[i]);
    if (mapping.takesIndex)
      arguments.push_back((first + i).toValue());
    if (mapping.mayLoop) {
      for (Type type : mapping.resultTypes)
        yielded.push_back(emit::var(emit::zero(type)));
      If(i < length - min(first, length), [&] {
        auto var = yielded.begin();
        for (Value value : mapping.function(arguments))
          emit::set(*var++, value);
      });
      std::ranges::transform(yielded, yielded.begin(), emit::get);
    } else {
      yielded = mapping.function(arguments);
    }
    for (size_t result = 0; result < results.size(); ++result)
      results[result].push_back(yielded[result]);
  }
  return results;
}

static void mapAndStore(const Mapping &mapping, const std::vector<Run> &inputs,
                        U32 first, std::vector<AnyArray> &outputs) {
  std::vector<Run> results =
      applyToRuns(mapping, inputs, first, lengthOf(outputs.front().writeAny()));
  for (size_t i = 0; i < outputs.size(); ++i)
    emit::store(outputs[i].writeAny(), first.toValue(), results[i]);
}

static std::vector<AnyArray>
allocateResults(Program &p, const Mapping &mapping,
                std::vector<AnyArray> models = {}) {
  models.insert(models.end(), mapping.inputs.begin(), mapping.inputs.end());
  std::vector<AnyArray> results;
  for (Type type : mapping.resultTypes)
    results.push_back(p.allocLike(type, models, /*isZeroed=*/false));
  return results;
}

/// A run length that is a whole number of 128-bit accesses in every buffer, or
/// less if such a run would exceed `maxRunBytes`.
static uint32_t chooseRunLength(const Mapping &mapping) {
  std::vector<Type> types = mapping.resultTypes;
  for (const AnyArray &input : mapping.inputs)
    types.push_back(input.getElementType());
  uint32_t length = 1, widest = 1;
  for (Type type : types) {
    length = std::max(length, getWideRunLength(type.getSize()));
    widest = std::max(widest, type.getSize());
  }
  while (length > 1 && length * widest > maxRunBytes)
    length /= 2;
  return length;
}

std::vector<AnyArray> mapArrays(Program &p, const Mapping &mapping) {
  constexpr uint32_t workgroupSize = 256;
  uint32_t runLength = chooseRunLength(mapping);
  std::vector<AnyArray> outputs = allocateResults(p, mapping);
  // Each op on bf16 takes several instructions, which one load is too little to
  // hide.
  uint32_t numRuns =
      outputs.front().getElementType() == BF16::getType() ? 2 : 1;
  p.launch({"map", {workgroupSize}},
           divideCeil(outputs.front().capacity(),
                      workgroupSize * runLength * numRuns),
           [&](Kernel &k) {
             std::vector<std::pair<U32, std::vector<Run>>> loaded;
             for (uint32_t run = 0; run < numRuns; ++run) {
               U32 first = ((k.workgroupId() * numRuns + run) * workgroupSize +
                            k.localIndex()) *
                           runLength;
               loaded.emplace_back(first,
                                   loadRuns(mapping.inputs, first, runLength));
             }
             for (const auto &[first, inputs] : loaded)
               mapAndStore(mapping, inputs, first, outputs);
           });
  return outputs;
}

static Mapping getIdentity(Type type, std::vector<AnyArray> inputs) {
  return {std::move(inputs), {type}, [](std::span<const Value> elements) {
            return std::vector{elements.front()};
          }};
}

//===----------------------------------------------------------------------===//
// Source
//===----------------------------------------------------------------------===//

Source::Source(const AnyArray &buffer)
    : mapping(getIdentity(buffer.getElementType(), {buffer})) {}

Source Source::of(Expansion &e, std::string_view port) {
  if (std::optional<Mapping> producer = e.takeProducer(port))
    return std::move(*producer);
  return e.input(port);
}

Source Source::map(Type type, const Transform &transform) const {
  auto function = [inner = mapping, transform](std::span<const Value> given) {
    Value element = inner.function(
        given.first(given.size() - !inner.takesIndex))[inner.port];
    return std::vector{transform(element, U32::fromValue(given.back()))};
  };
  return Mapping{.inputs = mapping.inputs,
                 .resultTypes = {type},
                 .function = function,
                 .mayLoop = mapping.mayLoop,
                 .takesIndex = true};
}

U64 Source::capacity() const {
  U64 least = UINT64_MAX;
  for (const AnyArray &input : mapping.inputs)
    least = min(least, input.capacity());
  return least;
}

std::vector<Run> Source::load(std::span<const U32> starts,
                              uint32_t count) const {
  uint32_t runBytes = 0;
  for (const AnyArray &input : mapping.inputs)
    runBytes += count * input.getElementType().getSize();
  // Several runs are loaded before the first is mapped: loads are in flight
  // together only if no code between them waits for one's result.
  size_t ahead = std::max(2 * maxRunBytes / runBytes, 1u);
  std::vector<std::vector<Run>> loaded;
  std::vector<Run> runs;
  for (size_t i = 0; i < starts.size(); ++i) {
    while (loaded.size() < std::min(i + ahead, starts.size()))
      loaded.push_back(loadRuns(mapping.inputs, starts[loaded.size()], count));
    runs.push_back(
        applyToRuns(mapping, loaded[i], starts[i], length())[mapping.port]);
  }
  return runs;
}

//===----------------------------------------------------------------------===//
// Sink
//===----------------------------------------------------------------------===//

Sink::Sink(Program &p, Mapping mapping, const Source &like)
    : mapping(std::move(mapping)),
      outputs(allocateResults(p, this->mapping, like.getBuffers())) {}

Sink::Sink(Program &p, Type element, const Source &like)
    : Sink(p, getIdentity(element, {}), like) {}

Sink Sink::of(Expansion &e, std::string_view port, Type element,
              const Source &like) {
  return {e, e.takeConsumer(port).value_or(getIdentity(element, {})), like};
}

void Sink::prepend(Transform transform) {
  if (!first)
    first = std::move(transform);
  else
    first = [transform, later = first](Value element, U32 index) {
      return later(transform(element, index), index);
    };
}

void Sink::store(U32 start, Run run) {
  for (uint32_t i = 0; first && i < run.size(); ++i)
    run[i] = first(run[i], start + i);
  std::vector<Run> inputs = loadRuns(mapping.inputs, start, run.size());
  inputs.insert(inputs.begin() + mapping.port, run);
  mapAndStore(mapping, inputs, start, outputs);
}

} // namespace vyre::dsl
