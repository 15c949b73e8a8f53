//===- LibraryOps.cpp - Library ops on the command line -------------------===//

#include "LibraryOps.h"

#include "Literals.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

Expected<const LibraryOpInfo *> tools::findOp(Compiler &compiler,
                                              StringRef name) {
  name.consume_front("vyre.");
  SmallVector<StringRef> known;
  for (const LibraryOpInfo *op : compiler.getLibraryOps()) {
    if (StringRef(op->name) != name)
      known.push_back(op->name);
    else if (op->takesRegions)
      return makeError(name + " takes regions, so it runs only in a program");
    else
      return op;
  }
  if (compiler.hasOp(name))
    return makeError(name + " runs only inside a kernel or a program");
  return makeUnknownNameError("op", name, known);
}

//===----------------------------------------------------------------------===//
// Help
//===----------------------------------------------------------------------===//

void tools::listOps(raw_ostream &os, Compiler &compiler) {
  for (const LibraryOpInfo *op : compiler.getLibraryOps())
    if (!op->takesRegions)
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

void tools::describeOp(raw_ostream &os, const LibraryOpInfo &op) {
  os << op.name << ": " << op.summary << "\n\n";
  for (const Port &port : op.ports) {
    os << "  " << getOption(port) << ' ' << port.name << " (";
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
    else if (port.kind == Port::Kind::Flag && !port.isText())
      os << "; default "
         << (port.choices.empty() ? "false" : port.choices.front());
    else if (port.isOptional)
      os << "; optional";
    os << ")\n";
    if (!port.summary.empty())
      os << "      " << port.summary << '\n';
  }
  if (!op.elementTypes.empty())
    os << "  --param type ("
       << join(to_vector_of<StringRef>(op.elementTypes), ", ") << "; default "
       << op.elementTypes.front() << ")\n      The element type, T\n";
  os << '\n';
  printUnindented(os, op.description);
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

/// The program's signature lacks flags and unused ports, so ask the op.
static Error checkPortNames(const LibraryOpInfo &op, StringRef option,
                            const Assignments &given) {
  SmallVector<StringRef> known;
  for (const Port &port : op.ports) {
    if (getOption(port) == option)
      known.push_back(port.name);
    else if (port.kind != Port::Kind::Output && given.contains(port.name))
      return makeError(Twine("'") + port.name + "' is not given with " +
                       option + "; use " + getOption(port));
  }
  for (const auto &[name, value] : given)
    if (!is_contained(known, name))
      return makeUnknownNameError(option, name, known);
  return Error::success();
}

static Error connectStreams(const LibraryOpInfo &op, Options &options) {
  std::string path = std::exchange(options.path, "");
  auto input = std::ranges::find(op.ports, Port::Kind::Input, &Port::kind);
  bool isConnected =
      input != op.ports.end() &&
      options.inputs.emplace(input->name, "@" + (path.empty() ? "-" : path))
          .second;
  if (!path.empty() && !isConnected)
    return makeError("there is no input left for '" + path + "' to be");
  if (isConnected && input->type == "i8")
    options.rawInput = input->name;

  if (any_of(options.outputs, [](const auto &output) {
        return isStandardOutput(output.second.substr(1));
      }))
    return Error::success();
  for (const Port &port : op.ports)
    if (port.kind == Port::Kind::Output && port.type == "i8" &&
        port.name != "hash" && options.outputs.emplace(port.name, "@-").second)
      break;
  return Error::success();
}

/// `@PATH` names a file, and `@@` stands for a leading `@`. A list has a string
/// on each line.
static Expected<std::vector<std::string>> readText(const Port &port,
                                                   StringRef text) {
  std::unique_ptr<MemoryBuffer> file;
  if (text.consume_front("@") && !text.starts_with("@")) {
    if (Error error =
            readFile(text, 64 << 20, "the limit for text").moveInto(file))
      return error;
    text = file->getBuffer();
    if (port.isTextList())
      text.consume_front("\xef\xbb\xbf");
  }
  if (!port.isTextList())
    return std::vector{text.str()};
  text.consume_back("\n");
  std::vector<std::string> lines;
  for (StringRef line : split(text, '\n')) {
    line.consume_back("\r");
    lines.push_back(line.str());
  }
  return lines;
}

static Error setFlag(OpConfiguration &configuration, const Port &port,
                     StringRef value) {
  if (port.isText())
    return readText(port, value).moveInto(configuration.texts[port.name]);
  if (port.choices.empty())
    return parseBool(value).moveInto(configuration.flags[port.name]);
  configuration.choices[port.name] = value;
  return Error::success();
}

Expected<OpConfiguration> tools::configureOp(const LibraryOpInfo &op,
                                             Options &options) {
  OpConfiguration configuration;
  if (auto type = options.params.find("type");
      type != options.params.end() && !op.elementTypes.empty()) {
    configuration.elementType = type->second;
    options.params.erase(type);
  }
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
    if (!port.commandLineDefault.empty())
      values.emplace(port.name, port.commandLineDefault);
    auto value = values.find(port.name);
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
    if (Error error = setFlag(configuration, port, value->second))
      return addContext(Twine("'") + port.name + "'", std::move(error));
    values.erase(value);
  }
  return configuration;
}
