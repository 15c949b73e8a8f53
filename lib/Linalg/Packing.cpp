//===- Packing.cpp - Linalg's pack and unpack as formulas -----------------===//
//
// Upstream can decompose them only if their tiles' sizes are static.
//
//===----------------------------------------------------------------------===//

#include "Converter.h"

using namespace mlir;

namespace vyre::tensors {

/// How a packed tensor's axes stand for a plain one's. It has an axis of tiles
/// for each of those, in some order, and then the axes within a tile.
struct Converter::Packing {
  /// Of the plain axis that each axis of tiles is for, and each axis within
  /// one.
  SmallVector<int64_t> outerAxes, innerAxes;
  /// Along each plain axis.
  Extents tile;
};

template <typename Op>
Converter::Packing Converter::getPacking(Op op, const Extents &plain,
                                         const Extents &packed) {
  Packing packing{llvm::to_vector(op.getOuterDimsPerm()),
                  llvm::to_vector(op.getInnerDimsPos()),
                  Extents(plain.size(), host.constant(1))};
  if (packing.outerAxes.empty())
    packing.outerAxes = llvm::to_vector(llvm::seq<int64_t>(plain.size()));
  for (auto [axis, size] : llvm::zip_equal(
           packing.innerAxes, ArrayRef(packed).drop_front(plain.size())))
    packing.tile[axis] = size;
  for (auto [axis, count] : llvm::zip_first(packing.outerAxes, packed))
    host.require(host.resolve(plain[axis]) <=
                     host.multiply({count, packing.tile[axis]}),
                 "the tiles do not cover axis " + Twine(axis));
  return packing;
}

Converter::Converted Converter::convertPack(linalg::PackOp op) {
  Tensor *source = get(op.getSource());
  const Extents &shape = get(op.getDest())->shape;
  Packing packing = getPacking(op, source->shape, shape);
  Tensor *padding = op.getPaddingValue() ? get(op.getPaddingValue()) : nullptr;
  graph.prepare({{source, Reading::Once}});
  Tensors operands = {source};
  if (padding)
    graph.settle(operands.emplace_back(padding));
  auto pack = [=](Launch &e, const Position &position) {
    Position plain(source->shape.size());
    for (auto [axis, index] : llvm::zip_first(packing.outerAxes, position))
      plain[axis] = e(index) * e.getExtent(packing.tile[axis]);
    Expr isInside = e.i1(true);
    for (auto [axis, index] : llvm::zip_equal(
             packing.innerAxes, ArrayRef(position).drop_front(plain.size())))
      plain[axis] = e(plain[axis]) + index;
    for (auto [index, size] : llvm::zip_equal(plain, source->shape))
      isInside = isInside & (e(index) < e.getExtent(size));
    return e
        .ifElse(
            isInside, [&] { return Values{e.read(*source, plain)}; },
            [&] {
              return Values{padding ? e.read(*padding)
                                    : Value(e.zero(source->element))};
            })
        .front();
  };
  return Tensors{graph.add(
      Tensor{source->element, shape, op.getLoc(), pack, operands, 1})};
}

Converter::Converted Converter::convertUnPack(linalg::UnPackOp op) {
  Tensor *source = get(op.getSource());
  const Extents &shape = get(op.getDest())->shape;
  Packing packing = getPacking(op, shape, source->shape);
  graph.prepare({{source, Reading::Once}});
  auto unpack = [=](Launch &e, const Position &position) {
    Position packed;
    for (int64_t axis : packing.outerAxes)
      packed.push_back(e(position[axis]) / e.getExtent(packing.tile[axis]));
    for (int64_t axis : packing.innerAxes)
      packed.push_back(e(position[axis]) % e.getExtent(packing.tile[axis]));
    return e.read(*source, packed);
  };
  return Tensors{graph.add(
      Tensor{source->element, shape, op.getLoc(), unpack, {source}, 1})};
}

} // namespace vyre::tensors
