// Proves that the headers are C, and that a C program can link the runtime.

#include "vyre/runtime.h"
#include "vyre/runtime_vulkan.h"

#include <stdio.h>
#include <string.h>

int main(void) {
  const VyreDeviceOptions options = {.structSize = sizeof(options)};
  const char text[] = "there and back";
  char copy[sizeof(text)] = "";
  VyreDevice *device = NULL;
  VyreBuffer *buffer = NULL;
  if (vyreDeviceOpen(NULL, &options, &device) ||
      vyreBufferCreate(device, sizeof(text), text, &buffer) ||
      vyreBufferRead(buffer, 0, copy, sizeof(copy)))
    fprintf(stderr, "%s\n", vyreGetErrorMessage());
  vyreDeviceDestroy(device);
  vyreBufferDestroy(buffer);
  return strcmp(text, copy) != 0;
}
