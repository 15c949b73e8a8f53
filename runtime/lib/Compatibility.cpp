//===- Compatibility.cpp - Whether a device can run a kernel --------------===//

#include "Compatibility.h"

#include "Format.h"
#include "Spirv.h"

using namespace vyre;
using namespace vyre::rt;

static void
addKernels(const flatbuffers::Vector<flatbuffers::Offset<fb::Step>> &steps,
           std::set<uint32_t> &kernels) {
  for (const fb::Step *step : steps) {
    if (const fb::Repeat *repeat = step->action_as_Repeat())
      addKernels(*repeat->body(), kernels);
    if (const fb::Dispatch *dispatch = step->action_as_Dispatch())
      kernels.insert(dispatch->kernel());
  }
}

std::set<uint32_t> rt::listKernels(const fb::Entry &entry) {
  std::set<uint32_t> kernels;
  addKernels(*entry.steps(), kernels);
  return kernels;
}

format::KernelLayout rt::getLayout(const fb::Kernel &kernel) {
  format::ParameterCounts counts{
      .checksLoops = kernel.loops() == fb::Loops::Checked,
      .hasMessages = kernel.messages() && kernel.messages()->size()};
  for (const fb::Binding *binding : *kernel.bindings())
    ++(binding->access() == fb::Access::Uniform ? counts.uniformBuffers
                                                : counts.storageBuffers);
  for (uint8_t words : *kernel.scalar_words())
    counts.scalarWords += words;
  return format::layOutKernel(counts);
}

format::PackedLayout rt::getPackedLayout(const fb::Kernel &kernel) {
  std::vector<bool> isUniform;
  for (const fb::Binding *binding : *kernel.bindings())
    isUniform.push_back(binding->access() == fb::Access::Uniform);
  std::vector<uint32_t> pooled;
  if (kernel.pooled())
    pooled.assign(kernel.pooled()->begin(), kernel.pooled()->end());
  return {getLayout(kernel), std::move(isUniform), pooled, kernel.spills()};
}

std::vector<format::Number> rt::getNumbers(const fb::Message &message) {
  std::vector<format::Number> numbers;
  if (message.fields())
    for (const fb::Field *field : *message.fields())
      numbers.push_back({field->width(), field->fraction_bits()});
  return numbers;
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

static Status checkQuirks(const fb::Kernel &kernel,
                          const Capabilities &device) {
  using format::Quirk;
  if (device.has(Quirk::CutsLoops) && kernel.loops() == fb::Loops::Unchecked)
    return fail(VYRE_UNSUPPORTED,
                "has loops, which this driver may cut short "
                "unnoticed; compile with `--target portable+check_loops`");
  std::span code(kernel.spirv()->data(), kernel.spirv()->size());
  if (uint32_t depth =
          device.has(Quirk::LosesDeepNesting) ? measureNesting(code) : 0;
      depth > format::maxSafeNesting)
    return fail(
        VYRE_UNSUPPORTED, "nests ", depth,
        " branches or loops, and this driver is wrong beyond ",
        format::maxSafeNesting,
        "; compile it again to flatten its branches, or use SwiftShader");
  const flatbuffers::Vector<uint32_t> &extents = *kernel.workgroup_size();
  if (device.has(Quirk::MisnumbersSubgroups) &&
      (extents[1] > 1 || extents[2] > 1) &&
      extents[0] % device.info.subgroupSize != 0 && numbersSubgroups(code))
    return fail(VYRE_UNSUPPORTED,
                "has rows that are not whole subgroups, which this driver "
                "misnumbers; use SwiftShader or a newer lavapipe");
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
      {fb::Feature::Subgroups, VYRE_FEATURE_SUBGROUPS, "subgroup operations"},
      {fb::Feature::Fma, VYRE_FEATURE_FMA, "a fused multiply-add"},
      {fb::Feature::UniformControlFlow, VYRE_FEATURE_UNIFORM_CONTROL_FLOW,
       "subgroup-uniform control flow"},
      {fb::Feature::Float16, VYRE_FEATURE_FLOAT16,
       "16-bit floats with subnormals"},
      {fb::Feature::Float64, VYRE_FEATURE_FLOAT64, "64-bit floats"},
      {fb::Feature::Float32AtomicAdd, VYRE_FEATURE_FLOAT32_ATOMIC_ADD,
       "an atomic add of f32"},
      {fb::Feature::Float64AtomicAdd, VYRE_FEATURE_FLOAT64_ATOMIC_ADD,
       "an atomic add of f64"},
      {fb::Feature::Matrices, VYRE_FEATURE_MATRICES, "cooperative matrices"}};
  for (const Known &feature : features)
    if ((kernel.features() & feature.inBundle) != fb::Feature::NONE &&
        !(device.features & feature.onDevice))
      return needs(feature.description, ", which the device lacks");
  return {};
}

