//===- Arguments.cpp - From the command line to a call --------------------===//

#include "Arguments.h"

#include "Literals.h"
#include "Npy.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

/// How to give a value to `parameter`.
static std::string getUsage(const VyreParameter &parameter) {
  if (parameter.kind == VYRE_PARAMETER_SCALAR)
    return formatv("--param {0}=VALUE", parameter.name);
  if (parameter.kind == VYRE_PARAMETER_INPUT)
    return formatv("--input {0}=@PATH", parameter.name);
  return formatv("--input {0}=@PATH or --size {0}=N", parameter.name);
}

/// Checks that an option names only parameters of the given kinds.
static Error checkParameterNames(const VyreEntry &entry, StringRef option,
                                 const Assignments &given,
                                 ArrayRef<VyreParameterKind> kinds) {
  SmallVector<StringRef> known;
  for (const VyreParameter *parameter : runtime::getParameters(entry)) {
    if (is_contained(kinds, parameter->kind))
      known.push_back(parameter->name);
    else if (given.contains(parameter->name))
      return makeError(formatv("'{0}' is not given with {1}; use {2}",
                               parameter->name, option, getUsage(*parameter)));
  }
  for (const auto &[name, value] : given)
    if (!is_contained(known, name))
      return makeUnknownNameError(option, name, known);
  return Error::success();
}

static Error checkOutputNames(const VyreEntry &entry,
                              const Assignments &given) {
  SmallVector<StringRef> known;
  for (const VyreParameter *parameter : runtime::getParameters(entry))
    if (parameter->kind == VYRE_PARAMETER_STATE)
      known.push_back(parameter->name);
  for (const VyreResult *result : runtime::getResults(entry))
    known.push_back(result->name);
  for (const auto &[name, value] : given)
    if (!is_contained(known, name))
      return makeUnknownNameError("--output", name, known);
  return Error::success();
}

static Error checkNames(const VyreEntry &entry, const Options &options) {
  if (Error error =
          checkParameterNames(entry, "--input", options.inputs,
                              {VYRE_PARAMETER_INPUT, VYRE_PARAMETER_STATE}))
    return error;
  if (Error error = checkParameterNames(entry, "--param", options.params,
                                        VYRE_PARAMETER_SCALAR))
    return error;
  if (Error error = checkParameterNames(entry, "--size", options.sizes,
                                        VYRE_PARAMETER_STATE))
    return error;
  if (Error error = checkOutputNames(entry, options.outputs))
    return error;

  for (const VyreParameter *parameter : runtime::getParameters(entry)) {
    const char *name = parameter->name;
    size_t count = options.inputs.count(name) + options.params.count(name) +
                   options.sizes.count(name);
    if (count > 1)
      return makeError(formatv("'{0}' has both --input and --size", name));
    if (!count)
      return makeError(formatv("'{0}' ({1}) is missing; give {2}", name,
                               parameter->type->spelling,
                               getUsage(*parameter)));
  }
  if (count(make_second_range(options.inputs), "@-") + (options.path == "-") >
      1)
    return makeError("standard input can be read only once");
  if (entry.isKernel && !options.grid)
    return makeError(
        formatv("'{0}' is a kernel; give --grid X[,Y,Z]", entry.name));
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

static Expected<std::unique_ptr<MemoryBuffer>>
toBuffer(Expected<std::string> bytes) {
  if (!bytes)
    return bytes.takeError();
  return MemoryBuffer::getMemBufferCopy(*bytes);
}

static Expected<std::unique_ptr<MemoryBuffer>>
readInput(StringRef value, const VyreType &type, const VyreDeviceInfo &device) {
  if (!value.consume_front("@"))
    return toBuffer(parseElements(value, type));
  constexpr uint64_t npyHeaderBytes = 1 << 16;
  auto file = readFile(
      value, device.maxBufferBytes + (isNpyPath(value) ? npyHeaderBytes : 0),
      Twine("the limit for a buffer on ") + device.name);
  if (!file || !isNpyPath(value))
    return file;
  return toBuffer(decodeNpy((*file)->getBuffer(), type));
}

static Error makeBuffer(const VyreParameter &parameter, const Options &options,
                        const runtime::Device &device, Argument &argument) {
  if (auto size = options.sizes.find(parameter.name);
      size != options.sizes.end()) {
    uint64_t count = 0;
    if (Error error = parseCount(size->second).moveInto(count))
      return error;
    uint64_t bytes = SaturatingMultiply<uint64_t>(count, parameter.type->size);
    return check(runtime::Buffer::zeroed(device, bytes))
        .moveInto(argument.buffer);
  }
  if (Error error = readInput(options.inputs.at(parameter.name),
                              *parameter.type, device.getInfo())
                        .moveInto(argument.contents))
    return error;
  return check(runtime::Buffer::copyOf(device, argument.contents->getBuffer()))
      .moveInto(argument.buffer);
}

static Error bindScalar(const VyreParameter &parameter, StringRef text,
                        runtime::Call &call) {
  Expected<uint64_t> bits = parseScalar(text, *parameter.type->leaves[0]);
  if (!bits)
    return addContext(Twine("'") + parameter.name + "'", bits.takeError());
  return check(call.setScalar(parameter.name, *bits));
}

Expected<std::vector<Argument>>
tools::bindArguments(const Options &options, const runtime::Device &device,
                     runtime::Call &call) {
  const VyreEntry &entry = call.getEntry();
  if (Error error = checkNames(entry, options))
    return error;
  if (const auto &grid = options.grid)
    if (Error error = check(call.setGrid((*grid)[0], (*grid)[1], (*grid)[2])))
      return error;
  for (const VyreParameter *parameter : runtime::getParameters(entry))
    if (parameter->kind == VYRE_PARAMETER_SCALAR)
      if (Error error =
              bindScalar(*parameter, options.params.at(parameter->name), call))
        return error;

  std::vector<Argument> arguments;
  for (const VyreParameter *parameter : runtime::getParameters(entry)) {
    Argument &argument = arguments.emplace_back();
    if (parameter->kind == VYRE_PARAMETER_SCALAR)
      continue;
    if (Error error = makeBuffer(*parameter, options, device, argument))
      return addContext(Twine("'") + parameter->name + "'", std::move(error));
    if (Error error = check(call.setBuffer(parameter->name, argument.buffer)))
      return error;
  }
  return arguments;
}
