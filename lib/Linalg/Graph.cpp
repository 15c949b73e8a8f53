//===- Graph.cpp - Which tensors are stored -------------------------------===//

#include "Graph.h"
#include "Attention.h"
#include "Schedules.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace vyre::tensors {

/// A formula up to this cost is computed again for each reader.
constexpr unsigned maxRepeatedCost = 4;
/// Drivers are slow to compile a kernel past these, and its buffers would not
/// fit the least target's bindings.
constexpr unsigned maxFusedCost = 400, maxFusedBuffers = 7,
                   maxFusedReductions = 4;

static std::optional<unsigned> findLastAxis(Host &host, const Extents &shape) {
  for (unsigned axis = shape.size(); axis--;)
    if (host.getKnown(shape[axis]) != 1)
      return axis;
  return std::nullopt;
}

Tensor *Graph::addStored(Type element, const Extents &shape, Value buffer) {
  return add(Tensor{.element = element,
                    .shape = shape,
                    .loc = host.getLoc(),
                    .innerAxis = findLastAxis(host, shape),
                    .buffer = buffer});
}

Tensor *Graph::addOnHost(Type element, Value scalar) {
  return add(Tensor{
      .element = element, .shape = {}, .loc = host.getLoc(), .onHost = scalar});
}

Tensor *Graph::addSplat(Tensor *scalar, const Extents &shape) {
  prepare({{scalar, Reading::ByRow}});
  return add(
      Tensor{scalar->element,
             shape,
             host.getLoc(),
             [=](Launch &e, const Position &) { return e.read(*scalar); },
             {scalar}});
}

Tensor *Graph::add(Reduction reduction) {
  Reduction &own = reductions.emplace_back(std::move(reduction));
  return add(Tensor{.element = own.type,
                    .shape = own.kept,
                    .loc = host.getLoc(),
                    .innerAxis = findLastAxis(host, own.kept),
                    .reduction = &own});
}

//===----------------------------------------------------------------------===//
// Fusion
//===----------------------------------------------------------------------===//

void Graph::settle(Tensor *tensor) {
  Work work(tensor);
  if (work.reductions.empty() && work.cost <= maxRepeatedCost)
    return;
  // Other views of the same operand gain too if that is what is stored.
  if (tensor->cost == 0 && tensor->operands.size() == 1)
    return settle(tensor->operands.front());
  store(tensor);
}

static bool suitRows(const Work &work) {
  return llvm::all_of(work.reductions, std::mem_fn(&Reduction::suitsRows));
}

void Graph::share(Tensor *tensor) {
  // Most likely the readers are later steps on the same rows.
  if (Work work(tensor); work.reductions.empty() || !suitRows(work))
    settle(tensor);
}

