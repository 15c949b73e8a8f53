//===- TextFormats.cpp - What the first bytes of a file show --------------===//

#include "TextFormats.h"

#include "vyre/Pipelines/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace vyre::engine {

const LibraryOpInfo *findDecompressor(ArrayRef<const LibraryOpInfo *> ops,
                                      StringRef head) {
  for (const LibraryOpInfo *op : ops)
    for (StringRef magic : op->magics)
      if (head.starts_with(fromHex(magic)))
        return op;
  return nullptr;
}

/// The program that decompresses a format for which there is no op, or empty.
static StringRef findOutsideDecompressor(StringRef head) {
  if (head.starts_with("\xfd\x37zXZ"))
    return "xz";
  if (head.starts_with("BZh") && head.substr(4).starts_with("1AY&SY"))
    return "bzip2";
  return "";
}

static bool startsAsUtf16(StringRef head) {
  head = head.take_front(std::min(head.size(), formatHeadSize) / 2 * 2);
  // A binary table of small 16-bit numbers has zeros in the same places.
  auto isText = [](char byte) {
    return !byte || isPrint(byte) || isSpace(byte);
  };
  return hasUTF16ByteOrderMark({head.data(), head.size()}) ||
         (looksLikeUtf16(head) && all_of(head, isText));
}

std::optional<std::string> explainHiddenText(StringRef head) {
  if (StringRef program = findOutsideDecompressor(head); !program.empty())
    return formatv("it is compressed in a format that vyre cannot inflate; "
                   "pipe it through '{0} -dc'",
                   program)
        .str();
  if (startsAsUtf16(head))
    return "it looks like UTF-16; convert it to UTF-8, as with 'iconv -f "
           "UTF-16 -t UTF-8'";
  return std::nullopt;
}

} // namespace vyre::engine
