//===- Walk.cpp - Running an automaton over blocks of a text --------------===//

#include "Walk.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::match {

constexpr uint32_t quadsPerBlock = blockSize / quadSize;

U32 Text::locate(U32 offset) const {
  if (!interleaved)
    return offset;
  U32 piece = offset % bandSize / pieceSize,
      block = offset % pieceSize / blockSize;
  return (offset & -bandSize) + (block * piecesPerBand + piece) * blockSize +
         offset % blockSize;
}

template <typename Word>
void visitBlocks(const Text &text, const Range &range,
                 const std::function<Mark(const U32x4 &)> &visit,
                 std::optional<Buffer<Word>> marks) {
  For(range.start, range.getEnd(), blockSize, [&](U32 offset) {
    U32 start = text.locate(offset & -blockSize);
    // Registers cannot be indexed, so each trip shifts the quads and their
    // marks down by one. That keeps this a loop, with one copy of `visit`.
    std::array<Var<U32x4>, quadsPerBlock> quads;
    std::array<Var<U32>, quadsPerBlock> words;
    for (uint32_t i = 0; i < quadsPerBlock; ++i)
      quads[i] = text.read().loadWords(start + i * quadSize);
    For(0, quadsPerBlock, [&](U32) {
      Mark mark = visit(quads.front());
      for (uint32_t i = 0; i + 1 < quadsPerBlock; ++i) {
        quads[i] = quads[i + 1];
        words[i] = words[i + 1];
      }
      words.back() = mark.word;
    });
    if (marks)
      marks->store(start / quadSize,
                   std::array{Word(words[0].get()), Word(words[1].get()),
                              Word(words[2].get()), Word(words[3].get())});
  });
}

template void visitBlocks(const Text &, const Range &,
                          const std::function<Mark(const U32x4 &)> &,
                          std::optional<Buffer<U16>>);
template void visitBlocks(const Text &, const Range &,
                          const std::function<Mark(const U32x4 &)> &,
                          std::optional<Buffer<U32>>);

U32 walkBlocks(const Table &table, U32 first, const Text &text,
               const Range &range, std::optional<Buffer<U32>> marks) {
  Var<U32> step = first;
  auto walkQuad = [&](const U32x4 &quad) {
    Mark mark;
    for (uint32_t i = 0; i < quadSize; ++i) {
      step = table.follow(step, table.classify(getByte(quad[i / 4], i % 4)));
      mark.noteIf(table.accepts(step), step, i);
    }
    return mark;
  };
  visitBlocks(text, range, walkQuad, marks);
  return step;
}

} // namespace vyre::match
