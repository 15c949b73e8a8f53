//===- Words.h - Values as the words that store them ------------*- C++ -*-===//

#ifndef VYRE_EMITTER_WORDS_H
#define VYRE_EMITTER_WORDS_H

#include "vyre/Emitter/Emitter.h"

namespace vyre {

/// A string of bytes, held little-endian in i32 values. It starts as zeros.
class Words {
public:
  Words(Emitter &emitter, uint32_t size);
  Words(Emitter &emitter, mlir::ValueRange values)
      : emitter(&emitter), values(values) {}

  llvm::ArrayRef<mlir::Value> getValues() const { return values; }

  /// The `size` bytes, 1, 2 or 4, at an aligned `offset`, as an i32.
  Expr getBits(uint32_t offset, uint32_t size) const;
  /// The bytes must still be zero, and `bits` must fit them.
  void setBits(uint32_t offset, Expr bits);

  /// A scalar, vector or struct at an `offset` that is aligned for it.
  mlir::Value get(uint32_t offset, mlir::Type type) const;
  void set(uint32_t offset, mlir::Value value);

  /// The `size` bytes at `offset`, a multiple of `size`.
  Words getElement(uint32_t offset, uint32_t size) const;
  void setElement(uint32_t offset, uint32_t size, const Words &element);

private:
  Emitter *emitter;
  Emitter::Values values;
};

/// The largest power of two, up to `most`, that divides `size`.
inline uint32_t getAlignment(uint32_t size, uint32_t most) {
  return llvm::MinAlign(size, most);
}

} // namespace vyre

#endif // VYRE_EMITTER_WORDS_H
