//===- ControlFlow.cpp - Branches and loops around tensors ----------------===//

#include "Converter.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace vyre::tensors {

/// Otherwise each trip, or each branch, would compute them again.
void Converter::settleCaptured(Operation *op) {
  visitUsedValuesDefinedAbove(
      op->getRegions(), [&](OpOperand *use) { graph.settle(get(use->get())); });
}

Converter::Converted Converter::convertRegion(Region &region,
                                              const Tensors &arguments) {
  for (auto [argument, tensor] :
       llvm::zip_equal(region.getArguments(), arguments))
    define(argument, tensor);
  if (failed(convert(region.front())))
    return failure();
  return llvm::map_to_vector(region.front().getTerminator()->getOperands(),
                             [&](Value value) { return get(value); });
}

/// Gives what `body` does, stored. It may be read only where `condition` holds.
Converter::Converted Converter::convertGuarded(Tensor *condition,
                                               function_ref<Converted()> body) {
  Tensors stored;
  if (failed(graph.enter(condition, [&] {
        Converted results = body();
        for (Tensor *tensor : results.value_or(Tensors()))
          stored.push_back(tensor->onHost
                               ? tensor
                               : graph.addStored(tensor->element, tensor->shape,
                                                 graph.store(tensor)));
        return LogicalResult(results);
      })))
    return failure();
  return stored;
}

Tensor *Converter::choose(Tensor *condition, Tensor *ifTrue, Tensor *ifFalse) {
  Value known = condition->onHost;
  if (known && ifTrue->onHost && ifFalse->onHost)
    return graph.addOnHost(ifTrue->element,
                           host(known).select(ifTrue->onHost, ifFalse->onHost));
  Extents shape = ifTrue->shape;
  if (!known)
    requireShape(shape, ifFalse->shape,
                 "tensors that are chosen by an element's value");
  for (auto [size, other] : llvm::zip_equal(shape, ifFalse->shape))
    if (!host.areEqual(size, other))
      size = host(known).select(size, other);
  graph.prepare({{condition, Reading::Often},
                 {ifTrue, Reading::Once},
                 {ifFalse, Reading::Once}});
  auto pick = [=](Launch &e, const Position &position) {
    return e
        .ifElse(
            e.read(*condition),
            [&] { return Values{e.read(*ifTrue, position)}; },
            [&] { return Values{e.read(*ifFalse, position)}; })
        .front();
  };
  return graph.add(Tensor{ifTrue->element,
                          shape,
                          host.getLoc(),
                          pick,
                          {condition, ifTrue, ifFalse},
                          1,
                          ifTrue->innerAxis});
}

// A program has no branch. So both sides are in it, and the kernels of the side
// that is not taken do nothing.
Converter::Converted Converter::convertIf(scf::IfOp op) {
  settleCaptured(op);
  Tensor *holds = get(op.getCondition());
  graph.settle(holds);
  Tensor *fails =
      holds->onHost
          ? graph.addOnHost(holds->element, ~host(holds->onHost))
          : graph.add(Tensor{holds->element,
                             {},
                             op.getLoc(),
                             [=](Launch &e, const Position &) -> Value {
                               return ~e(e.read(*holds));
                             },
                             {holds}});
  Converted first = convertGuarded(
      holds, [&] { return convertRegion(op.getThenRegion(), {}); });
  if (failed(first) || op.getElseRegion().empty())
    return first;
  Converted second = convertGuarded(
      fails, [&] { return convertRegion(op.getElseRegion(), {}); });
  if (failed(second))
    return failure();
  host.setLoc(op.getLoc());
  for (auto [result, other] : llvm::zip_equal(*first, *second))
    result = choose(holds, result, other);
  return first;
}

/// With `hasFlag`, the first tensor is an i32 that ends the repeat when it is
/// 0.
Converter::Converted
Converter::repeat(Value count, const Tensors &initial, bool hasFlag,
                  function_ref<Converted(Value, const Tensors &)> body) {
  auto describe = [&](ValueRange buffers) {
    Tensors carried;
    for (auto [model, buffer] : llvm::zip_equal(initial, buffers))
      carried.push_back(graph.addStored(model->element, model->shape, buffer));
    return carried;
  };
  Location loc = host.getLoc();
  Values buffers = llvm::map_to_vector<6>(
      initial, [&](Tensor *tensor) { return graph.store(tensor); });
  if (host.facts.guard)
    count = host(host.facts.guard).select(count, 0);
  auto loop = RepeatOp::create(host, count, buffers);
  if (hasFlag)
    loop.setFlag(0);
  OpBuilder::InsertionGuard outer(host);
  host.setInsertionPointToStart(&loop.getBody().front());
  if (failed(graph.enter(nullptr, [&] {
        Converted next = body(loop.getTrip(), describe(loop.getCarried()));
        if (failed(next))
          return failure();
        host.setLoc(loc);
        for (auto [buffer, tensor, model] :
             llvm::zip_equal(buffers, *next, initial)) {
          requireShape(tensor->shape, model->shape,
                       "one trip's tensor and the next's");
          buffer = graph.store(tensor);
        }
        YieldOp::create(host, buffers);
        return success();
      })))
    return failure();
  return describe(loop.getResults());
}

