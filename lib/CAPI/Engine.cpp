//===- Engine.cpp - The C API of the vyre engine --------------------------===//

#include "vyre-c/Engine.h"
#include "vyre/Engine/Engine.h"
#include "vyre/Engine/Errors.h"

#include "llvm/Support/StringSaver.h"

using namespace vyre;
using engine::makeError, engine::Number;
using llvm::Error, llvm::Expected, llvm::StringRef, llvm::Twine;

struct VyreEngine {
  /// Describes the ops, unless that is done.
  llvm::ArrayRef<const VyreOpInfo *> getOps();

  std::shared_ptr<engine::Engine> engine;
  llvm::BumpPtrAllocator arena = {};
  std::vector<const VyreOpInfo *> ops = {};
};

struct VyreEngineCall {
  std::shared_ptr<engine::Engine> engine;
  /// An op is compiled when it runs, since its arguments configure it.
  const LibraryOpInfo *op = nullptr;
  std::optional<engine::Program> program = std::nullopt;
  OpConfiguration configuration = {};
  engine::Call call = {};
  std::optional<engine::Outcome> outcome = std::nullopt;
  llvm::StringMap<VyreEngineOutput> outputs = {};
};

//===----------------------------------------------------------------------===//
// Errors and types
//===----------------------------------------------------------------------===//

static thread_local std::string latestError;

const char *vyreEngineGetErrorMessage() { return latestError.c_str(); }

static VyreEngineStatus report(Error error) {
  if (!error)
    return VYRE_ENGINE_OK;
  latestError = toString(std::move(error));
  return VYRE_ENGINE_ERROR;
}

static VyreEngineStatus refuse(const Twine &cause) {
  return report(makeError(cause));
}

