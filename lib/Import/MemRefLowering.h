//===- MemRefLowering.h - The views behind a kernel's memrefs ---*- C++ -*-===//

#ifndef VYRE_LIB_IMPORT_MEMREFLOWERING_H
#define VYRE_LIB_IMPORT_MEMREFLOWERING_H

#include "Import.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace vyre::importer {

class MemRefLowering {
public:
  MemRefLowering(KernelOp kernel, llvm::DenseMap<mlir::Value, View> views,
                 mlir::SymbolTable &scope)
      : kernel(kernel), views(std::move(views)), scope(scope) {}

  mlir::LogicalResult run();

private:
  mlir::LogicalResult lowerAll(mlir::Operation *root);
  mlir::LogicalResult lower(mlir::Operation *op);
  mlir::LogicalResult define(mlir::Value memref, mlir::FailureOr<View> view);
  mlir::LogicalResult replace(mlir::Operation *op, mlir::ValueRange values);
  /// A copy, since the map may grow.
  View getView(mlir::Value memref) const { return views.at(memref); }

  mlir::LogicalResult lower(Emitter &e, mlir::memref::GetGlobalOp op);
  mlir::LogicalResult lower(Emitter &e, mlir::memref::ReinterpretCastOp op);
  mlir::LogicalResult lower(Emitter &e,
                            mlir::memref::ExtractStridedMetadataOp op);
  mlir::LogicalResult lower(Emitter &e, mlir::memref::TransposeOp op);
  mlir::LogicalResult lower(Emitter &e, mlir::memref::DimOp op);
  mlir::LogicalResult lower(Emitter &e, mlir::memref::AtomicRMWOp op);
  mlir::LogicalResult lower(Emitter &e, mlir::memref::GenericAtomicRMWOp op);
  mlir::LogicalResult lower(Emitter &e, mlir::memref::ViewOp op);
  mlir::LogicalResult lower(Emitter &e, mlir::vector::TypeCastOp op);
  mlir::LogicalResult lower(Emitter &e, mlir::ub::PoisonOp op);
  mlir::LogicalResult lowerAccess(Emitter &e, mlir::Operation *op);

  mlir::LogicalResult findOrigins();
  /// Gives a memref that stands for `view` until its users are lowered.
  mlir::Value standIn(Emitter &e, mlir::Type type, const View &view);
  void carry(mlir::Operation *op);
  void receive(mlir::Value carried);
  /// Copies an access for each origin in `numbers`, and gives the results.
  Emitter::Values
  branchOnOrigin(Emitter &e, mlir::OpOperand &memref,
                 llvm::ArrayRef<unsigned> numbers,
                 llvm::SmallVectorImpl<mlir::Operation *> &copies);

  KernelOp kernel;
  llvm::DenseMap<mlir::Value, View> views;
  mlir::SymbolTable &scope;
  /// The arguments, allocations and globals, by their numbers.
  Emitter::Values origins;
  /// The numbers of those that each memref may be a view of.
  llvm::DenseMap<mlir::Value, llvm::SmallVector<unsigned, 1>> candidates;
  /// The ops that are lowered, each after those whose results it uses.
  llvm::SmallVector<mlir::Operation *> lowered;
};

} // namespace vyre::importer

#endif // VYRE_LIB_IMPORT_MEMREFLOWERING_H
