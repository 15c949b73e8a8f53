//===- Engine.cpp - Finding, compiling and caching what is run ------------===//

#include "Internals.h"

#include "OpCache.h"
#include "vyre/Dialect/TargetSpec.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace vyre::engine {

Engine::Engine(EngineOptions options)
    : state(std::make_shared<EngineState>(std::move(options))) {}

Compiler &Engine::getCompiler() { return state->compiler; }

Expected<const DeviceInfo &> Engine::open() {
  if (state->backend)
    return state->backend->info;
  const EngineOptions &options = state->options;
  if (!(options.timeoutSeconds >= 0))
    return makeError("the time-out is not a number of seconds");
  std::unique_ptr<Backend> backend =
      options.interprets ? createInterpreterBackend(options, state->compiler)
                         : createVulkanBackend(options, state->compiler);
  if (Error error = backend->open())
    return error;
  state->backend = std::move(backend);
  return state->backend->info;
}

//===----------------------------------------------------------------------===//
// Library ops
//===----------------------------------------------------------------------===//

std::vector<const LibraryOpInfo *> Engine::getOps() {
  std::vector<const LibraryOpInfo *> ops = state->compiler.getLibraryOps();
  std::erase_if(ops, std::mem_fn(&LibraryOpInfo::takesRegions));
  return ops;
}

Expected<const LibraryOpInfo &> Engine::findOp(StringRef name) {
  name.consume_front("vyre.");
  SmallVector<StringRef> known;
  for (const LibraryOpInfo *op : state->compiler.getLibraryOps()) {
    if (StringRef(op->name) != name)
      known.push_back(op->name);
    else if (op->takesRegions)
      return makeError(name + " takes regions, so it runs only in a program");
    else
      return *op;
  }
  if (state->compiler.hasOp(name))
    return makeError(name + " runs only inside a kernel or a program");
  return makeUnknownNameError("op", name, known);
}

LoadedCode EngineState::loadOp(const LibraryOpInfo &op,
                               const OpConfiguration &configuration) {
  // Each new pattern is a new op, so a long-lived engine must forget some.
  constexpr size_t maxCached = 256;
  std::string key = getOpKey(op, configuration, backend->info.target);
  auto cached = find_if(cache, [&](auto &entry) { return entry.first == key; });
  if (cached != cache.end()) {
    cache.splice(cache.begin(), cache, cached);
    return cached->second;
  }
  LoadedCode code = backend->loadOp(op, configuration);
  if (code)
    cache.emplace_front(std::move(key), *code);
  if (cache.size() > maxCached)
    cache.pop_back();
  return code;
}

Expected<LoadedEntry> loadOpEntry(std::shared_ptr<EngineState> state,
                                  const LibraryOpInfo &op,
                                  OpConfiguration configuration) {
  LoadedCode code = state->loadOp(op, configuration);
  if (!code)
    return code.takeError();
  std::vector<const VyreEntry *> entries = (*code)->getEntries();
  return LoadedEntry{std::move(state), *code,
                     **std::ranges::find(entries, false, &VyreEntry::isKernel),
                     &op, std::move(configuration)};
}

Expected<Program> Engine::loadOp(const LibraryOpInfo &op, OpRequest request) {
  if (Error error = checkConfiguration(op, request.configuration))
    return error;
  if (Error error = open().takeError())
    return error;
  Expected<LoadedEntry> loaded =
      loadOpEntry(state, op, configureOp(op, std::move(request)));
  if (!loaded)
    return loaded.takeError();
  return Program(std::make_shared<LoadedEntry>(std::move(*loaded)));
}

Expected<Outcome> Engine::run(StringRef name, const Call &call,
                              OpConfiguration configuration) {
  Expected<const LibraryOpInfo &> op = findOp(name);
  if (!op)
    return op.takeError();
  OpRequest request{std::move(configuration)};
  request.configuration.given.insert_range(call.arguments.keys());
  for (const Port &port : op->ports) {
    auto given = call.arguments.find(port.name);
    if (given == call.arguments.end())
      continue;
    if (port.type == "T" && !request.dataType)
      request.dataType = given->second.type.getNumber();
    if (port.role == Port::Role::Payload)
      request.payloadType = given->second.type.getNumber();
  }
  Expected<Program> program = loadOp(*op, std::move(request));
  if (!program)
    return program.takeError();
  return program->run(call);
}

Expected<BundleBytes> Engine::compile(const LibraryOpInfo &op,
                                      const OpConfiguration &configuration) {
  if (Error error = checkConfiguration(op, configuration))
    return error;
  if (Error error = open().takeError())
    return error;
  return compileThroughDisk(state->compiler, state->options.pipeline, op,
                            configuration, state->backend->info.target);
}

//===----------------------------------------------------------------------===//
// Source and bundles
//===----------------------------------------------------------------------===//

Expected<BundleBytes> Engine::compile(MemoryBufferRef source,
                                      const ShaderOptions &shader) {
  if (Error error = open().takeError())
    return error;
  return state->compiler.compile(source, state->backend->info.target, shader);
}

static Expected<Executable> toExecutable(std::shared_ptr<EngineState> state,
                                         LoadedCode code) {
  if (!code)
    return code.takeError();
  return Executable(std::move(state), std::move(*code));
}

Expected<Executable> Engine::loadSource(MemoryBufferRef source,
                                        const ShaderOptions &shader) {
  if (Error error = open().takeError())
    return error;
  return toExecutable(state, state->backend->loadSource(source, shader));
}

Expected<Executable>
Engine::loadGenerated(StringRef key, function_ref<std::string()> generate) {
  constexpr StringLiteral name = "generated";
  if (Error error = open().takeError())
    return error;
  if (state->options.interprets)
    return loadSource({generate(), name});
  Expected<BundleBytes> bundle = compileThroughDisk(
      state->options.pipeline,
      name.str() + printTarget(state->backend->info.target) + key.str(),
      [&] { return compile({generate(), name}); });
  if (!bundle)
    return bundle.takeError();
  return loadBundle({toStringRef(*bundle), name});
}

Expected<Executable> Engine::loadBundle(MemoryBufferRef bundle) {
  if (Error error = open().takeError())
    return error;
  return toExecutable(state, state->backend->loadBundle(bundle));
}

std::vector<StringRef> Executable::getMainEntries() const {
  std::vector<const VyreEntry *> entries = code->getEntries();
  bool wantsKernels = std::ranges::all_of(entries, &VyreEntry::isKernel);
  std::vector<StringRef> names;
  for (const VyreEntry *entry : entries)
    if (entry->isKernel == wantsKernels)
      names.push_back(entry->name);
  return names;
}

Expected<Program> Executable::getProgram(StringRef name) const {
  if (name.empty()) {
    std::vector<StringRef> names = getMainEntries();
    if (names.empty())
      return makeError("the file has no program or kernel");
    if (names.size() > 1)
      return makeError("name an entry, one of " + join(names, ", "));
    name = names.front();
  }
  SmallVector<StringRef> known;
  for (const VyreEntry *entry : code->getEntries()) {
    if (entry->name == name)
      return Program(
          std::make_shared<LoadedEntry>(LoadedEntry{state, code, *entry}));
    known.push_back(entry->name);
  }
  return makeUnknownNameError("entry", name, known);
}

} // namespace vyre::engine
