//===- CAPI.cpp - The C API, over the runtime's objects -------------------===//

#include "vyre/runtime_vulkan.h"

#include "DeviceList.h"
#include "Handles.h"

#include <cstring>

using namespace vyre::rt;

static thread_local std::string latestError;

void vyre::rt::setErrorMessage(std::string message) {
  latestError = std::move(message);
}

/// Runs `body` unless one of `required` is null, and keeps its message. No
/// exception may cross into C, and only memory and threads that run out cause
/// one.
template <typename Body>
static VyreStatus guard(std::initializer_list<const void *> required,
                        Body body) noexcept {
  try {
    Status status =
        std::ranges::count(required, nullptr)
            ? fail(VYRE_INVALID_ARGUMENT, "a required argument is null")
            : body();
    if (!status.ok())
      latestError = status.getMessage();
    return status.getCode();
  } catch (const std::bad_alloc &) {
    // Short enough to need no allocation.
    latestError = "out of memory";
    return VYRE_OUT_OF_MEMORY;
  } catch (const std::system_error &) {
    latestError = "out of threads";
    return VYRE_OUT_OF_MEMORY;
  }
}

/// Like `guard`, for a `body` that makes the object behind a new handle.
template <typename Handle, typename Body>
static VyreStatus create(Handle **handle,
                         std::initializer_list<const void *> required,
                         Body body) {
  if (handle)
    *handle = nullptr;
  return guard(required, [&]() -> Status {
    if (!handle)
      return fail(VYRE_INVALID_ARGUMENT,
                  "there is nowhere to put the new handle");
    VYRE_ASSIGN(auto object, body());
    *handle = new Handle{std::move(object)};
    return {};
  });
}

/// Like `create`, for an event that the caller may not want.
template <typename Body>
static VyreStatus queueWork(VyreEvent **event,
                            std::initializer_list<const void *> required,
                            Body body) {
  return event
             ? create(event, required, body)
             : guard(required, [&]() -> Status { return body().getStatus(); });
}

/// Copies a struct that the caller filled, perhaps from a header of another
/// age. Fields that the caller lacks are zero; those that we lack must be.
template <typename T>
static StatusOr<T> readStruct(const T *given) {
  T copy{};
  if (!given)
    return copy;
  if (given->structSize < sizeof(given->structSize))
    return fail(VYRE_INVALID_ARGUMENT, "'structSize' is not set");
  const auto *bytes = reinterpret_cast<const uint8_t *>(given);
  size_t known = std::min(given->structSize, sizeof(T));
  if (std::any_of(bytes + known, bytes + given->structSize, std::identity()))
    return fail(VYRE_UNSUPPORTED,
                "a field is set that this runtime does not know");
  std::memcpy(&copy, given, known);
  if constexpr (requires { copy.timeoutSeconds; })
    if (!(copy.timeoutSeconds >= 0))
      return fail(VYRE_INVALID_ARGUMENT,
                  "the time-out is negative or not a number");
  return copy;
}

/// Fills as much of a struct as the caller has.
template <typename T>
static Status writeStruct(T &given, StatusOr<T> made) {
  VYRE_ASSIGN(T value, std::move(made));
  if (given.structSize < sizeof(given.structSize))
    return fail(VYRE_INVALID_ARGUMENT, "'structSize' is not set");
  value.structSize = given.structSize;
  std::memcpy(&given, &value, std::min(given.structSize, sizeof(T)));
  return {};
}

static std::span<const uint8_t> getBytes(const void *data, size_t size) {
  return {static_cast<const uint8_t *>(data), data ? size : 0};
}

const char *vyreGetVersion() { return VYRE_VERSION; }

const char *vyreGetErrorMessage() { return latestError.c_str(); }

//===----------------------------------------------------------------------===//
// Devices
//===----------------------------------------------------------------------===//

VyreStatus vyreDeviceListCreate(VyreDeviceList **list) {
  return create(list, {}, listDevices);
}

void vyreDeviceListDestroy(VyreDeviceList *list) { delete list; }

size_t vyreDeviceListGetCount(const VyreDeviceList *list) {
  return list->impl.size();
}

const VyreDeviceInfo *vyreDeviceListGetInfo(const VyreDeviceList *list,
                                            size_t index) {
  return index < list->impl.size() ? &list->impl[index]->info : nullptr;
}

size_t vyreDeviceListGetDefault(const VyreDeviceList *list) {
  return *selectDevice(list->impl, "");
}

