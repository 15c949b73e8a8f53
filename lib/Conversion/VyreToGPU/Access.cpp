//===- Access.cpp - Accesses with bounds checks ---------------------------===//

#include "Access.h"
#include "Atomics.h"
#include "vyre/Analysis/Alignment.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Matrices.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

bool vyre::isAtomic(Operation *op) {
  return isa<AtomicOp, AtomicLoadOp, AtomicStoreOp, CompareExchangeOp>(op);
}

Value vyre::getAccessedMemory(Operation *op) {
  return TypeSwitch<Operation *, Value>(op)
      .Case<LoadOp, StoreOp, LoadWordsOp, StoreWordsOp, LoadStaleOp, AtomicOp,
            AtomicLoadOp, AtomicStoreOp, CompareExchangeOp, MatrixLoadOp,
            MatrixStoreOp>([](auto access) { return access.getMemory(); })
      .Default(Value());
}

uint32_t vyre::getAccessSize(Operation *op) {
  uint32_t elementSize = getElementSize(getAccessedMemory(op).getType());
  return TypeSwitch<Operation *, uint32_t>(op)
      .Case<LoadOp, StoreOp>(
          [&](auto run) { return run.getValues().size() * elementSize; })
      .Case<LoadWordsOp, StoreWordsOp>(
          [](auto wide) { return getLayout(wide.getWords().getType()).size; })
      .Case<MatrixLoadOp, MatrixStoreOp>([](auto) { return 16; })
      .Default(elementSize);
}

//===----------------------------------------------------------------------===//
// Runs of elements
//===----------------------------------------------------------------------===//

namespace {
/// Consecutive elements. They are accessed at once if they are aligned and all
/// in bounds, and else one by one.
class Run {
public:
  Run(Emitter &e, const BoundedMemory &bounded, Value index, uint32_t size)
      : e(e), memory(bounded.memory), length(e(bounded.length)),
        index(e(index)), size(size), elementSize(memory.getElementSize()),
        count(size / elementSize), alignment(memory.getUsefulAlignment(size)) {}

  /// If there is a `start`, the memory does not change after that op begins.
  Words read(Operation *start) {
    auto readAtOnce = [&] {
      return Values(memory.read(e, index, size, alignment).getValues());
    };
    auto readOneByOne = [&] {
      Words words(e, size);
      for (uint32_t i = 0; count > 1 && i < count; ++i)
        words.setElement(i * elementSize, elementSize, readElement(i));
      return Values(words.getValues());
    };
    if (elementSize > 2 || alignment < 4 || !isKnownAligned())
      return {e, e.ifElse(isWhole(), readAtOnce, readOneByOne)};
    if (!start && size == 4)
      return {e, Values{readWord()}};
    if (!start || getPeriod() != count)
      return {e, e.ifElse(isWhole(), readAtOnce,
                          [&] { return readMaskedWords(); })};
    // A driver waits for a load where its branch joins one that masks words,
    // which would undo the prefetch. Only one run of a buffer crosses its end,
    // so that run is read beforehand, and the other branch only selects it.
    Run last = *this;
    Values crossing;
    {
      OpBuilder::InsertionGuard guard(e);
      e.setInsertionPoint(start);
      last.index = length & -count;
      crossing = last.readMaskedWords();
    }
    for (Value &word : crossing)
      word = (index == last.index).select(word, 0);
    return {e, e.ifElse(isWhole(), readAtOnce, [&] { return crossing; })};
  }

  /// Reads one element, which has its own type where the branches join.
  Values readAs(Type type) {
    auto inBounds = [&] {
      return Values{memory.read(e, index, size, alignment).get(0, type)};
    };
    return e.ifElse(isWhole(), inBounds, [&] { return Values{e.zero(type)}; });
  }

  void write(const Words &words) {
    auto writeAtOnce = [&] { memory.write(e, index, size, alignment, words); };
    if (count == 1)
      return e.ifThen(isWhole(), writeAtOnce);
    e.ifElse(
        isWhole(),
        [&] {
          writeAtOnce();
          return Values();
        },
        [&] {
          for (uint32_t i = 0; i < count; ++i)
            writeElement(i, words.getElement(i * elementSize, elementSize));
          return Values();
        });
  }

private:
  /// Whether element `i` of the run is in bounds, even if `index + i` wraps.
  Expr reaches(uint32_t i) {
    return index < length.apply<arith::MaxUIOp>(i) - i;
  }

  /// The indices that are aligned are the multiples of this.
  uint32_t getPeriod() const {
    return alignment / getAlignment(elementSize, alignment);
  }

  bool isKnownAligned() const {
    return countKnownZeros(index) >= llvm::Log2_32(getPeriod());
  }

  Expr isWhole() {
    if (isKnownAligned())
      return reaches(count - 1);
    return reaches(count - 1) & ((index & (getPeriod() - 1)) == 0);
  }

  /// Reads an aligned word of narrow elements. It has one load, and is masked
  /// after the branch, so a driver can start the next load before this ends.
  Value readWord() {
    auto inBounds = [&] {
      return Values(memory.read(e, index, 4, 4).getValues());
    };
    Expr word = e(e.ifElse(reaches(0), inBounds, [&] {
                     return Values{e.i32(0)};
                   }).front());
    Expr lastBits = (length * (8 * elementSize)) & 31;
    return word &
           reaches(count - 1).select(e.i32(-1), (e.i32(1) << lastBits) - 1);
  }

