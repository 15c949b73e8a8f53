//===- Containers.cpp - zlib (RFC 1950) and gzip (RFC 1952) ---------------===//

#include "Expansions.h"
#include "Inflate.h"
#include "vyre/Blocks/Checksum.h"

namespace vyre::decompress {

namespace {
/// A header, a stream, and a trailer with the checksum of its output.
class Container : public Inflater {
protected:
  using Inflater::Inflater;
  enum OuterPhase : uint32_t { Trailer = NumPhases, Header };

  virtual const Checksum &getChecksum() const = 0;
  virtual void readHeader() = 0;
  virtual void readTrailer() = 0;

  void start() override {
    Inflater::start();
    phase = Header;
  }
  std::vector<emit::Body> getOuterPhases() override {
    return {[&] { sumOutput(); },
            [&] {
              bits.seek(bits.getNextByte());
              readTrailer();
            },
            [&] {
              windowStart = out.count;
              summed = out.count;
              checksum = getChecksum().getInitial();
              phase = BlockHeader;
              readHeader();
            }};
  }

  Var<U32> &checksum = registers.add();

private:
  void sumOutput();

  Var<U32> &summed = registers.add();
  Buffer<Checksum::Part> parts =
      k.shared<Checksum::Part>(workgroupSize, uninit);
};

class Zlib : public Container {
public:
  Zlib(Kernel &k, Bytes data, Range input, Buffer<U8> bytes, Range room)
      : Container(k, data, input, bytes, room) {}

private:
  const Checksum &getChecksum() const override {
    return Checksum::getAdler32();
  }

  void readHeader() override {
    constexpr uint32_t deflate = 8, largestWindow = 7, hasDictionary = 0x20;
    U32 method = bits.read(8), flags = bits.read(8);
    failIf(method % 16 != deflate || method / 16 > largestWindow ||
               (flags & hasDictionary) != 0 || (method << 8 | flags) % 31 != 0,
           BadHeader, input.start);
  }

  void readTrailer() override {
    failIf(swapBytes(bits.peek()) != checksum, BadChecksum, bits.getOffset());
    bits.skip(32);
    finish();
  }
};

class Gzip : public Container {
public:
  Gzip(Kernel &k, Bytes data, Range input, Buffer<U8> bytes, Range room)
      : Container(k, data, input, bytes, room) {}

private:
  static constexpr uint32_t betweenMembers = Header + 1;

  const Checksum &getChecksum() const override { return Checksum::getCrc32(); }
  void readHeader() override;
  void readTrailer() override;
  void findNextMember();

  std::vector<emit::Body> getOuterPhases() override {
    std::vector<emit::Body> phases = Container::getOuterPhases();
    phases.emplace_back([&] { findNextMember(); });
    return phases;
  }
};
} // namespace

/// Extends the checksum over some more of the output, with a part for each
/// invocation.
void Container::sumOutput() {
  constexpr uint32_t partSize = 512;
  const Checksum &kind = getChecksum();
  Range piece =
      Range{out.room.start, out.count}.slice(summed, workgroupSize * partSize);
  Range mine = piece.slice(k.localIndex() * partSize, partSize);
  parts[k.localIndex()] = Checksum::Part{kind.sumAlone(out.bytes, mine),
                                         kind.getSpan(k, mine.length)};
  k.barrier(Ordered::Workgroup);
  For(0, divideCeil(piece.length, partSize), [&](U32 i) {
    checksum = kind.append(checksum, k.assumeUniform(parts[i]));
  });
  summed += piece.length;
  If(summed.get() == out.count, [&] { phase = Trailer; });
}

void Gzip::readHeader() {
  constexpr uint32_t magicAndMethod = 0x088b1f, fixedSize = 10;
  // A name or a comment is skipped in one step, which must stay short.
  constexpr uint32_t maxTextLength = 1 << 16;
  constexpr uint32_t hasChecksum = 2, hasExtra = 4, hasName = 8,
                     hasComment = 16, reserved = 0xe0;
  U32 first = bits.getOffset(), flags = bits.peek() >> 24;
  failIf(input.length < fixedSize, Truncated, input.getEnd());
  failIf(endsWithin(first, bits.peek(), magicAndMethod, 3), Truncated,
         input.getEnd());
  Bool isHeader =
      (bits.peek() & 0xffffff) == magicAndMethod && (flags & reserved) == 0;
  failIf(!isHeader, select(first == input.start, U32(BadHeader), TrailingData),
         first);
  If(isHeader, [&] {
    Var<U32> at = addSaturating(first, U32(fixedSize));
    auto readShort = [&] { return U32(data[at]) | U32(data[at + 1]) << 8; };
    If((flags & hasExtra) != 0,
       [&] { at = addSaturating(at.get(), 2 + readShort()); });
    For(0, popCount(flags & (hasName | hasComment)), [&](U32) {
      U32 limit = addSaturating(at.get(), U32(maxTextLength));
      While([&] { return at < min(input.getEnd(), limit) && data[at] != 0; },
            [&] { at += 1; });
      failIf(at.get() == limit, BadHeader, first);
      at = addSaturating(at.get(), U32(1));
    });
    If((flags & hasChecksum) != 0, [&] {
      const Checksum &crc = getChecksum();
      Range header = {first, min(at.get(), input.getEnd()) - first};
      U32 wanted = crc.append(
          0, {crc.sumAlone(data, header), crc.getSpan(k, header.length)});
      failIf(readShort() != (wanted & 0xffff), BadChecksum, at);
      at = addSaturating(at.get(), U32(2));
    });
    bits.seek(at);
  });
}

void Gzip::readTrailer() {
  for (const U32 &wanted : {checksum.get(), out.count.get() - windowStart}) {
    failIf(bits.peek() != wanted, BadChecksum, bits.getOffset());
    bits.skip(32);
  }
  phase = betweenMembers;
}

/// Tapes and archives pad a file with zeros.
void Gzip::findNextMember() {
  constexpr uint32_t zerosPerStep = 1024;
  For(0, min(input.getEnd() - bits.getOffset(), zerosPerStep), [&](U32) {
    If(bits.peek() % 256 != 0, [&] {
      phase = Header;
      Break();
    });
    bits.skip(8);
  });
  If(bits.getOffset() == input.getEnd(), [&] { finish(); });
}

void expandDeflate(Expansion &e) {
  replaceWithDecoder(e, "deflate", construct<Inflater>);
}

void expandZlib(Expansion &e) {
  replaceWithDecoder(e, "zlib", construct<Zlib>);
}

void expandGzip(Expansion &e) {
  replaceWithDecoder(e, "gzip", construct<Gzip>);
}

} // namespace vyre::decompress
