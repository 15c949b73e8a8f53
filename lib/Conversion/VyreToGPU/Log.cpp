//===- Log.cpp - Messages as writes to the log ----------------------------===//

#include "Log.h"
#include "vyre/Dialect/Messages.h"
#include "vyre/Emitter/Emitter.h"

#include "KernelLayout.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace vyre;

using format::LogHeader;

static Expr addToLog(Emitter &e, Value log, uint32_t word, uint32_t amount) {
  return e(AtomicOp::create(e, e.getI32Type(), AtomicKind::Add, log,
                            e.i32(word), e.i32(amount)));
}

/// Only the first invocation to fail says where it is.
static void logFailure(Emitter &e, Value log, Expr number) {
  Expr earlier = e(CompareExchangeOp::create(
      e, e.getI32Type(), log, e.i32(LogHeader::failureWord), e.i32(0), number));
  e.ifThen(earlier == 0, [&] {
    for (uint32_t axis : {0, 1, 2})
      StoreOp::create(e, Value(WorkgroupIdOp::create(e, Dimension(axis))), log,
                      e.i32(LogHeader::workgroupWord + axis));
    StoreOp::create(e, Value(LocalIndexOp::create(e)), log,
                    e.i32(LogHeader::invocationWord));
  });
}

static void logRecord(Emitter &e, Value log, Expr number, ValueRange values) {
  Emitter::Values record = {number};
  for (Value value : values) {
    for (Value scalar : e.disassemble(value)) {
      Expr bits = e(scalar).bitcast(e.getIntegerType(e(scalar).getWidth()));
      record.push_back(bits.low());
      if (bits.getWidth() > 32)
        record.push_back(bits.high());
    }
  }
  // A full log is not asked for more, so that its count cannot wrap.
  Expr room = e(LengthOp::create(e, log)) - LogHeader::numWords;
  Expr used = addToLog(e, log, LogHeader::usedWord, 0);
  Expr start = e(e.ifElse(
      used < room,
      [&] {
        return Emitter::Values{
            addToLog(e, log, LogHeader::usedWord, record.size())};
      },
      [&] { return Emitter::Values{room}; })[0]);

  // A record that is cut short has the number 0, which ends the log. Stores
  // beyond the log are dropped, like any others.
  Expr fits = start + record.size() <= room;
  record.front() = fits.select(number, 0);
  for (auto [position, word] : llvm::enumerate(record))
    StoreOp::create(e, word, log, start + (LogHeader::numWords + position));
  e.ifThen(~fits, [&] {
    Expr carries = addToLog(e, log, LogHeader::lostWord, 1) == UINT32_MAX;
    e.ifThen(carries, [&] { addToLog(e, log, LogHeader::lostWord + 1, 1); });
  });
}

FailureOr<SmallVector<Attribute>> vyre::lowerMessages(KernelOp kernel) {
  SmallVector<Operation *> ops;
  kernel.walk([&](Operation *op) {
    if (isMessage(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return SmallVector<Attribute>();

  Type word = IntegerType::get(kernel.getContext(), 32);
  Value log =
      kernel.appendParameter(BufferType::get(word, Access::ReadWrite), "log");
  Value first = kernel.appendParameter(word, "first_message");
  // Inlining and unrolling copy ops, and the copies share a number.
  llvm::MapVector<Attribute, uint32_t> positions;
  for (Operation *op : ops) {
    MessageAttr message = describeMessage(op);
    if (!message)
      return failure();
    Emitter e(op);
    Expr number =
        e(first) +
        positions.try_emplace(message, positions.size()).first->second;
    if (message.getIsAssertion())
      e.ifThen(~e(op->getOperand(0)), [&] { logFailure(e, log, number); });
    else
      logRecord(e, log, number, op->getOperands());
    op->erase();
  }
  return SmallVector<Attribute>(positions.keys());
}
