//===- Decoder.h - What the decompressors share -----------------*- C++ -*-===//
//
// One workgroup decodes each compressed stream. Every invocation parses the
// headers for itself, so they need not communicate, and they divide up the
// tokens and the copying. A decoder works in short steps and keeps its place in
// variables, so that a dispatch can stop after any step and the next can go on.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_STDLIB_DECOMPRESS_DECODER_H
#define VYRE_STDLIB_DECOMPRESS_DECODER_H

#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Status.h"

#include <memory>

namespace vyre::decompress {

using namespace dsl;

/// A decoder's workgroup is one subgroup on most GPUs, which makes a barrier
/// nearly free.
constexpr uint32_t workgroupSize = 32;

enum Code : uint32_t {
  Truncated = 1,
  BadData = 2,
  BadHeader = 3,
  BadChecksum = 4,
  TrailingData = 6,
  Running = UINT32_MAX
};

/// The variables that outlive a dispatch. Each starts as 0.
class Registers {
public:
  static constexpr uint32_t capacity = 32;

  Var<U32> &add() { return *vars.emplace_back(std::make_unique<Var<U32>>()); }
  void load(Kernel &k, Input<U32> memory, U32 first) const;
  void store(Buffer<U32> memory, U32 first) const;

private:
  std::vector<std::unique_ptr<Var<U32>>> vars;
};

/// Appends copies of any length to a range of a buffer, over several steps.
class Writer {
public:
  Writer(Kernel &k, Registers &registers, Bytes data, Buffer<U8> bytes,
         Range room);

  U32 getLeft() const { return room.length - count; }
  U32 getPlace() const { return room.start + count; }

  /// Each queues a copy. The caller must have checked that the output has room,
  /// and that a match has `distance` bytes before it. A step may call each
  /// once, in this order.
  void copyInput(U32 from, U32 length);
  void copyMatch(U32 distance, U32 length);

  Bool hasBacklog() const { return (inputLeft.get() | matchLeft) != 0; }
  /// Copies some of any backlog. All that has been written can then be read.
  void flush();

  Buffer<U8> bytes;
  Range room;
  /// The bytes so far, whether or not they are in memory yet.
  Var<U32> &count;

private:
  void copyBacklog();

  Kernel &k;
  Bytes data;
  /// The backlog: a copy from the input and then a match, which together end at
  /// `count`.
  Var<U32> &inputFrom, &inputLeft, &matchDistance, &matchLeft;
};

class Decoder {
public:
  Decoder(Kernel &k, Bytes data, Range input, Buffer<U8> bytes, Range room)
      : k(k), data(data), input(input), out(k, registers, data, bytes, room) {}
  Decoder(const Decoder &) = delete;
  virtual ~Decoder() = default;

  /// The first words of a stream's saved registers.
  enum Saved : uint32_t { SavedCode, SavedPlace, SavedPhase, SavedCount };

  /// Takes up to `numSteps`, from the start or from the registers at `first`.
  void run(Buffer<U32> saved, U32 first, Bool isResumed, uint32_t numSteps);
  Bool isRunning() const { return code == Running; }

protected:
  virtual void start() = 0;
  /// Rebuilds what is not in registers.
  virtual void resume() {}
  /// Does a bounded amount of work in the current phase.
  virtual void step() = 0;

  /// Stops the decoder with this code, unless it has stopped already.
  void failIf(Bool condition, U32 newCode, U32 offset);
  /// Whether the input ends, after `offset`, within the `size` bytes of
  /// `magic`. `word` holds the bytes from `offset` on.
  Bool endsWithin(U32 offset, U32 word, U32 magic, uint32_t size) const {
    U32 left = input.getEnd() - offset;
    return left - 1 < size - 1 && ((word ^ magic) << (32 - 8 * left)) == 0;
  }
  /// Emits code that runs `bodies[phase]`.
  void dispatchPhase(const std::vector<emit::Body> &bodies);

  Kernel &k;
  Bytes data;
  Range input;
  Registers registers;
  Var<U32> &code = registers.add(), &place = registers.add(),
           &phase = registers.add();
  Writer out;
  /// No match may reach back before this offset in the output.
  Var<U32> &windowStart = registers.add();
};

using MakeDecoder = std::function<std::unique_ptr<Decoder>(
    Kernel &, Bytes, Range input, Buffer<U8>, Range room)>;

template <typename Concrete>
std::unique_ptr<Decoder> construct(Kernel &k, Bytes data, Range input,
                                   Buffer<U8> bytes, Range room) {
  return std::make_unique<Concrete>(k, data, input, bytes, room);
}

/// The whole expansion of an op.
void replaceWithDecoder(Expansion &e, std::string_view name,
                        const MakeDecoder &make);

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_DECODER_H
