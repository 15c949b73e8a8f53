//===- DiskCache.h - Pipelines kept between processes -----------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_DISKCACHE_H
#define VYRE_RUNTIME_LIB_DISKCACHE_H

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vyre::rt {

/// A folder with a file for each key. It is only ever a shortcut, so a file
/// that is missing, damaged or cannot be written is not an error.
class DiskCache {
public:
  static constexpr size_t maxFiles = 1024;

  /// `$XDG_CACHE_HOME/vyre` or `~/.cache/vyre`; empty if neither is known.
  static std::string getDefaultFolder();

  /// With an empty `folder`, nothing is kept.
  explicit DiskCache(std::string folder) : folder(std::move(folder)) {}

  /// Empty unless an intact file has that key.
  std::vector<uint8_t> load(uint64_t key) const;
  void store(uint64_t key, std::span<const uint8_t> data) const;

private:
  std::string getPath(uint64_t key) const;
  /// Keeps the folder within `maxFiles` by removing the oldest.
  void prune() const;

  std::string folder;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_DISKCACHE_H
