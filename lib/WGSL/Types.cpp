//===- Types.cpp - WGSL's types and their layout --------------------------===//

#include "Types.h"

#include "llvm/Support/FormatVariadic.h"

namespace vyre::wgsl {

namespace {
struct ScalarRow {
  llvm::StringLiteral name;
  unsigned size;
};
} // namespace

/// In the order of the kinds.
static constexpr ScalarRow scalarRows[] = {
    {"abstract-int", 8},   {"i32", 4}, {"u32", 4}, {"i64", 8}, {"u64", 8},
    {"abstract-float", 8}, {"f32", 4}, {"f16", 2}, {"f64", 8}, {"bool", 4}};

StringRef getName(AddressSpace space) {
  constexpr llvm::StringLiteral names[] = {"function", "private", "workgroup",
                                           "uniform", "storage"};
  return names[unsigned(space)];
}

std::string Type::getName() const {
  switch (kind) {
  case Vector:
    return llvm::formatv("vec{0}<{1}>", count, element->getName());
  case Matrix:
    return llvm::formatv("mat{0}x{1}<{2}>", count, element->count,
                         getScalar()->getName());
  case Array:
    return "array<" + element->getName() +
           (count ? ", " + std::to_string(count) + ">" : ">");
  case Struct:
    return name.str();
  case Atomic:
    return "atomic<" + element->getName() + ">";
  case Pointer:
  case Reference:
    return llvm::formatv(
        "{0}<{1}, {2}{3}>", kind == Pointer ? "ptr" : "ref",
        wgsl::getName(space), element->getName(),
        space == AddressSpace::Storage && isWritable ? ", read_write" : "");
  case Void:
    return "no value";
  default:
    return scalarRows[kind].name.str();
  }
}

static void inheritTraits(Type &whole, const Type &part) {
  whole.depth = std::max(whole.depth, part.depth + 1);
  whole.isAbstract |= part.isAbstract;
  whole.scalars |= part.scalars;
  whole.atomics |= part.atomics;
  whole.hasAtomic |= part.hasAtomic;
  whole.hasArray |= part.hasArray;
  whole.hasRuntimeArray |= part.hasRuntimeArray;
}

static void layOut(Type &type) {
  if (type.isScalar()) {
    type.size = type.alignment = scalarRows[type.kind].size;
    type.isAbstract =
        type.kind == Type::AbstractInt || type.kind == Type::AbstractFloat;
    type.scalars = setOf(type.kind);
    return;
  }
  if (!type.isStorable())
    return;
  inheritTraits(type, *type.element);
  type.hasAtomic |= type.kind == Type::Atomic;
  if (type.kind == Type::Atomic)
    type.atomics = type.scalars;
  type.hasArray |= type.kind == Type::Array;
  type.hasRuntimeArray |= type.kind == Type::Array && !type.count;
  type.size = std::max(type.count, 1u) * type.getStride();
  type.alignment = type.kind == Type::Vector ? llvm::PowerOf2Ceil(type.size)
                                             : type.element->alignment;
}

const Type *Types::intern(Type type) {
  auto [entry, isNew] = unnamed.try_emplace(
      {type.kind, type.element, type.count, type.space, type.isWritable},
      std::move(type));
  if (isNew)
    layOut(entry->second);
  return &entry->second;
}

const Type *Types::get(Type::Kind kind, const Type *element, uint32_t count) {
  return intern({kind, element, count});
}

const Type *Types::getView(Type::Kind kind, const Type *element,
                           AddressSpace space, bool isWritable) {
  return intern({kind, element, 0, space, isWritable});
}

const Type *Types::addStruct(StringRef name, std::vector<Member> members,
                             uint64_t size, uint64_t alignment) {
  Type &type = structs.emplace_back(Type{.kind = Type::Struct,
                                         .name = name,
                                         .members = std::move(members),
                                         .size = size,
                                         .alignment = alignment});
  for (const Member &member : type.members) {
    inheritTraits(type, *member.type);
    type.memberPositions[member.name] = type.count++;
  }
  return &type;
}

const Type *Types::getResultStruct(StringRef name, Member first,
                                   Member second) {
  const Type *&type = results[{first.type, second.type}];
  if (type)
    return type;
  second.offset = llvm::alignTo(first.type->size, second.type->alignment);
  uint64_t alignment = std::max(first.type->alignment, second.type->alignment);
  return type = addStruct(
             name, {first, second},
             llvm::alignTo(second.offset + second.type->size, alignment),
             alignment);
}

const Type *Types::withScalar(const Type *type, const Type *scalar) {
  return type->element
             ? get(type->kind, withScalar(type->element, scalar), type->count)
             : scalar;
}

const Type *Types::concretize(const Type *type) {
  if (!type->isAbstract)
    return type;
  if (type->isScalar())
    return get(type->isInteger() ? Type::I32 : Type::F32);
  if (type->kind != Type::Struct)
    return get(type->kind, concretize(type->element), type->count);
  // Only a built-in function's result can be an abstract struct.
  return getResultStruct(type->name,
                         {type->members[0].name, concretize(type->getPart(0))},
                         {type->members[1].name, concretize(type->getPart(1))});
}

bool isConvertible(const Type *from, const Type *to) {
  if (from == to || !from->isAbstract)
    return from == to;
  if (from->isScalar())
    return to->isScalar() && !to->isBool() &&
           (from->isInteger() || to->isFloat());
  return from->kind == to->kind && from->count == to->count &&
         from->name == to->name &&
         isConvertible(from->getPart(0), to->getPart(0));
}

const Type *findCommonType(const Type *first, const Type *second) {
  return isConvertible(first, second)   ? second
         : isConvertible(second, first) ? first
                                        : nullptr;
}

} // namespace vyre::wgsl
