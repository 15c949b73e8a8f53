//===- Checksum.cpp - CRCs and Adler-32 -----------------------------------===//

#include "vyre/Blocks/Checksum.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Scan.h"

namespace vyre::dsl {

static constexpr uint32_t workgroupSize = 256;

/// Visits a range as bytes and aligned words.
static void forEachUnit(Bytes data, Range part,
                        const std::function<void(U32, uint32_t size)> &visit) {
  Var<U32> at = part.start;
  While([&] { return at != part.getEnd(); },
        [&] {
          If(at % 4 == 0 && part.getEnd() - at >= 4, [&] {
            visit(data.loadWords<U32>(at & ~3U), 4);
            at += 4;
          }).Else([&] {
            visit(U32(data[at]), 1);
            at += 1;
          });
        });
}

/// The bytes from the end of a range to the end of its last quad.
static U32 getOverhang(Range part) { return -part.getEnd() % quadSize; }

/// Has a workgroup visit a range in rows of one quad for each invocation. The
/// rows are aligned to the range's end, so the last invocation gets the last
/// quad. Bytes outside the range are 0. `visit` is also given the number of
/// quads after its own.
static void forEachRow(Kernel &k, Bytes data, Range part,
                       const std::function<void(U32x4, U32)> &visit) {
  constexpr uint32_t rowsPerTrip = 4,
                     quadsPerTrip = rowsPerTrip * workgroupSize;
  U32 first = part.start / quadSize, end = divideCeil(part.getEnd(), quadSize);
  U32 numTrips = divideCeil(end - first, quadsPerTrip);
  For(0, numTrips, [&](U32 trip) {
    auto getAfter = [&](uint32_t row) {
      return (numTrips - trip) * quadsPerTrip - 1 - row * workgroupSize -
             k.localIndex();
    };
    auto getOffset = [&](uint32_t row) {
      return (end - 1 - getAfter(row)) * quadSize;
    };
    std::vector<Var<U32x4>> quads(rowsPerTrip);
    for (uint32_t row = 0; row < rowsPerTrip; ++row)
      If(getAfter(row) < end - first,
         [&] { quads[row] = data.loadWords(getOffset(row)); });
    for (uint32_t row = 0; row < rowsPerTrip; ++row) {
      If(getAfter(row) == 0 || getAfter(row) == end - first - 1, [&] {
        quads[row] = U32x4::generate([&](unsigned i) {
          auto getMaskBelow = [&](U32 limit) {
            return getLowMask(
                8 * min(subtractSaturating(limit, getOffset(row) + 4 * i), 4));
          };
          return quads[row].get()[i] & getMaskBelow(part.getEnd()) &
                 ~getMaskBelow(part.start);
        });
      });
      visit(quads[row], getAfter(row));
    }
  });
}

//===----------------------------------------------------------------------===//
// CRCs
//
// A word is a polynomial with x^0 in its top bit. A part's sum is the part
// times x^32, modulo the generator, and its span is x to the power of its bits.
//===----------------------------------------------------------------------===//

namespace {
class Crc : public Checksum {
public:
  explicit Crc(uint32_t generator) : generator(generator) {}

  U32 getInitial() const override { return 0; }
  U32 append(U32 checksum, const Part &part) const override {
    return ~(multiply(~checksum, part.span) ^ part.sum);
  }
  Monoid getMonoid() const override {
    return Monoid::of<Part>([] { return Part{0, one}; },
                            [this](Part x, Part y) {
                              return Part{multiply(x.sum, y.span) ^ y.sum,
                                          multiply(x.span, y.span)};
                            });
  }
  U32 getSpan(Kernel &k, U32 length) const override;
  U32 sumAlone(Bytes data, Range part) const override;
  U32 sumTogether(Kernel &k, Bytes data, Range part) const override;

private:
  static constexpr uint32_t one = 1U << 31;

