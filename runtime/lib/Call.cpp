//===- Call.cpp - An entry with its arguments and results -----------------===//

#include "Call.h"

#include "Compatibility.h"
#include "Recording.h"

#include "Scalars.h"

using namespace vyre;
using namespace vyre::rt;

template <typename... Parts>
static Status refuse(const Parts &...parts) {
  return fail(VYRE_INVALID_ARGUMENT, parts...);
}

StatusOr<Call> Call::create(std::shared_ptr<Device> device,
                            std::shared_ptr<const Bundle> bundle,
                            std::string_view entry) {
  Call call;
  call.device = device;
  call.bundle = bundle;
  VYRE_ASSIGN(size_t index, bundle->findEntry(entry));
  VYRE_ASSIGN(call.plan.variant, selectVariant(bundle->getContents(), index,
                                               *device->context.physical));
  call.signature = &bundle->getSignature(index);
  call.plan.entry = call.plan.variant->entries()->Get(index);
  call.plan.pipelines.resize(call.plan.variant->kernels()->size());
  call.plan.constants =
      Constants::get(device, bundle, *call.plan.variant, *call.plan.entry);
  call.arguments.resize(call.signature->parameterCount);
  call.resultBuffers.resize(call.signature->resultCount);
  for (uint32_t kernel : listKernels(*call.plan.entry)) {
    VYRE_ASSIGN(
        call.plan.pipelines[kernel],
        device->pipelines.get(*call.plan.variant->kernels()->Get(kernel)));
  }
  return call;
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

StatusOr<uint32_t> Call::findParameter(std::string_view name,
                                       bool isScalar) const {
  for (uint32_t i = 0; i < signature->parameterCount; ++i) {
    const VyreParameter &parameter = *signature->parameters[i];
    if (name != parameter.name)
      continue;
    if ((parameter.kind == VYRE_PARAMETER_SCALAR) != isScalar)
      return refuse("'", name, "' is not a ", isScalar ? "scalar" : "buffer");
    return i;
  }
  return refuse("'", signature->name, "' has no parameter '", name, "'");
}

StatusOr<uint32_t> Call::findResult(std::string_view name) const {
  for (uint32_t i = 0; i < signature->resultCount; ++i)
    if (name == signature->results[i]->name)
      return i;
  return refuse("'", signature->name, "' has no result '", name, "'");
}

Status Call::checkDevice(std::string_view name, const Buffer &buffer) const {
  if (&buffer.getDevice() != device.get())
    return refuse("the buffer for '", name, "' belongs to another device");
  return {};
}

Status Call::setScalar(std::string_view parameter, uint64_t bits) {
  VYRE_ASSIGN(uint32_t index, findParameter(parameter, /*isScalar=*/true));
  const VyreType &type = *signature->parameters[index]->type;
  const VyreLeaf &leaf = *type.leaves[0];
  unsigned width = format::getScalarType(leaf.kind).width;
  if (width < 64 && bits >> width)
    return refuse(bits, " does not fit in '", parameter, "', of type ",
                  type.spelling);
  arguments[index] = Argument{bits, std::nullopt};
  return {};
}

Status Call::setBuffer(std::string_view parameter, const Buffer &buffer) {
  VYRE_ASSIGN(uint32_t index, findParameter(parameter, /*isScalar=*/false));
  VYRE_TRY(checkDevice(parameter, buffer));
  const VyreType &type = *signature->parameters[index]->type;
  if (buffer.size() % type.size)
    return refuse("'", parameter, "' has ", buffer.size(),
                  " bytes, which is not a whole number of ", type.spelling,
                  " (", type.size, " bytes each)");
  arguments[index] = Argument{buffer.size() / type.size, buffer};
  return {};
}

Status Call::setGrid(const Grid &extents) {
  if (!signature->isKernel)
    return refuse("'", signature->name, "' is a program, which takes no grid");
  grid = extents;
  return {};
}

Status Call::setResultBuffer(std::string_view result, const Buffer *buffer) {
  VYRE_ASSIGN(uint32_t index, findResult(result));
  if (!buffer) {
    resultBuffers[index].reset();
    return {};
  }
  VYRE_TRY(checkDevice(result, *buffer));
  resultBuffers[index] = *buffer;
  return {};
}

//===----------------------------------------------------------------------===//
// Sizes and places
//===----------------------------------------------------------------------===//

StatusOr<Expressions> Call::evaluate() const {
  std::vector<uint64_t> numbers;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i])
      return refuse("no value was given for '", signature->parameters[i]->name,
                    "'");
    numbers.push_back(arguments[i]->value);
  }
  if (signature->isKernel && !grid)
    return refuse("no grid was given for kernel '", signature->name, "'");
  Expressions values(*plan.entry, std::move(numbers), grid.value_or(Grid()));
  // Requirements are checked before any size is, since an unmet one may make
  // the sizes absurd.
  VYRE_TRY(Executor::checkRequirements(*plan.entry, values));
  return values;
}

StatusOr<uint64_t> Call::getSlotBytes(uint32_t slot,
                                      const Expressions &values) const {
  std::string what = "a temporary buffer";
  for (const fb::Result *result : *plan.entry->results())
    if (result->slot() == slot)
      what = concat("result '", result->name()->str(), "'");
  const fb::Slot &shape = *plan.entry->slots()->Get(slot);
  uint64_t capacity = values[shape.capacity()];
  VYRE_TRY(device->checkBufferSize(capacity, shape.element_size(), what));
  return capacity * shape.element_size();
}

