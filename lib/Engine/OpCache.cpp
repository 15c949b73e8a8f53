//===- OpCache.cpp - Compiled ops kept between processes ------------------===//
//
// A file is named by the hash of its key, and holds a bundle after the hash of
// both key and bundle. It is renamed into place, so readers need no lock.
//
// llvm::localCache would end the process when a write fails, and maps its
// files, which crashes a reader if one is truncated. So only its pruning is
// used.
//
//===----------------------------------------------------------------------===//

#include "OpCache.h"

#include "BuildIdentity.h"
#include "vyre/Dialect/TargetSpec.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace vyre::engine {

constexpr uint64_t maxCacheBytes = 256 << 20, maxCacheFiles = 1024,
                   maxCacheFileBytes = maxCacheBytes / 4;

std::string getOpKey(const LibraryOpInfo &op,
                     const OpConfiguration &configuration,
                     const Target &target) {
  std::string key;
  raw_string_ostream os(key);
  auto add = [&](StringRef text) { os << text.size() << ':' << text; };
  add(op.name);
  add(printTarget(target));
  add(configuration.elementType);
  add(configuration.payloadType);
  for (const Port &port : op.ports) {
    os << ' ' << (port.isOptional && configuration.given.contains(port.name))
       << configuration.flags.lookup(port.name)
       << configuration.texts.contains(port.name);
    if (configuration.choices.contains(port.name))
      add(configuration.choices.at(port.name));
    if (configuration.texts.contains(port.name))
      for_each(configuration.texts.at(port.name), add);
  }
  return key;
}

/// It is in the folder where the runtime keeps pipelines. Empty if none is
/// known.
static std::string getCacheFolder() {
  // The XDG specification says to ignore a relative path.
  if (StringRef cache = std::getenv("XDG_CACHE_HOME"); cache.starts_with('/'))
    return (cache + "/vyre/ops").str();
  if (StringRef home = std::getenv("HOME"); home.starts_with('/'))
    return (home + "/.cache/vyre/ops").str();
  return "";
}

/// Anyone else who could write to the cache would choose what this user runs.
static bool isTrusted(const sys::fs::file_status &status) {
  return status.getUser() == geteuid() &&
         !(status.permissions() &
           (sys::fs::group_write | sys::fs::others_write));
}

namespace {
/// The place of one bundle in the cache.
class CacheFile {
public:
  CacheFile(std::string folder, StringRef key)
      : folder(std::move(folder)),
        keyHash(BLAKE3::hash(arrayRefFromStringRef(key))) {}

  std::optional<BundleBytes> load() const;
  void store(ArrayRef<uint8_t> bundle) const;

private:
  /// `pruneCache` sees only files with this prefix.
  std::string getPath() const {
    return folder + "/llvmcache-" + toHex(keyHash, /*LowerCase=*/true);
  }
  BLAKE3Result<> getChecksum(ArrayRef<uint8_t> bundle) const {
    BLAKE3 hasher;
    hasher.update(keyHash);
    hasher.update(bundle);
    return hasher.final();
  }
  bool write(ArrayRef<uint8_t> bundle) const;

  std::string folder;
  BLAKE3Result<> keyHash;
};
} // namespace

std::optional<BundleBytes> CacheFile::load() const {
  // Opening a FIFO would otherwise wait for a writer.
  int file = open(getPath().c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0)
    return std::nullopt;
  scope_exit closer([&] { close(file); });
  sys::fs::file_status status;
  BLAKE3Result<> checksum = {};
  if (sys::fs::status(file, status) || !isTrusted(status) ||
      status.getSize() <= checksum.size() ||
      status.getSize() > maxCacheFileBytes)
    return std::nullopt;
  BundleBytes bundle(status.getSize() - checksum.size());
  if (read(file, checksum.data(), checksum.size()) < 0 ||
      read(file, bundle.data(), bundle.size()) < 0 ||
      checksum != getChecksum(bundle))
    return std::nullopt;
  return bundle;
}

bool CacheFile::write(ArrayRef<uint8_t> bundle) const {
  // Only the user can read a file from mkostemp. It may hold their patterns.
  std::string path = getPath(), temporary = path + ".XXXXXX";
  int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0)
    return false;
  raw_fd_ostream os(file, /*shouldClose=*/true);
  os << toStringRef(getChecksum(bundle)) << toStringRef(bundle);
  os.close();
  bool isStored = !os.has_error() && !sys::fs::rename(temporary, path);
  os.clear_error();
  if (!isStored)
    unlink(temporary.c_str());
  return isStored;
}

void CacheFile::store(ArrayRef<uint8_t> bundle) const {
  // Writing past the process's limit would raise a signal.
  rlimit limit = {};
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 ||
      keyHash.size() + bundle.size() >
          std::min<uint64_t>(limit.rlim_cur, maxCacheFileBytes))
    return;
  sys::fs::file_status status;
  if (sys::fs::create_directories(folder, /*IgnoreExisting=*/true,
                                  sys::fs::owner_all) ||
      sys::fs::status(folder, status) || !isTrusted(status))
    return;
  // `pruneCache` ends the process if it cannot learn the disk's free space.
  if (!sys::fs::disk_space(folder) || !write(bundle))
    return;
  pruneCache(folder, {.Interval = std::chrono::seconds(0),
                      .MaxSizeBytes = maxCacheBytes,
                      .MaxSizeFiles = maxCacheFiles});
}

Expected<BundleBytes>
compileThroughDisk(const PipelineOptions &options, StringRef key,
                   function_ref<Expected<BundleBytes>()> compile) {
  // This stops compiling when an option is added, which the key must then have.
  auto [optimize, printsRemarks] = options;
  std::string folder = getCacheFolder();
  StringRef build = getBuildIdentity();
  // Remarks come only from compiling.
  if (printsRemarks || folder.empty() || build.empty())
    return compile();

  CacheFile file(std::move(folder),
                 build.str() + (optimize ? " -O " : " -O0 ") + key.str());
  if (std::optional<BundleBytes> cached = file.load())
    return std::move(*cached);
  Expected<BundleBytes> bundle = compile();
  if (bundle)
    file.store(*bundle);
  return bundle;
}

Expected<BundleBytes> compileThroughDisk(Compiler &compiler,
                                         const PipelineOptions &options,
                                         const LibraryOpInfo &op,
                                         const OpConfiguration &configuration,
                                         const Target &target) {
  return compileThroughDisk(options, getOpKey(op, configuration, target), [&] {
    return compiler.compile(op, configuration, target);
  });
}

} // namespace vyre::engine
