//===- LineIndex.h - Between offsets and lines ------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_LINEINDEX_H
#define VYRE_STDLIB_MATCH_LINEINDEX_H

#include "vyre/Builder/Builder.h"

namespace vyre::match {

using namespace dsl;

/// The top bit of each byte of `word` that is a line feed.
U32 markLineFeeds(U32 word);

/// The number of line feeds before each short piece of a text.
class LineIndex {
public:
  /// Launches the kernels that count them. The rest is for later kernels.
  LineIndex(Expansion &e, const Array<U8> &text);

  /// The line, from 0, that `offset` lies in.
  U32 findLine(U32 offset) const;
  /// The offset after a line.
  U32 findEnd(U32 line) const;

private:
  Array<U8> text;
  Array<U32> numBefore;
};

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_LINEINDEX_H
