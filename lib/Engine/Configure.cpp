//===- Configure.cpp - From what a caller gives to an op's flags ----------===//

#include "Internals.h"

using namespace llvm;

namespace vyre::engine {

/// What a port is called in a message, by how it is given.
static StringRef getCategory(const Port &port) {
  if (port.kind == Port::Kind::Output)
    return "an output";
  if (port.kind != Port::Kind::Flag)
    return "an argument";
  return port.isText() ? "text" : port.choices.empty() ? "a flag" : "a choice";
}

template <typename Names>
static Error checkCategory(const LibraryOpInfo &op, const Names &names,
                           StringRef category) {
  for (StringRef name : names) {
    const Port *port = op.findPort(name);
    if (!port)
      return addContext(op.name, makeUnknownNameError(
                                     "port", name,
                                     to_vector_of<StringRef>(map_range(
                                         op.ports, std::mem_fn(&Port::name)))));
    if (getCategory(*port) != category)
      return makeError("'" + name + "' is " + getCategory(*port) + ", not " +
                       category);
  }
  return Error::success();
}

Error checkConfiguration(const LibraryOpInfo &op,
                         const OpConfiguration &configuration) {
  if (Error error =
          checkCategory(op, configuration.given.keys(), "an argument"))
    return error;
  if (Error error = checkCategory(op, configuration.flags.keys(), "a flag"))
    return error;
  if (Error error = checkCategory(op, configuration.choices.keys(), "a choice"))
    return error;
  if (Error error = checkCategory(op, configuration.texts.keys(), "text"))
    return error;
  for (const Port &port : op.ports)
    if (port.isText() && !port.isOptional &&
        !configuration.texts.contains(port.name))
      return makeError(Twine("the text '") + port.name + "' is missing");
  if (op.elementTypes.empty() && !configuration.elementType.empty())
    return makeError(Twine(op.name) + " has no element type to choose");
  return Error::success();
}

/// An op's name for a type of data.
static std::string chooseType(Number number) {
  // NumPy's sum of Booleans is signed.
  return number.kind == Number::Bool ? "i8"
                                     : number.withDefaultSign().getName();
}

OpConfiguration configureOp(const LibraryOpInfo &op, OpRequest request) {
  OpConfiguration &configuration = request.configuration;
  StringMap<bool> &flags = configuration.flags;
  for (const Port &port : op.ports)
    if (port.role == Port::Role::Checked || port.commandLineDefault == "true")
      flags.try_emplace(port.name, true);

  std::string &type = configuration.elementType;
  if (type.empty() && request.dataType && !op.elementTypes.empty())
    type = chooseType(*request.dataType);
  if (configuration.payloadType.empty() && request.payloadType)
    configuration.payloadType = chooseType(*request.payloadType);
  if (const Port *sign = op.findPort(Port::Role::Sign);
      sign && flags.lookup(sign->name)) {
    // Only integers have a sign to state, whatever the op's default type is.
    if (type.empty())
      type = "i32";
    else if (type.starts_with('u'))
      type.front() = 'i';
  }

  if (const Port *widen = op.findPort(Port::Role::Widen)) {
    const Port *checked = op.findPort(Port::Role::Checked);
    bool wraps = checked && !flags.lookup(checked->name);
    flags.try_emplace(widen->name, !request.keepsWidth && !wraps);
  }
  return std::move(configuration);
}

} // namespace vyre::engine