/// Leaves the function if `pointer` is null.
#define REQUIRE(pointer)                                                       \
  if (!(pointer))                                                              \
  return refuse(Twine(__func__) + ": '" #pointer "' is NULL")

static constexpr std::pair<VyreDataType, Number> dataTypes[] = {
    {VYRE_DATA_BOOL, Number::of<bool>()},
    {VYRE_DATA_U8, Number::of<uint8_t>()},
    {VYRE_DATA_I8, Number::of<int8_t>()},
    {VYRE_DATA_U16, Number::of<uint16_t>()},
    {VYRE_DATA_I16, Number::of<int16_t>()},
    {VYRE_DATA_U32, Number::of<uint32_t>()},
    {VYRE_DATA_I32, Number::of<int32_t>()},
    {VYRE_DATA_U64, Number::of<uint64_t>()},
    {VYRE_DATA_I64, Number::of<int64_t>()},
    {VYRE_DATA_F32, Number::of<float>()},
    {VYRE_DATA_F16, {Number::Float, 2}},
    {VYRE_DATA_BF16, {Number::BFloat, 2}},
    {VYRE_DATA_F64, Number::of<double>()}};

static Expected<Number> toNumber(VyreDataType type) {
  for (auto [known, number] : dataTypes)
    if (known == type)
      return number;
  return makeError("the VyreDataType " + Twine(int(type)) +
                   " is not that of a number");
}

static VyreDataType toDataType(const engine::ElementType &type) {
  if (std::optional<Number> own = type.getNumber())
    for (auto [known, number] : dataTypes)
      if (number == own->withDefaultSign())
        return known;
  return VYRE_DATA_RAW;
}

//===----------------------------------------------------------------------===//
// Engines
//===----------------------------------------------------------------------===//

VyreEngineStatus vyreEngineCreate(const VyreEngineOptions *options,
                                  VyreEngine **engine) {
  REQUIRE(engine);
  *engine = nullptr;
  VyreEngineOptions given = {};
  if (options && options->structSize < sizeof(options->structSize))
    return refuse("the options' structSize is not set");
  if (options)
    std::memcpy(&given, options, std::min(options->structSize, sizeof(given)));
  engine::EngineOptions settings{.device = StringRef(given.device).str(),
                                 .interprets = given.interprets,
                                 .target = StringRef(given.target).str(),
                                 .timeoutSeconds = given.timeoutSeconds};
  if (given.pieceSize)
    settings.pieceSize = given.pieceSize;
  *engine = new VyreEngine{std::make_shared<engine::Engine>(settings)};
  return VYRE_ENGINE_OK;
}

void vyreEngineDestroy(VyreEngine *engine) { delete engine; }

static VyrePortKind getPortKind(const Port &port) {
  switch (port.kind) {
  case Port::Kind::Input:
    return VYRE_PORT_BUFFER;
  case Port::Kind::Scalar:
    return VYRE_PORT_SCALAR;
  case Port::Kind::Flag:
    return port.isText()          ? VYRE_PORT_TEXT
           : port.choices.empty() ? VYRE_PORT_FLAG
                                  : VYRE_PORT_CHOICE;
  case Port::Kind::Output:
    return VYRE_PORT_OUTPUT;
  }
  llvm_unreachable("unknown kind of port");
}

llvm::ArrayRef<const VyreOpInfo *> VyreEngine::getOps() {
  if (!ops.empty())
    return ops;
  auto save = [&](StringRef text) {
    return llvm::StringSaver(arena).save(text).data();
  };
  auto saveEach = [&](const auto &range, auto saveOne) {
    auto *list = arena.Allocate<decltype(saveOne(range[0]))>(range.size());
    llvm::transform(range, list, saveOne);
    return list;
  };
  auto savePort = [&](const Port &port) {
    return new (arena)
        VyrePortInfo{save(port.name),
                     getPortKind(port),
                     save(port.type),
                     save(port.summary),
                     port.isOptional || port.role == Port::Role::Capacity,
                     port.choices.size(),
                     saveEach(port.choices, save)};
  };
  for (const LibraryOpInfo *op : engine->getOps())
    ops.push_back(new (arena) VyreOpInfo{
        save(op->name), save(op->summary), save(op->description),
        op->ports.size(), saveEach(op->ports, savePort),
        op->elementTypes.size(), saveEach(op->elementTypes, save)});
  return ops;
}

size_t vyreEngineGetOpCount(VyreEngine *engine) {
  return engine ? engine->getOps().size() : 0;
}

const VyreOpInfo *vyreEngineGetOp(VyreEngine *engine, size_t index) {
  return index < vyreEngineGetOpCount(engine) ? engine->ops[index] : nullptr;
}

//===----------------------------------------------------------------------===//
// Loading
//===----------------------------------------------------------------------===//

VyreEngineStatus vyreEngineLoadOp(VyreEngine *engine, const char *op,
                                  VyreEngineCall **call) {
  REQUIRE(call);
  *call = nullptr;
  REQUIRE(engine);
  REQUIRE(op);
  Expected<const LibraryOpInfo &> info = engine->engine->findOp(op);
  if (info)
    *call = new VyreEngineCall{engine->engine, &*info};
  return report(info.takeError());
}

static VyreEngineStatus createCall(VyreEngine &engine,
                                   Expected<engine::Executable> executable,
                                   StringRef entry, VyreEngineCall *&call) {
  Expected<engine::Program> program =
      executable ? executable->getProgram(entry) : executable.takeError();
  if (program)
    call = new VyreEngineCall{engine.engine, nullptr, *program};
  return report(program.takeError());
}

VyreEngineStatus vyreEngineLoadEntry(VyreEngine *engine, const void *data,
                                     size_t size, const char *entry,
                                     VyreEngineCall **call) {
  REQUIRE(call);
  *call = nullptr;
  REQUIRE(engine);
  REQUIRE(data);
  StringRef bytes(static_cast<const char *>(data), size);
  return createCall(*engine,
                    vyreIsBundle(data, size)
                        ? engine->engine->loadBundle({bytes, "bundle"})
                        : engine->engine->loadSource({bytes, "source"},
                                                     {StringRef(entry).str()}),
                    entry, *call);
}

VyreEngineStatus vyreEngineLoadShader(VyreEngine *engine, const char *text,
                                      size_t size, const char *entry,
                                      size_t count, const char *const *names,
                                      const char *const *values,
                                      bool exactFloats, VyreEngineCall **call) {
  REQUIRE(call);
  *call = nullptr;
  REQUIRE(engine);
  REQUIRE(text);
  ShaderOptions shader{StringRef(entry).str(), {}, exactFloats};
  for (size_t i = 0; i < count; ++i) {
    REQUIRE(names);
    REQUIRE(values);
    REQUIRE(names[i]);
    REQUIRE(values[i]);
    shader.overrides[names[i]] = values[i];
  }
  return createCall(
      *engine,
      engine->engine->loadSource({{text, size}, "source.wgsl"}, shader), entry,
      *call);
}

void vyreEngineCallDestroy(VyreEngineCall *call) { delete call; }

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

VyreEngineStatus vyreEngineCallSetBuffer(VyreEngineCall *call, const char *name,
                                         VyreDataType type, const void *data,
                                         size_t size) {
  REQUIRE(call);
  REQUIRE(name);
  if (size)
    REQUIRE(data);
  std::optional<Number> number;
  if (type != VYRE_DATA_RAW)
    if (Error error = toNumber(type).moveInto(number))
      return report(std::move(error));
  call->call.arguments[name] =
      engine::Argument::view({static_cast<const char *>(data), size}, number);
  return VYRE_ENGINE_OK;
}

VyreEngineStatus vyreEngineCallSetScalar(VyreEngineCall *call, const char *name,
                                         VyreDataType type, const void *value) {
  REQUIRE(call);
  REQUIRE(name);
  REQUIRE(value);
  Expected<Number> number = toNumber(type);
  if (number)
    call->call.arguments[name] = engine::Argument::scalar(*number, value);
  return report(number.takeError());
}

VyreEngineStatus vyreEngineCallSetGrid(VyreEngineCall *call, uint64_t x,
                                       uint64_t y, uint64_t z) {
  REQUIRE(call);
  call->call.grid = {x, y, z};
  return VYRE_ENGINE_OK;
}

static VyreEngineStatus
configure(VyreEngineCall &call,
          llvm::function_ref<void(OpConfiguration &)> change) {
  if (!call.op)
    return refuse("only a library op has flags, choices, text or a type to "
                  "pick; this call is of a program or a kernel");
  change(call.configuration);
  return VYRE_ENGINE_OK;
}

VyreEngineStatus vyreEngineCallSetFlag(VyreEngineCall *call, const char *name,
                                       bool isSet) {
  REQUIRE(call);
  REQUIRE(name);
  return configure(*call, [&](OpConfiguration &op) { op.flags[name] = isSet; });
}

VyreEngineStatus vyreEngineCallSetChoice(VyreEngineCall *call, const char *name,
                                         const char *choice) {
  REQUIRE(call);
  REQUIRE(name);
  REQUIRE(choice);
  return configure(*call,
                   [&](OpConfiguration &op) { op.choices[name] = choice; });
}

VyreEngineStatus vyreEngineCallSetText(VyreEngineCall *call, const char *name,
                                       size_t count, const char *const *strings,
                                       const size_t *sizes) {
  REQUIRE(call);
  REQUIRE(name);
  std::vector<std::string> texts;
  for (size_t i = 0; i < count; ++i) {
    REQUIRE(strings);
    REQUIRE(strings[i]);
    texts.emplace_back(strings[i], sizes ? sizes[i] : std::strlen(strings[i]));
  }
  return configure(
      *call, [&](OpConfiguration &op) { op.texts[name] = std::move(texts); });
}

VyreEngineStatus vyreEngineCallSetElementType(VyreEngineCall *call,
                                              VyreDataType type) {
  REQUIRE(call);
  Expected<Number> number = toNumber(type);
  if (!number)
    return report(number.takeError());
  return configure(
      *call, [&](OpConfiguration &op) { op.elementType = number->getName(); });
}

VyreEngineStatus vyreEngineCallSetReader(VyreEngineCall *call,
                                         VyreReader reader, void *userData) {
  REQUIRE(call);
  call->call.read = nullptr;
  if (reader)
    call->call.read = [=](llvm::MutableArrayRef<char> to) -> Expected<size_t> {
      int64_t count = reader(userData, to.data(), to.size());
      if (count < 0)
        return makeError("cannot read the input: the reader failed");
      return count;
    };
  return VYRE_ENGINE_OK;
}

VyreEngineStatus vyreEngineCallSetWriter(VyreEngineCall *call,
                                         VyreWriter writer, void *userData) {
  REQUIRE(call);
  call->call.write = nullptr;
  if (writer)
    call->call.write = [=](const std::string &bytes, bool) {
      return bytes.empty() || writer(userData, bytes.data(), bytes.size())
                 ? Error::success()
                 : makeError("cannot write the output: the writer failed");
    };
  return VYRE_ENGINE_OK;
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

VyreEngineStatus vyreEngineCallRun(VyreEngineCall *call) {
  REQUIRE(call);
  // The arguments may be the last run's outputs, so those go only afterwards.
  Expected<engine::Outcome> outcome =
      call->op
          ? call->engine->run(call->op->name, call->call, call->configuration)
          : call->program->run(call->call);
  call->outputs.clear();
  call->outcome.reset();
  if (Error error = std::move(outcome).moveInto(call->outcome))
    return report(std::move(error));
  if (!call->outcome->failure)
    return VYRE_ENGINE_OK;
  const engine::OpFailure &failure = *call->outcome->failure;
  latestError =
      failure.message + (failure.advice.empty() ? "" : "; " + failure.advice);
  return VYRE_ENGINE_OP_FAILED;
}

VyreEngineStatus vyreEngineCallGetOutput(VyreEngineCall *call, const char *name,
                                         const VyreEngineOutput **output) {
  REQUIRE(output);
  *output = nullptr;
  REQUIRE(call);
  REQUIRE(name);
  if (!call->outcome)
    return refuse("the call has no outputs: it has not run to its end");
  Expected<const engine::Output &> found = call->outcome->find(name);
  if (found)
    *output =
        &(call->outputs[name] = {toDataType(found->type), found->bytes.data(),
                                 found->bytes.size()});
  return report(found.takeError());
}
