//===- Testing.h - What the runtime's tests share ---------------*- C++ -*-===//

#ifndef VYRE_TEST_RUNTIME_TESTING_H
#define VYRE_TEST_RUNTIME_TESTING_H

#include "vyre/cxx/Runtime.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

namespace vyre::runtime {
inline std::ostream &operator<<(std::ostream &os, const Status &status) {
  return os << "status " << status.getCode() << ": " << status.getMessage();
}
} // namespace vyre::runtime

namespace vyre::test {

using namespace runtime;
using Words = std::vector<uint32_t>;

inline const Status &getStatus(const Status &status) { return status; }
template <typename T>
const Status &getStatus(const StatusOr<T> &value) {
  return value.getStatus();
}

testing::AssertionResult hasStatus(const Status &status, VyreStatus code,
                                   std::string_view part);

#define ASSERT_OK(expression)                                                  \
  ASSERT_TRUE(hasStatus(getStatus(expression), VYRE_OK, ""))
/// Expects a failure with this code, whose message holds `part`.
#define EXPECT_FAILS(expression, code, part)                                   \
  EXPECT_TRUE(hasStatus(getStatus(expression), code, part))

/// The value of a step that the test takes for granted. A failure ends the
/// test.
template <typename T>
T must(StatusOr<T> value) {
  if (!value.ok())
    throw std::runtime_error(value.getStatus().getMessage());
  return std::move(*value);
}

/// The default device, open for the whole of the test program.
const Device &getDevice();

inline Buffer upload(const Words &words, const Device &device = getDevice()) {
  return must(Buffer::copyOf(device, words));
}
inline Words download(const Buffer &buffer) {
  return must(buffer.readAll<uint32_t>());
}
inline Words getResult(const Call &call, const std::string &name) {
  return download(must(call.getResult(name)));
}

/// A new folder that is removed with its contents.
class TemporaryFolder {
public:
  TemporaryFolder();
  ~TemporaryFolder() { std::filesystem::remove_all(path); }

  std::vector<std::filesystem::path> list() const {
    return {std::filesystem::directory_iterator(path), {}};
  }

  std::string path;
};

} // namespace vyre::test

#endif // VYRE_TEST_RUNTIME_TESTING_H
