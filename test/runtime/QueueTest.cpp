//===- QueueTest.cpp - Work that is queued, and awaited later -------------===//

#include "FaultyDriver.h"
#include "Kernels.h"

#include <future>
#include <random>

using namespace vyre;
using namespace vyre::test;

namespace {
/// Queues the program `mix`.
class Mixer {
public:
  explicit Mixer(const Device &device)
      : call(prepare("mix", device)), sound(upload({0}, device)),
        faulty(upload({1}, device)) {}

  Buffer mix(const Buffer &a, const Buffer &b, bool fails = false) {
    EXPECT_TRUE(call.setBuffer("a", a).ok() && call.setBuffer("b", b).ok() &&
                call.setBuffer("fault", fails ? faulty : sound).ok());
    event = must(call.queue());
    Buffer result = must(call.getResult("mixed"));
    call.releaseBuffers();
    return result;
  }

  Event event;

private:
  Call call;
  Buffer sound, faulty;
};

class Queued : public testing::Test {
protected:
  Application app;
  Device device = openFaulty(app);
  Mixer mixer{device};
  Buffer ones = upload({1, 1}, device);
};
} // namespace

TEST_F(Queued, DependentCallsNeedNoWait) {
  Buffer total = upload({0, 5}, device);
  for (int i = 0; i < 1000; ++i)
    total = mixer.mix(ones, total);
  EXPECT_EQ(download(total), (Words{4000, 4005}));
  EXPECT_TRUE(mixer.event.isDone());
}

TEST_F(Queued, AFailureReachesAllThatDependsOnIt) {
  Buffer bad = mixer.mix(ones, ones, /*fails=*/true);
  Event first = std::move(mixer.event);
  Buffer good = mixer.mix(ones, ones), copy = upload({0, 0}, device);
  Event independent = std::move(mixer.event);
  ASSERT_OK(copy.queueCopyFrom(0, mixer.mix(good, bad), 0, 4));

  ASSERT_OK(independent.wait());
  EXPECT_EQ(download(good), (Words{5, 5}));
  for (const Status &status :
       {copy.readAll<uint32_t>().getStatus(), first.wait(), first.wait(),
        mixer.event.wait(), must(bad.getEvent()).wait(), device.wait()})
    EXPECT_FAILS(status, VYRE_INVALID_ARGUMENT, "told to fail");
  ASSERT_OK(device.wait());

  ASSERT_OK(bad.write(0, Words{2, 3}.data(), 8));
  EXPECT_EQ(download(mixer.mix(bad, ones)), (Words{8, 11}));
}

TEST_F(Queued, ALengthFromTheDeviceIsAwaited) {
  Call call = prepare("some", device);
  ASSERT_OK(call.setBuffer("count", mixer.mix(ones, ones)));
  ASSERT_OK(call.queue());
  EXPECT_EQ(getResult(call, "visits"), Words(5, 1));
}

TEST_F(Queued, ARepeatedCallIsNotRecordedAgain) {
  Call call = prepare("some", device);
  ASSERT_OK(call.setBuffer("count", ones));
  for (int i = 0; i < 3; ++i)
    ASSERT_OK(call.run());
  faults = {};
  for (int i = 0; i < 10; ++i)
    ASSERT_OK(call.run());
  EXPECT_EQ(faults.submissions, 10u);
  EXPECT_EQ(faults.recordings, 0u);
  EXPECT_EQ(faults.allocations, 0u);
  EXPECT_EQ(getResult(call, "visits"), Words{1});
}

TEST_F(Queued, WorkOutlivesEveryHandle) {
  std::string printed;
  RunOptions options;
  options.printContext = &printed;
  options.print = [](void *into, const char *text, size_t size) {
    static_cast<std::string *>(into)->append(text, size);
  };
  {
    Call call = prepare("greet", must(Device::open()));
    ASSERT_OK(call.setGrid(1));
    for (int most : {1, 2, 3}) {
      ASSERT_OK(call.setScalar("most", most));
      ASSERT_OK(call.queue(options));
    }
  }
  EXPECT_EQ(printed, "hello 1\nhello 2\nhello 3\n");
}

