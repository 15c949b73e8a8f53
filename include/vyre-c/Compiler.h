//===- Compiler.h - The C API of the vyre compiler ----------------*- C -*-===//
//
// It extends MLIR's own C API, which builds and parses the IR and runs the
// passes. A failure is reported through the context's diagnostics.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_C_COMPILER_H
#define VYRE_C_COMPILER_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

//===----------------------------------------------------------------------===//
// Registration
//===----------------------------------------------------------------------===//

/// The dialect with its standard library, and those that it imports and lowers
/// to.
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Vyre, vyre);

/// Makes every pass and pipeline known to mlirParsePassPipeline.
MLIR_CAPI_EXPORTED void mlirRegisterVyrePasses(void);

//===----------------------------------------------------------------------===//
// Types
//
// The dialect must be loaded. A type that cannot be made is null.
//===----------------------------------------------------------------------===//

typedef enum MlirVyreAccess {
  MlirVyreAccessRead,
  MlirVyreAccessReadWrite,
  MlirVyreAccessUniform,
} MlirVyreAccess;

typedef enum MlirVyreSpace {
  MlirVyreSpaceWorkgroup,
  MlirVyreSpacePrivate,
  MlirVyreSpaceConstant,
} MlirVyreSpace;

MLIR_CAPI_EXPORTED bool mlirTypeIsAVyreBuffer(MlirType type);
MLIR_CAPI_EXPORTED MlirType mlirVyreBufferTypeGet(MlirLocation loc,
                                                  MlirType elementType,
                                                  MlirVyreAccess access);
MLIR_CAPI_EXPORTED MlirType mlirVyreBufferTypeGetElementType(MlirType type);
MLIR_CAPI_EXPORTED MlirVyreAccess mlirVyreBufferTypeGetAccess(MlirType type);

MLIR_CAPI_EXPORTED bool mlirTypeIsAVyreArray(MlirType type);
MLIR_CAPI_EXPORTED MlirType mlirVyreArrayTypeGet(MlirLocation loc,
                                                 uint32_t length,
                                                 MlirType elementType,
                                                 MlirVyreSpace space);
MLIR_CAPI_EXPORTED uint32_t mlirVyreArrayTypeGetLength(MlirType type);
MLIR_CAPI_EXPORTED MlirType mlirVyreArrayTypeGetElementType(MlirType type);
MLIR_CAPI_EXPORTED MlirVyreSpace mlirVyreArrayTypeGetSpace(MlirType type);

MLIR_CAPI_EXPORTED bool mlirTypeIsAVyreStruct(MlirType type);
MLIR_CAPI_EXPORTED MlirType mlirVyreStructTypeGet(MlirLocation loc,
                                                  intptr_t numFields,
                                                  const MlirStringRef *names,
                                                  const MlirType *types);
MLIR_CAPI_EXPORTED intptr_t mlirVyreStructTypeGetNumFields(MlirType type);
MLIR_CAPI_EXPORTED MlirStringRef
mlirVyreStructTypeGetFieldName(MlirType type, intptr_t position);
MLIR_CAPI_EXPORTED MlirType mlirVyreStructTypeGetFieldType(MlirType type,
                                                           intptr_t position);

MLIR_CAPI_EXPORTED bool mlirTypeIsAVyreVar(MlirType type);
MLIR_CAPI_EXPORTED MlirType mlirVyreVarTypeGet(MlirLocation loc,
                                               MlirType valueType);
MLIR_CAPI_EXPORTED MlirType mlirVyreVarTypeGetValueType(MlirType type);

//===----------------------------------------------------------------------===//
// Importing
//===----------------------------------------------------------------------===//

/// Gives a kernel for each compute entry point of a WGSL shader, or a null
/// module. Locations have `name` as their file.
MLIR_CAPI_EXPORTED MlirModule mlirVyreImportWGSL(MlirContext context,
                                                 MlirStringRef text,
                                                 MlirStringRef name);

//===----------------------------------------------------------------------===//
// Compiling
//
// These leave `module` as it is, and call `callback` once, on success. A target
// is spelled as for `--target`.
//===----------------------------------------------------------------------===//

/// Gives a .vyre bundle with a variant for each target or, with none, for the
/// module's own.
MLIR_CAPI_EXPORTED MlirLogicalResult mlirVyreCompileToBundle(
    MlirModule module, intptr_t numTargets, const MlirStringRef *targets,
    MlirStringCallback callback, void *userData);

/// Gives one kernel's SPIR-V binary. `kernel` may be empty if there is only
/// one, and `target` to take the module's own.
MLIR_CAPI_EXPORTED MlirLogicalResult mlirVyreCompileToSPIRV(
    MlirModule module, MlirStringRef kernel, MlirStringRef target,
    MlirStringCallback callback, void *userData);

#ifdef __cplusplus
} // extern "C"
#endif

#endif // VYRE_C_COMPILER_H
