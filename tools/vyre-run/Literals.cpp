//===- Literals.cpp - Values as text --------------------------------------===//

#include "Literals.h"

#include "support/Errors.h"
#include "vyre/cxx/Runtime.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

static_assert(std::endian::native == std::endian::little,
              "scalars are copied between buffers and integers byte for byte");

/// Unlike LLVM's own choice of radix, a leading 0 does not mean octal.
static bool parseMagnitude(StringRef text, APInt &value) {
  unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  return !text.getAsInteger(radix, value);
}

Expected<uint64_t> tools::parseCount(StringRef text) {
  APInt value;
  if (!parseMagnitude(text, value) || !value.isIntN(64))
    return makeError("'" + text + "' is not a count");
  return value.getZExtValue();
}

Expected<bool> tools::parseBool(StringRef text) {
  if (!is_contained({"true", "1", "false", "0"}, text))
    return makeError("'" + text + "' is not true or false");
  return text == "true" || text == "1";
}

/// Takes any value that fits as either signed or unsigned.
static Expected<uint64_t> parseInteger(StringRef text, unsigned width) {
  StringRef digits = text;
  bool isNegative = digits.consume_front("-");
  APInt magnitude;
  if (!parseMagnitude(digits, magnitude))
    return makeError("'" + text + "' is not an integer");
  if (magnitude.ugt(isNegative ? uint64_t{1} << (width - 1) : maxUIntN(width)))
    return makeError(text + " does not fit in " + Twine(width) + " bits");
  uint64_t bits = magnitude.getZExtValue();
  return (isNegative ? -bits : bits) & maxUIntN(width);
}

static Expected<uint64_t> parseFloat(StringRef text) {
  if (text.starts_with_insensitive("0x"))
    return parseInteger(text, 32);
  float value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc::invalid_argument || end != text.end())
    return makeError("'" + text + "' is not a number");
  if (error != std::errc())
    return makeError(text + " is outside the range of f32");
  return std::bit_cast<uint32_t>(value);
}

Expected<uint64_t> tools::parseScalar(StringRef text, const VyreLeaf &leaf) {
  if (leaf.kind == VYRE_SCALAR_BOOL)
    return parseBool(text);
  if (leaf.kind == VYRE_SCALAR_FLOAT32)
    return parseFloat(text);
  return parseInteger(text, 8 * leaf.size);
}

Expected<std::string> tools::parseElements(StringRef text,
                                           const VyreType &type) {
  constexpr StringLiteral ignored = " \t\n[]()";
  SmallVector<StringRef> scalars;
  if (!text.trim(ignored).empty())
    text.split(scalars, ',');
  if (scalars.size() % type.leafCount)
    return makeError(Twine(scalars.size()) +
                     " values are not a whole number of " + type.spelling +
                     " (" + Twine(type.leafCount) + " values each)");

  std::string bytes(scalars.size() / type.leafCount * type.size, '\0');
  for (auto [index, scalar] : enumerate(scalars)) {
    const VyreLeaf &leaf = *type.leaves[index % type.leafCount];
    uint64_t bits = 0;
    if (Error error = parseScalar(scalar.trim(ignored), leaf).moveInto(bits))
      return error;
    std::memcpy(&bytes[index / type.leafCount * type.size + leaf.offset], &bits,
                leaf.size);
  }
  return bytes;
}

static void printScalar(raw_ostream &os, const char *element,
                        const VyreLeaf &leaf) {
  uint64_t bits = 0;
  std::memcpy(&bits, element + leaf.offset, leaf.size);
  if (leaf.kind != VYRE_SCALAR_FLOAT32) {
    os << bits;
    return;
  }
  // A NaN's sign is part of its payload, which is unspecified.
  auto value = std::bit_cast<float>(static_cast<uint32_t>(bits));
  char text[32];
  char *end =
      std::to_chars(text, std::end(text), std::isnan(value) ? NAN : value).ptr;
  os.write(text, end - text);
}

void tools::printElements(raw_ostream &os, StringRef bytes,
                          const VyreType &type, bool elide) {
  constexpr size_t shownAtEachEnd = 32;
  size_t count = bytes.size() / type.size;
  ListSeparator comma;
  os << '[';
  for (size_t i = 0; i < count; ++i) {
    if (elide && i == shownAtEachEnd && count > 4 * shownAtEachEnd) {
      os << comma << "... " << count - 2 * shownAtEachEnd << " more ...";
      i = count - shownAtEachEnd;
    }
    os << comma << (type.leafCount > 1 ? "(" : "");
    interleaveComma(runtime::getLeaves(type), os, [&](const VyreLeaf *leaf) {
      printScalar(os, bytes.data() + i * type.size, *leaf);
    });
    os << (type.leafCount > 1 ? ")" : "");
  }
  os << ']';
}
