//===- Testing.cpp - What the runtime's tests share -----------------------===//

#include "Testing.h"

using namespace vyre;
using namespace vyre::test;

testing::AssertionResult test::hasStatus(const Status &status, VyreStatus code,
                                         std::string_view part) {
  if (status.getCode() == code &&
      status.getMessage().find(part) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << status;
}

static std::optional<Device> sharedDevice;

const Device &test::getDevice() {
  if (!sharedDevice)
    sharedDevice = must(Device::open());
  return *sharedDevice;
}

TemporaryFolder::TemporaryFolder() : path(testing::TempDir() + "vyre-XXXXXX") {
  if (!mkdtemp(path.data()))
    throw std::runtime_error("cannot create " + path);
}

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  int status = RUN_ALL_TESTS();
  // Now, while the validation layer can still report objects that were leaked.
  sharedDevice.reset();
  return status;
}
