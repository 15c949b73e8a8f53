//===- Atomics.cpp - Atomics on any scalar --------------------------------===//
//
// Devices update integers of 32 and 64 bits, and some add floats. Any other
// update is a loop of compare-exchanges on the integer that holds the element.
//
//===----------------------------------------------------------------------===//

#include "Atomics.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

bool vyre::addsAtomically(const Target &target, Type type) {
  return (type.isF32() && target.float32AtomicAdd) ||
         (type.isF64() && target.float64AtomicAdd);
}

static arith::AtomicRMWKind convertKind(AtomicKind kind, Type type) {
  using Kind = arith::AtomicRMWKind;
  switch (kind) {
  case AtomicKind::Add:
    return type.isFloat() ? Kind::addf : Kind::addi;
  case AtomicKind::And:
    return Kind::andi;
  case AtomicKind::Or:
    return Kind::ori;
  case AtomicKind::Xor:
    return Kind::xori;
  case AtomicKind::MinU:
    return Kind::minu;
  case AtomicKind::MinS:
    return Kind::mins;
  case AtomicKind::MaxU:
    return Kind::maxu;
  case AtomicKind::MaxS:
    return Kind::maxs;
  case AtomicKind::MinF:
    return Kind::minnumf;
  case AtomicKind::MaxF:
    return Kind::maxnumf;
  case AtomicKind::Exchange:
    return Kind::assign;
  }
  llvm_unreachable("unknown atomic kind");
}

namespace {
/// An element that is in bounds, and the integer that holds it: its cell. Each
/// method gives the element's old value.
class AtomicElement {
public:
  AtomicElement(Emitter &e, const BoundedMemory &memory, Expr index, Type type)
      : e(e), memory(memory), index(index), type(type),
        width(type.getIntOrFloatBitWidth()), cellWidth(std::max(width, 32u)) {}

  /// The spirv dialect has no atomic load, so this is an update too.
  Expr load() { return extract(loadCell()); }

  Expr update(AtomicKind kind, Expr value) {
    arith::AtomicRMWKind operation = convertKind(kind, type);
    bool isExchange = kind == AtomicKind::Exchange;
    if (fillsCell() && (isExchange || !type.isFloat()))
      return extract(apply(operation, getBits(value), getCellAddress()));
    if (fillsCell() && kind == AtomicKind::Add)
      if (Value view = memory.getAtomicView(type))
        return apply(operation, value,
                     Memory::getAddress(e, view, index, width / 8));
    return retry([&](Expr old) {
      return isExchange ? value
                        : e(arith::getReductionOp(operation, e, e.getLoc(), old,
                                                  value));
    });
  }

  Expr compareExchange(Expr expected, Expr desired) {
    if (fillsCell())
      return extract(exchangeCell(getBits(expected), getBits(desired)));
    // A change to a neighbour in the cell must not count as a mismatch.
    return retry([&](Expr old) {
      return (getBits(old) == getBits(expected)).select(desired, old);
    });
  }

private:
  bool fillsCell() const { return width == cellWidth; }
  Expr getBits(Expr value) {
    return value.bitcast(e.getIntegerType(width)).resize(cellWidth);
  }
  /// Of the element in its cell.
  Expr getFirstBit() {
    return fillsCell() ? e.constant(e.getIntegerType(width), 0)
                       : index * width & 31;
  }
  Expr extract(Expr cell) {
    return (cell >> getFirstBit()).resize(width).bitcast(type);
  }

  Memory::Address getCellAddress() {
    return Memory::getAddress(
        e, memory.getAtomicView(e.getIntegerType(cellWidth)),
        index >> llvm::Log2_32(cellWidth / width), cellWidth / 8);
  }
  Expr apply(arith::AtomicRMWKind kind, Value value, Memory::Address at) {
    return e(memref::AtomicRMWOp::create(e, kind, value, at.view, at.indices));
  }
  Expr loadCell() {
    return apply(arith::AtomicRMWKind::ori,
                 e.constant(e.getIntegerType(cellWidth), 0), getCellAddress());
  }
  Expr exchangeCell(Value expected, Value desired) {
    Memory::Address at = getCellAddress();
    return e(MemRefCompareExchangeOp::create(e, at.view, at.indices, expected,
                                             desired));
  }

  /// Tries until no other invocation comes between the load and the store.
  Expr retry(function_ref<Expr(Expr)> getNext) {
    Values last = e.whileLoop(
        Values{loadCell(), e.i1(true)},
        [](ValueRange state) { return state[1]; },
        [&](ValueRange state) {
          Expr cell = e(state[0]), old = extract(cell);
          Expr change = (getBits(getNext(old)) ^ getBits(old)) << getFirstBit();
          Expr found = exchangeCell(cell, cell ^ change);
          return Values{found, found != cell};
        });
    return extract(e(last[0]));
  }

  Emitter &e;
  const BoundedMemory &memory;
  Expr index;
  Type type;
  unsigned width, cellWidth;
};
} // namespace

Values vyre::lowerAtomic(Emitter &e, Operation *op, Expr index,
                         const BoundedMemory &memory) {
  Type type = getMemoryElementType(getAccessedMemory(op).getType());
  auto inBounds = [&]() -> Values {
    AtomicElement element(e, memory, index, type);
    if (auto atomic = dyn_cast<AtomicOp>(op))
      return {element.update(atomic.getKind(), e(atomic.getValue()))};
    if (auto store = dyn_cast<AtomicStoreOp>(op))
      return {element.update(AtomicKind::Exchange, e(store.getValue()))};
    if (auto exchange = dyn_cast<CompareExchangeOp>(op))
      return {element.compareExchange(e(exchange.getExpected()),
                                      e(exchange.getDesired()))};
    return {element.load()};
  };
  Values old = e.ifElse(index < memory.length, inBounds,
                        [&] { return Values{e.zero(type)}; });
  old.truncate(op->getNumResults());
  return old;
}
