//===- KernelTest.cpp - Running the compiler's kernels --------------------===//

#include "Application.h"
#include "Kernels.h"

#include <bit>
#include <fstream>

using namespace vyre::test;

/// Runs a bare kernel whose buffer `name` starts as `words`, and returns that.
static StatusOr<Words> run(Call &call, const std::string &name,
                           const Words &words) {
  Buffer buffer = upload(words);
  EXPECT_TRUE(call.setBuffer(name, buffer).ok());
  if (Status status = call.run(); !status.ok())
    return status;
  return download(buffer);
}

TEST(Kernel, NeedsAGrid) {
  Call call = prepare("visit");
  EXPECT_FAILS(run(call, "visits", {0}), VYRE_INVALID_ARGUMENT,
               "no grid was given");
}

TEST(Kernel, GetsScalarsOfEachWidth) {
  Call call = prepare("scalars");
  ASSERT_OK(call.setGrid(1));
  ASSERT_OK(call.setScalar("byte", 0xfe));
  ASSERT_OK(call.setScalar("pad", 7));
  ASSERT_OK(call.setScalar("wide", 0x1122334455667788));
  ASSERT_OK(call.setScalar("real", std::bit_cast<uint32_t>(1.5f)));
  EXPECT_EQ(must(run(call, "out", Words(5))),
            (Words{0xfe, 7, 0x55667788, 0x11223344, 0x3fc00000}));
}

TEST(Kernel, RunsOnAnEmptyBufferOrGrid) {
  Call call = prepare("visit");
  ASSERT_OK(call.setGrid(3));
  EXPECT_EQ(must(run(call, "visits", {})), Words());
  ASSERT_OK(call.setGrid(UINT64_MAX, 1, 0));
  EXPECT_EQ(must(run(call, "visits", {0})), Words{0});
}

TEST(Kernel, SplitsAGridAlongEachAxis) {
  constexpr uint64_t many = 65535 + 2;
  Call call = prepare("visit");
  for (auto [x, y, z] :
       {std::array<uint64_t, 3>{many, 2, 1}, {1, many, 2}, {2, 1, many}}) {
    ASSERT_OK(call.setGrid(x, y, z));
    Words visits = must(run(call, "visits", Words(2 * many)));
    EXPECT_EQ(std::ranges::count(visits, 1u), 2 * int64_t{many})
        << x << ' ' << y << ' ' << z;
  }
}

TEST(Kernel, RefusesAGridWhoseIdsOverflow) {
  Call visit = prepare("visit");
  ASSERT_OK(visit.setGrid(1, 1ull << 32));
  EXPECT_FAILS(run(visit, "visits", {}), VYRE_LIMIT_EXCEEDED,
               "along y, and the limit is 4294967295");
  Call lanes = prepare("lanes");
  ASSERT_OK(lanes.setGrid((1 << 25) + 1));
  EXPECT_FAILS(run(lanes, "out", {}), VYRE_LIMIT_EXCEEDED,
               "the limit is 33554432");
}

TEST(Kernel, ReadsAUniformOfUpTo16KiB) {
  Call call = prepare("last");
  ASSERT_OK(call.setGrid(1));
  for (size_t size : {1, 4096}) {
    Words table(size);
    table.back() = 42;
    ASSERT_OK(call.setBuffer("table", upload(table)));
    EXPECT_EQ(must(run(call, "out", {0})), Words{42});
  }
  ASSERT_OK(call.setBuffer("table", upload(Words(4097))));
  EXPECT_FAILS(run(call, "out", {0}), VYRE_LIMIT_EXCEEDED,
               "16388 bytes, and the limit is 16384");
}

TEST(Kernel, GetsFullSubgroupsOfTheStatedSize) {
  Call call = prepare("lanes");
  ASSERT_OK(call.setGrid(1));
  EXPECT_EQ(must(run(call, "out", Words(128))),
            Words(128, getDevice().getInfo().subgroupSize));
}

TEST(Kernel, EndsALongLoopRightlyOrNotAtAll) {
  Call call = prepare("churn");
  ASSERT_OK(call.setGrid(1));
  // The short run comes second, to show that a fault does not linger.
  for (uint32_t trips : {70000, 100}) {
    uint32_t expected = 1;
    for (uint32_t i = 0; i < trips; ++i)
      expected = expected * expected + i;
    ASSERT_OK(call.setScalar("trips", trips));
    if (trips > 65535 && getDevice().getInfo().cutsLoops)
      EXPECT_FAILS(run(call, "out", {0}), VYRE_LOOP_CUT, "cut a loop short");
    else
      EXPECT_EQ(must(run(call, "out", {0})), Words{expected});
  }
}

