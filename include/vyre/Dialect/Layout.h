//===- Layout.h - Where data lies in memory ---------------------*- C++ -*-===//

#ifndef VYRE_DIALECT_LAYOUT_H
#define VYRE_DIALECT_LAYOUT_H

#include "mlir/IR/TypeRange.h"
#include "llvm/ADT/SmallVector.h"

namespace vyre {

// The compiler and the runtime share these, in runtime/schema.
namespace format {
struct KernelLayout;
struct ScalarType;
} // namespace format

/// The row of the table of scalars, for a type for which `isScalar` holds.
const format::ScalarType &getScalarType(mlir::Type type);

/// The scalar that holds an integer of a width such as 4 or 24. Any other type
/// is returned as it is.
mlir::Type roundUpInteger(mlir::Type type);

/// The bindings and push constants of a kernel with these parameters.
format::KernelLayout getKernelLayout(mlir::TypeRange parameters,
                                     bool checksLoops,
                                     bool hasMessages = false);

/// One scalar of a value.
struct Leaf {
  /// In bytes.
  uint32_t offset;
  mlir::Type type;
};

struct Layout {
  /// In bytes, and a multiple of the alignment.
  uint32_t size;
  uint32_t alignment;
  /// In the order of the fields.
  llvm::SmallVector<Leaf> leaves;
};

/// Lays out a type for which `isData` holds.
Layout getLayout(mlir::Type type);

/// Whether host code lays the type out otherwise: it packs a vector of
/// integers that are not whole bytes, and a device does not.
bool isPackedOnHost(mlir::Type type);

/// The size in bytes of an element of a buffer or an array.
uint32_t getElementSize(mlir::Type memoryType);

/// The whole words that an array takes, in bytes.
uint64_t getArrayBytes(mlir::Type arrayType);

/// In one kernel. CPU drivers copy these for each lane. On much more they take
/// minutes to compile, or end the process.
constexpr uint64_t maxPrivateBytes = 16384, maxTableBytes = 4096;

} // namespace vyre

#endif // VYRE_DIALECT_LAYOUT_H
