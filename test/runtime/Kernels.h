//===- Kernels.h - The bundle of Inputs/Kernels.mlir ------------*- C++ -*-===//

#ifndef VYRE_TEST_RUNTIME_KERNELS_H
#define VYRE_TEST_RUNTIME_KERNELS_H

#include "Support.h"
#include "Testing.h"

#include <fstream>

namespace vyre::test {

inline Bundle loadKernels() {
  std::ifstream file(VYRE_TEST_BUNDLE, std::ios::binary);
  std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  return must(Bundle::load(bytes));
}

inline Call prepare(const std::string &entry,
                    const Device &device = getDevice()) {
  return must(Call::create(device, loadKernels(), entry));
}

/// From making buffers to reading results, with each kind of step in between.
/// Whatever it returns, it gives no wrong result.
inline Status useEverything(const Device &device, const Bundle &bundle,
                            uint32_t number) {
  VYRE_ASSIGN(Buffer total, Buffer::copyOf(device, Words{number, 100}));
  VYRE_ASSIGN(Call advance, Call::create(device, bundle, "advance"));
  VYRE_TRY(advance.setBuffer("total", total));
  VYRE_TRY(advance.setScalar("trips", 3));
  RunOptions options;
  options.profile = true;
  VYRE_TRY(advance.run(options));
  VYRE_ASSIGN(Words sums, total.readAll<uint32_t>());
  EXPECT_EQ(sums, (Words{number + 3, 103}));

  VYRE_ASSIGN(Call some, Call::create(device, bundle, "some"));
  VYRE_TRY(some.setBuffer("count", total));
  if (Status status = some.run(); !status.ok()) {
    EXPECT_FALSE(some.getResult("visits").ok());
    return status;
  }
  VYRE_ASSIGN(Buffer visits, some.getResult("visits"));
  VYRE_ASSIGN(Words marks, visits.readAll<uint32_t>());
  EXPECT_EQ(marks, Words(number + 3, 1));
  return {};
}

} // namespace vyre::test

#endif // VYRE_TEST_RUNTIME_KERNELS_H