TEST(Kernel, PrintsAndAssertsThroughTheCaller) {
  struct Output {
    std::string text;
    uint64_t lost = 0;
  } output;
  RunOptions options;
  options.printContext = &output;
  options.print = [](void *context, const char *text, size_t size) {
    static_cast<Output *>(context)->text.append(text, size);
  };
  options.reportLost = [](void *context, uint64_t count) {
    static_cast<Output *>(context)->lost += count;
  };
  options.logBytes = 16;
  Call call = prepare("greet");
  ASSERT_OK(call.setScalar("most", 4));
  ASSERT_OK(call.setGrid(5));
  EXPECT_FAILS(call.run(options), VYRE_ASSERTION_FAILED,
               "invocation 0 of workgroup 4: too many");
  EXPECT_EQ(output.text, "hello 4\nhello 4\n");
  EXPECT_EQ(output.lost, 3u);

  // Nothing lingers from the failed run.
  output = {};
  ASSERT_OK(call.setGrid(1));
  ASSERT_OK(call.run(options));
  EXPECT_EQ(output.text, "hello 4\n");
  EXPECT_EQ(output.lost, 0u);
}

TEST(Kernel, WritesALentBufferAndNothingAroundIt) {
  Application app;
  Device device = app.adopt();
  Call call = prepare("add", device);
  ASSERT_OK(call.setGrid(1));
  ASSERT_OK(call.setScalar("step", 5));
  ASSERT_OK(
      call.setBuffer("values", must(lend(device, app.describe(256, 12)))));
  ASSERT_OK(call.run());
  EXPECT_EQ(Words(app.words + 63, app.words + 69), (Words{0, 5, 5, 5, 0, 0}));

  Call uniform = prepare("last", device);
  ASSERT_OK(uniform.setGrid(1));
  ASSERT_OK(
      uniform.setBuffer("table", must(lend(device, app.describe(0, 16)))));
  ASSERT_OK(uniform.setBuffer("out", upload({0}, device)));
  EXPECT_FAILS(uniform.run(), VYRE_INVALID_ARGUMENT, "as a uniform");
}

TEST(Kernel, IsCachedOnDiskAndSurvivesDamageThere) {
  TemporaryFolder folder;
  DeviceOptions options;
  options.cacheDirectory = folder.path.c_str();
  auto runOnNewDevice = [&] {
    Device device = must(Device::open("", options));
    Call call = prepare("visit", device);
    Buffer visits = upload({0}, device);
    EXPECT_TRUE(call.setGrid(1).ok() && call.setBuffer("visits", visits).ok() &&
                call.run().ok());
    return download(visits);
  };
  EXPECT_EQ(runOnNewDevice(), Words{1});
  ASSERT_EQ(folder.list().size(), 1u);
  std::filesystem::path file = folder.list()[0];
  // Dated back, since a rewrite within the clock's tick would not show.
  last_write_time(file, last_write_time(file) - std::chrono::hours(1));
  auto written = last_write_time(file);
  EXPECT_EQ(runOnNewDevice(), Words{1});
  EXPECT_EQ(last_write_time(file), written);

  resize_file(file, 20);
  EXPECT_EQ(runOnNewDevice(), Words{1});
  EXPECT_GT(file_size(file), 20u);

  // Drivers trust what they are given, so a changed byte must not reach one.
  auto read = [&] {
    std::ifstream stream(file, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(stream), {});
  };
  for (size_t eighth = 0; eighth <= 8; ++eighth) {
    std::string damaged = read();
    damaged[(damaged.size() - 1) * eighth / 8] ^= 0x40;
    std::ofstream(file, std::ios::binary) << damaged;
    EXPECT_EQ(runOnNewDevice(), Words{1});
    EXPECT_NE(read(), damaged) << eighth;
  }
}

TEST(Program, CarriesStateAcrossRuns) {
  Call call = prepare("advance");
  Buffer total = upload({0, 100});
  ASSERT_OK(call.setBuffer("total", total));
  uint32_t sum = 0;
  // Odd and even numbers of swaps, and more than one descriptor pool holds.
  for (uint32_t trips : {0, 1, 2, 3, 700}) {
    ASSERT_OK(call.setScalar("trips", trips));
    ASSERT_OK(call.run());
    sum += trips;
    EXPECT_EQ(download(total), (Words{sum, sum + 100}));
    EXPECT_LE(call.getStatistics()->submissions, 1u);
  }
}

TEST(Program, DispatchesAndMeasuresOnTheDevice) {
  Call call = prepare("some");
  ASSERT_OK(call.setBuffer("count", upload({3})));
  ASSERT_OK(call.run());
  EXPECT_EQ(getResult(call, "visits"), Words(3, 1));
  EXPECT_EQ(std::ranges::count(getResult(call, "all"), 1u), 3);
  EXPECT_EQ(call.getStatistics()->submissions, 1u);
}

TEST(Program, IsProfiledByDispatch) {
  Call call = prepare("advance");
  // More dispatches than one submission has timestamps for.
  ASSERT_OK(call.setScalar("trips", 1100));
  EXPECT_EQ(must(run(call, "total", {0})), Words{1100});
  EXPECT_EQ(call.getStatistics()->profileCount, 0u);

  RunOptions options;
  options.profile = true;
  ASSERT_OK(call.run(options));
  const VyreRunStatistics &statistics = *call.getStatistics();
  ASSERT_EQ(statistics.profileCount, 1u);
  EXPECT_THAT(statistics.profile[0]->kernel, testing::StartsWith("successor"));
  EXPECT_EQ(statistics.profile[0]->count, 1100u);
  EXPECT_GT(statistics.profile[0]->seconds, 0);
  EXPECT_LE(statistics.profile[0]->seconds, statistics.deviceSeconds);
}
