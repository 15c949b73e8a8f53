//===- Tensor.cpp - Tensors as formulas -----------------------------------===//

#include "Tensor.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"

using namespace mlir;

namespace vyre::tensors {

Value Reduction::getIdentity(Emitter &e) const {
  // Adding +0 would lose a -0.
  if (kind == arith::AtomicRMWKind::addf)
    return arith::ConstantOp::create(e, e.getFloatAttr(type, -0.0));
  return arith::getIdentityValue(kind, type, e, e.getLoc());
}

Work::Work(ArrayRef<const Tensor *> tensors) {
  for (const Tensor *tensor : tensors)
    add(*tensor, /*isCounted=*/true);
}

// A tensor that is reached twice is computed twice, so it counts twice.
void Work::add(const Tensor &tensor, bool isCounted) {
  if (tensor.buffer) {
    buffers.insert(tensor.buffer);
    cost += isCounted;
  } else if (!tensor.reduction) {
    cost += isCounted ? tensor.cost : 0;
    for (const Tensor *operand : tensor.operands)
      add(*operand, isCounted);
  } else if (!reductions.contains(tensor.reduction)) {
    for (const Tensor *operand : tensor.reduction->operands)
      add(*operand, /*isCounted=*/false);
    reductions.insert(tensor.reduction);
  }
}

Type getSignless(Type element) {
  auto integer = dyn_cast<IntegerType>(element);
  return integer ? IntegerType::get(element.getContext(), integer.getWidth())
                 : element;
}

Type getStoredType(Type element) {
  if (element.isIndex())
    return IntegerType::get(element.getContext(), 64);
  Type stored = roundUpInteger(getSignless(element));
  return isData(stored) && !isa<StructType>(stored) ? stored : nullptr;
}

Value convertStored(Emitter &e, Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (value.getType().isIndex() || type.isIndex())
    return e.emit<arith::IndexCastOp>(type, value);
  return e(value).resize(type.getIntOrFloatBitWidth());
}

} // namespace vyre::tensors
