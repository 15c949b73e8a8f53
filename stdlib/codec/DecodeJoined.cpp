//===- DecodeJoined.cpp - Padded texts, end to end ------------------------===//
//
// Where data follows padding, a byte's place depends on all the padding before
// it, which the other decoders do not count. So the text is decoded again, a
// group at a time: each invocation counts the symbols of a slice, and then
// reads the groups that start in it. For any other text both kernels return at
// once.
//
//===----------------------------------------------------------------------===//

#include "Decode.h"
#include "vyre/Blocks/Scan.h"

namespace vyre::codec {

static constexpr uint32_t leastSlice = 64;

static uint32_t getJoinedNote(uint32_t code) { return JoinedFaults + code; }

namespace {
/// An invocation's share of the text. A symbol is any byte that is not skipped,
/// and its phase is its position in its group.
class Slice {
public:
  Slice(Kernel &k, const Table &table, Bytes text, bool skipsSpace);

  /// The bytes that the slice gives if its first symbol has this phase.
  U32 countBytes(U32 phase) const;
  /// Decodes the groups that start in the slice, up to the first fault.
  void decode(U32 phase, U32 bytesBefore, U32 capacity, Buffer<U8> bytes,
              Buffer<U32> notes) const;

  Var<U32> numSymbols;

private:
  /// 1 if a digit of this phase has the last bit of a byte, else 0.
  U32 endsByte(U32 phase) const {
    return (phase + 1) * alphabet.bits / 8 - phase * alphabet.bits / 8;
  }
  U32 getClass(U32 offset) const { return U32(classes[U32(text[offset])]); }

