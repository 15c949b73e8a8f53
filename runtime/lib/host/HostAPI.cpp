//===- HostAPI.cpp - What compiled host code calls ------------------------===//

#include "vyre/runtime_host.h"

#include "Handles.h"
#include "Invocation.h"

#include <cstdio>
#include <cstdlib>

using namespace vyre;
using namespace vyre::rt;

namespace {
/// All that lasts from one call to the next.
class Host {
public:
  StatusOr<std::shared_ptr<Device>> getDevice();
  StatusOr<Site *> getSite(void *&cache, std::span<const uint8_t> bundle,
                           const char *entry);

  std::mutex mutex;
  std::shared_ptr<Device> device;
  VyreHostProfiler profiler = nullptr;
  Heap heap;

private:
  /// By checksum, since other code may later be loaded at the same address.
  std::map<uint64_t, std::shared_ptr<const Bundle>> bundles;
  std::list<Site> sites;
};
} // namespace

/// Never destroyed: by then a driver may have run its own exit handlers.
static Host &getHost() {
  static auto *host = new Host;
  return *host;
}

StatusOr<std::shared_ptr<Device>> Host::getDevice() {
  if (!device) {
    const char *selector = std::getenv("VYRE_DEVICE");
    VYRE_ASSIGN(device, Device::open(selector ? selector : "", {}));
  }
  return device;
}

StatusOr<Site *> Host::getSite(void *&cache, std::span<const uint8_t> bytes,
                               const char *entry) {
  if (auto *site = static_cast<Site *>(cache); site && site->device == device)
    return site;
  VYRE_TRY(getDevice().getStatus());
  std::shared_ptr<const Bundle> &bundle = bundles[format::checksum(bytes)];
  if (!bundle) {
    VYRE_ASSIGN(bundle, Bundle::load(bytes));
  }
  sites.remove_if([&](const Site &old) { return &old == cache; });
  cache = &sites.emplace_back(device, bundle, entry);
  return &sites.back();
}

[[noreturn]] static void exitWithError(const char *where, const char *message) {
  std::fflush(nullptr);
  std::fprintf(stderr, "%s: error: %s\n", where, message);
  // A CPU driver's exit handlers would wait for a kernel that timed out.
  std::_Exit(1);
}

template <typename Body>
static void runOrExit(const char *where, Body body) noexcept {
  try {
    Host &host = getHost();
    std::lock_guard lock(host.mutex);
    if (Status status = body(host); !status.ok())
      exitWithError(where, status.getMessage().c_str());
  } catch (const std::exception &) {
    exitWithError(where, "the host is out of memory");
  }
}

void vyreHostSetDevice(const VyreDevice *device) {
  std::lock_guard lock(getHost().mutex);
  getHost().device = device ? device->impl : nullptr;
}

void vyreHostSetProfiler(VyreHostProfiler profiler) {
  std::lock_guard lock(getHost().mutex);
  getHost().profiler = profiler;
}

bool vyreHostIsDeviceAddress(const void *address) {
  return getHost().heap.findOnDevice(reinterpret_cast<uintptr_t>(address));
}

static Status checkLanes(const VyreDeviceInfo &device, int64_t needed) {
  if (needed <= 1 || (device.maxSubgroupSize && needed <= device.subgroupSize))
    return {};
  return fail(VYRE_UNSUPPORTED, "the kernel works across ", needed,
              " lanes, and the subgroups of ", device.name, " have ",
              device.maxSubgroupSize ? concat(device.subgroupSize)
                                     : "no fixed size");
}

void vyreHostInvoke(const char *where, void **cache, const void *bundle,
                    int64_t bundleSize, const char *entry,
                    int64_t minSubgroupSize, const int64_t *words,
                    int64_t *lengths) {
  runOrExit(where, [&](Host &host) -> Status {
    std::span bytes(static_cast<const uint8_t *>(bundle), bundleSize);
    VYRE_ASSIGN(Site * site, host.getSite(*cache, bytes, entry));
    VYRE_TRY(checkLanes(site->device->getInfo(), minSubgroupSize));
    VyreRunOptions options{};
    options.profile = host.profiler;
    Invocation invocation(*site);
    VYRE_TRY(invocation.run(words, host.heap, options, lengths));
    if (host.profiler)
      host.profiler(where, &invocation.getStatistics());
    return {};
  });
}

void *vyreHostAlloc(const char *where, int64_t size, int64_t isShared) {
  void *memory = nullptr;
  runOrExit(where, [&](Host &host) -> Status {
    if (size < 0)
      return fail(VYRE_INVALID_ARGUMENT, "a size is negative, or too large");
    std::shared_ptr<Device> device;
    if (!isShared) {
      VYRE_ASSIGN(device, host.getDevice());
    }
    VYRE_ASSIGN(memory, host.heap.allocate(device, size));
    return {};
  });
  return memory;
}

void vyreHostFree(const char *where, const int64_t *words) {
  runOrExit(where, [&](Host &host) { return host.heap.free(*words); });
}

void vyreHostCopy(const char *where, const int64_t *words) {
  runOrExit(where, [&](Host &host) -> Status {
    VYRE_ASSIGN(MemRef target, MemRef::read(words, host.heap));
    VYRE_ASSIGN(MemRef source, MemRef::read(words, host.heap));
    return target.copyFrom(source);
  });
}

void vyreHostFill(const char *where, const int64_t *words,
                  const void *element) {
  runOrExit(where, [&](Host &host) -> Status {
    VYRE_ASSIGN(MemRef target, MemRef::read(words, host.heap));
    return target.fill(element);
  });
}

void vyreHostAssert(const char *where, int64_t condition, const char *message) {
  if (!condition)
    exitWithError(where, message);
}
