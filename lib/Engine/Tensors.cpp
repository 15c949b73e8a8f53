//===- Tensors.cpp - The shapes of a call's tensors -----------------------===//

#include "Internals.h"

#include "Format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace vyre::engine {

static ArrayRef<int64_t> getSizes(const VyreShape *shape) {
  return shape ? ArrayRef(shape->sizes, shape->rank) : ArrayRef<int64_t>();
}

static std::string getSizeName(const VyreParameter &tensor, size_t axis) {
  return (Twine(tensor.name) + format::sizeSuffix + Twine(axis)).str();
}

/// As NumPy writes a shape, but with `?` for a dynamic size.
template <typename Sizes>
static std::string spellShape(const Sizes &sizes) {
  auto spell = [](int64_t size) {
    return size == format::dynamicSize ? "?" : itostr(size);
  };
  return "(" + join(map_range(sizes, spell), ", ") +
         (sizes.size() == 1 ? ",)" : ")");
}

bool isTensorSize(const VyreEntry &entry, StringRef name) {
  for (const VyreParameter *parameter : runtime::getParameters(entry))
    for (auto [axis, size] : enumerate(getSizes(parameter->shape)))
      if (size == format::dynamicSize && name == getSizeName(*parameter, axis))
        return true;
  return false;
}

/// The shape of a tensor that came as a flat list.
static Expected<Shape> inferShape(const VyreParameter &tensor, uint64_t count,
                                  const Call &call) {
  Shape shape;
  std::optional<size_t> unknown;
  for (auto [axis, size] : enumerate(getSizes(tensor.shape))) {
    auto given = call.arguments.find(getSizeName(tensor, axis));
    if (size != format::dynamicSize)
      shape.push_back(size);
    else if (given != call.arguments.end())
      shape.push_back(given->second.bits);
    else if (!std::exchange(unknown, axis))
      shape.push_back(1);
    else
      return makeError(formatv("the shape must be {0}, and a list does not say "
                               "which; give an array, or '{1}'",
                               spellShape(getSizes(tensor.shape)),
                               getSizeName(tensor, axis)));
  }
  if (unknown)
    shape[*unknown] = count / std::max<uint64_t>(countElements(shape), 1);
  if (countElements(shape) != count)
    return makeError(
        formatv("there are {0} elements, but the shape must be {1}", count,
                spellShape(getSizes(tensor.shape))));
  return shape;
}

Error addTensorSizes(const VyreParameter &tensor, Call &call) {
  auto found = call.arguments.find(tensor.name);
  if (!tensor.shape || found == call.arguments.end() || found->second.isScalar)
    return Error::success();
  const Argument &argument = found->second;
  Shape shape = argument.shape;
  uint64_t bytes =
      argument.contents ? argument.contents->getBufferSize() : argument.size;
  if (shape.empty())
    if (Error error =
            inferShape(tensor, bytes / tensor.type->size, call).moveInto(shape))
      return error;
  ArrayRef<int64_t> wanted = getSizes(tensor.shape);
  if (!std::ranges::equal(wanted, shape, [](int64_t stated, uint64_t size) {
        return stated == format::dynamicSize || uint64_t(stated) == size;
      }))
    return makeError(formatv("the shape is {0}, but must be {1}",
                             spellShape(shape), spellShape(wanted)));
  for (auto [axis, stated, size] : enumerate(wanted, shape)) {
    if (stated != format::dynamicSize)
      continue;
    std::string name = getSizeName(tensor, axis);
    if (uint64_t given =
            call.arguments.try_emplace(name, Argument::scalar(size))
                .first->second.bits;
        given != size)
      return makeError(formatv("the shape is {0}, but '{1}' is {2}",
                               spellShape(shape), name, given));
  }
  return Error::success();
}

void shapeTensors(const VyreEntry &entry, std::vector<Output> &outputs) {
  for (const VyreResult *result : runtime::getResults(entry)) {
    if (!result->shape ||
        StringRef(result->name).ends_with(format::sizesSuffix))
      continue;
    std::string dynamic;
    std::erase_if(outputs, [&](const Output &output) {
      bool hasSizes =
          output.name == result->name + std::string(format::sizesSuffix);
      dynamic = hasSizes ? output.bytes : dynamic;
      return hasSizes;
    });
    Shape shape;
    for (StringRef rest = dynamic; int64_t size : getSizes(result->shape)) {
      if (size == format::dynamicSize && rest.size() >= sizeof(size)) {
        size = support::endian::read64le(rest.data());
        rest = rest.drop_front(sizeof(size));
      }
      shape.push_back(size);
    }
    Output &output = *std::ranges::find(outputs, result->name, &Output::name);
    uint64_t length = output.getSize() / output.type.size;
    if (auto *unknown = find(shape, uint64_t(format::dynamicSize));
        unknown != shape.end()) {
      *unknown = 1;
      *unknown = length / std::max<uint64_t>(countElements(shape), 1);
    }
    // Any program may state a shape, and be wrong.
    if (countElements(shape) == length) {
      output.shape = shape;
      output.hasNoAxes = shape.empty();
    }
  }
}

} // namespace vyre::engine
