//===- Memory.h - Memory as memrefs of words --------------------*- C++ -*-===//

#ifndef VYRE_LIB_CONVERSION_VYRETOGPU_MEMORY_H
#define VYRE_LIB_CONVERSION_VYRETOGPU_MEMORY_H

#include "vyre/Emitter/Words.h"

namespace vyre {

/// A buffer or an array in a gpu.func. It has views, memrefs over the same
/// bytes at different widths, and knows nothing of bounds or element types.
class Memory {
public:
  /// Gives the view that is accessed `width` bytes at a time. A view of rank 2
  /// holds vectors of words, and can be accessed a word at a time too.
  using ViewProvider = std::function<mlir::Value(uint32_t width)>;

  /// `widths` has a bit for each width that `getView` offers. Where it offers
  /// nothing narrower than a word, `isShared` makes narrow stores atomic.
  Memory(uint32_t elementSize, uint32_t widths, bool isShared,
         ViewProvider getView)
      : elementSize(elementSize), widths(widths), isShared(isShared),
        getView(std::move(getView)) {}

  uint32_t getElementSize() const { return elementSize; }

  /// The alignment that an access of `size` bytes can make use of.
  uint32_t getUsefulAlignment(uint32_t size) const;

  /// Accesses `size` bytes from element `index` on. They must be in bounds and
  /// start at a multiple of `alignment`, which divides `size`.
  Words read(Emitter &e, Expr index, uint32_t size, uint32_t alignment) const;
  void write(Emitter &e, Expr index, uint32_t size, uint32_t alignment,
             const Words &words) const;

  struct Address {
    mlir::Value view;
    Emitter::Values indices;
  };
  /// Where `view` holds the `width` bytes at `position * width`.
  static Address getAddress(Emitter &e, mlir::Value view, Expr position,
                            uint32_t width);
  /// Where the widest view holds element `index`, which is aligned to 16 bytes.
  Address getWidestAddress(Emitter &e, Expr index) const {
    uint32_t width = chooseWidth(16);
    return getAddress(e, getView(width), getPosition(index, width), width);
  }

private:
  uint32_t chooseWidth(uint32_t alignment) const;
  Expr getPosition(Expr index, uint32_t width) const;
  Emitter::Values readPiece(Emitter &e, Expr position, uint32_t width) const;
  void writePiece(Emitter &e, Expr position, uint32_t width,
                  mlir::ValueRange words) const;

  uint32_t elementSize;
  uint32_t widths;
  bool isShared;
  ViewProvider getView;
};

} // namespace vyre

#endif // VYRE_LIB_CONVERSION_VYRETOGPU_MEMORY_H
