//===- NpyHeader.cpp - What a .npy file says of itself --------------------===//

#include "NpyHeader.h"

#include "Literals.h"
#include "support/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

/// NumPy's letter for each kind of Number. It has no bf16, and saves that of
/// the ml_dtypes package as two bytes of no type.
constexpr StringLiteral kindLetters = "buuifV";

std::string NpyField::getDtype() const {
  return formatv("{0}{1}{2}",
                 number.size == 1 ? '|'
                 : isBigEndian    ? '>'
                                  : '<',
                 kindLetters[number.kind], number.size);
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

namespace {
/// Reads the Python dictionary that describes an array.
class HeaderParser {
public:
  explicit HeaderParser(StringRef text) : rest(text) {}

  Expected<NpyHeader> parse() {
    if (parseList("{", "}", [&] { return parseItem(); }) && hasShape &&
        !header.fields.empty())
      return header;
    return makeError(problem);
  }

private:
  /// Twice what an element of the IR can have, for integers that are wider.
  static constexpr uint64_t maxItemSize = 1 << 13, maxDepth = 64;

  bool consume(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }
  bool parseString(StringRef &value);
  bool parseList(StringRef open, StringRef close,
                 function_ref<bool()> parseElement);
  bool parseShape(Shape &shape);
  bool addScalar(StringRef dtype);
  /// Makes what was added since the two marks an array of `count`.
  bool repeatFrom(size_t firstField, uint64_t firstByte, uint64_t count);
  bool parseField();
  bool parseDescription();
  bool parseItem();

  StringRef rest;
  NpyHeader header;
  std::vector<std::string> path;
  bool hasShape = false;
  std::string problem = "the .npy header is malformed";
};
} // namespace

bool HeaderParser::parseString(StringRef &value) {
  for (StringRef mark : {"'", "\""})
    if (consume(mark)) {
      std::tie(value, rest) = rest.split(mark);
      return true;
    }
  return false;
}

bool HeaderParser::parseList(StringRef open, StringRef close,
                             function_ref<bool()> parseElement) {
  if (!consume(open))
    return false;
  while (!consume(close)) {
    if (!parseElement())
      return false;
    if (!consume(","))
      return consume(close);
  }
  return true;
}

bool HeaderParser::parseShape(Shape &shape) {
  return parseList("(", ")", [&] {
    bool isNumber = !rest.consumeInteger(10, shape.emplace_back());
    // As Python 2 wrote it.
    rest.consume_front("L");
    return isNumber && shape.size() <= maxDepth;
  });
}

bool HeaderParser::addScalar(StringRef dtype) {
  StringRef code = dtype.ltrim("<>|=");
  uint32_t size = 0;
  bool hasSize = !code.substr(1).getAsInteger(10, size) && size <= maxItemSize;
  char letter = hasSize ? code.front() : '\0';
  uint32_t numParts = letter == 'c' ? 2 : 1, partSize = size / numParts;
  size_t kind = kindLetters.rfind(letter == 'c' ? 'f' : letter);
  bool isPadding =
      letter == 'V' && !path.empty() && (size != 2 || path.back().empty());
  uint32_t least = letter == 'c'           ? 4
                   : kind >= Number::Float ? 2
                                           : 1,
           most = letter == 'V' ? 2 : 8;
  if (!isPadding && (kind == StringRef::npos || !isPowerOf2_32(size) ||
                     partSize < least || partSize > most)) {
    problem = "the dtype is " + quote(dtype) +
              ", and only Booleans, integers, and floats of up to 64 bits, "
              "real or complex, can be read";
    return false;
  }
  for (uint32_t offset = 0; !isPadding && offset < size; offset += partSize)
    header.fields.push_back({{path,
                              {Number::Kind(kind), partSize},
                              static_cast<uint32_t>(header.itemSize + offset)},
                             size > 1 && dtype.starts_with('>')});
  header.itemSize += size;
  return true;
}

bool HeaderParser::repeatFrom(size_t firstField, uint64_t firstByte,
                              uint64_t count) {
  uint64_t size = header.itemSize - firstByte;
  header.itemSize = SaturatingMultiplyAdd(size, count, firstByte);
  if (header.itemSize > maxItemSize) {
    problem = formatv("a record has more than {0} bytes", maxItemSize);
    return false;
  }
  std::vector<NpyField> once(header.fields.begin() + firstField,
                             header.fields.end());
  header.fields.resize(firstField);
  for (uint64_t offset = 0; offset < size * count; offset += size)
    for (NpyField field : once) {
      field.offset += offset;
      header.fields.push_back(std::move(field));
    }
  return true;
}

/// `(name, description)`, or that with a sub-array's shape. A name may be
/// `(title, name)`.
bool HeaderParser::parseField() {
  StringRef name;
  if (!consume("(") || path.size() == maxDepth ||
      !(parseString(name) ||
        parseList("(", ")", [&] { return parseString(name); })))
    return false;
  size_t firstField = header.fields.size();
  uint64_t firstByte = header.itemSize;
  Shape shape;
  path.push_back(name.str());
  bool isWhole = consume(",") && parseDescription() &&
                 (!consume(",") || parseShape(shape)) && consume(")");
  path.pop_back();
  return isWhole && repeatFrom(firstField, firstByte, countElements(shape));
}

bool HeaderParser::parseDescription() {
  StringRef dtype;
  return parseString(dtype) ? addScalar(dtype)
                            : parseList("[", "]", [&] { return parseField(); });
}

bool HeaderParser::parseItem() {
  StringRef key;
  if (!parseString(key) || !consume(":"))
    return false;
  if (key == "fortran_order") {
    header.isColumnMajor = consume("True");
    return header.isColumnMajor || consume("False");
  }
  if (key == "shape")
    return !std::exchange(hasShape, true) && parseShape(header.shape);
  return key == "descr" && header.itemSize == 0 && parseDescription();
}

Expected<NpyHeader> NpyHeader::take(StringRef &file) {
  if (!file.consume_front(npyMagic))
    return makeError("not a .npy file; --format raw reads its bytes");
  // Two bytes of version, then a length whose width depends on it.
  size_t start = file.starts_with('\1') ? 4 : 6;
  if (file.size() < start)
    return makeError("the .npy header is truncated");
  size_t length = start == 4 ? support::endian::read16le(file.data() + 2)
                             : support::endian::read32le(file.data() + 2);
  if (file.size() - start < length)
    return makeError("the .npy header is truncated");
  Expected<NpyHeader> header = HeaderParser(file.substr(start, length)).parse();
  if (!header)
    return header;
  file = file.drop_front(start + length);
  uint64_t size =
      SaturatingMultiply(countElements(header->shape), header->itemSize);
  if (size != file.size())
    return makeError(
        formatv("the shape calls for {0} bytes, but the file has {1}", size,
                file.size()));
  return header;
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

/// The description of `fields`, whose paths agree in their first `depth` names.
static void describeFields(raw_ostream &os, ArrayRef<Field> fields,
                           size_t depth) {
  if (fields.front().path.size() <= depth) {
    os << '\'' << NpyField{fields.front()}.getDtype() << '\'';
    return;
  }
  os << '[';
  for (ListSeparator comma; !fields.empty();) {
    const std::string &name = fields.front().path[depth];
    ArrayRef<Field> inner = fields.take_while([&](const Field &field) {
      return field.path.size() > depth && field.path[depth] == name;
    });
    os << comma << "('";
    for (char c : name)
      os << (c == '\'' || c == '\\' ? "\\" : "") << c;
    os << "', ";
    describeFields(os, inner, depth + 1);
    if (inner.size() > 1 && inner.front().path.size() == depth + 1)
      os << ", (" << inner.size() << ",)";
    os << ')';
    fields = fields.drop_front(inner.size());
  }
  os << ']';
}

std::string tools::encodeNpyHeader(ArrayRef<Field> fields, const Shape &shape) {
  std::string text = "{'descr': ";
  raw_string_ostream os(text);
  if (fields.size() == 2 && fields.front().path.empty())
    os << "'<c" << 2 * fields.front().number.size << '\'';
  else
    describeFields(os, fields, 0);
  os << ", 'fortran_order': False, 'shape': (";
  interleaveComma(shape, os);
  os << (shape.size() == 1 ? ",), }" : "), }");

  // Version 2 differs from 1 only in the width of the length. The data starts
  // at a multiple of 64.
  bool isLong = text.size() > UINT16_MAX - 64;
  std::string prefix = npyMagic.str() + (isLong ? '\2' : '\1') + '\0';
  size_t lengthBytes = isLong ? 4 : 2, start = prefix.size() + lengthBytes;
  text.resize(alignTo(start + text.size() + 1, 64) - start - 1, ' ');
  text += '\n';
  for (size_t i = 0; i < lengthBytes; ++i)
    prefix += static_cast<char>(text.size() >> 8 * i);
  return prefix + text;
}
