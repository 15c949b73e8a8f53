//===- Lists.cpp - Results whose number only the device knows -------------===//

#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::dsl {

Monoid getSaturatingSum() {
  return Monoid::of<U32>([] { return U32(0); }, addSaturating<uint32_t>);
}

Array<U32> findPlaces(Program &p, const Target &target,
                      const Array<U32> &counts) {
  return Array<U32>(
      scanArray(p, target, counts, getSaturatingSum(), /*isExclusive=*/true));
}

void forEachBit(U32 word, const std::function<void(U32)> &visit) {
  Var<U32> rest = word;
  While([&] { return rest != 0; },
        [&] {
          U32 position = trailingZeros(rest.get());
          rest &= rest - 1;
          visit(position);
        });
}

Listed listBits(Program &p, const Target &target, const Array<U32> &mask,
                U64 capacity) {
  constexpr uint32_t wordsPerPiece = 16;
  Listed listed = {p.alloc<U32>(capacity, uninit), p.alloc<U32>(1)};
  auto countBits = [&](U32 piece) {
    U32 count = 0;
    for (const U32 &word :
         mask.read().load<wordsPerPiece>(piece * wordsPerPiece))
      count += popCount(word);
    return count;
  };
  scanPieces(
      p, target, "list_bits", mask.capacity() / wordsPerPiece + 1,
      Monoid::sum(U32::getType()),
      [&](U32 piece) { return countBits(piece).toValue(); },
      [&](Kernel &, U32 piece, Value before) {
        Var<U32> place = U32::fromValue(before);
        U32 end = place + countBits(piece);
        For(piece * wordsPerPiece, (piece + 1) * wordsPerPiece, [&](U32 i) {
          If(place == end, [] { Break(); });
          forEachBit(mask.read()[i], [&](U32 bit) {
            listed.positions.write()[place] = 32 * i + bit;
            place += 1;
          });
        });
        If(piece == mask.read().length() / wordsPerPiece,
           [&] { listed.count.write()[0] = end; });
      });
  return listed;
}

Verdict judgeCount(U32 count, U32 capacity) {
  return {{select(count > capacity, U32(OutputFull), Success), count}, count};
}

std::string explainCount(uint32_t code, uint32_t count) {
  return explainCommonCode(code) + " to " + std::to_string(count);
}

} // namespace vyre::dsl