  const Table &table;
  const Alphabet &alphabet;
  uint32_t group;
  Bytes text, classes;
  U32 begin, end;
  /// Element i counts the digits that are i symbols after the slice's first,
  /// modulo the length of a group.
  std::vector<Var<U32>> numDigits;
};
} // namespace

Slice::Slice(Kernel &k, const Table &table, Bytes text, bool skipsSpace)
    : table(table), alphabet(table.alphabet), group(alphabet.getGroupLength()),
      text(text), classes(k.table(table.classes)), numDigits(group) {
  U32 size = divideCeil(text.length(), k.numWorkgroups() * workgroupSize);
  U32 rank = k.workgroupId() * workgroupSize + getRank(k);
  // Past the end of the text, `rank * size` could overflow.
  begin = select(rank <= text.length() / size, rank * size, text.length());
  end = begin + min(size, text.length() - begin);
  if (skipsSpace)
    begin = min(max(begin, measureByteOrderMark(text)), end);
  For(begin, end, [&](U32 offset) {
    U32 found = getClass(offset);
    for (uint32_t i = 0; i < group; ++i)
      numDigits[i] +=
          U32((found & notDataFlag) == 0 && numSymbols % group == i);
    numSymbols += U32(found != spaceClass);
  });
}

U32 Slice::countBytes(U32 phase) const {
  U32 count = 0;
  for (uint32_t i = 0; i < group; ++i)
    count += numDigits[i].get() * endsByte((phase + i) % group);
  return count;
}

void Slice::decode(U32 firstPhase, U32 bytesBefore, U32 capacity,
                   Buffer<U8> bytes, Buffer<U32> notes) const {
  uint32_t bits = alphabet.bits;
  Var<U32> at = begin, phase = firstPhase, place = bytesBefore;
  // The rest of a group that an earlier slice began.
  While([&] { return at < end && phase != 0; },
        [&] {
          U32 found = getClass(at);
          place += select((found & notDataFlag) == 0, endsByte(phase), 0);
          phase = (phase + U32(found != spaceClass)) % group;
          at += 1;
        });

  Var<U32> recent, lastDigit, firstPad = nowhere;
  auto stopIf = [&](Bool isFault, Code code, U32 offset) {
    If(isFault, [&] {
      notes.atomicMax(getJoinedNote(code), ~offset);
      Return();
    });
  };
  auto checkLength = [&] {
    stopIf(firstPad == nowhere && phase * bits % 8 >= bits, BadLength,
           lastDigit);
  };
  If(at >= end, [] { Return(); });
  While([&] { return at < select(phase == 0, end, text.length()); },
        [&] {
          U32 found = getClass(at);
          If(found == padClass, [&] {
            checkLength();
            firstPad = min(firstPad, at.get());
          });
          If((found & notDataFlag) == 0, [&] {
            stopIf(firstPad != nowhere, BadPadding, at);
            stopIf(found == invalidClass, BadCharacter, at);
            recent = recent << bits | found >> table.getValueShift();
            lastDigit = at.get();
            If(endsByte(phase) != 0, [&] {
              stopIf(place >= capacity, Code(OutputFull), at);
              bytes[place] = U8(recent >> (phase + 1) * bits % 8);
              place += 1;
            });
          });
          phase = (phase + U32(found != spaceClass)) % group;
          firstPad = select(phase == 0, nowhere, firstPad);
          at += 1;
        });
  checkLength();
  stopIf(firstPad != nowhere, BadPadding, firstPad);
  notes.atomicMax(JoinedLength, place);
}

/// Whether a glance shows that no data follows padding. Unlike the note, this
/// is known while `findDataAfterPad` still runs, which saves a dispatch.
static Bool endsAtPadding(Kernel &k, const Table &table, Bytes text,
                          Buffer<U32> notes) {
  constexpr uint32_t longestTail = 32;
  U32 pad = min(~U32(notes[FirstPad]), text.length()),
      tail = text.length() - pad;
  Var<U32> flags = notDataFlag;
  For(0, min(tail, longestTail), [&](U32 i) {
    flags = flags & U32(k.table(table.classes)[U32(text[pad + i])]);
  });
  return tail <= longestTail && flags != 0;
}

void decodeJoined(Program &p, const Table &table, bool skipsSpace,
                  const Array<U8> &text, U32 capacity, Array<U8> &bytes,
                  Array<U32> &notes) {
  uint32_t group = table.alphabet.getGroupLength();
  U64 numWorkgroups = min(
      divideCeil(text.capacity(), workgroupSize * leastSlice), maxSearchers);
  // A row for each workgroup: the bytes that it decodes for each phase that it
  // might start in, and then its number of symbols.
  Array<U32> totals = p.alloc<U32>(numWorkgroups * (group + 1), uninit);

  auto count = [&](Kernel &k, Bytes text, Buffer<U32> notes,
                   Buffer<U32> totals) {
    findDataAfterPad(k, table, text, notes);
    If(k.assumeUniform(U32(endsAtPadding(k, table, text, notes))) != 0,
       [] { Return(); });
    Slice slice(k, table, text, skipsSpace);
    U32 symbolsBefore = workgroupExclusiveSum(k, slice.numSymbols);
    auto row = k.shared<U32>(group + 1);
    for (uint32_t phase = 0; phase < group; ++phase)
      row.atomicAdd(phase, slice.countBytes(phase + symbolsBefore % group));
    row.atomicAdd(group, slice.numSymbols);
    k.barrier(Ordered::Workgroup);
    If(k.localIndex() <= group, [&] {
      totals[k.workgroupId() * (group + 1) + k.localIndex()] =
          row[k.localIndex()].get();
    });
  };
  auto decode = [&](Kernel &k, Bytes text, Input<U32> totals, U32 capacity,
                    Buffer<U8> bytes, Buffer<U32> notes) {
    If(k.assumeUniform(~U32(notes[FirstAfterPad])) == nowhere,
       [] { Return(); });
    Var<U32> symbols, place;
    For(0, k.workgroupId() * (group + 1), group + 1, [&](U32 row) {
      place += totals[row + symbols % group];
      symbols += totals[row + group];
    });
    Slice slice(k, table, text, skipsSpace);
    U32 phase = (symbols + workgroupExclusiveSum(k, slice.numSymbols)) % group;
    slice.decode(phase,
                 place + workgroupExclusiveSum(k, slice.countBytes(phase)),
                 capacity, bytes, notes);
  };
  p.dispatch(
      p.kernel({"decode_joined_count", {workgroupSize}, /*fullSubgroups=*/true},
               count),
      numWorkgroups, text, notes, totals);
  p.dispatch(
      p.kernel({"decode_joined", {workgroupSize}, /*fullSubgroups=*/true},
               decode),
      numWorkgroups, text, totals, capacity, bytes, notes);
}

Status judgeJoined(Input<U32> notes) {
  Status status = {Success, notes[JoinedLength]};
  U32 first = nowhere;
  for (uint32_t code :
       {BadLength, BadCharacter, BadPadding, Code(OutputFull)}) {
    U32 offset = getFirst(notes, getJoinedNote(code));
    status.failIf(offset < first, code, code == OutputFull ? 0 : offset);
    first = min(first, offset);
  }
  return status;
}

} // namespace vyre::codec
