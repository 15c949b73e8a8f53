//===- Decoder.cpp - What the decompressors share -------------------------===//

#include "Decoder.h"

#include "Quirks.h"

namespace vyre::decompress {

void Registers::leaveUnsaved(const Var<U32> &var) {
  auto owner = std::ranges::find(vars, &var, &std::unique_ptr<Var<U32>>::get);
  unsaved.push_back(std::move(*owner));
  vars.erase(owner);
}

void Registers::loadVariables(const SavedWords &saved) const {
  for (uint32_t i = 0; i < vars.size(); ++i)
    *vars[i] = k.assumeUniform(saved.memory[saved.first + i]);
}

void Registers::storeVariables(const SavedWords &saved) const {
  for (uint32_t i = 0; i < vars.size(); ++i)
    saved.memory[saved.first + i] = vars[i]->get();
}

void Registers::forEachWord(
    const SavedWords &saved,
    const std::function<void(Buffer<U32>, U32, U32)> &visit) const {
  uint32_t used = vars.size();
  for (const auto &[array, length] : arrays) {
    For(k.localIndex(), length, workgroupSize,
        [&](U32 i) { visit(array, i, saved.first + used + i); });
    used += length;
  }
  if (used > saved.capacity)
    emit::error("a decoder saves " + std::to_string(used) +
                " words, which is too many");
}

void Registers::loadArrays(const SavedWords &saved) const {
  forEachWord(saved, [&](Buffer<U32> array, U32 i, U32 place) {
    array[i] = saved.memory[place];
  });
  if (!arrays.empty())
    k.barrier(Ordered::Workgroup);
}

void Registers::storeArrays(const SavedWords &saved) const {
  forEachWord(saved, [&](Buffer<U32> array, U32 i, U32 place) {
    saved.memory[place] = array[i];
  });
}

//===----------------------------------------------------------------------===//
// Writer
//===----------------------------------------------------------------------===//

static constexpr uint32_t backlogPerFlush = 4096;

Output::Output(const Stream &stream)
    : recall([stream](U32 offset, U32 back) {
        return MarkedByte{stream.bytes[stream.room.start + offset - back]};
      }),
      store([stream](U32 offset, const MarkedByte &value) {
        stream.bytes[stream.room.start + offset] = value.byte;
      }) {}

Writer::Writer(Kernel &k, Registers &registers, const Stream &stream)
    : Output(stream), bytes(stream.bytes), room(stream.room),
      count(registers.add()),
      readInput([data = stream.data](U32 from) { return data[from]; }), k(k),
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
  U32 offset = count.get() - matchLeft - inputLeft;
  Bool isInput = inputLeft != 0;
  U32 length =
      min(select(isInput, inputLeft.get(), matchLeft), backlogPerFlush);
  For(k.localIndex(), length, workgroupSize, [&](U32 i) {
    MarkedVar value;
    If(isInput, [&] { value.byte = readInput(inputFrom + i); }).Else([&] {
      value.set(recall(offset, matchDistance - i % matchDistance));
    });
    store(offset + i, value.get());
  });
  inputFrom += length;
  inputLeft -= select(isInput, length, 0);
  matchLeft -= select(isInput, 0, length);
}

void Writer::rewind(U32 length) {
  count = length;
  inputLeft = 0;
  matchLeft = 0;
}

void Writer::flush() {
  k.barrier();
  if (onlyCounts)
    return rewind(count);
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
  // Only a damaged state has another phase.
  failIf(current >= bodies.size(), BadData, input.start);
}

void Decoder::stepWhile(const std::function<Bool()> &body) {
  Loop([&] {
    Bool goesOn = body();
    If(!goesOn || numStepsLeft == 0, [] { Break(); });
    numStepsLeft -= 1;
    k.barrier();
  });
}

void Decoder::run(const SavedWords &saved, Bool isResumed, uint32_t numSteps) {
  auto isUnfinished = [&] { return isRunning() || code == Paused; };
  If(isResumed, [&] {
    registers.loadVariables(saved);
    If(isUnfinished(), [&] { registers.loadArrays(saved); });
    resume();
  }).Else([&] {
    code = Running;
    start();
  });
  numStepsLeft = numSteps;
  Loop([&] {
    If(numStepsLeft == 0 || !isRunning() || isWaiting(), [] { Break(); });
    numStepsLeft -= 1;
    If(!out.hasBacklog(), [&] { step(); });
    out.flush();
  });
  // Every invocation must have loaded the saved registers before one overwrites
  // them.
  k.barrier();
  If(k.localIndex() == 0, [&] { registers.storeVariables(saved); });
  If(isUnfinished(), [&] { registers.storeArrays(saved); });
}

void runDecoders(Expansion &e, std::string_view name, U64 numStreams,
                 std::vector<std::reference_wrapper<AnyArray>> carry,
                 const std::function<Bool(Kernel &, Bool, uint32_t)> &decode,
                 const std::function<void()> &assist) {
  // The steps in one dispatch, which write up to a few MiB. A driver that cuts
  // loops short allows far fewer.
  uint32_t numSteps = e.getTarget().heeds(format::Quirk::CutsLoops) ? 16 : 4096;
  Array<U32> goesOn = e.alloc<U32>(1);
  carry.emplace_back(goesOn);
  e.repeat(UINT64_MAX, {.carry = carry, .whileSet = &goesOn}, [&](U64 trip) {
    Bool isFirst = trip == 0;
    goesOn = e.alloc<U32>(1);
    e.launch({name, {workgroupSize}}, numStreams, [&](Kernel &k) {
      Bool isRunning = decode(k, capture(isFirst), numSteps);
      If(k.localIndex() == 0 && isRunning,
         [&] { goesOn.write().atomicStore(0, 1); });
    });
    assist();
  });
}

} // namespace vyre::decompress
