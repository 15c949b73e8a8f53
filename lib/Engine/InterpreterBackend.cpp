//===- InterpreterBackend.cpp - Runs an entry in the interpreter ----------===//

#include "Backend.h"

#include "Scalars.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Parameters.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Engine/Errors.h"
#include "vyre/Interpreter/Interpreter.h"
#include "vyre/Pipelines/SourceModule.h"

#include "mlir/Support/DebugStringHelper.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/StringSaver.h"

#include <chrono>

using namespace mlir;
using llvm::Error;
using llvm::Expected;

namespace vyre::engine {
namespace {
/// Describes entries as a bundle does, without lowering them.
class Signatures {
public:
  const VyreEntry *describe(KernelOp kernel) {
    return save(VyreEntry{save(kernel.getSymName()), /*isKernel=*/true,
                          kernel.getNumArguments(),
                          describeParameters(kernel, 0), 0, nullptr});
  }
  const VyreEntry *describe(ProgramOp program) {
    return save(VyreEntry{save(program.getSymName()), /*isKernel=*/false,
                          program.getNumArguments(),
                          describeParameters(program, program.getNumStates()),
                          program.getNumResults(), describeResults(program)});
  }

private:
  const VyreType *describe(Type type, ArrayRef<bool> signs);
  const VyreShape *describeShape(const Presentation &presentation) {
    std::optional<ArrayRef<int64_t>> sizes = presentation.shape;
    return sizes ? save(VyreShape{sizes->size(), sizes->data()}) : nullptr;
  }
  template <typename Function>
  const VyreParameter *const *describeParameters(Function function,
                                                 unsigned numStates);
  const VyreResult *const *describeResults(ProgramOp program);

  const char *save(StringRef text) {
    return llvm::StringSaver(arena).save(text).data();
  }
  template <typename T>
    requires std::is_aggregate_v<T>
  const T *save(const T &value) {
    return new (arena) T(value);
  }
  /// An array of pointers to `make(0)`, `make(1)` and so on.
  template <typename Make, typename T = std::invoke_result_t<Make, unsigned>>
  const T *const *saveList(unsigned count, Make make) {
    const T **list = arena.Allocate<const T *>(count);
    for (unsigned i = 0; i < count; ++i)
      list[i] = save(make(i));
    return list;
  }

  llvm::BumpPtrAllocator arena;
};

class InterpreterCode : public Code {
public:
  InterpreterCode(const EngineOptions &options,
                  const interpreter::Options &settings,
                  std::unique_ptr<SourceModule> expanded);

  std::vector<const VyreEntry *> getEntries() const override { return entries; }
  Expected<std::vector<std::string>> run(const Launch &launch) const override;

private:
  const EngineOptions &options;
  const interpreter::Options &settings;
  std::unique_ptr<SourceModule> source;
  Signatures signatures;
  std::vector<const VyreEntry *> entries;
};

class InterpreterBackend : public Backend {
public:
  InterpreterBackend(const EngineOptions &options, Compiler &compiler)
      : options(options), compiler(compiler), settings(options.interpreter) {}

  Error open() override;
  LoadedCode loadSource(llvm::MemoryBufferRef text,
                        const ShaderOptions &shader) override {
    return loadExpanded(compiler.expand(text, info.target, shader));
  }
  LoadedCode loadOp(const LibraryOpInfo &op,
                    const OpConfiguration &configuration) override {
    return loadExpanded(compiler.expand(op, configuration, info.target));
  }
  LoadedCode loadBundle(llvm::MemoryBufferRef) override {
    return makeError("the interpreter runs MLIR, not a bundle");
  }

private:
  LoadedCode loadExpanded(Expected<std::unique_ptr<SourceModule>> expanded) {
    if (!expanded)
      return expanded.takeError();
    return std::make_shared<InterpreterCode>(options, settings,
                                             std::move(*expanded));
  }

