//===- Memory.h - The elements of a buffer or an array ----------*- C++ -*-===//

#ifndef VYRE_LIB_INTERPRETER_MEMORY_H
#define VYRE_LIB_INTERPRETER_MEMORY_H

#include "vyre/Dialect/Layout.h"

#include "mlir/IR/Value.h"
#include "llvm/ADT/BitVector.h"

namespace vyre::interpreter {

struct Memory {
  Memory(mlir::Value declaration, std::string bytes)
      : declaration(declaration),
        elementSize(getElementSize(declaration.getType())),
        bytes(std::move(bytes)) {}

  Memory(mlir::Value declaration, uint32_t capacity, bool isUninit)
      : Memory(declaration, "") {
    bytes.resize(size_t(capacity) * elementSize);
    unwritten.resize(isUninit ? capacity : 0, true);
  }

  uint32_t getCapacity() const { return bytes.size() / elementSize; }
  char *getElement(uint32_t index) {
    return bytes.data() + size_t(index) * elementSize;
  }

  /// The first of `count` elements from `first` on that was never written.
  std::optional<uint32_t> findUnwritten(uint32_t first, uint32_t count) const {
    int found =
        unwritten.empty() ? -1 : unwritten.find_first_in(first, first + count);
    return found < 0 ? std::nullopt : std::optional<uint32_t>(found);
  }

  /// Ends `error` with a note on where the memory came from.
  mlir::LogicalResult blameUninit(mlir::InFlightDiagnostic error) const {
    error.attachNote(declaration.getLoc()) << "it is declared 'uninit' here";
    return error;
  }

  mlir::Value declaration;
  uint32_t elementSize;
  std::string bytes;
  /// Empty unless the memory is `uninit`.
  llvm::BitVector unwritten;
};

/// A buffer as a program sees one. Values may share the memory.
struct Buffer {
  std::shared_ptr<Memory> memory;
  uint32_t length = 0;
};

} // namespace vyre::interpreter

#endif // VYRE_LIB_INTERPRETER_MEMORY_H
