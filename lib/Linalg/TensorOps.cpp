//===- TensorOps.cpp - The tensor dialect as formulas ---------------------===//

#include "Converter.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace vyre::tensors {

static Expr readIndex(Launch &e, const Tensor &index) {
  return index.onHost
             ? e.getExtent(index.onHost)
             : e.emit<arith::IndexCastOp>(e.getI32Type(), e.read(index));
}

//===----------------------------------------------------------------------===//
// Reshapes
//===----------------------------------------------------------------------===//

Tensor *Converter::reshape(Tensor *source, const Extents &shape) {
  host.requireEqual(host.multiply(source->shape), host.multiply(shape),
                    "a reshape changes the number of elements");
  host.count(shape);
  Tensor *result = graph.addStored(source->element, shape, source->buffer);
  result->elements = source->elements;
  if (source->buffer)
    return result;
  result->operands = {source};
  result->formula = [=](Launch &e, const Position &position) {
    return e.read(*source, e.split(e.join(position, shape), source->shape));
  };
  // The inner axis is the one that ends where the source's does.
  result->innerAxis.reset();
  for (unsigned axis :
       llvm::seq<unsigned>(source->innerAxis ? shape.size() : 0))
    if (host.getKnown(shape[axis]) != 1 &&
        host.areEqual(
            host.multiply(ArrayRef(shape).drop_front(axis + 1)),
            host.multiply(
                ArrayRef(source->shape).drop_front(*source->innerAxis + 1))))
      result->innerAxis = axis;
  return result;
}

Converter::Converted Converter::convertReshape(tensor::ReshapeOp op) {
  Extents shape;
  for (Tensor *size : get(op.getShape())->elements)
    if (size->onHost)
      shape.push_back(host(size->onHost).resize(64, /*isSigned=*/true));
  if (int64_t(shape.size()) != op.getResultType().getRank())
    return op.emitOpError(
        "needs a shape that is a constant, or tensor.from_elements of sizes");
  return Tensors{reshape(get(op.getSource()), shape)};
}

//===----------------------------------------------------------------------===//
// Slices
//===----------------------------------------------------------------------===//

/// A slice's place in a tensor. The offsets may be known only to the device.
struct Converter::Window {
  /// Of the element at `position` in the slice.
  Position locate(Launch &e, const Position &position) const {
    Position whole;
    for (const Value *next = position.begin();
         unsigned axis : llvm::seq<unsigned>(offsets.size())) {
      Expr index = dropped[axis] ? e.i32(0) : e(*next++);
      whole.push_back(index * e.getExtent(strides[axis]) +
                      readIndex(e, *offsets[axis]));
    }
    return whole;
  }

  Tensors offsets;
  Extents strides, shape;
  llvm::SmallBitVector dropped;
};

FailureOr<Converter::Window>
Converter::getWindow(OffsetSizeAndStrideOpInterface op, const Tensor &whole,
                     llvm::SmallBitVector dropped) {
  FailureOr<Extents> sizes = getExtents(op.getMixedSizes(), op);
  FailureOr<Extents> strides =
      failed(sizes) ? sizes : getExtents(op.getMixedStrides(), op);
  if (failed(strides))
    return failure();
  Window window{{}, *strides, {}, std::move(dropped)};
  for (auto [axis, given, size, stride, extent] :
       llvm::enumerate(op.getMixedOffsets(), *sizes, *strides, whole.shape)) {
    Tensor *offset = window.offsets.emplace_back(getScalar(given));
    graph.settle(offset);
    if (!window.dropped[axis])
      window.shape.push_back(size);
    auto isInside = [](Expr first, Expr count, Expr step, Expr limit) {
      return (count == 0) |
             ((first < limit) & (first + (count - 1) * step < limit));
    };
    Tensor *fits =
        offset->onHost
            ? graph.addOnHost(host.getI1Type(),
                              isInside(host(offset->onHost), host(size),
                                       host(stride), host(extent)))
            : graph.add(Tensor{
                  host.getI1Type(),
                  {},
                  op.getLoc(),
                  [=](Launch &e, const Position &) -> Value {
                    return isInside(
                        e(convertStored(e, e.read(*offset), e.getI64Type())),
                        e(e.capture(size)), e(e.capture(stride)),
                        e(e.capture(extent)));
                  },
                  {offset},
                  1});
    if (!fits->onHost || getConstantIntValue(fits->onHost).value_or(0) == 0)
      failUnless(fits, "the slice is out of bounds along axis " + Twine(axis));
  }
  return window;
}

