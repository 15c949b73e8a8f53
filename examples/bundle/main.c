//===- main.c - Runs an embedded bundle -----------------------------------===//
//
// Prints the XXH64 of what some base64url text decodes to: fingerprint YWJj
//
//===----------------------------------------------------------------------===//

#include "fingerprint_bundle.h"
#include "vyre/runtime.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(VyreStatus status) {
  if (status == VYRE_OK)
    return;
  fprintf(stderr, "error: %s\n", vyreGetErrorMessage());
  exit(1);
}

static void readResult(const VyreCall *call, const char *name, void *data,
                       size_t size) {
  VyreBuffer *result;
  check(vyreCallGetResult(call, name, &result));
  check(vyreBufferRead(result, 0, data, size));
  vyreBufferDestroy(result);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: fingerprint TEXT\n", stderr);
    return 1;
  }
  VyreDevice *device;
  VyreBundle *bundle;
  VyreCall *call;
  VyreBuffer *text;
  check(vyreDeviceOpen(NULL, NULL, &device));
  check(vyreBundleLoad(fingerprint_bundle, fingerprint_bundle_size, &bundle));
  check(vyreCallCreate(device, bundle, "fingerprint", &call));
  check(vyreBufferCreate(device, strlen(argv[1]), argv[1], &text));
  check(vyreCallSetBuffer(call, "text", text));
  check(vyreCallRun(call, NULL));

  uint32_t status[2];
  uint64_t hash;
  readResult(call, "status", status, sizeof(status));
  readResult(call, "hash", &hash, sizeof(hash));
  if (status[0] != 0)
    fprintf(stderr, "error: not base64url, at offset %" PRIu32 "\n", status[1]);
  else
    printf("%016" PRIx64 "\n", hash);

  vyreBufferDestroy(text);
  vyreCallDestroy(call);
  vyreBundleDestroy(bundle);
  vyreDeviceDestroy(device);
  return status[0] != 0;
}
