//===- Pieces.cpp - One message in several runs ---------------------------===//

#include "Pieces.h"
#include "vyre/Blocks/Rounds.h"
#include "vyre/Blocks/Status.h"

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
  return (4 * countWords + shape.stateSize) / shape.element.getSize();
}

template <typename T>
Bool Pieces::isValid(T dataLength, T resumeLength) const {
  return (resumeLength == 0 || resumeLength == getStateLength()) &&
         (partial ? dataLength % shape.blockSize == 0
                  : resumeLength == 0 || dataLength >= shape.minLastPiece);
}

Pieces::Pieces(Expansion &e, const Shape &shape)
    : e(e), shape(shape), data(e.input<U8>("data")),
      resume(e.anyInput("resume")), partial(e.flag("partial")) {
  if (isWhole())
    return;
  if (e.anyInput("offsets"))
    emit::error("a batch cannot be hashed in pieces");
  e.require(isValid(data.capacity(), resume ? resume->capacity() : 0),
            "'resume' must be empty or this hash's partial result, and the "
            "piece must be " +
                (partial ? "a multiple of " + std::to_string(shape.blockSize)
                         : "at least " + std::to_string(shape.minLastPiece)) +
                " bytes");
}

AnyArray Pieces::allocateResult() const {
  return e.allocAny(shape.element,
                    partial ? getStateLength()
                            : shape.digestSize / shape.element.getSize(),
                    /*isZeroed=*/true);
}

void Pieces::replaceWith(AnyArray result) const {
  if (!isWhole())
    result.setLength(computeWord(e, [&] {
      // A state that is too short fails the next piece too.
      return select(isValid(data.read().length(),
                            resume ? lengthOf(resume->readAny()) : 0),
                    U32(UINT32_MAX), partial ? 1 : 0);
    }));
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

U64 Pieces::countBefore() const { return joinWords(loadWord(0), loadWord(1)); }

std::vector<U32> Pieces::loadState(uint32_t count, U32 first) const {
  std::vector<U32> words;
  for (uint32_t i = 0; i < count; ++i)
    words.push_back(loadWord(countWords + first + i));
  return words;
}

void Pieces::storeCount(AnyArray &result) const {
  storeWordsAny(result.writeAny(), 0,
                narrowWords<U64>({countBefore() + U64(data.read().length())}));
}

void Pieces::storeState(AnyArray &result, std::span<const U32> words,
                        U32 first) {
  storeWordsAny(result.writeAny(), countWords + first, words);
}

} // namespace vyre::hash
