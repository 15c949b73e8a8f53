//===- DecompressCases.cpp - Chunks of compressed text --------------------===//

#include "Case.h"
#include "llvm/ADT/StringExtras.h"

#include <lz4.h>
#include <zlib.h>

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

std::vector<Case> bench::getDecompressCases() {
  return {{"lz4", "B", prepare<lz4Block>},
          {"deflate", "B", prepare<bareDeflate>}};
}
