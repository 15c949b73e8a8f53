//===- VulkanBackend.cpp - Runs an entry on a device ----------------------===//

#include "Backend.h"

#include "OpCache.h"
#include "vyre/Engine/DeviceTarget.h"
#include "vyre/Engine/Errors.h"
#include "llvm/ADT/StringExtras.h"

#include <map>
#include <mutex>

using namespace llvm;

namespace vyre::engine {
namespace {
class VulkanCode : public Code {
public:
  VulkanCode(const EngineOptions &options, const runtime::Device &device,
             runtime::Bundle bundle)
      : options(options), ownDevice(device), bundle(std::move(bundle)) {}

  std::vector<const VyreEntry *> getEntries() const override {
    return bundle.getEntries();
  }
  Expected<std::vector<std::string>> run(const Launch &launch) const override;

private:
  const EngineOptions &options;
  const runtime::Device &ownDevice;
  runtime::Bundle bundle;
  /// A call that never runs, for each entry that has. While it lives, the
  /// entry's constants stay on the device.
  mutable std::map<const VyreEntry *, runtime::Call> idleCalls;
  mutable std::mutex mutex;
};

class VulkanBackend : public Backend {
public:
  VulkanBackend(const EngineOptions &options, Compiler &compiler)
      : options(options), compiler(compiler) {}

  Error open() override;
  LoadedCode loadSource(MemoryBufferRef source,
                        const ShaderOptions &shader) override {
    return loadCompiled(compiler.compile(source, info.target, shader));
  }
  LoadedCode loadOp(const LibraryOpInfo &op,
                    const OpConfiguration &configuration) override {
    return loadCompiled(compileThroughDisk(compiler, options.pipeline, op,
                                           configuration, info.target));
  }
  LoadedCode loadBundle(MemoryBufferRef file) override;

private:
  LoadedCode load(ArrayRef<uint8_t> bytes);
  LoadedCode loadCompiled(Expected<BundleBytes> bytes) {
    return bytes ? load(*bytes) : bytes.takeError();
  }

  const EngineOptions &options;
  Compiler &compiler;
  runtime::Device device;
};
} // namespace

Error VulkanBackend::open() {
  if (Error error =
          check(runtime::Device::open(options.device)).moveInto(device))
    return error;
  info.vulkan = &device;
  info.limit = {device.getInfo().maxBufferBytes, device.getInfo().name};
  return getTarget(device.getInfo(), options.target).moveInto(info.target);
}

LoadedCode VulkanBackend::load(ArrayRef<uint8_t> bytes) {
  Expected<runtime::Bundle> bundle = check(runtime::Bundle::load(bytes));
  if (!bundle)
    return bundle.takeError();
  return std::make_shared<VulkanCode>(options, device, std::move(*bundle));
}

LoadedCode VulkanBackend::loadBundle(MemoryBufferRef file) {
  LoadedCode code = load(arrayRefFromStringRef(file.getBuffer()));
  if (!code)
    return addContext(file.getBufferIdentifier(), code.takeError());
  return code;
}

/// Sends the arguments to the device, and gives the buffers of the states.
static Expected<std::vector<runtime::Buffer>>
upload(runtime::Call &call, const runtime::Device &device,
       const Launch &launch) {
  if (const auto &grid = launch.grid)
    if (Error error = check(call.setGrid((*grid)[0], (*grid)[1], (*grid)[2])))
      return error;
  std::vector<runtime::Buffer> states;
  for (auto [position, parameter, argument] :
       enumerate(runtime::getParameters(launch.entry), launch.arguments)) {
    if (parameter->kind == VYRE_PARAMETER_SCALAR) {
      if (Error error = check(call.setScalar(parameter->name, argument.bits)))
        return error;
      continue;
    }
    if (argument.resident && parameter->kind == VYRE_PARAMETER_INPUT) {
      if (Error error =
              check(call.setBuffer(parameter->name, *argument.resident)))
        return error;
      continue;
    }
    Expected<runtime::Buffer> buffer = check(
        launch.awaited.valid() && position == launch.awaitedPosition
            ? runtime::Buffer::copyOf(device, launch.awaited.get())
        : argument.contents
            ? runtime::Buffer::copyOf(device, argument.contents->getBuffer())
            : runtime::Buffer::zeroed(device, argument.size));
    if (!buffer)
      return addContext(Twine("'") + parameter->name + "'", buffer.takeError());
    if (argument.resident)
      if (Error error =
              check(buffer->copyFrom(0, *argument.resident, 0, argument.size)))
        return error;
    if (Error error = check(call.setBuffer(parameter->name, *buffer)))
      return error;
    if (parameter->kind == VYRE_PARAMETER_STATE)
      states.push_back(std::move(*buffer));
  }
  return states;
}

Expected<std::vector<std::string>> VulkanCode::run(const Launch &launch) const {
  const VyreEntry &entry = launch.entry;
  const runtime::Device &device = launch.device ? *launch.device : ownDevice;
  runtime::Call call;
  if (Error error = check(runtime::Call::create(device, bundle, entry.name))
                        .moveInto(call))
    return error;
  if (std::lock_guard lock(mutex);
      !launch.device && !idleCalls.contains(&entry))
    if (Error error = check(runtime::Call::create(device, bundle, entry.name))
                          .moveInto(idleCalls[&entry]))
      return error;
  std::vector<runtime::Buffer> buffers;
  if (Error error = upload(call, device, launch).moveInto(buffers))
    return error;
  runtime::RunOptions settings;
  settings.timeoutSeconds = options.timeoutSeconds;
  settings.profile = bool(options.profileDevice);
  if (Error error = check(call.run(settings)))
    return error;
  if (options.profileDevice)
    options.profileDevice(*call.getStatistics());

  for (const VyreResult *result : runtime::getResults(entry))
    if (Error error = check(call.getResult(result->name))
                          .moveInto(buffers.emplace_back()))
      return error;
  std::vector<std::string> outputs;
  for (const runtime::Buffer &buffer : buffers) {
    std::string &bytes = outputs.emplace_back();
    size_t later = buffers.size() - outputs.size();
    if (launch.kept &&
        (later >= entry.resultCount ||
         !isReadByEngine(*entry.results[entry.resultCount - 1 - later])))
      continue;
    if (launch.spareOutput && outputs.size() == 1)
      bytes.swap(*launch.spareOutput);
    bytes.resize(buffer.size());
    if (Error error = check(buffer.read(0, bytes.data(), bytes.size())))
      return error;
  }
  if (launch.kept)
    *launch.kept = std::move(buffers);
  return outputs;
}

std::unique_ptr<Backend> createVulkanBackend(const EngineOptions &options,
                                             Compiler &compiler) {
  return std::make_unique<VulkanBackend>(options, compiler);
}

} // namespace vyre::engine
