//===- Frames.h - Formats whose blocks state their sizes --------*- C++ -*-===//
//
// LZ4, Snappy and zstd cut a stream into frames, and those into blocks of whole
// bytes. A block's header shows whether the input has all of it and the output
// has room for it, so a decoder of a piece pauses only between blocks.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_STDLIB_DECOMPRESS_FRAMES_H
#define VYRE_STDLIB_DECOMPRESS_FRAMES_H

#include "Streams.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::decompress {

/// 64 bits in two registers.
class WideRegister {
public:
  explicit WideRegister(Registers &registers)
      : low(registers.add()), high(registers.add()) {}

  U64 get() const { return joinWords(low, high); }
  void set(U32 newLow, U32 newHigh) {
    low = newLow;
    high = newHigh;
  }
  void add(U32 x) { set(low + x, high + U32(low + x < x)); }

private:
  Var<U32> &low, &high;
};

class FrameDecoder : public Decoder {
public:
  using Decoder::Decoder;

  /// A paused decoder has taken its input up to `place`, and the next piece's
  /// room must start with this many of its last bytes.
  static constexpr uint32_t savedHistory = NumSaved;

  struct Piece {
    Bool hasMoreInput, isFirstDispatch;
  };
  /// Set if the input is only a piece of the stream.
  std::optional<Piece> piece;

protected:
  virtual std::vector<emit::Body> getPhases() = 0;
  /// A step that starts there, and runs out of input or room, is taken again in
  /// the next piece. Only `at` and `phase` are put back for that.
  virtual Bool isBetweenBlocks() const { return false; }
  /// How far back the next block may reach.
  virtual U32 getWindowSize() const { return 0; }

  void step() override;
  void resume() override;

  U32 peek(U32 ahead = 0) const;
  void need(U32 count) {
    failIf(count > input.getEnd() - at, Truncated, input.getEnd());
  }
  /// A step between frames, which passes over skippable ones and ends the
  /// stream. It runs `readHeader` if a frame starts with one of `magics`.
  void findFrame(const std::vector<uint32_t> &magics,
                 const emit::Body &readHeader);
  /// For a block that has `size` bytes from `at` on, and gives at most `most`.
  void beginBlock(U32 size, U32 most);
  /// Adds a finished block's bytes to `produced`.
  void countBlock() { produced.add(out.count.get() - blockStart); }

  /// Offsets in the output: the block's start, that which it may not pass, and
  /// the end of what a checksum has taken.
  Var<U32> &blockStart = registers.add(), &mostOutput = registers.add(),
           &summed = registers.add();
  /// Offsets in the input.
  Var<U32> &at = registers.add(), &blockEnd = registers.add();
  /// The frame's bytes so far, and those that its header promises.
  WideRegister produced{registers}, declared{registers};

private:
  /// A GPU has few registers, and a paused decoder has no block.
  Var<U32> &history = blockStart;
  Var<U32> &hasFrame = registers.add(), &toSkip = registers.add();
};

/// For a serial checksum, whose rounds take far less time than loads. The whole
/// workgroup copies `range`, which is whole words, to `scratch` in batches of
/// up to `tokenScratchWords`, and `visit` is given the number of words in each.
void stageWords(Kernel &k, Bytes bytes, Range range, Buffer<U32> scratch,
                const std::function<void(U32 numWords)> &visit);

/// The decoders of these are FrameDecoders.
Format getLz4Frames();
Format getSnappy();
Format getZstd();

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_FRAMES_H
