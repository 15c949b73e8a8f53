//===- Runtime.h - Owning C++ handles for the runtime -----------*- C++ -*-===//
//
// A header-only layer over vyre/runtime.h, which documents each call. It throws
// no exceptions.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_CXX_RUNTIME_H
#define VYRE_CXX_RUNTIME_H

#include "vyre/cxx/Status.h"
#include "vyre/runtime.h"

#include <memory>
#include <span>
#include <vector>

namespace vyre::runtime {

/// Pairs the code that a C function returned with its message.
inline Status toStatus(VyreStatus code) {
  return code == VYRE_OK ? Status() : Status(code, vyreGetErrorMessage());
}

/// Owns a C handle.
template <typename T, void (*destroy)(T *)>
class Handle {
public:
  Handle() = default;
  explicit Handle(T *handle) : handle(handle) {}

  T *get() const { return handle.get(); }

private:
  struct Deleter {
    void operator()(T *handle) const { destroy(handle); }
  };
  std::unique_ptr<T, Deleter> handle;
};

/// Calls a C function whose last parameter receives a new handle.
template <typename Owner, typename Function, typename... Args>
StatusOr<Owner> makeHandle(Function create, Args... args) {
  decltype(Owner().get()) handle = nullptr;
  if (VyreStatus code = create(args..., &handle))
    return toStatus(code);
  return Owner(handle);
}

class DeviceList : public Handle<VyreDeviceList, vyreDeviceListDestroy> {
public:
  using Handle::Handle;

  static StatusOr<DeviceList> create() {
    return makeHandle<DeviceList>(vyreDeviceListCreate);
  }
  size_t size() const { return vyreDeviceListGetCount(get()); }
  const VyreDeviceInfo &operator[](size_t index) const {
    return *vyreDeviceListGetInfo(get(), index);
  }
  size_t getDefault() const { return vyreDeviceListGetDefault(get()); }
};

struct DeviceOptions : VyreDeviceOptions {
  DeviceOptions() : VyreDeviceOptions() {
    structSize = sizeof(VyreDeviceOptions);
  }
};

class Device : public Handle<VyreDevice, vyreDeviceDestroy> {
public:
  using Handle::Handle;

  static StatusOr<Device> open(const std::string &selector = "",
                               const DeviceOptions &options = {}) {
    return makeHandle<Device>(vyreDeviceOpen, selector.c_str(), &options);
  }
  const VyreDeviceInfo &getInfo() const { return *vyreDeviceGetInfo(get()); }
  Status wait() const { return toStatus(vyreDeviceWait(get())); }
  void trim() const { vyreDeviceTrim(get()); }
};

class Event : public Handle<VyreEvent, vyreEventDestroy> {
public:
  using Handle::Handle;

  Status wait() const { return toStatus(vyreEventWait(get())); }
  bool isDone() const { return vyreEventIsDone(get()); }
};

class Buffer : public Handle<VyreBuffer, vyreBufferDestroy> {
public:
  using Handle::Handle;

  static StatusOr<Buffer> zeroed(const Device &device, uint64_t size) {
    return makeHandle<Buffer>(vyreBufferCreate, device.get(), size, nullptr);
  }
  /// `elements` is any contiguous range.
  template <typename Range>
  static StatusOr<Buffer> copyOf(const Device &device, const Range &elements) {
    std::span view(elements);
    return makeHandle<Buffer>(vyreBufferCreate, device.get(), view.size_bytes(),
                              view.data());
  }
  static StatusOr<Buffer> onHost(const Device &device, uint64_t size) {
    return makeHandle<Buffer>(vyreBufferCreateOnHost, device.get(), size);
  }

