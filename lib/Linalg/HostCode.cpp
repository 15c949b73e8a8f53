//===- HostCode.cpp - Tensors and linalg in host code ---------------------===//

#include "HostCode.h"
#include "vyre/Analysis/Contains.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace vyre::tensors {

bool DeviceCode::contains(Operation *root) {
  return !containsAny(root, [&](Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op)) {
      auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
          op, call.getCalleeAttr());
      // The inliner refuses a recursive call.
      if (callees.try_emplace(callee, true).second) {
        bool isForDevice = !callee.isExternal() && contains(callee);
        callees[callee] = isForDevice;
      }
      return !callees[callee];
    }
    StringRef dialect = op->getName().getDialectNamespace();
    bool prints = op->getName().getStringRef() == "vector.print";
    return hasType<BaseMemRefType>(op) ||
           ((prints ||
             llvm::is_contained({"async", "gpu", "llvm", "vyre"}, dialect)) &&
            !op->getParentOfType<linalg::LinalgOp>());
  });
}

namespace {
/// Ops of one block that become one program.
using Stretch = llvm::SetVector<Operation *>;

class Outliner {
public:
  Outliner(func::FuncOp host, SymbolTable &symbols, BuildProgram build)
      : host(host), symbols(symbols), build(build) {}

  LogicalResult visit(Block &block);

private:
  /// The program runs just before `next`.
  LogicalResult outline(const Stretch &ops, Operation *next);
  Values invoke(Emitter &e, BuiltProgram built, ValueRange inputs,
                ValueRange outputs);

  func::FuncOp host;
  SymbolTable &symbols;
  BuildProgram build;
  DeviceCode deviceCode;
};
} // namespace

static bool isLinalgOnMemRefs(Operation *op) {
  return isa<linalg::LinalgOp, linalg::SoftmaxOp>(op) &&
         cast<DestinationStyleOpInterface>(op).hasPureBufferSemantics();
}

/// The host can view a tensor or read an element sooner than a device.
static bool isWorthSending(Operation *root) {
  using namespace tensor;
  return containsAny(root, [](Operation *op) {
    return hasType<TensorType>(op) &&
           !isa<arith::ConstantOp, tensor::CastOp, DimOp, EmptyOp,
                tensor::ExtractOp, FromElementsOp, tensor::InsertOp, RankOp,
                RegionBranchOpInterface>(op) &&
           !op->hasTrait<OpTrait::IsTerminator>();
  });
}

LogicalResult Outliner::visit(Block &block) {
  Stretch stretch;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    bool readsStretch =
        !stretch.empty() && containsAny(&op, [&](Operation *user) {
          return llvm::any_of(user->getOperands(), [&](Value operand) {
            return stretch.contains(operand.getDefiningOp());
          });
        });
    bool canJoin = !op.hasTrait<OpTrait::IsTerminator>() &&
                   !op.hasTrait<OpTrait::ConstantLike>() &&
                   deviceCode.contains(&op) &&
                   !containsAny(&op, hasType<UnrankedTensorType>) &&
                   op.getName().getDialectNamespace() != "vector";
    if (canJoin && (readsStretch || isWorthSending(&op))) {
      stretch.insert(&op);
      continue;
    }
    if (readsStretch || op.hasTrait<OpTrait::IsTerminator>())
      if (failed(outline(std::exchange(stretch, {}), &op)))
        return failure();
    if (isLinalgOnMemRefs(&op)) {
      if (failed(outline(Stretch(llvm::from_range, std::array{&op}), &op)))
        return failure();
      continue;
    }
    if (isa<linalg::LinalgOp>(op))
      return op.emitOpError(
          "cannot run on a device, since it has both tensors and memrefs, or "
          "calls a function that is only declared");
    for (Region &region : op.getRegions())
      for (Block &inner : region)
        if (!isa<gpu::LaunchOp>(op) && failed(visit(inner)))
          return failure();
  }
  return success();
}

/// Repeats in host code the arithmetic that gives a size in a program.
static Value copySize(Emitter &e, Value size, IRMapping &mapping) {
  if (!mapping.contains(size)) {
    for (Value operand : size.getDefiningOp()->getOperands())
      copySize(e, operand, mapping);
    e.clone(*size.getDefiningOp(), mapping);
  }
  return mapping.lookup(size);
}

