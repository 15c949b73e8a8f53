//===- Status.cpp - Reporting the first fault -----------------------------===//

#include "vyre/Blocks/Status.h"

namespace vyre::dsl {

std::string explainCommonCode(uint32_t code) {
  return code == OutputFull ? "the output is full: raise 'capacity'"
                            : "status " + std::to_string(code);
}

// A place is kept inverted, so that a zeroed note is `nowhere`.
void noteFirst(Kernel &k, Buffer<U32> notes, U32 note, U32 place) {
  U32 first = k.subgroupReduce(Combiner::MinU, place);
  If(place == first && first != nowhere,
     [&] { notes.atomicMax(note, ~first); });
}

Array<U32> computeWord(Program &p, const std::function<U32()> &compute) {
  Array<U32> word = p.alloc<U32>(1, uninit);
  p.launch({"word", {1}}, 1, [&](Kernel &) { word.write()[0] = compute(); });
  return word;
}

Array<U32> conclude(Program &p, const std::vector<AnyArray *> &results,
                    const std::function<Verdict()> &judge) {
  Array<U32> status = p.alloc<U32>(2, uninit), length = p.alloc<U32>(1, uninit);
  p.launch({"status", {1}}, 1, [&](Kernel &) {
    Verdict verdict = judge();
    verdict.status.report(status.write(), length.write(), verdict.length);
  });
  for (AnyArray *result : results)
    result->setLength(length);
  return status;
}

} // namespace vyre::dsl
