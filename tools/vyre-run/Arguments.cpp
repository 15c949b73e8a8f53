//===- Arguments.cpp - From the command line to a call --------------------===//

#include "Arguments.h"

#include "Literals.h"
#include "support/Errors.h"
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

/// `shape` is that of the first input, if it is known.
static Error checkNames(const engine::Program &program, const Options &options,
                        const Shape &shape) {
  const VyreEntry &entry = program.getEntry();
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
    if (!count && !program.supplies(*parameter, shape))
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

static Content getContent(const engine::Program &program,
                          const VyreParameter &parameter) {
  if (const LibraryOpInfo *op = program.getOp()) {
    const Port &port = *op->findPort(parameter.name);
    return port.holdsBytes()                 ? Content::Bytes
           : port.role == Port::Role::Sample ? Content::Sample
                                             : Content::Numbers;
  }
  return StringRef(parameter.type->spelling) == "i8" &&
                 !parameter.type->leaves[0]->isSigned
             ? Content::Sample
             : Content::Numbers;
}

/// A format that applied to nothing would be ignored in silence.
static Error checkFormats(const engine::Program &program,
                          const Options &options) {
  const VyreEntry &entry = program.getEntry();
  for (const auto &[name, format] : options.formats) {
    SmallVector<StringRef> files;
    bool hasNumbers = false;
    for (const VyreParameter *parameter : runtime::getParameters(entry)) {
      auto input = options.inputs.find(parameter->name);
      if (input == options.inputs.end() || !input->second.starts_with('@'))
        continue;
      files.push_back(parameter->name);
      hasNumbers |= (name.empty() || name == parameter->name) &&
                    getContent(program, *parameter) == Content::Numbers;
    }
    if (!name.empty() && !is_contained(files, name))
      return makeUnknownNameError("file for --format", name, files);
    if (format == Format::Hex)
      return makeError("--format hex is for patterns; give an input as " +
                       name + "=hex:DIGITS");
    if (format == Format::Text && !files.empty() && !hasNumbers)
      return makeError(
          formatv("--format text is for numbers, and '{0}' takes bytes",
                  name.empty() ? files.front() : StringRef(name)));
  }
  return Error::success();
}

static Error blame(StringRef parameter, Error error) {
  return addContext("'" + parameter + "'", std::move(error));
}

Expected<const Input *> ArgumentReader::peek(const Port &port) {
  std::string name(port.name);
  if (!options.inputs.contains(name))
    return nullptr;
  Expected<Input> input = Input::read(options, name, Content::Numbers, limit);
  if (!input)
    return blame(name, input.takeError());
  return &peeked.try_emplace(name, std::move(*input)).first->second;
}

Error ArgumentReader::peekTypes(const LibraryOpInfo &op,
                                engine::OpRequest &request) {
  if (op.elementTypes.empty())
    return Error::success();
  // Text that may be floats does not overrule an op whose default they are.
  auto settle = [&](std::optional<Number> number, bool mayBeFloats) {
    if (!mayBeFloats || op.elementTypes.front() != "f32")
      request.dataType = number;
  };
  // Scalars of `T` pick it together, as a list of them would.
  std::string scalars;
  for (const Port &port : op.ports) {
    std::string name(port.name);
    if (port.type == "T" && options.params.contains(name)) {
      scalars += (scalars.empty() ? "" : ",") + options.params.at(name);
      Expected<NumberText> text = NumberText::scan(scalars, /*isFile=*/false);
      if (!text)
        return blame(name, text.takeError());
      settle(text->number, text->mayBeFloats);
    }
    bool isPayload = port.role == Port::Role::Payload;
    if (!isPayload && &port != &op.getTypedPort())
      continue;
    Expected<const Input *> input = peek(port);
    if (!input)
      return input.takeError();
    if (*input && isPayload)
      request.payloadType = (*input)->getNumber();
    else if (*input)
      settle((*input)->getNumber(), (*input)->mayBeFloats());
  }
  return Error::success();
}

Error ArgumentReader::readBuffer(const engine::Program &program,
                                 const VyreParameter &parameter,
                                 engine::Argument &argument) {
  auto known = peeked.find(parameter.name);
  Expected<Input> input =
      known != peeked.end()
          ? std::move(known->second)
          : Input::read(options, parameter.name, getContent(program, parameter),
                        limit);
  if (!input)
    return input.takeError();
  argument.type = program.getType(parameter, input->getNumber());
  if (Error error = (parameter.shape ? input->getTensorShape(argument.type)
                                     : input->getShape(argument.type))
                        .moveInto(argument.shape))
    return error;
  if (Error error = program.checkRows(parameter, argument.shape))
    return error;
  if (Error error =
          std::move(*input).convert(argument.type).moveInto(argument.contents))
    return error;
  argument.size = argument.contents->getBufferSize();
  return Error::success();
}

Error ArgumentReader::readArgument(const engine::Program &program,
                                   const VyreParameter &parameter,
                                   engine::Argument &argument) {
  argument.type = program.getType(parameter);
  argument.isScalar = parameter.kind == VYRE_PARAMETER_SCALAR;
  if (argument.isScalar)
    return parseScalar(options.params.at(parameter.name),
                       argument.type.fields.front().number)
        .moveInto(argument.bits);
  auto size = options.sizes.find(parameter.name);
  if (size == options.sizes.end())
    return readBuffer(program, parameter, argument);
  uint64_t count = 0;
  if (Error error = parseCount(size->second).moveInto(count))
    return error;
  argument.size = SaturatingMultiply<uint64_t>(count, argument.type.size);
  return Error::success();
}

Expected<engine::Call> ArgumentReader::readAll(const engine::Program &program,
                                               bool isPiped) {
  Shape shape;
  if (const LibraryOpInfo *op = program.getOp())
    if (auto first = peeked.find(op->ports.front().name); first != peeked.end())
      shape = first->second.getShape();
  if (Error error = checkNames(program, options, shape))
    return error;
  if (Error error = checkFormats(program, options))
    return error;
  engine::Call call{.grid = options.grid, .allowsPieces = isPiped};
  std::span parameters = runtime::getParameters(program.getEntry());
  // Scalars first: a slip in one should not cost the wait for a stream.
  for (bool wantsScalars : {true, false}) {
    for (const VyreParameter *parameter : parameters.subspan(isPiped)) {
      if ((parameter->kind == VYRE_PARAMETER_SCALAR) != wantsScalars ||
          (wantsScalars && !options.params.contains(parameter->name)))
        continue;
      engine::Argument &argument = call.arguments[parameter->name];
      if (Error error = readArgument(program, *parameter, argument))
        return blame(parameter->name, std::move(error));
      if (!wantsScalars)
        if (Error error = program.checkSize(*parameter, argument))
          return error;
    }
  }
  return call;
}
