//===- Utf8.cpp - vyre.decode.utf8_validate -------------------------------===//
//
// Whether a byte is wrong depends only on the three before it, so one pass
// tests four at a time and notes the first quad with a fault. One invocation
// then reads that quad in order for the offset.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Status.h"

namespace vyre::codec {

using namespace dsl;

static constexpr uint32_t badSequence = 2;

static constexpr uint32_t inEachByte(uint32_t byte) {
  return byte * 0x01010101;
}

namespace {
/// Marks, in the top bit of each byte of a word, the bytes that start a
/// sequence of at least two, three and four bytes.
struct Leads {
  explicit Leads(U32 word)
      : word(word), two(word & word << 1), three(two & word << 2),
        four(three & word << 3) {}

  U32 word, two, three, four;
};
} // namespace

/// Sets the top bit of some byte if one of `here` is wrong.
static U32 findFaults(const Leads &before, const Leads &here) {
  U32 isDue = shiftAcross(before.two, here.two, 24) |
              shiftAcross(before.three, here.three, 16) |
              shiftAcross(before.four, here.four, 8);
  U32 faults = isDue ^ (here.word & ~(here.word << 1));
  // The bytes 0xc0 and 0xc1 can only start an overlong encoding.
  faults |= here.two & ~here.three &
            ~((here.word & inEachByte(0x1e)) + inEachByte(0x7f));

  // A longer sequence's first two bytes give the top of its code point.
  U32 lead = shiftAcross(before.word, here.word, 24);
  U32 isThree = shiftAcross(before.three, here.three, 24), isFour = lead << 3;
  U32 top = (lead & inEachByte(0x0f)) << 2 | (here.word >> 4 & inEachByte(3));
  auto isAtLeast = [](U32 x, uint32_t least) {
    return x + inEachByte(0x80 - least);
  };
  U32 isBadThree =
      ~isAtLeast(top, 2) | (isAtLeast(top, 0x36) & ~isAtLeast(top, 0x38));
  U32 isBadFour = ~isAtLeast(top, 1) | isAtLeast(top, 0x11);
  return faults | (isThree & ((isFour & isBadFour) | (~isFour & isBadThree)));
}

static void noteFirstQuad(Kernel &k, Bytes text, Buffer<U32> note) {
  Var<U32> first = nowhere;
  forEachQuad(k, {&text, 1}, text.length(), [&](auto quads, U32 offset) {
    U32 previous = text.loadWords<U32>(offset - 4);
    const U32x4 &quad = quads.front();
    If(((previous | quad[0] | quad[1] | quad[2] | quad[3]) &
        inEachByte(0x80)) != 0,
       [&] {
         U32 faults = 0;
         for (uint32_t i = 0; i < 4; ++i)
           faults |=
               findFaults(Leads(i ? quad[i - 1] : previous), Leads(quad[i]));
         first = min(first,
                     select((faults & inEachByte(0x80)) != 0, offset, nowhere));
       });
  });
  noteFirst(k, note, 0, first);
}

/// The start of the first sequence that is wrong, or `nowhere`. The text before
/// `suspect` must be valid, and any fault must show within a quad after it.
static U32 locateFault(Bytes text, U32 suspect) {
  auto getByte = [&](U32 at) {
    return select(at < text.length(), U32(text[at]), 0);
  };
  U32 first = subtractSaturating(suspect, U32(1));
  for (uint32_t i = 0; i < 3; ++i)
    first -= U32(first != 0 && (getByte(first) >> 6) == 2);
  Var<U32> start = first, window;
  Var<Bool> isWrong = false;
  For(0, 2 * quadSize, [&](U32 i) {
    U32 byte = getByte(addSaturating(first, i)),
        next = window >> 8 | byte << 24;
    // Only the new byte, at the top, is judged.
    isWrong = (findFaults(Leads(window << 24), Leads(next)) >> 31) != 0;
    U32 isDue = (Leads(window).two | Leads(window).three << 8 |
                 Leads(window).four << 16) >>
                31;
    start = select(isDue != 0, start, first + i);
    If(isWrong, [] { Break(); });
    window = next;
  });
  return select(isWrong, start, U32(nowhere));
}

void expandUtf8Validate(Expansion &e) {
  Array<U8> text = e.input<U8>("text");
  Array<U32> note = e.alloc<U32>(1);
  e.launch({"utf8_check", {256}}, coverQuads(text.capacity()),
           [&](Kernel &k) { noteFirstQuad(k, text.read(), note.write()); });
  e.replaceWith({conclude(e, {}, [&] {
    // A sequence that the end of the text cuts short may be in no quad.
    Status status;
    status.failAt(locateFault(text.read(), min(getFirst(note.read(), 0),
                                               text.read().length())),
                  badSequence);
    return Verdict{status, 0};
  })});
}

std::string explainUtf8(const Failure &failure) {
  return "invalid or incomplete UTF-8 sequence" + failure.describeOffset();
}

} // namespace vyre::codec
