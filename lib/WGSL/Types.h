//===- Types.h - WGSL's types and their layout ------------------*- C++ -*-===//

#ifndef VYRE_LIB_WGSL_TYPES_H
#define VYRE_LIB_WGSL_TYPES_H

#include "Diagnostics.h"

#include "llvm/ADT/StringMap.h"

#include <deque>
#include <map>

namespace vyre::wgsl {

enum class AddressSpace { Function, Private, Workgroup, Uniform, Storage };

StringRef getName(AddressSpace space);

struct Type;

struct Member {
  StringRef name;
  const Type *type;
  uint64_t offset = 0;
  /// What `@builtin` names, if the struct is for an entry point.
  StringRef builtin = {};
};

/// Equal types are the same object.
struct Type {
  /// An abstract number takes the first of the scalars that a context allows.
  enum Kind {
    AbstractInt,
    I32,
    U32,
    I64,
    U64,
    AbstractFloat,
    F32,
    F16,
    F64,
    Bool,
    Vector,
    Matrix,
    Array,
    Struct,
    Atomic,
    Pointer,
    /// What naming a variable gives, before it is read.
    Reference,
    /// What a call gives if the function has no result.
    Void
  };

  bool isScalar() const { return kind <= Bool; }
  bool isScalarOrVector() const { return kind <= Vector; }
  bool isComposite() const { return kind >= Vector && kind <= Struct; }
  bool isView() const { return kind == Pointer || kind == Reference; }
  /// Whether a variable may have this type.
  bool isStorable() const { return kind <= Atomic; }
  /// Whether a value may, other than a pointer.
  bool isConstructible() const {
    return isStorable() && !hasAtomic && !hasRuntimeArray;
  }

  /// The scalar that this is made of. A struct gives itself.
  const Type *getScalar() const {
    return element ? element->getScalar() : this;
  }
  // These ask about that scalar.
  bool isInteger() const { return getScalar()->kind <= U64; }
  bool isFloat() const { return !isInteger() && getScalar()->kind <= F64; }
  bool isBool() const { return getScalar()->kind == Bool; }
  bool isUnsigned() const {
    return getScalar()->kind == U32 || getScalar()->kind == U64;
  }
  bool isSignedInteger() const { return isInteger() && !isUnsigned(); }
  unsigned getWidth() const { return 8 * getScalar()->size; }

  // A composite's parts are its components, columns, elements or members.
  const Type *getPart(uint32_t position) const {
    return kind == Struct ? members[position].type : element;
  }
  uint64_t getOffset(uint32_t position) const {
    return kind == Struct ? members[position].offset : position * getStride();
  }
  uint64_t getStride() const {
    return llvm::alignTo(element->size, element->alignment);
  }

  /// As WGSL writes it.
  std::string getName() const;
  std::string quote() const { return "'" + getName() + "'"; }

  Kind kind;
  /// A matrix's is its column, and a view's is what the memory holds.
  const Type *element = nullptr;
  /// The number of parts: 0 for a scalar, and for a run-time array.
  uint32_t count = 0;
  AddressSpace space = AddressSpace::Function;
  bool isWritable = false;
  StringRef name = {};
  std::vector<Member> members = {};
  llvm::StringMap<uint32_t> memberPositions = {};

  /// In bytes. A run-time array counts as one element.
  uint64_t size = 0, alignment = 1;
  unsigned depth = 0;
  // Whether this is or contains such a type.
  bool isAbstract = false, hasAtomic = false, hasArray = false,
       hasRuntimeArray = false;
  /// The kinds of its scalars, and of those in atomics, with a bit for each.
  unsigned scalars = 0, atomics = 0;
};

template <typename... Kinds>
constexpr unsigned setOf(Kinds... kinds) {
  return ((1u << kinds) | ...);
}

/// Makes types and owns them.
class Types {
public:
  const Type *get(Type::Kind kind, const Type *element = nullptr,
                  uint32_t count = 0);
  const Type *getView(Type::Kind kind, const Type *element, AddressSpace space,
                      bool isWritable);
  /// A scalar if `count` is 0.
  const Type *getVector(const Type *scalar, uint32_t count) {
    return count ? get(Type::Vector, scalar, count) : scalar;
  }
  /// The members have their offsets.
  const Type *addStruct(StringRef name, std::vector<Member> members,
                        uint64_t size, uint64_t alignment);
  /// The result of a built-in function, such as `frexp`.
  const Type *getResultStruct(StringRef name, Member first, Member second);

  /// `type` with another scalar. It must not hold a struct.
  const Type *withScalar(const Type *type, const Type *scalar);
  const Type *withScalar(const Type *type, Type::Kind scalar) {
    return withScalar(type, get(scalar));
  }
  /// Abstract integers become `i32`, and abstract floats `f32`.
  const Type *concretize(const Type *type);

private:
  const Type *intern(Type type);

  std::map<std::tuple<Type::Kind, const Type *, uint32_t, AddressSpace, bool>,
           Type>
      unnamed;
  std::deque<Type> structs;
  std::map<std::pair<const Type *, const Type *>, const Type *> results;
};

/// Whether a value converts without being asked to, as abstract numbers do.
bool isConvertible(const Type *from, const Type *to);

/// The one of the two that the other converts to, or null.
const Type *findCommonType(const Type *first, const Type *second);

} // namespace vyre::wgsl

#endif // VYRE_LIB_WGSL_TYPES_H
