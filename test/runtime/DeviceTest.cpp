//===- DeviceTest.cpp - Devices and their buffers -------------------------===//

#include "Testing.h"

#include <thread>

using namespace vyre::test;

TEST(Device, OpensByIndexOrByPartOfItsName) {
  DeviceList devices = must(DeviceList::create());
  EXPECT_STREQ(getDevice().getInfo().name, devices[devices.getDefault()].name);
  EXPECT_EQ(vyreDeviceListGetInfo(devices.get(), devices.size()), nullptr);

  size_t last = devices.size() - 1;
  EXPECT_STREQ(must(Device::open(std::to_string(last))).getInfo().name,
               devices[last].name);
  std::string part = devices[last].name + 1;
  std::ranges::transform(part, part.begin(), ::toupper);
  EXPECT_STREQ(must(Device::open(part)).getInfo().name, devices[last].name);
}

TEST(Device, ListsTheChoicesWhenNoneMatches) {
  EXPECT_FAILS(Device::open("no such thing"), VYRE_NOT_FOUND,
               getDevice().getInfo().name);
  EXPECT_FAILS(Device::open("99"), VYRE_NOT_FOUND, "no device matches '99'");
}

TEST(Device, CutsLoopsByDefaultOnlyIfAllDo) {
  DeviceList devices = must(DeviceList::create());
  for (size_t i = 0; i < devices.size(); ++i)
    EXPECT_LE(getDevice().getInfo().cutsLoops, devices[i].cutsLoops);
}

TEST(Device, TakesOptionsOfOtherAges) {
  auto open = [](const VyreDeviceOptions &options) {
    return makeHandle<Device>(vyreDeviceOpen, nullptr, &options);
  };
  struct Newer {
    DeviceOptions known;
    uint64_t unknown = 1;
  } newer;
  newer.known.structSize = sizeof(newer);
  EXPECT_FAILS(open(newer.known), VYRE_UNSUPPORTED, "does not know");
  newer.unknown = 0;
  ASSERT_OK(open(newer.known));

  DeviceOptions older;
  older.timeoutSeconds = -1;
  EXPECT_FAILS(open(older), VYRE_INVALID_ARGUMENT, "negative");
  older.structSize = offsetof(VyreDeviceOptions, timeoutSeconds);
  ASSERT_OK(open(older));
  older.structSize = 0;
  EXPECT_FAILS(open(older), VYRE_INVALID_ARGUMENT, "structSize");
}

TEST(Device, KeepsAMessageForEachThread) {
  EXPECT_EQ(vyreCallRun(nullptr, nullptr), VYRE_INVALID_ARGUMENT);
  std::thread([] {
    EXPECT_FAILS(Bundle::load({}), VYRE_INVALID_BUNDLE, "not a");
  }).join();
  EXPECT_STREQ(vyreGetErrorMessage(), "a required argument is null");
}

TEST(Buffer, StartsZeroed) {
  // Leaves other bytes in memory that may be reused.
  upload(Words(1000, ~0u));
  EXPECT_EQ(download(must(Buffer::zeroed(getDevice(), 4000))), Words(1000));
}

TEST(Buffer, MayBeEmpty) {
  Buffer buffer = upload({});
  EXPECT_EQ(buffer.size(), 0u);
  ASSERT_OK(buffer.write(0, nullptr, 0));
  EXPECT_EQ(download(buffer), Words());
}

TEST(Buffer, IsReadAndWrittenByTheByte) {
  Buffer buffer = must(Buffer::copyOf(getDevice(), std::string("abcdefg")));
  ASSERT_OK(buffer.write(3, "XYZ", 3));
  std::string text(5, ' ');
  ASSERT_OK(buffer.read(2, text.data(), 5));
  EXPECT_EQ(text, "cXYZg");
}

TEST(Buffer, RefusesAnAccessOutOfBounds) {
  Buffer buffer = upload({1, 2});
  char bytes[9];
  EXPECT_FAILS(buffer.read(0, bytes, 9), VYRE_INVALID_ARGUMENT,
               "9 bytes at offset 0 do not fit");
  EXPECT_FAILS(buffer.write(UINT64_MAX, bytes, 2), VYRE_INVALID_ARGUMENT,
               "do not fit");
  EXPECT_FAILS(buffer.read(0, nullptr, 1), VYRE_INVALID_ARGUMENT, "null");
}

TEST(Buffer, IsHeldToTheDevicesLimit) {
  uint64_t limit = getDevice().getInfo().maxBufferBytes;
  EXPECT_EQ(limit % 16, 0u);
  for (uint64_t size : {limit + 1, UINT64_MAX})
    EXPECT_FAILS(Buffer::zeroed(getDevice(), size), VYRE_LIMIT_EXCEEDED,
                 std::to_string(limit));
}

TEST(Buffer, MayReachTheDevicesLimit) {
  const VyreDeviceInfo &info = getDevice().getInfo();
  if (info.kind != VYRE_DEVICE_CPU)
    GTEST_SKIP() << "a GPU may have less memory free than its limit";
  Buffer buffer = must(Buffer::zeroed(getDevice(), info.maxBufferBytes));
  char last = 0;
  ASSERT_OK(buffer.write(buffer.size() - 1, "x", 1));
  ASSERT_OK(buffer.read(buffer.size() - 1, &last, 1));
  EXPECT_EQ(last, 'x');
}

TEST(Buffer, OutlivesItsDevicesHandle) {
  Buffer buffer = upload({1, 2, 3}, must(Device::open()));
  EXPECT_EQ(download(buffer), (Words{1, 2, 3}));
}
