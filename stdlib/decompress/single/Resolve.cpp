//===- Resolve.cpp - Filling in the bytes that segments did not know ------===//
//
// A segment refers only to the window before it, which lies in the tails of
// earlier segments: their last 32 KiB. So tails depend on each other in a row,
// and that row is cut into groups. First each group's tails are made to refer
// to the window before the group. Then those windows are filled in, one after
// another. After that the tails, and then the rest, are each one lookup.
//
//===----------------------------------------------------------------------===//

#include "Segments.h"
#include "vyre/Blocks/Order.h"

namespace vyre::decompress {

constexpr uint32_t fillerSize = 256, tileSize = deflateWindow;

static Range getTail(Range range) {
  U32 length = min(range.length, deflateWindow);
  return {range.getEnd() - length, length};
}

/// Has a workgroup replace each unknown symbol of a range with what `lookUp`
/// gives for how far back it refers.
static void replaceUnknown(Kernel &k, uint32_t resolverSize,
                           MarkedBytes &output, Range range,
                           const std::function<U32(U32 back)> &lookUp) {
  constexpr uint32_t symbolsPerTrip = 4;
  For(k.localIndex(), range.length, symbolsPerTrip * resolverSize,
      [&](U32 first) {
        // All of a stage's loads are issued before one is used.
        auto getOffset = [&](uint32_t i) {
          return range.start + first + i * resolverSize;
        };
        std::array<Var<U32>, symbolsPerTrip> old, fresh;
        for (uint32_t i = 0; i < symbolsPerTrip; ++i)
          If(first + i * resolverSize < range.length,
             [&] { old[i] = output.load(getOffset(i)).getSymbol(); });
        for (uint32_t i = 0; i < symbolsPerTrip; ++i)
          If(old[i] >= MarkedBytes::unknown,
             [&] { fresh[i] = lookUp(MarkedBytes::getBack(old[i])); });
        for (uint32_t i = 0; i < symbolsPerTrip; ++i)
          If(old[i] >= MarkedBytes::unknown, [&] {
            output.store(getOffset(i), MarkedByte::ofSymbol(fresh[i]));
          });
      });
}

void resolveMarks(Expansion &e, MarkedBytes &output, const Array<U32> &bounds,
                  const std::function<U32(U32)> &recall) {
  U64 numSegments = countRanges(bounds.capacity());
  U32 groupSize = U32(1) << U32(countLevels(numSegments, 2) / 2);
  // Few workgroups go through rows of tails, so each is as large as it can be.
  uint32_t resolverSize = std::min(e.getTarget().maxInvocations, 1024U);
  auto getCount = [&] { return countRanges(bounds.read().length()); };
  auto getBound = [&](U32 i) { return bounds.read()[min(i, getCount())]; };
  auto getRange = [&](U32 first, U32 count) {
    return Range{getBound(first), getBound(first + count) - getBound(first)};
  };
  // The window before `origin` must be filled in.
  auto fill = [&](Kernel &k, uint32_t size, Range range, U32 origin) {
    replaceUnknown(k, size, output, range, [&](U32 back) -> U32 {
      Var<U32> byte;
      If(back <= origin, [&] {
        byte = U32(output.bytes.write()[origin - back]);
      }).Else([&] { byte = recall(back - origin); });
      return byte;
    });
  };

  e.launch({"inflate_tails", {resolverSize}},
           divideCeil(numSegments, U64(groupSize)), [&](Kernel &k) {
             U32 first = k.workgroupId() * capture(groupSize);
             For(first + 1, first + capture(groupSize), [&](U32 i) {
               Range segment = getRange(i, 1);
               U32 inGroup = segment.start - getBound(first);
               replaceUnknown(
                   k, resolverSize, output, getTail(segment),
                   [&](U32 back) -> U32 {
                     Var<U32> symbol = MarkedBytes::referTo(back - inGroup);
                     If(back <= inGroup, [&] {
                       symbol = output.load(segment.start - back).getSymbol();
                     });
                     return symbol;
                   });
               k.barrier();
             });
           });

  e.launch({"inflate_windows", {resolverSize}}, 1, [&](Kernel &k) {
    For(0, getCount(), capture(groupSize), [&](U32 first) {
      Range group = getRange(first, capture(groupSize));
      fill(k, resolverSize, getTail(group), group.start);
      k.barrier();
    });
  });

  for (Bool takesTails : {true, false})
    e.launch({"inflate_fill", {fillerSize}},
             divideCeil(output.bytes.capacity(), tileSize), [&](Kernel &k) {
               Range tile = getRange(0, getCount())
                                .slice(k.workgroupId() * tileSize, tileSize);
               Var<U32> at = tile.start;
               While(
                   [&] { return at < tile.getEnd(); },
                   [&] {
                     U32 i = findBoundary(0, getCount(), [&](U32 j) {
                       return getBound(j + 1) <= at;
                     });
                     Range segment = getRange(i, 1);
                     Bool isTail = capture(takesTails);
                     U32 cut = getTail(segment).start,
                         end = min(segment.getEnd(), tile.getEnd());
                     U32 from = select(isTail, max(at.get(), cut), at),
                         to = select(isTail, end, min(end, cut));
                     fill(k, fillerSize, {from, subtractSaturating(to, from)},
                          getBound(select(isTail, i & -capture(groupSize), i)));
                     at = end;
                   });
             });
}

} // namespace vyre::decompress
