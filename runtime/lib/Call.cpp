//===- Call.cpp - An entry with its arguments and results -----------------===//

#include "Call.h"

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
  call.device = std::move(device);
  VYRE_ASSIGN(call.plan, call.device->plans.get(std::move(bundle), entry));
  call.arguments.resize(call.getSignature().parameterCount);
  call.resultBuffers.resize(call.getSignature().resultCount);
  return call;
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

StatusOr<uint32_t> Call::findParameter(std::string_view name,
                                       bool isScalar) const {
  for (uint32_t i = 0; i < getSignature().parameterCount; ++i) {
    const VyreParameter &parameter = *getSignature().parameters[i];
    if (name != parameter.name)
      continue;
    if ((parameter.kind == VYRE_PARAMETER_SCALAR) != isScalar)
      return refuse("'", name, "' is not a ", isScalar ? "scalar" : "buffer");
    return i;
  }
  return refuse("'", getSignature().name, "' has no parameter '", name, "'");
}

StatusOr<uint32_t> Call::findResult(std::string_view name) const {
  for (uint32_t i = 0; i < getSignature().resultCount; ++i)
    if (name == getSignature().results[i]->name)
      return i;
  return refuse("'", getSignature().name, "' has no result '", name, "'");
}

Status Call::checkDevice(std::string_view name, const Buffer &buffer) const {
  if (&buffer.getDevice() != device.get())
    return refuse("the buffer for '", name, "' belongs to another device");
  return {};
}

Status Call::setScalar(std::string_view parameter, uint64_t bits) {
  VYRE_ASSIGN(uint32_t index, findParameter(parameter, /*isScalar=*/true));
  const VyreType &type = *getSignature().parameters[index]->type;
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
  const VyreType &type = *getSignature().parameters[index]->type;
  if (buffer.size() % type.size)
    return refuse("'", parameter, "' has ", buffer.size(),
                  " bytes, which is not a whole number of ", type.spelling,
                  " (", type.size, " bytes each)");
  arguments[index] = Argument{buffer.size() / type.size, buffer};
  return {};
}

Status Call::setGrid(const Grid &extents) {
  if (!getSignature().isKernel)
    return refuse("'", getSignature().name,
                  "' is a program, which takes no grid");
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

Status Call::evaluate() const {
  std::vector<uint64_t> numbers;
  numbers.reserve(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i])
      return refuse("no value was given for '",
                    getSignature().parameters[i]->name, "'");
    numbers.push_back(arguments[i]->value);
  }
  if (getSignature().isKernel && !grid)
    return refuse("no grid was given for kernel '", getSignature().name, "'");
  Grid extents = grid.value_or(Grid());
  if (sizes && sizes->numbers == numbers && sizes->grid == extents)
    return {};
  Expressions values(*plan->entry, numbers, extents);
  // Requirements are checked before any size is, since an unmet one may make
  // the sizes absurd.
  VYRE_TRY(Executor::checkRequirements(*plan->entry, values));
  sizes = std::make_shared<Sizes>(
      Sizes{std::move(numbers), extents, std::move(values)});
  return {};
}

StatusOr<uint64_t> Call::getSlotBytes(uint32_t slot) const {
  const fb::Slot &shape = *plan->entry->slots()->Get(slot);
  uint64_t capacity = sizes->values[shape.capacity()];
  if (device->fitsBuffer(capacity, shape.element_size()))
    return capacity * shape.element_size();
  std::string what = "a temporary buffer";
  for (const fb::Result *result : *plan->entry->results())
    if (result->slot() == slot)
      what = concat("result '", result->name()->str(), "'");
  return device->checkBufferSize(capacity, shape.element_size(), what);
}

StatusOr<uint64_t> Call::getResultCapacity(std::string_view result) const {
  VYRE_ASSIGN(uint32_t index, findResult(result));
  VYRE_TRY(evaluate());
  return getSlotBytes(plan->entry->results()->Get(index)->slot());
}

Status Call::sizeSlots() const {
  std::vector<Region> regions(plan->entry->slots()->size());
  for (uint32_t slot = 0; slot < regions.size(); ++slot) {
    VYRE_ASSIGN(regions[slot].size, getSlotBytes(slot));
  }
  for (const auto &[slot, memory] : plan->constants) {
    const Region &constant = memory->getRegion();
    VYRE_TRY(
        checkUploadSize(constant.size / sizeof(uint32_t), regions[slot].size));
    regions[slot] = constant.getPrefix(regions[slot].size);
  }
  sizes->regions = std::move(regions);
  return {};
}

Status Call::placeArguments(std::vector<Region> &regions) const {
  for (uint32_t i = 0; i < arguments.size(); ++i) {
    const std::optional<Buffer> &buffer = arguments[i]->buffer;
    if (!buffer)
      continue;
    Region &region = regions[plan->entry->parameters()->Get(i)->slot()];
    if (buffer->size() != region.size)
      return refuse("'", getSignature().parameters[i]->name, "' has ",
                    buffer->size(), " bytes, but needs ", region.size);
    region = buffer->getRegion();
  }
  return {};
}

