//===- VyreTypes.cpp - The dialect's types --------------------------------===//

#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Limits.h"
#include "vyre/Dialect/VyreDialect.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

/// Depth needs a limit of its own, beside size: through type aliases, structs
/// can nest far deeper than the brackets of any one line.
static constexpr unsigned maxStructDepth = 64;

static ParseResult parseMatrixShape(AsmParser &parser, uint32_t &rows,
                                    uint32_t &columns) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<int64_t> extents;
  if (parser.parseDimensionList(extents, /*allowDynamic=*/false))
    return failure();
  if (extents.size() != 2 || !llvm::isUInt<32>(extents[0] | extents[1]))
    return parser.emitError(loc, "expected the rows and the columns");
  rows = extents[0];
  columns = extents[1];
  return success();
}

static void printMatrixShape(AsmPrinter &printer, uint32_t rows,
                             uint32_t columns) {
  printer << rows << 'x' << columns << 'x';
}

static ParseResult parseArrayLength(AsmParser &parser, uint32_t &length) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<int64_t> extents;
  if (parser.parseDimensionList(extents, /*allowDynamic=*/false))
    return failure();
  if (extents.size() != 1 || !llvm::isUInt<32>(extents[0]))
    return parser.emitError(loc, "expected one length that fits 32 bits");
  length = extents[0];
  return success();
}

static void printArrayLength(AsmPrinter &printer, uint32_t length) {
  printer << length << " x";
}

#define GET_TYPEDEF_CLASSES
#include "vyre/Dialect/VyreTypes.cpp.inc"

void VyreDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "vyre/Dialect/VyreTypes.cpp.inc"
      >();
}

bool vyre::isData(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getRank() == 1 && !vector.isScalable() &&
           vector.getNumElements() >= 2 && vector.getNumElements() <= 4 &&
           isScalar(vector.getElementType());
  if (auto complex = dyn_cast<ComplexType>(type))
    return isScalar(complex.getElementType()) &&
           complex.getElementType().isFloat();
  return isScalar(type) || isa<StructType>(type);
}

bool vyre::isBufferValue(Type type) {
  auto buffer = dyn_cast<BufferType>(type);
  return buffer && buffer.getAccess() == Access::Read;
}

Type vyre::getMemoryElementType(Type type) {
  return TypeSwitch<Type, Type>(type)
      .Case<BufferType, ArrayType>(
          [](auto memory) { return memory.getElementType(); })
      .Default(type);
}

bool vyre::isWritable(Type type) {
  if (auto buffer = dyn_cast<BufferType>(type))
    return buffer.getAccess() == Access::ReadWrite;
  auto array = dyn_cast<ArrayType>(type);
  return array && array.getSpace() != Space::Constant;
}

static LogicalResult verifyData(function_ref<InFlightDiagnostic()> emitError,
                                Type type) {
  if (isData(type))
    return success();
  return emitError()
         << "expected i1, i8, i16, i32, i64, f16, bf16, f32, f64, a vector of "
            "2 to 4 of them, a complex float or a struct, but got "
         << type;
}

LogicalResult BufferType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 Type elementType, Access /*access*/) {
  return verifyData(emitError, elementType);
}

LogicalResult MatrixType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 uint32_t rows, uint32_t columns,
                                 Type elementType, MatrixRole /*role*/) {
  for (uint32_t side : {rows, columns})
    if (side != 8 && side != 16 && side != 32)
      return emitError() << "a matrix's sides must be 8, 16 or 32";
  if (!isScalar(elementType) || elementType.isInteger(1))
    return emitError() << "a matrix cannot hold " << elementType;
  return success();
}

LogicalResult ArrayType::verify(function_ref<InFlightDiagnostic()> emitError,
                                uint32_t length, Type elementType,
                                Space /*space*/) {
  if (length == 0)
    return emitError() << "an array needs at least one element";
  return verifyData(emitError, elementType);
}

LogicalResult VarType::verify(function_ref<InFlightDiagnostic()> emitError,
                              Type valueType) {
  return verifyData(emitError, valueType);
}

static unsigned getDepth(ArrayRef<Type> fields) {
  unsigned deepest = 0;
  for (Type field : fields)
    if (auto inner = dyn_cast<StructType>(field))
      deepest = std::max(deepest, getDepth(inner.getTypes()));
  return deepest + 1;
}

/// Each field's offset under std430, and then the end of the last.
static SmallVector<uint64_t> getNaturalLayout(ArrayRef<Type> types) {
  SmallVector<uint64_t> offsets = {0};
  for (Type type : types) {
    Layout field = getLayout(type);
    offsets.back() = llvm::alignTo(offsets.back(), field.alignment);
    offsets.push_back(offsets.back() + field.size);
  }
  return offsets;
}

static LogicalResult
verifyStatedLayout(function_ref<InFlightDiagnostic()> emitError,
                   ArrayRef<StringAttr> names, ArrayRef<Type> types,
                   ArrayRef<uint32_t> stated) {
  if (stated.size() != types.size() + 1)
    return emitError() << "a struct states all of its offsets and its size, or "
                          "none";
  uint64_t end = 0, size = stated.back();
  for (auto [name, type, offset] : llvm::zip(names, types, stated)) {
    if (offset < end)
      return emitError() << "the field " << name << " starts at " << offset
                         << ", but the one before it ends at " << end;
    for (Leaf leaf : getLayout(type).leaves) {
      uint32_t own = getLayout(leaf.type).size;
      if (offset % own || size % own)
        return emitError() << "the offset of " << name << " and the size must "
                           << "be multiples of " << own;
      end = uint64_t(offset) + leaf.offset + own;
    }
  }
  if (size < end)
    return emitError() << "the size is " << size << ", but the fields end at "
                       << end;
  return success();
}

