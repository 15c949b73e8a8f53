//===- Storage.h - WGSL's types as vyre's -----------------------*- C++ -*-===//
//
// A WGSL variable in memory may be written a member or a lane at a time, and
// vyre accesses whole elements. So the variable becomes a buffer or an array of
// *cells*: the largest type of which all of its parts are made.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_WGSL_STORAGE_H
#define VYRE_LIB_WGSL_STORAGE_H

#include "Shader.h"
#include "vyre/Dialect/VyreOps.h"

namespace vyre::wgsl {

/// Whether values of this type stay in memory, since they would take too many
/// registers.
inline bool isBulky(const Type *type) { return type->size > 256; }

class Storage {
public:
  Storage(const Shader &shader, mlir::MLIRContext &context)
      : shader(shader), builder(&context) {}

  /// For a type that is not bulky.
  mlir::Type getValueType(const Type *type);

  /// A vector if that is all there is and no lane is written alone; else the
  /// one scalar that there is; else a word, or half of one if there is an
  /// `f16`. A `bool` takes a word.
  mlir::Type getCell(const Type *type, AddressSpace space);
  ArrayType getArrayType(const Type *type, AddressSpace space);
  BufferType getBufferType(const Variable &buffer);

  /// The attributes that tell a caller what a buffer holds.
  mlir::DictionaryAttr describe(const Variable &buffer);

private:
  using Leaves = llvm::SmallSetVector<const Type *, 4>;

  /// The distinct scalars and vectors in a type.
  const Leaves &getLeaves(const Type *type);
  /// The type with WGSL's layout.
  mlir::Type getRecord(const Type *type);

  const Shader &shader;
  mlir::Builder builder;
  llvm::DenseMap<const Type *, mlir::Type> valueTypes;
  std::map<const Type *, Leaves> leaves;
};

} // namespace vyre::wgsl

#endif // VYRE_LIB_WGSL_STORAGE_H
