//===- Converter.h - From a function to a program ---------------*- C++ -*-===//

#ifndef VYRE_LIB_LINALG_CONVERTER_H
#define VYRE_LIB_LINALG_CONVERTER_H

#include "Graph.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace vyre::tensors {

using mlir::LogicalResult;

/// Some scalar ops of the source, to be copied into kernels.
class Snippet {
public:
  /// The ops of `block` that give `results`, and with `hasEffects` those that
  /// assert or print too.
  Snippet(mlir::Block &block, mlir::ValueRange results, bool hasEffects);
  explicit Snippet(mlir::Operation *op);

  /// `getArgument` gives the value of an argument of the block, and `loops`
  /// those of `linalg.index`.
  Values
  emit(Launch &e,
       llvm::function_ref<Value(mlir::BlockArgument)> getArgument = nullptr,
       const Position &loops = {}) const;

  llvm::SmallVector<mlir::Operation *> ops;
  Values results;
  /// What the ops take from their block's arguments, and from elsewhere.
  llvm::SetVector<mlir::BlockArgument> arguments;
  llvm::MapVector<Value, Tensor *> captured;
  /// The loops whose `linalg.index` they take.
  llvm::SetVector<unsigned> indices;
  unsigned cost = 0;

private:
  void describe(mlir::Block *block);
};

/// Converts the ops of a function in order. Each value becomes a Tensor.
class Converter {
public:
  Converter(ProgramOp program, KernelSet &kernels, const Target &target)
      : program(program), host(program.front(), program.getLoc(), target),
        graph(host, kernels) {}

  /// Gives the program its parameters, body and results. The shapes of the
  /// results are left in `shapes`.
  LogicalResult convert(mlir::func::FuncOp function,
                        llvm::SmallVectorImpl<Extents> &shapes);

  Tensor *get(Value value) const { return tensors.at(value); }
  /// Finds what a snippet captures, and refuses uses that no kernel can make.
  LogicalResult bind(Snippet &snippet);

  ProgramOp program;
  Host host;
  Graph graph;

private:
  using Tensors = llvm::SmallVector<Tensor *>;
  using Converted = mlir::FailureOr<Tensors>;

  // Converter.cpp
  LogicalResult convert(mlir::Block &block);
  Converted convert(mlir::Operation *op);
  void define(Value value, Tensor *tensor);
  Tensor *addParameter(mlir::BlockArgument argument);
  void addResult(Tensor *tensor, mlir::Type type, Values &buffers);
  /// A size that the program must know.
  mlir::FailureOr<Extents> getExtents(llvm::ArrayRef<mlir::OpFoldResult> sizes,
                                      mlir::Operation *op);
  void requireShape(const Extents &shape, const Extents &wanted,
                    const llvm::Twine &what);
  Tensor *addList(const Tensors &scalars, mlir::Type element,
                  const Extents &shape);

  // Scalars.cpp
  Converted convertScalarOp(mlir::Operation *op);
  Value computeOnHost(mlir::Operation *op);
  Converted convertConstant(mlir::arith::ConstantOp op);
  Converted convertAssertion(mlir::Operation *op);
  void failUnless(Tensor *condition, const llvm::Twine &message);

  // TensorOps.cpp
  Converted convertTensorOp(mlir::Operation *op);
  Converted convertElementwise(mlir::Operation *op);
  Tensor *reshape(Tensor *source, const Extents &shape);
  Converted convertReshape(mlir::tensor::ReshapeOp op);
  Converted convertExtract(mlir::tensor::ExtractOp op);
  Converted convertSlice(mlir::tensor::ExtractSliceOp op);
  Converted convertInsertion(mlir::tensor::InsertSliceOp op);
  Converted convertInsertion(mlir::tensor::InsertOp op);
  Converted convertPad(mlir::tensor::PadOp op);
  Converted convertConcat(mlir::tensor::ConcatOp op);
  mlir::FailureOr<Tensor *> convertGenerator(mlir::Block &body,
                                             const Extents &shape);
  struct Window;
  mlir::FailureOr<Window> getWindow(mlir::OffsetSizeAndStrideOpInterface op,
                                    const Tensor &whole,
                                    llvm::SmallBitVector dropped);
  Tensor *getScalar(mlir::OpFoldResult index);

  // Indexing.cpp
  Converted convertGather(mlir::tensor::GatherOp op);
  Converted convertScatter(mlir::tensor::ScatterOp op);

  // Packing.cpp
  struct Packing;
  template <typename Op>
  Packing getPacking(Op op, const Extents &plain, const Extents &packed);
  Converted convertPack(mlir::linalg::PackOp op);
  Converted convertUnPack(mlir::linalg::UnPackOp op);

  // ControlFlow.cpp
  Converted convertIf(mlir::scf::IfOp op);
  Converted convertFor(mlir::scf::ForOp op);
  Converted convertWhile(mlir::scf::WhileOp op);
  Converted convertRegion(mlir::Region &region, const Tensors &arguments);
  Converted convertGuarded(Tensor *condition,
                           llvm::function_ref<Converted()> body);
  Tensor *choose(Tensor *condition, Tensor *ifTrue, Tensor *ifFalse);
  Converted
  repeat(Value count, const Tensors &initial, bool hasFlag,
         llvm::function_ref<Converted(Value trip, const Tensors &)> body);
  Converted repeatWhile(const Tensors &initial,
                        llvm::function_ref<Converted(const Tensors &)> body);
  void settleCaptured(mlir::Operation *op);

  llvm::DenseMap<Value, Tensor *> tensors;
};

/// Gives a tensor for each of the op's outputs, memrefs too.
mlir::FailureOr<llvm::SmallVector<Tensor *>>
convertStructuredOp(Converter &converter, mlir::linalg::LinalgOp op);

} // namespace vyre::tensors

#endif // VYRE_LIB_LINALG_CONVERTER_H
