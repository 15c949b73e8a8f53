//===- Expansions.h - What Ops.td calls -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_CODEC_EXPANSIONS_H
#define VYRE_STDLIB_CODEC_EXPANSIONS_H

#include "vyre/Dialect/LibraryOpInfo.h"

namespace vyre::dsl {
class Expansion;
} // namespace vyre::dsl

namespace vyre::codec {

using Piece = std::span<const uint8_t>;

/// The op's name says which alphabet.
void expandDecode(dsl::Expansion &e);
void expandEncode(dsl::Expansion &e);
std::string explainDecode(std::string_view alphabet, const Failure &failure);
size_t cutDigits(std::string_view alphabet, Piece text);
size_t cutBytes(Piece bytes);

void expandPercentDecode(dsl::Expansion &e);
void expandPercentEncode(dsl::Expansion &e);
void expandUnicodeEscapes(dsl::Expansion &e);
std::string explainEscape(const Failure &failure);
size_t cutPercent(Piece text);
size_t cutEscapes(Piece text);

void expandUtf8Validate(dsl::Expansion &e);
std::string explainUtf8(const Failure &failure);
size_t cutUtf8(Piece text);

} // namespace vyre::codec

#endif // VYRE_STDLIB_CODEC_EXPANSIONS_H
