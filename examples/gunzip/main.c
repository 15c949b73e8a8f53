//===- main.c - gunzip < FILE.gz > FILE -----------------------------------===//

#include "vyre-c/Engine.h"

#include <stdio.h>

static int64_t readFrom(void *file, void *data, size_t size) {
  size_t count = fread(data, 1, size, file);
  return ferror(file) ? -1 : (int64_t)count;
}

static bool writeTo(void *file, const void *data, size_t size) {
  return fwrite(data, 1, size, file) == size && fflush(file) == 0;
}

int main(void) {
  VyreEngine *engine = NULL;
  VyreEngineCall *call = NULL;
  bool failed = vyreEngineCreate(NULL, &engine) ||
                vyreEngineLoadOp(engine, "decompress.gzip", &call) ||
                vyreEngineCallSetReader(call, readFrom, stdin) ||
                vyreEngineCallSetWriter(call, writeTo, stdout) ||
                vyreEngineCallRun(call);
  if (failed)
    fprintf(stderr, "gunzip: %s\n", vyreEngineGetErrorMessage());
  vyreEngineCallDestroy(call);
  vyreEngineDestroy(engine);
  return failed;
}