Converter::Converted Converter::convertSlice(tensor::ExtractSliceOp op) {
  Tensor *source = get(op.getSource());
  FailureOr<Window> window = getWindow(op, *source, op.getDroppedDims());
  if (failed(window))
    return failure();
  if (llvm::equal(window->shape, source->shape,
                  [&](Value x, Value y) { return host.areEqual(x, y); }) &&
      op.hasUnitStride())
    return Tensors{source};
  graph.prepare({{source, Reading::Once}});
  Tensor *slice = graph.add(
      Tensor{source->element,
             window->shape,
             op.getLoc(),
             [=, where = *window](Launch &e, const Position &position) {
               return e.read(*source, where.locate(e, position));
             },
             {source}});
  llvm::copy_if(window->offsets, std::back_inserter(slice->operands),
                [](Tensor *offset) { return !offset->onHost; });
  if (std::optional<unsigned> axis = source->innerAxis;
      axis && !window->dropped[*axis])
    slice->innerAxis = llvm::count_if(llvm::seq(*axis), [&](unsigned before) {
      return !window->dropped[before];
    });
  return Tensors{slice};
}

// The program updates a buffer in place unless its old contents are read later.
Converter::Converted Converter::convertInsertion(tensor::InsertSliceOp op) {
  Tensor *source = get(op.getSource()), *whole = get(op.getDest());
  FailureOr<Window> window = getWindow(op, *whole, op.getDroppedDims());
  if (failed(window))
    return failure();
  requireShape(source->shape, window->shape, "the slice and what is inserted");
  Value buffer =
      graph.scatter(source, graph.store(whole),
                    [&](Launch &e, const Position &position) -> Value {
                      return e.join(window->locate(e, position), whole->shape);
                    });
  return Tensors{graph.addStored(whole->element, whole->shape, buffer)};
}

Converter::Converted Converter::convertInsertion(tensor::InsertOp op) {
  Tensor *whole = get(op.getDest());
  Tensors indices;
  for (Value index : op.getIndices())
    graph.settle(indices.emplace_back(get(index)));
  Value buffer = graph.scatter(
      get(op.getScalar()), graph.store(whole),
      [&](Launch &e, const Position &) -> Value {
        Position position;
        Expr isInside = e.i1(true);
        for (auto [index, extent] : llvm::zip_equal(indices, whole->shape)) {
          position.push_back(readIndex(e, *index));
          isInside = isInside & (e(position.back()) < e.getExtent(extent));
        }
        return isInside.select(e.join(position, whole->shape), -1);
      });
  return Tensors{graph.addStored(whole->element, whole->shape, buffer)};
}

Converter::Converted Converter::convertExtract(tensor::ExtractOp op) {
  Tensor *source = get(op.getTensor());
  if (source->shape.empty() && source->elements.empty())
    return Tensors{source};
  std::optional<int64_t> place = 0;
  for (auto [index, extent] : llvm::zip_equal(op.getIndices(), source->shape)) {
    std::optional<int64_t> known = getConstantIntValue(index),
                           size = host.getKnown(extent);
    place = place && known && size && uint64_t(*known) < uint64_t(*size)
                ? std::optional(*place * *size + *known)
                : std::nullopt;
  }
  if (place && !source->elements.empty())
    return Tensors{source->elements[*place]};
  return convertScalarOp(op);
}

//===----------------------------------------------------------------------===//
// Padding and joining
//===----------------------------------------------------------------------===//

FailureOr<Tensor *> Converter::convertGenerator(Block &body,
                                                const Extents &shape) {
  Value yielded = body.getTerminator()->getOperand(0);
  Snippet snippet(body, yielded, /*hasEffects=*/true);
  if (failed(bind(snippet)))
    return failure();
  Tensors operands(llvm::make_second_range(snippet.captured));
  graph.prepare(llvm::map_to_vector(operands, [](Tensor *tensor) {
    return std::pair(tensor, Reading::Often);
  }));
  auto generate = [=](Launch &e, const Position &position) {
    return snippet
        .emit(e,
              [&](BlockArgument index) -> Value {
                return e.emit<arith::IndexCastUIOp>(
                    e.getIndexType(), position[index.getArgNumber()]);
              })
        .front();
  };
  return graph.add(Tensor{getSignless(yielded.getType()), shape, host.getLoc(),
                          generate, operands, snippet.cost});
}