void Graph::prepare(ArrayRef<std::pair<Tensor *, Reading>> operands) {
  for (auto [tensor, reading] : operands) {
    tensor->isReadInOrder &=
        reading == Reading::InPlace || reading == Reading::ByRow;
    Work work(tensor);
    bool isRepeated = reading == Reading::ByRow || reading == Reading::Often;
    bool staysFused = work.reductions.empty()
                          ? !isRepeated
                          : reading == Reading::InPlace ||
                                (reading == Reading::ByRow && suitRows(work));
    if (!staysFused)
      settle(tensor);
  }

  SmallVector<Tensor *> all(llvm::make_first_range(operands));
  auto fitsOneKernel = [&] {
    Work work(all);
    auto hasSameRows = [&](const Reduction *reduction) {
      return host.areEqual(host.multiply(reduction->kept),
                           host.multiply(work.reductions.front()->kept));
    };
    return work.cost <= maxFusedCost &&
           work.buffers.size() <= maxFusedBuffers &&
           (work.reductions.size() <= 1 ||
            (work.reductions.size() <= maxFusedReductions && suitRows(work) &&
             llvm::all_of(work.reductions, hasSameRows)));
  };
  std::multimap<std::tuple<size_t, size_t, unsigned>, Tensor *, std::greater<>>
      heaviestFirst;
  for (Tensor *tensor : all) {
    Work work(tensor);
    heaviestFirst.insert(
        {{work.reductions.size(), work.buffers.size(), work.cost}, tensor});
  }
  for (auto [weight, tensor] : heaviestFirst) {
    if (fitsOneKernel())
      return;
    settle(tensor);
    if (Work(tensor).buffers.size() > 1)
      store(tensor);
  }
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

/// Stores the results of the pieces, and leaves `reduction` to combine those.
void Graph::cutIntoPieces(Reduction &reduction) {
  Expr numPieces = countPieces(host, reduction);
  if (host.getKnown(numPieces) == 1)
    return;
  Reduction whole = reduction, pieces = reduction;
  // So that each piece's loads are aligned.
  constexpr uint32_t alignment = 16;
  Value length =
      divideUp(host.multiply(whole.reduced), numPieces * alignment) * alignment;
  pieces.kept.insert(pieces.kept.begin(), numPieces);
  pieces.reduced = {length};
  pieces.term = [=](Launch &e, const Position &kept, const Position &reduced) {
    Expr index = e(kept.front()) * e.getExtent(length) + reduced.front();
    Expr exists = index < e.getCount(whole.reduced);
    Value term = e.speculate(exists, [&] {
      return whole.term(e, Position(llvm::drop_begin(kept)),
                        e.split(index, whole.reduced));
    });
    return Value(exists.select(term, whole.getIdentity(e)));
  };
  Tensor *partial = add(std::move(pieces));
  partial->reduction->isPiece = true;
  store(partial);

  changes.push_back([=, &reduction] { reduction = whole; });
  reduction.reduced = {numPieces};
  reduction.operands = {partial};
  reduction.isAlongReduced = false;
  reduction.isPiece = true;
  reduction.term = [=](Launch &e, Position kept, const Position &reduced) {
    kept.insert(kept.begin(), reduced.front());
    return e.read(*partial, kept);
  };
}

Value Graph::scatter(Tensor *source, Value buffer, Placement getPlace) {
  Location outer = host.getLoc();
  host.setLoc(source->loc);
  SmallVector<Reduction *> shared(Work(source).reductions.getArrayRef());
  Reduction *first = shared.empty() ? nullptr : shared.front();
  Expr count = host.count(source->shape);
  if (shared.size() == 1 && !first->contraction && !first->isPiece &&
      (!first->suitsRows ||
       host.areEqual(host.multiply(source->shape), host.multiply(first->kept))))
    cutIntoPieces(*first);

  auto launch = [&](StringRef name, Expr isIdle, auto schedule) {
    Launch e(host, name);
    for (Tensor *guard : guards)
      e.setInsertionPointToStart(
          scf::IfOp::create(e, e.read(*guard)).thenBlock());
    Value numGroups = schedule(e, Output{*source, buffer, getPlace});
    // With no elements, a kernel may have folded away to nothing.
    if (host.getKnown(count) != 0)
      buffer = e.dispatch(kernels, isIdle.select(0, numGroups));
  };
  if (!first)
    launch("elements", count == 0, scheduleEach);
  else if (!first->contraction)
    launch("reduction", count == 0, [&](Launch &e, const Output &output) {
      return scheduleRows(e, shared, output);
    });
  else if (std::unique_ptr<Attention> attention = Attention::find(host, *first))
    launch("attention", count == 0, [&](Launch &e, const Output &output) {
      return attention->schedule(e, output);
    });
  else
    for (auto [shape, suits] : chooseTileShapes(host, *first))
      launch("contraction", (count == 0) | ~host(suits),
             [&](Launch &e, const Output &output) {
               return scheduleTiles(e, *first, shape, output);
             });
  host.setLoc(outer);
  return buffer;
}

Value Graph::store(Tensor *tensor) {
  if (tensor->buffer)
    return tensor->buffer;
  // A guard that fails leaves the buffer as it is.
  Value room =
      AllocOp::create(host, BufferType::get(getStoredType(tensor->element)),
                      host.count(tensor->shape), /*uninit=*/guards.empty());
  tensor->buffer =
      scatter(tensor, room, [&](Launch &e, const Position &position) -> Value {
        return e.join(position, tensor->shape);
      });
  changes.push_back([=, axis = tensor->innerAxis] {
    tensor->buffer = nullptr;
    tensor->innerAxis = axis;
  });
  tensor->innerAxis = findLastAxis(host, tensor->shape);
  return tensor->buffer;
}

LogicalResult Graph::enter(Tensor *condition,
                           function_ref<LogicalResult()> convert) {
  if (condition)
    settle(condition);
  Host::Facts outerFacts = host.facts;
  size_t outerChanges = changes.size(), outerGuards = guards.size();
  if (Value known = condition ? condition->onHost : nullptr)
    host.facts.guard =
        outerFacts.guard ? host(outerFacts.guard) & known : known;
  else if (condition)
    guards.push_back(condition);
  LogicalResult result = convert();
  while (changes.size() > outerChanges)
    changes.pop_back_val()();
  guards.truncate(outerGuards);
  host.facts = std::move(outerFacts);
  return result;
}

} // namespace vyre::tensors
