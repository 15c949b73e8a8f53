//===- Decode.cpp - The digits of an alphabet to bytes --------------------===//
//
// The kernels that decode assume that all is well, and only note where padding
// and invalid characters begin. Two small kernels then turn those notes into
// the status that a sequential reader would give.
//
//===----------------------------------------------------------------------===//

#include "Decode.h"
#include "Expansions.h"

namespace vyre::codec {

static Table classify(const Alphabet &alphabet, bool skipsSpace) {
  Table table = {alphabet, {}};
  table.classes.fill(invalidClass);
  for (uint32_t value = 0; char digit : alphabet.digits) {
    uint8_t found = value++ << table.getValueShift();
    table.classes[digit] = found;
    if (alphabet.ignoresCase())
      table.classes[tolower(digit)] = table.classes[toupper(digit)] = found;
  }
  if (alphabet.hasPadding())
    table.classes['='] = padClass;
  if (skipsSpace)
    for (uint8_t byte = 0; byte <= ' '; ++byte)
      if (isWhiteSpace(byte))
        table.classes[byte] = spaceClass;
  return table;
}

void noteOddities(Kernel &k, Bytes text, Bytes classes, U32 first, U32 count,
                  Buffer<U32> notes) {
  Var<U32> firstPad = nowhere, firstInvalid = nowhere, pads;
  For(0, min(count, text.length() - min(first, text.length())), [&](U32 i) {
    U32 at = first + i;
    U8 found = classes[U32(text[at])];
    firstPad = min(firstPad, select(found == padClass, at, nowhere));
    firstInvalid =
        min(firstInvalid, select(found == invalidClass, at, nowhere));
    pads += U32(found == padClass);
  });
  noteFirst(k, notes, FirstPad, firstPad);
  noteFirst(k, notes, FirstInvalid, firstInvalid);
  If(pads != 0, [&] { notes.atomicAdd(PadCount, pads); });
}

void findDataAfterPad(Kernel &k, const Table &table, Bytes text,
                      Buffer<U32> notes) {
  U32 pad = ~U32(notes[FirstPad]),
      left = text.length() - min(pad, text.length());
  Var<U32> found = nowhere;
  For(k.globalId(), left, k.numWorkgroups() * workgroupSize, [&](U32 i) {
    If((U32(k.table(table.classes)[U32(text[pad + i])]) & notDataFlag) == 0,
       [&] {
         found = pad + i;
         Break();
       });
  });
  noteFirst(k, notes, FirstAfterPad, found);
}

namespace {
/// What the status depends on.
struct Findings {
  Input<U32> notes;
  Extent data;
  /// The data characters before the first invalid one.
  U32 numValid;
  U32 lastValue;
  U32 capacity;
};
} // namespace

static Status judge(const Alphabet &alphabet, const Findings &found,
                    bool isCanonical) {
  uint32_t bits = alphabet.bits, group = alphabet.getGroupLength(),
           groupBytes = alphabet.getGroupBytes();
  U32 count = found.data.count, pads = found.notes[PadCount];
  U32 size = alphabet.countBytes(count), stray = count * bits % 8;
  Status status = {Success, size};

  // For base64url, a wrong length or wrong padding outranks every other fault.
  // The other alphabets report the fault that a reader would meet first.
  bool isInOrder = alphabet.name != "base64url";
  auto judgeEnd = [&] {
    if (!isInOrder)
      status.failIf(stray >= bits, BadLength, 0);
    status.failIf(pads != 0 && ((count + pads) % group != 0 ||
                                (isCanonical && pads >= group)),
                  BadPadding, getFirst(found.notes, FirstPad));
    status.failAt(getFirst(found.notes, FirstAfterPad), BadPadding);
    if (isInOrder)
      status.failIf(stray >= bits, BadLength, found.data.end - 1);
  };
  if (isInOrder)
    judgeEnd();

  // A sequential reader validates a character before it stores the byte that
  // the character completes, so a bad character wins a tie with a full output.
  Bool overflows = size > found.capacity;
  U32 overflowAt = found.capacity / groupBytes * group +
                   (found.capacity % groupBytes * 8 + 7) / bits;
  auto isMetFirst = [&](U32 position) {
    return !overflows || position <= overflowAt;
  };
  status.failIf(overflows, OutputFull, 0);
  if (isCanonical)
    status.failIf(stray < bits && (found.lastValue & ((1 << stray) - 1)) != 0 &&
                      isMetFirst(count - 1),
                  BadCharacter, found.data.end - 1);
  U32 invalid = getFirst(found.notes, FirstInvalid);
  status.failIf(invalid < getFirst(found.notes, FirstPad) &&
                    isMetFirst(found.numValid),
                BadCharacter, invalid);

  if (!isInOrder)
    judgeEnd();
  return status;
}

void expandDecode(Expansion &e) {
  const Alphabet &alphabet = Alphabet::find(e.getName());
  bool skipsSpace = e.flag("skip_whitespace"),
       isCanonical = e.flag("canonical");
  Table table = classify(alphabet, skipsSpace);
  Array<U8> text = e.input<U8>("text");
  U32 capacity = e.scalar<U32>("capacity").value_or(UINT32_MAX);

  Array<U8> bytes = e.alloc<U8>(
      min(text.capacity() * alphabet.bits / 8, U64(capacity)), uninit);
  Array<U32> notes = e.alloc<U32>(NumNotes);
  Array<U32> index = e.alloc<U32>(0, uninit);
  if (skipsSpace)
    index = decodeSparse(e, table, text, bytes, notes);
  else
    decodeDense(e, table, text, bytes, notes);

  auto search = [&](Kernel &k, Bytes text, Buffer<U32> notes) {
    findDataAfterPad(k, table, text, notes);
  };
  bool mayBeJoined = alphabet.canBeJoined() && !isCanonical;
  if (mayBeJoined)
    decodeJoined(e, table, skipsSpace, text, capacity, bytes, notes);
  else
    e.dispatch(e.kernel({"decode_check_padding", {workgroupSize}}, search),
               min(divideCeil(text.capacity(), workgroupSize), maxSearchers),
               text, notes);

  auto finish = [&](Kernel &k, Bytes text, Input<U32> notes, Input<U32> index,
                    U32 capacity, Buffer<U32> status, Buffer<U32> length) {
    Bytes classes = k.table(table.classes);
    auto measure = [&](U32 offset) -> Extent {
      offset = min(offset, text.length());
      return skipsSpace ? measureSparse(k, table, text, index, offset)
                        : Extent{offset, offset};
    };
    Extent data = measure(getFirst(notes, FirstPad));
    U32 numValid = measure(getFirst(notes, FirstInvalid)).count;
    If(k.localIndex() == 0, [&] {
      U32 lastValue =
          U32(classes[U32(text[data.end - 1])]) >> table.getValueShift();
      Status single = judge(
          alphabet, {notes, data, numValid, lastValue, capacity}, isCanonical);
      Status verdict = mayBeJoined
                           ? select(getFirst(notes, FirstAfterPad) == nowhere,
                                    single, judgeJoined(notes))
                           : single;
      verdict.report(status, length, verdict.detail);
    });
  };
  Array<U32> status = e.alloc<U32>(2, uninit), length = e.alloc<U32>(1, uninit);
  e.dispatch(e.kernel({"decode_status", {workgroupSize}}, finish), 1, text,
             notes, index, capacity, status, length);
  bytes.setLength(length);
  e.replaceWith({bytes, status});
}

/// Says what is wrong with a character, if it is known.
static std::string describeCharacter(const Alphabet &alphabet,
                                     const Failure &failure) {
  std::string place = failure.describeOffset();
  if (!failure.input || failure.detail >= failure.input->size())
    return "invalid character" + place;
  uint8_t byte = (*failure.input)[failure.detail];
  constexpr std::string_view digits = "0123456789abcdef";
  std::string shown =
      byte >= ' ' && byte <= '~'
          ? std::string{'\'', char(byte), '\''}
          : std::string{'0', 'x', digits[byte / 16], digits[byte % 16]};
  if (classify(alphabet, false).classes[byte] != invalidClass)
    return "the last character, " + shown + place +
           ", has stray bits, so the text is not canonical";
  std::string message = "invalid character " + shown + place;
  if (alphabet.bits == 6)
    for (std::string_view name : {"base64", "base64url"})
      if (Alphabet::find(name).digits.find(byte) != std::string_view::npos)
        return message + ": this looks like " + std::string(name) +
               ", try decode." + std::string(name);
  if (isWhiteSpace(byte))
    return message + ": set skip_whitespace to ignore white space";
  if (failure.detail == 0 && byte >= 0xfe)
    return message + ": this looks like UTF-16; save the text as UTF-8";
  return message;
}

std::string explainDecode(std::string_view name, const Failure &failure) {
  const Alphabet &alphabet = Alphabet::find(name);
  std::string group = std::to_string(alphabet.getGroupLength());
  switch (failure.code) {
  case BadLength:
    return "the last group of " + group +
           " digits is incomplete: the text may be cut short, or hold a stray "
           "character";
  case BadCharacter:
    return describeCharacter(alphabet, failure);
  case BadPadding:
    return "bad padding" + failure.describeOffset() +
           (alphabet.canBeJoined()
                ? ": '=' must fill a group of " + group +
                      " to its end, and with 'canonical' only the last"
                : ": '=' may only end the text, and must fill its last group "
                  "of " +
                      group);
  default:
    return explainCommonCode(failure.code);
  }
}

} // namespace vyre::codec
