//===- Detectors.h - What each detector looks for ---------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DETECT_DETECTORS_H
#define VYRE_STDLIB_DETECT_DETECTORS_H

#include <cstdint>
#include <string>
#include <vector>

namespace vyre::detect {

/// What a detector's patterns run over.
enum class Subject {
  Text,
  /// The XOR of each byte with the next, which XOR with a key does not change.
  Differences,
  /// No patterns, but the entropy of each window.
  Windows
};

/// What a match must also pass, where a regex would be too large or cannot
/// tell.
enum class Validator : uint32_t {
  None,
  /// The limits of RFC 5321 on a mailbox and its parts.
  MailboxLengths,
  /// A block of PEM ends with the label that it starts with.
  SameLabel,
  /// The first byte is not that of the plain text, which `Signature::plain`
  /// has.
  Encrypted
};

struct Signature {
  std::string regex;
  /// A decoy's match is dropped, and only keeps later patterns from its bytes.
  bool isDecoy = false;
  uint8_t plain = 0;
};

struct Detector {
  std::string_view name;
  /// As for `match.regex_spans`, the earlier wins.
  std::vector<Signature> signatures;
  Validator validator = Validator::None;
  Subject subject = Subject::Text;
};

/// Puts the text of each `{NAME}` of `pieces` in its place, in a group. A piece
/// may use later ones.
using Pieces = std::vector<std::pair<std::string_view, std::string>>;
std::vector<Signature> spell(const Pieces &pieces,
                             std::vector<Signature> signatures);

/// In a row, these are in the order of the ids of `detect.all`.
std::vector<Detector> getFormatDetectors();
std::vector<Detector> getAttackDetectors();

} // namespace vyre::detect

#endif // VYRE_STDLIB_DETECT_DETECTORS_H
