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
  if (!entry.isKernel && options.grid)
    return makeError(
        formatv("'{0}' is a program, which takes no grid", entry.name));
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

static Expected<std::unique_ptr<MemoryBuffer>> readInput(StringRef value,
                                                         const VyreType &type,
                                                         BufferLimit limit,
                                                         bool isNpy) {
  if (!value.consume_front("@"))
    return toBuffer(parseElements(value, type));
  constexpr uint64_t npyHeaderBytes = 1 << 16;
  auto file = readFile(value, limit.bytes + (isNpy ? npyHeaderBytes : 0),
                       Twine("the limit for a buffer on ") + limit.device);
  if (!file || !isNpy)
    return file;
  return toBuffer(decodeNpy((*file)->getBuffer(), type));
}

static Error readArgument(const VyreParameter &parameter,
                          const Options &options, BufferLimit limit,
                          Argument &argument) {
  const VyreType &type = *parameter.type;
  if (parameter.kind == VYRE_PARAMETER_SCALAR)
    return parseScalar(options.params.at(parameter.name), *type.leaves[0])
        .moveInto(argument.bits);
  if (auto size = options.sizes.find(parameter.name);
      size != options.sizes.end()) {
    uint64_t count = 0;
    if (Error error = parseCount(size->second).moveInto(count))
      return error;
    argument.size = SaturatingMultiply<uint64_t>(count, type.size);
    return Error::success();
  }
  if (Error error = readInput(options.inputs.at(parameter.name), type, limit,
                              options.isNpyInput(parameter.name))
                        .moveInto(argument.contents))
    return error;
  argument.size = argument.contents->getBufferSize();
  return Error::success();
}

Expected<std::vector<Argument>> tools::readArguments(const Options &options,
                                                     const VyreEntry &entry,
                                                     BufferLimit limit,
                                                     bool isStreamed) {
  if (Error error = checkNames(entry, options))
    return error;
  std::vector<Argument> arguments(entry.parameterCount);
  // Scalars first: a slip in one should not cost the wait for a stream.
  for (bool wantsScalars : {true, false}) {
    for (auto [parameter, argument] :
         zip_equal(runtime::getParameters(entry), arguments)) {
      if ((parameter->kind == VYRE_PARAMETER_SCALAR) != wantsScalars ||
          (isStreamed && &argument == arguments.data()))
        continue;
      if (Error error = readArgument(*parameter, options, limit, argument))
        return addContext(Twine("'") + parameter->name + "'", std::move(error));
      if (argument.size % parameter->type->size && argument.contents)
        return makeError(formatv("'{0}' has {1} bytes, which is not a whole "
                                 "number of {2} ({3} bytes each)",
                                 parameter->name, argument.size,
                                 parameter->type->spelling,
                                 parameter->type->size));
    }
  }
  return arguments;
}
