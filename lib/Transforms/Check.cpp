//===- Check.cpp - Refuses what the lowering does not define --------------===//

#include "vyre/Dialect/LibraryOp.h"
#include "vyre/Dialect/Limits.h"
#include "vyre/Dialect/Messages.h"
#include "vyre/Dialect/VyreOps.h"
#include "vyre/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

namespace vyre {
#define GEN_PASS_DEF_CHECKPASS
#include "vyre/Transforms/Passes.h.inc"
} // namespace vyre

using namespace mlir;
using namespace vyre;

//===----------------------------------------------------------------------===//
// Which ops may stand where
//===----------------------------------------------------------------------===//

/// The arithmetic that a plan's expressions can hold.
static bool isHostArithmetic(Operation *op) {
  using namespace arith;
  return isa<ConstantOp, AddIOp, SubIOp, MulIOp, DivUIOp, CeilDivUIOp, RemUIOp,
             AndIOp, OrIOp, XOrIOp, ShLIOp, ShRUIOp, MinUIOp, MaxUIOp, MinSIOp,
             MaxSIOp, CmpIOp, SelectOp, ExtUIOp, ExtSIOp, TruncIOp, DivUOp,
             RemUOp, ShlOp, ShrUOp>(op);
}

static bool isDeviceOp(Operation *op) {
  using namespace vector;
  return isa_and_present<arith::ArithDialect, math::MathDialect, VyreDialect>(
             op->getDialect()) ||
         isa<complex::CreateOp, complex::ReOp, complex::ImOp>(op) ||
         isMessage(op) ||
         isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::ConditionOp,
             scf::YieldOp, vector::ExtractOp, vector::InsertOp, BitCastOp,
             BroadcastOp, FMAOp, FromElementsOp, ReductionOp, vector::ShuffleOp,
             ToElementsOp>(op);
}

/// Says why an op of a supported kind is not supported after all, if it is not.
static StringRef findObjection(Operation *op) {
  auto objectToPoison = [](ArrayRef<int64_t> lanes) {
    return llvm::is_contained(lanes, -1) ? "names the poison lane, -1" : "";
  };
  return TypeSwitch<Operation *, StringRef>(op)
      .Case<vector::ExtractOp, vector::InsertOp>([&](auto access) {
        return objectToPoison(access.getStaticPosition());
      })
      .Case([&](vector::ShuffleOp shuffle) {
        return objectToPoison(shuffle.getMask());
      })
      .Case([](vector::BitCastOp cast) {
        return getElementTypeOrSelf(cast.getSource()).isInteger(1) ||
                       getElementTypeOrSelf(cast.getType()).isInteger(1)
                   ? "cannot reinterpret i1"
                   : "";
      })
      .Case<arith::ScalingExtFOp, arith::ScalingTruncFOp>([](auto) {
        return "needs a scale of f8E8M0FNU, which no kernel can hold; multiply "
               "or divide by the scale instead";
      })
      .Case([](arith::ConstantOp constant) {
        if (!isa<IntegerAttr, FloatAttr, DenseElementsAttr>(
                constant.getValue()))
          return "needs a number or a dense list of them";
        if (!constant.getType().isIndex())
          return "";
        int64_t index = cast<IntegerAttr>(constant.getValue()).getInt();
        return llvm::isInt<32>(index) || llvm::isUInt<32>(index)
                   ? ""
                   : "does not fit an index, which has 32 bits";
      })
      .Default(StringRef());
}

static LogicalResult checkTypes(Operation *op, function_ref<bool(Type)> isLegal,
                                StringRef place) {
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  for (Type type : types)
    if (!isLegal(type))
      return op->emitOpError("cannot use the type ") << type << " in " << place;
  return success();
}

static LogicalResult checkDeviceOp(Operation *op) {
  if (!isDeviceOp(op))
    return op->emitOpError("is not supported in a kernel");
  if (StringRef objection = findObjection(op); !objection.empty())
    return op->emitOpError(objection);
  // Only vyre's ops take memory, so each access names what it accesses.
  bool takesMemory = isa<VyreDialect>(op->getDialect());
  return checkTypes(
      op,
      [&](Type type) {
        return isData(type) || type.isIndex() || isa<MatrixType>(type) ||
               (takesMemory && isa<BufferType, ArrayType, VarType>(type));
      },
      "a kernel");
}

static LogicalResult checkHostOp(Operation *op) {
  if (isHostArithmetic(op))
    return checkTypes(op, isScalar, "a program");
  if (isa<AllocOp, AllocLikeOp, CapacityOp, DispatchOp, EmbedOp, FailIfOp,
          LibraryOpInterface, RepeatOp, RequireOp, ReturnOp, SetLengthOp,
          YieldOp>(op) &&
      !op->hasTrait<InKernel>())
    return success();
  return op->emitOpError("is not supported in a program");
}

//===----------------------------------------------------------------------===//
// Limits
//===----------------------------------------------------------------------===//

namespace {
/// What some code amounts to once its calls are inlined.
struct Extent {
  uint64_t ops = 0;
  uint64_t nesting = 0;
  uint64_t callDepth = 0;
  /// Any op that depends on the invocation.
  Operation *invocationOp = nullptr;

