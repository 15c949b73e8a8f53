//===- Indexing.cpp - The tensor dialect's gather and scatter -------------===//

#include "Converter.h"

using namespace mlir;

namespace vyre::tensors {

namespace {
/// Slices of a whole tensor, each at a list of coordinates. Together they have
/// the axes of `indices` but for its last, and then the axes of a slice.
struct Slices {
  Slices(const Tensor *whole, const Tensor *indices, ArrayRef<int64_t> axes,
         int64_t rank)
      : whole(whole), indices(indices), axes(axes),
        keepsAxes(size_t(rank) + 1 ==
                  indices->shape.size() + whole->shape.size()) {}

  Extents getShape(Host &host) const {
    Extents shape(ArrayRef(indices->shape).drop_back());
    for (auto [axis, size] : llvm::enumerate(whole->shape))
      if (!llvm::is_contained(axes, axis))
        shape.push_back(size);
      else if (keepsAxes)
        shape.push_back(host.constant(1));
    return shape;
  }

  /// Gives an element's position in the whole, and whether that exists.
  std::pair<Position, Expr> locate(Launch &e, const Position &position) const {
    Position list(ArrayRef(position).take_front(indices->shape.size() - 1)),
        found;
    const Value *next = position.begin() + list.size();
    list.push_back(nullptr);
    Expr isInside = e.i1(true);
    for (auto [axis, size] : llvm::enumerate(whole->shape)) {
      const int64_t *listed = llvm::find(axes, axis);
      if (listed == axes.end()) {
        found.push_back(*next++);
        continue;
      }
      next += keepsAxes;
      list.back() = e.i32(listed - axes.begin());
      Value given = e.read(*indices, list);
      Expr index = given.getType().isIndex()
                       ? e(convertStored(e, given, e.getI64Type()))
                       : e(given).resize(64, /*isSigned=*/true);
      isInside = isInside & (index < e.getExtent(size).resize(64));
      found.push_back(index.resize(32));
    }
    return {found, isInside};
  }

  const Tensor *whole, *indices;
  /// Those of the whole that the coordinates are along.
  SmallVector<int64_t> axes;
  /// Whether a slice has those too, with a size of 1.
  bool keepsAxes;
};
} // namespace

Converter::Converted Converter::convertGather(tensor::GatherOp op) {
  Tensor *source = get(op.getSource()), *indices = get(op.getIndices());
  graph.prepare({{source, Reading::Often}, {indices, Reading::Often}});
  Slices slices(source, indices, op.getGatherDims(),
                op.getResultType().getRank());
  auto gather = [=](Launch &e, const Position &position) {
    auto [found, isInside] = slices.locate(e, position);
    return e
        .ifElse(
            isInside, [&] { return Values{e.read(*source, found)}; },
            [&] { return Values{e.zero(source->element)}; })
        .front();
  };
  return Tensors{graph.add(Tensor{source->element,
                                  slices.getShape(host),
                                  op.getLoc(),
                                  gather,
                                  {source, indices},
                                  1})};
}

Converter::Converted Converter::convertScatter(tensor::ScatterOp op) {
  Tensor *source = get(op.getSource()), *whole = get(op.getDest()),
         *indices = get(op.getIndices());
  graph.store(indices);
  Slices slices(whole, indices, op.getScatterDims(),
                op.getSourceType().getRank());
  requireShape(source->shape, slices.getShape(host),
               "the slices and what is scattered");
  Value buffer =
      graph.scatter(source, graph.store(whole),
                    [&](Launch &e, const Position &position) -> Value {
                      auto [found, isInside] = slices.locate(e, position);
                      return isInside.select(e.join(found, whole->shape), -1);
                    });
  return Tensors{graph.addStored(whole->element, whole->shape, buffer)};
}

} // namespace vyre::tensors
