//===- Base64.cpp - vyre.decode.base64url ---------------------------------===//
//
// The kernels that decode assume that all is well, and only note where padding
// and invalid characters begin. Two small kernels then turn those notes into
// the status that a sequential reader would give.
//
//===----------------------------------------------------------------------===//

#include "Base64.h"
#include "Expansions.h"

namespace vyre::decode::base64 {

static constexpr std::string_view urlAlphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
static constexpr std::string_view whiteSpace = " \t\n\v\f\r";

static Classes classify(std::string_view alphabet, bool skipsSpace) {
  Classes classes;
  classes.fill(invalidClass);
  for (size_t value = 0; value < alphabet.size(); ++value)
    classes[alphabet[value]] = value << valueShift;
  classes['='] = padClass;
  if (skipsSpace)
    for (char space : whiteSpace)
      classes[space] = spaceClass;
  return classes;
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

/// Notes the first data that follows padding. Padding is at the very end of
/// good text, so then there is next to nothing to read.
static void findDataAfterPad(Kernel &k, const Classes &table, Bytes text,
                             Buffer<U32> notes) {
  U32 pad = ~U32(notes[FirstPad]),
      left = text.length() - min(pad, text.length());
  Var<U32> found = nowhere;
  For(k.globalId(), left, k.numWorkgroups() * workgroupSize, [&](U32 i) {
    If((U32(k.table(table)[U32(text[pad + i])]) & notDataFlag) == 0, [&] {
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

static Status judge(const Findings &found, bool isCanonical) {
  U32 count = found.data.count, pads = found.notes[PadCount];
  U32 size = countBytes(count);
  Status status = {Success, size};

  // A reader checks a character before it stores the byte that it completes.
  Bool overflows = size > found.capacity;
  U32 overflowAt = found.capacity + found.capacity / 3 + 1;
  auto isMetFirst = [&](U32 position) {
    return !overflows || position <= overflowAt;
  };
  status.failIf(overflows, OutputFull, 0);
  if (isCanonical)
    status.failIf((found.lastValue & ((1 << count * 6 % 8) - 1)) != 0 &&
                      isMetFirst(count - 1),
                  BadCharacter, found.data.end - 1);
  U32 invalid = getFirst(found.notes, FirstInvalid);
  status.failIf(invalid != nowhere && isMetFirst(found.numValid), BadCharacter,
                invalid);

  status.failIf(count % 4 == 1, BadLength, 0);
  status.failIf(pads != 0 &&
                    ((count + pads) % 4 != 0 || (isCanonical && pads >= 4)),
                BadPadding, getFirst(found.notes, FirstPad));
  U32 afterPad = getFirst(found.notes, FirstAfterPad);
  status.failIf(afterPad != nowhere, BadPadding, afterPad);
  return status;
}

static void expand(Expansion &e, std::string_view alphabet) {
  bool skipsSpace = e.flag("skip_whitespace"),
       isCanonical = e.flag("canonical");
  Classes table = classify(alphabet, skipsSpace);
  Array<U8> text = e.input<U8>("text");
  U32 capacity = e.scalar<U32>("capacity").value_or(UINT32_MAX);

  Array<U8> bytes =
      e.alloc<U8>(min(text.capacity() * 3 / 4, U64(capacity)), uninit);
  Array<U32> notes = e.alloc<U32>(NumNotes);
  Array<U32> index = e.alloc<U32>(0, uninit);
  if (skipsSpace)
    index = decodeSparse(e, table, text, bytes, notes);
  else
    decodeDense(e, table, text, bytes, notes);

  // Enough to fill a device, and few enough to cost nothing when idle.
  constexpr uint32_t maxSearchers = 512;
  auto search = [&](Kernel &k, Bytes text, Buffer<U32> notes) {
    findDataAfterPad(k, table, text, notes);
  };
  e.dispatch(e.kernel({"base64_check_padding", {workgroupSize}}, search),
             min(divideCeil(text.capacity(), workgroupSize), maxSearchers),
             text, notes);

  auto finish = [&](Kernel &k, Bytes text, Input<U32> notes, Input<U32> index,
                    U32 capacity, Buffer<U32> status, Buffer<U32> length) {
    Bytes classes = k.table(table);
    auto measure = [&](U32 offset) -> Extent {
      offset = min(offset, text.length());
      return skipsSpace ? measureSparse(k, table, text, index, offset)
                        : Extent{offset, offset};
    };
    Extent data = measure(getFirst(notes, FirstPad));
    U32 numValid = measure(getFirst(notes, FirstInvalid)).count;
    If(k.localIndex() == 0, [&] {
      U32 lastValue = U32(classes[U32(text[data.end - 1])]) >> valueShift;
      Status verdict =
          judge({notes, data, numValid, lastValue, capacity}, isCanonical);
      verdict.report(status, length, verdict.detail);
    });
  };
  Array<U32> status = e.alloc<U32>(2, uninit), length = e.alloc<U32>(1, uninit);
  e.dispatch(e.kernel({"base64_status", {workgroupSize}}, finish), 1, text,
             notes, index, capacity, status, length);
  bytes.setLength(length);
  e.replaceWith({bytes, status});
}

/// Says what is wrong with a character, if it is known.
static std::string describeCharacter(const Failure &failure) {
  std::string place = " at offset " + std::to_string(failure.detail);
  if (!failure.input || failure.detail >= failure.input->size())
    return "invalid character" + place;
  uint8_t byte = (*failure.input)[failure.detail];
  constexpr std::string_view digits = "0123456789abcdef";
  std::string shown =
      byte >= ' ' && byte <= '~'
          ? std::string{'\'', char(byte), '\''}
          : std::string{'0', 'x', digits[byte / 16], digits[byte % 16]};
  if (urlAlphabet.find(byte) != std::string_view::npos)
    return "the last character, " + shown + place +
           ", has stray bits, so the text is not canonical";
  std::string message = "invalid character " + shown + place;
  if (byte == '+' || byte == '/')
    return message +
           ": this looks like base64, which has '+' and '/' where base64url "
           "has '-' and '_'";
  if (whiteSpace.find(byte) != std::string_view::npos)
    return message + ": set skip_whitespace to ignore white space";
  if (failure.detail == 0 && byte >= 0xfe)
    return message + ": this looks like UTF-16; save the text as UTF-8";
  return message;
}

} // namespace vyre::decode::base64

void vyre::decode::expandBase64Url(dsl::Expansion &e) {
  base64::expand(e, base64::urlAlphabet);
}

std::string vyre::decode::explainBase64Url(const Failure &failure) {
  switch (failure.code) {
  case base64::BadLength:
    return "the data's length is 1 modulo 4, which no bytes encode to: the "
           "text may be "
           "cut short";
  case base64::BadCharacter:
    return base64::describeCharacter(failure);
  case base64::BadPadding:
    return "bad padding at offset " + std::to_string(failure.detail) +
           ": '=' may only end the text, and must fill its last group of four";
  default:
    return dsl::explainCommonCode(failure.code);
  }
}
