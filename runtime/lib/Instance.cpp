//===- Instance.cpp - A Vulkan instance and where it comes from -----------===//

#include "Instance.h"

#include <dlfcn.h>

#include <filesystem>

using namespace vyre::rt;

StatusOr<std::shared_ptr<Instance>>
Instance::createFromLibrary(const std::string &path) {
  // Never closed: a driver's threads may outlive its last instance.
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return fail(VYRE_NOT_FOUND, "cannot load Vulkan: ", dlerror());
  auto lookUp = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(library, "vkGetInstanceProcAddr"));
  if (!lookUp)
    return fail(VYRE_NOT_FOUND, path, " is not a Vulkan library");
  auto createInstance = reinterpret_cast<PFN_vkCreateInstance>(
      lookUp(VK_NULL_HANDLE, "vkCreateInstance"));
  if (!createInstance)
    return fail(VYRE_NOT_FOUND, path, " lacks vkCreateInstance");

  auto application =
      makeStruct<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.pEngineName = "vyre";
  application.apiVersion = VK_API_VERSION_1_1;
  auto info =
      makeStruct<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;

  VkInstance handle = VK_NULL_HANDLE;
  VYRE_TRY(checkVk(createInstance(&info, nullptr, &handle), "start Vulkan"));
  VYRE_ASSIGN(std::shared_ptr<Instance> instance, adopt(lookUp, handle));
  instance->isOwned = true;
  return instance;
}

StatusOr<std::shared_ptr<Instance>> Instance::createFromLoader() {
  return createFromLibrary("libvulkan.so.1");
}

StatusOr<std::shared_ptr<Instance>> Instance::createFromSwiftShader() {
  namespace fs = std::filesystem;
  std::error_code error;
  std::vector<fs::path> folders;
  fs::path executable = fs::read_symlink("/proc/self/exe", error);
  if (!error)
    folders.push_back(executable.parent_path() / "../lib/vyre/swiftshader");
  // The runtime may be a shared library, in a program that is installed
  // elsewhere.
  if (Dl_info self; dladdr(reinterpret_cast<void *>(checkVk), &self))
    if (fs::path library = fs::canonical(self.dli_fname, error);
        !error && library.filename().string().find(".so") != std::string::npos)
      folders.push_back(library.parent_path() / "vyre/swiftshader");
  folders.emplace_back("/usr/lib/chromium");

  for (const fs::path &folder : folders) {
    fs::path library = folder / "libvk_swiftshader.so";
    if (fs::exists(library, error))
      return createFromLibrary(library);
  }
  return fail(VYRE_NOT_FOUND, "SwiftShader is not installed");
}

StatusOr<std::shared_ptr<Instance>>
Instance::adopt(PFN_vkGetInstanceProcAddr lookUp, VkInstance handle) {
  auto instance = std::make_shared<Instance>();
  instance->lookUp = lookUp;
  instance->handle = handle;
  VYRE_TRY(instance->vk.load(lookUp, handle));
  return instance;
}

Instance::~Instance() {
  if (isOwned)
    vk.vkDestroyInstance(handle, nullptr);
}

StatusOr<std::vector<VkPhysicalDevice>> Instance::getPhysicalDevices() const {
  uint32_t count = 0;
  VYRE_TRY(checkVk(vk.vkEnumeratePhysicalDevices(handle, &count, nullptr),
                   "list the devices"));
  std::vector<VkPhysicalDevice> devices(count);
  VYRE_TRY(
      checkVk(vk.vkEnumeratePhysicalDevices(handle, &count, devices.data()),
              "list the devices"));
  devices.resize(count);
  return devices;
}
