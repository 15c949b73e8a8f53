//===- Pieces.cpp - One message in several runs ---------------------------===//

#include "Pieces.h"
#include "vyre/Blocks/Rounds.h"
#include "vyre/Blocks/Status.h"
#include "llvm/Support/xxhash.h"

namespace vyre::hash {

void storeWordsAny(Value buffer, U32 first, std::span<const U32> words) {
  uint32_t size = buffer.getType().getElementType().getSize();
  if (size == 8) {
    for (uint32_t i = 0;
         const U64 &pair : widenWords<U64>({words.begin(), words.end()}))
      storeAny(buffer, first / 2 + i++, pair.toValue());
    return;
  }
  for (uint32_t i = 0; const U32 &word : words)
    emit::storeWords(buffer, ((first + i++) * (4 / size)).toValue(),
                     word.toValue());
}

uint32_t Pieces::getStateLength() const {
  return (4 * headerWords + shape.stateSize) / shape.element.getSize();
}

template <typename T>
Bool Pieces::isState(T resumeLength) const {
  return resumeLength == 0 || resumeLength == getStateLength();
}

template <typename T>
Bool Pieces::isPiece(T dataLength, T resumeLength) const {
  return partial ? dataLength % shape.blockSize == 0
                 : resumeLength == 0 || dataLength >= shape.minLastPiece;
}

Pieces::Pieces(Expansion &e, const Shape &shape, U64 seed)
    : e(e), shape(shape), seed(seed), data(e.input<U8>("data")),
      resume(e.anyInput("resume")), partial(e.flag("partial")) {
  if (isWhole())
    return;
  if (e.anyInput("offsets"))
    emit::error("a batch cannot be hashed in pieces");
  U64 resumeLength = resume ? resume->capacity() : 0;
  e.require(isState(resumeLength),
            "'resume' is not this hash's partial result, which has " +
                std::to_string(getStateLength()) + " elements");
  e.require(isPiece(data.capacity(), resumeLength), describePieces());
}

std::string Pieces::describePieces() const {
  return partial ? "a partial piece's length must be a multiple of " +
                       std::to_string(shape.blockSize)
                 : "the last piece's length must be at least " +
                       std::to_string(shape.minLastPiece);
}

AnyArray Pieces::allocateResult() const {
  return e.allocAny(shape.element,
                    partial ? getStateLength()
                            : shape.digestSize / shape.element.getSize(),
                    /*isZeroed=*/true);
}

void Pieces::replaceWith(const AnyArray &result) const {
  // The capacities are checked on the host, but the device may have set
  // lengths.
  auto getResumeLength = [&] {
    return resume ? lengthOf(resume->readAny()) : U32(0);
  };
  auto isForeign = [&] {
    return U32(
        !isState(getResumeLength()) ||
        (isResumed() && joinWords(loadWord(2), loadWord(3)) != getTag()));
  };
  auto isBadPiece = [&] {
    return U32(!isPiece(data.read().length(), getResumeLength()));
  };
  if (resume)
    e.failIf(computeWord(e, isForeign),
             "'resume' comes from another op or another seed");
  if (partial ? shape.blockSize > 1 : resume && shape.minLastPiece > 0)
    e.failIf(computeWord(e, isBadPiece), describePieces());
  e.replaceWith({result});
}

Bool Pieces::isResumed() const {
  return resume ? lengthOf(resume->readAny()) != 0 : false;
}

U32 Pieces::loadWord(U32 index) const {
  uint32_t size = shape.element.getSize();
  if (!resume)
    return 0;
  if (size == 8)
    return U32(Input<U64>(resume->readAny())[index / 2] >> index * 32);
  return U32::fromValue(emit::loadWords(
      resume->readAny(), (index * (4 / size)).toValue(), U32::getType()));
}

// Users may store a state, so this must not change.
U64 Pieces::getTag() const {
  return capture(seed) ^ llvm::xxh3_64bits(e.getName());
}

U64 Pieces::countBefore() const { return joinWords(loadWord(0), loadWord(1)); }

std::vector<U32> Pieces::loadState(uint32_t count, U32 first) const {
  std::vector<U32> words;
  for (uint32_t i = 0; i < count; ++i)
    words.push_back(loadWord(headerWords + first + i));
  return words;
}

void Pieces::storeHeader(AnyArray &result) const {
  storeWordsAny(
      result.writeAny(), 0,
      narrowWords<U64>({countBefore() + U64(data.read().length()), getTag()}));
}

void Pieces::storeState(AnyArray &result, std::span<const U32> words,
                        U32 first) {
  storeWordsAny(result.writeAny(), headerWords + first, words);
}

} // namespace vyre::hash
