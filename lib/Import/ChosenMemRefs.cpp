//===- ChosenMemRefs.cpp - Memrefs that are chosen as a kernel runs -------===//
//
// Vulkan has no pointer to choose. So a `select` or an `scf` op passes on the
// numbers of a view, as a vector, and an access branches on its origin.
//
//===----------------------------------------------------------------------===//

#include "MemRefLowering.h"

using namespace mlir;
using namespace vyre;
using namespace vyre::importer;

using Values = Emitter::Values;

Value MemRefLowering::standIn(Emitter &e, Type type, const View &view) {
  auto cast = UnrealizedConversionCastOp::create(e, type, ValueRange());
  lowered.push_back(cast);
  views[cast.getResult(0)] = view;
  return cast.getResult(0);
}

/// The vector has the origin, the shift, the offset, the sizes and the strides.
static VectorType getCarriedType(Type memref) {
  return VectorType::get(3 + 2 * cast<MemRefType>(memref).getRank(),
                         IntegerType::get(memref.getContext(), 32));
}

void MemRefLowering::receive(Value carried) {
  auto type = dyn_cast<MemRefType>(carried.getType());
  if (!type)
    return;
  Emitter e(carried.getLoc(), carried.getContext());
  e.setInsertionPointAfterValue(carried);
  carried.setType(getCarriedType(type));
  auto parts = vector::ToElementsOp::create(e, carried);
  View view = describe(e, type, [&](Metadata what, unsigned axis) {
    return parts.getResult(what == Metadata::Offset ? 2
                           : what == Metadata::Size
                               ? 3 + axis
                               : 3 + type.getRank() + axis);
  });
  view.origin = parts.getResult(0);
  view.shift = parts.getResult(1);
  Value memref = standIn(e, type, view);
  candidates[memref] = SmallVector<unsigned, 1>(candidates.lookup(carried));
  carried.replaceAllUsesExcept(memref, parts);
}

void MemRefLowering::carry(Operation *op) {
  Emitter e(op);
  for (OpOperand &use : op->getOpOperands()) {
    if (!isa<BaseMemRefType>(use.get().getType()))
      continue;
    View view = getView(use.get());
    Values parts = {view.origin, view.shift, view.offset};
    parts.append(view.sizes);
    parts.append(view.strides);
    use.set(e.assemble(getCarriedType(use.get().getType()), parts));
  }
  for (Region &region : op->getRegions())
    for (Value argument : region.getArguments())
      receive(argument);
  for (Value result : op->getResults())
    receive(result);
}

Values MemRefLowering::branchOnOrigin(Emitter &e, OpOperand &memref,
                                      ArrayRef<unsigned> numbers,
                                      SmallVectorImpl<Operation *> &copies) {
  View view = getView(memref.get()), origin = getView(origins[numbers.front()]);
  view.memory = origin.memory;
  view.base = origin.base;
  view.isOnlyRead = origin.isOnlyRead;
  auto accessFirst = [&]() -> Values {
    Value known = standIn(e, memref.get().getType(), view);
    Operation *copy = copies.emplace_back(e.clone(*memref.getOwner()));
    copy->setOperand(memref.getOperandNumber(), known);
    return copy->getResults();
  };
  if (numbers.size() == 1)
    return accessFirst();
  return e.ifElse(e(view.origin) == numbers.front(), accessFirst, [&] {
    return branchOnOrigin(e, memref, numbers.drop_front(), copies);
  });
}

LogicalResult MemRefLowering::findOrigins() {
  for (Value memref : llvm::make_first_range(views))
    origins.push_back(memref);
  // In the order of the arguments, and not of their addresses.
  llvm::sort(origins, [](Value a, Value b) {
    auto place = [](Value value) {
      auto argument = dyn_cast<BlockArgument>(value);
      return argument ? argument.getArgNumber() : ~0u;
    };
    return place(a) < place(b);
  });
  size_t numGiven = origins.size();
  kernel.walk([&](Operation *op) {
    if (isa<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp>(op))
      origins.push_back(op->getResult(0));
  });
  for (auto [number, origin] : llvm::enumerate(origins)) {
    if (number >= numGiven && failed(hoistAboveViews(origin.getDefiningOp())))
      return failure();
    for (Value view : findViews(origin))
      candidates[view].push_back(number);
  }
  Emitter e(&kernel.front().front());
  for (auto [number, origin] :
       llvm::enumerate(ArrayRef(origins).take_front(numGiven)))
    views[origin].origin = e.i32(number);
  return success();
}
