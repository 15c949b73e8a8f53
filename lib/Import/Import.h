//===- Import.h - The steps of a kernel's import ----------------*- C++ -*-===//

#ifndef VYRE_LIB_IMPORT_IMPORT_H
#define VYRE_LIB_IMPORT_IMPORT_H

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/Emitter.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace vyre::importer {

//===----------------------------------------------------------------------===//
// Normalize.cpp
//===----------------------------------------------------------------------===//

/// Leaves `function` one block of structured code with no calls, on types that
/// a device has. Symbols are those of `scope`. Each helper that is inlined is
/// added to `helpers`.
mlir::LogicalResult normalize(mlir::gpu::GPUFuncOp function,
                              mlir::SymbolTable &scope,
                              llvm::SetVector<mlir::Operation *> &helpers);

//===----------------------------------------------------------------------===//
// GPUPatterns.cpp
//===----------------------------------------------------------------------===//

/// The most lanes that one of the function's subgroup ops is known to span.
uint32_t getMinSubgroupSize(mlir::gpu::GPUFuncOp function);

//===----------------------------------------------------------------------===//
// Memory.cpp
//===----------------------------------------------------------------------===//

/// Where a memref's elements are. The numbers are i32.
struct View {
  /// A buffer or an array.
  mlir::Value memory;
  /// Added to every position, and not part of the memref's own offset.
  mlir::Value base;
  mlir::Value offset;
  llvm::SmallVector<mlir::Value> sizes, strides;
  /// The kernel only reads it, but writes to others in the same buffer.
  bool isOnlyRead = false;
};

/// What a kernel does with a memref and with all views of it.
struct Usage {
  bool isWritten = false;
  bool hasFloatAtomics = false;
};

Usage getUsage(mlir::Value memref);

/// The type in which a buffer or an array holds such a memref's elements, or
/// null if it cannot.
mlir::Type getStorageType(mlir::MemRefType type, Usage usage, bool isOnHost);

/// The view of a whole strided memref, but for its memory and base.
/// `getDynamic` gives what the type leaves open.
enum class Metadata { Offset, Size, Stride };
View describe(Emitter &e, mlir::MemRefType type,
              llvm::function_ref<mlir::Value(Metadata, unsigned)> getDynamic);

/// Declares the array that stands for `memref`, or reports why none can.
mlir::FailureOr<View> declareArray(Emitter &e, mlir::Value memref, Space space);

bool isWorkgroupMemory(mlir::MemRefType type);

/// Replaces every op on memrefs. `views` has those that come from outside.
mlir::LogicalResult lowerMemRefs(KernelOp kernel,
                                 llvm::DenseMap<mlir::Value, View> views,
                                 mlir::SymbolTable &scope);

//===----------------------------------------------------------------------===//
// Kernel.cpp
//===----------------------------------------------------------------------===//

using BlockSize = std::array<int32_t, 3>;

/// What is known of a launch when it is compiled.
struct LaunchShape {
  std::optional<BlockSize> blockSize;
  /// For each operand, the first that is the same value.
  llvm::SmallVector<unsigned> firstEqual;
  /// The memref operands that may overlap, the lesser first.
  llvm::SmallVector<std::pair<unsigned, unsigned>> overlaps;
  /// There is no launch, so the kernel keeps even the parameters that it does
  /// not use.
  bool isAlone = false;

  bool operator==(const LaunchShape &) const = default;
};

/// Where a launch finds one of the kernel's arguments.
struct Argument {
  enum class Kind { Operand, Lane, Offset, Size, Stride, BlockSize };
  Kind kind;
  unsigned operand = 0, axis = 0;
  /// It is an index, which the kernel takes as an i32.
  bool isIndex = true;
};

struct ImportedKernel {
  KernelOp kernel;
  llvm::SmallVector<Argument> arguments;
  /// Those that do not fit the push constants. They go in a last buffer.
  llvm::SmallVector<Argument> spilled;
  uint32_t minSubgroupSize = 0;
};

/// Builds a kernel called `name` from a normalised function, and its twin if
/// it needs one.
mlir::FailureOr<ImportedKernel> importKernel(mlir::OpBuilder &builder,
                                             llvm::StringRef name,
                                             mlir::gpu::GPUFuncOp source,
                                             const LaunchShape &shape,
                                             mlir::SymbolTable &scope);

} // namespace vyre::importer

#endif // VYRE_LIB_IMPORT_IMPORT_H
