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
  /// The rest never reach a status. A paused decoder goes on in the stream's
  /// next piece, and a joined one has come to where another started.
  Paused = UINT32_MAX - 2,
  Joined,
  Running
};

/// What a decoder works on.
struct Stream {
  Bytes data;
  Range input;
  Buffer<U8> bytes;
  Range room;
};

/// A range of the words in which a decoder waits between dispatches.
struct SavedWords {
  Buffer<U32> memory;
  U32 first;
  uint32_t capacity;
};

/// The variables that outlive a dispatch. Each starts as 0.
class Registers {
public:
  explicit Registers(Kernel &k) : k(k) {}

  Var<U32> &add() { return *vars.emplace_back(std::make_unique<Var<U32>>()); }
  /// For one that is never read, and so need take no room.
  void leaveUnsaved(const Var<U32> &var);
  /// Words of workgroup memory.
  Buffer<U32> addArray(uint32_t length) {
    return arrays.emplace_back(k.shared<U32>(length), length).first;
  }

  void loadVariables(const SavedWords &saved) const;
  void storeVariables(const SavedWords &saved) const;
  /// The whole workgroup calls these.
  void loadArrays(const SavedWords &saved) const;
  void storeArrays(const SavedWords &saved) const;

private:
  void forEachWord(const SavedWords &saved,
                   const std::function<void(Buffer<U32>, U32 index, U32 place)>
                       &visit) const;

  Kernel &k;
  std::vector<std::unique_ptr<Var<U32>>> vars, unsaved;
  std::vector<std::pair<Buffer<U32>, uint32_t>> arrays;
};

/// A byte of output. Its mark is 0, unless a decoder that starts within a
/// stream does not know the byte. The two stay narrow, since a GPU would wait
/// for each load where it is widened.
struct MarkedByte {
  /// A symbol has the mark above the byte.
  static MarkedByte ofSymbol(U32 symbol) {
    return {U8(symbol), U8(symbol >> 8)};
  }
  U32 getSymbol() const { return U32(mark) << 8 | U32(byte); }

  U8 byte;
  U8 mark = 0;
};

/// The same as a variable.
struct MarkedVar {
  void set(const MarkedByte &value) {
    byte = value.byte;
    mark = value.mark;
  }
  MarkedByte get() const { return {byte, mark}; }

  Var<U8> byte, mark;
};

/// Where a stream's bytes go.
struct Output {
  explicit Output(const Stream &stream);

  /// A decoder may replace these. An offset counts from the room's start, and
  /// `recall` gives what lies `back` bytes before one.
  std::function<MarkedByte(U32 offset, U32 back)> recall;
  std::function<void(U32 offset, const MarkedByte &)> store;
};

/// Appends copies of any length to a range of a buffer, over several steps.
class Writer : public Output {
public:
  Writer(Kernel &k, Registers &registers, const Stream &stream);

  U32 getLeft() const { return room.length - count; }

  /// Each queues a copy. The caller must have checked that the output has room,
  /// and that a match has `distance` bytes before it. A step may call each
  /// once, in this order.
  void copyInput(U32 from, U32 length);
  void copyMatch(U32 distance, U32 length);

  Bool hasBacklog() const { return (inputLeft.get() | matchLeft) != 0; }
  /// Copies some of any backlog. All that has been written can then be read.
  void flush();
  /// Forgets any backlog, and all bytes after the first `length`.
  void rewind(U32 length);

  Buffer<U8> bytes;
  Range room;
  /// The bytes so far, whether or not they are in memory yet.
  Var<U32> &count;

  /// A decoder may replace this.
  std::function<U8(U32 from)> readInput;
  /// If true, bytes are counted and never stored.
  bool onlyCounts = false;

private:
  void copyBacklog();

  Kernel &k;
  /// The backlog: a copy from the input and then a match, which together end at
  /// `count`.
  Var<U32> &inputFrom, &inputLeft, &matchDistance, &matchLeft;
};

class Decoder {
public:
  Decoder(Kernel &k, const Stream &stream)
      : k(k), data(stream.data), input(stream.input),
        out(k, registers, stream) {}
  Decoder(const Decoder &) = delete;
  virtual ~Decoder() = default;

  /// The first words of a stream's saved registers. A subclass's own start at
  /// `NumSaved`.
  enum Saved : uint32_t {
    SavedCode,
    SavedPlace,
    SavedPhase,
    SavedCount,
    NumSaved = 9
  };

  /// Takes up to `numSteps`, from the start or from the saved registers.
  void run(const SavedWords &saved, Bool isResumed, uint32_t numSteps);
  Bool isRunning() const { return code == Running; }

protected:
  virtual void start() = 0;
  /// Rebuilds what is not in registers.
  virtual void resume() {}
  /// Does a bounded amount of work in the current phase.
  virtual void step() = 0;
  /// Whether another kernel must run before the next step.
  virtual Bool isWaiting() const { return false; }

  /// Stops the decoder with this code, unless it has stopped already.
  void failIf(Bool condition, U32 newCode, U32 offset);
  /// Whether the input ends, after `offset`, within the `size` bytes of
  /// `magic`. `word` holds the bytes from `offset` on.
  Bool endsWithin(U32 offset, U32 word, U32 magic, uint32_t size) const {
    U32 left = input.getEnd() - offset;
    return left - 1 < size - 1 && ((word ^ magic) << (32 - 8 * left)) == 0;
  }
  /// Takes `body` as further steps for as long as it says to and the dispatch
  /// has some left, which is faster than choosing the phase each time. It must
  /// leave no backlog.
  void stepWhile(const std::function<Bool()> &body);
  /// Emits code that runs `bodies[phase]`.
  void dispatchPhase(const std::vector<emit::Body> &bodies);

  Kernel &k;
  Bytes data;
  Range input;
  Registers registers{k};
  Var<U32> &code = registers.add(), &place = registers.add(),
           &phase = registers.add();
  Writer out;
  /// No match may reach back before this offset in the output.
  Var<U32> &windowStart = registers.add();

private:
  Var<U32> numStepsLeft;
};

/// Launches `decode` with a workgroup for each of `numStreams`, and again for
/// as long as it says that one of them goes on. It may take `numSteps`. Each
/// launch is followed by any of `assist`.
void runDecoders(
    Expansion &e, std::string_view name, U64 numStreams,
    std::vector<std::reference_wrapper<AnyArray>> carry,
    const std::function<Bool(Kernel &, Bool isFirstDispatch, uint32_t numSteps)>
        &decode,
    const std::function<void()> &assist = [] {});

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_DECODER_H
