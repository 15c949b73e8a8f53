//===- VulkanBackend.cpp - Runs an entry on a device ----------------------===//

#include "Backend.h"

#include "support/DeviceTarget.h"
#include "support/Errors.h"
#include "support/Profile.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

namespace {
class VulkanBackend : public Backend {
public:
  VulkanBackend(const Options &options, Compiler &compiler)
      : options(options), compiler(compiler) {}

  Error loadSource(MemoryBufferRef source) override {
    if (Error error = openDevice())
      return error;
    return loadCompiled(compiler.compile(source, target));
  }
  Error loadOp(const LibraryOpInfo &op,
               const OpConfiguration &configuration) override {
    if (Error error = openDevice())
      return error;
    return loadCompiled(compiler.compile(op, configuration, target));
  }
  Error loadBundle(MemoryBufferRef file) override;

  std::vector<const VyreEntry *> getEntries() const override {
    return bundle.getEntries();
  }
  BufferLimit getBufferLimit() const override {
    return {device.getInfo().maxBufferBytes, device.getInfo().name};
  }

  Expected<std::vector<std::string>> run(const VyreEntry &entry,
                                         ArrayRef<Argument> arguments) override;

private:
  Error openDevice();
  Error loadCompiled(Expected<BundleBytes> bytes);
  /// Gives the buffers of the states.
  Expected<std::vector<runtime::Buffer>> bind(runtime::Call &call,
                                              ArrayRef<Argument> arguments);

  const Options &options;
  Compiler &compiler;
  runtime::Device device;
  Target target;
  runtime::Bundle bundle;
};
} // namespace

Error VulkanBackend::openDevice() {
  if (Error error =
          check(runtime::Device::open(options.device)).moveInto(device))
    return error;
  return getTarget(device.getInfo(), options.target).moveInto(target);
}

Error VulkanBackend::loadCompiled(Expected<BundleBytes> bytes) {
  if (!bytes)
    return bytes.takeError();
  return check(runtime::Bundle::load(*bytes)).moveInto(bundle);
}

Error VulkanBackend::loadBundle(MemoryBufferRef file) {
  if (!options.target.empty() || !options.pipeline.optimize)
    return makeError(Twine("a bundle is already compiled, so it takes no ") +
                     (options.target.empty() ? "-O0" : "--target"));
  if (Error error =
          check(runtime::Bundle::load(arrayRefFromStringRef(file.getBuffer())))
              .moveInto(bundle))
    return addContext(file.getBufferIdentifier(), std::move(error));
  return openDevice();
}

Expected<std::vector<runtime::Buffer>>
VulkanBackend::bind(runtime::Call &call, ArrayRef<Argument> arguments) {
  if (const auto &grid = options.grid)
    if (Error error = check(call.setGrid((*grid)[0], (*grid)[1], (*grid)[2])))
      return error;
  std::vector<runtime::Buffer> states;
  for (auto [parameter, argument] :
       zip_equal(runtime::getParameters(call.getEntry()), arguments)) {
    if (parameter->kind == VYRE_PARAMETER_SCALAR) {
      if (Error error = check(call.setScalar(parameter->name, argument.bits)))
        return error;
      continue;
    }
    Expected<runtime::Buffer> buffer = check(
        argument.awaited.valid()
            ? runtime::Buffer::copyOf(device, argument.awaited.get())
        : argument.contents
            ? runtime::Buffer::copyOf(device, argument.contents->getBuffer())
            : runtime::Buffer::zeroed(device, argument.size));
    if (!buffer)
      return addContext(Twine("'") + parameter->name + "'", buffer.takeError());
    if (Error error = check(call.setBuffer(parameter->name, *buffer)))
      return error;
    if (parameter->kind == VYRE_PARAMETER_STATE)
      states.push_back(std::move(*buffer));
  }
  return states;
}

Expected<std::vector<std::string>>
VulkanBackend::run(const VyreEntry &entry, ArrayRef<Argument> arguments) {
  runtime::Call call;
  if (Error error = check(runtime::Call::create(device, bundle, entry.name))
                        .moveInto(call))
    return error;
  std::vector<runtime::Buffer> buffers;
  if (Error error = bind(call, arguments).moveInto(buffers))
    return error;
  runtime::RunOptions settings;
  settings.timeoutSeconds = options.timeoutSeconds;
  settings.profile = options.profile;
  if (runtime::Status status = call.run(settings); !status.ok())
    return makeError(status.getMessage() + (status.getCode() == VYRE_TIMED_OUT
                                                ? "; --timeout sets the limit"
                                                : ""));
  if (options.profile)
    printProfile(errs(), *call.getStatistics());

  for (const VyreResult *result : runtime::getResults(entry))
    if (Error error = check(call.getResult(result->name))
                          .moveInto(buffers.emplace_back()))
      return error;
  std::vector<std::string> outputs;
  for (const runtime::Buffer &buffer : buffers) {
    std::string &bytes = outputs.emplace_back(buffer.size(), '\0');
    if (Error error = check(buffer.read(0, bytes.data(), bytes.size())))
      return error;
  }
  return outputs;
}

std::unique_ptr<Backend> tools::createVulkanBackend(const Options &options,
                                                    Compiler &compiler) {
  return std::make_unique<VulkanBackend>(options, compiler);
}
