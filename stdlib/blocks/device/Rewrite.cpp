//===- Rewrite.cpp - Replacing each token of a text -----------------------===//

#include "vyre/Blocks/Rewrite.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Status.h"

namespace vyre::dsl {

static void forEachToken(const Array<U8> &text, const Tokenizer &tokenizer,
                         U32 piece,
                         const std::function<void(U32, const Token &)> &visit) {
  U32 length = text.read().length();
  If(piece < divideCeil(length, rewritePieceSize), [&] {
    Range mine =
        Range{0, length}.slice(piece * rewritePieceSize, rewritePieceSize);
    Var<U32> offset = tokenizer.findStart(mine.start);
    While([&] { return offset < mine.getEnd(); },
          [&] {
            Token token = tokenizer.read(offset);
            If(offset >= mine.start, [&] { visit(offset, token); });
            offset += min(token.length, length - offset);
          });
  });
}

Rewritten rewriteText(Program &p, const Target &target, const Array<U8> &text,
                      U64 capacity, const Tokenizer &tokenizer) {
  Rewritten result = {p.alloc<U8>(capacity, uninit), p.alloc<U32>(1),
                      p.alloc<U32>(1)};
  auto measure = [&](U32 piece) {
    Var<U32> count;
    forEachToken(text, tokenizer, piece,
                 [&](U32, const Token &token) { count += token.numBytes; });
    return count.get().toValue();
  };
  auto write = [&](Kernel &k, U32 piece, Value before) {
    Var<U32> place = U32::fromValue(before), fault = nowhere;
    forEachToken(text, tokenizer, piece, [&](U32 offset, const Token &token) {
      fault = min(fault, select(token.isValid, nowhere, offset));
      For(0, token.numBytes, [&](U32 i) {
        result.bytes.write()[place + i] = U8(token.bytes >> 8 * i);
      });
      place += token.numBytes;
    });
    noteFirst(k, result.fault.write(), 0, fault);
    If(piece + 1 == divideCeil(text.read().length(), rewritePieceSize),
       [&] { result.length.write()[0] = place; });
  };
  scanPieces(p, target, "rewrite",
             divideCeil(text.capacity(), rewritePieceSize),
             Monoid::sum(U32::getType()), measure, write);
  return result;
}

} // namespace vyre::dsl