Values Outliner::invoke(Emitter &e, BuiltProgram built, ValueRange inputs,
                        ValueRange outputs) {
  auto getMemRefType = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor ? MemRefType::get(tensor.getShape(), tensor.getElementType())
                  : MemRefType::get({}, type);
  };
  Values arguments, outs, results;
  for (Value input : inputs) {
    Type stored = built.program->getArgumentTypes()[arguments.size()];
    if (isScalar(stored)) {
      arguments.push_back(convertStored(e, input, stored));
      continue;
    }
    if (isa<TensorType>(input.getType())) {
      input = bufferization::ToBufferOp::create(
          e, getMemRefType(input.getType()), input, /*read_only=*/true);
    } else if (!isa<MemRefType>(input.getType())) {
      Value cell = memref::AllocaOp::create(e, getMemRefType(input.getType()));
      memref::StoreOp::create(e, std::exchange(input, cell), cell);
    }
    arguments.push_back(input);
    for (auto [axis, size] :
         llvm::enumerate(cast<MemRefType>(input.getType()).getShape()))
      if (ShapedType::isDynamic(size))
        arguments.push_back(convertStored(
            e, memref::DimOp::create(e, input, axis), e.getI64Type()));
  }

  IRMapping mapping;
  mapping.map(built.program->getArguments(), arguments);
  for (auto [output, shape] : llvm::zip_equal(outputs, built.shapes)) {
    if (isa<MemRefType>(output.getType())) {
      outs.push_back(output);
      continue;
    }
    MemRefType type = getMemRefType(output.getType());
    Values sizes;
    for (auto [size, extent] : llvm::zip_equal(type.getShape(), shape))
      if (ShapedType::isDynamic(size))
        sizes.push_back(
            convertStored(e, copySize(e, extent, mapping), e.getIndexType()));
    outs.push_back(memref::AllocOp::create(e, type, sizes));
  }
  built.program->setPrivate();
  InvokeOp::create(e, symbols.insert(built.program.release()).getValue(),
                   ValueRange(), arguments, outs,
                   /*min_subgroup_size=*/nullptr);
  for (auto [output, out] : llvm::zip_equal(outputs, outs)) {
    if (isa<TensorType>(output.getType()))
      results.push_back(bufferization::ToTensorOp::create(
          e, output.getType(), out, /*restrict=*/true, /*writable=*/true));
    else
      results.push_back(output == out ? out : memref::LoadOp::create(e, out));
  }
  return results;
}

LogicalResult Outliner::outline(const Stretch &ops, Operation *next) {
  if (ops.empty())
    return success();
  auto isInside = [&](Operation *op) {
    return ops.contains(next->getBlock()->findAncestorOpInBlock(*op));
  };
  // What costs nothing is copied, and so is not sent.
  llvm::SetVector<Value> inputs, outputs;
  Stretch copied;
  auto use = [&](auto &self, Value value) -> void {
    Operation *source = value.getDefiningOp();
    if (isInside(source ? source : value.getParentBlock()->getParentOp()))
      return;
    if (!isa_and_present<arith::ConstantOp, tensor::EmptyOp>(source))
      return (void)inputs.insert(value);
    for (Value operand : source->getOperands())
      self(self, operand);
    copied.insert(source);
  };
  for (Operation *root : ops) {
    root->walk([&](Operation *op) {
      for (Value operand : op->getOperands())
        use(use, operand);
    });
    for (Value result : root->getResults())
      if (!llvm::all_of(result.getUsers(), isInside))
        outputs.insert(result);
    if (isLinalgOnMemRefs(root))
      outputs.insert_range(
          cast<DestinationStyleOpInterface>(root).getDpsInits());
  }

  Emitter e(ops.back()->getLoc(), host.getContext());
  OwningOpRef<func::FuncOp> function = func::FuncOp::create(
      e, (host.getName() + "_part").str(),
      e.getFunctionType(ValueRange(inputs.getArrayRef()),
                        ValueRange(outputs.getArrayRef())));
  function->setPrivate();
  e.setInsertionPointToStart(function->addEntryBlock());
  IRMapping mapping;
  mapping.map(inputs, function->getArguments());
  for (Operation *op : llvm::concat<Operation *const>(copied, ops))
    e.clone(*op, mapping);
  func::ReturnOp::create(e, llvm::map_to_vector(outputs, [&](Value output) {
                           return mapping.lookup(output);
                         }));
  FailureOr<BuiltProgram> built = build(*function);
  if (failed(built))
    return failure();

  e.setInsertionPoint(next);
  for (auto [output, result] : llvm::zip_equal(
           outputs, invoke(e, std::move(*built), inputs.getArrayRef(),
                           outputs.getArrayRef())))
    if (output != result)
      Value(output).replaceAllUsesWith(result);
  for (Operation *op : llvm::reverse(ops))
    op->erase();
  return success();
}

LogicalResult outlineFromHost(func::FuncOp function, SymbolTable &symbols,
                              BuildProgram build) {
  Outliner outliner(function, symbols, build);
  return success(llvm::all_of(function.getBody(), [&](Block &block) {
    return succeeded(outliner.visit(block));
  }));
}

} // namespace vyre::tensors