  const EngineOptions &options;
  Compiler &compiler;
  interpreter::Options settings;
};
} // namespace

const VyreType *Signatures::describe(Type type, ArrayRef<bool> signs) {
  type = getMemoryElementType(type);
  Layout layout = getLayout(type);
  auto describeLeaf = [&](unsigned i) {
    auto [offset, scalar] = layout.leaves[i];
    const format::ScalarType &row = getScalarType(scalar);
    return VyreLeaf{VyreScalarKind(row.kind), offset, row.getSize(),
                    !signs.empty() && signs[i]};
  };
  return save(VyreType{save(debugString(type)), layout.size,
                       layout.leaves.size(),
                       saveList(layout.leaves.size(), describeLeaf)});
}

template <typename Function>
const VyreParameter *const *Signatures::describeParameters(Function function,
                                                           unsigned numStates) {
  ArrayRef<Type> types = function.getArgumentTypes();
  return saveList(types.size(), [&](unsigned i) {
    bool isState = isWritable(types[i]) || i + numStates >= types.size();
    Presentation presentation = presentParameter(function, i);
    return VyreParameter{save(function.getArgName(i)),
                         isScalar(types[i]) ? VYRE_PARAMETER_SCALAR
                         : isState          ? VYRE_PARAMETER_STATE
                                            : VYRE_PARAMETER_INPUT,
                         describe(presentation.element, presentation.signs),
                         describeShape(presentation)};
  });
}

const VyreResult *const *Signatures::describeResults(ProgramOp program) {
  return saveList(program.getNumResults(), [&](unsigned i) {
    auto op = program.getResultAttrOfType<StringAttr>(
        i, VyreDialect::statusOfAttrName);
    auto input = program.getResultAttrOfType<IntegerAttr>(
        i, VyreDialect::statusInputAttrName);
    bool hasInput = input && input.getValue().ult(program.getNumArguments());
    return VyreResult{
        save(program.getResultName(i)),
        describe(program.getResultTypes()[i], program.getResultSigns(i)),
        op ? save(op.getValue()) : nullptr,
        hasInput ? int32_t(input.getValue().getZExtValue()) : -1,
        describeShape(
            {program.getResultTypes()[i], program.getResultAttrDict(i)})};
  });
}

Error InterpreterBackend::open() {
  info.limit = {interpreter::maxBufferBytes, "the interpreter"};
  Target &target = info.target;
  if (Error error = parseTarget(options.target.empty() ? "desktop+int64_atomics"
                                                       : options.target)
                        .moveInto(target))
    return error;
  uint32_t &size = settings.subgroupSize;
  size = options.subgroupSize.value_or(target.subgroupSize ? target.subgroupSize
                                                           : size);
  if (!llvm::isPowerOf2_32(size) || size > interpreter::maxSubgroupSize)
    return makeError(
        llvm::formatv("the subgroup size, {0}, is not a power of two up to {1}",
                      size, interpreter::maxSubgroupSize));
  if (target.subgroupSize && target.subgroupSize != size)
    return makeError(
        llvm::formatv("the subgroup size, {0}, is not the target's, {1}", size,
                      target.subgroupSize));
  if (options.target.empty())
    target.subgroupSize = size;
  if (options.timeoutSeconds)
    settings.timeoutSeconds = options.timeoutSeconds;
  return Error::success();
}

InterpreterCode::InterpreterCode(const EngineOptions &options,
                                 const interpreter::Options &settings,
                                 std::unique_ptr<SourceModule> expanded)
    : options(options), settings(settings), source(std::move(expanded)) {
  for (KernelOp kernel : source->module->getOps<KernelOp>())
    if (kernel.isPublic())
      entries.push_back(signatures.describe(kernel));
  for (ProgramOp program : source->module->getOps<ProgramOp>())
    entries.push_back(signatures.describe(program));
}

Expected<std::vector<std::string>>
InterpreterCode::run(const Launch &launch) const {
  const VyreEntry &entry = launch.entry;
  std::vector<interpreter::Argument> given;
  for (auto [parameter, argument] :
       llvm::zip_equal(runtime::getParameters(entry), launch.arguments)) {
    if (parameter->kind == VYRE_PARAMETER_SCALAR)
      given.emplace_back(argument.bits);
    else if (argument.size > interpreter::maxBufferBytes)
      return makeError(llvm::formatv(
          "'{0}' has {1} bytes; the interpreter's limit is {2}",
          parameter->name, argument.size, interpreter::maxBufferBytes));
    else
      given.emplace_back(argument.contents
                             ? argument.contents->getBuffer().str()
                             : std::string(argument.size, '\0'));
  }

  auto function = source->module->lookupSymbol<FunctionOpInterface>(entry.name);
  FailureOr<interpreter::Outcome> outcome;
  auto interpret = [&] {
    outcome =
        interpreter::run(function, std::move(given),
                         launch.grid.value_or(interpreter::Grid()), settings);
    return LogicalResult(outcome);
  };
  auto start = std::chrono::steady_clock::now();
  if (Error error =
          source->diagnose(*function.getContext(), interpret, llvm::errs()))
    return error;
  std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  if (options.profileInterpreter)
    options.profileInterpreter(outcome->numOps, elapsed.count());
  return std::move(outcome->outputs);
}

std::unique_ptr<Backend> createInterpreterBackend(const EngineOptions &options,
                                                  Compiler &compiler) {
  return std::make_unique<InterpreterBackend>(options, compiler);
}

} // namespace vyre::engine
