//===- Code.cpp - A kernel as instructions --------------------------------===//
//
// A value is a list of registers, one for each scalar. Values share registers,
// so taking a struct apart costs nothing, and a register is used again once the
// last op of the block that needs it has run.
//
//===----------------------------------------------------------------------===//

#include "Code.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Messages.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

using namespace mlir;
using namespace vyre;
using namespace vyre::interpreter;

using Registers = SmallVector<Register, 4>;
using Kind = MemoryAccess::Kind;

static size_t countScalars(TypeRange types) {
  size_t count = 0;
  for (Type type : types) {
    if (auto var = dyn_cast<VarType>(type))
      type = var.getValueType();
    count += type.isIntOrIndexOrFloat() ? 1 : getLayout(type).leaves.size();
  }
  return count;
}

namespace {
class Translator {
public:
  Translator(KernelOp kernel, SymbolTableCollection &symbols)
      : code{kernel}, symbols(symbols) {}

  FailureOr<Code> run();

private:
  /// New registers, which last to the end of the op unless a value holds them.
  Registers allocate(size_t count);
  Register allocate() { return allocate(1).front(); }
  void release(ArrayRef<Register> registers);
  void define(ValueRange defined, ArrayRef<Register> registers);
  void forget(Value value);
  Registers get(ValueRange used) const;
  Register getScalar(Value value) const { return values.at(value).front(); }

  template <typename Action>
  void emit(Action action) {
    code.instructions.push_back({action, 0, std::exchange(pendingOps, 0)});
  }
  Register emitConstant(uint64_t bits);
  Register emitCompute(const Computation &computation,
                       ArrayRef<Register> operands);
  Register emitCompute(const Twine &name, unsigned width,
                       ArrayRef<Register> operands) {
    return emitCompute(Computation::get(name.str(), width, width), operands);
  }
  void emitAssign(ArrayRef<Register> targets, ArrayRef<Register> sources);
  Registers emitCopy(ArrayRef<Register> sources);

  Slot openSlot();
  /// Emits an instruction that may leave no lane active.
  template <typename Action>
  void emitTransfer(Action action) {
    unlanded.push_back(code.instructions.size());
    emit(action);
  }
  /// Emits `body` so that, when a branch or an exit in it leaves no lane
  /// active, the rest of it is skipped.
  void emitSkippable(function_ref<void()> body);
  /// Emits a loop around `trip`. It ends once every lane is parked in the slot
  /// that `trip` is given.
  void emitLoop(Location loc, function_ref<void(Slot)> trip);

  /// What the terminator yields is assigned to `results`.
  void translate(Block &block, ArrayRef<Register> results = {});
  Registers translateFunction(FunctionOpInterface function);
  void translateTerminator(Operation *op, ArrayRef<Register> results);

  /// Each of these gives the registers of the op's results.
  Registers translate(Operation *op);
  Registers translateIf(Operation *op);
  Registers translateLoop(LoopOp op);
  Registers translateWhile(scf::WhileOp op);
  Registers translateFor(scf::ForOp op);
  Registers translateCall(CallOp op);
  Registers translateDeclaration(Operation *op);
  Registers translateAccess(Operation *op, Kind kind, Value memory, Value index,
                            ValueRange moved);
  Registers translateAtomic(Operation *op, Kind kind, Value memory, Value index,
                            Value operand);
  Registers translateCombination(Lanes lanes, Combiner combiner, Value value);
  Registers translateBitCast(vector::BitCastOp op);
  Registers translateReduction(vector::ReductionOp op);
  Registers translateLaneAccess(OpFoldResult position, Value vector,
                                Value inserted);
  Registers translateFieldAccess(Value whole, unsigned field, Value inserted);
  Registers translateElementwise(Operation *op);

  /// Where the lanes go that leave a loop, a trip or a function early.
  struct Exits {
    Slot loop = 0, trip = 0, function = 0;
    ArrayRef<Register> returned = {};
  };