Converter::Converted Converter::convertPad(tensor::PadOp op) {
  Tensor *source = get(op.getSource());
  FailureOr<Extents> low = getExtents(op.getMixedLowPad(), op);
  FailureOr<Extents> high =
      failed(low) ? low : getExtents(op.getMixedHighPad(), op);
  if (failed(high))
    return failure();
  Extents shape;
  for (auto [before, size, after] : llvm::zip_equal(*low, source->shape, *high))
    shape.push_back(host.resolve(size) + before + after);
  FailureOr<Tensor *> padding = convertGenerator(op.getRegion().front(), shape);
  if (failed(padding))
    return failure();
  graph.prepare({{source, Reading::Once}, {*padding, Reading::Once}});
  auto pad = [=, low = *low, padding = *padding](Launch &e,
                                                 const Position &position) {
    Position inner;
    Expr isInside = e.i1(true);
    for (auto [index, before, size, padded] :
         llvm::zip_equal(position, low, source->shape, shape)) {
      inner.push_back(e(index) - e.getExtent(before));
      if (e.host.getKnown(before) != 0 || !e.host.areEqual(size, padded))
        isInside = isInside & (e(inner.back()) < e.getExtent(size));
    }
    return e
        .ifElse(
            isInside, [&] { return Values{e.read(*source, inner)}; },
            [&] { return Values{e.read(*padding, position)}; })
        .front();
  };
  return Tensors{graph.add(Tensor{source->element,
                                  shape,
                                  op.getLoc(),
                                  pad,
                                  {source, *padding},
                                  1,
                                  source->innerAxis})};
}

Converter::Converted Converter::convertConcat(tensor::ConcatOp op) {
  unsigned axis = op.getDim();
  Tensors parts;
  Extents shape = get(op.getInputs().front())->shape, starts;
  Value end = host.constant(0);
  for (Value input : op.getInputs()) {
    Tensor *part = parts.emplace_back(get(input));
    shape[axis] = part->shape[axis];
    requireShape(part->shape, shape, "the tensors to join");
    starts.push_back(
        std::exchange(end, host(end) + host.resolve(part->shape[axis])));
  }
  shape[axis] = end;

  // Each part is written to its place by the kernel that computes it.
  Value buffer =
      AllocOp::create(host, BufferType::get(getStoredType(parts[0]->element)),
                      host.count(shape),
                      /*uninit=*/!graph.isGuardedOnDevice());
  for (auto [part, start] : llvm::zip_equal(parts, starts))
    buffer =
        graph.scatter(part, buffer, [&](Launch &e, Position position) -> Value {
          position[axis] = e(position[axis]) + e.getExtent(start);
          return e.join(position, shape);
        });
  return Tensors{graph.addStored(parts[0]->element, shape, buffer)};
}

//===----------------------------------------------------------------------===//
// The ops
//===----------------------------------------------------------------------===//

/// An op of `arith` or `math` on whole tensors.
Converter::Converted Converter::convertElementwise(Operation *op) {
  Extents shape;
  Tensors operands;
  SmallVector<std::pair<Tensor *, Reading>> readings;
  std::optional<unsigned> innerAxis;
  for (Value operand : op->getOperands()) {
    Tensor *tensor = operands.emplace_back(get(operand));
    bool isWhole = isa<TensorType>(operand.getType());
    readings.emplace_back(tensor, isWhole ? Reading::InPlace : Reading::ByRow);
    if (isWhole && !shape.empty())
      requireShape(tensor->shape, shape, "the operands");
    if (isWhole)
      shape = tensor->shape;
    innerAxis = innerAxis ? innerAxis : tensor->innerAxis;
  }
  graph.prepare(readings);
  Tensors results;
  for (OpResult result : op->getResults()) {
    Type element = getSignless(getElementTypeOrSelf(result));
    auto compute = [=](Launch &e, const Position &position) -> Value {
      Values scalars;
      for (Tensor *operand : operands)
        scalars.push_back(
            e.read(*operand, operand->shape.empty() ? Position() : position));
      if (isa<tensor::BitcastOp, UnrealizedConversionCastOp>(op))
        return e(scalars.front()).bitcast(element);
      Operation *scalarOp = e.clone(*op);
      scalarOp->setOperands(scalars);
      for (Value each : scalarOp->getResults())
        each.setType(getElementTypeOrSelf(each));
      return scalarOp->getResult(result.getResultNumber());
    };
    results.push_back(graph.add(Tensor{element, shape, op->getLoc(), compute,
                                       operands, Snippet(op).cost, innerAxis}));
  }
  return results;
}

static bool changesOnlySign(UnrealizedConversionCastOp op) {
  auto from = dyn_cast<RankedTensorType>(
      op.getNumOperands() == 1 ? op.getOperand(0).getType() : op.getType(0));
  auto to = dyn_cast<RankedTensorType>(op.getType(0));
  return op.getNumOperands() == 1 && op.getNumResults() == 1 && from && to &&
         from.getShape() == to.getShape() &&
         getSignless(from.getElementType()) == getSignless(to.getElementType());
}

