//===- Callee.h - What an invocation binds its memrefs to -------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_HOST_CALLEE_H
#define VYRE_RUNTIME_LIB_HOST_CALLEE_H

#include "vyre/runtime_host.h"

#include "Call.h"
#include "MemRef.h"

namespace vyre::rt {

/// All of a buffer, or of some memory on the host.
struct Bytes {
  Place place;
  uint64_t size;
};

/// An entry of a bundle, as a device or a VyreHostRunner runs it. The memory
/// that it gives lasts until `release`.
class Callee {
public:
  static StatusOr<std::unique_ptr<Callee>>
  create(std::shared_ptr<Device> device, std::shared_ptr<const Bundle> bundle,
         std::string_view entry);
  static std::unique_ptr<Callee> create(const VyreHostRunner &runner,
                                        const VyreEntry &entry);
  virtual ~Callee() = default;

  virtual const VyreEntry &getSignature() const = 0;
  /// Null unless it runs on a device, and so can bind that one's buffers.
  virtual Call *getDeviceCall() { return nullptr; }

  virtual StatusOr<Bytes> allocate(uint64_t size) = 0;
  virtual Status setGrid(const Grid &extents) = 0;
  virtual Status setScalar(std::string_view parameter, uint64_t bits) = 0;
  virtual Status setBuffer(std::string_view parameter, Bytes bytes) = 0;
  /// Gives an event if the run is only queued.
  virtual StatusOr<std::optional<Event>>
  start(const VyreRunOptions &options) = 0;
  virtual StatusOr<Bytes> getResult(size_t position) = 0;
  virtual void release() = 0;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_HOST_CALLEE_H