/// The first of the tensors is the condition for another trip. The host looks
/// at it only after a trip, so the first one may have to do nothing.
Converter::Converted
Converter::repeatWhile(const Tensors &initial,
                       function_ref<Converted(const Tensors &)> body) {
  auto resize = [&](Tensors all, unsigned width) {
    Tensor *flag = all.front();
    all.front() = graph.add(Tensor{host.getIntegerType(width),
                                   {},
                                   host.getLoc(),
                                   [=](Launch &e, const Position &) -> Value {
                                     return e(e.read(*flag)).resize(width);
                                   },
                                   {flag},
                                   1});
    return all;
  };
  Converted last =
      repeat(host.constant(INT64_MAX), resize(initial, 32), /*hasFlag=*/true,
             [&](Value, const Tensors &carried) -> Converted {
               Tensors old = resize(carried, 1);
               Converted next = convertGuarded(old.front(), [&] {
                 return body(Tensors(llvm::drop_begin(old)));
               });
               if (failed(next))
                 return failure();
               for (auto [tensor, before] : llvm::zip_equal(*next, old))
                 tensor = choose(old.front(), tensor, before);
               return resize(*next, 32);
             });
  if (failed(last))
    return failure();
  return Tensors(llvm::drop_begin(*last));
}

Converter::Converted Converter::convertFor(scf::ForOp op) {
  settleCaptured(op);
  Tensor *begin = get(op.getLowerBound()), *end = get(op.getUpperBound()),
         *step = get(op.getStep());
  Tensors initial = llvm::map_to_vector(
      op.getInitArgs(), [&](Value value) { return get(value); });
  auto less = op.getUnsignedCmp() ? Expr::Predicate::ult : Expr::Predicate::slt;
  auto convertTrip = [&](Tensor *counter, Tensors arguments) {
    arguments.insert(arguments.begin(), counter);
    return convertRegion(op.getRegion(), arguments);
  };
  if (begin->onHost && end->onHost && step->onHost) {
    Expr first = host(begin->onHost), stride = host(step->onHost);
    Expr makesTrips =
        first.compare(less, end->onHost) & stride.like(0).compare(less, stride);
    Expr count =
        makesTrips.select((host(end->onHost) - first - 1) / stride + 1, 0);
    return repeat(
        count.resize(64), initial, /*hasFlag=*/false,
        [&](Value trip, const Tensors &carried) {
          return convertTrip(
              graph.addOnHost(begin->element,
                              host(trip).resize(first.getWidth()) * stride +
                                  first),
              carried);
        });
  }

  for (Tensor *bound : {begin, end, step})
    graph.settle(bound);
  auto withCounter = [&](Tensor *counter, Tensors carried) {
    Tensor *continues = graph.add(
        Tensor{host.getI1Type(),
               {},
               op.getLoc(),
               [=](Launch &e, const Position &) -> Value {
                 return e(e.read(*counter)).compare(less, e.read(*end)) &
                        e(e.zero(step->element)).compare(less, e.read(*step));
               },
               {counter, end, step},
               1});
    carried.insert(carried.begin(), {continues, counter});
    return carried;
  };
  Converted last = repeatWhile(
      withCounter(begin, initial), [&](const Tensors &carried) -> Converted {
        Tensor *counter = carried.front();
        Converted next =
            convertTrip(counter, Tensors(llvm::drop_begin(carried)));
        if (failed(next))
          return failure();
        return withCounter(
            graph.add(Tensor{counter->element,
                             {},
                             op.getLoc(),
                             [=](Launch &e, const Position &) -> Value {
                               return e(e.read(*counter)) + e.read(*step);
                             },
                             {counter, step},
                             1}),
            *next);
      });
  if (failed(last))
    return failure();
  return Tensors(llvm::drop_begin(*last));
}

Converter::Converted Converter::convertWhile(scf::WhileOp op) {
  settleCaptured(op);
  Converted first = convertRegion(
      op.getBefore(), llvm::map_to_vector(op.getInits(), [&](Value value) {
        return get(value);
      }));
  if (failed(first))
    return failure();
  return repeatWhile(*first, [&](const Tensors &carried) -> Converted {
    Converted next = convertRegion(op.getAfter(), carried);
    return failed(next) ? next : convertRegion(op.getBefore(), *next);
  });
}

} // namespace vyre::tensors
