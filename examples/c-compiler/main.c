//===- main.c - Compiles a module through the C API -----------------------===//
//
// compile FILE.mlir > FILE.vyre
//
//===----------------------------------------------------------------------===//

#include "vyre-c/Compiler.h"

#include <stdio.h>

static void writeTo(MlirStringRef bytes, void *file) {
  fwrite(bytes.data, 1, bytes.length, file);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: compile FILE.mlir > FILE.vyre\n", stderr);
    return 1;
  }
  MlirContext context = mlirContextCreate();
  mlirDialectHandleLoadDialect(mlirGetDialectHandle__vyre__(), context);
  MlirModule module = mlirModuleCreateParseFromFile(
      context, mlirStringRefCreateFromCString(argv[1]));
  if (mlirModuleIsNull(module))
    return 1;
  MlirLogicalResult result =
      mlirVyreCompileToBundle(module, 0, NULL, writeTo, stdout);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  return mlirLogicalResultIsFailure(result) || fclose(stdout) != 0;
}
