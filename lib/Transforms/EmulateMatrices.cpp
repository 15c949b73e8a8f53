//===- EmulateMatrices.cpp - Cooperative matrices as scalars --------------===//
//
// A warp is a grid of 8 by 4 invocations, and each holds the elements of a sum
// where its rows and its columns cross. It holds those rows of a left factor
// whole, and those columns of a right one. So no invocation needs another's
// registers, and the device's subgroups may have any size.
//
//===----------------------------------------------------------------------===//

#include "TypeConversion.h"
#include "vyre/Analysis/Alignment.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/Matrices.h"
#include "vyre/Dialect/Messages.h"
#include "vyre/Emitter/Emitter.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/IR/Remarks.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_EMULATEMATRICESPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

using Values = Emitter::Values;

namespace {
/// The elements of a matrix that one invocation holds, row by row.
struct Fragment {
  explicit Fragment(MatrixType type)
      : rowStep(type.getRole() == MatrixRole::Right ? 1 : gridRows),
        columnStep(type.getRole() == MatrixRole::Left ? 1 : gridColumns),
        numRows(type.getRows() / rowStep),
        numColumns(type.getColumns() / columnStep) {}

  uint32_t size() const { return numRows * numColumns; }

  static constexpr uint32_t gridRows = 8, gridColumns = 4;
  uint32_t rowStep, columnStep, numRows, numColumns;
};

/// An invocation's part in an access.
struct FragmentAccess {
  FragmentAccess(Emitter &e, const MatrixAccess &access);

  Values indices;
  Value isInBounds;
  /// Of the invocations that hold the same elements, it is the first.
  Value isOwner;
};
} // namespace

FragmentAccess::FragmentAccess(Emitter &e, const MatrixAccess &access) {
  Fragment fragment(access.type);
  Expr me = e(LocalIndexOp::create(e));
  Expr row = me / Fragment::gridColumns % Fragment::gridRows,
       column = me % Fragment::gridColumns;
  uint32_t down = access.isColumnMajor ? 1 : access.stride,
           across = access.isColumnMajor ? access.stride : 1;
  Expr first = e(access.index) + row % fragment.rowStep * down +
               column % fragment.columnStep * across;
  for (uint32_t i : llvm::seq(fragment.numRows))
    for (uint32_t j : llvm::seq(fragment.numColumns))
      indices.push_back(first + (i * fragment.rowStep * down +
                                 j * fragment.columnStep * across));
  Expr length = e(LengthOp::create(e, access.memory));
  isInBounds =
      e(access.index) <
      length.apply<arith::MaxUIOp>(access.getReach()) - access.getReach();
  isOwner = (row < fragment.rowStep) & (column < fragment.columnStep);
}

static Value convertElement(Emitter &e, Value x, Type type,
                            bool isSigned = true) {
  if (!type.isFloat())
    return e(x).resize(type.getIntOrFloatBitWidth(), isSigned);
  if (x.getType() == type)
    return x;
  if (e(x).getWidth() < type.getIntOrFloatBitWidth())
    return arith::ExtFOp::create(e, type, x);
  return arith::TruncFOp::create(e, type, x);
}

static Values multiplyFragments(Emitter &e, MatrixMultiplyAddOp op, Values left,
                                Values right, Values sums) {
  Type element = op.getType().getElementType();
  Type wide = element.isFloat() && element.getIntOrFloatBitWidth() < 32
                  ? e.getF32Type()
                  : element;
  for (Value &x : llvm::concat<Value>(left, right, sums))
    x = convertElement(e, x, wide, !op.getIsUnsigned());
  uint32_t depth = op.getLeft().getType().getColumns(),
           width = Fragment(op.getType()).numColumns;
  constexpr auto fuses = arith::FastMathFlags::contract;
  for (auto [which, sum] : llvm::enumerate(sums)) {
    for (uint32_t k : llvm::seq(depth)) {
      Value x = left[which / width * depth + k],
            y = right[k * width + which % width];
      if (wide.isFloat())
        sum = arith::AddFOp::create(
            e, sum, arith::MulFOp::create(e, x, y, fuses), fuses);
      else
        sum = e(x) * y + sum;
    }
    sum = convertElement(e, sum, element);
  }
  return sums;
}

/// Gives the scalars of the op's result. `operands` are the converted ones.
static Values emulateMatrixOp(Emitter &e, Operation *op, ValueRange operands) {
  auto getElements = [&](unsigned position) {
    return e.disassemble(operands[position]);
  };
  return TypeSwitch<Operation *, Values>(op)
      .Case([&](MatrixSplatOp splat) {
        return Values(Fragment(splat.getType()).size(), operands[0]);
      })
      .Case([&](MatrixLoadOp load) {
        FragmentAccess part(e, *MatrixAccess::of(op));
        return llvm::map_to_vector<6>(part.indices, [&](Value index) -> Value {
          return LoadOp::create(e, load.getMemory(),
                                e(part.isInBounds).select(index, UINT32_MAX))
              .getResult(0);
        });
      })
      .Case([&](MatrixStoreOp store) {
        FragmentAccess part(e, *MatrixAccess::of(op));
        e.ifThen(e(part.isInBounds) & part.isOwner, [&] {
          for (auto [x, index] : llvm::zip_equal(getElements(0), part.indices))
            StoreOp::create(e, x, store.getMemory(), index);
        });
        return Values();
      })
      .Case([&](MatrixMultiplyAddOp product) {
        return multiplyFragments(e, product, getElements(0), getElements(1),
                                 getElements(2));
      })
      .Case([&](MatrixConvertOp convert) {
        return llvm::map_to_vector<6>(getElements(0), [&](Value x) {
          return convertElement(e, x, convert.getType().getElementType());
        });
      })
      .Case([&](MatrixLengthOp length) {
        return Values{e.i32(Fragment(length.getMatrixType()).size())};
      })
      .Case([&](MatrixExtractOp) {
        Values elements = getElements(0);
        Expr position = e(operands[1]) % elements.size();
        Value chosen = elements.front();
        for (auto [i, x] : llvm::enumerate(elements))
          chosen = (position == i).select(x, chosen);
        return Values{chosen};
      })
      .Case([&](MatrixInsertOp) {
        Values elements = getElements(1);
        Expr position = e(operands[2]) % elements.size();
        for (auto [i, x] : llvm::enumerate(elements))
          x = (position == i).select(operands[0], x);
        return elements;
      });
}

