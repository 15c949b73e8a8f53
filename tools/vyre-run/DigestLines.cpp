//===- DigestLines.cpp - The lines that sha256sum writes ------------------===//
//
// A name that would break its line is escaped, and a backslash at the start of
// the line says so.
//
//===----------------------------------------------------------------------===//

#include "DigestLines.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

constexpr StringLiteral escapedInNames = "\\\n\r", escapeLetters = "\\nr",
                        digestLineBlanks = " \t";
/// What xxhsum calls standard input.
constexpr StringRef standardInputName = "stdin";

DigestLines::DigestLines(const LibraryOpInfo &hash)
    : isNumber(hash.findPort(Port::Role::Digest)->type != "i8"),
      tag(StringRef(hash.name).rsplit('.').second.upper()) {
  std::ranges::replace(tag, '_', '-');
}

//===----------------------------------------------------------------------===//
// Printing
//===----------------------------------------------------------------------===//

static std::string escapeName(StringRef name) {
  std::string escaped;
  for (char c : name) {
    size_t special = escapedInNames.find(c);
    if (special != StringRef::npos)
      escaped += '\\';
    escaped += special == StringRef::npos ? c : escapeLetters[special];
  }
  return escaped;
}

std::string DigestLines::spell(StringRef digest) const {
  return toHex(isNumber ? std::string(digest.rbegin(), digest.rend())
                        : digest.str(),
               /*LowerCase=*/true);
}

std::string DigestLines::print(StringRef digest, StringRef path) const {
  StringRef name = isNumber && path == "-" ? standardInputName : path;
  std::string escaped = escapeName(name);
  return (escaped == name ? "" : "\\") + spell(digest) + "  " + escaped;
}

std::string DigestLines::printVerdict(StringRef path, StringRef verdict) {
  return (path.contains('\n') ? "\\" + escapeName(path) : path.str()) + ": " +
         verdict.str();
}

//===----------------------------------------------------------------------===//
// Parsing
//===----------------------------------------------------------------------===//

static std::optional<std::string> unescapeName(StringRef escaped) {
  std::string name;
  for (; !escaped.empty(); escaped = escaped.drop_front()) {
    if (!escaped.consume_front("\\")) {
      name += escaped.front();
      continue;
    }
    if (escaped.empty() || !escapeLetters.contains(escaped.front()))
      return std::nullopt;
    name += escapedInNames[escapeLetters.find(escaped.front())];
  }
  return name;
}

/// What follows the tag in `TAG (NAME) = DIGITS`, or OpenSSL's `TAG(NAME)=
/// ...`.
static bool splitTagged(StringRef line, StringRef &digits, StringRef &name) {
  line.consume_front(" ");
  if (!line.consume_front("(") || !line.contains(')'))
    return false;
  std::tie(name, line) = line.rsplit(')');
  line = line.ltrim(digestLineBlanks);
  if (!line.consume_front("="))
    return false;
  digits = line.ltrim(digestLineBlanks);
  return true;
}

/// What follows the digits in `DIGITS  NAME`, `DIGITS *NAME` or `DIGITS NAME`.
bool DigestLines::splitUntagged(StringRef rest, StringRef &name) {
  if (rest.size() < 2 || !digestLineBlanks.contains(rest.front()))
    return false;
  name = rest.drop_front();
  bool seemsMarked = name.size() > 1 && (name[0] == ' ' || name[0] == '*');
  if (!hasMarks)
    hasMarks = seemsMarked;
  name = name.drop_front(*hasMarks);
  return seemsMarked || !*hasMarks;
}

std::optional<ListedFile> DigestLines::parse(StringRef line, size_t numDigits) {
  line = line.ltrim(digestLineBlanks);
  bool isEscaped = line.consume_front("\\");
  // A tag starts with a capital, but may go on as `BLAKE2b` does.
  bool isTagged =
      line.starts_with(tag.front()) && line.consume_front_insensitive(tag);
  StringRef digits = line.take_front(numDigits), name;
  if ((isTagged && !splitTagged(line, digits, name)) ||
      digits.size() != numDigits || !all_of(digits, isHexDigit) ||
      (!isTagged && !splitUntagged(line.substr(numDigits), name)))
    return std::nullopt;
  std::optional<std::string> path = isEscaped ? unescapeName(name) : name.str();
  if (!path || name.contains('\0'))
    return std::nullopt;
  return ListedFile{isNumber && *path == standardInputName ? "-" : *path,
                    digits.lower()};
}
