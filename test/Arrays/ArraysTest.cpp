//===- ArraysTest.cpp - Typed arrays against the standard library ---------===//

#include "vyre/Arrays.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <thread>

using namespace vyre::arrays;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using vyre::dsl::F32;
using vyre::dsl::I32;

static std::vector<int32_t> draw(size_t count, int32_t most) {
  std::mt19937 generator(count);
  std::vector<int32_t> values(count);
  for (int32_t &value : values)
    value = std::uniform_int_distribution(-most, most)(generator);
  return values;
}

TEST(Arrays, SumsWhatItComputes) {
  for (size_t count : {0, 1, 1025, 70000}) {
    std::vector<int32_t> values = draw(count, 30000);
    int64_t wanted = 0;
    for (int32_t value : values)
      wanted += value * value + 1;
    Array x(values);
    EXPECT_EQ(sum(x * x + 1).item(), wanted);
  }
}

TEST(Arrays, GroupsByKey) {
  std::vector<int32_t> days = draw(5000, 40), prices = draw(5001, 1 << 30);
  prices.pop_back();
  std::map<int32_t, int64_t> wanted, got;
  for (size_t i = 0; i < days.size(); ++i)
    wanted[days[i]] += prices[i];

  Array k(days), v(prices);
  Array order = argsort(k);
  auto [keys, sums] = reduceByKey(take(k, order), take(v, order));
  std::vector<int64_t> totals = sums.toVector();
  for (int32_t key : keys.toVector())
    got.emplace(key, totals.at(got.size()));
  EXPECT_EQ(got, wanted);
}

TEST(Arrays, OrdersAndSelects) {
  Array x{3, -1, 7, 3};
  EXPECT_THAT(sort(x, Order::Descending).toVector(), ElementsAre(7, 3, 3, -1));
  EXPECT_THAT(unique(x).toVector(), ElementsAre(-1, 3, 7));
  EXPECT_THAT(cumulativeSum(x).toVector(), ElementsAre(3, 2, 9, 12));
  EXPECT_THAT((x > 0).toVector(), ElementsAre(true, false, true, true));
  EXPECT_THAT(compact(x, x != 3).toVector(), ElementsAre(-1, 7));
  EXPECT_THAT(where(x < 0, 0 - x, iota<int32_t>(4)).toVector(),
              ElementsAre(0, 1, 2, 3));
  auto [best, places] = topK(x, 2);
  EXPECT_THAT(best.toVector(), ElementsAre(7, 3));
  EXPECT_THAT(places.toVector(), ElementsAre(2, 0));
  EXPECT_EQ(min(x).item(), -1);
}

TEST(Arrays, MultipliesMatrices) {
  Array x{1.f, 2.f, 3.f, 4.f, 5.f, 6.f};
  Array product = matmul(x.reshape({2, 3}), x.reshape({3, 2}));
  EXPECT_THAT(product.getShape(), ElementsAre(2, 2));
  EXPECT_THAT(product.toVector(), ElementsAre(22, 28, 49, 64));
}

TEST(Arrays, TakesLambdas) {
  std::vector<int32_t> values = draw(3000, 1000), peaks(values.size());
  std::inclusive_scan(values.begin(), values.end(), peaks.begin(),
                      std::ranges::max);
  auto greater = [](I32 x, I32 y) { return max(x, y); };
  EXPECT_EQ(scan(Array(values), INT32_MIN, greater).toVector(), peaks);
  EXPECT_EQ(reduce(Array(values), INT32_MIN, greater).item(), peaks.back());
  Array scaled = transform([](I32 n, F32 x) { return F32(n) * x; },
                           Array{2, -3}, Array{0.5f, 2.f});
  EXPECT_THAT(scaled.toVector(), ElementsAre(1, -6));
}

TEST(Arrays, RunsALongChainOnSeveralThreads) {
  Array<uint32_t> start{1, 2};
  std::array<std::jthread, 2> threads;
  for (std::jthread &thread : threads) {
    thread = std::jthread([&] {
      Array x = start;
      uint32_t wanted = 2;
      for (uint32_t trip = 0; trip < 500; ++trip) {
        x = x * 3 + trip;
        wanted = wanted * 3 + trip;
      }
      EXPECT_EQ(x.toVector().back(), wanted);
    });
  }
}

TEST(Arrays, ThrowsTheCause) {
  Array x{1, 2, 3};
  Array<int32_t> none(std::span<const int32_t>{});
  EXPECT_THAT([&] { return x + none; },
              ThrowsMessage<Error>(HasSubstr("3 and 0 elements")));
  EXPECT_THAT([&] { return take(x, Array{-1}); },
              ThrowsMessage<Error>(HasSubstr("out of range")));
  EXPECT_THAT([&] { return max(none); },
              ThrowsMessage<Error>(HasSubstr("no maximum")));
}