  /// Reads an aligned run of narrow elements that crosses the end of the
  /// buffer. A branch for each element would make drivers slow to compile it.
  /// So a word that is out of bounds is read from word 0 instead, which even an
  /// empty buffer has, and is masked.
  Values readMaskedWords() {
    uint32_t perWord = 4 / elementSize;
    Values words;
    for (uint32_t i = 0; i < count; i += perWord) {
      Expr first = reaches(i).select(index + i, 0);
      Expr word = e(memory.read(e, first, 4, 4).getValues().front());
      Expr bits = (length - first) * (8 * elementSize);
      Expr head = word & ((e.i32(1) << (bits & 31)) - 1);
      words.push_back(
          reaches(i + perWord - 1).select(word, reaches(i).select(head, 0)));
    }
    return words;
  }

  Words readElement(uint32_t i) {
    auto inBounds = [&] {
      return Values(
          memory.read(e, index + i, elementSize, getAlignment(elementSize, 16))
              .getValues());
    };
    auto zeros = [&] { return Values(Words(e, elementSize).getValues()); };
    return {e, e.ifElse(reaches(i), inBounds, zeros)};
  }

  void writeElement(uint32_t i, const Words &element) {
    e.ifThen(reaches(i), [&] {
      memory.write(e, index + i, elementSize, getAlignment(elementSize, 16),
                   element);
    });
  }

  Emitter &e;
  const Memory &memory;
  Expr length, index;
  uint32_t size, elementSize, count, alignment;
};
} // namespace

//===----------------------------------------------------------------------===//
// The ops
//===----------------------------------------------------------------------===//

/// If a load is of narrow elements of a read-only buffer, and a barrier comes
/// before its first use, gives the op of the kernel's own block that holds it.
static Operation *findStartOfEarlyLoad(Operation *load) {
  auto buffer = dyn_cast<BufferType>(getAccessedMemory(load).getType());
  if (!buffer || buffer.getAccess() == Access::ReadWrite ||
      getElementSize(buffer) > 2)
    return nullptr;
  Block *block = load->getBlock();
  auto barrier =
      std::find_if(load->getIterator(), block->end(), llvm::IsaPred<BarrierOp>);
  if (barrier == block->end() ||
      llvm::any_of(load->getUsers(), [&](Operation *user) {
        return block->findAncestorOpInBlock(*user)->isBeforeInBlock(&*barrier);
      }))
    return nullptr;
  return load->getParentOfType<KernelOp>().getBody().findAncestorOpInRegion(
      *load);
}

static Values lowerLoad(Emitter &e, Operation *op, Value index,
                        const BoundedMemory &memory) {
  uint32_t size = getAccessSize(op);
  // A driver waits for a byte where it is widened to a word. One that is only
  // moved stays a byte, so that several such loads can be under way.
  if (op->getNumResults() == 1 && op->getResult(0).getType().isInteger(8) &&
      llvm::all_of(op->getUsers(), llvm::IsaPred<scf::YieldOp, StoreOp>))
    return Run(e, memory, index, size).readAs(op->getResult(0).getType());
  Words words = Run(e, memory, index, size).read(findStartOfEarlyLoad(op));
  Values values;
  for (auto [position, type] : llvm::enumerate(op->getResultTypes()))
    values.push_back(words.get(position * size / op->getNumResults(), type));
  return values;
}

static Values lowerStore(Emitter &e, Operation *op, ValueRange values,
                         Value index, const BoundedMemory &memory) {
  uint32_t size = getAccessSize(op);
  Words words(e, size);
  for (auto [position, value] : llvm::enumerate(values))
    words.set(position * size / values.size(), value);
  Run(e, memory, index, size).write(words);
  return {};
}

/// vyre-emulate-matrices has left only accesses that are aligned.
static Values lowerMatrixAccess(Emitter &e, Operation *op,
                                const BoundedMemory &bounded) {
  MatrixAccess access = *MatrixAccess::of(op);
  Expr index = e(access.index);
  Expr isInBounds =
      index < e(bounded.length).apply<arith::MaxUIOp>(access.getReach()) -
                  access.getReach();
  const Memory &memory = bounded.memory;
  uint32_t stride =
      access.stride * memory.getElementSize() / memory.getUsefulAlignment(16);
  auto accessAtOnce = [&]() -> Values {
    auto [view, indices] = memory.getWidestAddress(e, index);
    if (isa<MatrixLoadOp>(op))
      return {MemRefMatrixLoadOp::create(e, access.type, view, indices.front(),
                                         stride, access.isColumnMajor)};
    MemRefMatrixStoreOp::create(e, op->getOperand(0), view, indices.front(),
                                stride, access.isColumnMajor);
    return {};
  };
  return e.ifElse(isInBounds, accessAtOnce, [&] {
    return isa<MatrixLoadOp>(op) ? Values{e.zero(access.type)} : Values();
  });
}

Values vyre::lowerAccess(Emitter &e, Operation *op,
                         const BoundedMemory &memory) {
  return TypeSwitch<Operation *, Values>(op)
      .Case<LoadOp, LoadWordsOp, LoadStaleOp>(
          [&](auto load) { return lowerLoad(e, op, load.getIndex(), memory); })
      .Case([&](StoreOp store) {
        return lowerStore(e, op, store.getValues(), store.getIndex(), memory);
      })
      .Case([&](StoreWordsOp store) {
        return lowerStore(e, op, store.getWords(), store.getIndex(), memory);
      })
      .Case<MatrixLoadOp, MatrixStoreOp>(
          [&](auto) { return lowerMatrixAccess(e, op, memory); })
      .Case<AtomicOp, AtomicLoadOp, AtomicStoreOp, CompareExchangeOp>(
          [&](auto atomic) {
            return lowerAtomic(e, op, e(atomic.getIndex()), memory);
          });
}
