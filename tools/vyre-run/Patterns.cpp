//===- Patterns.cpp - An op's text, from a parameter or a file ------------===//

#include "Patterns.h"

#include "Literals.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "vyre/Pipelines/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

static std::vector<std::string> splitLines(StringRef text, StringRef lineEnds) {
  SmallVector<StringRef> pieces;
  SplitString(text, pieces, lineEnds);
  std::vector<std::string> lines;
  for (StringRef line : pieces)
    if (line.consume_back("\r"); !line.empty())
      lines.push_back(line.str());
  return lines;
}

static Expected<std::vector<std::string>> readTextFile(const Port &port,
                                                       StringRef text) {
  auto refuse = [&](StringRef cause) {
    return makeError(
        formatv("{0}, or give --format {1}=raw to take it byte for byte", cause,
                port.name));
  };
  // Converted, it would find nothing in a text that was saved the same way.
  if (looksLikeUtf16(text))
    return refuse("the file looks like UTF-16; save it as UTF-8");
  text.consume_front("\xef\xbb\xbf");
  if (port.isTextList()) {
    std::vector<std::string> lines = splitLines(text, "\n\r");
    std::erase_if(lines,
                  [](StringRef line) { return line.ltrim(" \t").empty(); });
    return lines;
  }
  if (port.role == Port::Role::Bytes)
    return std::vector{text.str()};
  // Up to the end of the last line that is not blank.
  StringRef line =
      text.take_front(text.find_first_of("\n\r", text.rtrim(" \t\n\r").size()));
  if (line.size() != text.size() && (line.empty() || line.contains('\0')))
    return refuse("the file ends with a line end, but is no line of text; take "
                  "the line end off");
  return std::vector{line.str()};
}

static Expected<std::vector<std::string>>
readStrings(const Port &port, StringRef value, bool isRaw) {
  if (!value.consume_front("@") || value.starts_with("@"))
    return port.isTextList() ? splitLines(value, "\n")
                             : std::vector{value.str()};
  std::unique_ptr<MemoryBuffer> file;
  if (Error error =
          readFile(value, 64 << 20, "the limit for text").moveInto(file))
    return error;
  if (isRaw)
    return std::vector{file->getBuffer().str()};
  return readTextFile(port, file->getBuffer());
}

Expected<std::vector<std::string>>
tools::readPatterns(const Port &port, StringRef value,
                    std::optional<Format> format) {
  Expected<std::vector<std::string>> strings =
      readStrings(port, value, format == Format::Raw);
  if (!strings || format != Format::Hex)
    return strings;
  for (std::string &string : *strings)
    if (Error error = parseHex(string).moveInto(string))
      return error;
  return strings;
}
