//===- Session.cpp - A device, and the programs loaded on it --------------===//

#include "Session.h"

#include "llvm/ADT/MapVector.h"

#include <pthread.h>

namespace vyre::arrays::core {

static bool isForkedChild = false;

/// A driver's threads are not in a child, which would wait for them for ever.
static void refuseAfterFork() {
  [[maybe_unused]] static int once =
      pthread_atfork(nullptr, nullptr, [] { isForkedChild = true; });
  if (isForkedChild)
    throw Error("a process that was forked after it used a device cannot use "
                "one; start it with 'spawn' or exec");
}

engine::Number toNumber(DType type) {
  using enum engine::Number::Kind;
  return {type.kind == 'b'   ? Bool
          : type.kind == 'i' ? Signed
          : type.kind == 'u' ? Unsigned
                             : Float,
          type.size};
}

std::string spell(DType type) { return toNumber(type).getName(); }

std::vector<DeviceDescription> listDevices() {
  runtime::DeviceList list =
      orThrow(engine::check(runtime::DeviceList::create()));
  std::vector<DeviceDescription> devices;
  devices.reserve(list.size());
  for (size_t index = 0; index < list.size(); ++index)
    devices.push_back(
        {list[index].name, list[index].driver, index == list.getDefault()});
  return devices;
}

size_t getDefaultDevice() {
  static const size_t index =
      orThrow(engine::check(runtime::DeviceList::create())).getDefault();
  return index;
}

Session::Session(size_t index)
    : index(index), engine({.device = std::to_string(index)}),
      device(orThrow(engine.open())) {}

Session &Session::get(size_t device) {
  refuseAfterFork();
  static std::mutex mutex;
  static auto &sessions = *new std::map<size_t, Session *>;
  std::lock_guard lock(mutex);
  Session *&session = sessions[device];
  if (session)
    return *session;
  session = new Session(device);
  // A CPU driver's threads must not be running kernels as it is unloaded.
  std::atexit([] {
    if (isForkedChild || !mutex.try_lock())
      return;
    for (auto [index, open] : sessions)
      if (open && open->device.vulkan->getInfo().kind == VYRE_DEVICE_CPU)
        (void)open->device.vulkan->wait();
    mutex.unlock();
  });
  return *session;
}

Session::Lock Session::lock() {
  refuseAfterFork();
  return Lock(mutex);
}

Elements Session::adopt(DType type,
                        std::shared_ptr<const runtime::Buffer> buffer) {
  auto node = std::make_shared<Node>(
      Node{*this, type, buffer->size() / type.size, Node::Kind::Stored});
  node->buffer = std::move(buffer);
  return Elements(node);
}

engine::Argument Session::pass(Node &node) {
  if (&node.session != this)
    throw Error("the arrays are on different devices");
  evaluate(node);
  return {.size = node.buffer->size(), .resident = node.buffer};
}

std::shared_ptr<const runtime::Buffer>
Session::run(const std::string &key, llvm::function_ref<std::string()> generate,
             std::vector<engine::Argument> arguments) {
  constexpr size_t maxPrograms = 4096;
  if (!programs.contains(key)) {
    if (programs.size() == maxPrograms)
      programs.clear();
    programs.try_emplace(
        key,
        orThrow(orThrow(engine.loadGenerated(key, generate)).getProgram()));
  }
  engine::Call call{.keepsOutputs = true, .mayBeQueued = true};
  for (auto [position, argument] : llvm::enumerate(arguments))
    call.arguments["arg" + std::to_string(position)] = std::move(argument);
  return orThrow(programs.at(key).run(call)).outputs.front().resident;
}

using Places = llvm::MapVector<Node *, size_t>;

static void findSteps(Node &node, Places &places) {
  if (places.contains(&node))
    return;
  for (const std::shared_ptr<Node> &operand : node.operands)
    findSteps(*operand, places);
  places.insert({&node, places.size()});
}

void Session::evaluate(Node &root) {
  if (root.buffer)
    return;
  Places places;
  findSteps(root, places);
  std::string key;
  llvm::raw_string_ostream os(key);
  std::vector<engine::Argument> arguments;
  llvm::SmallDenseMap<uint64_t, size_t, 8> extents = {{1, 0}};
  for (auto [node, place] : places) {
    os << ';' << int(node->kind) << node->type.kind << node->type.size
       << node->function;
    for (const std::shared_ptr<Node> &operand : node->operands)
      os << ',' << places[operand.get()];
    if (node->buffer)
      arguments.push_back(pass(*node));
    if (node->kind == Node::Kind::Fill)
      arguments.push_back({.isScalar = true, .bits = node->bits});
    for (uint64_t extent : node->extents) {
      auto [known, isNew] = extents.try_emplace(extent, extents.size());
      os << '?' << known->second;
      if (isNew)
        arguments.push_back(engine::Argument::scalar(extent));
    }
  }
  if (root.size == 0)
    root.buffer = std::make_shared<runtime::Buffer>(
        orThrow(engine::check(runtime::Buffer::zeroed(*device.vulkan, 0))));
  else
    root.buffer = run(
        key,
        [&] {
          auto nodes = llvm::make_first_range(places);
          return emitFunction({nodes.begin(), nodes.end()});
        },
        std::move(arguments));
  root.kind = Node::Kind::Stored;
  root.operands.clear();
  root.function.clear();
  root.extents.clear();
  root.weight = 0;
}

} // namespace vyre::arrays::core
