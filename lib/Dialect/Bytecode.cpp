//===- Bytecode.cpp - The dialect's encoding in MLIR's bytecode -----------===//
//
// Stored files must keep loading. So a code never changes its meaning, and any
// change to a type, an attribute or an op's properties raises `version` and
// teaches the reader the old form.
//
//===----------------------------------------------------------------------===//

#include "Bytecode.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

/// Version 2 gave `scan.prefix_sum`, `sort.unique` and the searches of `match`
/// more flags, and structs a stated layout. It added matrices.
static constexpr uint64_t version = 2;

namespace {
enum TypeCode : uint64_t {
  BufferCode,
  ArrayCode,
  StructCode,
  VarCode,
  LaidOutStructCode,
  MatrixCode
};
enum AttributeCode : uint64_t { AbiCode, BindingCode, MessageCode };

struct Version : DialectVersion {
  explicit Version(uint64_t number) : number(number) {}
  uint64_t number;
};

/// Reads fields in order. After a failure, which it has reported, it reads no
/// more.
class FieldReader {
public:
  explicit FieldReader(DialectBytecodeReader &reader) : reader(reader) {}

  template <typename... Fields>
  bool read(Fields &...fields) {
    return (succeeded(readField(fields)) && ...);
  }

  template <typename T, typename... Fields>
  T build(Fields... fields) {
    return T::getChecked([&] { return reader.emitError(); },
                         reader.getContext(), fields...);
  }

private:
  template <typename T>
  LogicalResult readField(T &field) {
    if constexpr (std::is_base_of_v<Type, T>) {
      return reader.readType(field);
    } else if constexpr (std::is_base_of_v<Attribute, T>) {
      return reader.readAttribute(field);
    } else {
      uint64_t number = 0;
      if (failed(reader.readVarInt(number)))
        return failure();
      field = static_cast<T>(number);
      bool isValid = static_cast<uint64_t>(field) == number;
      if constexpr (std::is_enum_v<T>)
        isValid = isValid && !stringifyEnum(field).empty();
      return isValid
                 ? success()
                 : reader.emitError("a field of vyre's cannot be ") << number;
    }
  }

  /// Elements are appended as they are read, so a damaged count fails at the
  /// end of the file, and cannot exhaust memory.
  template <typename T>
  LogicalResult readField(SmallVector<T> &list) {
    uint64_t count = 0;
    if (!read(count))
      return failure();
    while (list.size() < count)
      if (!read(list.emplace_back()))
        return failure();
    return success();
  }

  DialectBytecodeReader &reader;
};

struct VyreBytecodeInterface : BytecodeDialectInterface {
  explicit VyreBytecodeInterface(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(version);
  }
  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const override;
  LogicalResult writeType(Type type,
                          DialectBytecodeWriter &writer) const override;
  Type readType(DialectBytecodeReader &reader) const override;
  LogicalResult writeAttribute(Attribute attribute,
                               DialectBytecodeWriter &writer) const override;
  Attribute readAttribute(DialectBytecodeReader &reader) const override;
};
} // namespace

template <typename T>
static void writeField(DialectBytecodeWriter &writer, T field) {
  if constexpr (std::is_base_of_v<Type, T>)
    writer.writeType(field);
  else if constexpr (std::is_base_of_v<Attribute, T>)
    writer.writeAttribute(field);
  else
    writer.writeVarInt(static_cast<uint64_t>(field));
}

template <typename T>
static void writeField(DialectBytecodeWriter &writer, ArrayRef<T> list) {
  writer.writeList(list, [&](T item) { writeField(writer, item); });
}

template <typename... Fields>
static LogicalResult writeFields(DialectBytecodeWriter &writer,
                                 Fields... fields) {
  (writeField(writer, fields), ...);
  return success();
}

std::unique_ptr<DialectVersion>
VyreBytecodeInterface::readVersion(DialectBytecodeReader &reader) const {
  uint64_t number = 0;
  if (failed(reader.readVarInt(number)))
    return nullptr;
  if (number <= version)
    return std::make_unique<Version>(number);
  reader.emitError("the bytecode has version ")
      << number << " of the vyre dialect, and this vyre reads up to "
      << version;
  return nullptr;
}

