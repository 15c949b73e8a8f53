//===- Builtins.cpp - WGSL's functions and their overloads ----------------===//
//
// A signature has one scalar, S, and at most one length of vector, N.
//
//   S     S                         b, u  bool, u32
//   V     vecN<S>                   n     i32 or u32
//   T     S or vecN<S>              B, E  bool, or i32, in the shape of T
//   2..4  vec2<S> to vec4<S>        A     a pointer to atomic<S>
//   M, Q  a matrix of S; a square   R     a pointer to a run-time array
//   X     the transpose of M        W, w  a workgroup pointer; its value
//   F, D, C  the structs of frexp, modf and atomicCompareExchangeWeak
//
//===----------------------------------------------------------------------===//

#include "Builtins.h"
#include "Formulas.h"

#include "llvm/ADT/StringExtras.h"

namespace vyre::wgsl {

//===----------------------------------------------------------------------===//
// The table
//===----------------------------------------------------------------------===//

ArrayRef<Builtin> getBuiltins() {
  constexpr unsigned boolean = setOf(Type::Bool), i32 = setOf(Type::I32),
                     u32 = setOf(Type::U32), f32 = setOf(Type::F32);
  constexpr unsigned integers = i32 | u32 | setOf(Type::I64, Type::U64);
  constexpr unsigned floats =
      setOf(Type::AbstractFloat, Type::F32, Type::F16, Type::F64);
  constexpr unsigned numbers = integers | floats | setOf(Type::AbstractInt);
  constexpr unsigned signedNumbers = numbers & ~setOf(Type::U32, Type::U64);
  namespace f = formulas;
  using P = Primitive;
  using I = Intrinsic;
  static constexpr Builtin table[] = {
      {"abs", "T:T", numbers, applyPrimitive<P::Abs>},
      {"acos", "T:T", floats, applyPrimitive<P::Acos>},
      {"acosh", "T:T", floats, applyPrimitive<P::Acosh>},
      {"all", "T:S", boolean, f::reduce<P::And>},
      {"any", "T:S", boolean, f::reduce<P::Or>},
      {"arrayLength", "R:u", u32, nullptr, I::ArrayLength},
      {"asin", "T:T", floats, applyPrimitive<P::Asin>},
      {"asinh", "T:T", floats, applyPrimitive<P::Asinh>},
      {"atan", "T:T", floats, applyPrimitive<P::Atan>},
      {"atan2", "TT:T", floats, f::atan2},
      {"atanh", "T:T", floats, applyPrimitive<P::Atanh>},
      {"atomicAdd", "AS:S", integers | f32, nullptr, I::AtomicAdd},
      {"atomicAnd", "AS:S", integers, nullptr, I::AtomicAnd},
      {"atomicCompareExchangeWeak", "ASS:C", integers, nullptr,
       I::AtomicCompareExchange},
      {"atomicExchange", "AS:S", integers | f32, nullptr, I::AtomicExchange},
      {"atomicLoad", "A:S", integers | f32, nullptr, I::AtomicLoad},
      {"atomicMax", "AS:S", integers, nullptr, I::AtomicMax},
      {"atomicMin", "AS:S", integers, nullptr, I::AtomicMin},
      {"atomicOr", "AS:S", integers, nullptr, I::AtomicOr},
      {"atomicStore", "AS:", integers | f32, nullptr, I::AtomicStore},
      {"atomicSub", "AS:S", integers | f32, nullptr, I::AtomicSub},
      {"atomicXor", "AS:S", integers, nullptr, I::AtomicXor},
      {"ceil", "T:T", floats, applyPrimitive<P::Ceil>},
      {"clamp", "TTT:T", numbers, f::clamp},
      {"cos", "T:T", floats, applyPrimitive<P::Cos>},
      {"cosh", "T:T", floats, applyPrimitive<P::Cosh>},
      {"countLeadingZeros", "T:T", integers, applyPrimitive<P::LeadingZeros>},
      {"countOneBits", "T:T", integers, applyPrimitive<P::OneBits>},
      {"countTrailingZeros", "T:T", integers, applyPrimitive<P::TrailingZeros>},
      {"cross", "33:3", floats, f::cross},
      {"degrees", "T:T", floats, f::degrees},
      {"determinant", "Q:S", floats, f::determinant},
      {"distance", "TT:S", floats, f::distance},
      {"dot", "VV:S", numbers, f::dot},
      {"dot4I8Packed", "uu:S", i32, f::dotPacked},
      {"dot4U8Packed", "uu:S", u32, f::dotPacked},
      {"exp", "T:T", floats, applyPrimitive<P::Exp>},
      {"exp2", "T:T", floats, applyPrimitive<P::Exp2>},
      {"extractBits", "Tuu:T", integers, f::extractBits},
      {"faceForward", "VVV:V", floats, f::faceForward},
      {"firstLeadingBit", "T:T", integers, f::firstLeadingBit},
      {"firstTrailingBit", "T:T", integers, f::firstTrailingBit},
      {"floor", "T:T", floats, applyPrimitive<P::Floor>},
      {"fma", "TTT:T", floats, applyPrimitive<P::Fma>},
      {"fract", "T:T", floats, f::fract},
      {"frexp", "T:F", floats, f::frexp},
      {"insertBits", "TTuu:T", integers, f::insertBits},
      {"inverseSqrt", "T:T", floats, applyPrimitive<P::InverseSqrt>},
      {"ldexp", "TE:T", floats, f::ldexp},
      {"length", "T:S", floats, f::length},
      {"log", "T:T", floats, applyPrimitive<P::Log>},
      {"log2", "T:T", floats, applyPrimitive<P::Log2>},
      {"max", "TT:T", numbers, applyPrimitive<P::Max>},
      {"min", "TT:T", numbers, applyPrimitive<P::Min>},
      {"mix", "TTT:T", floats, f::mix},
      {"mix", "VVS:V", floats, f::mix},
      {"modf", "T:D", floats, f::modf},
      {"normalize", "V:V", floats, f::normalize},
      {"pack2x16float", "2:u", f32, f::packHalves},
      {"pack2x16snorm", "2:u", f32, f::packSignedNorm},
      {"pack2x16unorm", "2:u", f32, f::packUnsignedNorm},
      {"pack4x8snorm", "4:u", f32, f::packSignedNorm},
      {"pack4x8unorm", "4:u", f32, f::packUnsignedNorm},
      {"pack4xI8", "4:u", i32, f::packIntegers},
      {"pack4xI8Clamp", "4:u", i32, f::packClamped},
      {"pack4xU8", "4:u", u32, f::packIntegers},
      {"pack4xU8Clamp", "4:u", u32, f::packClamped},
      {"pow", "TT:T", floats, applyPrimitive<P::Pow>},
      {"quadBroadcast", "Tn:T", numbers, nullptr, I::QuadBroadcast},
      {"quadSwapDiagonal", "T:T", numbers, nullptr, I::QuadSwapDiagonal},
      {"quadSwapX", "T:T", numbers, nullptr, I::QuadSwapX},
      {"quadSwapY", "T:T", numbers, nullptr, I::QuadSwapY},
      {"quantizeToF16", "T:T", f32, f::quantizeToF16},
      {"radians", "T:T", floats, f::radians},
      {"reflect", "VV:V", floats, f::reflect},
      {"refract", "VVS:V", floats, f::refract},
      {"reverseBits", "T:T", integers, f::reverseBits},
      {"round", "T:T", floats, applyPrimitive<P::Round>},
      {"saturate", "T:T", floats, f::saturate},
      {"select", "TTb:T", numbers | boolean, f::select},
      {"select", "VVB:V", numbers | boolean, f::select},
      {"sign", "T:T", signedNumbers, f::sign},
      {"sin", "T:T", floats, applyPrimitive<P::Sin>},
      {"sinh", "T:T", floats, applyPrimitive<P::Sinh>},
      {"smoothstep", "TTT:T", floats, f::smoothstep},
      {"sqrt", "T:T", floats, applyPrimitive<P::Sqrt>},
      {"step", "TT:T", floats, f::step},
      {"storageBarrier", ":", u32, nullptr, I::StorageBarrier},
      {"subgroupAdd", "T:T", numbers, nullptr, I::Reduce, P::Add},
      {"subgroupAll", "S:S", boolean, nullptr, I::All},
      {"subgroupAnd", "T:T", integers, nullptr, I::Reduce, P::And},
      {"subgroupAny", "S:S", boolean, nullptr, I::Any},
      {"subgroupBallot", "b:4", u32, nullptr, I::Ballot},
      {"subgroupBallot", ":4", u32, nullptr, I::Ballot},
      {"subgroupBarrier", ":", u32, nullptr, I::Barrier},
      {"subgroupBroadcast", "Tn:T", numbers, nullptr, I::Shuffle},
      {"subgroupBroadcastFirst", "T:T", numbers, nullptr, I::BroadcastFirst},
      {"subgroupElect", ":S", boolean, nullptr, I::Elect},
      {"subgroupExclusiveAdd", "T:T", numbers, nullptr, I::ExclusiveScan,
       P::Add},
      {"subgroupExclusiveMul", "T:T", numbers, nullptr, I::ExclusiveScan,
       P::Multiply},
      {"subgroupInclusiveAdd", "T:T", numbers, nullptr, I::InclusiveScan,
       P::Add},
      {"subgroupInclusiveMul", "T:T", numbers, nullptr, I::InclusiveScan,
       P::Multiply},
      {"subgroupMax", "T:T", numbers, nullptr, I::Reduce, P::Max},
      {"subgroupMin", "T:T", numbers, nullptr, I::Reduce, P::Min},
      {"subgroupMul", "T:T", numbers, nullptr, I::Reduce, P::Multiply},
      {"subgroupOr", "T:T", integers, nullptr, I::Reduce, P::Or},
      {"subgroupShuffle", "Tn:T", numbers, nullptr, I::Shuffle},
      {"subgroupShuffleDown", "Tu:T", numbers, nullptr, I::ShuffleDown},
      {"subgroupShuffleUp", "Tu:T", numbers, nullptr, I::ShuffleUp},
      {"subgroupShuffleXor", "Tu:T", numbers, nullptr, I::ShuffleXor},
      {"subgroupXor", "T:T", integers, nullptr, I::Reduce, P::Xor},
      {"tan", "T:T", floats, applyPrimitive<P::Tan>},
      {"tanh", "T:T", floats, applyPrimitive<P::Tanh>},
      {"textureBarrier", ":", u32, nullptr, I::WorkgroupBarrier},
      {"transpose", "M:X", floats, f::transpose},
      {"trunc", "T:T", floats, applyPrimitive<P::Trunc>},
      {"unpack2x16float", "u:2", f32, f::unpackHalves},
      {"unpack2x16snorm", "u:2", f32, f::unpackSignedNorm},
      {"unpack2x16unorm", "u:2", f32, f::unpackUnsignedNorm},
      {"unpack4x8snorm", "u:4", f32, f::unpackSignedNorm},
      {"unpack4x8unorm", "u:4", f32, f::unpackUnsignedNorm},
      {"unpack4xI8", "u:4", i32, f::unpackIntegers},
      {"unpack4xU8", "u:4", u32, f::unpackIntegers},
      {"workgroupBarrier", ":", u32, nullptr, I::WorkgroupBarrier},
      {"workgroupUniformLoad", "W:w", u32, nullptr, I::UniformLoad},
  };
  return table;
}

bool isBuiltin(StringRef name) {
  return name == "bitcast" ||
         llvm::any_of(getBuiltins(), [&](const Builtin &builtin) {
           return builtin.name == name;
         });
}

//===----------------------------------------------------------------------===//
// Matching a call
//===----------------------------------------------------------------------===//

namespace {
/// What a call's arguments make of a signature's letters.
struct Substitution {
  const Type *getType(char letter, const Type *argument) const;

