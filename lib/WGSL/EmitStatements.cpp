//===- EmitStatements.cpp - Variables and control flow --------------------===//

#include "Emit.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace vyre::wgsl {

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

void FunctionEmitter::emitRegion(mlir::Region &region,
                                 llvm::function_ref<void()> body) {
  mlir::OpBuilder::InsertionGuard guard(e);
  mlir::Block *block = e.createBlock(&region);
  body();
  if (!block->mightHaveTerminator())
    YieldOp::create(e);
}

void FunctionEmitter::emitIf(Value condition, llvm::function_ref<void()> then,
                             llvm::function_ref<void()> otherwise) {
  auto branch = IfOp::create(e, condition);
  emitRegion(branch.getThenRegion(), then);
  if (otherwise)
    emitRegion(branch.getElseRegion(), otherwise);
}

/// The flag that stands for a `break` or a `continue` here, or null.
Value FunctionEmitter::findFlag(Ending ending) const {
  for (const Enclosing &construct : llvm::reverse(enclosing))
    if (ending == Break || construct.isLoop)
      return construct.isLoop == (ending == Continue) ? construct.hasLeft
                                                      : nullptr;
  return nullptr;
}

/// After a statement that may set a flag, the rest of the block runs only if it
/// did not. One such guard follows another, unless that holds a declaration.
void FunctionEmitter::emitBlock(ArrayRef<Statement> block) {
  mlir::OpBuilder::InsertionGuard guard(e);
  SmallVector<mlir::Block *> guarded;
  // The block of the latest declaration, and the endings since then.
  mlir::Block *scope = e.getBlock();
  unsigned endings = 0;
  for (const Statement &statement : block) {
    module.checkNesting(e.getBlock(), statement.at);
    if (module.isTooLarge())
      break;
    moveTo(statement.at);
    std::visit([&](const auto &form) { emitStatement(form); }, statement.form);
    if (std::holds_alternative<Declaration>(statement.form)) {
      scope = e.getBlock();
      endings = 0;
    }
    if (&statement == &block.back() ||
        !(statement.endings & (Break | Continue)))
      continue;
    endings |= statement.endings;
    moveTo(statement.at);
    e.setInsertionPointToEnd(scope);
    for (Ending ending : {Break, Continue}) {
      if (Value flag = endings & ending ? findFlag(ending) : nullptr) {
        auto branch = IfOp::create(e, Value(~e(GetOp::create(e, flag))));
        guarded.push_back(e.createBlock(&branch.getThenRegion()));
      }
    }
  }
  for (mlir::Block *rest : guarded) {
    e.setInsertionPointToEnd(rest);
    if (!rest->mightHaveTerminator())
      YieldOp::create(e);
  }
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

void FunctionEmitter::emitStatement(const Declaration &declaration) {
  const Variable &variable = *declaration.variable;
  const Expression *initializer = variable.initializer;
  const Type *type = variable.type;
  if (!variable.isVar()) {
    if (type->isView() || isBulky(type)) {
      Place place = emitPlace(*initializer);
      places[&variable] = std::move(place);
    } else {
      Value value = emitValue(*initializer);
      name(values[&variable] = value, variable);
    }
    return;
  }

  // Only memory can be indexed well, or be passed to a helper.
  const Type *stored = type->element;
  Place place{stored, nullptr};
  if (type->space == AddressSpace::Function && !stored->hasArray &&
      !isBulky(stored) && !variable.isPassedByPointer) {
    Value first = initializer ? emitValue(*initializer)
                              : e.zero(storage.getValueType(stored));
    moveTo(variable.at);
    place.root = VarOp::create(e, first);
  } else {
    bool isZero =
        !initializer || (initializer->value && initializer->value->isZero);
    moveTo(variable.at);
    place = allocate(stored, type->space, /*isUninit=*/!isZero);
    if (!isZero)
      initialize(place, *initializer);
  }
  name(place.root, variable);
  places[&variable] = std::move(place);
}

void FunctionEmitter::emitStatement(const Assignment &assignment) {
  const Expression &value = *assignment.value;
  if (!assignment.target) {
    if (value.type->isView() || isBulky(value.type))
      emitPlace(value);
    else
      emitValue(value);
    return;
  }
  mlir::Location loc = e.getLoc();
  Place target = emitPlace(*assignment.target);
  e.setLoc(loc);
  if (!assignment.update)
    return emitInto(target, value);
  Term old = toTerm(target.type, load(target));
  Term operand = toTerm(value.type, emitValue(value));
  store(target, toValue(assignment.update({old, operand}, target.type)));
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

void FunctionEmitter::emitBranches(ArrayRef<If::Branch> branches,
                                   llvm::function_ref<void()> otherwise) {
  const auto &[condition, body] = branches.front();
  auto emitRest = [&] { emitBranches(branches.drop_front(), otherwise); };
  moveTo(condition->at);
  emitIf(
      emitValue(*condition), [&] { emitBlock(body); },
      branches.size() > 1 ? emitRest : otherwise);
}

/// Each `else if` nests in the one before, so a long chain is cut into parts
/// that follow one another.
void FunctionEmitter::emitStatement(const If &chain) {
  constexpr size_t longest = 8;
  ArrayRef<If::Branch> rest = chain.branches;
  auto emitElse = [&] { emitBlock(chain.otherwise); };
  llvm::function_ref<void()> otherwise;
  if (!chain.otherwise.empty())
    otherwise = emitElse;
  if (rest.size() <= longest)
    return emitBranches(rest, otherwise);
  Value isOpen = VarOp::create(e, Value(e.i1(true)));
  auto reopen = [&] { SetOp::create(e, isOpen, e.i1(true)); };
  while (!rest.empty()) {
    ArrayRef<If::Branch> part = rest.take_front(longest);
    rest = rest.drop_front(part.size());
    emitIf(GetOp::create(e, isOpen), [&] {
      SetOp::create(e, isOpen, e.i1(false));
      emitBranches(part, rest.empty() ? otherwise : reopen);
    });
  }
}

/// The cases follow one another, so that many of them nest no deeper than one.
void FunctionEmitter::emitStatement(const Switch &choice) {
  Expr selector = e(emitValue(*choice.selector));
  Values matches;
  Expr isListed = e.i1(false);
  for (const Switch::Case &clause : choice.cases) {
    Expr match = e.i1(false);
    for (const Constant *value : clause.values)
      match = match | (selector == value->integer);
    matches.push_back(match);
    if (!clause.isDefault)
      isListed = isListed | match;
  }
  mlir::Location loc = e.getLoc();
  for (auto [clause, match] : llvm::zip_equal(choice.cases, matches)) {
    ArrayRef<Statement> body = clause.body;
    if (!body.empty() && body.back().endings == Break &&
        std::holds_alternative<Exit>(body.back().form))
      body = body.drop_back();
    e.setLoc(loc);
    emitIf(clause.isDefault ? Value(~isListed) : match, [&] {
      bool mayBreak = getEndings(body) & Break;
      enclosing.push_back(
          {false, mayBreak ? VarOp::create(e, Value(e.i1(false))) : Value()});
      emitBlock(body);
      enclosing.pop_back();
    });
  }
}

void FunctionEmitter::emitTrip(const Loop &loop) {
  bool mayContinue = getEndings(loop.body) & Continue;
  enclosing.push_back(
      {true, mayContinue ? VarOp::create(e, Value(e.i1(false))) : Value()});
  emitBlock(loop.body);
  enclosing.pop_back();
  // A body that leaves the loop has no continuing block after it.
  emitBlock(loop.continuing);
}

void FunctionEmitter::emitStatement(const Loop &loop) {
  // A loop that only its condition can end keeps the shape that drivers know.
  if (loop.condition && !(getEndings(loop.body) & (Break | Return))) {
    auto plain =
        mlir::scf::WhileOp::create(e, mlir::TypeRange(), mlir::ValueRange());
    mlir::OpBuilder::InsertionGuard guard(e);
    e.createBlock(&plain.getBefore());
    mlir::scf::ConditionOp::create(e, emitValue(*loop.condition),
                                   mlir::ValueRange());
    e.createBlock(&plain.getAfter());
    emitTrip(loop);
    mlir::scf::YieldOp::create(e);
    return;
  }
  emitRegion(LoopOp::create(e).getBody(), [&] {
    auto emitBreak = [&] { BreakOp::create(e); };
    if (loop.condition)
      emitIf(~e(emitValue(*loop.condition)), emitBreak);
    emitTrip(loop);
    if (loop.breakIf) {
      moveTo(loop.breakIf->at);
      emitIf(emitValue(*loop.breakIf), emitBreak);
    }
  });
}

void FunctionEmitter::emitStatement(const Exit &exit) {
  if (exit.ending != Return) {
    if (Value flag = findFlag(exit.ending))
      SetOp::create(e, flag, e.i1(true));
    else
      BreakOp::create(e);
    return;
  }
  Values results;
  if (resultPlace)
    initialize(*resultPlace, *exit.value);
  else if (exit.value)
    results.push_back(emitValue(*exit.value));
  ReturnOp::create(e, results);
}

} // namespace vyre::wgsl