Converter::Converted Converter::convertTensorOp(Operation *op) {
  auto withShape = [&](ValueRange dynamicSizes, auto make) -> Converted {
    auto type = cast<RankedTensorType>(op->getResult(0).getType());
    FailureOr<Extents> shape =
        getExtents(getMixedValues(type.getShape(), dynamicSizes, host), op);
    FailureOr<Tensor *> tensor = failure();
    if (failed(shape) ||
        failed(tensor = make(getSignless(type.getElementType()), *shape)))
      return failure();
    return Tensors{*tensor};
  };
  auto makeZeros = [&](Type element, const Extents &shape) {
    return graph.add(
        Tensor{element, shape, op->getLoc(),
               [=](Launch &e, const Position &) { return e.zero(element); }});
  };
  using namespace tensor;
  return TypeSwitch<Operation *, Converted>(op)
      .Case<tensor::CastOp, bufferization::ToTensorOp>(
          [&](auto) { return Tensors{get(op->getOperand(0))}; })
      .Case([&](bufferization::MaterializeInDestinationOp copy) {
        Tensor *source = get(copy.getSource());
        requireShape(source->shape, get(copy.getDest())->shape,
                     "the source and the destination");
        return Tensors{source};
      })
      .Case([&](EmptyOp empty) {
        return withShape(empty.getDynamicSizes(), makeZeros);
      })
      // Lifting a loop of branches leaves these.
      .Case([&](ub::PoisonOp poison) {
        auto type = cast<ShapedType>(poison.getType());
        return Tensors{makeZeros(
            getSignless(type.getElementType()),
            llvm::map_to_vector<6>(type.getShape(), [&](int64_t size) -> Value {
              return host.constant(ShapedType::isStatic(size) ? size : 0);
            }))};
      })
      .Case([&](bufferization::AllocTensorOp alloc) -> Converted {
        return alloc.getCopy() ? Tensors{get(alloc.getCopy())}
                               : withShape(alloc.getDynamicSizes(), makeZeros);
      })
      .Case([&](SplatOp splat) {
        return withShape(splat.getDynamicSizes(),
                         [&](Type, const Extents &shape) {
                           return graph.addSplat(get(splat.getInput()), shape);
                         });
      })
      .Case([&](GenerateOp generate) {
        return withShape(
            generate.getDynamicExtents(), [&](Type, const Extents &shape) {
              return convertGenerator(generate.getBody().front(), shape);
            });
      })
      .Case([&](FromElementsOp list) {
        return withShape({}, [&](Type element, const Extents &shape) {
          return addList(
              llvm::map_to_vector(list.getElements(),
                                  [&](Value scalar) { return get(scalar); }),
              element, shape);
        });
      })
      .Case([&](DimOp dim) -> Converted {
        Value axis = get(dim.getIndex())->onHost, size = host.constant(0);
        if (!axis)
          return convertScalarOp(op);
        for (auto [candidate, extent] :
             llvm::enumerate(get(dim.getSource())->shape))
          size = (host(axis) == candidate).select(host.resolve(extent), size);
        return Tensors{graph.addOnHost(host.getIndexType(), size)};
      })
      .Case([&](CollapseShapeOp collapse) {
        Tensor *source = get(collapse.getSrc());
        Extents shape;
        for (const ReassociationIndices &group :
             collapse.getReassociationIndices())
          shape.push_back(host.multiply(
              ArrayRef(source->shape).slice(group.front(), group.size())));
        return Tensors{reshape(source, shape)};
      })
      .Case([&](ExpandShapeOp expand) -> Converted {
        FailureOr<Extents> shape = getExtents(expand.getMixedOutputShape(), op);
        if (failed(shape))
          return failure();
        Tensor *source = get(expand.getSrc());
        for (auto [size, group] :
             llvm::zip(source->shape, expand.getReassociationIndices()))
          host.requireEqual(size,
                            host.multiply(ArrayRef(*shape).slice(group.front(),
                                                                 group.size())),
                            "a reshape changes the number of elements");
        return Tensors{reshape(source, *shape)};
      })
      .Case([&](ReshapeOp reshaped) { return convertReshape(reshaped); })
      .Case([&](tensor::ExtractOp extract) { return convertExtract(extract); })
      .Case([&](ExtractSliceOp slice) { return convertSlice(slice); })
      .Case<tensor::InsertOp, InsertSliceOp>(
          [&](auto insert) { return convertInsertion(insert); })
      .Case([&](GatherOp gather) { return convertGather(gather); })
      .Case([&](ScatterOp scatter) { return convertScatter(scatter); })
      .Case([&](PadOp pad) { return convertPad(pad); })
      .Case([&](ConcatOp concat) { return convertConcat(concat); })
      .Default([&](Operation *) -> Converted {
        auto cast = dyn_cast<UnrealizedConversionCastOp>(op);
        if (op->hasTrait<OpTrait::Elementwise>() ||
            isa<tensor::BitcastOp>(op) || (cast && changesOnlySign(cast)))
          return convertElementwise(op);
        return op->emitOpError("is not supported in a function on tensors");
      });
}

} // namespace vyre::tensors