/// Does random things to some buffers, and the same one by one to their models.
static void runRandomGraph(const Device &device, const Buffer &shared,
                           uint32_t seed) {
  struct Modelled {
    Buffer buffer;
    Words model;
  };
  std::mt19937 random(seed);
  auto below = [&](size_t end) { return uint32_t(random() % end); };
  auto makeWords = [&](size_t count) {
    Words words(count);
    std::ranges::generate(words, std::ref(random));
    return words;
  };
  auto make = [&]() -> Modelled {
    Words words(below(4) ? 1 + below(300) : 16000 + below(9000));
    if (below(2))
      return {must((below(3) ? Buffer::zeroed
                             : Buffer::onHost)(device, 4 * words.size())),
              words};
    words = makeWords(words.size());
    return {upload(words, device), words};
  };
  Mixer mixer(device);
  Call add = prepare("add", device), advance = prepare("advance", device);
  ASSERT_OK(advance.setBuffer("total", shared));
  ASSERT_OK(advance.setScalar("trips", 1));
  std::array all = {make(), make(), make(), make(), make()};

  for (int step = 0; step < 150; ++step) {
    Modelled &x = all[below(all.size())], &y = all[below(all.size())];
    uint32_t count = below(std::min(x.model.size(), y.model.size()) + 1),
             start = below(x.model.size() - count + 1);
    switch (below(8)) {
    case 0:
      x = make();
      break;
    case 1: {
      Words words = makeWords(count);
      ASSERT_OK(x.buffer.write(4 * start, words.data(), 4 * count));
      std::ranges::copy(words, x.model.begin() + start);
      break;
    }
    case 2:
      if (&x == &y)
        break;
      ASSERT_OK(below(2)
                    ? x.buffer.copyFrom(4 * start, y.buffer, 0, 4 * count)
                    : x.buffer.queueCopyFrom(4 * start, y.buffer, 0, 4 * count)
                          .getStatus());
      std::copy_n(y.model.begin(), count, x.model.begin() + start);
      break;
    case 3:
      ASSERT_TRUE(download(x.buffer) == x.model) << seed << ", step " << step;
      break;
    case 4:
      ASSERT_OK(add.setBuffer("values", x.buffer));
      ASSERT_OK(add.setScalar("step", count));
      ASSERT_OK(add.setGrid(x.model.size() / 64 + 1));
      ASSERT_OK(below(4) ? add.queue().getStatus() : add.run());
      add.releaseBuffers();
      for (uint32_t &word : x.model)
        word += count;
      break;
    default: {
      Words mixed = x.model;
      for (size_t i = 0; i < mixed.size(); ++i)
        mixed[i] = 3 * mixed[i] + (i < y.model.size() ? y.model[i] : 0) + 1;
      all[below(all.size())] = {mixer.mix(x.buffer, y.buffer), mixed};
    }
    }
    if (step % 10 == 0)
      ASSERT_OK(advance.queue());
    if (below(100) == 0)
      device.trim();
  }
  for (const auto &[buffer, model] : all)
    EXPECT_TRUE(download(buffer) == model) << seed;
}

TEST(Threads, QueueRandomGraphsAsIfEachRanOneByOne) {
  Application app;
  faults = {};
  uint32_t seed = testing::UnitTest::GetInstance()->random_seed() *
                  GTEST_FLAG_GET(shuffle) * 100;
  for (const Device &device : {must(Device::open()), openFaulty(app)}) {
    Buffer shared = upload({0}, device);
    std::vector<std::future<void>> threads;
    while (threads.size() < 4)
      threads.push_back(std::async(std::launch::async, runRandomGraph,
                                   std::cref(device), std::cref(shared),
                                   ++seed));
    for (std::future<void> &thread : threads)
      thread.get();
    EXPECT_EQ(download(shared), Words{4 * 15});
  }
}
