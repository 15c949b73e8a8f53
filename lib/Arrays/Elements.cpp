//===- Elements.cpp - Operations that wait until they are needed ----------===//

#include "Session.h"

namespace vyre::arrays::core {

using Kind = Node::Kind;

/// Past this, operands are computed first. So a long loop runs the same few
/// programs over and over, and keeps little alive.
constexpr unsigned maxWeight = 48;

DType Elements::getType() const { return node->type; }
uint64_t Elements::size() const { return node->size; }
size_t Elements::getDevice() const { return node->session.index; }

/// Its work may still be queued.
static std::shared_ptr<const runtime::Buffer> store(Node &node) {
  Session::Lock lock = node.session.lock();
  node.session.evaluate(node);
  return node.buffer;
}

void Elements::evaluate() const {
  orThrow(
      engine::check(orThrow(engine::check(store(*node)->getEvent())).wait()));
}

void Elements::read(void *bytes) const {
  std::shared_ptr<const runtime::Buffer> buffer = store(*node);
  orThrow(engine::check(buffer->read(0, bytes, buffer->size())));
}

static void require(bool condition, const char *message) {
  if (!condition)
    throw Error(message);
}

static uint64_t multiplySizes(std::initializer_list<uint64_t> sizes) {
  return engine::countElements(engine::Shape(sizes));
}

static Elements add(Node node, const std::vector<Elements> &operands = {}) {
  Session &session = node.session;
  // Kernels count in 32 bits, and a step must not wrap past the end.
  constexpr uint64_t maxSize = (uint64_t(1) << 32) - (1 << 16);
  if (node.size > maxSize)
    throw Error("an array of " + std::to_string(node.size) +
                " elements is too large; the limit is " +
                std::to_string(maxSize));
  Session::Lock lock = session.lock();
  for (const Elements &operand : operands) {
    require(&operand.node->session == &session,
            "the arrays are on different devices");
    node.operands.push_back(operand.node);
  }
  auto weigh = [&] {
    node.weight = !operands.empty();
    for (const Elements &operand : operands)
      node.weight += operand.node->weight;
    return node.weight;
  };
  while (weigh() > maxWeight)
    session.evaluate(
        **std::ranges::max_element(node.operands, {}, &Node::weight));
  return Elements(std::make_shared<Node>(std::move(node)));
}

/// What every element is, if the list came from `fill` and is not yet stored.
static std::optional<uint64_t> findFilling(const Elements &x) {
  Session::Lock lock = x.node->session.lock();
  return x.node->kind == Kind::Fill ? std::optional(x.node->bits)
                                    : std::nullopt;
}

Elements upload(size_t device, DType type, const void *data, uint64_t count) {
  Session &session = Session::get(device);
  Session::Lock lock = session.lock();
  return session.adopt(
      type,
      std::make_shared<runtime::Buffer>(
          orThrow(engine::check(runtime::Buffer::copyOf(
              *session.device.vulkan, std::span(static_cast<const char *>(data),
                                                count * type.size))))));
}

Elements fill(size_t device, DType type, uint64_t bits, uint64_t count) {
  return add(
      {Session::get(device), type, count, Kind::Fill, {}, {}, {count}, bits});
}

Elements iota(size_t device, uint64_t count) {
  return add({Session::get(device),
              DType::of<uint32_t>(),
              count,
              Kind::Iota,
              {},
              {},
              {count}});
}

Elements apply(std::string_view function,
               const std::vector<Elements> &operands) {
  std::vector<DType> types;
  for (const Elements &operand : operands) {
    types.push_back(operand.getType());
    if (operand.size() != operands.front().size())
      throw Error("the arrays have " + std::to_string(operands.front().size()) +
                  " and " + std::to_string(operand.size()) + " elements");
  }
  DType result = checkFunction(function, types);
  return add({operands.front().node->session,
              result,
              operands.front().size(),
              Kind::Apply,
              {},
              std::string(function)},
             operands);
}

Elements convert(const Elements &x, DType type) {
  return x.getType() == type
             ? x
             : add({x.node->session, type, x.size(), Kind::Convert}, {x});
}

Elements bitcast(const Elements &x, DType type) {
  require(x.getType().size == type.size && x.getType().kind != 'b' &&
              type.kind != 'b',
          "a bitcast needs numbers of one width");
  return add({x.node->session, type, x.size(), Kind::Bitcast}, {x});
}

Elements repeat(const Elements &x, Axis axis) {
  auto [outer, length, inner] = axis;
  require(x.size() == multiplySizes({outer, inner}),
          "the array is not of such rows");
  uint64_t size = multiplySizes({x.size(), length});
  if (length == 1)
    return x;
  if (std::optional<uint64_t> bits = findFilling(x))
    return fill(x.getDevice(), x.getType(), *bits, size);
  return add({x.node->session,
              x.getType(),
              size,
              Kind::Repeat,
              {},
              {},
              {outer, length, inner}},
             {x});
}

Elements reduce(std::string_view function, const Elements &x, Axis axis) {
  auto [outer, length, inner] = axis;
  require(x.size() == multiplySizes({outer, length, inner}),
          "the array is not of such rows");
  bool isExtreme = function == "maximum" || function == "minimum";
  require(isExtreme || function == "add" || function == "multiply",
          "there is no such reduction");
  if (isExtreme && length == 0 && x.getType().kind != 'b')
    throw Error("there is no " + std::string(function) + " of no elements");
  return add({x.node->session,
              x.getType(),
              multiplySizes({outer, inner}),
              Kind::Reduce,
              {},
              std::string(function),
              {outer, length, inner}},
             {x});
}

Elements gather(const Elements &x, const Elements &indices) {
  require(indices.getType() == DType::of<uint32_t>(), "indices must be of u32");
  return add({x.node->session, x.getType(), indices.size(), Kind::Gather},
             {x, indices});
}

Elements slice(const Elements &x, uint64_t start, uint64_t count) {
  require(start <= x.size() && count <= x.size() - start,
          "the slice is out of bounds");
  if (count == x.size())
    return x;
  if (std::optional<uint64_t> bits = findFilling(x); bits || count == 0)
    return fill(x.getDevice(), x.getType(), bits.value_or(0), count);
  Session &session = x.node->session;
  Session::Lock lock = session.lock();
  session.evaluate(*x.node);
  uint32_t width = x.getType().size;
  runtime::Buffer part = orThrow(engine::check(
      runtime::Buffer::zeroed(*session.device.vulkan, count * width)));
  orThrow(engine::check(
      part.queueCopyFrom(0, *x.node->buffer, start * width, count * width)));
  return session.adopt(x.getType(),
                       std::make_shared<runtime::Buffer>(std::move(part)));
}

Elements concatenate(const std::vector<Elements> &parts, uint64_t outer) {
  require(!parts.empty(), "there is nothing to join");
  // Joining a few at a time keeps programs small.
  constexpr size_t maxParts = 8;
  if (parts.size() > maxParts) {
    auto middle = parts.begin() + ptrdiff_t(parts.size() / 2);
    std::vector halves = {concatenate({parts.begin(), middle}, outer),
                          concatenate({middle, parts.end()}, outer)};
    for (const Elements &half : halves)
      store(*half.node);
    return concatenate(halves, outer);
  }
  Shape extents = {outer};
  uint64_t size = 0;
  for (const Elements &part : parts) {
    extents.push_back(outer ? part.size() / outer : 0);
    require(part.getType() == parts.front().getType() &&
                extents.back() * outer == part.size(),
            "the arrays to join differ in type or in shape");
    size += part.size();
  }
  return add({parts.front().node->session,
              parts.front().getType(),
              size,
              Kind::Concatenate,
              {},
              {},
              extents},
             parts);
}

Elements multiplyMatrices(const Elements &x, const Elements &y, uint64_t batch,
                          uint64_t rows, uint64_t depth, uint64_t columns) {
  require(x.getType() == y.getType() &&
              x.size() == multiplySizes({batch, rows, depth}) &&
              y.size() == multiplySizes({batch, depth, columns}),
          "the matrices differ in type, or are not of such shapes");
  return add({x.node->session,
              x.getType(),
              multiplySizes({batch, rows, columns}),
              Kind::Product,
              {},
              {},
              {batch, rows, depth, columns}},
             {x, y});
}

} // namespace vyre::arrays::core