  Types &types;
  const Type *scalar;
  /// The first argument's type.
  const Type *first;
};
} // namespace

/// Null if `argument` cannot stand for the letter.
const Type *Substitution::getType(char letter, const Type *argument) const {
  uint32_t lanes = first->kind == Type::Vector ? first->count : 0;
  const Type *shaped = types.getVector(scalar, lanes);
  const Type *exponent = types.withScalar(
      shaped, scalar->isAbstract ? Type::AbstractInt : Type::I32);
  const Type *pointee = first->kind == Type::Pointer ? first->element : nullptr;
  bool isMatrix = first->kind == Type::Matrix;
  switch (letter) {
  case 'S':
    return scalar;
  case 'T':
    return shaped;
  case 'V':
    return lanes ? shaped : nullptr;
  case 'Q':
    isMatrix = isMatrix && first->count == first->element->count;
    [[fallthrough]];
  case 'M':
    return isMatrix ? types.withScalar(first, scalar) : nullptr;
  case 'X':
    return types.get(Type::Matrix, types.getVector(scalar, first->count),
                     first->element->count);
  case 'b':
    return types.get(Type::Bool);
  case 'u':
    return types.get(Type::U32);
  case 'n':
    return types.get(argument->kind == Type::I32 ? Type::I32 : Type::U32);
  case 'B':
    return types.withScalar(shaped, Type::Bool);
  case 'E':
    return argument->isAbstract ? exponent : types.concretize(exponent);
  case 'A':
    return pointee && pointee->kind == Type::Atomic ? first : nullptr;
  case 'R':
    return pointee && pointee->kind == Type::Array && !pointee->count ? first
                                                                      : nullptr;
  case 'W':
    return pointee && first->space == AddressSpace::Workgroup &&
                   (pointee->isConstructible() || pointee->kind == Type::Atomic)
               ? first
               : nullptr;
  case 'w':
    return pointee->kind == Type::Atomic ? pointee->element : pointee;
  case 'F':
    return types.getResultStruct("__frexp_result", {"fract", shaped},
                                 {"exp", exponent});
  case 'D':
    return types.getResultStruct("__modf_result", {"fract", shaped},
                                 {"whole", shaped});
  case 'C':
    return types.getResultStruct("__atomic_compare_exchange_result",
                                 {"old_value", scalar},
                                 {"exchanged", types.get(Type::Bool)});
  default:
    return types.getVector(scalar, letter - '0');
  }
}

static bool usesScalar(char letter) {
  return StringRef("STVMQA234").contains(letter);
}

std::optional<Instance> instantiate(const Builtin &builtin,
                                    ArrayRef<const Type *> arguments,
                                    bool areConstant, Types &types) {
  auto [letters, result] = builtin.signature.split(':');
  if (letters.size() != arguments.size())
    return std::nullopt;
  for (unsigned kind = 0; kind <= Type::Bool; ++kind) {
    const Type *scalar = types.get(Type::Kind(kind));
    if (!(builtin.scalars >> kind & 1) ||
        (scalar->isAbstract && !(areConstant && builtin.formula)))
      continue;
    Substitution substitution{types, scalar,
                              arguments.empty() ? scalar : arguments.front()};
    Instance instance{{}, types.get(Type::Void)};
    for (auto [letter, argument] : llvm::zip_equal(letters, arguments)) {
      const Type *parameter = substitution.getType(letter, argument);
      if (!parameter || !isConvertible(argument, parameter) ||
          (usesScalar(letter) && parameter->getScalar() != scalar))
        break;
      instance.parameters.push_back(parameter);
    }
    if (instance.parameters.size() != arguments.size())
      continue;
    if (!result.empty())
      instance.result = substitution.getType(result.front(), nullptr);
    return instance;
  }
  return std::nullopt;
}

std::string describe(const Builtin &builtin) {
  static const std::map<char, StringRef> spellings = {
      {'S', "S"},
      {'T', "T"},
      {'V', "vecN<S>"},
      {'2', "vec2<S>"},
      {'3', "vec3<S>"},
      {'4', "vec4<S>"},
      {'M', "matCxR<S>"},
      {'Q', "matNxN<S>"},
      {'b', "bool"},
      {'u', "u32"},
      {'n', "i32 or u32"},
      {'B', "vecN<bool>"},
      {'E', "i32 or vecN<i32>"},
      {'A', "a pointer to atomic<S>"},
      {'R', "a pointer to a run-time array"},
      {'W', "ptr<workgroup, ...>"}};
  StringRef letters = builtin.signature.split(':').first;
  std::string text =
      (builtin.name + "(" +
       llvm::join(
           llvm::map_range(letters, [](char c) { return spellings.at(c); }),
           ", ") +
       ")")
          .str();
  if (llvm::none_of(letters, usesScalar))
    return text;
  SmallVector<std::string> scalars;
  for (unsigned kind = 0; kind <= Type::Bool; ++kind)
    if (builtin.scalars >> kind & 1 && kind != Type::AbstractInt &&
        kind != Type::AbstractFloat)
      scalars.push_back(Type{Type::Kind(kind)}.getName());
  return text + ", where " +
         (letters.contains('T') ? "T is S or vecN<S>, and " : "") + "S is " +
         (scalars.size() > 1 ? "one of " : "") + llvm::join(scalars, ", ");
}

} // namespace vyre::wgsl
