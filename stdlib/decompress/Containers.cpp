//===- Containers.cpp - zlib (RFC 1950) and gzip (RFC 1952) ---------------===//

#include "Containers.h"
#include "vyre/Blocks/Quads.h"

namespace vyre::decompress {

Trailer Trailer::ofZlib() {
  return {Checksum::getAdler32(), /*isBigEndian=*/true, /*hasLength=*/false};
}

Trailer Trailer::ofGzip() {
  return {Checksum::getCrc32(), /*isBigEndian=*/false, /*hasLength=*/true};
}

U32 Trailer::findFault(Bytes data, U32 offset, U32 sum, U32 length) const {
  Bool isBadSum =
      loadUnaligned(data, offset) != (isBigEndian ? swapBytes(sum) : sum);
  Bool isBadLength = loadUnaligned(data, offset + 4) != length && hasLength;
  return select(isBadSum, offset, select(isBadLength, offset + 4, nowhere));
}

void Container::start() {
  Inflater::start();
  phase = Header;
}

void Container::deferChecks(std::function<void(U32)> check) {
  deferCheck = std::move(check);
  registers.leaveUnsaved(checksum);
  registers.leaveUnsaved(summed);
}

void Container::endMember() {
  U32 offset = bits.getNextByte();
  if (deferCheck) {
    deferCheck(offset);
  } else {
    U32 fault = trailer.findFault(data, offset, checksum,
                                  out.count.get() - windowStart);
    failIf(fault != nowhere, BadChecksum, fault);
  }
  bits.seek(addSaturating(offset, U32(trailer.hasLength ? 8 : 4)));
  afterTrailer();
}

std::vector<emit::Body> Container::getOuterPhases() {
  return {[&] {
            Bool isSummed = deferCheck ? Bool(true)
                                       : sumOutput(k, out, trailer.checksum,
                                                   summed, checksum);
            If(isSummed, [&] { phase = MemberEnd; });
          },
          [&] { endMember(); },
          [&] {
            windowStart = out.count;
            summed = out.count;
            checksum = trailer.checksum.getInitial();
            phase = BlockHeader;
            readHeader();
          }};
}

void Zlib::readHeader() {
  constexpr uint32_t deflate = 8, largestWindow = 7, hasDictionary = 0x20;
  U32 method = bits.read(8), flags = bits.read(8);
  failIf(method % 16 != deflate || method / 16 > largestWindow ||
             (flags & hasDictionary) != 0 || (method << 8 | flags) % 31 != 0,
         BadHeader, input.start);
}

std::vector<emit::Body> Gzip::getOuterPhases() {
  std::vector<emit::Body> phases = Container::getOuterPhases();
  phases.emplace_back([&] { findNextMember(); });
  return phases;
}

void Gzip::readHeader() {
  constexpr uint32_t magicAndMethod = 0x088b1f, fixedSize = 10;
  // A name or a comment is skipped in one step, which must stay short.
  constexpr uint32_t maxTextLength = 1 << 16;
  constexpr uint32_t hasChecksum = 2, hasExtra = 4, hasName = 8,
                     hasComment = 16, reserved = 0xe0;
  U32 first = bits.getOffset(), flags = bits.peek() >> 24;
  Bool isFirst = isFirstMember();
  failIf(isFirst && input.length < fixedSize, Truncated, input.getEnd());
  failIf(endsWithin(first, bits.peek(), magicAndMethod, 3), Truncated,
         input.getEnd());
  Bool isHeader =
      (bits.peek() & 0xffffff) == magicAndMethod && (flags & reserved) == 0;
  failIf(!isHeader, select(isFirst, U32(BadHeader), TrailingData), first);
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
      const Checksum &crc = trailer.checksum;
      Range header = {first, min(at.get(), input.getEnd()) - first};
      U32 wanted = crc.append(
          0, {crc.sumAlone(data, header), crc.getSpan(k, header.length)});
      failIf(readShort() != (wanted & 0xffff), BadChecksum, at);
      at = addSaturating(at.get(), U32(2));
    });
    bits.seek(at);
  });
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

} // namespace vyre::decompress
