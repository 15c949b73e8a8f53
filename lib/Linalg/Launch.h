//===- Launch.h - One kernel and its dispatch -------------------*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_LAUNCH_H
#define VYRE_LIB_LINALG_LAUNCH_H

#include "Tensor.h"
#include "vyre/Dialect/VyreOps.h"

namespace vyre::tensors {

/// The invocations in every workgroup.
constexpr uint32_t groupSize = 256;

/// The kernels of a module. Equal ones are kept once, as the layers of a model
/// have them.
class KernelSet {
public:
  explicit KernelSet(mlir::SymbolTable &symbols) : symbols(symbols) {}

  KernelOp insert(mlir::OwningOpRef<KernelOp> kernel);

private:
  mlir::SymbolTable &symbols;
  std::multimap<size_t, KernelOp> byHash;
};

/// Emits a kernel. Its parameters are whatever it takes of the program's.
class Launch : public Emitter {
public:
  Launch(Host &host, llvm::StringRef name);

  /// A buffer to read, or a scalar.
  Value capture(Value outer);
  /// As an i32.
  Expr getExtent(Value extent);
  Expr getCount(llvm::ArrayRef<Value> extents) {
    return getExtent(host.multiply(extents));
  }

  /// Between a position and its place in row-major order. Each undoes the other
  /// without any arithmetic, which is what makes most reshapes free.
  Position split(Value place, llvm::ArrayRef<Value> extents);
  Expr join(llvm::ArrayRef<Value> position, llvm::ArrayRef<Value> extents);

  /// `first + offset` in a run of `length` places, where `first` is a multiple
  /// of `length`. Splitting it then shares most of the work with `first`.
  Expr getNeighbour(Expr first, uint32_t offset, uint32_t length);

  Value read(const Tensor &tensor, const Position &position = {});
  /// Calls `emit` for each offset in a run. Where those read neighbours in
  /// memory, one load serves them all. If an offset's position is within its
  /// tensor, so must be those of the lower offsets.
  Values emitRun(uint32_t length, llvm::function_ref<Value(uint32_t)> emit);
  /// Gives what `emit` gives if `isWanted`, and otherwise anything. There is a
  /// branch only if the code could do harm at a position that does not exist.
  Value speculate(Value isWanted, llvm::function_ref<Value()> emit);
  /// A kernel writes to one of the program's buffers, from `place` on.
  void write(Value buffer, Value place, mlir::ValueRange elements);
  /// A workgroup's array, which is not zeroed.
  Value declareShared(mlir::Type element, uint32_t length);
  void synchronize();

  /// Gives the written buffer as the kernel leaves it.
  Value dispatch(KernelSet &kernels, Value numGroups);

  Host &host;
  /// The result that is at hand of each reduction.
  llvm::DenseMap<const Reduction *, Value> reduced;
  /// What stands for every element of some tensors.
  llvm::DenseMap<const Tensor *, Value> standIns;

private:
  /// An index that `split` gave.
  struct Digit {
    Value place;
    Extents extents;
    unsigned axis;
  };
  /// A place that `getNeighbour` gave.
  struct Neighbour {
    Value first;
    uint32_t offset, runLength;
  };

  Value addParameter(Value outer, mlir::Type type);
  /// How many of the first indices are consecutive digits of one place.
  size_t countDigits(llvm::ArrayRef<Value> position,
                     llvm::ArrayRef<Value> extents);
  Expr cutDigits(Value place, llvm::ArrayRef<Value> extents, size_t first,
                 size_t count);

  mlir::OwningOpRef<KernelOp> kernel;
  llvm::MapVector<std::pair<Value, mlir::Type>, Value> parameters;
  llvm::DenseMap<Value, Digit> digits;
  llvm::DenseMap<Value, Neighbour> neighbours;
  /// The loads that `read` has emitted, in order.
  llvm::SmallVector<LoadOp> loads;
  bool hasRuns = false;
  /// The indices and the extents of a place that `join` gave.
  llvm::DenseMap<Value, std::pair<Position, Extents>> joined;
};

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_LAUNCH_H
