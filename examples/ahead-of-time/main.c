//===- main.c - Calls compiled host code ----------------------------------===//

#include <stdint.h>
#include <stdio.h>

/// A `memref<?xf32>`.
typedef struct {
  float *allocated, *aligned;
  int64_t offset, size, stride;
} Floats;

void _mlir_ciface_sortDescending(Floats *keys);

int main(void) {
  float keys[] = {2.5f, -1, 40, 0.125f};
  _mlir_ciface_sortDescending(&(Floats){keys, keys, 0, 4, 1});
  printf("%g %g %g %g\n", keys[0], keys[1], keys[2], keys[3]);
  return 0;
}