  void add(const Extent &other) {
    ops += other.ops;
    nesting = std::max(nesting, other.nesting);
    callDepth = std::max(callDepth, other.callDepth);
    invocationOp = invocationOp ? invocationOp : other.invocationOp;
  }
};

class Checker {
public:
  explicit Checker(ModuleOp module) : symbols(module) {}

  /// `depth` counts the regions around the function's body, in its callers.
  FailureOr<Extent> checkFunction(FunctionOpInterface function, uint64_t depth);

private:
  FailureOr<Extent> checkRegions(Operation *parent, bool onHost,
                                 uint64_t depth);
  FailureOr<Extent> checkOp(Operation *op, bool onHost, uint64_t depth);
  FailureOr<Extent> checkCall(CallOp call, uint64_t depth);

  SymbolTable symbols;
  DenseMap<Operation *, Extent> checked;
  llvm::SetVector<Operation *> callers;
};
} // namespace

static LogicalResult checkLimit(Operation *op, uint64_t amount, uint64_t limit,
                                StringRef what) {
  if (amount <= limit)
    return success();
  // Not op->emitError, which would print the whole op.
  return emitError(op->getLoc())
         << what << " is " << amount << "; the limit is " << limit;
}

FailureOr<Extent> Checker::checkFunction(FunctionOpInterface function,
                                         uint64_t depth) {
  if (auto known = checked.find(function); known != checked.end())
    return known->second;
  callers.insert(function);
  FailureOr<Extent> extent =
      checkRegions(function, isa<ProgramOp>(function), depth);
  callers.pop_back();
  if (failed(extent) || failed(checkLimit(function, extent->ops, maxInlinedOps,
                                          "the number of ops after inlining")))
    return failure();
  return checked[function] = *extent;
}

FailureOr<Extent> Checker::checkRegions(Operation *parent, bool onHost,
                                        uint64_t depth) {
  if (failed(checkLimit(parent, depth, maxNesting, "the nesting depth")))
    return failure();
  Extent total;
  for (Region &region : parent->getRegions()) {
    for (Operation &op : region.getOps()) {
      FailureOr<Extent> extent = checkOp(&op, onHost, depth);
      if (failed(extent))
        return failure();
      total.add(*extent);
    }
  }
  return total;
}

FailureOr<Extent> Checker::checkOp(Operation *op, bool onHost, uint64_t depth) {
  if (failed(onHost ? checkHostOp(op) : checkDeviceOp(op)))
    return failure();
  if (auto call = dyn_cast<CallOp>(op))
    return checkCall(call, depth);
  if (isMessage(op)) {
    if (!describeMessage(op))
      return failure();
    return Extent{.ops = 1, .invocationOp = op};
  }
  if (op->getNumRegions() == 0) {
    auto array = dyn_cast<ArrayOp>(op);
    bool isShared = array && array.getType().getSpace() == Space::Workgroup;
    return Extent{.ops = 1,
                  .invocationOp =
                      isShared || op->hasTrait<InvocationOp>() ? op : nullptr};
  }

  bool isLibraryOp = isa<LibraryOpInterface>(op);
  FailureOr<Extent> extent =
      checkRegions(op, onHost && !isLibraryOp, depth + 1);
  if (failed(extent))
    return failure();
  if (isLibraryOp && extent->invocationOp) {
    InFlightDiagnostic error = extent->invocationOp->emitOpError(
        "depends on the invocation, so a library op's region cannot use it");
    error.attachNote(op->getLoc()) << "the library op is here";
    return error;
  }
  ++extent->ops;
  ++extent->nesting;
  return extent;
}

FailureOr<Extent> Checker::checkCall(CallOp call, uint64_t depth) {
  auto callee = symbols.lookup<FuncOp>(call.getCallee());
  if (callers.contains(callee))
    return call.emitOpError("makes ") << call.getCalleeAttr() << " recursive";
  // Checked on the way down to bound the stack, and on the way up because the
  // callee may have been measured before.
  StringRef what = "the call depth";
  if (failed(checkLimit(call, callers.size(), maxCallDepth, what)))
    return failure();
  FailureOr<Extent> extent = checkFunction(callee, depth);
  if (failed(extent) ||
      failed(checkLimit(call, callers.size() + extent->callDepth, maxCallDepth,
                        what)) ||
      failed(checkLimit(call, depth + extent->nesting, maxNesting,
                        "the nesting depth")))
    return failure();
  ++extent->callDepth;
  return extent;
}

namespace {
struct Check : vyre::impl::CheckPassBase<Check> {
  void runOnOperation() override {
    Checker checker(getOperation());
    for (Operation &op : getOperation().getOps()) {
      if (op.hasAttr(VyreDialect::abiAttrName))
        continue;
      if (!isa<KernelOp, FuncOp, ProgramOp>(op)) {
        emitError(op.getLoc(), "expected a vyre.kernel, a vyre.func or a "
                               "vyre.program, but got '")
            << op.getName() << "'";
        return signalPassFailure();
      }
      if (failed(checker.checkFunction(cast<FunctionOpInterface>(op), 0)))
        return signalPassFailure();
    }
    markAllAnalysesPreserved();
  }
};
} // namespace
