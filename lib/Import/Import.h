//===- Import.h - The steps of a kernel's import ----------------*- C++ -*-===//

#ifndef VYRE_LIB_IMPORT_IMPORT_H
#define VYRE_LIB_IMPORT_IMPORT_H

#include "vyre/Dialect/VyreOps.h"
#include "vyre/Emitter/Emitter.h"

#include "mlir/Analysis/DataFlowFramework.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/PatternMatch.h"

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

/// Replaces an op inside a kernel with what a formula gives.
template <typename Op>
struct Expansion : mlir::OpRewritePattern<Op> {
  using Formula = std::function<Emitter::Values(Emitter &, Op)>;
  Expansion(mlir::MLIRContext *context, Formula formula)
      : mlir::OpRewritePattern<Op>(context), formula(std::move(formula)) {}

  mlir::LogicalResult
  matchAndRewrite(Op op, mlir::PatternRewriter &rewriter) const override {
    if (!op->template getParentOfType<KernelOp>())
      return rewriter.notifyMatchFailure(op, "not in a vyre.kernel");
    if (!llvm::all_of(op->getOperandTypes(), [](mlir::Type type) {
          return isData(type) || type.isIndex();
        }))
      return rewriter.notifyMatchFailure(op, "a device lacks the type");
    Emitter emitter(op);
    emitter.setListener(rewriter.getListener());
    rewriter.replaceOp(op, formula(emitter, op));
    return mlir::success();
  }

  Formula formula;
};

/// Converts an unsigned integer to an `index`.
mlir::Value toIndex(Emitter &e, mlir::Value number);

mlir::Value combine(Emitter &e, mlir::gpu::AllReduceOperation kind,
                    mlir::Value x, mlir::Value y);

/// For the ids in the grid, barriers and `all_reduce`.
void populateWorkgroupPatterns(mlir::RewritePatternSet &patterns);

//===----------------------------------------------------------------------===//
// Subgroups.cpp
//===----------------------------------------------------------------------===//

/// Replaces the `gpu` dialect's subgroup ops, once its others are gone. If they
/// span more lanes than the target is sure to have, the kernel gets subgroups
/// of its own, in workgroup memory, or else asks for that size.
mlir::LogicalResult lowerSubgroupOps(KernelOp kernel);

/// A branch or a loop that may keep some invocations from one of `ops`, once
/// `solver` has run a UniformityAnalysis.
mlir::Operation *findDivergence(llvm::ArrayRef<mlir::Operation *> ops,
                                mlir::DataFlowSolver &solver);

//===----------------------------------------------------------------------===//
// Origins.cpp
//===----------------------------------------------------------------------===//

/// `memref`, and each value that may be it or a view of it.
llvm::SetVector<mlir::Value> findViews(mlir::Value memref);

/// What a kernel does with a memref and with all views of it.
struct Usage {
  bool isWritten = false;
  /// A view has another type of element.
  bool isReinterpreted = false;
  /// A scalar that is as narrow as any that is accessed, or null if none is.
  mlir::Type unit = nullptr;
};

Usage getUsage(mlir::Value memref);

/// Moves an allocation out of each branch that yields a view of it.
mlir::LogicalResult hoistAboveViews(mlir::Operation *allocation);

//===----------------------------------------------------------------------===//
// Elements.cpp
//===----------------------------------------------------------------------===//

/// Where a memref's elements are. The numbers are i32, and the sizes unsigned.
struct View {
  /// The type of the memory's own elements, which are its units.
  mlir::Type getStored() const;
  uint32_t getUnitsPerElement() const;

  mlir::Type element;
  /// A buffer or an array. Null if that is chosen as the kernel runs.
  mlir::Value memory;
  /// Added to every position, and not part of the memref's own offset. The base
  /// is in units, and the shift in bytes.
  mlir::Value base, shift;
  /// These are in elements.
  mlir::Value offset;
  llvm::SmallVector<mlir::Value> sizes, strides;
  /// The kernel only reads this memref, but writes to others that share its
  /// buffer.
  bool isOnlyRead = false;
  /// The number of the argument, allocation or global that this is a view of.
  mlir::Value origin;
};

