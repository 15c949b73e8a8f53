//===- Single.h - One DEFLATE stream on the whole device --------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_SINGLE_SINGLE_H
#define VYRE_STDLIB_DECOMPRESS_SINGLE_SINGLE_H

#include "../Pieces.h"
#include "Segments.h"

namespace vyre::decompress {

/// The whole expansion of a decompressor that has no `offsets`.
void replaceWithSingleStream(Expansion &e, Wrapper wrapper);

void inflatePiece(const Piece &piece, Wrapper wrapper);

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_SINGLE_SINGLE_H
