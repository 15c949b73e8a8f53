//===- Kernels.h - The bundle of Inputs/Kernels.mlir ------------*- C++ -*-===//

#ifndef VYRE_TEST_RUNTIME_KERNELS_H
#define VYRE_TEST_RUNTIME_KERNELS_H

#include "Testing.h"

#include <fstream>

namespace vyre::test {

inline Bundle loadKernels() {
  std::ifstream file(VYRE_TEST_BUNDLE, std::ios::binary);
  std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  return must(Bundle::load(bytes));
}

} // namespace vyre::test

#endif // VYRE_TEST_RUNTIME_KERNELS_H
