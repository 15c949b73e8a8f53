//===- Sequences.cpp - Evenly spaced numbers, and differences -------------===//

#include "Expansions.h"
#include "vyre/Blocks/Streams.h"

#include <utility>

namespace vyre::buffer {

using namespace dsl;

/// Fills a sink with the runs that `compute` gives, each from its first index.
static void storeRuns(Program &p, std::string_view name, Type type, Sink &sink,
                      const std::function<Run(U32, uint32_t count)> &compute) {
  uint32_t count = getWideRunLength(type.getSize());
  p.launchEach(name, divideCeil(sink.getBuffers().front().capacity(), count),
               [&](Kernel &, U32 i) {
                 sink.store(i * count, compute(i * count, count));
               });
}

void expandIota(Expansion &e) {
  Type type = e.input("values").getElementType();
  Type exact = type.hasFloats() && type.getSize() < 4 ? F32::getType() : type;
  auto convert = [](Value x, Type to) {
    return emit::convert(x, Sign::Unsigned, to, Sign::Unsigned);
  };
  Value start = e.getOperand("start"), step = e.getOperand("step");
  auto getElement = [&](U32 index) {
    Value x = convert(index.toValue(), exact);
    if (step)
      x = emit::binary(emit::Binary::Mul, Sign::Unsigned, x,
                       convert(emit::capture(step), exact));
    // Even a start of 0 is added, since 0 times a negative step is -0.
    Value first =
        start ? convert(emit::capture(start), exact) : emit::zero(exact);
    return convert(emit::binary(emit::Binary::Add, Sign::Unsigned, x, first),
                   type);
  };
  // No kernel touches this buffer, which only gives the sink its length.
  AnyArray model = e.alloc<U8>(U64(e.requiredScalar<U32>("count")), uninit);
  Sink values = Sink::of(e, "values", type, model);
  storeRuns(e, "iota", type, values, [&](U32 first, uint32_t count) {
    Run run;
    for (uint32_t i = 0; i < count; ++i)
      run.push_back(getElement(first + i));
    return run;
  });
  e.replaceWith(values.getBuffers());
}

void expandAdjacentDifference(Expansion &e) {
  Source values = Source::of(e, "values");
  Type type = values.getElementType();
  Sink differences = Sink::of(e, "differences", type, values);
  storeRuns(e, "adjacent_difference", type, differences,
            [&](U32 first, uint32_t count) {
              Run given = values.loadRun(first, count), run;
              Value previous = values[first - 1];
              for (Value x : given)
                run.push_back(emit::binary(emit::Binary::Sub, Sign::Unsigned, x,
                                           std::exchange(previous, x)));
              run[0] = emit::select((first == 0).toValue(), given[0], run[0]);
              return run;
            });
  e.replaceWith(differences.getBuffers());
}

} // namespace vyre::buffer
