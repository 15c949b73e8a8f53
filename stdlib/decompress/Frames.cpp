//===- Frames.cpp - Formats whose blocks state their sizes ----------------===//

#include "Frames.h"
#include "Tokens.h"
#include "vyre/Blocks/Quads.h"

namespace vyre::decompress {

/// A checksum leaves fewer bytes than this for after the next block.
constexpr uint32_t longestStripe = 32;

U32 FrameDecoder::peek(U32 ahead) const {
  return loadUnaligned(data, at + ahead);
}

void FrameDecoder::step() {
  if (!piece)
    return dispatchPhase(getPhases());
  U32 firstOffset = at, firstPhase = phase;
  Bool mayPause = isBetweenBlocks();
  dispatchPhase(getPhases());
  Bool isHungry = piece->hasMoreInput && (code == Truncated || code == Success);
  If(mayPause && (isHungry || code == OutputFull), [&] {
    code = Paused;
    place = firstOffset;
    phase = firstPhase;
    U32 reach = min(getWindowSize(), out.count.get() - windowStart);
    history = min(max(reach, longestStripe), out.count.get());
  });
  // The block had all the room that it may ask for.
  code = select(code == OutputFull, U32(BadData), code);
}

void FrameDecoder::resume() {
  if (!piece)
    return;
  If(piece->isFirstDispatch, [&] {
    U32 numDropped = out.count.get() - history;
    for (Var<U32> *offset : {&windowStart, &summed})
      *offset = subtractSaturating(offset->get(), numDropped);
    out.rewind(history);
    at = input.start;
    code = Running;
    // Only a damaged state has another phase.
    failIf(!isBetweenBlocks(), BadData, at);
  });
}

void FrameDecoder::findFrame(const std::vector<uint32_t> &magics,
                             const emit::Body &readHeader) {
  constexpr uint32_t skippableMagic = 0x184d2a50;
  U32 left = input.getEnd() - at;
  If(toSkip != 0, [&] {
    need(1);
    U32 count = min(toSkip.get(), left);
    at += count;
    toSkip -= count;
  }).Else([&] {
    Bool isFrame = false,
         isCut = endsWithin(at, peek() & ~15U, skippableMagic, 4);
    for (uint32_t magic : magics) {
      isFrame |= left >= 4 && peek() == magic;
      isCut |= endsWithin(at, peek(), magic, 4);
    }
    Bool isSkippable = left >= 4 && (peek() & ~15U) == skippableMagic;
    failIf(hasFrame != 0 && left == 0, Success, 0);
    failIf(isCut, Truncated, input.getEnd());
    failIf(hasFrame != 0 && !isFrame && !isSkippable, TrailingData, at);
    need(select(isSkippable, U32(8), 4));
    failIf(!isFrame && !isSkippable, BadHeader, at);
    If(isSkippable && isRunning(), [&] {
      toSkip = peek(4);
      at += 8;
    });
    If(isFrame, [&] {
      windowStart = out.count;
      summed = out.count;
      produced.set(0, 0);
      readHeader();
    });
    hasFrame |= U32(isRunning());
  });
}

void FrameDecoder::beginBlock(U32 size, U32 most) {
  if (piece)
    failIf(most > out.getLeft(), OutputFull, at);
  blockEnd = at + size;
  blockStart = out.count;
  mostOutput = out.count + min(out.getLeft(), most);
}

void stageWords(Kernel &k, Bytes bytes, Range range, Buffer<U32> scratch,
                const std::function<void(U32)> &visit) {
  U32 me = k.localIndex();
  For(range.start, range.getEnd(), 4 * tokenScratchWords, [&](U32 start) {
    Range batch = {start, min(range.getEnd() - start, 4 * tokenScratchWords)};
    std::vector<U32> words;
    for (uint32_t row = 0; row < tokenScratchWords; row += workgroupSize)
      words.push_back(loadUnaligned(
          bytes, batch.start + min(4 * (row + me), batch.length - 4)));
    for (uint32_t row = 0; row < words.size(); ++row)
      scratch[row * workgroupSize + me] = words[row];
    k.barrier(Ordered::Workgroup);
    visit(batch.length / 4);
    k.barrier(Ordered::Workgroup);
  });
}

} // namespace vyre::decompress