  Location locate(Operation *op) const {
    return caller ? CallSiteLoc::get(op->getLoc(), caller) : op->getLoc();
  }

  Code code;
  SymbolTableCollection &symbols;
  DenseMap<Value, Registers> values;
  DenseMap<Value, uint32_t> memories;
  std::vector<uint32_t> holders;
  Registers unheld, temporaries;
  SmallVector<size_t> unlanded;
  Slot nextSlot = 0;
  Exits exits;
  LocationAttr caller;
  uint32_t pendingOps = 0;
  bool hasFailed = false;
};
} // namespace

//===----------------------------------------------------------------------===//
// Registers
//===----------------------------------------------------------------------===//

Registers Translator::allocate(size_t count) {
  Registers registers;
  while (registers.size() < count) {
    if (unheld.empty()) {
      unheld.push_back(code.numRegisters++);
      holders.push_back(0);
    }
    registers.push_back(unheld.pop_back_val());
    holders[registers.back()] = 1;
  }
  temporaries.append(registers);
  return registers;
}

void Translator::release(ArrayRef<Register> registers) {
  for (Register held : registers)
    if (--holders[held] == 0)
      unheld.push_back(held);
}

static bool isMemory(Value value) {
  return isa<BufferType, ArrayType>(value.getType());
}

void Translator::define(ValueRange defined, ArrayRef<Register> registers) {
  for (Register held : registers)
    ++holders[held];
  for (Value value : defined) {
    size_t count = isMemory(value) ? 0 : countScalars(value.getType());
    values[value] = Registers(registers.take_front(count));
    registers = registers.drop_front(count);
  }
}

void Translator::forget(Value value) {
  release(values.at(value));
  values.erase(value);
}

Registers Translator::get(ValueRange used) const {
  Registers registers;
  for (Value value : used)
    registers.append(values.at(value));
  return registers;
}

Register Translator::emitConstant(uint64_t bits) {
  Register result = allocate();
  emit(Constant{result, bits});
  return result;
}

Register Translator::emitCompute(const Computation &computation,
                                 ArrayRef<Register> operands) {
  Compute compute{computation, allocate(), {}};
  llvm::copy(operands, compute.operands.begin());
  emit(compute);
  return compute.result;
}

Registers Translator::emitCopy(ArrayRef<Register> sources) {
  Registers copies = allocate(sources.size());
  for (auto [copy, source] : llvm::zip_equal(copies, sources))
    emit(Assign{copy, source});
  return copies;
}

