//===- Compiler.cpp - The C API of the vyre compiler ----------------------===//

#include "vyre-c/Compiler.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Dialect/VyreDialect.h"
#include "vyre/Pipelines/Pipelines.h"
#include "vyre/Pipelines/Text.h"
#include "vyre/Registration.h"
#include "vyre/Target/Export.h"
#include "vyre/WGSL/Import.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace vyre;

//===----------------------------------------------------------------------===//
// Registration
//===----------------------------------------------------------------------===//

/// By hand, since MLIR's macro would leave out the extensions that add the
/// library.
MlirDialectHandle mlirGetDialectHandle__vyre__() { // NOLINT: MLIR's name
  static MlirDialectRegistrationHooks hooks = {
      [](MlirDialectRegistry registry) {
        registerAllVyreDialects(*unwrap(registry));
      },
      [](MlirContext context) {
        DialectRegistry registry;
        registerAllVyreDialects(registry);
        unwrap(context)->appendDialectRegistry(registry);
        return wrap(static_cast<Dialect *>(
            unwrap(context)->getOrLoadDialect<VyreDialect>()));
      },
      [] { return wrap(StringRef(VyreDialect::getDialectNamespace())); }};
  return {&hooks};
}

void mlirRegisterVyrePasses() { registerAllVyrePasses(); }

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

template <typename T, typename... Parameters>
static MlirType getChecked(MlirLocation loc, Parameters... parameters) {
  auto report = [&] { return emitError(unwrap(loc)); };
  MLIRContext *context = unwrap(loc).getContext();
  if (context->getLoadedDialect<VyreDialect>())
    return wrap(T::getChecked(report, context, parameters...));
  report() << "the vyre dialect is not loaded";
  return {nullptr};
}

bool mlirTypeIsAVyreBuffer(MlirType type) {
  return isa<BufferType>(unwrap(type));
}

MlirType mlirVyreBufferTypeGet(MlirLocation loc, MlirType elementType,
                               MlirVyreAccess access) {
  return getChecked<BufferType>(loc, unwrap(elementType), Access(access));
}

MlirType mlirVyreBufferTypeGetElementType(MlirType type) {
  return wrap(cast<BufferType>(unwrap(type)).getElementType());
}

MlirVyreAccess mlirVyreBufferTypeGetAccess(MlirType type) {
  return MlirVyreAccess(cast<BufferType>(unwrap(type)).getAccess());
}

bool mlirTypeIsAVyreArray(MlirType type) {
  return isa<ArrayType>(unwrap(type));
}

MlirType mlirVyreArrayTypeGet(MlirLocation loc, uint32_t length,
                              MlirType elementType, MlirVyreSpace space) {
  return getChecked<ArrayType>(loc, length, unwrap(elementType), Space(space));
}

uint32_t mlirVyreArrayTypeGetLength(MlirType type) {
  return cast<ArrayType>(unwrap(type)).getLength();
}

MlirType mlirVyreArrayTypeGetElementType(MlirType type) {
  return wrap(cast<ArrayType>(unwrap(type)).getElementType());
}

MlirVyreSpace mlirVyreArrayTypeGetSpace(MlirType type) {
  return MlirVyreSpace(cast<ArrayType>(unwrap(type)).getSpace());
}

bool mlirTypeIsAVyreStruct(MlirType type) {
  return isa<StructType>(unwrap(type));
}

MlirType mlirVyreStructTypeGet(MlirLocation loc, intptr_t numFields,
                               const MlirStringRef *names,
                               const MlirType *types) {
  SmallVector<StringAttr> fieldNames;
  SmallVector<Type> fieldTypes;
  for (MlirStringRef name : ArrayRef(names, numFields))
    fieldNames.push_back(
        StringAttr::get(unwrap(loc).getContext(), unwrap(name)));
  return getChecked<StructType>(loc, ArrayRef(fieldNames),
                                unwrapList(numFields, types, fieldTypes),
                                ArrayRef<uint32_t>());
}

intptr_t mlirVyreStructTypeGetNumFields(MlirType type) {
  return cast<StructType>(unwrap(type)).getTypes().size();
}

MlirStringRef mlirVyreStructTypeGetFieldName(MlirType type, intptr_t position) {
  return wrap(cast<StructType>(unwrap(type)).getNames()[position].getValue());
}

MlirType mlirVyreStructTypeGetFieldType(MlirType type, intptr_t position) {
  return wrap(cast<StructType>(unwrap(type)).getTypes()[position]);
}

bool mlirTypeIsAVyreVar(MlirType type) { return isa<VarType>(unwrap(type)); }

MlirType mlirVyreVarTypeGet(MlirLocation loc, MlirType valueType) {
  return getChecked<VarType>(loc, unwrap(valueType));
}

MlirType mlirVyreVarTypeGetValueType(MlirType type) {
  return wrap(cast<VarType>(unwrap(type)).getValueType());
}

//===----------------------------------------------------------------------===//
// Importing
//===----------------------------------------------------------------------===//

MlirModule mlirVyreImportWGSL(MlirContext context, MlirStringRef text,
                              MlirStringRef name) {
  std::string storage;
  return wrap(importWGSL({decodeText(unwrap(text), storage), unwrap(name)},
                         *unwrap(context))
                  .release());
}

//===----------------------------------------------------------------------===//
// Compiling
//===----------------------------------------------------------------------===//

/// Also verifies the module, which may have been built an op at a time.
static FailureOr<SmallVector<Target>> prepare(ModuleOp module,
                                              ArrayRef<MlirStringRef> specs) {
  SmallVector<Target> targets;
  for (MlirStringRef spec : specs)
    if (llvm::Error error =
            parseTarget(unwrap(spec)).moveInto(targets.emplace_back()))
      return emitError(module.getLoc(), toString(std::move(error)));
  if (failed(verify(module)))
    return failure();
  return targets;
}

template <typename T>
static MlirLogicalResult deliver(const FailureOr<std::vector<T>> &data,
                                 MlirStringCallback callback, void *userData) {
  if (succeeded(data))
    callback({reinterpret_cast<const char *>(data->data()),
              data->size() * sizeof(T)},
             userData);
  return wrap(LogicalResult(data));
}

MlirLogicalResult mlirVyreCompileToBundle(MlirModule module,
                                          intptr_t numTargets,
                                          const MlirStringRef *targets,
                                          MlirStringCallback callback,
                                          void *userData) {
  FailureOr<SmallVector<Target>> parsed =
      prepare(unwrap(module), ArrayRef(targets, numTargets));
  if (failed(parsed))
    return mlirLogicalResultFailure();
  return deliver(compileToBundle(unwrap(module), *parsed), callback, userData);
}

MlirLogicalResult mlirVyreCompileToSPIRV(MlirModule module,
                                         MlirStringRef kernel,
                                         MlirStringRef target,
                                         MlirStringCallback callback,
                                         void *userData) {
  FailureOr<SmallVector<Target>> parsed =
      prepare(unwrap(module), ArrayRef(&target, target.length ? 1 : 0));
  if (failed(parsed))
    return mlirLogicalResultFailure();
  OwningOpRef<ModuleOp> lowered = lowerToSPIRV(
      unwrap(module),
      parsed->empty() ? std::nullopt : std::optional(parsed->front()));
  if (!lowered)
    return mlirLogicalResultFailure();
  return deliver(serializeKernel(*lowered, unwrap(kernel)), callback, userData);
}
