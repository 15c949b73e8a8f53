//===- Sections.cpp - A compressed block's literals and tables ------------===//

#include "Zstd.h"

namespace vyre::decompress::zstd {

/// A code's first byte is the size of its compressed weights, or from this on
/// counts plain ones.
constexpr uint32_t firstPlainHeader = 128;

namespace {
enum Mode : uint32_t { Predefined, Single, Described, Kept };
} // namespace

void Zstd::readLiteralsHeader() {
  constexpr uint32_t stored = 0, repeated = 1, withCode = 2;
  U32 word = peek(), type = word % 4, form = word / 4 % 4;
  If(type < withCode, [&] {
    U32 size = select(form % 2 == 0, 1, 2 + form / 2);
    numLiterals = (word & getLowMask(8 * size)) >> select(size == 1, U32(3), 4);
    at += size;
    source = select(type == stored, U32(FromInput), Repeated);
    literalsStart = at;
    section = at + select(type == repeated, U32(1), numLiterals);
    at = section;
    phase = SequencesHeader;
  }).Else([&] {
    U32 size = 2 + max(form, 1), width = 4 * size - 2;
    Bits bits = Bits::of(data, {at, size});
    numLiterals = bits.peek(4, width);
    at += size;
    section = at + bits.peek(4 + width, width);
    set(HasFourStreams, form != 0);
    source = FromCode;
    refuseIf(type != withCode && !literalCode.exists());
    phase = select(type == withCode, U32(CodeHeader), Literals);
  });
  refuseIf(section.get() - (header + 3) >= blockEnd.get() - (header + 3));
  needRoom(numLiterals);
}

/// This leaves the weights from `at` up to `progress`, and in `numSequences`
/// how many there are if they are plain.
void Zstd::readCodeHeader() {
  Bits rest = getDescription(section);
  U32 first = rest.peek(0, 8);
  numSequences = subtractSaturating(first + 1, U32(firstPlainHeader));
  U32 size = select(numSequences != 0, (numSequences + 1) / 2, first);
  refuseIf(size >= rest.range.length);
  at += 1;
  progress = at + size;
  If(numSequences == 0, [&] {
    U32 taken = tables.readDistribution(Weights, getDescription(progress));
    refuseIf(taken == nowhere);
    at += taken;
    setBuilt(getBuilt() & ~weightsBit);
  });
  phase = CodeWeights;
}

void Zstd::readCodeWeights() {
  refuseIf(
      !literalCode.readWeights(getDescription(progress), numSequences, tables));
  setBuilt(getBuilt() & ~literalCodeBit);
  at = progress;
  phase = Literals;
  If(has(IsInDictionary), [&] {
    section = Described * 0b01010100;
    progress = Offsets;
    phase = Table;
  });
}

void Zstd::skipLiterals() {
  literalsStart = at;
  literalsEnd = section;
  at = section;
  phase = SequencesHeader;
}

void Zstd::readSequencesHeader() {
  constexpr uint32_t firstOfTwoBytes = 128, firstOfThreeBytes = 255;
  U32 word = peek(), first = word % 256;
  U32 size =
      1 + U32(first >= firstOfTwoBytes) + U32(first == firstOfThreeBytes);
  numSequences = select(
      size == 1, first,
      select(size == 2, (first - firstOfTwoBytes) << 8 | getByte(word, 1),
             0x7f00 + (word >> 8 & 0xffff)));
  U32 left = blockEnd.get() - at;
  section = word >> 8 * size & 0xff;
  refuseIf(select(numSequences == 0, size != left,
                  size >= left || section % 4 != 0));
  at += size + 1;
  progress = LiteralLengths;
  phase = select(numSequences == 0, U32(Handover), Table);
}

void Zstd::readTable() {
  U32 alphabet = progress, mode = section >> (6 - 2 * alphabet) & 3;
  Bits rest = getDescription(blockEnd);
  If(mode == Predefined, [&] { tables.usePredefined(alphabet); });
  If(mode == Single, [&] {
    refuseIf(!tables.useSingle(alphabet, rest.peek(0, 8)) ||
             rest.range.length == 0);
    at += 1;
  });
  If(mode == Described, [&] {
    U32 taken = tables.readDistribution(alphabet, rest);
    refuseIf(taken == nowhere);
    at += taken;
  });
  refuseIf(!tables.has(alphabet));
  setBuilt(getBuilt() & ~(U32(mode != Kept) << alphabet));
  // A dictionary has the same tables in turn, but starts with the offsets.
  progress = (alphabet + 1) % Weights;
  If(progress == LiteralLengths && !has(IsInDictionary),
     [&] { phase = Handover; });
  if (dictionary)
    If(progress == Offsets && has(IsInDictionary), [&] { closeDictionary(); });
}

void Zstd::handOver() {
  Bits bits =
      Bits::of(data, {at, subtractSaturating(blockEnd.get(), at.get())});
  Var<U32> position = bits.findEnd();
  std::array<U32, Weights> first;
  for (Alphabet alphabet : {LiteralLengths, Offsets, MatchLengths})
    first[alphabet] = bits.readBack(position, tables.getLog(alphabet));
  refuseIf(numSequences != 0 && I32(position.get()) < 0);
  If(k.localIndex() == 0 && isRunning(), [&] {
    workspace.blocks.write()[slot] = Block{
        .source = source,
        .numLiterals = numLiterals,
        .literalsStart = literalsStart,
        .literalsEnd = literalsEnd,
        .numStreams = select(has(HasFourStreams), U32(4), 1),
        .numDense = literalCode.countDense(),
        .bitsStart = at,
        .bitsEnd = blockEnd,
        .logs = tables.getLogs(),
        .start = out.count,
        .frameStart = windowStart,
        .room = out.getLeft(),
        .windowSize = windowSize,
        .dictionarySize =
            dictionary ? dictionary->length() - dictionaryStart[0] : U32(0)};
    workspace.progress.write()[slot] =
        Progress{.code = Running,
                 .numSequences = numSequences,
                 .position = position,
                 .runState = first[LiteralLengths],
                 .offsetState = first[Offsets],
                 .matchState = first[MatchLengths],
                 .latest = recent[0],
                 .second = recent[1],
                 .third = recent[2]};
  });
  phase = Waiting;
}

void Zstd::takeBack() {
  Progress done = k.assumeUniform(workspace.progress.write()[slot]);
  If(done.code != Running, [&] {
    failIf(done.code != Success, done.code, header);
    out.count += done.numBytes;
    If(k.localIndex() == 0, [&] {
      recent.store(0, std::array{done.latest, done.second, done.third});
    });
    phase = BlockEnd;
  });
  k.barrier();
}

} // namespace vyre::decompress::zstd
