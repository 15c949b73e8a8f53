//===- Matrices.cpp - gpu.subgroup_mma as vyre.matrix ---------------------===//

#include "Import.h"
#include "vyre/Analysis/Uniformity.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::importer;

using Values = Emitter::Values;

static Value applyElementwise(Emitter &e, gpu::MMAElementwiseOp kind, Value x,
                              Value y) {
  using namespace arith;
  using enum gpu::MMAElementwiseOp;
  switch (kind) {
    // clang-format off
  case ADDF:    return AddFOp::create(e, x, y);
  case MULF:    return MulFOp::create(e, x, y);
  case SUBF:    return SubFOp::create(e, x, y);
  case MAXF:    return MaximumFOp::create(e, x, y);
  case MINF:    return MinimumFOp::create(e, x, y);
  case DIVF:    return DivFOp::create(e, x, y);
  case ADDI:    return e(x) + y;
  case MULI:    return e(x) * y;
  case SUBI:    return e(x) - y;
  case DIVS:    return DivSIOp::create(e, x, y);
  case DIVU:    return DivUIOp::create(e, x, y);
  case NEGATEF: return NegFOp::create(e, x);
  case NEGATES: return -e(x);
  case EXTF:    break;
    // clang-format on
  }
  llvm_unreachable("not an op within one type");
}

static Value mapElements(Emitter &e, gpu::MMAElementwiseOp kind,
                         ValueRange matrices) {
  Value begin = e.i32(0), step = e.i32(1),
        length = MatrixLengthOp::create(
            e, cast<MatrixType>(matrices.front().getType()));
  auto mapOne = [&](OpBuilder &, Location, Value position, ValueRange result) {
    Value x = MatrixExtractOp::create(e, matrices.front(), position),
          y = MatrixExtractOp::create(e, matrices.back(), position);
    scf::YieldOp::create(
        e, Value(MatrixInsertOp::create(e, applyElementwise(e, kind, x, y),
                                        result.front(), position)));
  };
  return scf::ForOp::create(e, begin, length, step, matrices.front(), mapOne)
      .getResult(0);
}

static LogicalResult checkMatrixOp(Operation *op) {
  auto each = dyn_cast<gpu::SubgroupMmaElementwiseOp>(op);
  if (each && (each.getArgs().empty() ||
               (each.getOpType() != gpu::MMAElementwiseOp::EXTF &&
                each.getArgs().front().getType() != each.getType())))
    return op->emitOpError("needs operands of its result's type");
  if ((isa<gpu::SubgroupMmaExtractThreadLocalOp>(op) &&
       op->getNumOperands() != 2) ||
      (isa<gpu::SubgroupMmaInsertThreadLocalOp>(op) &&
       op->getNumOperands() != 3))
    return op->emitOpError("needs one index");
  return success();
}

/// Gives the value's type as vyre has it.
static LogicalResult retype(Value value) {
  auto type = dyn_cast<gpu::MMAMatrixType>(value.getType());
  if (!type)
    return success();
  Type element = type.getElementType();
  if (element.isInteger())
    element =
        IntegerType::get(type.getContext(), element.getIntOrFloatBitWidth());
  auto side = [&](unsigned axis) {
    return uint32_t(std::min<int64_t>(type.getShape()[axis], UINT32_MAX));
  };
  Type matrix =
      MatrixType::getChecked([&] { return emitError(value.getLoc()); },
                             type.getContext(), side(0), side(1), element,
                             type.getOperand() == "AOp"   ? MatrixRole::Left
                             : type.getOperand() == "BOp" ? MatrixRole::Right
                                                          : MatrixRole::Sum);
  if (matrix)
    value.setType(matrix);
  return success(bool(matrix));
}

