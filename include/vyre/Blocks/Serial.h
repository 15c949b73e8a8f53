//===- Serial.h - Serial work in short dispatches ---------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_SERIAL_H
#define VYRE_BLOCKS_SERIAL_H

#include "vyre/Builder/Builder.h"

namespace vyre::dsl {

/// A serial task. One invocation runs it in each dispatch, and its words of
/// `memory` last from one dispatch to the next.
struct Worker {
  /// Its word `i`. The workers' words are interleaved.
  Element<U32> operator[](U32 i) const { return memory[i * count + index]; }

  U32 index, count;
  Buffer<U32> memory;
};

struct SerialOptions {
  std::string_view name;
  U64 numWorkers;
  /// The buffers that the steps write to.
  std::vector<std::reference_wrapper<AnyArray>> carry;
  /// Zeroed words that each worker has to itself.
  U64 numWords = 0;
};

/// As `runSerially`, for a state of any type, which `step` replaces.
void runSeriallyAny(
    Program &p, const SerialOptions &options, Type stateType,
    const std::function<Bool(Kernel &, const Worker &, Value &state)> &step);

/// Has each worker take steps from a zeroed state until `step` gives false,
/// which it must then keep doing. However many steps that takes, no dispatch is
/// long enough for a driver's watchdog.
template <Data State>
void runSerially(
    Program &p, const SerialOptions &options,
    const std::function<Bool(Kernel &, const Worker &, Var<State> &)> &step) {
  runSeriallyAny(p, options, State::getType(),
                 [&](Kernel &k, const Worker &worker, Value &value) {
                   Var<State> state = State::fromValue(value);
                   Bool goesOn = step(k, worker, state);
                   value = state.get().toValue();
                   return goesOn;
                 });
}

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_SERIAL_H
