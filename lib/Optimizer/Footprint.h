//===- Footprint.h - What a kernel needs for some library ops ---*- C++ -*-===//

#ifndef VYRE_LIB_OPTIMIZER_FOOTPRINT_H
#define VYRE_LIB_OPTIMIZER_FOOTPRINT_H

#include "vyre/Dialect/VyreOps.h"

namespace vyre {

/// What one kernel needs to run the regions of some library ops.
class Footprint {
public:
  /// Counts an op's operands and results, what its regions use and hold, and
  /// the helpers that they call.
  void add(mlir::Operation *op, mlir::SymbolTableCollection &symbols);
  /// Leaves out a buffer that stays in registers.
  void remove(mlir::Value buffer) { arguments.erase(buffer); }

  /// Why the kernel cannot or should not be built, or nothing. It has up to
  /// `numOwn` buffers and as many scalar words besides.
  std::string findExcess(const Target &target, unsigned numOwn) const;

private:
  void addCode(mlir::Operation *code, mlir::SymbolTableCollection &symbols);

  llvm::DenseSet<mlir::Value> arguments;
  llvm::DenseSet<mlir::Attribute> tables;
  uint64_t tableBytes = 0, numOps = 0;
  bool hasArrays = false;
};

} // namespace vyre

#endif // VYRE_LIB_OPTIMIZER_FOOTPRINT_H
