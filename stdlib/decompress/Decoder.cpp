//===- Decoder.cpp - What the decompressors share -------------------------===//

#include "Decoder.h"

namespace vyre::decompress {

void Registers::load(Kernel &k, Input<U32> memory, U32 first) const {
  for (uint32_t i = 0; i < vars.size(); ++i)
    *vars[i] = k.assumeUniform(memory[first + i]);
}

void Registers::store(Buffer<U32> memory, U32 first) const {
  if (vars.size() > capacity)
    emit::error("a decoder has too many registers");
  for (uint32_t i = 0; i < vars.size(); ++i)
    memory[first + i] = vars[i]->get();
}

//===----------------------------------------------------------------------===//
// Writer
//===----------------------------------------------------------------------===//

static constexpr uint32_t backlogPerFlush = 4096;

Writer::Writer(Kernel &k, Registers &registers, Bytes data, Buffer<U8> bytes,
               Range room)
    : bytes(bytes), room(room), count(registers.add()), k(k), data(data),
      inputFrom(registers.add()), inputLeft(registers.add()),
      matchDistance(registers.add()), matchLeft(registers.add()) {}

void Writer::copyInput(U32 from, U32 length) {
  inputFrom = from;
  inputLeft = length;
  count += length;
}

void Writer::copyMatch(U32 distance, U32 length) {
  matchDistance = distance;
  matchLeft = length;
  count += length;
}

void Writer::copyBacklog() {
  U32 place = getPlace() - matchLeft - inputLeft;
  Bool isInput = inputLeft != 0;
  U32 length =
      min(select(isInput, inputLeft.get(), matchLeft), backlogPerFlush);
  For(k.localIndex(), length, workgroupSize, [&](U32 i) {
    If(isInput, [&] { bytes[place + i] = data[inputFrom + i]; }).Else([&] {
      bytes[place + i] = bytes[place - matchDistance + i % matchDistance];
    });
  });
  inputFrom += length;
  inputLeft -= select(isInput, length, 0);
  matchLeft -= select(isInput, 0, length);
}

void Writer::flush() {
  k.barrier();
  If(hasBacklog(), [&] {
    copyBacklog();
    k.barrier();
  });
}

//===----------------------------------------------------------------------===//
// Decoder
//===----------------------------------------------------------------------===//

void Decoder::failIf(Bool condition, U32 newCode, U32 offset) {
  Bool isFirst = condition && isRunning();
  code = select(isFirst, newCode, code);
  place = select(isFirst, offset, place);
}

void Decoder::dispatchPhase(const std::vector<emit::Body> &bodies) {
  U32 current = phase;
  for (uint32_t i = 0; i < bodies.size(); ++i)
    If(current == i, bodies[i]);
}

void Decoder::run(Buffer<U32> saved, U32 first, Bool isResumed,
                  uint32_t numSteps) {
  If(isResumed, [&] {
    registers.load(k, saved, first);
    resume();
  }).Else([&] {
    code = Running;
    start();
  });
  For(0, numSteps, [&](U32) {
    If(!isRunning(), [] { Break(); });
    If(!out.hasBacklog(), [&] { step(); });
    out.flush();
  });
  // Every invocation must have loaded the saved registers before one overwrites
  // them.
  k.barrier();
  If(k.localIndex() == 0, [&] { registers.store(saved, first); });
}

} // namespace vyre::decompress