LogicalResult StructType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<StringAttr> names,
                                 ArrayRef<Type> types,
                                 ArrayRef<uint32_t> statedLayout) {
  if (types.empty() || names.size() != types.size())
    return emitError() << "a struct needs at least one field, each with a name";
  llvm::SmallDenseSet<StringAttr> seen;
  for (auto [name, type] : llvm::zip_equal(names, types)) {
    if (!seen.insert(name).second)
      return emitError() << "two fields are named " << name;
    if (failed(verifyData(emitError, type)))
      return failure();
  }
  if (!statedLayout.empty() &&
      failed(verifyStatedLayout(emitError, names, types, statedLayout)))
    return failure();
  uint64_t size = statedLayout.empty() ? getNaturalLayout(types).back()
                                       : statedLayout.back();
  if (size > maxStructBytes)
    return emitError() << "the struct takes " << size << " bytes; the limit is "
                       << maxStructBytes;
  if (unsigned depth = getDepth(types); depth > maxStructDepth)
    return emitError() << "structs nest " << depth << " deep; the limit is "
                       << maxStructDepth;
  return success();
}

std::optional<unsigned> StructType::findField(StringRef name) const {
  const auto *field = llvm::find(getNames(), name);
  if (field == getNames().end())
    return std::nullopt;
  return field - getNames().begin();
}

static SmallVector<StringAttr> getListNames(MLIRContext *context,
                                            unsigned count) {
  return llvm::map_to_vector(llvm::seq(count), [&](unsigned position) {
    return StringAttr::get(context, Twine(position));
  });
}

StructType StructType::getList(unsigned count, Type element) {
  MLIRContext *context = element.getContext();
  return get(context, getListNames(context, count),
             SmallVector<Type>(count, element));
}

StructType StructType::getWithLayout(ArrayRef<StringAttr> names,
                                     ArrayRef<Type> types,
                                     ArrayRef<uint32_t> offsets,
                                     uint32_t size) {
  MLIRContext *context = types.front().getContext();
  if (llvm::equal(ArrayRef(getNaturalLayout(types)).drop_back(), offsets) &&
      getNaturalLayout(types).back() <= size)
    if (StructType natural = get(context, names, types);
        getLayout(natural).size == size)
      return natural;
  SmallVector<uint32_t> stated(offsets);
  stated.push_back(size);
  return get(context, names, types, stated);
}

bool StructType::isList() const {
  return getNames().front() == "0" && getStatedLayout().empty() &&
         llvm::all_equal(getTypes()) &&
         llvm::equal(getNames(), getListNames(getContext(), getNames().size()));
}

/// Parses `name: type`, with or without `at offset`, or else `size bytes`.
static ParseResult parseField(AsmParser &parser,
                              SmallVectorImpl<StringAttr> &names,
                              SmallVectorImpl<Type> &types,
                              SmallVectorImpl<uint32_t> &stated) {
  std::string name;
  if (parser.parseKeywordOrString(&name))
    return failure();
  uint32_t size = 0;
  if (OptionalParseResult result = name == "size" && !stated.empty()
                                       ? parser.parseOptionalInteger(size)
                                       : std::nullopt;
      result.has_value()) {
    stated.push_back(size);
    return *result;
  }
  names.push_back(parser.getBuilder().getStringAttr(name));
  return failure(parser.parseColonType(types.emplace_back()) ||
                 (succeeded(parser.parseOptionalKeyword("at")) &&
                  parser.parseInteger(stated.emplace_back())));
}

Type StructType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<StringAttr> names;
  SmallVector<Type> types;
  SmallVector<uint32_t> stated;
  SmallVector<int64_t> extents;
  if (parser.parseLess() ||
      parser.parseDimensionList(extents, /*allowDynamic=*/false))
    return {};
  if (!extents.empty()) {
    Type element;
    if (extents.size() > 1 || extents[0] > maxStructBytes) {
      parser.emitError(loc, "expected one length of at most ")
          << maxStructBytes;
      return {};
    }
    if (parser.parseType(element) || parser.parseGreater())
      return {};
    names = getListNames(parser.getContext(), extents[0]);
    types.assign(extents[0], element);
  } else if (failed(parser.parseOptionalGreater()) &&
             (parser.parseCommaSeparatedList(
                  [&] { return parseField(parser, names, types, stated); }) ||
              parser.parseGreater())) {
    return {};
  }
  return parser.getChecked<StructType>(loc, parser.getContext(),
                                       ArrayRef(names), ArrayRef(types),
                                       ArrayRef(stated));
}

void StructType::print(AsmPrinter &printer) const {
  if (isList()) {
    printer << '<' << getTypes().size() << " x " << getTypes().front() << '>';
    return;
  }
  ArrayRef<uint32_t> stated = getStatedLayout();
  printer << '<';
  llvm::interleaveComma(llvm::seq(getTypes().size()), printer, [&](size_t i) {
    printer.printKeywordOrString(getNames()[i]);
    printer << ": " << getTypes()[i];
    if (!stated.empty())
      printer << " at " << stated[i];
  });
  if (!stated.empty())
    printer << ", size " << stated.back();
  printer << '>';
}
