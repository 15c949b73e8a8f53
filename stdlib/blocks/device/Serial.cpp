//===- Serial.cpp - Serial work in short dispatches -----------------------===//

#include "vyre/Blocks/Serial.h"

namespace vyre::dsl {

static constexpr uint32_t stepsPerDispatch = 1 << 14;

void runSeriallyAny(
    Program &p, const SerialOptions &options, Type stateType,
    const std::function<Bool(Kernel &, const Worker &, Value &)> &step) {
  uint32_t stateLength = stateType.countWords();
  U32 count(options.numWorkers), first(options.numWords);
  // Between dispatches, a worker's state is saved in `memory`, after its
  // `numWords` words.
  Array<U32> memory =
      p.alloc<U32>(options.numWorkers * (options.numWords + stateLength));
  Array<U32> isBusy = p.alloc<U32>(1);
  RepeatOptions loop = {options.carry, &isBusy};
  loop.carry.insert(loop.carry.end(), {memory, isBusy});
  p.repeat(UINT64_MAX, loop, [&](U64) {
    isBusy = p.alloc<U32>(1);
    p.launchEach(options.name, options.numWorkers, [&](Kernel &k, U32 index) {
      Worker worker = {index, capture(count), memory.write()};
      If(index >= worker.count, [] { Return(); });
      std::vector<Value> words;
      for (uint32_t i = 0; i < stateLength; ++i)
        words.push_back(worker[capture(first) + i].get().toValue());
      Value state = emit::var(emit::fromWords(stateType, words));

      For(0, stepsPerDispatch, [&](U32 numSteps) {
        Value next = emit::get(state);
        Bool goesOn = step(k, worker, next);
        emit::set(state, next);
        If(!goesOn, [] { Break(); });
        If(numSteps == stepsPerDispatch - 1,
           [&] { isBusy.write().atomicOr(0, 1); });
      });
      for (uint32_t i = 0; Value word : emit::toWords(emit::get(state)))
        worker[capture(first) + i++] = U32::fromValue(word);
    });
  });
}

} // namespace vyre::dsl
