//===- Expressions.h - A plan's host arithmetic -----------------*- C++ -*-===//

#ifndef VYRE_LIB_TARGET_EXPRESSIONS_H
#define VYRE_LIB_TARGET_EXPRESSIONS_H

#include "Bundle_generated.h"
#include "mlir/IR/Operation.h"

#include <map>

namespace vyre {

/// The table of an entry's expressions. Equal ones share an index. A scalar of
/// any width is held zero-extended to 64 bits.
class Expressions {
public:
  using Id = uint32_t;

  explicit Expressions(std::vector<fb::Expr> &table) : table(table) {}

  Id leaf(fb::Opcode opcode, uint64_t value) {
    return add(opcode, value, 0, 0, 0);
  }
  Id constant(uint64_t value) { return leaf(fb::Opcode::Constant, value); }
  Id apply(fb::Opcode opcode, Id a, Id b, Id c = 0) {
    return add(opcode, 0, a, b, c);
  }

  /// The result of an arithmetic op. Nothing if the host cannot compute it.
  std::optional<Id> translate(mlir::Operation *op, llvm::ArrayRef<Id> operands);

  bool dependsOnTrip(Id id) const { return varies[id]; }

private:
  Id add(fb::Opcode opcode, uint64_t value, Id a, Id b, Id c);
  Id truncate(Id x, unsigned width);
  Id less(Id x, Id y, unsigned width, bool isSigned);

  std::vector<fb::Expr> &table;
  std::vector<bool> varies;
  std::map<std::tuple<fb::Opcode, uint64_t, Id, Id, Id>, Id> known;
};

} // namespace vyre

#endif // VYRE_LIB_TARGET_EXPRESSIONS_H
