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
      : options(options), device(device), bundle(std::move(bundle)) {}

  std::vector<const VyreEntry *> getEntries() const override {
    return bundle.getEntries();
  }
  Expected<std::vector<std::string>> run(const Launch &launch) const override;

private:
  Expected<runtime::Call> takeCall(const VyreEntry &entry) const;
  Expected<std::vector<std::string>> run(runtime::Call &call,
                                         const Launch &launch) const;

  const EngineOptions &options;
  const runtime::Device &device;
  runtime::Bundle bundle;
  /// The calls that have run. They keep their entries' constants on the device.
  mutable std::multimap<const VyreEntry *, runtime::Call> idleCalls;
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
      if (Error error = check(buffer->queueCopyFrom(0, *argument.resident, 0,
                                                    argument.size))
                            .takeError())
        return error;
    if (Error error = check(call.setBuffer(parameter->name, *buffer)))
      return error;
    if (parameter->kind == VYRE_PARAMETER_STATE)
      states.push_back(std::move(*buffer));
  }
  return states;
}

Expected<runtime::Call> VulkanCode::takeCall(const VyreEntry &entry) const {
  std::lock_guard lock(mutex);
  if (auto idle = idleCalls.extract(&entry))
    return std::move(idle.mapped());
  return check(runtime::Call::create(device, bundle, entry.name));
}

Expected<std::vector<std::string>> VulkanCode::run(const Launch &launch) const {
  Expected<runtime::Call> call = takeCall(launch.entry);
  if (!call)
    return call.takeError();
  Expected<std::vector<std::string>> outputs = run(*call, launch);
  call->releaseBuffers();
  std::lock_guard lock(mutex);
  idleCalls.emplace(&launch.entry, std::move(*call));
  return outputs;
}

Expected<std::vector<std::string>> VulkanCode::run(runtime::Call &call,
                                                   const Launch &launch) const {
  const VyreEntry &entry = launch.entry;
  std::vector<runtime::Buffer> buffers;
  if (Error error = upload(call, device, launch).moveInto(buffers))
    return error;
  runtime::RunOptions settings;
  settings.timeoutSeconds = options.timeoutSeconds;
  settings.profile = bool(options.profileDevice);
  if (Error error = launch.mayBeQueued ? check(call.queue(settings)).takeError()
                                       : check(call.run(settings)))
    return error;
  if (options.profileDevice)
    if (const VyreRunStatistics *statistics = call.getStatistics())
      options.profileDevice(*statistics);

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
