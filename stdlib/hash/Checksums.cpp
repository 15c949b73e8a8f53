//===- Checksums.cpp - CRCs, Adler-32 and rolling hashes ------------------===//

#include "Expansions.h"
#include "Pieces.h"
#include "vyre/Blocks/Batch.h"
#include "vyre/Blocks/Checksum.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Scan.h"
#include "vyre/Blocks/Status.h"

namespace vyre::hash {

using Part = Checksum::Part;

static constexpr uint32_t workgroupSize = 256;

static Array<U32> sumEach(Expansion &e, const Checksum &checksum) {
  auto finish = [&](Kernel &k, U32 sum, Message message) {
    return checksum.append(checksum.getInitial(),
                           {sum, checksum.getSpan(k, message.length)});
  };
  constexpr uint32_t maxShortLength = 4096;
  MessageFunction<U32> function = {
      .name = "checksum",
      .ofShort =
          [&](Kernel &k, Bytes data, Message message) {
            return finish(k, checksum.sumAlone(data, message), message);
          },
      .ofMedium = nullptr,
      .ofLong =
          [&](Kernel &k, Bytes data, Message message) {
            return finish(k, checksum.sumTogether(k, data, message), message);
          },
      .maxShortLength = maxShortLength,
      .maxMediumLength = maxShortLength};
  return function.applyToEach(e, e.input<U8>("data"), e.input<U32>("offsets"));
}

/// Gives a buffer of one Part, which sums all of `data`.
static Array<Part> sumWhole(Program &p, const Checksum &checksum,
                            const Array<U8> &data) {
  constexpr uint32_t tileSize = 256 << 10;
  Array<Part> parts =
      p.alloc<Part>(divideCeil(data.capacity(), tileSize), uninit);
  p.launch({"checksum_tiles", {workgroupSize}, /*fullSubgroups=*/true},
           parts.capacity(), [&](Kernel &k) {
             Range tile = Range{0, data.read().length()}.slice(
                 k.workgroupId() * tileSize, tileSize);
             U32 sum = checksum.sumTogether(k, data.read(), tile);
             If(k.localIndex() == 0, [&] {
               parts.write()[k.workgroupId()] =
                   Part{sum, checksum.getSpan(k, tile.length)};
             });
           });

  Array<Part> whole = p.alloc<Part>(1, uninit);
  p.launch({"checksum_join", {workgroupSize}, /*fullSubgroups=*/true}, 1,
           [&](Kernel &k) {
             Monoid monoid = checksum.getMonoid();
             U32 count = parts.read().length(),
                 share = divideCeil(count, workgroupSize);
             Accumulator mine(monoid);
             For(getRank(k) * share, min((getRank(k) + 1) * share, count),
                 [&](U32 i) { mine.append(loadAny(parts.readAny(), i)); });
             Value total = scanWorkgroup(k, monoid, mine.get()).total;
             If(k.localIndex() == 0,
                [&] { storeAny(whole.writeAny(), 0, total); });
           });
  return whole;
}

static void replaceWithChecksum(Expansion &e, const Checksum &checksum) {
  Pieces pieces(e, {U32::getType(), 4, 4, /*blockSize=*/1});
  if (e.anyInput("offsets"))
    return e.replaceWith({sumEach(e, checksum)});
  Array<Part> whole = sumWhole(e, checksum, e.input<U8>("data"));
  AnyArray result = pieces.allocateResult();
  e.launch({"checksum_end", {1}}, 1, [&](Kernel &) {
    U32 sum = checksum.append(select(pieces.isResumed(), pieces.loadState(1)[0],
                                     checksum.getInitial()),
                              whole.read()[0]);
    if (!pieces.isPartial())
      return storeAny(result.writeAny(), 0, sum.toValue());
    pieces.storeHeader(result);
    Pieces::storeState(result, {&sum, 1});
  });
  pieces.replaceWith(result);
}

void expandCrc32(Expansion &e) { replaceWithChecksum(e, Checksum::getCrc32()); }

void expandCrc32c(Expansion &e) {
  replaceWithChecksum(e, Checksum::getCrc32c());
}

void expandAdler32(Expansion &e) {
  replaceWithChecksum(e, Checksum::getAdler32());
}

/// A window's hash is the difference between the hashes of two prefixes, so one
/// scan gives them all.
void expandRolling(Expansion &e) {
  Array<U8> data = e.input<U8>("data");
  U32 window = e.requiredScalar<U32>("window");
  U32 base = e.scalar<U32>("base").value_or(257), span = 1;
  e.require(window != 0, "'window' must be positive");
  for (uint32_t bit = 32; bit-- > 0;)
    span = span * span * select((window >> bit & 1) != 0, base, 1);

  Monoid polynomial =
      Monoid::of<Part>([] { return Part{0, 1}; },
                       [](Part x, Part y) {
                         return Part{x.sum * y.span + y.sum, x.span * y.span};
                       });
  Source terms = Source(data).map(Part::getType(), [&](Value byte, U32) {
    return Part{U32(U8::fromValue(byte)), capture(base)}.toValue();
  });
  Sink sink(e, U32::getType(), terms);
  sink.prepend(
      [](Value prefix, U32) { return Part::fromValue(prefix).sum.toValue(); });
  scanInto(e, e.getTarget(), terms, polynomial, /*isExclusive=*/false, sink);

  Array<U32> prefixes(sink.getBuffers().front());
  Array<U32> hashes =
      e.alloc<U32>(countWindows(data.capacity(), U64(window), U64(1)), uninit);
  hashes.setLength(computeWord(e, [&] {
    return countWindows(data.read().length(), capture(window), U32(1));
  }));
  e.launch({"rolling", {workgroupSize}},
           divideCeil(hashes.capacity(), workgroupSize), [&](Kernel &k) {
             U32 i = k.globalId();
             hashes.write()[i] = prefixes.read()[i + capture(window) - 1] -
                                 prefixes.read()[i - 1] * capture(span);
           });
  e.replaceWith({hashes});
}

} // namespace vyre::hash
