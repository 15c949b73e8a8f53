//===- Npy.cpp - NumPy's .npy files ---------------------------------------===//

#include "Npy.h"

#include "support/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

//===----------------------------------------------------------------------===//
// Which scalar of the file goes where
//===----------------------------------------------------------------------===//

template <typename Fields>
static std::string listNames(const Fields &fields) {
  std::vector<std::string> names;
  for (const Field &field : fields)
    names.push_back(join(field.path, "."));
  names.erase(llvm::unique(names), names.end());
  return "(" + join(names, ", ") + ")";
}

template <typename Fields>
static std::string listDtypes(const Fields &fields) {
  std::vector<std::string> dtypes;
  for (const auto &field : fields)
    dtypes.push_back(NpyField{field}.getDtype());
  return all_equal(dtypes) ? dtypes.front() : join(dtypes, ",");
}

/// A record's scalars in the order of the struct's, if their names say it. One
/// vector may have its lanes under any other names.
static std::optional<std::vector<NpyField>>
matchByName(const NpyHeader &header, const ElementType &type) {
  std::multimap<std::vector<std::string>, size_t> unused;
  for (auto [index, field] : enumerate(header.fields))
    unused.emplace(field.path, index);
  std::vector<NpyField> sources(type.fields.size());
  std::vector<size_t> unmatched;
  for (auto [index, field] : enumerate(type.fields)) {
    auto [source, end] = unused.equal_range(field.path);
    if (source == end) {
      unmatched.push_back(index);
      continue;
    }
    sources[index] = header.fields[source->second];
    unused.erase(source);
  }
  if (unmatched.empty())
    return sources;
  const auto &path = type.fields[unmatched.front()].path;
  if (unmatched.size() < 2 || type.fields[unmatched.back()].path != path)
    return std::nullopt;
  auto lanes = to_vector(make_second_range(unused));
  llvm::sort(lanes);
  for (auto [index, lane] : zip_equal(unmatched, lanes))
    sources[index] = header.fields[lane];
  return sources;
}

/// NumPy calls fields that were given no name `f0`, `f1` and so on.
static bool hasDefaultNames(const NpyHeader &header) {
  return all_of(header.fields, [](const NpyField &field) {
    return all_of(field.path, [](StringRef name) {
      return name.consume_front("f") && !name.empty() && all_of(name, isDigit);
    });
  });
}

/// For each scalar of `type`, the one of a record that gives it.
static Expected<std::vector<NpyField>> matchRecord(NpyHeader header,
                                                   const ElementType &type) {
  // A field of two bytes with no type is padding, unless a bf16 is wanted.
  auto isBFloat = [](const Field &field) {
    return field.number.kind == Number::BFloat;
  };
  if (none_of(type.fields, isBFloat))
    std::erase_if(header.fields, isBFloat);
  if (header.fields.size() != type.fields.size())
    return makeError(formatv("a record {0} has {1} scalars, but {2} has {3}",
                             listNames(header.fields), header.fields.size(),
                             type.spelling, type.fields.size()));
  if (std::optional<std::vector<NpyField>> sources = matchByName(header, type))
    return *sources;
  if (type.fields.front().path.empty() || hasDefaultNames(header))
    return header.fields;
  return makeError("a record's fields go by name, and the file has " +
                   listNames(header.fields) + " for " + listNames(type.fields));
}

/// For each scalar of `type`, the one of a plain array's row that gives it.
static Expected<std::vector<NpyField>> matchRow(const NpyHeader &header,
                                                const ElementType &type) {
  if (header.isComplex() && !type.isComplex())
    return makeError("the array is complex, but this takes " + type.spelling);
  if (header.isComplex())
    return header.fields;
  if (type.isComplex() && (header.shape.size() < 2 || header.shape.back() != 2))
    return makeError("the array is real, but this takes " + type.spelling);
  if (countElements(header.shape) % type.fields.size())
    return makeError("the array is not a whole number of " + type.spelling);
  std::vector<NpyField> sources(type.fields.size(), header.fields.front());
  for (auto [index, source] : enumerate(sources))
    source.offset = index * header.itemSize;
  return sources;
}

