//===- Emit.h - From a resolved shader to vyre's ops ------------*- C++ -*-===//

#ifndef VYRE_LIB_WGSL_EMIT_H
#define VYRE_LIB_WGSL_EMIT_H

#include "Storage.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/WGSL/Options.h"

namespace vyre::wgsl {

using mlir::Value;
using Values = Emitter::Values;

/// What the emitters of one module's functions share.
class ModuleEmitter : public mlir::OpBuilder::Listener {
public:
  ModuleEmitter(Shader &shader, mlir::ModuleOp module, mlir::StringAttr file,
                const ShaderOptions &options)
      : shader(shader), storage(shader, *module.getContext()), options(options),
        module(module), symbols(module), file(file) {}

  mlir::LogicalResult emit();

  mlir::Location locate(Position at) const {
    return mlir::FileLineColLoc::get(file, at.line, at.column);
  }

  /// A function is emitted once for each list of types of memory that its
  /// pointers and globals are in.
  FuncOp getHelper(const Function &function, mlir::TypeRange parameters);

  /// A constant's cells, or null once the room for tables is used up.
  mlir::DenseElementsAttr getTable(const Constant *value);

  /// Once it is, nothing more need be emitted, since the import will fail.
  bool isTooLarge() const;
  /// The module is too large if a statement's `block` is nested too deep.
  void checkNesting(mlir::Block *block, Position statement);

  Shader &shader;
  Storage storage;
  const ShaderOptions &options;

private:
  /// A call has an operand for each global, so those count too.
  void notifyOperationInserted(mlir::Operation *op,
                               mlir::OpBuilder::InsertPoint) override {
    numOps += 1 + op->getNumOperands() / 8;
  }
  KernelOp declareKernel(const Function &entry,
                         ArrayRef<const Variable *> buffers);

  mlir::ModuleOp module;
  mlir::SymbolTable symbols;
  mlir::StringAttr file;
  llvm::DenseMap<std::pair<const Function *, mlir::Type>, FuncOp> helpers;
  std::deque<std::pair<const Function *, FuncOp>> pending;
  llvm::DenseMap<const Constant *, mlir::DenseElementsAttr> tables;
  uint64_t tableBytes = 0, numOps = 0;
  std::optional<Position> tooDeep;
};

/// Where a reference or a pointer leads, or where a bulky value is.
struct Place {
  /// A part of a value. Its position is an `i32`.
  struct Step {
    const Type *whole;
    Value position;
  };

  const Type *type;
  /// A `vyre.var`, a buffer or an array.
  Value root;

  /// In memory, the first cell is `index`, if there is one, plus `offset`.
  Value index = nullptr;
  uint32_t offset = 0;
  /// A power of two that divides `index`.
  uint32_t alignment = 1u << 31;
  /// An `i1` that says that some index was out of its array's bounds, or null.
  Value isOutside = nullptr;
  /// The memory ends where this does, so its own bounds check serves.
  bool endsMemory = false;

  /// The way on from the value of the variable, or of a cell that is a vector.
  SmallVector<Step, 2> path = {};
};

/// Emits the body of one kernel or helper.
class FunctionEmitter : public Algebra {
public:
  FunctionEmitter(ModuleEmitter &module, const Function &function,
                  mlir::FunctionOpInterface op);

  void emitKernel(ArrayRef<const Variable *> buffers);
  void emitHelper();

  // EmitPrimitives.cpp
  Term compute(Primitive primitive, const Type *result,
               Terms operands) override;
  Term getPart(Term whole, unsigned position) override;
  Term compose(const Type *type, Terms parts) override;
  Term getInteger(const Type *scalar, uint64_t bits) override;
  Term getFloat(const Type *scalar, double number) override;

private:
  /// A loop or a switch. SPIR-V has no jump to a loop's continuing block or out
  /// of a selection, so `continue`, and `break` in a switch, set a flag.
  struct Enclosing {
    bool isLoop;
    Value hasLeft;
  };