void Translator::emitAssign(ArrayRef<Register> targets,
                            ArrayRef<Register> sources) {
  // A loop may yield its own arguments in another order.
  llvm::SmallDenseSet<Register> written(targets.begin(), targets.end());
  Registers safe(sources);
  for (Register &source : safe)
    if (written.contains(source))
      source = emitCopy(source).front();
  for (auto [target, source] : llvm::zip_equal(targets, safe))
    emit(Assign{target, source});
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

Slot Translator::openSlot() {
  code.numSlots = std::max(code.numSlots, nextSlot + 1);
  return nextSlot++;
}

void Translator::emitSkippable(function_ref<void()> body) {
  size_t outer = unlanded.size();
  body();
  while (unlanded.size() > outer)
    code.instructions[unlanded.pop_back_val()].whenIdle =
        code.instructions.size();
}

void Translator::emitLoop(Location loc, function_ref<void(Slot)> trip) {
  Slot exit = openSlot();
  uint32_t start = code.instructions.size();
  emitSkippable([&] {
    trip(exit);
    emit(Repeat{loc, start, exit});
  });
  emitTransfer(Resume{exit});
}

/// The last op of its block that needs `value`.
static Operation *findLastUser(OpResult value) {
  Operation *last = value.getOwner();
  for (Operation *user : value.getUsers()) {
    user = last->getBlock()->findAncestorOpInBlock(*user);
    last = last->isBeforeInBlock(user) ? user : last;
  }
  return last;
}

void Translator::translate(Block &block, ArrayRef<Register> results) {
  DenseMap<Operation *, SmallVector<Value, 2>> lastNeeded;
  for (Operation &op : block) {
    size_t outerTemporaries = temporaries.size();
    Slot outerSlots = nextSlot;
    ++pendingOps;
    if (op.hasTrait<OpTrait::IsTerminator>())
      translateTerminator(&op, results);
    else
      define(op.getResults(), translate(&op));
    nextSlot = outerSlots;
    release(ArrayRef(temporaries).drop_front(outerTemporaries));
    temporaries.truncate(outerTemporaries);
    for (OpResult result : op.getResults())
      lastNeeded[findLastUser(result)].push_back(result);
    for (Value value : lastNeeded.lookup(&op))
      forget(value);
  }
  for (Value argument : block.getArguments())
    forget(argument);
}

void Translator::translateTerminator(Operation *op,
                                     ArrayRef<Register> results) {
  TypeSwitch<Operation *>(op)
      .Case([&](BreakOp) { emitTransfer(Park{exits.loop}); })
      .Case([&](ContinueOp) { emitTransfer(Park{exits.trip}); })
      .Case([&](ReturnOp) {
        emitAssign(exits.returned, get(op->getOperands()));
        emitTransfer(Park{exits.function});
      })
      .Case([&](scf::ConditionOp test) {
        emitAssign(results, get(test.getArgs()));
        emitTransfer(Split{getScalar(test.getCondition()), exits.loop});
      })
      .Default([&](auto) { emitAssign(results, get(op->getOperands())); });
}

/// For `vyre.if` and `scf.if`.
Registers Translator::translateIf(Operation *op) {
  Registers results = allocate(countScalars(op->getResultTypes()));
  Slot waiting = openSlot();
  emitSkippable([&] {
    emitTransfer(Split{getScalar(op->getOperand(0)), waiting});
    translate(op->getRegion(0).front(), results);
  });
  if (!op->getRegion(1).empty()) {
    Slot otherwise = std::exchange(waiting, openSlot());
    emitSkippable([&] { emitTransfer(Park{waiting}); });
    emitSkippable([&] {
      emitTransfer(Resume{otherwise});
      translate(op->getRegion(1).front(), results);
    });
  }
  emitTransfer(Resume{waiting});
  return results;
}

Registers Translator::translateLoop(LoopOp op) {
  llvm::SaveAndRestore outer(exits);
  emitLoop(locate(op), [&](Slot exit) {
    exits.loop = exit;
    exits.trip = openSlot();
    emitSkippable([&] { translate(op.getBody().front()); });
    emitTransfer(Resume{exits.trip});
  });
  return {};
}

Registers Translator::translateWhile(scf::WhileOp op) {
  llvm::SaveAndRestore outer(exits);
  Registers carried = emitCopy(get(op.getInits()));
  Registers results = allocate(countScalars(op.getResultTypes()));
  emitLoop(locate(op), [&](Slot exit) {
    exits.loop = exit;
    define(op.getBeforeArguments(), carried);
    translate(*op.getBeforeBody(), results);
    define(op.getAfterArguments(), results);
    translate(*op.getAfterBody(), carried);
  });
  return results;
}

Registers Translator::translateFor(scf::ForOp op) {
  unsigned width = getWidth(op.getStep().getType());
  auto compute = [&](StringRef name, ArrayRef<Register> operands) {
    return emitCompute(name, width, operands);
  };
  StringRef less = op.getUnsignedCmp() ? "arith.cmpi ult" : "arith.cmpi slt";
  Register counter = emitCopy(get(op.getLowerBound())).front();
  Register end = getScalar(op.getUpperBound()), step = getScalar(op.getStep());
  Register advances = compute(less, {emitConstant(0), step});
  Registers carried = emitCopy(get(op.getInitArgs()));
  emitLoop(locate(op), [&](Slot exit) {
    emitTransfer(Split{advances, exit});
    emitTransfer(Split{compute(less, {counter, end}), exit});
    define(op.getInductionVar(), counter);
    define(op.getRegionIterArgs(), carried);
    translate(*op.getBody(), carried);
    Register left = compute("arith.subi", {end, counter});
    Register stride = compute("arith.minui", {left, step});
    emit(Assign{counter, compute("arith.addi", {counter, stride})});
  });
  return carried;
}

Registers Translator::translateFunction(FunctionOpInterface function) {
  Registers results = allocate(countScalars(function.getResultTypes()));
  llvm::SaveAndRestore outer(
      exits, Exits{.function = openSlot(), .returned = results});
  emitSkippable([&] { translate(function.front()); });
  emit(Resume{exits.function});
  return results;
}

Registers Translator::translateCall(CallOp op) {
  auto callee = symbols.lookupNearestSymbolFrom<FuncOp>(op, op.getCalleeAttr());
  define(callee.getArguments(), get(op.getArguments()));
  for (auto [parameter, argument] :
       llvm::zip_equal(callee.getArguments(), op.getArguments()))
    if (isMemory(argument))
      memories[parameter] = memories.lookup(argument);
  llvm::SaveAndRestore outer(caller, LocationAttr(locate(op)));
  return translateFunction(callee);
}

//===----------------------------------------------------------------------===//
// Memory and subgroups
//===----------------------------------------------------------------------===//

Registers Translator::translateDeclaration(Operation *op) {
  Value array = op->getResult(0);
  if (isa<TableOp>(op) && memories.contains(array))
    return {};
  uint32_t memory = memories[array] = code.memories.size();
  code.memories.push_back(array);
  if (cast<ArrayType>(array.getType()).getSpace() == Space::Private)
    emit(Declare{memory});
  return {};
}

/// `moved` are the values that the op reads from memory or, if it has no
/// results, writes there.
Registers Translator::translateAccess(Operation *op, Kind kind, Value memory,
                                      Value index, ValueRange moved) {
  MemoryAccess access{locate(op), kind, memories.at(memory), getScalar(index)};
  Registers results = allocate(countScalars(op->getResultTypes()));
  Registers scalars = results.empty() ? get(moved) : results;
  uint32_t size = 0;
  for (Type type : moved.getTypes()) {
    Layout layout = getLayout(type);
    for (Leaf leaf : layout.leaves)
      access.pieces.push_back(
          {scalars[access.pieces.size()], size + leaf.offset,
           uint8_t(getLayout(leaf.type).size), leaf.type.isInteger(1)});
    size += layout.size;
  }
  access.numElements = size / getElementSize(memory.getType());
  code.hasStaleLoads |= kind == Kind::LoadStale;
  emit(Touch{uint32_t(code.accesses.size())});
  code.accesses.push_back(std::move(access));
  return results;
}

/// The op of `arith` that a combiner, an atomic update or a reduction names.
static Computation getCombiner(StringRef name, Type type) {
  std::string op = "arith." + name.str();
  if (name == "minf" || name == "maxf")
    op.insert(op.size() - 1, "num");
  else if (!name.ends_with("f") && !name.ends_with("i"))
    op += type.isFloat() ? "f" : "i";
  return Computation::get(op, type, type);
}

Registers Translator::translateAtomic(Operation *op, Kind kind, Value memory,
                                      Value index, Value operand) {
  Registers results =
      translateAccess(op, kind, memory, index,
                      op->getNumResults() ? op->getResult(0) : operand);
  MemoryAccess &access = code.accesses.back();
  access.operand = getScalar(operand);
  if (auto exchange = dyn_cast<CompareExchangeOp>(op))
    access.expected = getScalar(exchange.getExpected());
  if (auto update = dyn_cast<AtomicOp>(op);
      update && update.getKind() != AtomicKind::Exchange)
    access.update =
        getCombiner(stringifyEnum(update.getKind()), operand.getType());
  return results;
}

static uint64_t getIdentity(Combiner combiner, Type type) {
  unsigned width = getWidth(type);
  switch (combiner) {
  case Combiner::Mul:
    return getBits(Builder(type.getContext()).getOneAttr(type)).front();
  case Combiner::And:
  case Combiner::MinU:
    return llvm::maxUIntN(width);
  case Combiner::MinS:
    return llvm::maxIntN(width);
  case Combiner::MaxS:
    return uint64_t(1) << (width - 1);
  case Combiner::MinF:
  case Combiner::MaxF:
    return getBits(FloatAttr::get(type, combiner == Combiner::MinF ? INFINITY
                                                                   : -INFINITY))
        .front();
  default:
    return 0;
  }
}

Registers Translator::translateCombination(Lanes lanes, Combiner combiner,
                                           Value value) {
  // Narrow floats are combined in f32.
  Type type = value.getType(), wide = type;
  Register term = getScalar(value), total = allocate();
  if (type.isFloat() && getWidth(type) < 32) {
    wide = Float32Type::get(type.getContext());
    term = emitCompute(Computation::get("arith.extf", type, wide), term);
  }
  emit(Combine{getCombiner(stringifyEnum(combiner), wide),
               getIdentity(combiner, wide), lanes, total, term});
  if (wide != type)
    total = emitCompute(Computation::get("arith.truncf", wide, type), total);
  return {total};
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Registers Translator::translateBitCast(vector::BitCastOp op) {
  unsigned from = getWidth(op.getSource().getType()),
           to = getWidth(op.getType());
  Registers sources = get(op.getSource()), results;
  for (unsigned first = 0; first < from * sources.size(); first += to) {
    Register result = emitConstant(0);
    for (unsigned bit = first; bit < first + to; bit += from) {
      Register part = emitCompute(
          "vyre.shru", 64, {sources[bit / from], emitConstant(bit % from)});
      part = emitCompute("vyre.shl", 64, {part, emitConstant(bit - first)});
      result = emitCompute("arith.ori", to, {result, part});
    }
    results.push_back(result);
  }
  return results;
}

Registers Translator::translateReduction(vector::ReductionOp op) {
  Computation combiner = getCombiner(stringifyEnum(op.getKind()), op.getType());
  Registers terms = op.getAcc() ? get(op.getAcc()) : Registers();
  terms.append(get(op.getVector()));
  Register total = terms.front();
  for (Register term : llvm::drop_begin(terms))
    total = emitCompute(combiner, {total, term});
  return {total};
}

/// Reads a lane of a vector or, given a value to insert, replaces it.
Registers Translator::translateLaneAccess(OpFoldResult position, Value vector,
                                          Value inserted) {
  if (!position)
    return get(inserted ? inserted : vector);
  auto known = dyn_cast<Attribute>(position);
  Register index = known ? emitConstant(getBits(known).front())
                         : getScalar(cast<Value>(position));
  Registers lanes = get(vector);
  Register found = emitConstant(0);
  for (auto [number, lane] : llvm::enumerate(lanes)) {
    Register isChosen =
        emitCompute("arith.cmpi eq", 32, {index, emitConstant(number)});
    if (inserted)
      lane = emitCompute("arith.select", 64,
                         {isChosen, getScalar(inserted), lane});
    else
      found = emitCompute("arith.select", 64, {isChosen, lane, found});
  }
  return inserted ? lanes : Registers{found};
}

/// The same for a field of a struct.
Registers Translator::translateFieldAccess(Value whole, unsigned field,
                                           Value inserted) {
  ArrayRef<Type> fields = cast<StructType>(whole.getType()).getTypes();
  size_t first = countScalars(fields.take_front(field));
  Registers scalars = get(whole);
  if (!inserted)
    return Registers(
        ArrayRef(scalars).slice(first, countScalars(fields[field])));
  llvm::copy(get(inserted), scalars.begin() + first);
  return scalars;
}

Registers Translator::translateElementwise(Operation *op) {
  Registers results;
  for (OpResult result : op->getResults()) {
    Computation computation = Computation::get(result);
    if (!computation.function) {
      if (!std::exchange(hasFailed, true))
        op->emitOpError("cannot be interpreted");
      return allocate(countScalars(op->getResultTypes()));
    }
    for (size_t leaf : llvm::seq(countScalars(result.getType()))) {
      Registers operands;
      for (Value operand : op->getOperands()) {
        ArrayRef<Register> scalars = values.at(operand);
        operands.push_back(scalars[scalars.size() == 1 ? 0 : leaf]);
      }
      results.push_back(emitCompute(computation, operands));
    }
  }
  return results;
}

Registers Translator::translate(Operation *op) {
  auto giveNothing = [&](auto action) {
    emit(action);
    return Registers();
  };
  auto getPosition = [](auto access) {
    SmallVector<OpFoldResult> position = access.getMixedPosition();
    return position.empty() ? nullptr : position.front();
  };
  if (isMessage(op)) {
    code.messages.push_back(
        {locate(op), describeMessage(op), get(op->getOperands())});
    hasFailed |= !code.messages.back().description;
    return giveNothing(Report{uint32_t(code.messages.size() - 1)});
  }
  return TypeSwitch<Operation *, Registers>(op)
      .Case<IfOp, scf::IfOp>([&](auto) { return translateIf(op); })
      .Case([&](LoopOp loop) { return translateLoop(loop); })
      .Case([&](scf::WhileOp loop) { return translateWhile(loop); })
      .Case([&](scf::ForOp loop) { return translateFor(loop); })
      .Case([&](CallOp call) { return translateCall(call); })

      .Case<VarOp, GetOp>(
          [&](auto) { return emitCopy(get(op->getOperands())); })
      .Case([&](SetOp set) {
        emitAssign(get(set.getVar()), get(set.getValue()));
        return Registers();
      })
      .Case<ArrayOp, TableOp>([&](auto) { return translateDeclaration(op); })
      .Case([&](LengthOp length) {
        Register result = allocate();
        emit(Length{result, memories.at(length.getMemory())});
        return Registers{result};
      })
      .Case<LoadOp, LoadWordsOp, LoadStaleOp, AtomicLoadOp>([&](auto load) {
        Kind kind = isa<LoadStaleOp>(op)    ? Kind::LoadStale
                    : isa<AtomicLoadOp>(op) ? Kind::AtomicLoad
                                            : Kind::Load;
        return translateAccess(op, kind, load.getMemory(), load.getIndex(),
                               op->getResults());
      })
      .Case<StoreOp, StoreWordsOp>([&](auto store) {
        return translateAccess(op, Kind::Store, store.getMemory(),
                               store.getIndex(),
                               op->getOperands().drop_back(2));
      })
      .Case<AtomicOp, AtomicStoreOp>([&](auto atomic) {
        return translateAtomic(
            op, isa<AtomicOp>(op) ? Kind::Update : Kind::AtomicStore,
            atomic.getMemory(), atomic.getIndex(), atomic.getValue());
      })
      .Case([&](CompareExchangeOp atomic) {
        return translateAtomic(op, Kind::CompareExchange, atomic.getMemory(),
                               atomic.getIndex(), atomic.getDesired());
      })
      .Case([&](BarrierOp barrier) {
        return giveNothing(Barrier{locate(op),
                                   barrier.orders(MemoryKind::Workgroup),
                                   barrier.orders(MemoryKind::Storage)});
      })
      .Case([](SideEffectOp) { return Registers(); })
      .Case([&](FenceOp fence) {
        code.hasFences = true;
        return giveNothing(Fence{fence.getScope()});
      })

      .Case<GlobalIdOp, LocalIdOp, WorkgroupIdOp, WorkgroupSizeOp,
            NumWorkgroupsOp, LocalIndexOp, LaneIdOp, SubgroupIdOp,
            SubgroupSizeOp, NumSubgroupsOp>([&](auto) {
        Register result = allocate();
        emit(Query{result, op});
        return Registers{result};
      })
      .Case([&](SubgroupOp combine) {
        return translateCombination(combine.getLanes(), combine.getCombiner(),
                                    combine.getValue());
      })
      .Case<VoteAllOp, VoteAnyOp>([&](auto vote) {
        return translateCombination(
            Lanes::Reduce, isa<VoteAllOp>(op) ? Combiner::And : Combiner::Or,
            vote.getCondition());
      })
      .Case([&](ShuffleOp shuffle) {
        return llvm::map_to_vector<4>(get(shuffle.getValue()), [&](Register x) {
          Register result = allocate();
          emit(Shuffle{result, x, getScalar(shuffle.getLane())});
          return result;
        });
      })
      .Case([&](BallotOp ballot) {
        Registers words = allocate(4);
        emit(Ballot{{words[0], words[1], words[2], words[3]},
                    getScalar(ballot.getCondition())});
        return words;
      })

      .Case([&](arith::ConstantOp constant) {
        return llvm::map_to_vector<4>(
            getBits(constant.getValue()),
            [&](uint64_t bits) { return emitConstant(bits); });
      })
      .Case<AssumeUniformOp, PackOp, vector::FromElementsOp,
            vector::ToElementsOp, complex::CreateOp>(
          [&](auto) { return get(op->getOperands()); })
      .Case<complex::ReOp, complex::ImOp>([&](auto part) {
        return Registers{get(part.getComplex())[isa<complex::ImOp>(op)]};
      })
      .Case([&](ExtractOp extract) {
        return translateFieldAccess(extract.getInput(), extract.getPosition(),
                                    nullptr);
      })
      .Case([&](InsertOp insert) {
        return translateFieldAccess(insert.getInput(), insert.getPosition(),
                                    insert.getValue());
      })
      .Case([&](vector::ExtractOp extract) {
        return translateLaneAccess(getPosition(extract), extract.getSource(),
                                   nullptr);
      })
      .Case([&](vector::InsertOp insert) {
        return translateLaneAccess(getPosition(insert), insert.getDest(),
                                   insert.getValueToStore());
      })
      .Case([&](vector::BroadcastOp broadcast) {
        Registers lanes = get(broadcast.getSource());
        lanes.resize(countScalars(broadcast.getType()), Register(lanes[0]));
        return lanes;
      })
      .Case([&](vector::ShuffleOp shuffle) {
        Registers lanes = get(op->getOperands());
        return llvm::map_to_vector<4>(shuffle.getMask(),
                                      [&](int64_t at) { return lanes[at]; });
      })
      .Case([&](vector::BitCastOp cast) { return translateBitCast(cast); })
      .Case([&](vector::ReductionOp sum) { return translateReduction(sum); })
      .Default([&](auto) { return translateElementwise(op); });
}

FailureOr<Code> Translator::run() {
  for (BlockArgument parameter : code.kernel.getArguments()) {
    if (code.kernel.getArgAttr(parameter.getArgNumber(),
                               VyreDialect::lengthFromAttrName))
      return emitError(parameter.getLoc(),
                       "cannot be interpreted after vyre-resolve-lengths");
    if (isMemory(parameter)) {
      memories[parameter] = code.memories.size();
      code.memories.push_back(parameter);
    }
    define(parameter, allocate(isMemory(parameter) ? 0 : 1));
  }
  translateFunction(code.kernel);
  if (hasFailed)
    return failure();
  return std::move(code);
}

FailureOr<Code> interpreter::translate(KernelOp kernel,
                                       SymbolTableCollection &symbols) {
  return Translator(kernel, symbols).run();
}
