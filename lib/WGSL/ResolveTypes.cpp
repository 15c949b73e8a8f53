//===- ResolveTypes.cpp - Types from their names --------------------------===//

#include "Limits.h"
#include "Resolver.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace vyre::wgsl {

//===----------------------------------------------------------------------===//
// Predeclared names
//===----------------------------------------------------------------------===//

static llvm::StringMap<TypeGenerator> listPredeclaredTypes() {
  llvm::StringMap<TypeGenerator> names = {{"array", {Type::Array}},
                                          {"atomic", {Type::Atomic}},
                                          {"ptr", {Type::Pointer}}};
  for (Type::Kind kind : {Type::Bool, Type::I32, Type::U32, Type::I64,
                          Type::U64, Type::F16, Type::F32, Type::F64})
    names[Type{kind}.getName()] = {.kind = kind, .scalar = kind};
  const std::pair<StringRef, std::optional<Type::Kind>> suffixes[] = {
      {"", std::nullopt},
      {"f", Type::F32},
      {"h", Type::F16},
      {"i", Type::I32},
      {"u", Type::U32}};
  for (auto [suffix, scalar] : suffixes) {
    for (uint32_t count : {2, 3, 4}) {
      names[llvm::formatv("vec{0}{1}", count, suffix).str()] = {
          Type::Vector, count, 0, scalar};
      for (uint32_t rows : {2, 3, 4})
        if (suffix != "i" && suffix != "u")
          names[llvm::formatv("mat{0}x{1}{2}", count, rows, suffix).str()] = {
              Type::Matrix, count, rows, scalar};
    }
  }
  return names;
}

static const llvm::StringMap<TypeGenerator> &getPredeclaredTypes() {
  static const llvm::StringMap<TypeGenerator> names = listPredeclaredTypes();
  return names;
}

const TypeGenerator *findPredeclaredType(StringRef name) {
  auto found = getPredeclaredTypes().find(name);
  return found == getPredeclaredTypes().end() ? nullptr : &found->second;
}

std::vector<StringRef> getPredeclaredTypeNames() {
  auto names = getPredeclaredTypes().keys();
  return {names.begin(), names.end()};
}

