//===- Validators.cpp - The tests that follow a match ---------------------===//

#include "Validators.h"

namespace vyre::detect {

using namespace dsl;

/// It reads backwards, since only a quoted local part can have an `@` of its
/// own.
static Bool hasMailboxLengths(Bytes text, Range match) {
  constexpr uint32_t maxMailbox = 254, maxLocalPart = 64, maxLabel = 63;
  Var<U32> at = match.length, labelLength, longestLabel;
  While(
      [&] {
        return match.length <= maxMailbox && at != 0 &&
               text[match.start + at - 1] != '@';
      },
      [&] {
        at -= 1;
        labelLength =
            select(text[match.start + at] == '.', U32(0), labelLength + 1);
        longestLabel = max(longestLabel.get(), labelLength);
      });
  return match.length <= maxMailbox && at - 1 <= maxLocalPart &&
         longestLabel <= maxLabel;
}

/// No label has two hyphens in a row, and both boundaries end with five.
static Bool hasSameLabel(Bytes text, Range match) {
  constexpr std::string_view begin = "-----BEGIN ", end = "-----END ",
                             hyphens = "-----";
  constexpr uint32_t maxLabel = 255;
  U32 first = match.start + begin.size();
  Var<U32> length;
  While(
      [&] {
        return length <= maxLabel && !(text[first + length] == '-' &&
                                       text[first + length + 1] == '-');
      },
      [&] { length += 1; });
  U32 second = match.getEnd() - hyphens.size() - length;
  Var<Bool> isSame = length <= maxLabel;
  for (uint32_t i = 0; i < end.size(); ++i)
    isSame &= text[second - end.size() + i] == end[i];
  For(0, length, [&](U32 i) { isSame &= text[first + i] == text[second + i]; });
  return isSame;
}

Bool validate(Validator validator, Bytes text, Range match, U32 plain) {
  switch (validator) {
  case Validator::None:
    return true;
  case Validator::MailboxLengths:
    return hasMailboxLengths(text, match);
  case Validator::SameLabel:
    return hasSameLabel(text, match);
  case Validator::Encrypted:
    return U32(text[match.start]) != plain;
  }
  return false;
}

} // namespace vyre::detect