  uint32_t multiplyOnHost(uint32_t a, uint32_t b) const {
    uint32_t product = 0;
    for (; a; a <<= 1, b = b >> 1 ^ (b & 1 ? generator : 0))
      product ^= a & one ? b : 0;
    return product;
  }
  uint32_t raise(uint32_t base, uint64_t exponent) const {
    uint32_t power = one;
    for (; exponent; exponent /= 2, base = multiplyOnHost(base, base))
      power = exponent % 2 ? multiplyOnHost(power, base) : power;
    return power;
  }
  uint32_t getSpanOnHost(uint64_t length) const {
    return raise(one >> 8, length);
  }

  U32 multiply(U32 a, U32 b) const;
  /// Multiplies `count` bits of `a`, moved up to bit `first`, by a constant.
  U32 multiplyBits(U32 a, uint32_t first, uint32_t count,
                   uint32_t constant) const {
    U32 product = 0;
    for (uint32_t bit = 0; bit < count; ++bit)
      product ^= select((a & 1U << bit) != 0,
                        U32(multiplyOnHost(1U << (first + bit), constant)), 0);
    return product;
  }

  uint32_t generator;
};
} // namespace

U32 Crc::multiply(U32 a, U32 b) const {
  Var<U32> product, rest = a, shifted = b;
  While([&] { return rest != 0; },
        [&] {
          product ^= select(rest >= one, shifted, 0);
          shifted = shifted >> 1 ^ (shifted & 1) * generator;
          rest <<= 1;
        });
  return product;
}

U32 Crc::getSpan(Kernel &k, U32 length) const {
  std::array<uint32_t, 32> spans;
  for (uint32_t bit = 0; bit < spans.size(); ++bit)
    spans[bit] = getSpanOnHost(uint64_t(1) << bit);
  Var<U32> span = one, rest = length;
  While([&] { return rest != 0; },
        [&] {
          span = multiply(span, k.table(spans)[trailingZeros(rest.get())]);
          rest &= rest - 1;
        });
  return span;
}

U32 Crc::sumAlone(Bytes data, Range part) const {
  Var<U32> sum;
  forEachUnit(data, part, [&](U32 unit, uint32_t size) {
    U32 moved = multiplyBits(sum ^ unit, 0, 8 * size, getSpanOnHost(size));
    sum = size == 4 ? moved : sum >> 8 ^ moved;
  });
  return sum;
}

/// Each column of words keeps a CRC of its own. Lookup tables advance it by the
/// length of a row, and the columns are combined at the end.
U32 Crc::sumTogether(Kernel &k, Bytes data, Range part) const {
  U32 me = k.localIndex();
  auto tables = k.shared<U32>(4 * workgroupSize, uninit);
  for (uint32_t byte = 0; byte < 4; ++byte)
    tables[byte * workgroupSize + me] =
        multiplyBits(me, 8 * byte, 8, getSpanOnHost(workgroupSize * quadSize));
  k.barrier(Ordered::Workgroup);

  Var<U32x4> columns;
  forEachRow(k, data, part, [&](U32x4 quad, U32) {
    for (uint32_t i = 0; i < quadSize; ++i)
      quad[i / 4] ^=
          tables[i % 4 * workgroupSize + getByte(columns.get()[i / 4], i % 4)];
    columns = quad;
  });

  std::array<uint32_t, workgroupSize> toEnd;
  for (uint32_t i = 0; i < workgroupSize; ++i)
    toEnd[i] = getSpanOnHost((workgroupSize - 1 - i) * quadSize);
  std::array<uint32_t, quadSize> takeBack;
  for (uint32_t i = 0; i < quadSize; ++i)
    takeBack[i] = raise(/*1 / x=*/generator << 1 | 1, 8 * i);
  U32 mine = 0;
  for (const U32 &column : columns.get())
    mine = multiplyBits(mine ^ column, 0, 32, getSpanOnHost(4));
  Monoid exclusiveOr = Monoid::of<U32>([] { return U32(); }, std::bit_xor());
  exclusiveOr.builtin = Combiner::Xor;
  Value all = scanWorkgroup(k, exclusiveOr,
                            multiply(mine, k.table(toEnd)[me]).toValue())
                  .total;
  return multiply(k.table(takeBack)[getOverhang(part)], U32::fromValue(all));
}

const Checksum &Checksum::getCrc32() {
  static const Crc crc(0xedb88320);
  return crc;
}

const Checksum &Checksum::getCrc32c() {
  static const Crc crc(0x82f63b78);
  return crc;
}

//===----------------------------------------------------------------------===//
// Adler-32 (RFC 1950)
//
// The low half is the sum of the bytes, and the high half the sum of each times
// its distance from the end. A part's span is its length.
//===----------------------------------------------------------------------===//

namespace {
class Adler : public Checksum {
public:
  U32 getInitial() const override { return 1; }
  U32 append(U32 checksum, const Part &part) const override {
    U32 plain = checksum & 0xffff;
    return pack(plain + (part.sum & 0xffff),
                (checksum >> 16) + (part.sum >> 16) + plain * part.span);
  }
  Monoid getMonoid() const override {
    return Monoid::of<Part>([] { return Part(); },
                            [this](Part x, Part y) {
                              return Part{append(x.sum, y),
                                          (x.span + y.span) % modulus};
                            });
  }
  U32 getSpan(Kernel &, U32 length) const override { return length % modulus; }
  U32 sumAlone(Bytes data, Range part) const override;
  U32 sumTogether(Kernel &k, Bytes data, Range part) const override;

private:
  static constexpr uint32_t modulus = 65521;