StatusOr<uint64_t> Call::getResultCapacity(std::string_view result) const {
  VYRE_ASSIGN(uint32_t index, findResult(result));
  VYRE_ASSIGN(auto values, evaluate());
  return getSlotBytes(plan.entry->results()->Get(index)->slot(), values);
}

StatusOr<std::vector<Region>>
Call::placeArguments(const Expressions &values) const {
  std::vector<Region> initialRegions(plan.entry->slots()->size());
  for (uint32_t slot = 0; slot < initialRegions.size(); ++slot) {
    VYRE_ASSIGN(initialRegions[slot].size, getSlotBytes(slot, values));
  }
  for (uint32_t i = 0; i < arguments.size(); ++i) {
    const std::optional<Buffer> &buffer = arguments[i]->buffer;
    if (!buffer)
      continue;
    Region &region = initialRegions[plan.entry->parameters()->Get(i)->slot()];
    if (buffer->size() != region.size)
      return refuse("'", signature->parameters[i]->name, "' has ",
                    buffer->size(), " bytes, but needs ", region.size);
    region = buffer->getRegion();
  }
  return initialRegions;
}

StatusOr<std::vector<Buffer>>
Call::placeResults(std::vector<Region> &initialRegions) const {
  std::vector<Buffer> results;
  for (uint32_t i = 0; i < resultBuffers.size(); ++i) {
    Region &region = initialRegions[plan.entry->results()->Get(i)->slot()];
    std::optional<Buffer> buffer = resultBuffers[i];
    if (!buffer) {
      VYRE_ASSIGN(buffer, Buffer::allocate(device, region.size));
    }
    if (buffer->size() < region.size)
      return refuse("the buffer for '", signature->results[i]->name, "' has ",
                    buffer->size(), " bytes, but needs ", region.size);
    results.push_back(buffer->getPrefix(region.size));
    region = results.back().getRegion();
  }
  return results;
}

Status Call::checkOverlaps(const std::vector<Region> &initialRegions) const {
  struct Use {
    const char *name;
    uint32_t slot;
    bool isWritten;
  };
  std::vector<Use> uses;
  for (const fb::Parameter *parameter : *plan.entry->parameters())
    if (parameter->kind() != fb::ParameterKind::Scalar)
      uses.push_back({parameter->name()->c_str(), parameter->slot(),
                      parameter->kind() == fb::ParameterKind::State});
  for (const fb::Result *result : *plan.entry->results())
    uses.push_back({result->name()->c_str(), result->slot(), true});

  for (const Use &written : uses)
    for (const Use &other : uses)
      if (written.isWritten && &written != &other &&
          initialRegions[written.slot].overlaps(initialRegions[other.slot]))
        return refuse("'", written.name,
                      "' is written, so it may not overlap '", other.name, "'");
  return {};
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

Status Call::run(StatusOr<VyreRunOptions> options) {
  outcome.reset();
  VYRE_TRY(options.getStatus());
  VYRE_ASSIGN(auto values, evaluate());
  VYRE_ASSIGN(std::vector<Region> initialRegions, placeArguments(values));

  auto next = std::make_shared<Outcome>();
  auto &[results, statistics] = *next;
  VYRE_ASSIGN(Device::Lock lock, device->acquire());
  VYRE_ASSIGN(results, placeResults(initialRegions));
  VYRE_TRY(checkOverlaps(initialRegions));
  Executor executor(*device, plan, values, {device->workspace, *options},
                    statistics);
  VYRE_TRY(executor.run(std::move(initialRegions)));
  VYRE_TRY(executor.finish(results));

  statistics.totals.profileCount = statistics.profile.size();
  statistics.totals.profile = statistics.profile.data();
  outcome = std::move(next);
  return {};
}

StatusOr<std::unique_ptr<Recording>>
Call::record(VkCommandBuffer commands) const {
  VYRE_ASSIGN(auto values, evaluate());
  VYRE_ASSIGN(std::vector<Region> initialRegions, placeArguments(values));
  VYRE_ASSIGN(Device::Lock lock, device->acquire());
  VYRE_ASSIGN(std::vector<Buffer> results, placeResults(initialRegions));
  VYRE_TRY(checkOverlaps(initialRegions));

  auto recording = std::make_unique<Recording>(*this, std::move(values),
                                               std::move(results), commands);
  VYRE_TRY(recording->record(std::move(initialRegions)));
  return recording;
}

void Call::releaseBuffers() {
  std::ranges::fill(arguments, std::nullopt);
  std::ranges::fill(resultBuffers, std::nullopt);
  outcome.reset();
}

StatusOr<Buffer> Call::getResult(std::string_view result) const {
  VYRE_ASSIGN(uint32_t index, findResult(result));
  if (!outcome)
    return refuse("'", signature->name,
                  "' has no results: it has not run, or its run failed");
  return outcome->results[index];
}

const VyreRunStatistics *Call::getStatistics() const {
  return outcome ? &outcome->statistics.totals : nullptr;
}
