//===- Escapes.cpp - Percent signs and backslashes ------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Rewrite.h"
#include "vyre/Blocks/Status.h"

namespace vyre::codec {

using namespace dsl;

static constexpr uint32_t badEscape = 2;

namespace {
struct Number {
  U32 value;
  Bool isValid;
};
} // namespace

static Bool isWithin(U32 x, uint32_t least, uint32_t most) {
  return x - least <= most - least;
}

static Number readHex(Bytes text, U32 offset, U32 count) {
  Var<U32> value;
  Var<Bool> isValid = count <= text.length() - min(offset, text.length());
  For(0, count, [&](U32 i) {
    U32 digit(text[offset + i]), letter = digit | 0x20;
    isValid &= isWithin(digit, '0', '9') || isWithin(letter, 'a', 'f');
    value =
        value << 4 | select(digit <= '9', digit - '0', letter - 'a' + 10) % 16;
  });
  return {value, isValid};
}

static void replaceWithDecoded(Expansion &e, const Array<U8> &text,
                               const Tokenizer &tokenizer) {
  Rewritten decoded =
      rewriteText(e, e.getTarget(), text, text.capacity(), tokenizer);
  Array<U32> status = conclude(e, {&decoded.bytes}, [&] {
    U32 length = decoded.length.read()[0];
    Status verdict = {Success, length};
    verdict.failAt(getFirst(decoded.fault.read(), 0), badEscape);
    return Verdict{verdict, length};
  });
  e.replaceWith({decoded.bytes, status});
}

std::string explainEscape(const Failure &failure) {
  return "invalid or incomplete escape" + failure.describeOffset();
}

//===----------------------------------------------------------------------===//
// Percent signs (RFC 3986)
//===----------------------------------------------------------------------===//

void expandPercentDecode(Expansion &e) {
  Array<U8> text = e.input<U8>("text");
  auto read = [&](U32 offset) {
    U32 byte(text.read()[offset]);
    Bool isEscape = byte == '%';
    Number number =
        readHex(text.read(), offset + 1, select(isEscape, U32(2), 0));
    U32 plain = select(byte == '+' && e.flag("form"), ' ', byte);
    return Token{select(isEscape, U32(3), 1),
                 select(isEscape, number.value, plain), 1, number.isValid};
  };
  auto findStart = [&](U32 offset) {
    return offset - select(text.read()[offset - 1] == '%', 1,
                           select(text.read()[offset - 2] == '%', U32(2), 0));
  };
  replaceWithDecoded(e, text, {read, findStart});
}

void expandPercentEncode(Expansion &e) {
  Array<U8> bytes = e.input<U8>("bytes");
  auto read = [&](U32 offset) {
    U32 byte(bytes.read()[offset]);
    Bool isPlus = byte == ' ' && e.flag("form");
    Bool isPlain =
        isWithin(byte | 0x20, 'a', 'z') || isWithin(byte, '0', '9') || isPlus;
    for (char mark : std::string_view("-._~"))
      isPlain |= byte == mark;
    auto toDigit = [](U32 value) {
      return value + select(value < 10, U32('0'), 'A' - 10);
    };
    U32 escape = '%' | toDigit(byte / 16) << 8 | toDigit(byte % 16) << 16;
    return Token{1, select(isPlain, select(isPlus, '+', byte), escape),
                 select(isPlain, U32(1), 3)};
  };
  Rewritten text =
      rewriteText(e, e.getTarget(), bytes, 3 * bytes.capacity(), {read});
  text.bytes.setLength(text.length);
  e.replaceWith({text.bytes});
}

//===----------------------------------------------------------------------===//
// Backslashes
//===----------------------------------------------------------------------===//

static constexpr uint32_t firstSurrogate = 0xd800, firstLowSurrogate = 0xdc00,
                          lastSurrogate = 0xdfff;

static Token encodeUtf8(U32 length, U32 point, Bool isValid) {
  U32 numMore =
      U32(point >= 0x80) + U32(point >= 0x800) + U32(point >= 0x10000);
  U32 spread = (point >> 18 & 0x3f) | (point >> 4 & 0x3f00) |
               (point << 10 & 0x3f0000) | (point << 24 & 0x3f000000);
  U32 bytes = (spread | 0x80808080) >> 8 * (3 - numMore) |
              (U32(0xff80) >> numMore & 0xff);
  return {length, select(numMore == 0, point, bytes), numMore + 1,
          isValid && point <= 0x10ffff &&
              !isWithin(point, firstSurrogate, lastSurrogate)};
}

static Token readEscape(Bytes text, U32 offset) {
  constexpr std::string_view letters = "0abfnrtv\\\"'/";
  constexpr char meanings[] = "\0\a\b\f\n\r\t\v\\\"'/";
  U32 letter(text[offset + 1]), meaning = nowhere;
  for (size_t i = 0; i < letters.size(); ++i)
    meaning = select(letter == letters[i], meanings[i], meaning);
  U32 numDigits =
      select(letter == 'x', 2,
             select(letter == 'u', 4, select(letter == 'U', U32(8), 0)));
  Number first = readHex(text, offset + 2, numDigits);

  Bool mayPair = letter == 'u' && first.isValid &&
                 isWithin(first.value, firstSurrogate, firstLowSurrogate - 1) &&
                 text[offset + 6] == '\\' && text[offset + 7] == 'u';
  Number second = readHex(text, offset + 8, select(mayPair, U32(4), 0));
  Bool isPair = second.isValid &&
                isWithin(second.value, firstLowSurrogate, lastSurrogate);
  U32 point =
      select(isPair, 0x10000 + (first.value % 1024 << 10) + second.value % 1024,
             select(numDigits == 0, meaning, first.value));
  return encodeUtf8(select(isPair, 12, select(first.isValid, 2 + numDigits, 2)),
                    point, first.isValid);
}

/// For each piece, 1 if an odd run of backslashes ends just before it.
static Array<U8> findEscapedPieces(Expansion &e, const Array<U8> &text) {
  // A piece of nothing but backslashes has an even number of them, so it keeps
  // the parity of the run before it.
  constexpr uint32_t passesOn = 2;
  Array<U8> isEscaped =
      e.alloc<U8>(divideCeil(text.capacity(), rewritePieceSize), uninit);
  auto summarize = [&](U32 piece) {
    U32x4 quad = text.read().loadWords(piece * rewritePieceSize);
    U32 run = 0;
    for (uint32_t i = 0; i < rewritePieceSize; ++i)
      run = select((quad[i / 4] >> 8 * (i % 4) & 0xff) == '\\', run + 1, 0);
    return select(run == rewritePieceSize, passesOn, run % 2).toValue();
  };
  scanPieces(
      e, e.getTarget(), "escapes_parity", isEscaped.capacity(),
      Monoid::of<U32>([] { return U32(passesOn); },
                      [](U32 x, U32 y) { return select(y == passesOn, x, y); }),
      summarize, [&](Kernel &, U32 piece, Value before) {
        isEscaped.write()[piece] = U8(U32::fromValue(before) % 2);
      });
  return isEscaped;
}

void expandUnicodeEscapes(Expansion &e) {
  Array<U8> text = e.input<U8>("text"), isEscaped = findEscapedPieces(e, text);
  auto read = [&](U32 offset) {
    U32 byte(text.read()[offset]);
    Var<Token> token = Token{1, byte, 1};
    If(byte == '\\', [&] { token = readEscape(text.read(), offset); });
    return token.get();
  };
  // An escape is shorter than a piece, and if reading starts inside one, its
  // digits read as plain text. So a reader that starts one piece early has
  // found the true token boundaries by the time that it reaches its own.
  auto findStart = [&](U32 offset) {
    U32 piece = max(offset / rewritePieceSize, 1) - 1;
    return piece * rewritePieceSize + U32(isEscaped.read()[piece]);
  };
  replaceWithDecoded(e, text, {read, findStart});
}

} // namespace vyre::codec
