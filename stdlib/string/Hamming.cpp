//===- Hamming.cpp - vyre.string.hamming ----------------------------------===//

#include "Expansions.h"
#include "Pairs.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

using namespace vyre::dsl;

void vyre::string::expandHamming(Expansion &e) {
  Pairs pairs(e);
  bool countsBits = e.flag("bits");
  uint32_t weight = countsBits ? 8 : 1;
  Array<U32> distances = e.alloc<U32>(pairs.capacity(), uninit),
             fault = e.alloc<U32>(1);
  e.launchEach("hamming_lengths", pairs.capacity(), [&](Kernel &k, U32 index) {
    Pair pair = pairs[index];
    distances.write()[index] = absDiff(pair.lengthA, pair.lengthB) * weight;
    If(index < pairs.count() &&
           max(pair.lengthA, pair.lengthB) > UINT32_MAX / weight,
       [&] { noteFirst(k, fault.write(), 0, index); });
  });
  pairs.getLeader().forEachPiece(
      e, "hamming", [&](Kernel &, U32 index, Range part) {
        Pair pair = pairs[index];
        U32 end = min(part.getEnd(), min(pair.lengthA, pair.lengthB));
        Var<U32> count;
        For(part.start, end, 4, [&](U32 i) {
          U32 difference = loadUnaligned(pairs.readA(), pair.startA + i) ^
                           loadUnaligned(pairs.readB(), pair.startB + i);
          difference &= getLowMask(8 * (end - i));
          count += countsBits ? popCount(difference)
                              : 4 - popCount(markZeroBytes(difference));
        });
        distances.write().atomicAdd(index, count);
      });
  pairs.replaceWith(distances, [&](Status &status) {
    status.failAt(getFirst(fault.read(), 0), Pairs::TooLong);
  });
}
