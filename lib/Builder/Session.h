//===- Session.h - Where a thread is building -------------------*- C++ -*-===//

#ifndef VYRE_LIB_BUILDER_SESSION_H
#define VYRE_LIB_BUILDER_SESSION_H

#include "vyre/Builder/Values.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringMap.h"

namespace vyre::dsl {

class AnyArray;

/// The arguments of the kernel that Program::launch is building.
struct Launch {
  /// Adds a parameter unless `outer` has one of this type.
  mlir::Value getParameter(mlir::Value outer, mlir::Type type);

  mlir::Operation *kernel;
  llvm::MapVector<std::pair<mlir::Value, mlir::Type>, mlir::Value> parameters;
  std::vector<AnyArray *> written;
};

/// While one lives, the builder's functions on this thread emit through it.
class Session {
public:
  /// New kernels and helpers go into the module of `symbols`.
  Session(mlir::SymbolTable &symbols, mlir::Location loc);
  Session(const Session &) = delete;
  ~Session();

  static Session &get();

  /// The builder for the next op. It is an error if a Break, a Continue or a
  /// Return has already ended the block.
  static mlir::ImplicitLocOpBuilder &emit();

  /// Fills a new block of `region`, and ends it with a `Terminator` unless
  /// `body` ends it with an exit.
  template <typename Terminator>
  void fill(mlir::Block &block, llvm::function_ref<void()> body) {
    mlir::OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToEnd(&block);
    body();
    if (!block.mightHaveTerminator())
      Terminator::create(builder);
  }

  /// Adds a function to the module before the one being built, renaming it if
  /// its name is taken. Inside a program it is private.
  void declare(mlir::Operation *function);

  void erase(mlir::Operation *function) { symbols.erase(function); }

  mlir::ImplicitLocOpBuilder builder;
  /// If set, each op's location is a call site with this as its caller.
  mlir::LocationAttr caller;
  Launch *launch = nullptr;
  /// The kernels of earlier launches, by the name that they asked for.
  llvm::StringMap<llvm::SmallVector<mlir::Operation *>> launched;
  FastMath::Flags fastMath;
  /// Set inside a map's region, which uses the program's values directly, and
  /// not through a kernel's parameters.
  bool isInMap = false;
  bool hasFailed = false;

private:
  mlir::SymbolTable &symbols;
  Session *outer;
};

inline mlir::Type unwrap(Type type) {
  return mlir::Type::getFromOpaquePointer(type.impl);
}
inline Type wrap(mlir::Type type) { return {type.getAsOpaquePointer()}; }
inline mlir::Value unwrap(Value value) {
  return mlir::Value::getFromOpaquePointer(value.impl);
}
inline Value wrap(mlir::Value value) { return {value.getAsOpaquePointer()}; }

llvm::SmallVector<mlir::Type> unwrap(std::span<const Type> types);
llvm::SmallVector<mlir::Value> unwrap(std::span<const Value> values);
std::vector<Value> wrapAll(mlir::ValueRange values);

} // namespace vyre::dsl

#endif // VYRE_LIB_BUILDER_SESSION_H
