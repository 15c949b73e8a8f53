//===- Elements.cpp - The type and shape of data outside the IR -----------===//

#include "vyre/Engine/Elements.h"

#include "Scalars.h"
#include "vyre/cxx/Runtime.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::engine;

std::string Number::getName() const {
  if (kind == Bool)
    return "i1";
  return (kind == BFloat     ? "bf"
          : kind == Float    ? "f"
          : kind == Unsigned ? "u"
                             : "i") +
         utostr(8 * size);
}

bool Number::holds(Integer value) const {
  uint64_t half = uint64_t{1} << (8 * size - 1);
  if (value.isNegative)
    return (kind == Signed || kind == Signless) && value.magnitude <= half;
  return value.magnitude <= (kind == Bool     ? 1
                             : kind == Signed ? half - 1
                                              : half - 1 + half);
}

Integer Number::decode(uint64_t bits) const {
  int64_t extended = SignExtend64(bits, 8 * size);
  if (kind == Signed && extended < 0)
    return {true, -static_cast<uint64_t>(extended)};
  return {false, bits};
}

std::string Number::describeMisfit() const {
  return " does not fit in " +
         (kind == Signless ? utostr(8 * size) + " bits" : getName());
}

uint64_t Number::load(const char *place) const {
  using namespace support::endian;
  return size == 8   ? read64le(place)
         : size == 4 ? read32le(place)
         : size == 2 ? read16le(place)
                     : static_cast<uint8_t>(*place);
}

void Number::store(char *place, uint64_t bits) const {
  using namespace support::endian;
  if (size == 8)
    write64le(place, bits);
  else if (size == 4)
    write32le(place, bits);
  else if (size == 2)
    write16le(place, bits);
  else
    *place = static_cast<char>(bits);
}

using Path = std::vector<std::string>;

static bool nameFields(StringRef &spelling, MutableArrayRef<Field> &fields,
                       const Path &path, unsigned depth);

/// A list's scalars share its path, as a vector's do, unless they are in
/// structs with names of their own. Then each of those is named by its place.
static bool nameList(StringRef &spelling, size_t count,
                     MutableArrayRef<Field> &fields, const Path &path,
                     unsigned depth) {
  StringRef element = spelling;
  for (size_t i = 0; i < count; ++i) {
    MutableArrayRef<Field> own = fields;
    if (!nameFields(spelling = element, fields, path, depth) ||
        own.size() == fields.size())
      return false;
    for (Field &field : own.drop_back(fields.size()))
      if (field.path.size() > path.size())
        field.path.insert(field.path.begin() + path.size(), utostr(i));
  }
  return true;
}

/// Gives the first of `fields` their paths, from the type that starts
/// `spelling`, and drops what it has used of both.
static bool nameFields(StringRef &spelling, MutableArrayRef<Field> &fields,
                       const Path &path, unsigned depth) {
  constexpr unsigned maxDepth = 64;
  size_t count = 1;
  if (!spelling.consume_front("!vyre.struct<")) {
    bool isVector = spelling.consume_front("vector<"),
         isComplex = spelling.consume_front("complex<");
    count += isComplex;
    if ((isVector && spelling.consumeInteger(10, count)) ||
        count > fields.size())
      return false;
    spelling = spelling.drop_while(isAlnum).substr(isVector || isComplex);
    for (Field &field : fields.take_front(count))
      field.path = path;
    fields = fields.drop_front(count);
    return true;
  }
  if (depth == maxDepth)
    return false;
  if (!spelling.consumeInteger(10, count))
    return spelling.consume_front(" x ") &&
           nameList(spelling, count, fields, path, depth + 1) &&
           spelling.consume_front(">");
  auto skipNumber = [&](StringRef lead) {
    if (spelling.consume_front(lead))
      spelling = spelling.drop_while(isDigit);
  };
  do {
    Path inner = path;
    StringRef name;
    std::tie(name, spelling) = spelling.consume_front("\"")
                                   ? spelling.split("\": ")
                                   : spelling.split(": ");
    inner.push_back(name.str());
    if (!nameFields(spelling, fields, inner, depth + 1))
      return false;
    skipNumber(" at ");
    skipNumber(", size ");
  } while (spelling.consume_front(", "));
  return spelling.consume_front(">");
}

static Number::Kind getKind(const VyreLeaf &leaf) {
  switch (format::getScalarType(leaf.kind).category) {
  case format::ScalarCategory::Boolean:
    return Number::Bool;
  case format::ScalarCategory::Integer:
    return leaf.isSigned ? Number::Signed : Number::Signless;
  case format::ScalarCategory::Float:
    return leaf.kind == VYRE_SCALAR_BFLOAT16 ? Number::BFloat : Number::Float;
  }
  llvm_unreachable("unknown category");
}

ElementType::ElementType(const VyreType &type)
    : spelling(type.spelling), size(type.size) {
  for (const VyreLeaf *leaf : runtime::getLeaves(type))
    fields.push_back({{}, {getKind(*leaf), leaf->size}, leaf->offset});
  StringRef rest = spelling;
  MutableArrayRef<Field> unnamed = fields;
  if (!nameFields(rest, unnamed, {}, 0) || !unnamed.empty())
    for (auto [index, field] : enumerate(fields))
      field.path = {"f" + utostr(index)};
}

ElementType::ElementType(Number number)
    : spelling(number.getName()), size(number.size), fields{{{}, number, 0}} {}

std::optional<Number> ElementType::getNumber() const {
  if (fields.empty() || fields.size() * fields.front().number.size != size ||
      !all_equal(map_range(fields, std::mem_fn(&Field::number))))
    return std::nullopt;
  return fields.front().number;
}

uint64_t engine::countElements(const Shape &shape) {
  uint64_t count = 1;
  for (uint64_t extent : shape)
    count = SaturatingMultiply(count, extent);
  return count;
}
