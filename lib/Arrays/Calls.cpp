//===- Calls.cpp - Library ops and compiled functions on arrays -----------===//

#include "Session.h"

namespace vyre::arrays::core {

static std::optional<DType> toDType(std::optional<engine::Number> number) {
  using enum engine::Number::Kind;
  if (!number || number->kind == BFloat)
    return std::nullopt;
  return DType{number->kind == Bool     ? 'b'
               : number->kind == Signed ? 'i'
               : number->kind == Float  ? 'f'
                                        : 'u',
               number->size};
}

static engine::Argument toArgument(Session &session, const Tensor &tensor,
                                   bool isScalar) {
  const Elements &elements = tensor.elements;
  if (isScalar) {
    if (elements.size() != 1)
      throw Error("a scalar cannot be an array of " +
                  std::to_string(elements.size()) + " elements");
    uint64_t bits = elements.node->bits;
    if (elements.node->kind != Node::Kind::Fill)
      elements.read(&bits);
    return engine::Argument::scalar(toNumber(elements.getType()), &bits);
  }
  engine::Argument argument = session.pass(*elements.node);
  argument.type = engine::ElementType(toNumber(elements.getType()));
  argument.shape.assign(tensor.shape.begin(), tensor.shape.end());
  return argument;
}

/// An element of several numbers is a row of them, or else of its bytes.
static Results toResults(Session &session, const engine::Outcome &outcome) {
  if (outcome.failure)
    throw Error(outcome.failure->message);
  Results results;
  for (const engine::Output &output : outcome.outputs) {
    if (output.isStatus())
      continue;
    DType type =
        toDType(output.type.getNumber()).value_or(DType::of<uint8_t>());
    Shape shape(output.shape.begin(), output.shape.end());
    if (shape.empty() && !output.hasNoAxes)
      shape = {output.getSize() / output.type.size};
    if (output.type.size != type.size)
      shape.push_back(output.type.size / type.size);
    results.emplace_back(output.name,
                         Tensor{session.adopt(type, output.resident), shape});
  }
  return results;
}

std::vector<const LibraryOpInfo *> listOps() {
  static const std::vector<const LibraryOpInfo *> ops =
      (new engine::Engine)->getOps();
  return ops;
}

Results runOp(size_t device, std::string_view name,
              const std::map<std::string, Tensor> &arguments,
              const std::map<std::string, Setting> &settings) {
  Session &session = Session::get(device);
  Session::Lock lock = session.lock();
  const LibraryOpInfo &op = orThrow(session.engine.findOp(name));
  engine::Call call{.keepsOutputs = true, .mayBeQueued = true};
  for (const auto &[key, tensor] : arguments) {
    const Port *port = op.findPort(key);
    call.arguments[key] =
        toArgument(session, tensor, port && port->kind == Port::Kind::Scalar);
  }
  OpConfiguration configuration;
  for (const auto &[key, setting] : settings) {
    const Port *port = op.findPort(key);
    const auto *texts = std::get_if<std::vector<std::string>>(&setting);
    if (!texts)
      configuration.flags[key] = std::get<bool>(setting);
    else if (port && !port->choices.empty() && texts->size() == 1)
      configuration.choices[key] = texts->front();
    else
      configuration.texts[key] = *texts;
  }
  return toResults(session, orThrow(session.engine.run(
                                name, call, std::move(configuration))));
}

struct Function::Loaded {
  Session &session;
  engine::Program program;
};

Function::Function(size_t device, std::string_view file,
                   const std::string &fileName, const std::string &entry) {
  Session &session = Session::get(device);
  Session::Lock lock = session.lock();
  // The parser needs a zero after the text.
  std::unique_ptr<llvm::MemoryBuffer> copy =
      llvm::MemoryBuffer::getMemBufferCopy(file, fileName);
  engine::Executable executable =
      orThrow(vyreIsBundle(file.data(), file.size())
                  ? session.engine.loadBundle(*copy)
                  : session.engine.loadSource(*copy));
  loaded = std::make_shared<Loaded>(
      Loaded{session, orThrow(executable.getProgram(entry))});
}

std::vector<Function::Parameter> Function::getParameters() const {
  std::vector<Parameter> parameters;
  for (const VyreParameter *parameter :
       runtime::getParameters(loaded->program.getEntry()))
    if (!loaded->program.supplies(*parameter, {}))
      parameters.push_back(
          {parameter->name,
           toDType(engine::ElementType(*parameter->type).getNumber()),
           parameter->kind == VYRE_PARAMETER_SCALAR});
  return parameters;
}

Results Function::operator()(const std::map<std::string, Tensor> &arguments,
                             const Shape &grid) const {
  Session &session = loaded->session;
  Session::Lock lock = session.lock();
  engine::Call call{.keepsOutputs = true};
  if (grid.size() > 3)
    throw Error("a grid has at most three axes");
  if (!grid.empty())
    std::ranges::copy(grid, call.grid.emplace(engine::Grid{1, 1, 1}).begin());
  std::vector<Parameter> parameters = getParameters();
  for (const auto &[name, tensor] : arguments) {
    auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    call.arguments[name] = toArgument(
        session, tensor, parameter != parameters.end() && parameter->isScalar);
  }
  return toResults(session, orThrow(loaded->program.run(call)));
}

} // namespace vyre::arrays::core