  static U32 pack(U32 plain, U32 weighted) {
    return plain % modulus | weighted % modulus << 16;
  }
  /// The two sums of a few words, not reduced.
  static std::pair<U32, U32> sumWords(std::span<const U32> words);
};
} // namespace

std::pair<U32, U32> Adler::sumWords(std::span<const U32> words) {
  // `even` and `odd` each hold two 16-bit sums, one for each of a word's four
  // byte positions.
  constexpr uint32_t halves = 0x00ff00ff;
  U32 even = 0, odd = 0, earlier = 0;
  for (const U32 &word : words) {
    earlier += even + odd;
    even += word & halves;
    odd += word >> 8 & halves;
  }
  // The top half of a product is a weighted sum of the halves.
  return {(even + odd) * 0x10001 >> 16,
          (earlier * 0x40004 + even * 0x40002 + odd * 0x30001) >> 16};
}

U32 Adler::sumAlone(Bytes data, Range part) const {
  Var<U32> sum;
  forEachUnit(data, part, [&](U32 unit, uint32_t size) {
    auto [plain, weighted] =
        size == 4 ? sumWords({&unit, 1}) : std::pair(unit, unit);
    sum = append(sum, {plain | weighted << 16, size});
  });
  return sum;
}

U32 Adler::sumTogether(Kernel &k, Bytes data, Range part) const {
  Var<U32> plain, weighted;
  forEachRow(k, data, part, [&](U32x4 quad, U32 after) {
    auto [sum, within] = sumWords(quad);
    // 2^16 is 15 more than the modulus, so this keeps a remainder small.
    auto shrink = [](U32 x) { return (x & 0xffff) + (x >> 16) * 15; };
    plain = shrink(plain + sum);
    weighted =
        shrink(weighted + within + sum * shrink(shrink(after * quadSize)));
  });
  auto addUp = [&](U32 x) {
    return U32::fromValue(
               scanWorkgroup(k, Monoid::sum(U32::getType()), x.toValue())
                   .total) %
           modulus;
  };
  U32 sum = addUp(plain);
  return pack(sum, addUp(weighted) + sum * (modulus - getOverhang(part)));
}

const Checksum &Checksum::getAdler32() {
  static const Adler adler;
  return adler;
}

} // namespace vyre::dsl
