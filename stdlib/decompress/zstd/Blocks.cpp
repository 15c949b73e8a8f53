//===- Blocks.cpp - A block's workspace, and its copying ------------------===//

#include "Blocks.h"
#include "../Tokens.h"
#include "Literals.h"
#include "vyre/Blocks/Quads.h"

#include "Quirks.h"

namespace vyre::decompress::zstd {

/// As many bytes of tokens as a block has of output suffice for most blocks. A
/// driver that cuts loops short cannot copy that many in one dispatch.
static U32 chooseTokensSize(const Target &target, U32 blockSize) {
  constexpr uint32_t leastSize = 64, sizeForShortLoops = 4096;
  return max(target.heeds(format::Quirk::CutsLoops)
                 ? min(blockSize, sizeForShortLoops)
                 : blockSize,
             leastSize);
}

// The tables start as zeros, since a damaged state may leave gaps in them.
Workspace::Workspace(Expansion &e, const Decoding &decoding, U64 numSlots)
    : blocks(e.alloc<Block>(numSlots, uninit)),
      progress(e.alloc<Progress>(numSlots)),
      stateTables(e.alloc<U16>(numSlots * FseTables::numStates)),
      codeTables(e.alloc<U16>(numSlots * LiteralCode::numEntries)), e(e),
      decoding(decoding), numSlots(numSlots),
      literalsEach(divideCeil(min(decoding.capacity, maxBlockSize), quadSize) *
                   quadSize),
      wordsEach(chooseTokensSize(e.getTarget(), literalsEach) / 4),
      literals(e.alloc<U8>(numSlots * U64(literalsEach), uninit)),
      areLiteralsBad(e.alloc<U32>(numSlots)) {
  if (e.anyInput("dictionary"))
    dictionary = e.input<U8>("dictionary");
}

/// Lets matches reach through the start of a frame, into the dictionary.
static void precedeWith(Output &out, Bytes dictionary, U32 frameStart) {
  out.recall = [=, recall = out.recall](U32 offset, U32 back) {
    U32 own = offset - frameStart;
    Var<U8> byte;
    If(back <= own, [&] { byte = recall(offset, back).byte; }).Else([&] {
      byte = dictionary[dictionary.length() - (back - own)];
    });
    return MarkedByte{byte};
  };
}

void Workspace::copyTokens(U32 first, const Array<TokenList> &lists,
                           const Array<U32> &tokens) {
  e.launch({"zstd_copy", {workgroupSize}}, numSlots, [&](Kernel &k) {
    U32 slot = k.workgroupId(), me = k.localIndex();
    TokenList list = lists.read()[slot];
    If(list.numTokens == 0, [] { Return(); });
    Block block = blocks.read()[slot];
    Stream stream = decoding.getStream(capture(first) + slot);
    Output out(stream);
    if (dictionary)
      precedeWith(out, dictionary->read(), block.frameStart);
    U32 firstCoded = slot * capture(literalsEach),
        stride(block.source == FromInput);
    auto getLiteral = [&](U32 number) -> U8 {
      Var<U8> byte;
      If(block.source == FromCode, [&] {
        byte = literals.read()[firstCoded + number];
      }).Else([&] {
        byte = stream.data[block.literalsStart + number * stride];
      });
      return byte;
    };

    Buffer<U32> scratch = k.shared<U32>(tokenScratchWords, uninit),
                stop = k.shared<U32>(3, uninit);
    Var<U32> next, offset = list.firstByte, literal = list.firstLiteral;
    While([&] { return next < list.numTokens; },
          [&] {
            auto load = [&](U32 index) {
              return tokens.read().load<tokenWords>(
                  (slot * capture(wordsEach) / tokenWords +
                   min(index, list.numTokens)) *
                  tokenWords);
            };
            auto [starts, distance] = load(next + me);
            U32 ends = load(next + me + 1)[0];
            U32 start = (starts - offset) & 0xffff,
                end = (ends - offset) & 0xffff,
                firstLiteral = ((starts >> 16) - literal) & 0xffff,
                lastLiteral = ((ends >> 16) - literal) & 0xffff;
            clearTokens(k, scratch);
            k.barrier(Ordered::Workgroup);
            placeToken(k, scratch,
                       {.size = 0,
                        .numLiterals = lastLiteral - firstLiteral,
                        .firstLiteral = literal + firstLiteral,
                        .length = end - start - (lastLiteral - firstLiteral),
                        .distance = distance},
                       start);
            // The first token that does not fit, or else the end of the last.
            If(start <= maxStepSize && end > maxStepSize,
               [&] { stop.store(0, std::array{me, start, firstLiteral}); });
            If(me == workgroupSize - 1 && end <= maxStepSize,
               [&] { stop.store(0, std::array{me + 1, end, lastLiteral}); });
            k.barrier(Ordered::Workgroup);
            U32 count = k.assumeUniform(stop[1]);
            decompress::copyTokens(k, scratch, getLiteral, out,
                                   block.start + offset, count);
            next += k.assumeUniform(stop[0]);
            offset += count;
            literal += k.assumeUniform(stop[2]);
            k.barrier();
          });
  });
}

} // namespace vyre::decompress::zstd
