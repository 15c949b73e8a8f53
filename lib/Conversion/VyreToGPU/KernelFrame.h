//===- KernelFrame.h - A gpu.func's arguments -------------------*- C++ -*-===//

#ifndef VYRE_LIB_CONVERSION_VYRETOGPU_KERNELFRAME_H
#define VYRE_LIB_CONVERSION_VYRETOGPU_KERNELFRAME_H

#include "Access.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <deque>
#include <map>

namespace vyre {

/// Turns a kernel's parameters, buffers and arrays into the arguments and
/// attributions of a gpu.func, as docs/kernel-abi.md lays them out. Until
/// `finish`, those are extra arguments of the kernel's block.
class KernelFrame {
public:
  /// Unpacks the parameters and zeroes workgroup memory, at the kernel's start.
  KernelFrame(KernelOp kernel, mlir::gpu::GPUModuleOp module,
              const Target &target);

  const BoundedMemory &getMemory(mlir::Value memory) const {
    return *memories.at(memory);
  }
  mlir::Value getBaseWorkgroup(Dimension dimension) const;
  mlir::Value getGridSize(Dimension dimension) const;
  Expr emitLocalId(Emitter &e, Dimension dimension);
  Expr emitLocalIndex(Emitter &e);

  /// Moves the kernel's body, which must be lowered, into a new gpu.func.
  void finish();

private:
  mlir::Value addPlaceholder(mlir::Type type);
  void addMemory(mlir::Value value, BoundedMemory memory);
  void addBuffer(mlir::Value buffer, uint32_t binding, bool isCoherent);
  void addWorkgroupArray(Emitter &e, ArrayOp op);
  void addPrivateArray(ArrayOp op, mlir::Value view);
  void addTable(TableOp op);

  KernelOp kernel;
  mlir::gpu::GPUModuleOp module;
  const Target &target;

  std::deque<BoundedMemory> storage;
  llvm::DenseMap<mlir::Value, BoundedMemory *> memories;

  /// The views of buffers, by binding and width.
  std::map<std::pair<uint32_t, uint32_t>, std::pair<mlir::Value, BindingAttr>>
      views;
  /// The widest first, so that the driver needs no padding between them.
  std::multimap<uint32_t, mlir::Value, std::greater<>> workgroupArrays;
  Emitter::Values pushConstants, privateArrays;
  llvm::DenseMap<mlir::Attribute, mlir::memref::GlobalOp> tables;
};

} // namespace vyre

#endif // VYRE_LIB_CONVERSION_VYRETOGPU_KERNELFRAME_H