LogicalResult
VyreBytecodeInterface::writeType(Type type,
                                 DialectBytecodeWriter &writer) const {
  return TypeSwitch<Type, LogicalResult>(type)
      .Case([&](BufferType buffer) {
        return writeFields(writer, BufferCode, buffer.getElementType(),
                           buffer.getAccess());
      })
      .Case([&](ArrayType array) {
        return writeFields(writer, ArrayCode, array.getLength(),
                           array.getElementType(), array.getSpace());
      })
      .Case([&](StructType fields) {
        if (!fields.getStatedLayout().empty())
          return writeFields(writer, LaidOutStructCode, fields.getNames(),
                             fields.getTypes(), fields.getStatedLayout());
        return writeFields(writer, StructCode, fields.getNames(),
                           fields.getTypes());
      })
      .Case([&](MatrixType matrix) {
        return writeFields(writer, MatrixCode, matrix.getRows(),
                           matrix.getColumns(), matrix.getElementType(),
                           matrix.getRole());
      })
      .Case([&](VarType var) {
        return writeFields(writer, VarCode, var.getValueType());
      })
      .Default(failure());
}

Type VyreBytecodeInterface::readType(DialectBytecodeReader &reader) const {
  FieldReader fields(reader);
  uint64_t code = 0;
  Type element;
  if (!fields.read(code))
    return nullptr;
  switch (code) {
  case BufferCode: {
    Access access{};
    return fields.read(element, access)
               ? fields.build<BufferType>(element, access)
               : nullptr;
  }
  case ArrayCode: {
    uint32_t length = 0;
    Space space{};
    return fields.read(length, element, space)
               ? fields.build<ArrayType>(length, element, space)
               : nullptr;
  }
  case StructCode:
  case LaidOutStructCode: {
    SmallVector<StringAttr> names;
    SmallVector<Type> types;
    SmallVector<uint32_t> stated;
    return fields.read(names, types) &&
                   (code == StructCode || fields.read(stated))
               ? fields.build<StructType>(ArrayRef(names), ArrayRef(types),
                                          ArrayRef(stated))
               : nullptr;
  }
  case MatrixCode: {
    uint32_t rows = 0, columns = 0;
    MatrixRole role{};
    return fields.read(rows, columns, element, role)
               ? fields.build<MatrixType>(rows, columns, element, role)
               : nullptr;
  }
  case VarCode:
    return fields.read(element) ? fields.build<VarType>(element) : nullptr;
  }
  reader.emitError("vyre has no type with the code ") << code;
  return nullptr;
}

LogicalResult
VyreBytecodeInterface::writeAttribute(Attribute attribute,
                                      DialectBytecodeWriter &writer) const {
  return TypeSwitch<Attribute, LogicalResult>(attribute)
      .Case([&](KernelAbiAttr abi) {
        return writeFields(writer, AbiCode, abi.getNames(), abi.getSignature(),
                           abi.getWorkgroupSize(), abi.getFullSubgroups(),
                           abi.getSharedBytes(), abi.getLoops(),
                           abi.getWidenedBy());
      })
      .Case([&](BindingAttr binding) {
        return writeFields(writer, BindingCode, binding.getIndex(),
                           binding.getAccess(), binding.getCoherent());
      })
      .Case([&](MessageAttr message) {
        return writeFields(writer, MessageCode, message.getText(),
                           message.getTypes(), message.getLocation(),
                           message.getIsAssertion());
      })
      .Default(failure());
}

Attribute
VyreBytecodeInterface::readAttribute(DialectBytecodeReader &reader) const {
  FieldReader fields(reader);
  uint64_t code = 0;
  if (!fields.read(code))
    return nullptr;
  switch (code) {
  case AbiCode: {
    ArrayAttr names;
    FunctionType signature;
    DenseI32ArrayAttr size;
    bool isFull = false;
    uint32_t sharedBytes = 0, widenedBy = 0;
    Loops loops{};
    if (!fields.read(names, signature, size, isFull, sharedBytes, loops,
                     widenedBy))
      return nullptr;
    return fields.build<KernelAbiAttr>(names, signature, size, isFull,
                                       sharedBytes, loops, widenedBy);
  }
  case BindingCode: {
    uint32_t index = 0;
    Access access{};
    bool isCoherent = false;
    return fields.read(index, access, isCoherent)
               ? BindingAttr::get(getContext(), index, access, isCoherent)
               : nullptr;
  }
  case MessageCode: {
    StringAttr text, location;
    ArrayAttr types;
    bool isAssertion = false;
    return fields.read(text, types, location, isAssertion)
               ? fields.build<MessageAttr>(text, types, location, isAssertion)
               : nullptr;
  }
  }
  reader.emitError("vyre has no attribute with the code ") << code;
  return nullptr;
}

void vyre::addBytecodeInterface(VyreDialect &dialect) {
  dialect.addInterfaces<VyreBytecodeInterface>();
}

uint64_t vyre::getBytecodeVersion(DialectBytecodeReader &reader) {
  FailureOr<const DialectVersion *> stored =
      reader.getDialectVersion<VyreDialect>();
  return succeeded(stored) ? static_cast<const Version *>(*stored)->number
                           : version;
}
