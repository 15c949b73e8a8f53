//===- DecompressCases.cpp - Compressed text ------------------------------===//

#include "Case.h"
#include "llvm/ADT/StringExtras.h"

#include <lz4.h>
#include <snappy-c.h>
#include <zlib.h>
#include <zstd.h>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

constexpr size_t chunkSize = 64 << 10;

namespace {
struct Format {
  const char *op, *library;
  /// Gives the size of the result. `to` has room.
  size_t (*compress)(ArrayRef<uint8_t> from, MutableArrayRef<uint8_t> to);
  void (*decompress)(ArrayRef<uint8_t> from, MutableArrayRef<uint8_t> to);
};
} // namespace

static z_stream connect(ArrayRef<uint8_t> from, MutableArrayRef<uint8_t> to) {
  z_stream stream = {};
  stream.next_in = const_cast<uint8_t *>(from.data());
  stream.avail_in = from.size();
  stream.next_out = to.data();
  stream.avail_out = to.size();
  return stream;
}

constexpr Format bareDeflate = {
    "decompress.deflate", "zlib",
    [](ArrayRef<uint8_t> from, MutableArrayRef<uint8_t> to) -> size_t {
      z_stream stream = connect(from, to);
      deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8,
                   Z_DEFAULT_STRATEGY);
      deflate(&stream, Z_FINISH);
      deflateEnd(&stream);
      return stream.total_out;
    },
    [](ArrayRef<uint8_t> from, MutableArrayRef<uint8_t> to) {
      z_stream stream = connect(from, to);
      inflateInit2(&stream, -MAX_WBITS);
      inflate(&stream, Z_FINISH);
      inflateEnd(&stream);
    }};

constexpr Format lz4Block = {
    "decompress.lz4", "liblz4",
    [](ArrayRef<uint8_t> from, MutableArrayRef<uint8_t> to) -> size_t {
      return LZ4_compress_default(toStringRef(from).data(),
                                  reinterpret_cast<char *>(to.data()),
                                  from.size(), to.size());
    },
    [](ArrayRef<uint8_t> from, MutableArrayRef<uint8_t> to) {
      LZ4_decompress_safe(toStringRef(from).data(),
                          reinterpret_cast<char *>(to.data()), from.size(),
                          to.size());
    }};

constexpr Format rawSnappy = {
    "decompress.snappy", "libsnappy",
    [](ArrayRef<uint8_t> from, MutableArrayRef<uint8_t> to) {
      size_t size = to.size();
      snappy_compress(toStringRef(from).data(), from.size(),
                      reinterpret_cast<char *>(to.data()), &size);
      return size;
    },
    [](ArrayRef<uint8_t> from, MutableArrayRef<uint8_t> to) {
      size_t size = to.size();
      snappy_uncompress(toStringRef(from).data(), from.size(),
                        reinterpret_cast<char *>(to.data()), &size);
    }};

constexpr Format zstdFrame = {
    "decompress.zstd", "libzstd",
    [](ArrayRef<uint8_t> from, MutableArrayRef<uint8_t> to) {
      return ZSTD_compress(to.data(), to.size(), from.data(), from.size(),
                           ZSTD_CLEVEL_DEFAULT);
    },
    [](ArrayRef<uint8_t> from, MutableArrayRef<uint8_t> to) {
      ZSTD_decompress(to.data(), to.size(), from.data(), from.size());
    }};