LogicalResult importer::lowerMatrixOps(KernelOp kernel) {
  DenseSet<Operation *> unsignedProducts;
  Values all;
  WalkResult search = kernel.walk([&](Operation *op) -> WalkResult {
    if (auto product = dyn_cast<gpu::SubgroupMmaComputeOp>(op);
        product &&
        product.getOpA().getType().getElementType().isUnsignedInteger())
      unsignedProducts.insert(op);
    llvm::append_range(all, op->getResults());
    for (Region &region : op->getRegions())
      llvm::append_range(all, region.getArguments());
    return checkMatrixOp(op);
  });
  if (search.wasInterrupted() ||
      !llvm::all_of(all, [](Value value) { return succeeded(retype(value)); }))
    return failure();

  // The ops' typed accessors no longer hold.
  expandOps(kernel, [&](Emitter &e, Operation *op) {
    OperandRange x = op->getOperands();
    auto getType = [&] { return op->getResult(0).getType(); };
    Value result =
        TypeSwitch<Operation *, Value>(op)
            .Case([&](gpu::SubgroupMmaConstantMatrixOp) {
              return MatrixSplatOp::create(e, getType(), x[0]);
            })
            .Case([&](gpu::SubgroupMmaComputeOp) {
              return MatrixMultiplyAddOp::create(e, x[0], x[1], x[2],
                                                 unsignedProducts.contains(op));
            })
            .Case([&](gpu::SubgroupMmaElementwiseOp each) -> Value {
              if (each.getOpType() == gpu::MMAElementwiseOp::EXTF)
                return MatrixConvertOp::create(e, getType(), x[0]);
              return mapElements(e, each.getOpType(), x);
            })
            .Case([&](gpu::SubgroupMmaExtractThreadLocalOp) {
              return MatrixExtractOp::create(e, x[0], toI32(e, x[1]));
            })
            .Case([&](gpu::SubgroupMmaInsertThreadLocalOp) {
              return MatrixInsertOp::create(e, x[0], x[1], toI32(e, x[2]));
            })
            .Default(Value());
    return result ? Values{result} : Values();
  });
  return success();
}

bool importer::isMatrixAccess(Operation *op) {
  return isa<gpu::SubgroupMmaLoadMatrixOp, gpu::SubgroupMmaStoreMatrixOp>(op);
}

LogicalResult importer::lowerMatrixAccess(Operation *op, const View &view) {
  bool loads = op->getNumResults();
  Value matrix = loads ? op->getResult(0) : op->getOperand(0);
  Type element = cast<MatrixType>(matrix.getType()).getElementType();
  if (view.getStored() != element || view.getUnitsPerElement() != 1)
    return op->emitOpError("needs memory that holds only scalars of ")
           << element;
  uint64_t stride =
      op->getAttrOfType<IntegerAttr>("leadDimension").getValue().getZExtValue();
  if (!llvm::isUInt<32>(stride))
    return op->emitOpError("has a leading dimension past 32 bits");
  Emitter e(op);
  Value index = locate(e, view, op->getOperands().drop_front(loads ? 1 : 2));
  bool isColumnMajor = op->hasAttr("transpose");
  if (loads)
    matrix.replaceAllUsesWith(MatrixLoadOp::create(
        e, matrix.getType(), view.memory, index, stride, isColumnMajor));
  else
    MatrixStoreOp::create(e, matrix, view.memory, index, stride, isColumnMajor);
  return success();
}

LogicalResult importer::orderMatrixStores(KernelOp kernel) {
  SmallVector<MatrixStoreOp> stores;
  kernel.walk([&](MatrixStoreOp store) {
    if (llvm::any_of(store.getMemory().getUsers(), llvm::IsaPred<MatrixLoadOp>))
      stores.push_back(store);
  });
  if (stores.empty())
    return success();
  DataFlowSolver solver;
  solver.load<UniformityAnalysis>();
  if (failed(solver.initializeAndRun(kernel)))
    return failure();
  for (MatrixStoreOp store : stores) {
    Emitter e(store);
    if (!findDivergence(store.getOperation(), solver))
      BarrierOp::create(e, MemoryKindAttr());
  }
  return success();
}
