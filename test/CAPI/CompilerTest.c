//===- CompilerTest.c - The compiler's C API ------------------------------===//

#undef NDEBUG

#include "vyre-c/Compiler.h"
#include "vyre/runtime.h"

#include "mlir-c/BuiltinTypes.h"
#include "mlir-c/Diagnostics.h"
#include "mlir-c/Pass.h"

#include <assert.h>
#include <string.h>

/// The diagnostics, or whatever else was last printed.
static char text[1 << 16];

static void append(MlirStringRef part, void *unused) {
  (void)unused;
  assert(strlen(text) + part.length < sizeof(text));
  strncat(text, part.data, part.length);
}

static MlirLogicalResult keepDiagnostic(MlirDiagnostic diagnostic,
                                        void *unused) {
  mlirDiagnosticPrint(diagnostic, append, unused);
  return mlirLogicalResultSuccess();
}

static bool takeText(const char *part) {
  bool isThere = strstr(text, part);
  text[0] = '\0';
  return isThere;
}

static MlirStringRef ref(const char *string) {
  return mlirStringRefCreateFromCString(string);
}

static void testTypes(MlirContext context) {
  MlirLocation loc = mlirLocationUnknownGet(context);
  MlirType byte = mlirIntegerTypeGet(context, 8),
           real = mlirF32TypeGet(context);
  MlirStringRef names[] = {ref("tag"), ref("weight")};
  MlirType types[] = {byte, real};
  MlirType pair = mlirVyreStructTypeGet(loc, 2, names, types);
  assert(mlirTypeIsAVyreStruct(pair) && !mlirTypeIsAVyreBuffer(pair));
  assert(mlirVyreStructTypeGetNumFields(pair) == 2);
  assert(mlirStringRefEqual(mlirVyreStructTypeGetFieldName(pair, 1), names[1]));
  assert(mlirTypeEqual(mlirVyreStructTypeGetFieldType(pair, 1), real));

  MlirType buffer = mlirVyreBufferTypeGet(loc, pair, MlirVyreAccessUniform);
  mlirTypePrint(buffer, append, NULL);
  assert(takeText("!vyre.buffer<!vyre.struct<tag: i8, weight: f32>, uniform>"));
  assert(mlirTypeIsAVyreBuffer(buffer));
  assert(mlirTypeEqual(mlirVyreBufferTypeGetElementType(buffer), pair));
  assert(mlirVyreBufferTypeGetAccess(buffer) == MlirVyreAccessUniform);

  MlirType array = mlirVyreArrayTypeGet(loc, 7, byte, MlirVyreSpacePrivate);
  mlirTypePrint(array, append, NULL);
  assert(takeText("!vyre.array<7 x i8, private>"));
  assert(mlirTypeIsAVyreArray(array) && mlirVyreArrayTypeGetLength(array) == 7);
  assert(mlirTypeEqual(mlirVyreArrayTypeGetElementType(array), byte));
  assert(mlirVyreArrayTypeGetSpace(array) == MlirVyreSpacePrivate);

  MlirType var = mlirVyreVarTypeGet(loc, real);
  assert(mlirTypeIsAVyreVar(var));
  assert(mlirTypeEqual(mlirVyreVarTypeGetValueType(var), real));
  assert(mlirTypeIsNull(mlirVyreVarTypeGet(loc, mlirTF32TypeGet(context))));
  assert(takeText("but got 'tf32'"));
}

static void loadBundle(MlirStringRef bytes, void *bundle) {
  VyreStatus status = vyreBundleLoad(bytes.data, bytes.length, bundle);
  assert(status == VYRE_OK);
}

static void readFirstWord(MlirStringRef bytes, void *word) {
  memcpy(word, bytes.data, sizeof(uint32_t));
}

static void testCompiling(MlirContext context) {
  MlirModule module = mlirModuleCreateParse(
      context,
      ref("vyre.kernel @wide() workgroup_size(512) {}\n"
          "vyre.program @sum(%in: !vyre.buffer<i32>) -> !vyre.buffer<i32> {\n"
          "  %sum = vyre.reduce.sum %in : !vyre.buffer<i32>\n"
          "  vyre.return %sum : !vyre.buffer<i32>\n"
          "}"));
  assert(!mlirModuleIsNull(module));
  VyreBundle *bundle = NULL;
  MlirStringRef unknown = ref("laptop"), desktop = ref("desktop");
  assert(mlirLogicalResultIsFailure(
      mlirVyreCompileToBundle(module, 1, &unknown, loadBundle, &bundle)));
  assert(takeText("laptop"));
  assert(mlirLogicalResultIsFailure(
      mlirVyreCompileToBundle(module, 0, NULL, loadBundle, &bundle)));
  assert(takeText("needs 512 invocations") && !bundle);
  assert(mlirLogicalResultIsSuccess(
      mlirVyreCompileToBundle(module, 1, &desktop, loadBundle, &bundle)));
  assert(vyreBundleGetEntryCount(bundle) == 2);
  vyreBundleDestroy(bundle);

  uint32_t magic = 0;
  assert(mlirLogicalResultIsSuccess(mlirVyreCompileToSPIRV(
      module, ref("wide"), desktop, readFirstWord, &magic)));
  assert(magic == 0x07230203);
  mlirModuleDestroy(module);
}

static void testImporting(MlirContext context) {
  assert(mlirModuleIsNull(
      mlirVyreImportWGSL(context, ref("fn f() { g(); }"), ref("a.wgsl"))));
  assert(takeText("no function 'g'"));
  MlirModule module = mlirVyreImportWGSL(
      context, ref("@compute @workgroup_size(2) fn f() {}"), ref("b.wgsl"));
  mlirOperationPrint(mlirModuleGetOperation(module), append, NULL);
  assert(takeText("vyre.kernel @f() workgroup_size(2)"));
  mlirModuleDestroy(module);
}

static void testPasses(MlirContext context) {
  mlirRegisterVyrePasses();
  MlirModule module = mlirModuleCreateParse(
      context, ref("vyre.kernel @idle() workgroup_size(1) {}"));
  MlirPassManager passes = mlirPassManagerCreate(context);
  assert(mlirLogicalResultIsSuccess(mlirParsePassPipeline(
      mlirPassManagerGetAsOpPassManager(passes),
      ref("builtin.module(vyre-to-spirv)"), append, NULL)));
  MlirOperation op = mlirModuleGetOperation(module);
  assert(mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(passes, op)));
  mlirOperationPrint(op, append, NULL);
  assert(takeText("spirv.module @idle"));
  mlirPassManagerDestroy(passes);
  mlirModuleDestroy(module);
}

int main(void) {
  MlirContext context = mlirContextCreate();
  mlirContextAttachDiagnosticHandler(context, keepDiagnostic, NULL, NULL);
  assert(mlirTypeIsNull(mlirVyreVarTypeGet(mlirLocationUnknownGet(context),
                                           mlirF32TypeGet(context))));
  assert(takeText("not loaded"));
  mlirDialectHandleLoadDialect(mlirGetDialectHandle__vyre__(), context);
  testTypes(context);
  testCompiling(context);
  testImporting(context);
  testPasses(context);
  mlirContextDestroy(context);
  return 0;
}
