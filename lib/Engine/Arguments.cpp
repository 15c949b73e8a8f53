//===- Arguments.cpp - From a caller's data to an entry's parameters ------===//

#include "Internals.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace vyre::engine {

Argument Argument::scalar(Number number, const void *value) {
  return {.isScalar = true,
          .bits = number.load(static_cast<const char *>(value)),
          .type = ElementType(number)};
}

Argument Argument::view(StringRef bytes, std::optional<Number> number) {
  return {.contents = MemoryBuffer::getMemBuffer(
              bytes, "", /*RequiresNullTerminator=*/false),
          .size = bytes.size(),
          .type = number ? ElementType(*number) : ElementType()};
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

ElementType Program::getType(const VyreParameter &parameter,
                             std::optional<Number> own) const {
  ElementType type(*parameter.type);
  const Port *port = loaded->findPort(parameter);
  if (!port)
    return type;
  Number &number = type.fields.front().number;
  bool isChosen =
      port->type == "T" ||
      (port->type == "U" && !loaded->configuration.payloadType.empty());
  if (isChosen || port->holdsIndices())
    number = number.withDefaultSign();
  if (own && ((port->type == "U" && !isChosen && own == Number::of<float>()) ||
              (isChosen && own->kind == Number::Bool && number.size == 1)))
    number.kind = own->kind;
  return type;
}

static Error refuseType(const ElementType &given, const ElementType &wanted) {
  std::optional<Number> number = wanted.getNumber();
  return makeError("the data is " + given.spelling + ", but this takes " +
                   (number && wanted.fields.size() == 1 ? number->getName()
                                                        : wanted.spelling));
}

static Error refuseValue(Integer value, Number wanted) {
  return makeError((value.isNegative ? "-" : "") + Twine(value.magnitude) +
                   wanted.describeMisfit());
}

static Error convertScalar(Argument &argument, const ElementType &wanted) {
  Number to = wanted.fields.front().number;
  // Bits with no type must still fit the parameter.
  std::optional<Number> from = argument.type.getNumber();
  if (from && (from->isFloat() || to.isFloat()))
    return from == to ? Error::success() : refuseType(argument.type, wanted);
  Integer value =
      from ? from->decode(argument.bits) : Integer{false, argument.bits};
  if (!from && to.kind != Number::Bool)
    to.kind = Number::Signless;
  if (!to.holds(value))
    return refuseValue(value, to);
  argument.bits = value.getBits() & maxUIntN(8 * to.size);
  return Error::success();
}

/// Checks that integers of one sign have the same values under another.
static Error checkValues(StringRef bytes, Number from, const Field &field,
                         uint32_t stride) {
  for (size_t start = 0; start + stride <= bytes.size(); start += stride) {
    Integer value = from.decode(from.load(bytes.data() + start + field.offset));
    if (!field.number.holds(value))
      return addContext("element " + Twine(start / stride),
                        refuseValue(value, field.number));
  }
  return Error::success();
}

/// Checks that a buffer can be used as it is for `wanted`, whose signless
/// integers get the signs of the data. Plain numbers may make up a vector or a
/// struct that has no padding.
static Error matchBuffer(const Argument &argument, ElementType &wanted) {
  const ElementType &given = argument.type;
  if (given.fields.empty())
    return Error::success();
  bool isPlain = given.fields.size() == 1;
  if (isPlain ? given.size * wanted.fields.size() != wanted.size
              : given.size != wanted.size ||
                    given.fields.size() != wanted.fields.size())
    return refuseType(given, wanted);
  for (auto [index, field] : enumerate(wanted.fields)) {
    const Field &source = given.fields[isPlain ? 0 : index];
    Number from = source.number, &to = field.number;
    if (from.size != to.size || (!isPlain && source.offset != field.offset) ||
        ((from.isFloat() || to.isFloat()) && from != to))
      return refuseType(given, wanted);
    if (to.kind == Number::Signless)
      to.kind = from.kind;
    else if (from != to && from.kind != Number::Bool && argument.resident)
      return refuseType(given, wanted);
    else if (from != to && argument.contents)
      if (Error error = checkValues(argument.contents->getBuffer(), from, field,
                                    wanted.size))
        return error;
  }
  wanted.isRecord = given.isRecord;
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Sizes
//===----------------------------------------------------------------------===//

Error Program::checkRows(const VyreParameter &parameter,
                         const Shape &shape) const {
  const Port *port = loaded->findPort(parameter);
  if (port && port->rowLength && shape.size() > 1 &&
      shape.back() != port->rowLength)
    return makeError(formatv("the rows have {0} numbers, and must have {1}",
                             shape.back(), port->rowLength));
  return Error::success();
}

Error Program::checkSize(const VyreParameter &parameter,
                         const Argument &argument) const {
  const Port *port = loaded->findPort(parameter);
  const Shape &shape = argument.shape;
  uint32_t elementSize = parameter.type->size;
  auto refuse = [&](const Twine &cause) {
    return makeError(Twine("'") + parameter.name + "'" + cause);
  };
  if (port && port->needsElement && argument.size == 0)
    return refuse(
        formatv(": it is empty, so {0} has no result", loaded->op->name));
  // The backend refuses a size that is too large, which may have saturated.
  if (argument.size % elementSize &&
      argument.size <= loaded->state->backend->info.limit.bytes)
    return refuse(formatv(" has {0} bytes, which is not a whole number of {1} "
                          "({2} bytes each)",
                          argument.size, parameter.type->spelling,
                          elementSize));
  if (shape.size() > 1 && countElements(shape) != argument.size / elementSize)
    return refuse(formatv(" has {0} elements, but its shape has {1}",
                          argument.size / elementSize, countElements(shape)));
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Binding
//===----------------------------------------------------------------------===//

bool Program::supplies(const VyreParameter &parameter,
                       const Shape &shape) const {
  const Port *port = loaded->findPort(parameter);
  if (isTensorSize(getEntry(), parameter.name))
    return true;
  return port && ((port->role == Port::Role::Capacity && !port->isOptional) ||
                  (port->role == Port::Role::Columns && shape.size() == 2));
}

static Error bindArgument(const Program &program,
                          const VyreParameter &parameter, Argument &argument) {
  std::string name = formatv("'{0}'", parameter.name);
  if (argument.isScalar != (parameter.kind == VYRE_PARAMETER_SCALAR))
    return makeError(name + (argument.isScalar ? " is a buffer, not a scalar"
                                               : " is a scalar, not a buffer"));
  if (argument.contents)
    argument.size = argument.contents->getBufferSize();
  if (Error error = program.checkRows(parameter, argument.shape))
    return addContext(name, std::move(error));
  ElementType type = program.getType(parameter, argument.type.getNumber());
  if (Error error = argument.isScalar ? convertScalar(argument, type)
                                      : matchBuffer(argument, type))
    return addContext(name, std::move(error));
  argument.type = std::move(type);
  return argument.isScalar ? Error::success()
                           : program.checkSize(parameter, argument);
}

static Error checkCall(const VyreEntry &entry, const Call &call) {
  SmallVector<StringRef> known;
  for (const VyreParameter *parameter : runtime::getParameters(entry))
    known.push_back(parameter->name);
  for (StringRef name : call.arguments.keys())
    if (!is_contained(known, name))
      return makeUnknownNameError("parameter", name, known);
  if (entry.isKernel != call.grid.has_value())
    return makeError(Twine("'") + entry.name + "' is a " +
                     (entry.isKernel ? "kernel, which needs a grid"
                                     : "program, which takes no grid"));
  if (!call.read)
    return Error::success();
  if (known.empty() || entry.parameters[0]->kind == VYRE_PARAMETER_SCALAR)
    return makeError(Twine("'") + entry.name +
                     "' has no first input for a stream to be");
  if (call.arguments.contains(known.front()))
    return makeError("'" + known.front() +
                     "' is given both as an argument and as a stream");
  return Error::success();
}

Expected<std::vector<Argument>> bindArguments(const Program &program,
                                              const Call &given) {
  const VyreEntry &entry = program.getEntry();
  if (Error error = checkCall(entry, given))
    return error;
  Call call = given;
  for (const VyreParameter *parameter : runtime::getParameters(entry))
    if (Error error = addTensorSizes(*parameter, call))
      return addContext(formatv("'{0}'", parameter->name), std::move(error));
  std::vector<Argument> arguments(entry.parameterCount);
  for (auto [position, parameter, argument] :
       enumerate(runtime::getParameters(entry), arguments)) {
    const Shape &shape = arguments.front().shape;
    if (position == 0 && call.read) {
      argument.type = program.getType(*parameter);
      continue;
    }
    if (call.arguments.contains(parameter->name))
      argument = call.arguments.at(parameter->name);
    else if (!program.getOp() || !program.supplies(*parameter, shape))
      return makeError(formatv("'{0}' ({1}) is missing", parameter->name,
                               parameter->type->spelling));
    else if (program.getOp()->findPort(parameter->name)->role ==
             Port::Role::Columns)
      argument = Argument::scalar(shape.back());
    else
      continue;
    if (Error error = bindArgument(program, *parameter, argument))
      return error;
  }
  return arguments;
}

} // namespace vyre::engine
