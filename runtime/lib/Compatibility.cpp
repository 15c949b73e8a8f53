//===- Compatibility.cpp - Whether a device can run a kernel --------------===//

#include "Compatibility.h"

#include "Format.h"

using namespace vyre;
using namespace vyre::rt;

uint32_t rt::getRequiredSubgroupSize(const fb::Kernel &kernel,
                                     const Capabilities &device) {
  if (kernel.subgroup_size())
    return kernel.subgroup_size();
  return kernel.full_subgroups() ? device.info.subgroupSize : 0;
}

uint64_t rt::getPushConstantBytes(const fb::Kernel &kernel) {
  uint64_t words = format::firstLengthWord + kernel.bindings()->size() +
                   (kernel.loops() == fb::Loops::Checked);
  for (uint8_t scalarWords : *kernel.scalar_words())
    words += scalarWords;
  return words * sizeof(uint32_t);
}

template <typename... Parts>
static Status needs(const Parts &...parts) {
  return fail(VYRE_UNSUPPORTED, "needs ", parts...);
}

static Status checkLimit(uint64_t used, uint64_t limit, std::string_view unit) {
  if (used > limit)
    return needs(used, ' ', unit, ", and the device's limit is ", limit);
  return {};
}

static Status checkFeatures(const fb::Kernel &kernel,
                            const VyreDeviceInfo &device) {
  struct Known {
    fb::Feature inBundle;
    VyreFeature onDevice;
    const char *description;
  };
  static constexpr Known features[] = {
      {fb::Feature::Int64, VYRE_FEATURE_INT64, "64-bit integers"},
      {fb::Feature::Int64Atomics, VYRE_FEATURE_INT64_ATOMICS, "64-bit atomics"},
      {fb::Feature::Int8, VYRE_FEATURE_INT8, "8-bit integers"},
      {fb::Feature::Int16, VYRE_FEATURE_INT16, "16-bit integers"},
      {fb::Feature::FloatControls, VYRE_FEATURE_FLOAT_CONTROLS,
       "float controls"},
      {fb::Feature::Subgroups, VYRE_FEATURE_SUBGROUPS, "subgroup operations"}};
  for (const Known &feature : features)
    if ((kernel.features() & feature.inBundle) != fb::Feature::NONE &&
        !(device.features & feature.onDevice))
      return needs(feature.description, ", which the device lacks");
  if (device.cutsLoops && kernel.loops() == fb::Loops::Unchecked)
    return fail(VYRE_UNSUPPORTED,
                "has loops, which this driver may cut short "
                "unnoticed; compile with `--target portable+check_loops`");
  return {};
}

static Status checkResources(const fb::Kernel &kernel,
                             const Capabilities &device) {
  uint64_t uniform = 0, storage = kernel.loops() == fb::Loops::Checked;
  for (const fb::Binding *binding : *kernel.bindings())
    ++(binding->access() == fb::Access::Uniform ? uniform : storage);
  const VyreDeviceInfo &info = device.info;
  VYRE_TRY(checkLimit(storage, info.maxStorageBuffers, "storage buffers"));
  VYRE_TRY(checkLimit(uniform, info.maxUniformBuffers, "uniform buffers"));
  VYRE_TRY(checkLimit(storage + uniform, device.limits.maxPerStageResources,
                      "buffers"));
  VYRE_TRY(checkLimit(kernel.shared_bytes(), info.maxSharedBytes,
                      "bytes of workgroup memory"));
  return checkLimit(getPushConstantBytes(kernel), info.maxPushConstantBytes,
                    "bytes of push constants");
}

static Status checkWorkgroup(const fb::Kernel &kernel,
                             const Capabilities &device) {
  uint64_t invocations = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    uint32_t extent = kernel.workgroup_size()->Get(axis);
    invocations *= extent;
    VYRE_TRY(
        checkLimit(invocations, device.info.maxInvocations, "invocations"));
    VYRE_TRY(checkLimit(extent, device.limits.maxComputeWorkGroupSize[axis],
                        concat("invocations along ", "xyz"[axis])));
  }

  uint32_t size = getRequiredSubgroupSize(kernel, device);
  if (!size)
    return {};
  const SubgroupControl &control = device.subgroups;
  if (control.canPin) {
    if (size < control.minSize || size > control.maxSize)
      return needs("subgroups of ", size, ", and the device's have ",
                   control.minSize, " to ", control.maxSize);
    VYRE_TRY(checkLimit((invocations + size - 1) / size,
                        control.maxPinnedSubgroups,
                        "subgroups in a workgroup"));
  } else if (size != device.info.subgroupSize) {
    return needs("subgroups of ", size, ", and the device's have ",
                 device.info.subgroupSize);
  }
  if (kernel.full_subgroups() && size < format::minFullSubgroupSize)
    return needs("full subgroups of at least ", format::minFullSubgroupSize,
                 ", and the device's have ", size);
  uint32_t width = kernel.workgroup_size()->Get(0);
  if (kernel.full_subgroups() && width % size)
    return needs("full subgroups, but its workgroup size along x, ", width,
                 ", is not a multiple of the subgroup size, ", size);
  return {};
}

static Status checkKernel(const fb::Kernel &kernel,
                          const Capabilities &device) {
  VYRE_TRY(checkFeatures(kernel, device.info));
  VYRE_TRY(checkResources(kernel, device));
  return checkWorkgroup(kernel, device);
}

static Status checkVariant(const fb::Variant &variant,
                           const Capabilities &device) {
  for (const fb::Kernel *kernel : *variant.kernels())
    if (Status status = checkKernel(*kernel, device); !status.ok())
      return fail(VYRE_UNSUPPORTED, "for target '", variant.target()->str(),
                  "', kernel '", kernel->name()->str(), "' ",
                  status.getMessage());
  return {};
}

StatusOr<const fb::Variant *> rt::selectVariant(const fb::Contents &contents,
                                                const Capabilities &device) {
  std::string reasons;
  for (const fb::Variant *variant : *contents.variants()) {
    Status status = checkVariant(*variant, device);
    if (status.ok())
      return variant;
    reasons += concat(reasons.empty() ? "" : "; ", status.getMessage());
  }
  return fail(VYRE_UNSUPPORTED, device.info.name,
              " cannot run the bundle: ", reasons);
}
