//===- Session.cpp - Where a thread is building ---------------------------===//

#include "Session.h"

using namespace vyre::dsl;

static thread_local Session *current = nullptr;

Session::Session(mlir::SymbolTable &symbols, mlir::Location loc)
    : builder(loc, loc.getContext()), symbols(symbols),
      outer(std::exchange(current, this)) {}

Session::~Session() { current = outer; }

Session &Session::get() {
  if (!current)
    llvm::reportFatalUsageError(
        "vyre's builder is used outside any kernel or program");
  return *current;
}

mlir::ImplicitLocOpBuilder &Session::emit() {
  mlir::ImplicitLocOpBuilder &builder = get().builder;
  mlir::Block *block = builder.getInsertionBlock();
  if (block && builder.getInsertionPoint() == block->end() &&
      block->mightHaveTerminator()) {
    emit::error("nothing can follow a Break, a Continue or a Return");
    builder.setInsertionPoint(&block->back());
  }
  return builder;
}

void Session::declare(mlir::Operation *function) {
  mlir::Block &module = symbols.getOp()->getRegion(0).front();
  mlir::Block *block = builder.getInsertionBlock();
  if (!block) {
    mlir::StringAttr name = mlir::SymbolTable::getSymbolName(function);
    if (symbols.insert(function) != name)
      emit::error(("the name '" + name.getValue() + "' is taken").str());
    return;
  }
  mlir::SymbolTable::setSymbolVisibility(
      function, mlir::SymbolTable::Visibility::Private);
  symbols.insert(
      function,
      module.findAncestorOpInBlock(*block->getParentOp())->getIterator());
}

void emit::at(Where where) {
  Session &session = Session::get();
  mlir::Location loc =
      mlir::FileLineColLoc::get(session.builder.getContext(), where.file_name(),
                                where.line(), where.column());
  session.builder.setLoc(session.caller ? mlir::Location(mlir::CallSiteLoc::get(
                                              loc, session.caller))
                                        : loc);
}

void emit::error(std::string_view message) {
  Session &session = Session::get();
  // Report only the first mistake, since it tends to cause others.
  if (!std::exchange(session.hasFailed, true))
    mlir::emitError(session.builder.getLoc(), message);
}

const void *emit::getRegion() {
  return Session::get().builder.getInsertionBlock();
}

llvm::SmallVector<mlir::Type> vyre::dsl::unwrap(std::span<const Type> types) {
  return llvm::map_to_vector(types, [](Type type) { return unwrap(type); });
}

llvm::SmallVector<mlir::Value>
vyre::dsl::unwrap(std::span<const Value> values) {
  return llvm::map_to_vector(values, [](Value value) { return unwrap(value); });
}

std::vector<Value> vyre::dsl::wrapAll(mlir::ValueRange values) {
  std::vector<Value> wrapped;
  for (mlir::Value value : values)
    wrapped.push_back(wrap(value));
  return wrapped;
}