  /// In bytes.
  uint64_t size() const { return vyreBufferGetSize(get()); }
  Status write(uint64_t offset, const void *data, uint64_t size) const {
    return toStatus(vyreBufferWrite(get(), offset, data, size));
  }
  Status read(uint64_t offset, void *data, uint64_t size) const {
    return toStatus(vyreBufferRead(get(), offset, data, size));
  }
  Status copyFrom(uint64_t offset, const Buffer &source, uint64_t sourceOffset,
                  uint64_t size) const {
    return toStatus(
        vyreBufferCopy(get(), offset, source.get(), sourceOffset, size));
  }
  StatusOr<Event> queueCopyFrom(uint64_t offset, const Buffer &source,
                                uint64_t sourceOffset, uint64_t size) const {
    return makeHandle<Event>(vyreBufferQueueCopy, get(), offset, source.get(),
                             sourceOffset, size);
  }
  StatusOr<Event> getEvent() const {
    return makeHandle<Event>(vyreBufferGetEvent, get());
  }
  template <typename T>
  StatusOr<std::span<T>> map() const {
    void *data = nullptr;
    if (VyreStatus code = vyreBufferMap(get(), &data))
      return toStatus(code);
    return std::span(static_cast<T *>(data), size() / sizeof(T));
  }
  template <typename T>
  StatusOr<std::vector<T>> readAll() const {
    std::vector<T> elements(size() / sizeof(T));
    Status status = read(0, elements.data(), elements.size() * sizeof(T));
    if (!status.ok())
      return status;
    return elements;
  }
};

class Bundle : public Handle<VyreBundle, vyreBundleDestroy> {
public:
  using Handle::Handle;

  static StatusOr<Bundle> load(std::span<const uint8_t> bytes) {
    return makeHandle<Bundle>(vyreBundleLoad, bytes.data(), bytes.size());
  }
  std::vector<const VyreEntry *> getEntries() const {
    std::vector<const VyreEntry *> entries(vyreBundleGetEntryCount(get()));
    for (size_t i = 0; i < entries.size(); ++i)
      entries[i] = vyreBundleGetEntry(get(), i);
    return entries;
  }
};

inline std::span<const VyreLeaf *const> getLeaves(const VyreType &type) {
  return {type.leaves, type.leafCount};
}
inline std::span<const VyreParameter *const>
getParameters(const VyreEntry &entry) {
  return {entry.parameters, entry.parameterCount};
}
inline std::span<const VyreResult *const> getResults(const VyreEntry &entry) {
  return {entry.results, entry.resultCount};
}
inline std::span<const VyreDispatchTime *const>
getProfile(const VyreRunStatistics &statistics) {
  return {statistics.profile, statistics.profileCount};
}

struct RunOptions : VyreRunOptions {
  RunOptions() : VyreRunOptions() { structSize = sizeof(VyreRunOptions); }
};

class Call : public Handle<VyreCall, vyreCallDestroy> {
public:
  using Handle::Handle;

  static StatusOr<Call> create(const Device &device, const Bundle &bundle,
                               const std::string &entry) {
    return makeHandle<Call>(vyreCallCreate, device.get(), bundle.get(),
                            entry.c_str());
  }
  const VyreEntry &getEntry() const { return *vyreCallGetEntry(get()); }
  const char *getTarget() const { return vyreCallGetTarget(get()); }

  Status setScalar(const std::string &parameter, uint64_t bits) {
    return toStatus(vyreCallSetScalar(get(), parameter.c_str(), bits));
  }
  Status setBuffer(const std::string &parameter, const Buffer &buffer) {
    return toStatus(vyreCallSetBuffer(get(), parameter.c_str(), buffer.get()));
  }
  Status setGrid(uint64_t x, uint64_t y = 1, uint64_t z = 1) {
    return toStatus(vyreCallSetGrid(get(), x, y, z));
  }
  StatusOr<uint64_t> getResultCapacity(const std::string &result) const {
    uint64_t size = 0;
    if (VyreStatus code =
            vyreCallGetResultCapacity(get(), result.c_str(), &size))
      return toStatus(code);
    return size;
  }
  Status setResultBuffer(const std::string &result, const Buffer &buffer) {
    return toStatus(
        vyreCallSetResultBuffer(get(), result.c_str(), buffer.get()));
  }

  Status run(const RunOptions &options = {}) {
    return toStatus(vyreCallRun(get(), &options));
  }
  StatusOr<Event> queue(const RunOptions &options = {}) {
    return makeHandle<Event>(vyreCallQueue, get(), &options);
  }
  void releaseBuffers() { vyreCallReleaseBuffers(get()); }
  StatusOr<Buffer> getResult(const std::string &result) const {
    return makeHandle<Buffer>(vyreCallGetResult, get(), result.c_str());
  }
  const VyreRunStatistics *getStatistics() const {
    return vyreCallGetStatistics(get());
  }
};

} // namespace vyre::runtime

#endif // VYRE_CXX_RUNTIME_H
