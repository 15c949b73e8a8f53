//===- HostAPI.cpp - What compiled host code calls ------------------------===//

#include "vyre/runtime_host.h"

#include "Handles.h"
#include "Invocation.h"

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <list>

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
  const VyreHostRunner *runner = nullptr;
  VyreHostProfiler profiler = nullptr;
  Heap heap;

private:
  /// By checksum, since other code may later be loaded at the same address.
  std::map<uint64_t, std::shared_ptr<const Bundle>> bundles;
  std::list<Site> sites;
};

/// A call of vyreHostTry that has not returned.
struct Attempt {
  explicit Attempt(Attempt *&innermost)
      : innermost(innermost), outer(std::exchange(innermost, this)) {}
  Attempt(const Attempt &) = delete;
  ~Attempt() { innermost = outer; }

  Attempt *&innermost, *outer;
  std::jmp_buf start{};
  volatile VyreStatus status = VYRE_OK;
};
} // namespace

static thread_local Attempt *innermostAttempt;

/// This thread's launches that are not known to have succeeded, and where each
/// is in the source. The oldest is first.
static thread_local std::list<std::pair<const char *, Event>> pendingLaunches;

/// Forgets the pending launches that have ended, or with `waits` all of them.
/// If one has failed, this gives its failure and sets `where`.
static Status settleLaunches(const char *&where, bool waits) {
  Status first;
  for (; !pendingLaunches.empty(); pendingLaunches.pop_front()) {
    const auto &[place, event] = pendingLaunches.front();
    if (!waits && first.ok() && !event.device->queue.hasEnded(event.serial))
      break;
    if (Status status = event.wait(); first.ok() && !status.ok()) {
      first = std::move(status);
      where = place;
    }
  }
  return first;
}

/// Never destroyed: by then a driver may have run its own exit handlers.
static Host &getHost() {
  static auto *host = new Host;
  return *host;
}

StatusOr<std::shared_ptr<Device>> Host::getDevice() {
  if (runner)
    return std::shared_ptr<Device>();
  if (!device) {
    const char *selector = std::getenv("VYRE_DEVICE");
    VYRE_ASSIGN(device, Device::open(selector ? selector : "", {}));
  }
  return device;
}

StatusOr<Site *> Host::getSite(void *&cache, std::span<const uint8_t> bytes,
                               const char *entry) {
  VYRE_ASSIGN(std::shared_ptr<Device> current, getDevice());
  if (auto *site = static_cast<Site *>(cache);
      site && site->device == current && site->runner == runner)
    return site;
  std::shared_ptr<const Bundle> &bundle = bundles[format::checksum(bytes)];
  if (!bundle) {
    VYRE_ASSIGN(bundle, Bundle::load(bytes));
  }
  sites.remove_if([&](const Site &old) { return &old == cache; });
  cache = &sites.emplace_back(current, runner, bundle, entry);
  return &sites.back();
}

/// Ends the process with a failure, unless the application will take it.
static VyreStatus report(const char *where, const Status &status) {
  if (status.ok())
    return VYRE_OK;
  if (innermostAttempt) {
    setErrorMessage(concat(where, ": ", status.getMessage()));
    return status.getCode();
  }
  std::fflush(nullptr);
  std::fprintf(stderr, "%s: error: %s\n", where, status.getMessage().c_str());
  // A CPU driver's exit handlers would wait for a kernel that timed out.
  std::_Exit(1);
}

/// Returns to the compiled code only if `body` succeeds.
template <typename Body>
static void runOrLeave(const char *where, Body body) noexcept {
  VyreStatus code = VYRE_OK;
  try {
    Host &host = getHost();
    std::lock_guard lock(host.mutex);
    Status status = body(host);
    // An earlier launch's failure comes first, and may be the cause.
    if (Status earlier = settleLaunches(where, /*waits=*/!status.ok());
        !earlier.ok()) {
      status = std::move(earlier);
      host.heap.forgetFailures();
    }
    code = report(where, status);
  } catch (const std::exception &) {
    code =
        report(where, Status(VYRE_OUT_OF_MEMORY, "the host is out of memory"));
  }
  // By now nothing is left that has a destructor.
  if (code != VYRE_OK) {
    innermostAttempt->status = code;
    std::longjmp(innermostAttempt->start, 1);
  }
}

void vyreHostSetDevice(const VyreDevice *device) {
  std::lock_guard lock(getHost().mutex);
  getHost().device = device ? device->impl : nullptr;
}