static Error checkKinds(ArrayRef<NpyField> sources, const ElementType &type) {
  for (auto [source, field] : zip_equal(sources, type.fields)) {
    Number from = source.number, to = field.number;
    if (from == to || (!from.isFloat() && !to.isFloat()))
      continue;
    std::string advice;
    if (from.isFloat() && to.kind == Number::Float && source.path.empty())
      advice = type.isComplex() && to.size > 2
                   ? formatv("; save the array after astype(numpy.complex{0})",
                             16 * to.size)
                         .str()
                   : formatv("; save the array after astype(numpy.float{0})",
                             8 * to.size)
                         .str();
    return makeError("the dtype is " + listDtypes(sources) + ", but " +
                     type.spelling + " needs " + listDtypes(type.fields) +
                     advice);
  }
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Moving the data
//===----------------------------------------------------------------------===//

static std::string toRowMajor(const NpyHeader &header, StringRef data) {
  std::string rows(data.size(), '\0');
  Shape index(header.shape.size(), 0), strides;
  for (uint64_t stride = header.itemSize; uint64_t extent : header.shape)
    strides.push_back(std::exchange(stride, stride * extent));
  for (size_t to = 0, from = 0; to < rows.size(); to += header.itemSize) {
    std::copy_n(data.data() + from, header.itemSize, &rows[to]);
    for (size_t axis = index.size(); axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < header.shape[axis])
        break;
      from -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
  return rows;
}

/// Whether the file's bits are right for `field` whatever their value.
static bool isVerbatim(const NpyField &source, const Field &field) {
  Number from = source.number, to = field.number;
  return !source.isBigEndian && source.offset == field.offset &&
         from.size == to.size &&
         (from.kind == to.kind || from.kind == Number::Bool ||
          to.kind == Number::Signless);
}

static void adoptSign(Number &number, bool isSigned) {
  if (number.kind == Number::Signless)
    number.kind = isSigned ? Number::Signed : Number::Unsigned;
}

/// Moves one scalar of each item of `data` to its element of `bytes`.
static Error convertField(const NpyField &source, StringRef data,
                          size_t itemSize, Field &field, std::string &bytes,
                          size_t elementSize) {
  Number from = source.number, to = field.number;
  SignTracker signs(to);
  for (size_t i = 0, count = data.size() / itemSize; i < count; ++i) {
    uint64_t bits = from.load(data.data() + i * itemSize + source.offset);
    if (source.isBigEndian)
      bits = byteswap(bits) >> (64 - 8 * from.size);
    if (!to.isFloat()) {
      Integer value = from.decode(bits);
      signs.add(value);
      if (!to.holds(value) || (signs.hasNegative && signs.hasHigh))
        return makeError(formatv("element {0}: {1}{2}{3}", i,
                                 value.isNegative ? "-" : "", value.magnitude,
                                 to.describeMisfit()));
      bits = value.getBits();
    }
    to.store(&bytes[i * elementSize + field.offset], bits);
  }
  adoptSign(field.number, from.kind == Number::Signed && !signs.hasHigh);
  return Error::success();
}

Expected<std::optional<std::string>>
tools::decodeNpy(const NpyHeader &header, StringRef data, ElementType &type) {
  std::vector<NpyField> sources;
  if (Error error = (header.isRecord() ? matchRecord(header, type)
                                       : matchRow(header, type))
                        .moveInto(sources))
    return error;
  if (Error error = checkKinds(sources, type))
    return error;
  type.isRecord = header.isRecord() && !type.fields.front().path.empty();
  size_t itemSize =
      header.itemSize *
      (header.isRecord() || header.isComplex() ? 1 : type.fields.size());

  std::optional<std::string> reordered;
  if (header.isColumnMajor)
    data = reordered.emplace(toRowMajor(header, data));
  // Padding must be zeros, which a file does not promise.
  size_t packedSize = 0;
  for (const Field &field : type.fields)
    packedSize += field.number.size;
  if (itemSize == type.size && packedSize == type.size &&
      std::ranges::equal(sources, type.fields, isVerbatim)) {
    for (auto [source, field] : zip_equal(sources, type.fields))
      adoptSign(field.number, source.number.kind == Number::Signed);
    return reordered;
  }

  std::string bytes(data.size() / itemSize * type.size, '\0');
  for (auto [source, field] : zip_equal(sources, type.fields))
    if (Error error =
            convertField(source, data, itemSize, field, bytes, type.size))
      return error;
  return bytes;
}

std::string tools::encodeNpy(StringRef bytes, const ElementType &type,
                             Shape shape, bool hasNoAxes) {
  if (shape.size() < 2 && !hasNoAxes)
    shape = {bytes.size() / type.size};
  std::vector<Field> fields = type.fields;
  size_t packedSize = 0;
  for (Field &field : fields) {
    packedSize += field.number.size;
    adoptSign(field.number, /*isSigned=*/false);
  }
  // NumPy can give a vector's lanes their own signs only as fields.
  if (std::ranges::adjacent_find(fields, [](const Field &x, const Field &y) {
        return x.path == y.path && x.number != y.number;
      }) != fields.end())
    for (auto [index, field] : enumerate(fields))
      field.path = {"f" + utostr(index)};
  bool isComplex = type.isComplex() && fields.front().number.size > 2;
  if (!type.isRecord && !isComplex &&
      all_equal(map_range(fields, std::mem_fn(&Field::number)))) {
    if (fields.size() > 1)
      shape.push_back(fields.size());
    fields = {{{}, fields.front().number, 0}};
  }

  std::string file = encodeNpyHeader(fields, shape);
  if (packedSize == type.size)
    return file += bytes;
  for (size_t element = 0; element < bytes.size(); element += type.size)
    for (const Field &field : type.fields)
      file += bytes.substr(element + field.offset, field.number.size);
  return file;
}