VyreStatus vyreDeviceOpen(const char *selector,
                          const VyreDeviceOptions *options,
                          VyreDevice **device) {
  return create(device, {}, [&]() -> StatusOr<std::shared_ptr<Device>> {
    VYRE_ASSIGN(auto settings, readStruct(options));
    return Device::open(selector ? selector : "", settings);
  });
}

VyreStatus vyreDeviceAdopt(const VyreVulkanDevice *vulkan,
                           const VyreDeviceOptions *options,
                           VyreDevice **device) {
  return create(device, {vulkan}, [&]() -> StatusOr<std::shared_ptr<Device>> {
    VYRE_ASSIGN(auto handles, readStruct(vulkan));
    VYRE_ASSIGN(auto settings, readStruct(options));
    return Device::adopt(handles, settings);
  });
}

void vyreDeviceDestroy(VyreDevice *device) { delete device; }

const VyreDeviceInfo *vyreDeviceGetInfo(const VyreDevice *device) {
  return &device->impl->getInfo();
}

VyreStatus vyreDeviceGetVulkan(const VyreDevice *device,
                               VyreVulkanDevice *vulkan) {
  return guard({device, vulkan}, [&] {
    return writeStruct(*vulkan, device->impl->getHandles());
  });
}

VyreStatus vyreDeviceWait(VyreDevice *device) {
  return guard({device}, [&] { return device->impl->finish(); });
}

void vyreDeviceTrim(VyreDevice *device) { device->impl->trim(); }

//===----------------------------------------------------------------------===//
// Events
//===----------------------------------------------------------------------===//

VyreStatus vyreEventWait(const VyreEvent *event) {
  return guard({event}, [&] { return event->impl.wait(); });
}

bool vyreEventIsDone(const VyreEvent *event) {
  bool isDone = true;
  guard({event}, [&] {
    isDone = event->impl.isDone();
    return Status();
  });
  return isDone;
}

void vyreEventDestroy(VyreEvent *event) { delete event; }

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

VyreStatus vyreBufferCreate(VyreDevice *device, uint64_t size, const void *data,
                            VyreBuffer **buffer) {
  return create(buffer, {device},
                [&] { return Buffer::create(device->impl, size, data); });
}

VyreStatus vyreBufferCreateOnHost(VyreDevice *device, uint64_t size,
                                  VyreBuffer **buffer) {
  return create(buffer, {device},
                [&] { return Buffer::createOnHost(device->impl, size); });
}

VyreStatus vyreBufferMap(VyreBuffer *buffer, void **data) {
  return guard({buffer, data}, [&]() -> Status {
    *data = nullptr;
    VYRE_ASSIGN(*data, buffer->impl.map());
    return {};
  });
}

VyreStatus vyreBufferLend(VyreDevice *device, const VyreVulkanBuffer *vulkan,
                          VyreBuffer **buffer) {
  return create(buffer, {device, vulkan}, [&]() -> StatusOr<Buffer> {
    VYRE_ASSIGN(auto range, readStruct(vulkan));
    return Buffer::lend(device->impl, range);
  });
}

void vyreBufferDestroy(VyreBuffer *buffer) { delete buffer; }

uint64_t vyreBufferGetSize(const VyreBuffer *buffer) {
  return buffer->impl.size();
}

VyreStatus vyreBufferWrite(VyreBuffer *buffer, uint64_t offset,
                           const void *data, uint64_t size) {
  return guard({buffer},
               [&] { return buffer->impl.write(offset, data, size); });
}

VyreStatus vyreBufferRead(const VyreBuffer *buffer, uint64_t offset, void *data,
                          uint64_t size) {
  return guard({buffer}, [&] { return buffer->impl.read(offset, data, size); });
}

VyreStatus vyreBufferCopy(VyreBuffer *target, uint64_t targetOffset,
                          const VyreBuffer *source, uint64_t sourceOffset,
                          uint64_t size) {
  return guard({target, source}, [&] {
    return target->impl.copyFrom(targetOffset, source->impl, sourceOffset,
                                 size);
  });
}

VyreStatus vyreBufferQueueCopy(VyreBuffer *target, uint64_t targetOffset,
                               const VyreBuffer *source, uint64_t sourceOffset,
                               uint64_t size, VyreEvent **event) {
  return queueWork(event, {target, source}, [&] {
    return target->impl.queueCopyFrom(targetOffset, source->impl, sourceOffset,
                                      size);
  });
}

VyreStatus vyreBufferGetEvent(const VyreBuffer *buffer, VyreEvent **event) {
  return create(event, {buffer},
                [&]() -> StatusOr<Event> { return buffer->impl.getEvent(); });
}

