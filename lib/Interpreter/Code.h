//===- Code.h - A kernel as instructions ------------------------*- C++ -*-===//
//
// A subgroup runs each instruction for all of its active lanes, as on a GPU. A
// register holds one scalar for each lane. Control flow parks lanes in slots,
// and resumes them where they meet the others again.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_INTERPRETER_CODE_H
#define VYRE_LIB_INTERPRETER_CODE_H

#include "Arithmetic.h"
#include "vyre/Dialect/VyreOps.h"

#include <variant>

namespace vyre::interpreter {

using Register = uint32_t;
using Slot = uint32_t;

/// These may write inactive lanes too, since no such lane needs the register.
struct Constant {
  Register result;
  uint64_t bits;
};
struct Compute {
  Computation computation;
  Register result;
  std::array<Register, 3> operands;
};
/// An id or an extent.
struct Query {
  Register result;
  mlir::Operation *op;
};
struct Length {
  Register result;
  uint32_t memory;
};

/// Copies the active lanes only.
struct Assign {
  Register target, source;
};
/// Starts a private array afresh.
struct Declare {
  uint32_t memory;
};
/// Runs one of the code's `accesses`.
struct Touch {
  uint32_t access;
};

struct Combine {
  Computation combiner;
  uint64_t identity;
  Lanes lanes;
  Register result, value;
};
struct Shuffle {
  Register result, value, lane;
};
struct Ballot {
  std::array<Register, 4> result;
  Register condition;
};
struct Barrier {
  mlir::Location loc;
  bool ordersWorkgroup, ordersStorage;
};
struct Fence {
  Scope scope;
};

/// Runs one of the code's `messages`.
struct Report {
  uint32_t message;
};

/// Parks the lanes whose condition is false.
struct Split {
  Register condition;
  Slot slot;
};
struct Park {
  Slot slot;
};
struct Resume {
  Slot slot;
};
/// Goes back for another trip of the loop whose lanes leave to `exit`.
struct Repeat {
  mlir::Location loc;
  uint32_t start;
  Slot exit;
};

struct Instruction {
  std::variant<Constant, Compute, Query, Length, Assign, Declare, Touch,
               Combine, Shuffle, Ballot, Barrier, Fence, Report, Split, Park,
               Resume, Repeat>
      action;
  /// The instruction to go to if this one leaves no lane active.
  uint32_t whenIdle = 0;
  /// The ops of the IR that are counted for this instruction. An op that only
  /// regroups scalars has no instruction of its own.
  uint32_t numOps = 0;
};

/// A load, a store or an atomic op, at one call site.
struct MemoryAccess {
  enum class Kind {
    Load,
    Store,
    LoadStale,
    AtomicLoad,
    AtomicStore,
    Update,
    CompareExchange
  };
  /// A scalar that is read or written, at `offset` bytes into the run.
  struct Piece {
    Register value;
    uint32_t offset;
    uint8_t size;
    bool isBool;
  };

  mlir::Location loc;
  Kind kind;
  uint32_t memory;
  Register index;
  uint32_t numElements = 1;
  llvm::SmallVector<Piece, 1> pieces = {};
  /// For an atomic op: what it writes, how it combines that with the old value,
  /// and what it expects that to be.
  Register operand = 0;
  Computation update = {};
  Register expected = 0;
};

/// An op that prints or asserts, at one call site.
struct Message {
  mlir::Location loc;
  MessageAttr description;
  /// The scalars that it prints, or its condition.
  llvm::SmallVector<Register, 4> operands;
};

struct Code {
  KernelOp kernel;
  std::vector<Instruction> instructions = {};
  std::vector<MemoryAccess> accesses = {};
  std::vector<Message> messages = {};
  /// The buffer parameters, in order, and then the arrays and the tables. An
  /// array is here once for each call of the helper that declares it.
  std::vector<mlir::Value> memories = {};
  /// The scalar parameters are the first registers.
  uint32_t numRegisters = 0, numSlots = 0;
  bool hasFences = false, hasStaleLoads = false;
};

/// Inlines every call.
mlir::FailureOr<Code> translate(KernelOp kernel,
                                mlir::SymbolTableCollection &symbols);

} // namespace vyre::interpreter

#endif // VYRE_LIB_INTERPRETER_CODE_H
