//===- EmitIntrinsics.cpp - Atomics, barriers and subgroups ---------------===//

#include "Emit.h"
#include "vyre/Dialect/Layout.h"

namespace vyre::wgsl {

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Value FunctionEmitter::emitArrayLength(const Place &array) {
  Value start = getAddress(array);
  Expr cells = e(LengthOp::create(e, array.root));
  return (cells.apply<mlir::arith::MaxUIOp>(start) - start) /
         countCells(array.root, array.type->getStride());
}

static AtomicKind getAtomicKind(Intrinsic intrinsic, bool isUnsigned) {
  switch (intrinsic) {
  case Intrinsic::AtomicMax:
    return isUnsigned ? AtomicKind::MaxU : AtomicKind::MaxS;
  case Intrinsic::AtomicMin:
    return isUnsigned ? AtomicKind::MinU : AtomicKind::MinS;
  case Intrinsic::AtomicAnd:
    return AtomicKind::And;
  case Intrinsic::AtomicOr:
    return AtomicKind::Or;
  case Intrinsic::AtomicXor:
    return AtomicKind::Xor;
  case Intrinsic::AtomicExchange:
    return AtomicKind::Exchange;
  default:
    return AtomicKind::Add;
  }
}

Value FunctionEmitter::emitAtomic(const Expression &call) {
  Place place = emitPlace(*call.operands[0]);
  Values x;
  for (const Expression *operand : llvm::drop_begin(call.operands))
    x.push_back(emitValue(*operand));
  Value memory = place.root, address = getAddress(place);
  switch (Intrinsic intrinsic = call.builtin->intrinsic) {
  case Intrinsic::AtomicLoad:
    return AtomicLoadOp::create(e, memory, address);
  case Intrinsic::AtomicStore:
    AtomicStoreOp::create(e, x[0], memory, address);
    return nullptr;
  case Intrinsic::AtomicCompareExchange: {
    Value old = CompareExchangeOp::create(e, memory, address, x[0], x[1]);
    return PackOp::create(e, storage.getValueType(call.type),
                          Values{old, e(old) == x[0]});
  }
  case Intrinsic::AtomicSub:
    x[0] = call.type->isFloat() ? e.emit<mlir::arith::NegFOp>(x[0]) : -e(x[0]);
    [[fallthrough]];
  default:
    return AtomicOp::create(e,
                            getAtomicKind(intrinsic, call.type->isUnsigned()),
                            memory, address, x[0]);
  }
}

static void emitBarrier(Emitter &e, MemoryKind kind) {
  BarrierOp::create(e, e.getAttr<MemoryKindAttr>(kind));
}

void FunctionEmitter::loadUniformly(const Place &place,
                                    llvm::function_ref<void()> read) {
  emitBarrier(e, MemoryKind::Workgroup);
  read();
  emitBarrier(e, MemoryKind::Workgroup);
  if (!place.index)
    return;
  // Invocations that read different places would get different values. A
  // barrier that depends on the address has vyre check that they cannot. It is
  // never reached, and is folded away after that check.
  Value never = mlir::arith::CmpIOp::create(e, Expr::Predicate::ne, place.index,
                                            place.index);
  emitIf(never, [&] { emitBarrier(e, MemoryKind::Workgroup); });
}

//===----------------------------------------------------------------------===//
// Subgroups
//===----------------------------------------------------------------------===//

static Combiner getCombiner(Primitive primitive, const Type *type) {
  auto byType = [&](Combiner real, Combiner natural, Combiner integer) {
    return type->isFloat() ? real : type->isUnsigned() ? natural : integer;
  };
  switch (primitive) {
  case Primitive::Multiply:
    return Combiner::Mul;
  case Primitive::And:
    return Combiner::And;
  case Primitive::Or:
    return Combiner::Or;
  case Primitive::Xor:
    return Combiner::Xor;
  case Primitive::Min:
    return byType(Combiner::MinF, Combiner::MinU, Combiner::MinS);
  case Primitive::Max:
    return byType(Combiner::MaxF, Combiner::MaxU, Combiner::MaxS);
  default:
    return Combiner::Add;
  }
}

Value FunctionEmitter::emitSubgroupOp(const Expression &call) {
  Values x;
  for (const Expression *operand : call.operands)
    x.push_back(emitValue(*operand));
  auto combine = [&](Lanes lanes) {
    Combiner combiner = getCombiner(call.builtin->combiner, call.type);
    Values scalars = e.disassemble(x[0]);
    for (Value &scalar : scalars)
      scalar = SubgroupOp::create(e, lanes, combiner, scalar);
    return e.assemble(x[0].getType(), scalars);
  };
  auto readFrom = [&](Value source) {
    return ShuffleOp::create(e, x[0], source);
  };
  Expr lane = e(LaneIdOp::create(e));
  auto findFirstLane = [&]() -> Value {
    return SubgroupOp::create(e, Lanes::Reduce, Combiner::MinU, lane);
  };
  switch (call.builtin->intrinsic) {
    using enum Intrinsic;
    // clang-format off
  case Reduce:           return combine(Lanes::Reduce);
  case InclusiveScan:    return combine(Lanes::InclusiveScan);
  case ExclusiveScan:    return combine(Lanes::ExclusiveScan);
  case All:              return VoteAllOp::create(e, x[0]);
  case Any:              return VoteAnyOp::create(e, x[0]);
  case Ballot:           return BallotOp::create(e, x.empty() ? e.i1(true) : e(x[0]));
  case Elect:            return lane == findFirstLane();
  case BroadcastFirst:   return readFrom(findFirstLane());
  case Shuffle:          return readFrom(x[1]);
  case ShuffleUp:        return readFrom(lane - x[1]);
  case ShuffleDown:      return readFrom(lane + x[1]);
  case ShuffleXor:       return readFrom(lane ^ x[1]);
  case QuadBroadcast:    return readFrom((lane & ~3) | (e(x[1]) & 3));
  case QuadSwapX:        return readFrom(lane ^ 1);
  case QuadSwapY:        return readFrom(lane ^ 2);
  case QuadSwapDiagonal: return readFrom(lane ^ 3);
  // clang-format on
  default:
    llvm_unreachable("not a function of subgroups");
  }
}

Value FunctionEmitter::emitIntrinsic(const Expression &call) {
  switch (Intrinsic intrinsic = call.builtin->intrinsic) {
  case Intrinsic::ArrayLength:
    return emitArrayLength(emitPlace(*call.operands[0]));
  case Intrinsic::Barrier:
    BarrierOp::create(e, MemoryKindAttr());
    return nullptr;
  case Intrinsic::StorageBarrier:
    emitBarrier(e, MemoryKind::Storage);
    return nullptr;
  case Intrinsic::WorkgroupBarrier:
    emitBarrier(e, MemoryKind::Workgroup);
    return nullptr;
  case Intrinsic::UniformLoad: {
    Place place = emitPlace(*call.operands[0]);
    Value value;
    loadUniformly(place, [&] { value = load(place); });
    return AssumeUniformOp::create(e, value);
  }
  default:
    return intrinsic < Intrinsic::Barrier ? emitAtomic(call)
                                          : emitSubgroupOp(call);
  }
}

} // namespace vyre::wgsl
