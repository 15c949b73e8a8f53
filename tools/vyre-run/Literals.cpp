//===- Literals.cpp - Values as text --------------------------------------===//

#include "Literals.h"

#include "support/Errors.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <charconv>
#include <cmath>

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

std::string tools::quote(StringRef text) {
  constexpr size_t longest = 40;
  std::string quoted = "'";
  raw_string_ostream os(quoted);
  os.write_escaped(text.take_front(longest), /*UseHexEscapes=*/true);
  return quoted + (text.size() > longest ? "...'" : "'");
}

/// Unlike LLVM's own choice of radix, a leading 0 does not mean octal.
static bool parseMagnitude(StringRef text, uint64_t &value) {
  int radix = text.consume_front_insensitive("0x") ? 16 : 10;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value, radix);
  return error == std::errc() && end == text.end();
}

Expected<uint64_t> tools::parseCount(StringRef text) {
  uint64_t value = 0;
  if (!parseMagnitude(text, value))
    return makeError(quote(text) + " is not a count");
  return value;
}

Expected<bool> tools::parseBool(StringRef text) {
  if (text == "1" || text.equals_insensitive("true"))
    return true;
  if (text == "0" || text.equals_insensitive("false"))
    return false;
  return makeError(quote(text) + " is not true or false");
}

Expected<std::string> tools::parseHex(StringRef text) {
  std::string digits = text.str(), bytes;
  std::erase_if(digits, isSpace);
  if (digits.size() % 2 || !tryGetFromHex(digits, bytes))
    return makeError(quote(text) + " is not pairs of hexadecimal digits");
  return bytes;
}

static StringRef dropSign(StringRef text) {
  return text.substr(text.starts_with('-') || text.starts_with('+'));
}

std::optional<Integer> tools::parseInteger(StringRef text) {
  uint64_t magnitude = 0;
  if (!parseMagnitude(dropSign(text), magnitude))
    return std::nullopt;
  return Integer{text.starts_with('-') && magnitude != 0, magnitude};
}

bool tools::isIntegerLiteral(StringRef text) {
  text = dropSign(text);
  bool isHex = text.consume_front_insensitive("0x");
  return !text.empty() && all_of(text, isHex ? isHexDigit : isDigit);
}

static const fltSemantics &getSemantics(Number number) {
  if (number.size == 2)
    return number.kind == Number::BFloat ? APFloat::BFloat()
                                         : APFloat::IEEEhalf();
  return number.size == 4 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

static APFloat roundToNumber(double value, Number number) {
  APFloat rounded(value);
  bool isInexact = false;
  rounded.convert(getSemantics(number), APFloat::rmNearestTiesToEven,
                  &isInexact);
  return rounded;
}

/// Reads a `Host`, and rounds that to `number` if it is narrower.
template <typename Host>
static Expected<uint64_t> parseFloat(StringRef text, Number number) {
  StringRef digits =
      text.starts_with("+-") ? text : text.substr(text.starts_with('+'));
  Host value = 0;
  auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error == std::errc::invalid_argument || end != digits.end())
    return makeError(quote(text) + " is not a number");
  APFloat result = number.size == sizeof(Host) ? APFloat(value)
                                               : roundToNumber(value, number);
  if (error != std::errc() || result.isInfinity() != std::isinf(value) ||
      result.isZero() != (value == 0))
    return makeError(text + " is outside the range of " + number.getName());
  return result.bitcastToAPInt().getZExtValue();
}

Expected<uint64_t> tools::parseScalar(StringRef text, Number number) {
  // Hexadecimal gives the bits, whatever they mean.
  if (text.starts_with_insensitive("0x") && number.kind != Number::Bool)
    number.kind = Number::Signless;
  if (number.isFloat())
    return number.size == 4 ? parseFloat<float>(text, number)
                            : parseFloat<double>(text, number);
  if (number.kind == Number::Bool ||
      (number.size == 1 &&
       (text.equals_insensitive("true") || text.equals_insensitive("false"))))
    return parseBool(text);
  std::optional<Integer> value = parseInteger(text);
  if (value && number.holds(*value))
    return value->getBits() & maxUIntN(8 * number.size);
  if (!isIntegerLiteral(text))
    return makeError(quote(text) + " is not an integer");
  return makeError(text + number.describeMisfit());
}

/// The number with the fewest decimal digits that rounds to a narrow float.
static double findShortest(uint64_t bits, Number number) {
  APFloat exact(getSemantics(number), APInt(8 * number.size, bits));
  double value = exact.convertToDouble(), shortest = value;
  for (int precision = 0; exact.isFinite(); ++precision) {
    char text[32];
    char *end = std::to_chars(text, std::end(text), value,
                              std::chars_format::scientific, precision)
                    .ptr;
    std::from_chars(text, end, shortest);
    if (roundToNumber(shortest, number).bitwiseIsEqual(exact))
      break;
  }
  return shortest;
}

static void printScalar(raw_ostream &os, const char *element,
                        const Field &field) {
  uint64_t bits = field.number.load(element + field.offset);
  if (!field.number.isFloat()) {
    Integer value = field.number.decode(bits);
    os << (value.isNegative ? "-" : "") << value.magnitude;
    return;
  }
  auto print = [&](auto value) {
    char text[32];
    os.write(text, std::to_chars(text, std::end(text), value).ptr - text);
  };
  if (field.number.size == 8)
    print(std::bit_cast<double>(bits));
  else if (field.number.size == 4)
    print(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  else
    print(findShortest(bits, field.number));
}

static void printList(raw_ostream &os, StringRef bytes, const ElementType &type,
                      ArrayRef<uint64_t> extents, bool elide) {
  if (extents.empty()) {
    bool isTuple = type.fields.size() > 1;
    os << (isTuple ? "(" : "");
    interleaveComma(type.fields, os, [&](const Field &field) {
      printScalar(os, bytes.data(), field);
    });
    os << (isTuple ? ")" : "");
    return;
  }
  constexpr size_t shownAtEachEnd = 32;
  size_t count = extents.front();
  ListSeparator comma;
  os << '[';
  for (size_t i = 0; i < count; ++i) {
    if (elide && i == shownAtEachEnd && count > 4 * shownAtEachEnd) {
      os << comma << "... " << count - 2 * shownAtEachEnd << " more ...";
      i = count - shownAtEachEnd;
    }
    size_t size = bytes.size() / count;
    os << comma;
    printList(os, bytes.substr(i * size, size), type, extents.drop_front(),
              elide);
  }
  os << ']';
}

void tools::printElements(raw_ostream &os, StringRef bytes,
                          const ElementType &type, const Shape &shape,
                          bool elide) {
  bool isNested = shape.size() > 1 && !bytes.empty();
  printList(os, bytes, type, isNested ? shape : Shape{bytes.size() / type.size},
            elide);
}
