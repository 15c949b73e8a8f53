//===- Tokenize.cpp - vyre.string.tokenize --------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Records.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::string {

using namespace dsl;

void expandTokenize(Expansion &e) {
  std::array<uint32_t, 256> inToken;
  inToken.fill(1);
  for (uint8_t byte : e.text("delimiters", " \t\n\v\f\r"))
    inToken[byte] = 0;

  Records records = Records::of(e, "text");
  Array<U32> cuts = records.markOffsets(e);
  Array<U32> starts = e.allocLike<U32>(cuts, uninit),
             ends = e.allocLike<U32>(cuts, uninit);
  e.launchEach("tokenize_mark", cuts.capacity(), [&](Kernel &k, U32 i) {
    Input<U32> table = shareTable(k, inToken);
    Bytes text(records.data.readAny());
    U32 first = 32 * i, here = 0;
    for (uint32_t bit = 0; const U8 &byte : text.load<32>(first))
      here |= table[U32(byte)] << bit++;
    Range span = records.getSpan();
    here &= getLowMask(subtractSaturating(span.getEnd(), first)) &
            ~getLowMask(subtractSaturating(span.start, first));
    U32 before = here << 1 | select(first - 1 - span.start < span.length,
                                    table[U32(text[first - 1])], 0);
    U32 joined = here & before & ~cuts.read()[i];
    starts.write()[i] = here & ~joined;
    ends.write()[i] = before & ~joined;
  });

  U32 capacity = e.requiredScalar<U32>("capacity");
  Listed first = listBits(e, e.getTarget(), starts, U64(capacity));
  Listed last = listBits(e, e.getTarget(), ends, U64(capacity));
  Array<U32> status = conclude(e, {&first.positions, &last.positions}, [&] {
    Verdict verdict = judgeCount(first.count.read()[0], capture(capacity));
    verdict.status.failAt(records.getFault(), badOffset);
    return verdict;
  });
  e.replaceWith({first.positions, last.positions, status});
}

std::string explainRecords(const Failure &failure) {
  return failure.code == badOffset ? Records::explain("offsets", failure.detail)
                                   : explainCount(failure.code, failure.detail);
}

} // namespace vyre::string