VyreStatus vyreHostTry(void (*body)(void *), void *context,
                       bool freesOnFailure) {
  if (!body) {
    setErrorMessage("a required argument is null");
    return VYRE_INVALID_ARGUMENT;
  }
  Host &host = getHost();
  std::unique_lock lock(host.mutex);
  uint64_t numAllocations = host.heap.countAllocations();
  lock.unlock();

  Attempt attempt(innermostAttempt);
  if (setjmp(attempt.start) == 0)
    body(context);
  if (attempt.status != VYRE_OK && freesOnFailure) {
    lock.lock();
    host.heap.freeSince(numAllocations);
  }
  return attempt.status;
}

void vyreHostSetRunner(const VyreHostRunner *runner) {
  std::lock_guard lock(getHost().mutex);
  getHost().runner = runner;
}

void vyreHostSetProfiler(VyreHostProfiler profiler) {
  std::lock_guard lock(getHost().mutex);
  getHost().profiler = profiler;
}

bool vyreHostIsDeviceAddress(const void *address) {
  return getHost().heap.findOnDevice(reinterpret_cast<uintptr_t>(address));
}

static Status checkLanes(const Site &site, int64_t needed) {
  if (site.runner)
    return needed <= site.runner->subgroupSize
               ? Status()
               : fail(VYRE_UNSUPPORTED, "the kernel works across ", needed,
                      " lanes, and the subgroups have ",
                      site.runner->subgroupSize);
  const VyreDeviceInfo &device = site.device->getInfo();
  if (needed <= 1 || (device.maxSubgroupSize && needed <= device.subgroupSize))
    return {};
  return fail(VYRE_UNSUPPORTED, "the kernel works across ", needed,
              " lanes, and the subgroups of ", device.name, " have ",
              device.maxSubgroupSize ? concat(device.subgroupSize)
                                     : "no fixed size");
}

void vyreHostQueue(const char *where, void **cache, const void *bundle,
                   int64_t bundleSize, const char *entry,
                   int64_t minSubgroupSize, const int64_t *words,
                   int64_t *lengths) {
  runOrLeave(where, [&](Host &host) -> Status {
    std::span bytes(static_cast<const uint8_t *>(bundle), bundleSize);
    VYRE_ASSIGN(Site * site, host.getSite(*cache, bytes, entry));
    VYRE_TRY(checkLanes(*site, minSubgroupSize));
    VyreRunOptions options{};
    options.profile = host.profiler;
    Invocation invocation(*site);
    Status status = invocation.run(words, host.heap, options, lengths);
    if (const std::optional<Event> &event = invocation.getEvent()) {
      pendingLaunches.emplace_back(where, *event);
      if (host.profiler && status.ok() && event->wait().ok())
        host.profiler(where, &invocation.getStatistics());
    }
    return status;
  });
}

void vyreHostWait(const char *where) {
  if (!pendingLaunches.empty())
    runOrLeave(where,
               [](Host &) { return pendingLaunches.back().second.wait(); });
}

void vyreHostInvoke(const char *where, void **cache, const void *bundle,
                    int64_t bundleSize, const char *entry,
                    int64_t minSubgroupSize, const int64_t *words,
                    int64_t *lengths) {
  vyreHostQueue(where, cache, bundle, bundleSize, entry, minSubgroupSize, words,
                lengths);
  vyreHostWait(where);
}

void *vyreHostAlloc(const char *where, int64_t size, int64_t isShared) {
  void *memory = nullptr;
  runOrLeave(where, [&](Host &host) -> Status {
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
  runOrLeave(where, [&](Host &host) { return host.heap.free(*words); });
}

void vyreHostCopy(const char *where, const int64_t *words) {
  runOrLeave(where, [&](Host &host) -> Status {
    VYRE_ASSIGN(MemRef target, MemRef::read(words, host.heap));
    VYRE_ASSIGN(MemRef source, MemRef::read(words, host.heap));
    return target.copyFrom(source);
  });
}

void vyreHostFill(const char *where, const int64_t *words,
                  const void *element) {
  runOrLeave(where, [&](Host &host) -> Status {
    VYRE_ASSIGN(MemRef target, MemRef::read(words, host.heap));
    return target.fill(element);
  });
}

void vyreHostAssert(const char *where, int64_t condition, const char *message) {
  if (!condition)
    runOrLeave(where,
               [&](Host &) { return Status(VYRE_ASSERTION_FAILED, message); });
}
