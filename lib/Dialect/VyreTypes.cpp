//===- VyreTypes.cpp - The dialect's types --------------------------------===//

#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreDialect.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

/// Structs are limited because the lowering gives each of their scalars a value
/// of its own.
static constexpr uint32_t maxStructBytes = 4096;
/// Depth needs a limit of its own: through type aliases, structs can nest far
/// deeper than the brackets of any one line.
static constexpr unsigned maxStructDepth = 64;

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
  return emitError() << "expected i1, i8, i16, i32, i64, f32, a vector of 2 to "
                        "4 of them or a struct, but got "
                     << type;
}

LogicalResult BufferType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 Type elementType, Access /*access*/) {
  return verifyData(emitError, elementType);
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

LogicalResult StructType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<StringAttr> names,
                                 ArrayRef<Type> types) {
  if (types.empty() || names.size() != types.size())
    return emitError() << "a struct needs at least one field, each with a name";
  llvm::SmallDenseSet<StringAttr> seen;
  uint64_t size = 0;
  for (auto [name, type] : llvm::zip_equal(names, types)) {
    if (!seen.insert(name).second)
      return emitError() << "two fields are named " << name;
    if (failed(verifyData(emitError, type)))
      return failure();
    Layout field = getLayout(type);
    size = llvm::alignTo(size, field.alignment) + field.size;
  }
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

Type StructType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<StringAttr> names;
  SmallVector<Type> types;
  auto parseField = [&]() -> ParseResult {
    std::string name;
    if (parser.parseKeywordOrString(&name) ||
        parser.parseColonType(types.emplace_back()))
      return failure();
    names.push_back(parser.getBuilder().getStringAttr(name));
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater,
                                     parseField))
    return {};
  return parser.getChecked<StructType>(loc, parser.getContext(), names, types);
}

void StructType::print(AsmPrinter &printer) const {
  printer << '<';
  llvm::interleaveComma(llvm::zip_equal(getNames(), getTypes()), printer,
                        [&](auto field) {
                          printer.printKeywordOrString(std::get<0>(field));
                          printer << ": " << std::get<1>(field);
                        });
  printer << '>';
}
