//===- Text.cpp - Text as editors save it ---------------------------------===//

#include "vyre/Pipelines/Text.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

StringRef vyre::decodeText(StringRef text, std::string &storage) {
  ArrayRef bytes(text.data(), text.size());
  if (hasUTF16ByteOrderMark(bytes) && convertUTF16ToUTF8String(bytes, storage))
    return storage;
  text.consume_front("\xef\xbb\xbf");
  return text;
}

bool vyre::looksLikeUtf16(StringRef text) {
  if (hasUTF16ByteOrderMark({text.data(), text.size()}))
    return true;
  StringRef start = text.take_front(64);
  if (start.size() < 4 || text.size() % 2)
    return false;
  for (size_t i = 1; i < start.size(); ++i)
    if (!start[i] == !start[i - 1])
      return false;
  return true;
}
