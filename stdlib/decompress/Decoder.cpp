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

static constexpr uint32_t maxShortMatch = 32, maxShortInput = 256,
                          backlogPerFlush = 4096;

Writer::Writer(Kernel &k, Registers &registers, Bytes data, Buffer<U8> bytes,
               Range room)
    : bytes(bytes), room(room), count(registers.add()), k(k), data(data),
      inputFrom(registers.add()), inputLeft(registers.add()),
      matchDistance(registers.add()), matchLeft(registers.add()) {}

void Writer::putByte(U32 byte) {
  If(k.localIndex() == 0, [&] { bytes[getPlace()] = U8(byte); });
  count += 1;
}

void Writer::copyInput(U32 from, U32 length) {
  auto copy = [&](U32 i) { bytes[getPlace() + i] = data[from + i]; };
  If(length <= teamSize, [&] {
    If(k.localIndex() < length, [&] { copy(k.localIndex()); });
  }).Else([&] {
    inputFrom = from;
    inputLeft = select(length > maxShortInput, length, 0);
    For(k.localIndex(), length - inputLeft, teamSize, copy);
  });
  count += length;
}

void Writer::copyMatch(U32 distance, U32 length) {
  If(length <= maxShortMatch && inputLeft == 0, [&] {
    Bool isFar = getPlace() - distance + min(length, distance) <= batchStart;
    batchStart = min(batchStart.get(), getPlace());
    Bool mustWait = getPlace() - distance + min(length, distance) > roundStart;
    round += U32(mustWait);
    roundStart =
        select(mustWait, getPlace(), min(roundStart.get(), getPlace()));
    mine = select(
        k.localIndex() == numWaiting,
        Match{getPlace(), distance, length, select(isFar, 0, round.get())},
        mine.get());
    numWaiting += 1;
  }).Else([&] {
    matchDistance = distance;
    matchLeft = length;
  });
  count += length;
}

/// A match that overlaps itself repeats its first `distance` bytes, so no load
/// waits for a store.
void Writer::copyAlone(const Match &match) {
  constexpr uint32_t bytesPerTrip = 4;
  Var<U32> phase;
  For(0, match.length, bytesPerTrip, [&](U32 first) {
    std::vector<U8> loaded;
    for (uint32_t i = 0; i < bytesPerTrip; ++i) {
      loaded.push_back(bytes[match.place - match.distance + phase]);
      phase =
          select(phase + 1 == min(match.distance, match.length), 0, phase + 1);
    }
    for (uint32_t i = 0; i < bytesPerTrip; ++i)
      If(first + i < match.length,
         [&] { bytes[match.place + first + i] = loaded[i]; });
  });
}

void Writer::copyBacklog() {
  U32 place = getPlace() - matchLeft - inputLeft;
  Bool isInput = inputLeft != 0;
  U32 length =
      min(select(isInput, inputLeft.get(), matchLeft), backlogPerFlush);
  For(k.localIndex(), length, teamSize, [&](U32 i) {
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
  For(0, select(numWaiting != 0, round + 1, 0), [&](U32 current) {
    If(k.localIndex() < numWaiting && mine.get().round == current,
       [&] { copyAlone(mine); });
    k.barrier();
  });
  numWaiting = 0;
  round = 0;
  roundStart = nowhere;
  batchStart = nowhere;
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
  // All have read the registers before one replaces them.
  k.barrier();
  If(k.localIndex() == 0, [&] { registers.store(saved, first); });
}

} // namespace vyre::decompress
