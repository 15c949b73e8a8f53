//===- Context.h - A logical device and its objects' lifetimes --*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_CONTEXT_H
#define VYRE_RUNTIME_LIB_CONTEXT_H

#include "PhysicalDevice.h"

#include <atomic>
#include <functional>
#include <mutex>

namespace vyre::rt {

/// A VkDevice. Vulkan cannot cancel work, so after a wait that times out or
/// fails the device is *stalled*: it takes no new work and destroys no object
/// until the old work ends. If that never happens, its objects are leaked
/// rather than waited for.
class Context {
public:
  Context(std::unique_ptr<PhysicalDevice> physical, VkDevice device,
          const DeviceFunctions &vk, bool isOwned)
      : physical(std::move(physical)), device(device), vk(vk),
        isOwned(isOwned) {}
  Context(const Context &) = delete;
  ~Context();

  /// Stalls the device until `fence` is signalled. Until then, new work is
  /// refused with the `cause` that began the stall.
  void stallOn(VkFence fence, VkResult cause = VK_TIMEOUT);
  void markLost();
  /// Fails if the device is lost or still stalled.
  Status checkUsable();

  /// Changes whenever an object is destroyed. A new one may get its handle, so
  /// command buffers from another generation cannot be reused.
  uint64_t getGeneration() const { return generation; }

  template <typename Handle>
  using Destroy = void(VKAPI_PTR *)(VkDevice, Handle,
                                    const VkAllocationCallbacks *);

  /// Destroys `handle` now, or when the stall ends.
  template <typename Handle>
  void retire(Handle handle, Destroy<Handle> destroy) {
    std::lock_guard lock(mutex);
    ++generation;
    if (isStalled())
      retired.push_back([=, this] { destroy(device, handle, nullptr); });
    else
      destroy(device, handle, nullptr);
  }

  const std::unique_ptr<PhysicalDevice> physical;
  const VkDevice device;
  const DeviceFunctions vk;

private:
  /// Ends the stall if its work is done. Needs `mutex`.
  bool isStalled();

  bool isOwned;
  std::mutex mutex;
  std::atomic<uint64_t> generation = 0;
  std::vector<VkFence> stalls;
  VkResult stallCause = VK_TIMEOUT;
  bool isLost = false;
  std::vector<std::function<void()>> retired;
};

/// Owns one Vulkan object. The context must outlive it.
template <typename Handle>
class Owned {
public:
  Owned() = default;
  Owned(Context &context, Handle handle, Context::Destroy<Handle> destroy)
      : context(&context), handle(handle), destroy(destroy) {}
  Owned(Owned &&other) noexcept { *this = std::move(other); }
  Owned &operator=(Owned &&other) noexcept {
    std::swap(context, other.context);
    std::swap(handle, other.handle);
    std::swap(destroy, other.destroy);
    return *this;
  }
  ~Owned() {
    if (handle)
      context->retire(handle, destroy);
  }

  Handle get() const { return handle; }

private:
  Context *context = nullptr;
  Handle handle = VK_NULL_HANDLE;
  Context::Destroy<Handle> destroy = nullptr;
};

/// Calls a function of the shape of vkCreateBuffer.
template <typename Handle, typename Create, typename Info>
StatusOr<Owned<Handle>> createOwned(Context &context, Create create,
                                    Context::Destroy<Handle> destroy,
                                    const Info &info, std::string_view action) {
  Handle handle = VK_NULL_HANDLE;
  VYRE_TRY(checkVk(create(context.device, &info, nullptr, &handle), action));
  return Owned<Handle>(context, handle, destroy);
}

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_CONTEXT_H