  // EmitFunctions.cpp
  Value emitBuiltinValue(StringRef builtin);
  void emitBody();
  Values emitCall(const Expression &call, const Place *result);

  // EmitStatements.cpp
  void emitBlock(ArrayRef<Statement> block);
  void emitRegion(mlir::Region &region, llvm::function_ref<void()> body);
  void emitIf(Value condition, llvm::function_ref<void()> then,
              llvm::function_ref<void()> otherwise = nullptr);
  Value findFlag(Ending ending) const;
  void emitStatement(const Block &block) { emitBlock(block); }
  void emitStatement(const Declaration &declaration);
  void emitStatement(const Assignment &assignment);
  void emitStatement(const If &chain);
  void emitBranches(ArrayRef<If::Branch> branches,
                    llvm::function_ref<void()> otherwise);
  void emitStatement(const Switch &choice);
  void emitStatement(const Loop &loop);
  void emitTrip(const Loop &loop);
  void emitStatement(const Exit &exit);

  // EmitExpressions.cpp
  Value emitValue(const Expression &expression);
  Place emitPlace(const Expression &expression);
  Place emitBulky(const Expression &expression);
  void emitInto(const Place &target, const Expression &value);
  void initialize(const Place &target, const Expression &value);
  Value emitLogical(const Expression &expression);
  Value emitPosition(const Expression &part);
  Value emitConstant(const Constant *value);
  Value extract(Value whole, const Place::Step &step);
  Value insert(Value whole, ArrayRef<Place::Step> path, Value part);

  // EmitMemory.cpp
  Place allocate(const Type *type, AddressSpace space, bool isUninit);
  Place getConstantPlace(const Constant *value);
  Place getPartPlace(Place whole, Value position);
  Value getAddress(const Place &place, uint32_t offset = 0);
  void forEachRun(const Place &place, const Type *type,
                  llvm::function_ref<void(uint32_t, uint32_t)> access);
  Value load(const Place &place);
  Value loadMemory(const Place &place, const Type *type);
  void store(const Place &place, Value value);
  void forEachPart(const Type *type, llvm::function_ref<void(Value)> body);
  void copy(const Place &target, const Place &source, bool isUniform = false);
  void storeConstant(const Place &target, const Constant *value);

  // EmitIntrinsics.cpp
  Value emitIntrinsic(const Expression &call);
  Value emitArrayLength(const Place &array);
  Value emitAtomic(const Expression &call);
  void loadUniformly(const Place &place, llvm::function_ref<void()> read);
  Value emitSubgroupOp(const Expression &call);

  // EmitPrimitives.cpp
  Value computeOnIntegers(Primitive primitive, const Type *type,
                          const Values &x);
  Value computeOnFloats(Primitive primitive, const Values &x);
  Value convertNumbers(Term value, const Type *result);

  Term toTerm(const Type *type, Value value) {
    return {this, type, value.getAsOpaquePointer()};
  }
  static Value toValue(Term term) {
    return Value::getFromOpaquePointer(term.handle);
  }
  void moveTo(Position at) { e.setLoc(module.locate(at)); }
  /// Gives the op that makes `value` the variable's name.
  void name(Value value, const Variable &variable);

  ModuleEmitter &module;
  Storage &storage;
  const Function &function;
  mlir::FunctionOpInterface op;
  Emitter e;

  llvm::DenseMap<const Variable *, Value> values;
  llvm::DenseMap<const Variable *, Place> places;
  /// Where a bulky result goes.
  std::optional<Place> resultPlace;
  SmallVector<Enclosing> enclosing;
  /// What has been put at the start of the function.
  llvm::DenseMap<const Constant *, Place> constantPlaces;
  llvm::DenseMap<std::tuple<Value, uint32_t, const Type *>, Value> uniforms;
};

/// The first address that is beyond any memory.
constexpr uint32_t outsideAddress = 1u << 31;

/// The cells in this many bytes of a buffer or an array.
uint32_t countCells(Value memory, uint64_t bytes);

} // namespace vyre::wgsl

#endif // VYRE_LIB_WGSL_EMIT_H
