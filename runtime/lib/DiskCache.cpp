//===- DiskCache.cpp - Pipelines kept between processes -------------------===//
//
// A file is a checksum followed by the driver's data, which a driver need not
// check for damage.
//
//===----------------------------------------------------------------------===//

#include "DiskCache.h"

#include "Format.h"
#include "Support.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

using namespace vyre;
using namespace vyre::rt;
namespace fs = std::filesystem;

constexpr std::string_view extension = ".pipeline";

std::string DiskCache::getDefaultFolder() {
  // The XDG specification says to ignore a relative path.
  if (const char *cache = std::getenv("XDG_CACHE_HOME"); cache && *cache == '/')
    return concat(cache, "/vyre");
  if (const char *home = std::getenv("HOME"); home && *home == '/')
    return concat(home, "/.cache/vyre");
  return "";
}

std::string DiskCache::getPath(uint64_t key) const {
  return concat(folder, '/', std::hex, key, extension);
}

std::vector<uint8_t> DiskCache::load(uint64_t key) const {
  if (folder.empty())
    return {};
  std::string path = getPath(key);
  std::error_code error;
  uint64_t size = fs::file_size(path, error), checksum = 0;
  constexpr uint64_t maxBytes = 256 << 20;
  if (error || size < sizeof(checksum) || size > maxBytes)
    return {};

  std::vector<uint8_t> data(size - sizeof(checksum));
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char *>(&checksum), sizeof(checksum));
  file.read(reinterpret_cast<char *>(data.data()), data.size());
  if (!file || checksum != format::checksum(data))
    return {};
  return data;
}

void DiskCache::store(uint64_t key, std::span<const uint8_t> data) const {
  if (folder.empty())
    return;
  std::error_code error;
  fs::create_directories(folder, error);
  std::string path = getPath(key), temporary = path + ".XXXXXX";
  int file = mkstemp(temporary.data());
  if (file < 0)
    return;

  auto put = [&](const void *bytes, size_t size) {
    return write(file, bytes, size) == static_cast<ssize_t>(size);
  };
  uint64_t checksum = format::checksum(data);
  bool isWritten =
      put(&checksum, sizeof(checksum)) && put(data.data(), data.size());
  if (close(file) != 0 || !isWritten ||
      std::rename(temporary.c_str(), path.c_str()) != 0)
    unlink(temporary.c_str());
  prune();
}

void DiskCache::prune() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  std::error_code error, ignored;
  for (fs::directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error))
    if (it->path().extension() == extension)
      files.emplace_back(it->last_write_time(ignored), it->path());
  if (files.size() <= maxFiles)
    return;
  std::ranges::sort(files);
  for (const auto &[time, path] :
       std::span(files).first(files.size() - maxFiles))
    fs::remove(path, ignored);
}
