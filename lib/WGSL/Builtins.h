//===- Builtins.h - WGSL's functions and their overloads --------*- C++ -*-===//

#ifndef VYRE_LIB_WGSL_BUILTINS_H
#define VYRE_LIB_WGSL_BUILTINS_H

#include "Algebra.h"

namespace vyre::wgsl {

/// A built-in function that no formula can give, since it acts on memory or on
/// other invocations.
enum class Intrinsic {
  None,
  ArrayLength,
  AtomicLoad,
  AtomicStore,
  AtomicAdd,
  AtomicSub,
  AtomicMax,
  AtomicMin,
  AtomicAnd,
  AtomicOr,
  AtomicXor,
  AtomicExchange,
  AtomicCompareExchange,
  Barrier,
  StorageBarrier,
  WorkgroupBarrier,
  UniformLoad,
  Reduce,
  InclusiveScan,
  ExclusiveScan,
  All,
  Any,
  Ballot,
  Elect,
  BroadcastFirst,
  Shuffle,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  QuadBroadcast,
  QuadSwapX,
  QuadSwapY,
  QuadSwapDiagonal
};

/// One overload of a built-in function.
struct Builtin {
  llvm::StringLiteral name;
  /// A letter for each parameter, a colon, and one for the result, if there is
  /// one. Builtins.cpp has the key.
  llvm::StringLiteral signature;
  /// The kinds that the signature's scalar may be, with a bit for each.
  unsigned scalars;
  Formula formula;
  Intrinsic intrinsic = Intrinsic::None;
  /// How a subgroup's reduction or scan combines values.
  Primitive combiner = Primitive::Add;
};

ArrayRef<Builtin> getBuiltins();
/// Whether the name is one of theirs, or `bitcast`.
bool isBuiltin(StringRef name);

/// The types that an overload has in one call.
struct Instance {
  SmallVector<const Type *, 4> parameters;
  const Type *result;
};

/// Abstract numbers stay so only if all of the arguments `areConstant`.
std::optional<Instance> instantiate(const Builtin &builtin,
                                    ArrayRef<const Type *> arguments,
                                    bool areConstant, Types &types);

/// The overload as a reader would expect to see it.
std::string describe(const Builtin &builtin);

} // namespace vyre::wgsl

#endif // VYRE_LIB_WGSL_BUILTINS_H
