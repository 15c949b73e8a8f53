//===- Callee.cpp - What an invocation binds its memrefs to ---------------===//

#include "Callee.h"

#include <list>

using namespace vyre;
using namespace vyre::rt;

namespace {
class DeviceCallee : public Callee {
public:
  DeviceCallee(std::shared_ptr<Device> device, Call call)
      : device(std::move(device)), call(std::move(call)) {}

  const VyreEntry &getSignature() const override { return call.getSignature(); }
  Call *getDeviceCall() override { return &call; }

  StatusOr<Bytes> allocate(uint64_t size) override {
    return keep(Buffer::allocate(device, size));
  }
  Status setGrid(const Grid &extents) override { return call.setGrid(extents); }
  Status setScalar(std::string_view parameter, uint64_t bits) override {
    return call.setScalar(parameter, bits);
  }
  Status setBuffer(std::string_view parameter, Bytes bytes) override {
    return call.setBuffer(parameter, *bytes.place.buffer);
  }
  StatusOr<std::optional<Event>> start(const VyreRunOptions &options) override {
    VYRE_ASSIGN(Event event, call.queue(options));
    return std::optional(std::move(event));
  }
  StatusOr<Bytes> getResult(size_t position) override {
    return keep(call.getResult(getSignature().results[position]->name));
  }
  void release() override {
    call.releaseBuffers();
    buffers.clear();
  }

private:
  StatusOr<Bytes> keep(StatusOr<Buffer> made) {
    VYRE_TRY(made.getStatus());
    const Buffer &buffer = buffers.emplace_back(std::move(*made));
    return Bytes{{&buffer, 0}, buffer.size()};
  }

  std::shared_ptr<Device> device;
  Call call;
  std::list<Buffer> buffers;
};

class RunnerCallee : public Callee {
public:
  RunnerCallee(const VyreHostRunner &runner, const VyreEntry &entry)
      : runner(runner), entry(entry),
        values(entry.parameterCount + entry.resultCount) {}

  const VyreEntry &getSignature() const override { return entry; }

  StatusOr<Bytes> allocate(uint64_t size) override {
    return Bytes{Place::onHost(memory.emplace_back(size).data()), size};
  }
  Status setGrid(const Grid &extents) override {
    grid = extents;
    return {};
  }
  Status setScalar(std::string_view parameter, uint64_t bits) override {
    return set(parameter, {bits, nullptr, 0});
  }
  Status setBuffer(std::string_view parameter, Bytes bytes) override {
    return set(parameter,
               {0, reinterpret_cast<void *>(bytes.place.offset), bytes.size});
  }
  StatusOr<std::optional<Event>> start(const VyreRunOptions &) override {
    const char *problem =
        runner.run(runner.context, &entry, grid.data(), values.data());
    if (problem)
      return fail(VYRE_DRIVER_ERROR, problem);
    return std::optional<Event>();
  }
  StatusOr<Bytes> getResult(size_t position) override {
    const VyreHostValue &result = values[entry.parameterCount + position];
    return Bytes{Place::onHost(result.data), result.size};
  }
  void release() override { memory.clear(); }

private:
  Status set(std::string_view parameter, VyreHostValue value) {
    for (size_t i = 0; i < entry.parameterCount; ++i) {
      if (entry.parameters[i]->name == parameter) {
        values[i] = value;
        return {};
      }
    }
    return fail(VYRE_INVALID_ARGUMENT, "there is no parameter '", parameter,
                "'");
  }

  VyreHostRunner runner;
  const VyreEntry &entry;
  Grid grid{};
  std::vector<VyreHostValue> values;
  std::list<std::vector<uint8_t>> memory;
};
} // namespace

StatusOr<std::unique_ptr<Callee>>
Callee::create(std::shared_ptr<Device> device,
               std::shared_ptr<const Bundle> bundle, std::string_view entry) {
  VYRE_ASSIGN(Call call, Call::create(device, std::move(bundle), entry));
  return std::unique_ptr<Callee>(
      new DeviceCallee(std::move(device), std::move(call)));
}

std::unique_ptr<Callee> Callee::create(const VyreHostRunner &runner,
                                       const VyreEntry &entry) {
  return std::make_unique<RunnerCallee>(runner, entry);
}
