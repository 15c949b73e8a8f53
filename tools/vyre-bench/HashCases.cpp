//===- HashCases.cpp - Hashes, ciphers and derived keys -------------------===//

#include "Case.h"
#include "llvm/Support/BLAKE3.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <zlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

namespace {
using Message = ArrayRef<uint8_t>;

struct Hash {
  const char *op, *library;
  size_t size;
  void (*compute)(Message, uint8_t *digest);
};
} // namespace

static void put(auto digest, uint8_t *to) {
  std::memcpy(to, &digest, sizeof(digest));
}

static uint32_t computeCrc32c(Message message) {
  std::array<uint32_t, 256> table;
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    table[byte] = byte;
    for (int bit = 0; bit < 8; ++bit)
      table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0x82f63b78;
  }
  uint32_t crc = UINT32_MAX;
  for (uint8_t byte : message)
    crc = crc >> 8 ^ table[(crc ^ byte) & 0xff];
  return ~crc;
}

constexpr Hash xxhash64 = {
    "hash.xxhash64", "libxxhash", 8,
    [](Message m, uint8_t *to) { put(XXH64(m.data(), m.size(), 0), to); }};
constexpr Hash zlibCrc = {"hash.crc32", "zlib", 4, [](Message m, uint8_t *to) {
                            put(uint32_t(crc32_z(0, m.data(), m.size())), to);
                          }};
constexpr Hash castagnoli = {
    "hash.crc32c", nullptr, 4,
    [](Message m, uint8_t *to) { put(computeCrc32c(m), to); }};
constexpr Hash adler = {"hash.adler32", "zlib", 4, [](Message m, uint8_t *to) {
                          put(uint32_t(adler32_z(1, m.data(), m.size())), to);
                        }};
constexpr Hash blake3 = {"hash.blake3", "LLVM", 32, [](Message m, uint8_t *to) {
                           put(BLAKE3::hash(m), to);
                         }};
constexpr Hash sha256 = {
    "hash.sha256", "OpenSSL", 32,
    [](Message m, uint8_t *to) { SHA256(m.data(), m.size(), to); }};

/// The op is given `offsets` only if they make a batch.
static Expected<Workload> prepare(const Setting &setting, const Hash &hash,
                                  const Words &offsets) {
  auto hashEach = [hash, offsets](const Bytes &data, Bytes &digests) {
    for (size_t i = 0; i + 1 < offsets.size(); ++i)
      hash.compute(Message(data).slice(offsets[i], offsets[i + 1] - offsets[i]),
                   &digests[i * hash.size]);
  };
  Workload work;
  work.units = offsets.back();
  work.add("data", makeRandomBytes(work.units));
  if (offsets.size() > 2)
    work.add("offsets", packWords(offsets));
  work.expect("hash", Bytes((offsets.size() - 1) * hash.size));
  hashEach(work.inputs[0].bytes, work.outputs[0].bytes);
  if (hash.library)
    work.host = makeHostRival(hash.library, hashEach);
  return compileOp(setting, hash.op, std::move(work));
}

template <const Hash &hash, uint32_t shortest, uint32_t longest>
static Expected<Workload> prepareBatch(const Setting &setting) {
  return prepare(setting, hash, cutAtRandom(setting.size, shortest, longest));
}

template <const Hash &hash, uint32_t divisor = 1>
static Expected<Workload> prepareOne(const Setting &setting) {
  return prepare(setting, hash,
                 {0, uint32_t(divideCeil(setting.size, divisor))});
}

/// One long message, among as many bytes in tiny ones.
static Expected<Workload> prepareSkewed(const Setting &setting) {
  uint32_t half = divideCeil(setting.size, 256);
  Words offsets = cutAtRandom(half, 8, 8);
  for (uint32_t &offset : drop_begin(offsets, offsets.size() / 2))
    offset += half;
  return prepare(setting, xxhash64, offsets);
}

static void encryptWithZeros(const Bytes &plain, Bytes &cipher) {
  constexpr size_t pieceSize = 1 << 20;
  std::array<uint8_t, 32> zeros = {};
  EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
  EVP_EncryptInit(context, EVP_chacha20(), zeros.data(), zeros.data());
  int count = 0;
  for (size_t i = 0; i < plain.size(); i += pieceSize)
    EVP_EncryptUpdate(context, &cipher[i], &count, &plain[i],
                      std::min(pieceSize, plain.size() - i));
  EVP_CIPHER_CTX_free(context);
}

static Expected<Workload> prepareChaCha(const Setting &setting) {
  Workload work;
  work.units = setting.size;
  work.add("data", makeRandomBytes(work.units));
  work.add("key", Bytes(32));
  work.add("nonce", Bytes(12));
  work.expect("bytes", Bytes(work.units));
  encryptWithZeros(work.inputs[0].bytes, work.outputs[0].bytes);
  work.host = makeHostRival("OpenSSL", encryptWithZeros);
  return compileOp(setting, "crypto.chacha20", std::move(work));
}

/// A password for each 16 KiB of the size, and one salt for all.
static Expected<Workload> preparePbkdf2(const Setting &setting) {
  // Real uses take far more, but one core must also derive every key.
  constexpr uint32_t iterations = 128, passwordSize = 16;
  size_t count = divideCeil(setting.size, 16 << 10);
  Bytes salt(16, 's');
  auto derive = [=](const Bytes &passwords, Bytes &keys) {
    for (size_t i = 0; i < count; ++i)
      PKCS5_PBKDF2_HMAC(viewAs<char>(passwords).data() + i * passwordSize,
                        passwordSize, salt.data(), salt.size(), iterations,
                        EVP_sha256(), sha256.size, &keys[i * sha256.size]);
  };
  Workload work;
  work.units = count * iterations;
  work.scalars["iterations"] = iterations;
  work.add("password", makeRandomBytes(count * passwordSize));
  work.add(
      "password_offsets",
      packWords(cutAtRandom(count * passwordSize, passwordSize, passwordSize)));
  work.add("salt", salt);
  work.expect("bytes", Bytes(count * sha256.size));
  derive(work.inputs[0].bytes, work.outputs[0].bytes);
  work.host = makeHostRival("OpenSSL", derive);
  return compileOp(setting, "kdf.pbkdf2", std::move(work));
}

std::vector<Case> bench::getHashCases() {
  return {{"xxhash64_64", "B", prepareBatch<xxhash64, 64, 64>},
          {"xxhash64_4k", "B", prepareBatch<xxhash64, 4096, 4096>},
          {"xxhash64_mixed", "B", prepareBatch<xxhash64, 0, 256>},
          {"xxhash64_one", "B", prepareOne<xxhash64, 256>},
          {"xxhash64_skewed", "B", prepareSkewed},
          {"crc32", "B", prepareOne<zlibCrc>},
          {"crc32c", "B", prepareOne<castagnoli>},
          {"adler32", "B", prepareOne<adler>},
          {"blake3", "B", prepareOne<blake3>},
          {"sha256_4k", "B", prepareBatch<sha256, 4096, 4096>},
          {"chacha20", "B", prepareChaCha},
          {"pbkdf2_sha256", "iter", preparePbkdf2}};
}