static Status checkResources(const fb::Kernel &kernel,
                             const Capabilities &device) {
  format::PackedLayout layout = getPackedLayout(kernel);
  const VyreDeviceInfo &info = device.info;
  VYRE_TRY(checkLimit(layout.numStorageBuffers, info.maxStorageBuffers,
                      "storage buffers"));
  VYRE_TRY(checkLimit(layout.numUniformBuffers, info.maxUniformBuffers,
                      "uniform buffers"));
  VYRE_TRY(checkLimit(layout.isUniform.size(),
                      device.limits.maxPerStageResources, "buffers"));
  VYRE_TRY(checkLimit(kernel.shared_bytes(), info.maxSharedBytes,
                      "bytes of workgroup memory"));
  return checkLimit(layout.getPushConstantBytes(), info.maxPushConstantBytes,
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
  return {};
}

static Status checkSubgroupSize(const fb::Kernel &kernel, uint32_t size,
                                const SubgroupControl &control) {
  if (kernel.subgroup_size() && size != kernel.subgroup_size())
    return needs("subgroups of ", kernel.subgroup_size());
  if (size < kernel.min_subgroup_size())
    return needs("subgroups of at least ", kernel.min_subgroup_size());
  if (kernel.full_subgroups() && size < format::minFullSubgroupSize)
    return needs("full subgroups of at least ", format::minFullSubgroupSize);
  const flatbuffers::Vector<uint32_t> &extents = *kernel.workgroup_size();
  if (kernel.full_subgroups() && extents[0] % size)
    return needs("subgroups that divide its workgroup size along x, ",
                 extents[0]);
  // Only the request for full subgroups then fixes their size.
  if (!control.canPin && control.minSize != control.maxSize &&
      extents[0] % size)
    return needs("subgroups of a fixed size, which must divide its workgroup "
                 "size along x, ",
                 extents[0]);
  uint64_t invocations = uint64_t(extents[0]) * extents[1] * extents[2];
  if (control.canPin &&
      invocations > uint64_t(size) * control.maxPinnedSubgroups)
    return needs("subgroups so large that ", control.maxPinnedSubgroups,
                 " of them hold its ", invocations, " invocations");
  return {};
}

StatusOr<SubgroupChoice> rt::chooseSubgroups(const fb::Kernel &kernel,
                                             const Capabilities &device) {
  bool dependsOnSize = kernel.full_subgroups() || kernel.subgroup_size() ||
                       kernel.min_subgroup_size();
  if (!dependsOnSize &&
      (kernel.features() & fb::Feature::Subgroups) == fb::Feature::NONE)
    return SubgroupChoice();

  const VyreDeviceInfo &info = device.info;
  std::vector<uint32_t> sizes;
  for (uint32_t size = info.maxSubgroupSize;
       size && size >= info.minSubgroupSize; size /= 2)
    sizes.insert(size == info.subgroupSize ? sizes.begin() : sizes.end(), size);
  for (uint32_t size : sizes)
    if (checkSubgroupSize(kernel, size, device.subgroups).ok())
      return SubgroupChoice{size, kernel.workgroup_size()->Get(0) % size == 0};
  if (!dependsOnSize)
    return SubgroupChoice();

  if (sizes.empty())
    return needs(
        "subgroups of a known size, and the driver may run fewer lanes "
        "than it reports; enable `subgroupSizeControl` and "
        "`computeFullSubgroups` (VK_EXT_subgroup_size_control)");
  return fail(
      VYRE_UNSUPPORTED,
      checkSubgroupSize(kernel, sizes.front(), device.subgroups).getMessage(),
      ", and the device's have ", info.minSubgroupSize,
      sizes.size() > 1 ? concat(" to ", info.maxSubgroupSize) : "");
}

static Status checkKernel(const fb::Kernel &kernel,
                          const Capabilities &device) {
  VYRE_TRY(checkFeatures(kernel, device.info));
  VYRE_TRY(checkQuirks(kernel, device));
  VYRE_TRY(checkResources(kernel, device));
  VYRE_TRY(checkWorkgroup(kernel, device));
  return chooseSubgroups(kernel, device).getStatus();
}

static Status checkVariant(const fb::Variant &variant, size_t entry,
                           const Capabilities &device) {
  for (uint32_t index : listKernels(*variant.entries()->Get(entry))) {
    const fb::Kernel *kernel = variant.kernels()->Get(index);
    if (Status status = checkKernel(*kernel, device); !status.ok())
      return fail(VYRE_UNSUPPORTED, "for target '", variant.target()->str(),
                  "', kernel '", kernel->name()->str(), "' ",
                  status.getMessage());
  }
  return {};
}

StatusOr<const fb::Variant *> rt::selectVariant(const fb::Contents &contents,
                                                size_t entry,
                                                const Capabilities &device) {
  std::string reasons;
  for (const fb::Variant *variant : *contents.variants()) {
    Status status = checkVariant(*variant, entry, device);
    if (status.ok())
      return variant;
    reasons += concat(reasons.empty() ? "" : "; ", status.getMessage());
  }
  return fail(VYRE_UNSUPPORTED, device.info.name,
              " cannot run the bundle: ", reasons);
}