Status Call::placeResults(Placed &placed, MemoryPool::Reuse reuse) const {
  for (uint32_t i = 0; i < resultBuffers.size(); ++i) {
    Region &region = placed.regions[plan->entry->results()->Get(i)->slot()];
    std::optional<Buffer> buffer = resultBuffers[i];
    if (!buffer) {
      VYRE_ASSIGN(buffer, Buffer::allocate(device, region.size, reuse));
    }
    if (buffer->size() < region.size)
      return refuse("the buffer for '", getSignature().results[i]->name,
                    "' has ", buffer->size(), " bytes, but needs ",
                    region.size);
    region =
        placed.results.emplace_back(buffer->getPrefix(region.size)).getRegion();
  }
  return {};
}

StatusOr<Call::Placed> Call::place(MemoryPool::Reuse reuse) const {
  VYRE_TRY(evaluate());
  if (!sizes->scratch)
    VYRE_TRY(sizeSlots());
  VYRE_TRY(device->context.checkUsable());
  Placed placed{sizes->regions, {}};
  VYRE_TRY(placeArguments(placed.regions));
  VYRE_TRY(placeResults(placed, reuse));
  VYRE_TRY(checkOverlaps(placed.regions));
  if (!sizes->scratch)
    sizes->scratch = layOutScratch(*plan->entry, placed.regions);
  return placed;
}

Status Call::checkOverlaps(const std::vector<Region> &initialRegions) const {
  struct Use {
    const char *name;
    uint32_t slot;
    bool isWritten;
  };
  std::vector<Use> uses;
  for (const fb::Parameter *parameter : *plan->entry->parameters())
    if (parameter->kind() != fb::ParameterKind::Scalar)
      uses.push_back({parameter->name()->c_str(), parameter->slot(),
                      parameter->kind() == fb::ParameterKind::State});
  for (const fb::Result *result : *plan->entry->results())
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

void Call::addBuffers(Access &access,
                      const std::vector<Buffer> &results) const {
  for (size_t i = 0; i < arguments.size(); ++i)
    if (const std::optional<Buffer> &buffer = arguments[i]->buffer)
      access.add(buffer->getAllocation(),
                 getSignature().parameters[i]->kind == VYRE_PARAMETER_STATE
                     ? Access::Kind::Update
                     : Access::Kind::Read);
  for (const Buffer &result : results)
    access.add(result.getAllocation(), Access::Kind::Replace);
}

Status Call::start(StatusOr<VyreRunOptions> options, bool waits) {
  outcome.reset();
  VYRE_TRY(options.getStatus());
  VYRE_ASSIGN(Placed placed, place(MemoryPool::Reuse::InOrder));
  auto executor = std::make_shared<Executor>(*device, plan, sizes->values,
                                             RunSetting{*options});
  Recorder &recorder = executor->getRecorder();
  Access access(device->queue);
  addBuffers(access, placed.results);
  std::shared_ptr<Verdict> verdict = access.begin();

  // A caller that waits finishes the run itself, and so prints on its thread.
  Work::Callback onEnd;
  if (!waits)
    onEnd = [&device = *device, &run = *executor, verdict](const Status &end) {
      verdict->settle(end.ok() ? run.finish() : end);
      if (!verdict->status.ok())
        device.noteFailure(verdict->status);
    };
  Status status = executor->record(std::move(placed.regions), *sizes->scratch);
  if (status.ok())
    status = recorder.submit(waits ? Work::Start::Now : Work::Start::Soon,
                             std::move(onEnd));
  executor->releaseScratch();
  access.end(recorder.getSerial(), status.ok() && !waits ? verdict : nullptr);
  VYRE_TRY(status);

  if (waits) {
    VYRE_TRY(recorder.wait());
    verdict->settle(executor->finish());
    VYRE_TRY(verdict->status);
  }
  outcome = {{device, recorder.getSerial(), std::move(verdict)},
             std::move(executor),
             std::move(placed.results)};
  return {};
}

Status Call::run(StatusOr<VyreRunOptions> options) {
  return start(std::move(options), /*waits=*/true);
}

StatusOr<Event> Call::queue(StatusOr<VyreRunOptions> options) {
  VYRE_TRY(start(std::move(options), /*waits=*/false));
  return outcome->event;
}

StatusOr<std::unique_ptr<Recording>>
Call::record(VkCommandBuffer commands) const {
  VYRE_TRY(device->queue.share());
  VYRE_ASSIGN(Placed placed, place(MemoryPool::Reuse::WhenIdle));
  auto executor = std::make_shared<Executor>(*device, plan, sizes->values,
                                             RunSetting{.isLent = true});
  VYRE_TRY(executor->record(std::move(placed.regions), *sizes->scratch));
  auto recording = std::make_unique<Recording>(*this, std::move(executor),
                                               std::move(placed.results));
  VYRE_TRY(recording->record(commands));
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
    return refuse("'", getSignature().name,
                  "' has no results: it has not run, or its run failed");
  const Buffer &whole = outcome->results[index];
  if (plan->entry->results()->Get(index)->length_slot() < 0)
    return whole;
  VYRE_TRY(outcome->event.wait());
  return whole.getPrefix(
      outcome->executor->getResultBytes(index, whole.size()));
}

const VyreRunStatistics *Call::getStatistics() const {
  return outcome && outcome->event.wait().ok()
             ? &outcome->executor->getStatistics()
             : nullptr;
}