VyreStatus vyreBufferGetVulkan(const VyreBuffer *buffer,
                               VyreVulkanBuffer *vulkan) {
  return guard({buffer, vulkan},
               [&] { return writeStruct(*vulkan, buffer->impl.getHandles()); });
}

//===----------------------------------------------------------------------===//
// Bundles
//===----------------------------------------------------------------------===//

bool vyreIsBundle(const void *data, size_t size) {
  return Bundle::hasIdentifier(getBytes(data, size));
}

VyreStatus vyreBundleLoad(const void *data, size_t size, VyreBundle **bundle) {
  return create(bundle, {}, [&] { return Bundle::load(getBytes(data, size)); });
}

void vyreBundleDestroy(VyreBundle *bundle) { delete bundle; }

size_t vyreBundleGetEntryCount(const VyreBundle *bundle) {
  return bundle->impl->getEntryCount();
}

const VyreEntry *vyreBundleGetEntry(const VyreBundle *bundle, size_t index) {
  return index < bundle->impl->getEntryCount()
             ? &bundle->impl->getSignature(index)
             : nullptr;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

VyreStatus vyreCallCreate(VyreDevice *device, const VyreBundle *bundle,
                          const char *entry, VyreCall **call) {
  return create(call, {device, bundle, entry}, [&] {
    return Call::create(device->impl, bundle->impl, entry);
  });
}

void vyreCallDestroy(VyreCall *call) { delete call; }

const VyreEntry *vyreCallGetEntry(const VyreCall *call) {
  return &call->impl.getSignature();
}

const char *vyreCallGetTarget(const VyreCall *call) {
  return call->impl.getTarget();
}

VyreStatus vyreCallSetScalar(VyreCall *call, const char *parameter,
                             uint64_t bits) {
  return guard({call, parameter},
               [&] { return call->impl.setScalar(parameter, bits); });
}

VyreStatus vyreCallSetBuffer(VyreCall *call, const char *parameter,
                             VyreBuffer *buffer) {
  return guard({call, parameter, buffer},
               [&] { return call->impl.setBuffer(parameter, buffer->impl); });
}

VyreStatus vyreCallSetGrid(VyreCall *call, uint64_t x, uint64_t y, uint64_t z) {
  return guard({call}, [&] { return call->impl.setGrid({x, y, z}); });
}

VyreStatus vyreCallGetResultCapacity(const VyreCall *call, const char *result,
                                     uint64_t *size) {
  return guard({call, result, size}, [&]() -> Status {
    VYRE_ASSIGN(*size, call->impl.getResultCapacity(result));
    return {};
  });
}

VyreStatus vyreCallSetResultBuffer(VyreCall *call, const char *result,
                                   VyreBuffer *buffer) {
  return guard({call, result}, [&] {
    return call->impl.setResultBuffer(result, buffer ? &buffer->impl : nullptr);
  });
}

VyreStatus vyreCallRun(VyreCall *call, const VyreRunOptions *options) {
  return guard({call}, [&] { return call->impl.run(readStruct(options)); });
}

VyreStatus vyreCallQueue(VyreCall *call, const VyreRunOptions *options,
                         VyreEvent **event) {
  return queueWork(event, {call},
                   [&] { return call->impl.queue(readStruct(options)); });
}

void vyreCallReleaseBuffers(VyreCall *call) { call->impl.releaseBuffers(); }

VyreStatus vyreCallGetResult(const VyreCall *call, const char *result,
                             VyreBuffer **buffer) {
  return create(buffer, {call, result},
                [&] { return call->impl.getResult(result); });
}

const VyreRunStatistics *vyreCallGetStatistics(const VyreCall *call) {
  return call->impl.getStatistics();
}

//===----------------------------------------------------------------------===//
// Recordings
//===----------------------------------------------------------------------===//

VyreStatus vyreCallRecord(const VyreCall *call, VkCommandBuffer commands,
                          VyreRecording **recording) {
  return create(recording, {call, commands},
                [&] { return call->impl.record(commands); });
}

void vyreRecordingDestroy(VyreRecording *recording) { delete recording; }

VyreStatus vyreRecordingFinish(VyreRecording *recording) {
  return guard({recording}, [&] { return recording->impl->finish(); });
}

VyreStatus vyreRecordingGetResult(const VyreRecording *recording,
                                  const char *result, VyreBuffer **buffer) {
  return create(buffer, {recording, result},
                [&] { return recording->impl->getResult(result); });
}
