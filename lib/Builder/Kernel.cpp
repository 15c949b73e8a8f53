//===- Kernel.cpp - Control flow, ids and subgroups -----------------------===//

#include "vyre/Builder/Kernel.h"
#include "Session.h"
#include "vyre/Dialect/VyreOps.h"

namespace vyre::dsl {

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

void *emit::ifThen(Value condition, const Body &then) {
  auto op = IfOp::create(Session::emit(), unwrap(condition));
  Session::get().fill<YieldOp>(op.getThenRegion().emplaceBlock(), then);
  return op.getOperation();
}

void emit::addElse(void *branch, const Body &otherwise) {
  auto op = cast<IfOp>(static_cast<mlir::Operation *>(branch));
  Session::get().fill<YieldOp>(op.getElseRegion().emplaceBlock(), otherwise);
}

void emit::loop(const Body &body) {
  auto op = LoopOp::create(Session::emit());
  Session::get().fill<YieldOp>(op.getBody().emplaceBlock(), body);
}

void emit::exit(Exit kind) {
  if (kind == Exit::Break)
    BreakOp::create(Session::emit());
  else if (kind == Exit::Continue)
    ContinueOp::create(Session::emit());
  else
    ReturnOp::create(Session::emit());
}

Branch If(Located<Bool> condition, const emit::Body &body) {
  return Branch(emit::ifThen(condition.toValue(), body));
}

void Loop(const emit::Body &body, Where where) {
  emit::at(where);
  emit::loop(body);
}

static void breakUnless(const Bool &condition) {
  emit::ifThen((!condition).toValue(), [] { emit::exit(emit::Exit::Break); });
}

void While(const std::function<Bool()> &condition, const emit::Body &body,
           Where where) {
  emit::at(where);
  emit::loop([&] {
    breakUnless(condition());
    body();
  });
}

/// The counter advances before the body runs, so that a Continue cannot skip
/// that.
static void count(const U32 &begin, const U32 &end,
                  llvm::function_ref<U32(U32)> advance,
                  const std::function<void(U32)> &body) {
  Var<U32> next = begin;
  emit::loop([&] {
    U32 counter = next;
    breakUnless(counter < end);
    next = advance(counter);
    body(counter);
  });
}

void For(Index begin, U32 end, U32 step, const std::function<void(U32)> &body) {
  count(begin.value, end, [&](U32 i) { return i + min(step, end - i); }, body);
}

void For(Index begin, U32 end, const std::function<void(U32)> &body) {
  count(begin.value, end, [](U32 i) { return i + 1; }, body);
}

static void leave(emit::Exit kind, Where where) {
  emit::at(where);
  emit::exit(kind);
}

void Break(Where where) { leave(emit::Exit::Break, where); }
void Continue(Where where) { leave(emit::Exit::Continue, where); }
void Return(Where where) { leave(emit::Exit::Return, where); }

//===----------------------------------------------------------------------===//
// Invocations
//===----------------------------------------------------------------------===//

Value emit::id(Id which, Dimension dimension) {
  mlir::ImplicitLocOpBuilder &builder = Session::emit();
  auto along = vyre::Dimension(dimension);
  switch (which) {
  case Id::Global:
    return wrap(GlobalIdOp::create(builder, along));
  case Id::Local:
    return wrap(LocalIdOp::create(builder, along));
  case Id::Workgroup:
    return wrap(WorkgroupIdOp::create(builder, along));
  case Id::NumWorkgroups:
    return wrap(NumWorkgroupsOp::create(builder, along));
  case Id::LocalIndex:
    return wrap(LocalIndexOp::create(builder));
  case Id::Lane:
    return wrap(LaneIdOp::create(builder));
  case Id::Subgroup:
    return wrap(SubgroupIdOp::create(builder));
  case Id::SubgroupSize:
    return wrap(SubgroupSizeOp::create(builder));
  case Id::NumSubgroups:
    return wrap(NumSubgroupsOp::create(builder));
  }
  llvm_unreachable("unknown id");
}

void emit::barrier(Ordered memory) {
  mlir::ImplicitLocOpBuilder &builder = Session::emit();
  BarrierOp::create(builder,
                    memory == Ordered::Both
                        ? nullptr
                        : builder.getAttr<MemoryKindAttr>(MemoryKind(memory)));
}

Value emit::assumeUniform(Value value) {
  return wrap(AssumeUniformOp::create(Session::emit(), unwrap(value)));
}

void emit::fence(Scope scope) {
  FenceOp::create(Session::emit(), vyre::Scope(scope));
}

Value emit::subgroup(Lanes lanes, Combiner combiner, Value value) {
  return wrap(SubgroupOp::create(Session::emit(), vyre::Lanes(lanes),
                                 vyre::Combiner(combiner), unwrap(value)));
}

Value emit::shuffle(Value value, Value lane) {
  return wrap(ShuffleOp::create(Session::emit(), unwrap(value), unwrap(lane)));
}

Value emit::ballot(Value condition) {
  return wrap(BallotOp::create(Session::emit(), unwrap(condition)));
}

Value emit::vote(bool wantsAll, Value condition) {
  if (wantsAll)
    return wrap(VoteAllOp::create(Session::emit(), unwrap(condition)));
  return wrap(VoteAnyOp::create(Session::emit(), unwrap(condition)));
}

} // namespace vyre::dsl
