//===- Outcome.cpp - From a run's bytes to outputs and a verdict ----------===//

#include "Internals.h"

#include "Format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace vyre::engine {

//===----------------------------------------------------------------------===//
// Statuses
//===----------------------------------------------------------------------===//

/// A program's result of this name is a status, whatever made it.
constexpr StringLiteral programStatusName = "status";

bool isReadByEngine(const VyreResult &result) {
  return result.statusOf || result.name == programStatusName ||
         StringRef(result.name).ends_with(format::sizesSuffix);
}

/// Word `index` of a status, or 0 if it is too short.
static uint32_t getWord(const Output &status, size_t index) {
  size_t offset = index * sizeof(uint32_t);
  return offset + sizeof(uint32_t) <= status.bytes.size()
             ? support::endian::read32le(&status.bytes[offset])
             : 0;
}

uint32_t getDetail(const Output &status) { return getWord(status, 1); }

void setDetail(Output &status, uint64_t detail) {
  support::endian::write32le(&status.bytes[sizeof(uint32_t)],
                             std::min<uint64_t>(detail, UINT32_MAX));
}

static std::string explain(Failure failure, const VyreResult &result,
                           ArrayRef<Argument> arguments, Compiler &compiler) {
  if (int32_t input = result.statusInput;
      input >= 0 && arguments[input].contents)
    failure.input =
        arrayRefFromStringRef(arguments[input].contents->getBuffer());
  if (const char *name = result.statusOf)
    for (const LibraryOpInfo *op : compiler.getLibraryOps())
      if (op->name == name && op->explain)
        return name + (": " + op->explain(failure));
  return formatv("'{0}' reports code {1}, detail {2}", result.name,
                 failure.code, failure.detail);
}

//===----------------------------------------------------------------------===//
// Outputs
//===----------------------------------------------------------------------===//

Argument viewOutput(const Output &output) {
  if (output.resident)
    return {.size = output.getSize(), .resident = output.resident};
  return Argument::view(output.bytes);
}

Error fetch(const Output &output, uint64_t offset,
            MutableArrayRef<char> bytes) {
  if (output.resident)
    return check(output.resident->read(offset, bytes.data(), bytes.size()));
  output.bytes.copy(bytes.data(), bytes.size(), offset);
  return Error::success();
}

Expected<std::vector<uint32_t>> fetchWords(const Output &output, uint64_t first,
                                           uint64_t most) {
  constexpr size_t wordSize = sizeof(uint32_t);
  std::vector<uint32_t> words(
      std::min(output.getSize() / wordSize - first, most));
  if (Error error = fetch(
          output, first * wordSize,
          {reinterpret_cast<char *>(words.data()), words.size() * wordSize}))
    return error;
  return words;
}

/// A state keeps the type and the shape of its argument.
static std::vector<Output> nameOutputs(const VyreEntry &entry,
                                       ArrayRef<Argument> arguments,
                                       std::vector<std::string> contents) {
  std::vector<Output> outputs;
  for (auto [parameter, argument] :
       zip_equal(runtime::getParameters(entry), arguments))
    if (parameter->kind == VYRE_PARAMETER_STATE)
      outputs.push_back(
          {parameter->name, Port::Role::Plain, argument.type, argument.shape});
  for (const VyreResult *result : runtime::getResults(entry))
    outputs.push_back({result->name,
                       result->statusOf || result->name == programStatusName
                           ? Port::Role::Status
                           : Port::Role::Plain,
                       ElementType(*result->type)});
  for (auto [output, bytes] : zip_equal(outputs, contents))
    output.bytes = std::move(bytes);
  return outputs;
}

/// Gives an op's outputs their roles, and the types and shapes that carry over
/// from its inputs.
static void describeOpOutputs(const LoadedEntry &loaded,
                              ArrayRef<Argument> arguments,
                              MutableArrayRef<Output> outputs) {
  std::span parameters = runtime::getParameters(loaded.entry);
  for (Output &output : outputs) {
    const Port &port = *loaded.op->findPort(output.name);
    output.role = port.role;
    if (port.role == Port::Role::Payload) {
      if (std::optional<size_t> moved = loaded.findParameter(port.role))
        output.type = arguments[*moved].type;
    } else if (port.type == "T" && port.role != Port::Role::Sum) {
      for (auto [parameter, model] : zip_equal(parameters, arguments))
        if (parameter->name == loaded.op->getTypedPort().name)
          output.type = model.type;
    }

    for (auto [parameter, model] : zip_equal(parameters, arguments))
      if (parameter->name == port.shapedLike && model.shape.size() > 1)
        output.shape = model.shape;
    if (std::optional<size_t> columns =
            loaded.findParameter(Port::Role::Columns);
        columns && !output.shape.empty()) {
      uint64_t width = arguments[*columns].bits;
      output.shape = {width, width ? countElements(output.shape) / width
                                   : output.shape.front()};
    }
  }
}

std::optional<uint64_t> getBatchSize(const LoadedEntry &loaded,
                                     ArrayRef<Argument> arguments) {
  std::optional<size_t> offsets = loaded.findParameter(Port::Role::Offsets);
  if (!offsets)
    return std::nullopt;
  return std::max<uint64_t>(arguments[*offsets].size / sizeof(uint32_t), 1) - 1;
}

Outcome makeOutcome(const LoadedEntry &loaded, ArrayRef<Argument> arguments,
                    std::vector<std::string> contents, uint64_t base,
                    MutableArrayRef<runtime::Buffer> kept) {
  Outcome outcome{nameOutputs(loaded.entry, arguments, std::move(contents))};
  for (auto [buffer, output] : zip_first(kept, outcome.outputs))
    output.resident = std::make_shared<runtime::Buffer>(std::move(buffer));
  outcome.batchSize = getBatchSize(loaded, arguments);
  if (loaded.op)
    describeOpOutputs(loaded, arguments, outcome.outputs);

  std::span results = runtime::getResults(loaded.entry);
  for (auto [result, output] :
       zip_equal(results,
                 MutableArrayRef(outcome.outputs).take_back(results.size()))) {
    if (!output.isStatus() || getWord(output, 0) == 0)
      continue;
    Failure failure{getWord(output, 0), getDetail(output), std::nullopt, base};
    outcome.failure = {
        failure.code, base + failure.detail,
        explain(failure, *result, arguments, loaded.state->compiler)};
    if (base)
      setDetail(output, outcome.failure->detail);
    break;
  }
  shapeTensors(loaded.entry, outcome.outputs);
  if (outcome.failure)
    std::erase_if(outcome.outputs, [&](const Output &output) {
      assert((!loaded.op || output.isStatus() || output.bytes.empty()) &&
             "a library op that fails gives nothing but its status");
      return !output.isStatus();
    });
  return outcome;
}

Expected<const Output &> Outcome::find(StringRef name) const {
  SmallVector<StringRef> known;
  for (const Output &output : outputs) {
    if (output.name == name)
      return output;
    known.push_back(output.name);
  }
  return failure ? makeError(failure->message)
                 : makeUnknownNameError("output", name, known);
}

Expected<const Output &> Outcome::find(StringRef name, Number number) const {
  Expected<const Output &> output = find(name);
  if (!output)
    return output;
  std::optional<Number> own = output->type.getNumber();
  if (own)
    own = own->withDefaultSign();
  if (own == number)
    return output;
  return makeError("'" + name + "' holds " +
                   (own ? own->getName() : output->type.spelling) + ", not " +
                   number.getName());
}

} // namespace vyre::engine
