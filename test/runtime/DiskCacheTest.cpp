//===- DiskCacheTest.cpp - The pipeline cache's files ---------------------===//

#include "DiskCache.h"
#include "Testing.h"

#include <fstream>

using namespace vyre::test;
using testing::IsEmpty;
using vyre::rt::DiskCache;

static const std::vector<uint8_t> data = {1, 2, 3, 4, 5};

TEST(DiskCache, ReturnsWhatWasStoredLast) {
  TemporaryFolder folder;
  DiskCache cache(folder.path + "/new/folder");
  EXPECT_THAT(cache.load(1), IsEmpty());
  cache.store(1, std::vector<uint8_t>(100));
  cache.store(1, data);
  EXPECT_EQ(cache.load(1), data);
  EXPECT_THAT(cache.load(2), IsEmpty());
}

TEST(DiskCache, IgnoresAFileOfAnyShorterLength) {
  TemporaryFolder folder;
  DiskCache cache(folder.path);
  cache.store(1, data);
  ASSERT_EQ(folder.list().size(), 1u);
  std::filesystem::path file = folder.list()[0];
  for (size_t size = file_size(file); size-- > 0;) {
    resize_file(file, size);
    EXPECT_THAT(cache.load(1), IsEmpty()) << size;
  }
}

TEST(DiskCache, PutsUpWithAFolderThatCannotBeMade) {
  TemporaryFolder folder;
  std::ofstream(folder.path + "/file") << "in the way";
  DiskCache cache(folder.path + "/file/cache");
  cache.store(1, data);
  EXPECT_THAT(cache.load(1), IsEmpty());
}

TEST(DiskCache, StaysBoundedByDroppingTheOldest) {
  TemporaryFolder folder;
  for (size_t i = 0; i < DiskCache::maxFiles + 5; ++i) {
    std::filesystem::path file =
        folder.path + "/old" + std::to_string(i) + ".pipeline";
    std::ofstream(file) << "old";
    last_write_time(file, last_write_time(file) - std::chrono::hours(1));
  }
  std::ofstream(folder.path + "/foreign") << "not ours";
  DiskCache cache(folder.path);
  cache.store(1, data);
  EXPECT_EQ(cache.load(1), data);
  EXPECT_EQ(folder.list().size(), DiskCache::maxFiles + 1);
  EXPECT_TRUE(std::filesystem::exists(folder.path + "/foreign"));
}
