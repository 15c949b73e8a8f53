//===- Npy.cpp - NumPy's .npy files ---------------------------------------===//

#include "Npy.h"

#include "support/Errors.h"
#include "vyre/cxx/Runtime.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

constexpr StringLiteral magic = "\x93NUMPY";

namespace {
struct Header {
  /// One for a plain array, or one for each field of a record.
  SmallVector<StringRef> dtypes;
  SmallVector<uint64_t> shape;
  bool isColumnMajor = false;
};

/// Reads the Python dictionary that describes an array.
class HeaderParser {
public:
  explicit HeaderParser(StringRef text) : rest(text) {}

  std::optional<Header> parse() {
    if (!parseList("{", "}", [&] { return parseItem(); }) || !hasShape ||
        header.dtypes.empty())
      return std::nullopt;
    return header;
  }

private:
  bool consume(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  bool parseString(StringRef &value) {
    for (StringRef quote : {"'", "\""})
      if (consume(quote)) {
        std::tie(value, rest) = rest.split(quote);
        return true;
      }
    return false;
  }

  bool parseList(StringRef open, StringRef close,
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

  bool parseField() {
    StringRef name;
    return consume("(") && parseString(name) && consume(",") &&
           parseString(header.dtypes.emplace_back()) && consume(")");
  }

  bool parseItem() {
    StringRef key, dtype;
    if (!parseString(key) || !consume(":"))
      return false;
    if (key == "fortran_order") {
      header.isColumnMajor = consume("True");
      return header.isColumnMajor || consume("False");
    }
    if (key == "shape") {
      hasShape = true;
      return parseList("(", ")", [&] {
        return !rest.consumeInteger(10, header.shape.emplace_back());
      });
    }
    if (key != "descr")
      return false;
    if (!parseString(dtype))
      return parseList("[", "]", [&] { return parseField(); });
    header.dtypes.push_back(dtype);
    return true;
  }

  StringRef rest;
  Header header;
  bool hasShape = false;
};
} // namespace

static std::string getDtype(const VyreLeaf &leaf) {
  char kind = leaf.kind == VYRE_SCALAR_BOOL      ? 'b'
              : leaf.kind == VYRE_SCALAR_FLOAT32 ? 'f'
                                                 : 'u';
  return formatv("{0}{1}{2}", leaf.size == 1 ? '|' : '<', kind, leaf.size);
}

/// The dtypes that a file of `type` lists.
static SmallVector<std::string> getDtypes(const VyreType &type) {
  SmallVector<std::string> dtypes;
  for (const VyreLeaf *leaf : runtime::getLeaves(type))
    dtypes.push_back(getDtype(*leaf));
  if (all_equal(dtypes))
    dtypes.truncate(1);
  return dtypes;
}

static size_t getPackedSize(const VyreType &type) {
  size_t size = 0;
  for (const VyreLeaf *leaf : runtime::getLeaves(type))
    size += leaf->size;
  return size;
}

static bool matches(StringRef dtype, StringRef wanted) {
  std::string asUnsigned = dtype.str();
  std::ranges::replace(asUnsigned, 'i', 'u');
  return asUnsigned == wanted;
}

/// Splits a file into its header and its data.
static Expected<Header> takeHeader(StringRef &file) {
  if (!file.consume_front(magic))
    return makeError("not a .npy file");
  // Two bytes of version, then a length whose width depends on it.
  size_t start = file.starts_with('\1') ? 4 : 6;
  if (file.size() < start)
    return makeError("the .npy header is truncated");
  size_t length = start == 4 ? support::endian::read16le(file.data() + 2)
                             : support::endian::read32le(file.data() + 2);
  if (file.size() - start < length)
    return makeError("the .npy header is truncated");
  std::optional<Header> header =
      HeaderParser(file.substr(start, length)).parse();
  if (!header)
    return makeError("the .npy header is malformed, or its dtype is nested");
  file = file.drop_front(start + length);
  return *header;
}

Expected<std::string> tools::decodeNpy(StringRef file, const VyreType &type) {
  Header header;
  if (Error error = takeHeader(file).moveInto(header))
    return error;
  SmallVector<std::string> wanted = getDtypes(type);
  if (!std::ranges::equal(header.dtypes, wanted, matches))
    return makeError("the dtype is " + join(header.dtypes, ",") + ", but " +
                     type.spelling + " needs " + join(wanted, ","));
  if (header.isColumnMajor &&
      count_if(header.shape, [](uint64_t n) { return n > 1; }) > 1)
    return makeError("the array is in Fortran order; save it in C order");

  size_t packedSize = getPackedSize(type);
  uint64_t size = wanted.size() == 1 ? type.leaves[0]->size : packedSize;
  for (uint64_t extent : header.shape)
    size = SaturatingMultiply(size, extent);
  if (size != file.size())
    return makeError(
        formatv("the shape calls for {0} bytes, but the file has {1}", size,
                file.size()));
  if (size % packedSize)
    return makeError(
        formatv("the array is not a whole number of {0}", type.spelling));
  if (packedSize == type.size)
    return file.str();

  std::string bytes(size / packedSize * type.size, '\0');
  for (size_t element = 0; element < bytes.size(); element += type.size)
    for (const VyreLeaf *leaf : runtime::getLeaves(type)) {
      std::copy_n(file.data(), leaf->size, &bytes[element + leaf->offset]);
      file = file.drop_front(leaf->size);
    }
  return bytes;
}

static std::string encodeHeader(const VyreType &type, size_t count) {
  SmallVector<std::string> dtypes = getDtypes(type);
  std::string descr = "'" + dtypes[0] + "'", shape = utostr(count) + ",";
  if (dtypes.size() > 1) {
    for (auto [index, dtype] : enumerate(dtypes))
      dtype = formatv("('f{0}', '{1}')", index, dtype).str();
    descr = "[" + join(dtypes, ", ") + "]";
  } else if (type.leafCount > 1) {
    shape += " " + utostr(type.leafCount);
  }
  std::string text = "{'descr': " + descr +
                     ", 'fortran_order': False, 'shape': (" + shape + "), }";

  // Version 2 differs from 1 only in the width of the length. The data starts
  // at a multiple of 64.
  bool isLong = text.size() > UINT16_MAX - 64;
  std::string prefix = magic.str() + (isLong ? '\2' : '\1') + '\0';
  size_t lengthBytes = isLong ? 4 : 2, start = prefix.size() + lengthBytes;
  text.resize(alignTo(start + text.size() + 1, 64) - start - 1, ' ');
  text += '\n';
  for (size_t i = 0; i < lengthBytes; ++i)
    prefix += static_cast<char>(text.size() >> 8 * i);
  return prefix + text;
}

std::string tools::encodeNpy(StringRef bytes, const VyreType &type) {
  std::string file = encodeHeader(type, bytes.size() / type.size);
  if (getPackedSize(type) == type.size)
    return file += bytes;
  for (size_t element = 0; element < bytes.size(); element += type.size)
    for (const VyreLeaf *leaf : runtime::getLeaves(type))
      file += bytes.substr(element + leaf->offset, leaf->size);
  return file;
}