static bool isMatrixOp(Operation *op) {
  return isa<MatrixSplatOp, MatrixLoadOp, MatrixStoreOp, MatrixMultiplyAddOp,
             MatrixConvertOp, MatrixLengthOp, MatrixExtractOp, MatrixInsertOp>(
      op);
}

namespace {
struct EmulateMatrixOp : ConversionPattern {
  EmulateMatrixOp(const TypeConverter &converter, MLIRContext *context)
      : ConversionPattern(converter, MatchAnyOpTypeTag(), 1, context) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                  ConversionPatternRewriter &rewriter) const override {
    if (!isMatrixOp(op))
      return failure();
    Emitter e(op);
    e.setListener(rewriter.getListener());
    Values scalars = emulateMatrixOp(e, op, operands);
    if (scalars.empty())
      rewriter.eraseOp(op);
    else
      rewriter.replaceOp(
          op, e.assemble(typeConverter->convertType(op->getResult(0).getType()),
                         scalars));
    return success();
  }
};
} // namespace

/// Says why a matrix unit cannot run a kernel with this op, if it cannot.
static StringRef objectToUnits(Operation *op) {
  if (isa<IfOp, LoopOp>(op) || isMessage(op))
    return "it has a message, a vyre.if or a vyre.loop";
  for (Type type : op->getResultTypes()) {
    auto matrix = dyn_cast<MatrixType>(type);
    if (matrix && (matrix.getRows() != 16 || matrix.getColumns() != 16))
      return "a matrix is not 16 by 16";
    if (matrix && !matrix.getElementType().isF16() &&
        (!matrix.getElementType().isF32() ||
         matrix.getRole() != MatrixRole::Sum))
      return "a factor is not of f16, or a sum is neither that nor of f32";
  }
  std::optional<MatrixAccess> access = MatrixAccess::of(op);
  if (!access)
    return "";
  Type memory = access->memory.getType();
  if (auto array = dyn_cast<ArrayType>(memory);
      array ? array.getSpace() != Space::Workgroup
            : cast<BufferType>(memory).getAccess() == Access::Uniform)
    return "a matrix is in neither a storage buffer nor workgroup memory";
  uint32_t period = 16 / getElementSize(memory);
  constexpr unsigned depth = 20;
  if (access->stride % period != 0 ||
      countKnownZeros(access->index, depth) < llvm::Log2_32(period))
    return "a stride or an index is not evidently a multiple of 16 bytes";
  return "";
}

static bool suitsUnits(KernelOp kernel, const Target &target) {
  if (!target.matrices ||
      (target.subgroupSize && target.subgroupSize != MatrixType::warpSize))
    return false;
  StringRef objection;
  Location loc = kernel.getLoc();
  if (kernel.getWorkgroupSize()[0] % MatrixType::warpSize != 0)
    objection = "its workgroup's size along x is not a multiple of 32";
  kernel.walk([&](Operation *op) {
    if (objection.empty() && !(objection = objectToUnits(op)).empty())
      loc = op->getLoc();
  });
  if (!objection.empty())
    remark::missed(loc,
                   remark::RemarkOpts::name("Emulated").category("matrices"))
        << remark::reason("kernel '{0}' does without the matrix units: {1}",
                          kernel.getSymName(), objection);
  return objection.empty();
}

static LogicalResult emulateMatricesIn(Operation *function) {
  MLIRContext *context = function->getContext();
  TypeConverter converter;
  converter.addConversion([](Type type) -> Type {
    auto matrix = dyn_cast<MatrixType>(type);
    return matrix ? StructType::getList(Fragment(matrix).size(),
                                        matrix.getElementType())
                  : type;
  });
  // No type tells the conversion of this op.
  expandOps(function, [](Emitter &e, Operation *op) {
    return isa<MatrixLengthOp>(op) ? emulateMatrixOp(e, op, {}) : Values();
  });
  RewritePatternSet patterns(context);
  patterns.add<EmulateMatrixOp, ConvertSelect>(converter, context);
  return convertTypes(function, converter, std::move(patterns));
}

namespace {
struct EmulateMatrices : vyre::impl::EmulateMatricesPassBase<EmulateMatrices> {
  void runOnOperation() override {
    llvm::SetVector<Operation *> users;
    getOperation().walk([&](Operation *op) {
      if (isMatrixOp(op))
        if (auto function = op->getParentOfType<FunctionOpInterface>();
            isa_and_present<KernelOp, FuncOp>(function.getOperation()))
          users.insert(function);
    });
    Target target = lookupTarget(getOperation());
    for (Operation *function : users) {
      auto kernel = dyn_cast<KernelOp>(function);
      if (kernel && kernel.getNumInvocations() % MatrixType::warpSize != 0) {
        emitError(kernel.getLoc(), "a kernel with matrices needs a multiple of "
                                   "32 invocations in its workgroup");
        return signalPassFailure();
      }
      if (kernel && suitsUnits(kernel, target))
        kernel.setFullSubgroups(true);
      else if (failed(emulateMatricesIn(function)))
        return signalPassFailure();
    }
  }
};
} // namespace