/// The scalar in which memory holds the lanes of such an element, or null if it
/// cannot.
mlir::Type getStoredScalar(mlir::Type element);
uint32_t getElementBytes(mlir::Type element);

/// Converts a scalar to the type that it is stored as, or back.
Expr convert(Emitter &e, mlir::Value value, mlir::Type type);
Expr toI32(Emitter &e, mlir::OpFoldResult index);
/// The scalars of a value, which may be a vector of any shape.
Emitter::Values getLanes(Emitter &e, mlir::Value value);

/// The position of an element's first unit.
Expr locate(Emitter &e, const View &view, mlir::ValueRange indices);
/// These access consecutive elements.
Emitter::Values load(Emitter &e, const View &view, mlir::Value position,
                     unsigned count = 1);
void store(Emitter &e, const View &view, mlir::Value position,
           mlir::ValueRange elements);

//===----------------------------------------------------------------------===//
// VectorAccesses.cpp
//===----------------------------------------------------------------------===//

/// Whether `op` is a load, a store, a transfer, a gather or the like of the
/// `vector` dialect.
bool isVectorAccess(mlir::Operation *op);

/// Emits the accesses of such an op, and replaces its result.
mlir::LogicalResult lowerVectorAccess(mlir::Operation *op, const View &view);

//===----------------------------------------------------------------------===//
// Matrices.cpp
//===----------------------------------------------------------------------===//

/// Replaces the `gpu.subgroup_mma` ops, and their types. A load or a store is
/// only given its new types, and is left for `lowerMatrixAccess`.
mlir::LogicalResult lowerMatrixOps(KernelOp kernel);

/// A warp may be several subgroups. So where a barrier can stand, this puts one
/// before each store of a matrix to memory from which one is loaded.
mlir::LogicalResult orderMatrixStores(KernelOp kernel);

bool isMatrixAccess(mlir::Operation *op);
/// Emits the access of such an op, and replaces its result.
mlir::LogicalResult lowerMatrixAccess(mlir::Operation *op, const View &view);

//===----------------------------------------------------------------------===//
// Memory.cpp
//===----------------------------------------------------------------------===//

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

/// Declares the array of `gpu.dynamic_shared_memory`, with one element for now.
/// `bytes` is the memref's size, or null for that of the array.
View declareDynamicArray(Emitter &e, mlir::Value memref, mlir::Value bytes);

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
  /// For each operand, the position of the first operand that is the same
  /// value.
  llvm::SmallVector<unsigned> firstEqual;
  /// The memref operands that may overlap, the lesser first.
  llvm::SmallVector<std::pair<unsigned, unsigned>> overlaps;
  /// The operands of type `index` that are known to fit an unsigned i32.
  llvm::SmallVector<unsigned> shortIndices = {};
  /// The bytes of dynamic workgroup memory.
  std::optional<uint32_t> dynamicBytes = std::nullopt;
  /// There is no launch, so the kernel keeps even the parameters that it does
  /// not use.
  bool isAlone = false;

  bool operator==(const LaunchShape &) const = default;
};

/// Where a launch finds one of the kernel's arguments.
struct Argument {
  enum class Kind {
    Operand,
    Lane,
    Offset,
    Size,
    Stride,
    BlockSize,
    DynamicBytes
  };
  Kind kind;
  unsigned operand = 0, axis = 0;
  /// If it is an index, the width of the integer that the kernel takes. Else 0.
  unsigned indexWidth = 32;
};

struct ImportedKernel {
  KernelOp kernel;
  llvm::SmallVector<Argument> arguments;
  /// The arguments that do not fit in the push constants. They go in a last
  /// buffer, of i64.
  llvm::SmallVector<Argument> spilled;
  /// If it has dynamic workgroup memory, the most bytes that it has room for.
  std::optional<uint32_t> dynamicRoom;
};

/// Builds a kernel called `name` from a normalised function. If its memrefs may
/// overlap, this also builds its aliased copy, `name.aliased`.
mlir::FailureOr<ImportedKernel> importKernel(mlir::OpBuilder &builder,
                                             llvm::StringRef name,
                                             mlir::gpu::GPUFuncOp source,
                                             const LaunchShape &shape,
                                             mlir::SymbolTable &scope);

} // namespace vyre::importer

#endif // VYRE_LIB_IMPORT_IMPORT_H
