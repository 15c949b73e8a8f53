//===- LibraryOps.cpp - Library ops on the command line -------------------===//

#include "LibraryOps.h"

#include "Literals.h"
#include "Npy.h"
#include "Patterns.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

//===----------------------------------------------------------------------===//
// Help
//===----------------------------------------------------------------------===//

void tools::listOps(raw_ostream &os, ArrayRef<const LibraryOpInfo *> ops) {
  for (const LibraryOpInfo *op : ops)
    os << left_justify(op->name, 27) << ' ' << op->summary << '\n';
}

/// ODS descriptions keep the indentation of their source.
static void printUnindented(raw_ostream &os, StringRef text) {
  text = text.ltrim('\n').rtrim();
  size_t indent = text.size() - text.ltrim(' ').size();
  for (StringRef line : split(text, '\n'))
    os << line.drop_front(
              std::min(indent, line.size() - line.ltrim(' ').size()))
       << '\n';
}

static StringRef getOption(const Port &port) {
  if (port.kind == Port::Kind::Input)
    return "--input";
  return port.kind == Port::Kind::Output ? "--output" : "--param";
}

/// The engine checks sums by default, so the option is for the opposite.
static std::string getOptionName(const Port &port) {
  return std::string(port.role == Port::Role::Checked ? "wrap" : port.name);
}

void tools::describeOp(raw_ostream &os, const LibraryOpInfo &op) {
  os << op.name << ": " << op.summary << "\n\n";
  for (const Port &port : op.ports) {
    os << "  " << getOption(port) << ' ' << getOptionName(port) << " (";
    if (!port.choices.empty())
      os << join(to_vector_of<StringRef>(port.choices), ", ");
    else if (port.isText())
      os << (port.isTextList() ? "lines of text" : "text") << ", or @PATH";
    else if (port.kind == Port::Kind::Flag)
      os << "true or false";
    else
      os << (port.kind == Port::Kind::Scalar ? "" : "buffer of ") << port.type;
    if (!port.commandLineDefault.empty())
      os << "; default " << port.commandLineDefault;
    else if (port.role == Port::Role::Widen)
      os << "; default true, but for a raw file"
         << (op.findPort(Port::Role::Checked) ? " or with wrap" : "");
    else if (port.kind == Port::Kind::Flag && !port.isText())
      os << "; default "
         << (port.choices.empty() ? "false" : port.choices.front());
    else if (port.isOptional)
      os << "; optional";
    else if (!port.enabledBy.empty())
      os << "; only with " << port.enabledBy;
    os << ")\n";
    if (port.role == Port::Role::Checked)
      os << "      Keep the low bits of a sum that does not fit\n";
    else if (!port.summary.empty())
      os << "      " << port.summary << '\n';
  }
  if (!op.elementTypes.empty())
    os << "  --param type ("
       << join(to_vector_of<StringRef>(op.elementTypes), ", ")
       << "; default that of the data, else " << op.elementTypes.front()
       << ")\n      The element type, T\n";
  if (const Port *payload = op.findPort(Port::Role::Payload))
    os << "  --param " << payload->name
       << "_type (any number; default that of the data, else u32)\n"
          "      The second type, U\n";
  os << '\n';
  printUnindented(os, op.description);
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

/// The program's signature lacks flags and unused ports, so ask the op.
static Error checkPortNames(const LibraryOpInfo &op, StringRef option,
                            const Assignments &given) {
  SmallVector<std::string> known;
  for (const Port &port : op.ports) {
    if (getOption(port) == option)
      known.push_back(getOptionName(port));
    else if (port.kind != Port::Kind::Output && given.contains(port.name))
      return makeError(Twine("'") + port.name + "' is not given with " +
                       option + "; use " + getOption(port));
  }
  for (const auto &[name, value] : given)
    if (!is_contained(known, name))
      return makeUnknownNameError(option, name, to_vector_of<StringRef>(known));
  return Error::success();
}

static Error connectStreams(const LibraryOpInfo &op, Options &options) {
  bool hasPath = !options.paths.empty();
  if (!hasPath)
    options.paths.emplace_back("-");
  const std::string &path = options.paths.front();
  auto input = std::ranges::find(op.ports, Port::Kind::Input, &Port::kind);
  bool isConnected = input != op.ports.end() &&
                     options.inputs.emplace(input->name, "@" + path).second;
  if (hasPath && !isConnected)
    return makeError("there is no input left for '" + path + "' to be");
  if (isConnected)
    options.bareInput = input->name;

  if (any_of(options.outputs, [](const auto &output) {
        return isStandardOutput(output.second.substr(1));
      }))
    return Error::success();
  for (const Port &port : op.ports)
    if (port.kind == Port::Kind::Output && port.type == "i8" &&
        port.role != Port::Role::Digest &&
        options.outputs.emplace(port.name, "@-").second)
      break;
  return Error::success();
}

static Error setFlag(OpConfiguration &configuration, const Port &port,
                     StringRef value, Options &options) {
  if (port.isText()) {
    std::optional<Format> format = options.getFormat(port.name);
    options.formats.erase(std::string(port.name));
    return readPatterns(port, value, format)
        .moveInto(configuration.texts[port.name]);
  }
  if (!port.choices.empty()) {
    configuration.choices[port.name] = value;
    return Error::success();
  }
  Expected<bool> isSet = parseBool(value);
  if (!isSet)
    return isSet.takeError();
  configuration.flags[port.name] = *isSet != (port.role == Port::Role::Checked);
  return Error::success();
}

Expected<engine::OpRequest> tools::requestOp(const LibraryOpInfo &op,
                                             Options &options) {
  OpConfiguration configuration;
  if (auto type = options.params.find("type");
      type != options.params.end() && !op.elementTypes.empty()) {
    configuration.elementType = type->second;
    options.params.erase(type);
  }
  if (const Port *payload = op.findPort(Port::Role::Payload))
    if (auto type =
            options.params.extract(std::string(payload->name) + "_type"))
      configuration.payloadType = type.mapped();
  if (Error error = checkPortNames(op, "--input", options.inputs))
    return error;
  if (Error error = checkPortNames(op, "--param", options.params))
    return error;
  if (Error error = connectStreams(op, options))
    return error;

  for (const Port &port : op.ports) {
    if (port.kind == Port::Kind::Output)
      continue;
    Assignments &values =
        port.kind == Port::Kind::Input ? options.inputs : options.params;
    std::string name = getOptionName(port);
    auto value = values.find(name);
    if (value == values.end()) {
      if (port.isText() && !port.isOptional)
        return makeError(Twine("'") + port.name +
                         "' is missing: give --param " + port.name + "=TEXT");
      continue;
    }
    if (port.kind != Port::Kind::Flag) {
      configuration.given.insert(port.name);
      continue;
    }
    if (Error error = setFlag(configuration, port, value->second, options))
      return addContext("'" + name + "'", std::move(error));
    values.erase(value);
  }

  // A raw file cannot say that a result has become wider.
  auto widened = std::ranges::find_if(op.ports, &Port::isWidened);
  auto file = widened == op.ports.end() ? options.outputs.end()
                                        : options.outputs.find(widened->name);
  return engine::OpRequest{.configuration = std::move(configuration),
                           .keepsWidth = file != options.outputs.end() &&
                                         !isNpyPath(file->second)};
}
