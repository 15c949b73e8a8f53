//===- Bytes.cpp - Searching, comparing and replacing bytes ---------------===//

#include "Expansions.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Status.h"

namespace vyre::buffer {

using namespace dsl;

static constexpr uint32_t workgroupSize = 256;

/// The top bit of each byte of `word` that is `byte`.
static U32 markByte(U32 word, U8 byte) {
  return markZeroBytes(word ^ U32(byte) * 0x01010101);
}

/// Finds, as a note for `getFirst`, the first byte in which `mark` sets a bit.
/// `mark` is given a word of each buffer. The search covers `getLength()` bytes
/// rounded up to a whole quad, so the result may lie past that length.
static Array<U32> findFirst(Program &p, const std::vector<Array<U8>> &buffers,
                            const std::function<U32()> &getLength,
                            const std::function<U32(U32, U32)> &mark) {
  Array<U32> note = p.alloc<U32>(1);
  p.launch({"find_first", {workgroupSize}}, coverQuads(buffers[0].capacity()),
           [&](Kernel &k) {
             std::vector<Bytes> inputs;
             for (const Array<U8> &buffer : buffers)
               inputs.push_back(buffer.read());
             Var<U32> first = nowhere;
             forEachQuad(k, inputs, getLength(), [&](auto quads, U32 offset) {
               auto marks = U32x4::generate([&](unsigned i) {
                 return mark(quads.front()[i], quads.back()[i]);
               });
               If((marks[0] | marks[1] | marks[2] | marks[3]) != 0, [&] {
                 for (uint32_t i = 0; i < 4; ++i)
                   first = min(first, select(marks[i] == 0, nowhere,
                                             offset + 4 * i +
                                                 trailingZeros(marks[i]) / 8));
               });
             });
             noteFirst(k, note.write(), 0, first);
           });
  return note;
}

void expandFindByte(Expansion &e) {
  Array<U8> data = e.input<U8>("data");
  U8 byte = e.requiredScalar<U8>("byte");
  auto getLength = [&] { return data.read().length(); };
  Array<U32> note = findFirst(e, {data}, getLength, [&](U32 word, U32) {
    return markByte(word, capture(byte));
  });
  e.replaceWith({computeWord(e, [&] {
    U32 first = getFirst(note.read(), 0);
    return select(first < getLength(), first, nowhere);
  })});
}

void expandEqual(Expansion &e) {
  Array<U8> left = e.input<U8>("left"), right = e.input<U8>("right");
  auto getLength = [&] {
    return min(left.read().length(), right.read().length());
  };
  Array<U32> note = findFirst(e, {left, right}, getLength,
                              [](U32 x, U32 y) { return x ^ y; });
  Array<U32> offset = computeWord(e, [&] {
    Bool isAsLong = left.read().length() == right.read().length();
    return min(getFirst(note.read(), 0),
               select(isAsLong, nowhere, getLength()));
  });
  e.replaceWith(
      {computeWord(e, [&] { return U32(offset.read()[0] == nowhere); }),
       offset});
}

void expandCountByte(Expansion &e) {
  Array<U8> data = e.input<U8>("data");
  U8 wanted = e.requiredScalar<U8>("byte");
  Array<U32> count = e.alloc<U32>(1);
  e.launch({"count_byte", {workgroupSize}}, coverQuads(data.capacity()),
           [&](Kernel &k) {
             Bytes bytes = data.read();
             U8 byte = capture(wanted);
             // The zeros that pad the last quad would match a `byte` of 0, so
             // one invocation subtracts them.
             Var<U32> found = select(k.globalId() == 0 && byte == 0,
                                     -(-bytes.length() % quadSize), 0);
             forEachQuad(k, {&bytes, 1}, bytes.length(), [&](auto quads, U32) {
               U32 marks = 0;
               for (const U32 &word : quads.front())
                 marks = marks >> 1 | markByte(word, byte);
               found += popCount(marks);
             });
             addAcrossLanes(k, count.write(), 0, found);
           });
  e.replaceWith({count});
}

void expandReplaceByte(Expansion &e) {
  U8 wanted = e.requiredScalar<U8>("byte"),
     replacement = e.requiredScalar<U8>("replacement");
  e.replaceWith({e.map(e.input("data"), [&](Value value) {
    U8 byte = U8::fromValue(value);
    return select(byte == capture(wanted), capture(replacement), byte)
        .toValue();
  })});
}

} // namespace vyre::buffer
