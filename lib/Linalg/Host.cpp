//===- Host.cpp - Sizes, as a program computes them -----------------------===//

#include "Host.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace vyre::tensors {

Host::Host(Block &body, Location loc, const Target &target)
    : Emitter(loc, &body, body.end()), target(target), body(body) {}

Expr Host::constant(int64_t number) {
  Value &known = constants[number];
  if (!known) {
    InsertionGuard outer(*this);
    setInsertionPointToStart(&body);
    known = Emitter::constant(getI64Type(), number);
  }
  return (*this)(known);
}

Expr Host::resolve(Value extent) {
  while (Value equal = facts.equals.lookup(extent))
    extent = equal;
  std::optional<int64_t> known = getConstantIntValue(extent);
  return known ? constant(*known) : (*this)(extent);
}

std::optional<int64_t> Host::getKnown(Value extent) {
  return getConstantIntValue(Value(resolve(extent)));
}

Expr Host::multiply(ArrayRef<Value> extents) {
  constexpr uint64_t ceiling = UINT32_MAX;
  uint64_t known = 1;
  Values unknown;
  for (Value extent : extents) {
    if (std::optional<int64_t> size = getKnown(extent))
      known = std::min(known * std::min<uint64_t>(*size, ceiling), ceiling);
    else
      unknown.push_back(resolve(extent));
  }
  if (unknown.empty() || known == 0)
    return constant(known);
  std::vector<void *> factors;
  for (Value factor : unknown)
    factors.push_back(factor.getAsOpaquePointer());
  llvm::sort(factors);
  Value &product = facts.products[{known, factors}];
  if (!product && known == 1 && unknown.size() == 1)
    product = unknown.front();
  if (!product) {
    product = constant(known);
    for (Value factor : unknown)
      product =
          getLesser(getLesser((*this)(factor), ceiling) * product, ceiling);
  }
  return resolve(product);
}

Expr Host::count(ArrayRef<Value> extents) {
  Expr product = multiply(extents);
  if (facts.counted.insert(product).second)
    require(product <= maxCount, "a size is negative, or there are more than " +
                                     Twine(maxCount) + " elements");
  return facts.guard ? (*this)(facts.guard).select(product, 0) : product;
}

Expr Host::roundUpToPower(Expr x, uint32_t most) {
  Expr power = constant(1);
  for (uint32_t half = 1; half < most; half *= 2)
    power = (x > half).select(2 * half, power);
  return power;
}

std::string Host::locate(const Twine &message) const {
  auto place = getLoc()->findInstanceOf<FileLineColLoc>();
  if (!place)
    return message.str();
  return (place.getFilename().strref() + ":" + Twine(place.getLine()) + ":" +
          Twine(place.getColumn()) + ": " + message)
      .str();
}

void Host::require(Value condition, const Twine &message) {
  if (facts.guard)
    condition = ~(*this)(facts.guard) | condition;
  if (!matchPattern(condition, m_One()))
    RequireOp::create(*this, condition, locate(message));
}

/// Whether `x` can be used wherever both are in scope, and longer than `y`.
static bool comesFirst(Value x, Value y) {
  Operation *first = x.getDefiningOp(), *second = y.getDefiningOp();
  if (x.getParentBlock() != y.getParentBlock())
    return x.getParentRegion()->isAncestor(y.getParentRegion());
  return !first || (second && first->isBeforeInBlock(second));
}

void Host::requireEqual(Value x, Value y, const Twine &message) {
  x = resolve(x);
  y = resolve(y);
  if (x == y)
    return;
  require((*this)(x) == y, message);
  if (getKnown(y) || (!getKnown(x) && comesFirst(y, x)))
    std::swap(x, y);
  if (!getKnown(y))
    facts.equals[y] = x;
}

} // namespace vyre::tensors