bool isForGraphics(StringRef name) {
  return llvm::any_of(
             std::array{"texture_", "textureAtomic", "textureDimensions",
                        "textureGather", "textureLoad", "textureNum",
                        "textureSample", "textureStore", "dpdx", "dpdy",
                        "fwidth"},
             [&](StringRef start) { return name.starts_with(start); }) ||
         llvm::is_contained({"sampler", "sampler_comparison", "binding_array"},
                            name);
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

const Type *Resolver::checkType(const Type *type, Position at) {
  if (type->depth > maxTypeDepth)
    return error(at, "types may nest at most " + Twine(maxTypeDepth) + " deep");
  if (type->size > maxTypeBytes)
    return error(at, type->quote() + " takes " + Twine(type->size) +
                         " bytes; the limit is " + Twine(maxTypeBytes));
  if (type->getScalar()->kind == Type::F16 && !hasF16)
    return error(at, "f16 needs 'enable f16;' at the start of the shader");
  return type;
}

const Type *Resolver::makeArray(const Type *element, uint64_t count,
                                Position at) {
  if (!element->isStorable() || element->hasRuntimeArray)
    return error(at, "an array cannot hold " + element->quote());
  return checkType(types.get(Type::Array, element, count), at);
}

const Type *Resolver::resolveArray(const syntax::Expression &name) {
  ArrayRef<syntax::Expression> arguments = name.templateArguments;
  const Type *element = resolveType(arguments[0]);
  if (!element || arguments.size() == 1)
    return element ? makeArray(element, 0, name.token.at) : nullptr;
  const Expression *count = requireStage(resolveValue(arguments[1]),
                                         Stage::Override, "an array's length");
  if (!count)
    return nullptr;
  int64_t number = count->value->integer;
  if (number < 1 || number > UINT32_MAX || count->type->isBool())
    return errorAt(count->stage, count->at,
                   "an array's length is a positive 32-bit integer");
  return makeArray(element, number, name.token.at);
}

/// A pointer, or the reference that is a variable's type. This checks that the
/// address space can hold `element`.
const Type *Resolver::resolveView(Type::Kind kind, const Type *element,
                                  const syntax::Expression &space,
                                  const syntax::Expression *access,
                                  Position at) {
  using enum AddressSpace;
  StringRef name = space.token.text;
  auto found = llvm::StringSwitch<std::optional<AddressSpace>>(name)
                   .Case("function", Function)
                   .Case("private", Private)
                   .Case("workgroup", Workgroup)
                   .Cases({"uniform", "immediate", "push_constant"}, Uniform)
                   .Case("storage", Storage)
                   .Default(std::nullopt);
  if (space.kind != syntax::Expression::Name ||
      !space.templateArguments.empty())
    return error(space.token.at, "expected an address space");
  if (!found)
    return error(space.token.at,
                 "'" + name + "' is not an address space" +
                     suggest(name, {"function", "private", "workgroup",
                                    "uniform", "storage"}));
  AddressSpace where = *found;
  if (access && where != Storage)
    return error(access->token.at, "only 'storage' takes an access mode");
  if (access && !access->token.is("read") && !access->token.is("read_write"))
    return error(access->token.at, "the access mode is 'read' or 'read_write'");
  bool isWritable = access ? access->token.is("read_write") : where < Uniform;

  StringRef objection =
      !element->isStorable() ? "only a 'let' or a parameter can be a pointer"
      : element->hasRuntimeArray && where != Storage
          ? "only 'storage' can hold a run-time array"
      : element->hasAtomic && (where < Workgroup || !isWritable)
          ? "only 'workgroup' and 'storage, read_write' can hold an atomic"
      : element->scalars & setOf(Type::Bool) && where >= Uniform
          ? "a buffer cannot hold a bool"
          : "";
  if (!objection.empty())
    return error(at, "'" + name + "' cannot hold " + element->quote() + ": " +
                         objection);
  // An atomic must be one cell, of its own type but for the sign.
  if (element->atomics & setOf(Type::I64, Type::U64) &&
      element->scalars & ~setOf(Type::I64, Type::U64))
    return diagnostics.refuse(
        at, "vyre needs a variable with a 64-bit atomic to hold only 64-bit "
            "integers; give the atomic a variable of its own");
  if (element->atomics & setOf(Type::F32) &&
      element->scalars != setOf(Type::F32))
    return diagnostics.refuse(
        at, "vyre needs a variable with an atomic<f32> to hold only f32; give "
            "the atomic a variable of its own");
  if (element->atomics && element->scalars & setOf(Type::F16))
    return diagnostics.refuse(at,
                              "vyre needs a variable with an atomic to hold no "
                              "f16; give the atomic a variable of its own");
  return types.getView(kind, element, where, isWritable);
}

const Type *Resolver::generateType(const TypeGenerator &generator,
                                   const syntax::Expression &name) {
  ArrayRef<syntax::Expression> arguments = name.templateArguments;
  Position at = name.token.at;
  Type::Kind kind = generator.kind;
  size_t least = generator.scalar ? 0 : kind == Type::Pointer ? 2 : 1;
  size_t most = least + (kind == Type::Pointer || kind == Type::Array);
  if (arguments.size() < least || arguments.size() > most)
    return error(at,
                 "'" + name.token.text + "' takes " +
                     (!most                   ? "no template list"
                      : kind == Type::Pointer ? "an address space and a type"
                      : kind == Type::Array
                          ? "a type and perhaps a length, as in <u32, 4>"
                          : "a type, as in <u32>"));
  if (kind == Type::Array)
    return resolveArray(name);
  if (kind == generator.scalar)
    return checkType(types.get(kind), at);
  const Type *element = generator.scalar ? types.get(*generator.scalar)
                                         : resolveType(arguments[least - 1]);
  if (!element)
    return nullptr;
  if (kind == Type::Pointer)
    return resolveView(kind, element, arguments[0],
                       arguments.size() > 2 ? &arguments[2] : nullptr, at);
  if (!element->isScalar() || (kind == Type::Matrix && !element->isFloat()) ||
      (kind == Type::Atomic && !element->isInteger() &&
       element->kind != Type::F32))
    return error(at,
                 "'" + name.token.text + "' cannot hold " + element->quote());
  return checkType(types.get(kind, types.getVector(element, generator.rows),
                             generator.count),
                   at);
}

const Type *Resolver::resolveType(const syntax::Expression &name) {
  const Token &token = name.token;
  llvm::SaveAndRestore nested(dependencyDepth, dependencyDepth + 1);
  if (dependencyDepth > maxDependencyDepth)
    return error(token.at, "declarations depend on later ones too deeply");
  if (name.kind != syntax::Expression::Name)
    return error(token.at, "expected a type, but found '" + token.text + "'");
  Global *global = globalsByName.lookup(token.text);
  bool isLocal = findLocal(token.text);
  if (!isLocal && !global) {
    const TypeGenerator *generator = findPredeclaredType(token.text);
    if (!generator)
      return reportUnknown(token, "type");
    return generateType(*generator, name);
  }
  if (!isLocal && !require(*global, token.at))
    return nullptr;
  if (isLocal || !global->type)
    return error(token.at, "'" + token.text + "' is not a type here");
  if (!name.templateArguments.empty())
    return error(token.at, "'" + token.text + "' takes no template list");
  return global->type;
}

const Type *Resolver::resolveStruct(const syntax::Struct &declaration) {
  std::vector<Member> members;
  llvm::StringSet<> names;
  uint64_t end = 0, structAlignment = 1;
  for (const syntax::Variable &field : declaration.members) {
    Position at = field.name.at;
    const Type *type = resolveType(*field.type);
    std::optional<uint32_t> alignment, size;
    if (!type ||
        !checkAttributes(field.attributes,
                         {"align", "size", "builtin", "location", "interpolate",
                          "invariant", "blend_src"},
                         "a member") ||
        !resolveNumber(field.attributes, "align", alignment) ||
        !resolveNumber(field.attributes, "size", size))
      return nullptr;
    if (!names.insert(field.name.text).second)
      return error(at, "two members are named '" + field.name.text + "'");
    if (!type->isStorable())
      return error(at, "a struct cannot hold " + type->quote());
    if (type->hasRuntimeArray &&
        (type->kind != Type::Array || &field != &declaration.members.back()))
      return error(at, "a run-time array can only be the last member of a "
                       "struct that no other type holds");
    if (alignment &&
        (!llvm::isPowerOf2_32(*alignment) || *alignment < type->alignment))
      return error(at, "@align must be a power of two of at least " +
                           Twine(type->alignment) + " for " + type->quote());
    if (size && (*size < type->size || type->hasRuntimeArray))
      return error(at, type->hasRuntimeArray ? "a run-time array takes no @size"
                                             : "@size must be at least " +
                                                   std::to_string(type->size) +
                                                   " for " + type->quote());

    uint64_t boundary = alignment.value_or(type->alignment);
    members.push_back({field.name.text, type, llvm::alignTo(end, boundary),
                       resolveBuiltinValue(field)});
    end = members.back().offset + size.value_or(type->size);
    structAlignment = std::max(structAlignment, boundary);
  }
  return checkType(types.addStruct(declaration.name.text, std::move(members),
                                   llvm::alignTo(end, structAlignment),
                                   structAlignment),
                   declaration.name.at);
}

} // namespace vyre::wgsl
