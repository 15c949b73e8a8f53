//===- Compatibility.h - Whether a device can run a kernel ------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_COMPATIBILITY_H
#define VYRE_RUNTIME_LIB_COMPATIBILITY_H

#include "Bundle_generated.h"
#include "Packing.h"
#include "PhysicalDevice.h"
#include "Printing.h"

#include <set>

namespace vyre::rt {

/// The kernels that an entry may dispatch.
std::set<uint32_t> listKernels(const fb::Entry &entry);

/// The first variant in which the device can run all of an entry's kernels. The
/// error says what each variant needs and the device lacks.
StatusOr<const fb::Variant *> selectVariant(const fb::Contents &contents,
                                            size_t entry,
                                            const Capabilities &device);

/// What a pipeline asks of the driver.
struct SubgroupChoice {
  /// 0 leaves the size to the driver.
  uint32_t size = 0;
  /// Each row of the workgroup is made of whole subgroups.
  bool isFull = false;
};

/// Picks a size that the kernel works at: the reported one if possible, and
/// else the largest. The error says what the kernel needs.
StatusOr<SubgroupChoice> chooseSubgroups(const fb::Kernel &kernel,
                                         const Capabilities &device);

format::KernelLayout getLayout(const fb::Kernel &kernel);
format::PackedLayout getPackedLayout(const fb::Kernel &kernel);

/// The values that a message prints, all zero.
std::vector<format::Number> getNumbers(const fb::Message &message);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_COMPATIBILITY_H
