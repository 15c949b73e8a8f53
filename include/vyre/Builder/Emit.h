//===- Emit.h - The builder's untyped layer ---------------------*- C++ -*-===//
//
// Handles to MLIR's types and values, and functions that append one op where
// this thread is building. The typed layer is written on these, and so is code
// whose types are known only when it runs. A mistake is reported when the
// module is finished, at the C++ line that made it.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BUILDER_EMIT_H
#define VYRE_BUILDER_EMIT_H

#include <cstdint>
#include <functional>
#include <source_location>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vyre::dsl {

using Where = std::source_location;

/// What a kernel may do with a buffer.
enum class Access { Read, ReadWrite, Uniform };

enum class Space { Workgroup, Private };

struct Type {
  static Type integer(unsigned width);
  static Type f16();
  static Type bf16();
  static Type f32();
  static Type f64();
  static Type vector(Type element, unsigned length);
  /// `names` is separated by commas.
  static Type structure(std::string_view names, std::span<const Type> fields);
  static Type buffer(Type element, Access access = Access::Read);

  /// Of a buffer or an array.
  Type getElementType() const;
  /// In bytes, of a scalar, a vector or a struct.
  uint32_t getSize() const;
  /// The number of values that `emit::toWords` gives.
  uint32_t countWords() const;
  bool hasFloats() const;

  bool operator==(const Type &) const = default;

  const void *impl = nullptr;
};

struct Value {
  Type getType() const;
  explicit operator bool() const { return impl; }

  void *impl = nullptr;
  /// Whether the value is a signed integer of the typed layer, or an array of
  /// them. The IR's types have no sign, so this is how a library op learns it.
  bool isSigned = false;
};

/// Orders integers as unsigned or as signed. Floats ignore it.
enum class Sign { Unsigned, Signed };

/// In the order of the dialect's enums.
enum class Dimension { X, Y, Z };
enum class Combiner {
  Add,
  Mul,
  And,
  Or,
  Xor,
  MinU,
  MinS,
  MaxU,
  MaxS,
  MinF,
  MaxF
};
enum class Lanes { Reduce, InclusiveScan, ExclusiveScan };
enum class Scope { Workgroup, Device };
enum class Atomic {
  Add,
  And,
  Or,
  Xor,
  MinU,
  MinS,
  MaxU,
  MaxS,
  Exchange,
  MinF,
  MaxF
};

/// The memory that a barrier orders.
enum class Ordered { Workgroup, Storage, Both };

namespace emit {

using Body = std::function<void()>;

/// Sets the source location of the ops that are emitted from now on.
void at(Where where);
void error(std::string_view message);

/// An identity for the region that ops now go into, only for comparing.
const void *getRegion();

enum class Unary {
  Negate,
  Abs,
  PopCount,
  LeadingZeros,
  TrailingZeros,
  Floor,
  Ceil,
  Round,
  Trunc,
  Sqrt,
  Exp,
  Log,
  Sin,
  Cos,
  IsNaN,
  IsInf,
  Tan,
  Asin,
  Acos,
  Atan,
  Sinh,
  Cosh,
  Tanh,
  Asinh,
  Acosh,
  Atanh,
  Exp2,
  ExpM1,
  Log2,
  Log10,
  Log1p,
  Cbrt,
  Rsqrt,
  Erf,
  Erfc,
};
enum class Binary {
  Add,
  Sub,
  Mul,
  MulHigh,
  Div,
  Rem,
  And,
  Or,
  Xor,
  Shl,
  Shr,
  Rotl,
  Rotr,
  Min,
  Max,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Pow,
  Atan2,
  CopySign,
};

Value constant(Type type, uint64_t bits);
/// The float of `type` that is nearest to `x`.
Value nearest(Type type, double x);
/// Of a scalar, a vector or a struct.
Value zero(Type type);
Value unary(Unary op, Value x);
Value binary(Binary op, Sign sign, Value x, Value y);
Value fma(Value x, Value y, Value z);
Value select(Value condition, Value ifTrue, Value ifFalse);
/// Converts between scalars.
Value convert(Value x, Sign from, Type type, Sign to);
Value bitcast(Value x, Type type);

/// Makes a vector or a struct, and takes one apart.
Value pack(Type type, std::span<const Value> parts);
Value extract(Value whole, unsigned position);

/// The bits of any scalar, vector or struct as i32 values, and back.
std::vector<Value> toWords(Value value);
Value fromWords(Type type, std::span<const Value> words);

/// In the body of a `launch`, the kernel's parameter for a scalar of the
/// program, or for a buffer that it reads.
Value capture(Value outer);

Value var(Value initial);
Value get(Value var);
void set(Value var, Value value);

Value array(Type element, uint32_t length, Space space, bool isZeroed);
/// `bytes` holds the elements, little-endian.
Value table(Type element, std::span<const std::byte> bytes);
Value length(Value memory);
std::vector<Value> load(Value memory, Value index, unsigned count);
void store(Value memory, Value index, std::span<const Value> values);
Value loadWords(Value memory, Value index, Type words);
void storeWords(Value memory, Value index, Value words);
Value atomic(Atomic kind, Value memory, Value index, Value value);
Value atomicLoad(Value memory, Value index);
Value loadStale(Value memory, Value index);
void atomicStore(Value memory, Value index, Value value);
Value compareExchange(Value memory, Value index, Value expected, Value desired);

/// Gives a handle for `addElse`.
void *ifThen(Value condition, const Body &then);
void addElse(void *branch, const Body &otherwise);
void loop(const Body &body);
enum class Exit { Break, Continue, Return };
void exit(Exit kind);

enum class Id {
  Global,
  Local,
  Workgroup,
  NumWorkgroups,
  LocalIndex,
  Lane,
  Subgroup,
  SubgroupSize,
  NumSubgroups,
};
Value id(Id which, Dimension dimension = Dimension::X);
void barrier(Ordered memory);
Value assumeUniform(Value value);
void fence(Scope scope);
Value subgroup(Lanes lanes, Combiner combiner, Value value);
Value shuffle(Value value, Value lane);
Value ballot(Value condition);
Value vote(bool wantsAll, Value condition);

} // namespace emit
} // namespace vyre::dsl

#endif // VYRE_BUILDER_EMIT_H