template <const Format &format>
static Expected<Workload> prepare(const Setting &setting) {
  Bytes text;
  if (Error error = readText(setting).moveInto(text))
    return error;
  std::vector<std::pair<ArrayRef<uint8_t>, Bytes>> chunks;
  size_t size = std::min({chunkSize, text.size(), setting.size});
  for (size_t i = 0; i + size <= std::min(text.size(), setting.size);
       i += size) {
    auto &[plain, packed] = chunks.emplace_back(ArrayRef(text).slice(i, size),
                                                Bytes(2 * chunkSize));
    packed.resize(format.compress(plain, packed));
  }

  Bytes data, bytes;
  Words offsets = {0};
  for (size_t i = 0; i < setting.size / size; ++i) {
    append_range(bytes, chunks[i % chunks.size()].first);
    append_range(data, chunks[i % chunks.size()].second);
    offsets.push_back(data.size());
  }
  Workload work;
  work.units = bytes.size();
  work.scalars["capacity"] = size;
  work.add("data", std::move(data));
  work.add("offsets", packWords(offsets));
  work.expect("bytes", std::move(bytes));
  work.expect("status", makeSuccess(work.units));
  work.host = makeHostRival(format.library, [=](const Bytes &from, Bytes &to) {
    for (size_t i = 0; i + 1 < offsets.size(); ++i)
      format.decompress(
          ArrayRef(from).slice(offsets[i], offsets[i + 1] - offsets[i]),
          MutableArrayRef(to).slice(i * size, size));
  });
  OpConfiguration configuration;
  if (&format == &lz4Block)
    configuration.flags["block"] = true;
  return compileOp(setting, format.op, std::move(work), configuration);
}

/// The DEFLATE blocks of `plain`, whose matches may reach back into `history`.
/// They end on a whole byte.
static Bytes deflateAfter(ArrayRef<uint8_t> history, ArrayRef<uint8_t> plain,
                          bool isLast) {
  Bytes packed(plain.size() + chunkSize);
  z_stream stream = connect(plain, packed);
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8,
               Z_DEFAULT_STRATEGY);
  if (!history.empty())
    deflateSetDictionary(&stream, history.data(), history.size());
  deflate(&stream, isLast ? Z_FINISH : Z_SYNC_FLUSH);
  deflateEnd(&stream);
  packed.resize(stream.total_out);
  return packed;
}

static void gunzip(const Bytes &from, Bytes &to) {
  constexpr int gzipWrapper = 16;
  z_stream stream = connect(from, to);
  inflateInit2(&stream, MAX_WBITS + gzipWrapper);
  inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
}

/// Compressing all of the output would take a minute, so it is copies of one
/// stretch. Each copy but the first has the same history, and thus the same
/// blocks, whose matches reach back into the copy before.
static Expected<Workload> prepareGzipStream(const Setting &setting) {
  Bytes stretch;
  if (Error error = readText(setting).moveInto(stretch))
    return error;
  stretch = repeatToSize(stretch, std::min<uint64_t>(setting.size, 4 << 20));
  Bytes bytes = repeatToSize(stretch, setting.size);

  Bytes data = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 0};
  append_range(data, deflateAfter({}, stretch, /*isLast=*/false));
  Bytes middle = deflateAfter(stretch, stretch, /*isLast=*/false);
  for (size_t i = 1; i < bytes.size() / stretch.size(); ++i)
    append_range(data, middle);
  ArrayRef rest = ArrayRef(stretch).take_front(bytes.size() % stretch.size());
  append_range(data, deflateAfter(stretch, rest, /*isLast=*/true));
  append_range(data,
               packWords({uint32_t(crc32_z(0, bytes.data(), bytes.size())),
                          uint32_t(bytes.size())}));

  Workload work;
  work.units = bytes.size();
  work.scalars["capacity"] = bytes.size();
  work.add("data", std::move(data));
  work.expect("bytes", std::move(bytes));
  work.expect("status", makeSuccess(work.units));
  work.host = makeHostRival("zlib", gunzip);
  return compileOp(setting, "decompress.gzip", std::move(work));
}

std::vector<Case> bench::getDecompressCases() {
  return {{"lz4", "B", prepare<lz4Block>},
          {"deflate", "B", prepare<bareDeflate>},
          {"snappy", "B", prepare<rawSnappy>},
          {"zstd", "B", prepare<zstdFrame>},
          {"gzip_stream", "B", prepareGzipStream}};
}
