//===- VyreDialect.h - The dialect, types and attributes --------*- C++ -*-===//

#ifndef VYRE_DIALECT_VYREDIALECT_H
#define VYRE_DIALECT_VYREDIALECT_H

#include "vyre/Dialect/Target.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"

#include "vyre/Dialect/VyreDialect.h.inc"
#include "vyre/Dialect/VyreEnums.h.inc"

#define GET_TYPEDEF_CLASSES
#include "vyre/Dialect/VyreTypes.h.inc"

#define GET_ATTRDEF_CLASSES
#include "vyre/Dialect/VyreAttrs.h.inc"

namespace vyre {

/// Whether `type` is i1, i8, i16, i32, i64, f16, bf16, f32 or f64.
bool isScalar(mlir::Type type);

/// Whether `type` is a scalar, a vector of 2 to 4 of them, or a struct.
bool isData(mlir::Type type);

/// Whether `type` is a buffer as programs see one: with no access.
bool isBufferValue(mlir::Type type);

/// The element type of a buffer or an array. Any other type is given back, for
/// a verifier to refuse.
mlir::Type getMemoryElementType(mlir::Type type);

/// Whether a kernel may write to a buffer or an array of this type.
bool isWritable(mlir::Type type);

/// The target that the nearest module around `op` names, else `portable`.
Target lookupTarget(mlir::Operation *op);

/// The `vyre.min_subgroup_size` of a kernel, lowered or not, or else 0.
uint32_t getMinSubgroupSize(mlir::Operation *kernel);

} // namespace vyre

#endif // VYRE_DIALECT_VYREDIALECT_H
