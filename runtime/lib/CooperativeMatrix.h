//===- CooperativeMatrix.h - VK_KHR_cooperative_matrix ----------*- C++ -*-===//
//
// The Vulkan headers of Debian 12 predate the extension, so the runtime has its
// own names for what it needs of it.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_LIB_COOPERATIVEMATRIX_H
#define VYRE_RUNTIME_LIB_COOPERATIVEMATRIX_H

#include "Instance.h"

#include <array>

namespace vyre::rt::matrices {

constexpr const char *extensionName = "VK_KHR_cooperative_matrix";

/// VkPhysicalDeviceCooperativeMatrixFeaturesKHR
struct Features {
  VkStructureType sType = VkStructureType(1000506000);
  void *pNext = nullptr;
  VkBool32 cooperativeMatrix = VK_FALSE, robustBufferAccess = VK_FALSE;
};

/// VkCooperativeMatrixPropertiesKHR
struct Product {
  enum Component : uint32_t { Float16, Float32 };
  static constexpr uint32_t subgroupScope = 3;

  VkStructureType sType = VkStructureType(1000506001);
  void *pNext = nullptr;
  std::array<uint32_t, 3> sizes = {};
  /// Of the two factors, the addend and the result.
  std::array<uint32_t, 4> types = {};
  VkBool32 saturates = VK_FALSE;
  uint32_t scope = 0;
};

/// Whether a device with the extension has the products that kernels use.
inline bool hasNeededProducts(const Instance &instance,
                              VkPhysicalDevice device) {
  auto list =
      reinterpret_cast<VkResult (*)(VkPhysicalDevice, uint32_t *, Product *)>(
          instance.lookUp(instance.handle,
                          "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
  uint32_t count = 0;
  if (!list || list(device, &count, nullptr) != VK_SUCCESS)
    return false;
  std::vector<Product> products(count);
  auto hasSumsOf = [&](uint32_t sum) {
    return std::ranges::any_of(products, [&](const Product &product) {
      return product.sizes == std::array{16U, 16U, 16U} &&
             product.types == std::array<uint32_t, 4>{Product::Float16,
                                                      Product::Float16, sum,
                                                      sum} &&
             !product.saturates && product.scope == Product::subgroupScope;
    });
  };
  return list(device, &count, products.data()) == VK_SUCCESS &&
         hasSumsOf(Product::Float16) && hasSumsOf(Product::Float32);
}

} // namespace vyre::rt::matrices

#endif // VYRE_RUNTIME_LIB_COOPERATIVEMATRIX_H
