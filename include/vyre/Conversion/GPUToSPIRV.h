//===- GPUToSPIRV.h - What upstream lacks -----------------------*- C++ -*-===//

#ifndef VYRE_CONVERSION_GPUTOSPIRV_H
#define VYRE_CONVERSION_GPUTOSPIRV_H

namespace mlir {
class RewritePatternSet;
class SPIRVTypeConverter;
} // namespace mlir

namespace vyre {

/// Teaches `converter` the pointer that each of a kernel's memrefs becomes.
void addMemRefConversion(mlir::SPIRVTypeConverter &converter);

/// Loads, stores, atomics, barriers and fences.
void populateMemoryToSPIRVPatterns(const mlir::SPIRVTypeConverter &converter,
                                   mlir::RewritePatternSet &patterns);

/// The pointer to an element of what a memref has become.
mlir::Value getElementPointer(mlir::OpBuilder &builder, mlir::Location loc,
                              mlir::Value base, mlir::ValueRange indices);

/// Cooperative matrices. The converter learns their types.
void addMatrixConversion(mlir::SPIRVTypeConverter &converter);
void populateMatrixToSPIRVPatterns(const mlir::SPIRVTypeConverter &converter,
                                   mlir::RewritePatternSet &patterns);

void populateSubgroupToSPIRVPatterns(mlir::RewritePatternSet &patterns);

/// `scf.while`. It takes precedence over upstream's pattern.
void populateLoopToSPIRVPatterns(const mlir::SPIRVTypeConverter &converter,
                                 mlir::RewritePatternSet &patterns);

/// Makes each arm of an `scf.if` in a loop a selection of its own.
/// SwiftShader's time to compile a loop doubles with each selection there that
/// has two.
void populateOneArmedIfToSPIRVPatterns(
    const mlir::SPIRVTypeConverter &converter,
    mlir::RewritePatternSet &patterns);

} // namespace vyre

#endif // VYRE_CONVERSION_GPUTOSPIRV_H
