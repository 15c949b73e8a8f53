//===- Storage.cpp - WGSL's types as vyre's -------------------------------===//

#include "Storage.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Limits.h"

#include "Format.h"

namespace vyre::wgsl {

static SmallVector<mlir::StringAttr> getFieldNames(const Type *type,
                                                   mlir::Builder &builder) {
  return llvm::map_to_vector(type->members, [&](const Member &member) {
    return builder.getStringAttr(member.name);
  });
}

mlir::Type Storage::getValueType(const Type *type) {
  if (type->isScalar() && type->isFloat())
    return type->size == 2   ? builder.getF16Type()
           : type->size == 4 ? builder.getF32Type()
                             : builder.getF64Type();
  if (type->isScalar())
    return builder.getIntegerType(type->isBool() ? 1 : type->getWidth());
  if (type->kind == Type::Atomic)
    return getValueType(type->element);
  if (mlir::Type known = valueTypes.lookup(type))
    return known;
  mlir::Type result;
  if (type->kind == Type::Vector)
    result = mlir::VectorType::get(type->count, getValueType(type->element));
  else if (type->kind != Type::Struct)
    result = StructType::getList(type->count, getValueType(type->element));
  else
    result = StructType::get(
        builder.getContext(), getFieldNames(type, builder),
        llvm::map_to_vector(type->members, [&](const Member &member) {
          return getValueType(member.type);
        }));
  return valueTypes[type] = result;
}

//===----------------------------------------------------------------------===//
// Cells
//===----------------------------------------------------------------------===//

const Storage::Leaves &Storage::getLeaves(const Type *type) {
  auto [entry, isNew] = leaves.try_emplace(type);
  Leaves &found = entry->second;
  if (!isNew)
    return found;
  if (type->isScalarOrVector())
    found.insert(type);
  else if (type->element)
    found = getLeaves(type->element);
  for (const Member &member : type->members)
    found.insert_range(getLeaves(member.type));
  return found;
}

mlir::Type Storage::getCell(const Type *type, AddressSpace space) {
  const Leaves &parts = getLeaves(type);
  const Type *first = parts.front();
  // What follows a `vec3` may lie in its fourth lane.
  if (parts.size() == 1 && !first->isBool() && first->count != 3 &&
      !shader.partlyWritten.contains({first, space}))
    return getValueType(first);
  mlir::Type scalar = getValueType(first->getScalar());
  bool isAlike = llvm::all_of(parts, [&](const Type *part) {
    return !part->isBool() && getValueType(part->getScalar()) == scalar;
  });
  return isAlike ? scalar
                 : builder.getIntegerType(
                       type->scalars & setOf(Type::F16) ? 16 : 32);
}

ArrayType Storage::getArrayType(const Type *type, AddressSpace space) {
  mlir::Type cell = getCell(type, space);
  return ArrayType::get(
      builder.getContext(), llvm::divideCeil(type->size, getLayout(cell).size),
      cell,
      space == AddressSpace::Workgroup ? Space::Workgroup : Space::Private);
}

BufferType Storage::getBufferType(const Variable &buffer) {
  const Type *view = buffer.type;
  // WebGPU allows larger uniform buffers than vyre does.
  bool isUniform = view->space == AddressSpace::Uniform &&
                   view->element->size <= format::maxUniformBytes;
  return BufferType::get(getCell(view->element, view->space),
                         view->isWritable ? Access::ReadWrite
                         : isUniform      ? Access::Uniform
                                          : Access::Read);
}

//===----------------------------------------------------------------------===//
// What a caller sees
//===----------------------------------------------------------------------===//

mlir::Type Storage::getRecord(const Type *type) {
  if (type->kind == Type::Array)
    return StructType::getList(type->count, getRecord(type->element));
  if (type->kind != Type::Struct)
    return getValueType(type);
  SmallVector<mlir::Type> fields;
  SmallVector<uint32_t> offsets;
  for (const Member &member : type->members) {
    fields.push_back(getRecord(member.type));
    offsets.push_back(member.offset);
  }
  return StructType::getWithLayout(getFieldNames(type, builder), fields,
                                   offsets, type->size);
}

/// What a buffer of this type is a list of, or null if no struct can say it.
static const Type *findElement(const Type *type) {
  auto isWrapper = [](const Type *outer) {
    const Type *inner = outer->count == 1 ? outer->getPart(0) : outer;
    return outer->kind == Type::Struct && inner->kind == Type::Array &&
           (inner->hasRuntimeArray || inner->size == outer->size);
  };
  if (isWrapper(type))
    type = type->getPart(0);
  if (type->kind == Type::Array)
    type = type->element;
  if (type->size <= maxStructBytes && !type->hasRuntimeArray)
    return type;
  return type->kind == Type::Array || isWrapper(type) ? findElement(type)
                                                      : nullptr;
}

static void listSigns(const Type *type, SmallVector<bool> &signs) {
  if (!type->isComposite())
    signs.push_back(type->isSignedInteger());
  for (uint32_t position = 0; position < type->count; ++position)
    listSigns(type->getPart(position), signs);
}

mlir::DictionaryAttr Storage::describe(const Variable &buffer) {
  mlir::NamedAttrList attributes;
  if (buffer.binding)
    attributes.append(VyreDialect::sourceBindingAttrName,
                      builder.getDenseI64ArrayAttr(
                          {buffer.binding->first, buffer.binding->second}));
  const Type *stored = buffer.type->element;
  SmallVector<bool> signs = {
      llvm::all_of(getLeaves(stored),
                   [](const Type *leaf) { return leaf->isSignedInteger(); })};
  if (const Type *element = findElement(stored)) {
    signs.clear();
    listSigns(element, signs);
    if (mlir::Type record = getRecord(element);
        record != getBufferType(buffer).getElementType())
      attributes.append(VyreDialect::recordAttrName,
                        mlir::TypeAttr::get(record));
  }
  if (llvm::is_contained(signs, true))
    attributes.append(VyreDialect::signedAttrName,
                      llvm::all_equal(signs)
                          ? mlir::Attribute(builder.getUnitAttr())
                          : builder.getDenseBoolArrayAttr(signs));
  return attributes.getDictionary(builder.getContext());
}

} // namespace vyre::wgsl
