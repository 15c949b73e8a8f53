//===- Members.cpp - Checking members of any length -----------------------===//
//
// A workgroup sums each tile of the output. Then one for each member joins the
// tiles that lie within it, and sums the parts of tiles at its ends.
//
//===----------------------------------------------------------------------===//

#include "Segments.h"
#include "vyre/Blocks/Scan.h"

namespace vyre::decompress {

using Part = Checksum::Part;

constexpr uint32_t summerSize = 256, summedTileSize = 128 << 10;

static Array<Part> sumTiles(Program &p, const Checksum &kind,
                            const Array<U8> &bytes) {
  Array<Part> tiles = p.alloc<Part>(bytes.capacity() / summedTileSize, uninit);
  p.launch({"inflate_sum", {summerSize}, /*fullSubgroups=*/true},
           tiles.capacity(), [&](Kernel &k) {
             If(k.workgroupId() >= bytes.read().length() / summedTileSize,
                [] { Return(); });
             U32 sum = kind.sumTogether(
                 k, bytes.read(),
                 {k.workgroupId() * summedTileSize, summedTileSize});
             If(k.localIndex() == 0, [&] {
               tiles.write()[k.workgroupId()] =
                   Part{sum, kind.getSpan(k, summedTileSize)};
             });
           });
  return tiles;
}

/// Has a workgroup extend a checksum over a range of `bytes`.
static U32 extendChecksum(Kernel &k, const Checksum &kind, U32 earlier,
                          Bytes bytes, Range range, Input<Part> tiles) {
  U32 headLength = min(-range.start % summedTileSize, range.length);
  Range whole = {(range.start + headLength) / summedTileSize,
                 (range.length - headLength) / summedTileSize};
  Monoid monoid = kind.getMonoid();
  Accumulator mine(monoid);
  U32 share = divideCeil(whole.length, summerSize);
  Range own = whole.slice(getRank(k) * share, share);
  For(own.start, own.getEnd(), [&](U32 i) { mine.append(tiles[i].toValue()); });
  Part middle = Part::fromValue(scanWorkgroup(k, monoid, mine.get()).total);

  Var<U32> checksum = earlier;
  For(0, 2, [&](U32 side) {
    Range part =
        range.slice(side * (headLength + whole.length * summedTileSize),
                    select(side == 0, headLength, summedTileSize));
    If(part.length != 0, [&] {
      checksum = kind.append(checksum, {kind.sumTogether(k, bytes, part),
                                        kind.getSpan(k, part.length)});
    });
    If(side == 0, [&] { checksum = kind.append(checksum, middle); });
    k.barrier(Ordered::Workgroup);
  });
  return checksum;
}

CheckedMembers checkMembers(Program &p, const Trailer &trailer,
                            const Array<U8> &data, const Array<U8> &bytes,
                            const Array<Member> &members,
                            const std::function<OpenMember()> &getEarlier) {
  const Checksum &kind = trailer.checksum;
  Array<Part> tiles = sumTiles(p, kind, bytes);
  CheckedMembers checked = {p.alloc<U32>(1), p.alloc<OpenMember>(1, uninit)};
  // The number after the last member's stands for what follows it.
  auto check = [&](Kernel &k, U32 i) {
    Bool isOpen = i == members.read().length();
    Member member = members.read()[i];
    U32 start = members.read()[i - 1].end,
        length = select(isOpen, bytes.read().length(), member.end) - start;
    OpenMember before =
        select(i == 0, getEarlier(), OpenMember{kind.getInitial(), 0});
    OpenMember sum = {extendChecksum(k, kind, before.checksum, bytes.read(),
                                     {start, length}, tiles.read()),
                      before.length + length};
    If(k.localIndex() != 0, [] { Return(); });
    If(isOpen, [&] { checked.open.write()[0] = sum; }).Else([&] {
      checked.fault.write().atomicMax(
          0, ~trailer.findFault(data.read(), member.trailerOffset, sum.checksum,
                                sum.length));
    });
  };
  // There is room for far more members than most files have, and a workgroup
  // for each would cost more than all the sums.
  constexpr uint32_t membersPerTrip = 4096;
  Array<U32> goesOn = p.alloc<U32>(1);
  p.repeat(members.capacity() / membersPerTrip + 1,
           {.carry = {checked.fault, checked.open, goesOn},
            .whileSet = &goesOn,
            .batch = 1},
           [&](U64 trip) {
             U32 first = U32(trip) * membersPerTrip;
             auto countLeft = [&] {
               return subtractSaturating(members.read().length() + 1,
                                         capture(first));
             };
             p.launch({"inflate_check", {summerSize}, /*fullSubgroups=*/true},
                      Grid(membersPerTrip).limitedTo(computeWord(p, countLeft)),
                      [&](Kernel &k) {
                        check(k, capture(first) + k.workgroupId());
                      });
             goesOn = computeWord(
                 p, [&] { return U32(countLeft() > membersPerTrip); });
           });
  return checked;
}

} // namespace vyre::decompress
