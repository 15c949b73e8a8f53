//===- StructuredOps.cpp - Linalg's ops as formulas and reductions --------===//
//
// Each of linalg's structured ops is a body and some indexing maps, so none is
// known here by its name. A contraction is recognised by its body too.
//
//===----------------------------------------------------------------------===//

#include "Nest.h"
#include "Selection.h"

#include "mlir/IR/Remarks.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace vyre::tensors {

/// Up to this many terms, an element's invocation adds them up by itself.
constexpr int64_t maxSerialTerms = 32;
/// A tile is mostly padding for a factor that has fewer rows or columns.
constexpr int64_t minTiledExtent = 8;
/// With fewer rows, and more terms, one workgroup for each is too few.
constexpr int64_t minFusedRows = 64, maxLoneRowTerms = 16384;

static std::optional<arith::AtomicRMWKind> getCombinerKind(Operation *op) {
  using namespace arith;
  using enum AtomicRMWKind;
  return TypeSwitch<Operation *, std::optional<AtomicRMWKind>>(op)
      .Case([](AddFOp) { return addf; })
      .Case([](AddIOp) { return addi; })
      .Case([](MulFOp) { return mulf; })
      .Case([](MulIOp) { return muli; })
      .Case([](MaximumFOp) { return maximumf; })
      .Case([](MinimumFOp) { return minimumf; })
      .Case([](MaxNumFOp) { return maxnumf; })
      .Case([](MinNumFOp) { return minnumf; })
      .Case([](MaxSIOp) { return maxs; })
      .Case([](MinSIOp) { return mins; })
      .Case([](MaxUIOp) { return maxu; })
      .Case([](MinUIOp) { return minu; })
      .Case([](AndIOp) { return andi; })
      .Case([](OrIOp) { return ori; })
      .Case([](XOrIOp) { return xori; })
      .Default(std::nullopt);
}

namespace {
class StructuredOp {
public:
  StructuredOp(Converter &converter, linalg::LinalgOp op)
      : converter(converter), host(converter.host), graph(converter.graph),
        op(op), body(*op.getBlock()) {}

  FailureOr<SmallVector<Tensor *>> convert();

private:
  LogicalResult findExtents();
  /// If the op writes only a part of the output, has that part stand for it.
  LogicalResult viewOutput(unsigned operand);
  void chooseLoops(unsigned output);
  FailureOr<Tensor *> convertOutput(unsigned output);
  FailureOr<Tensor *> convertSerially(unsigned output);
  FailureOr<Tensor *> convertReduction(unsigned output,
                                       arith::AtomicRMWKind kind, Value term);
  FailureOr<Tensor *> convertSelection(const Selection &selection);
  std::optional<Contraction> findContraction(const Reduction &reduction,
                                             Value term);
  Tensor *findPlainFactor(Value factor, ArrayRef<unsigned> otherAxes);

  BlockArgument getAccumulator(unsigned output) {
    return body.getArgument(op.getNumDpsInputs() + output);
  }
  Value getYielded(unsigned output) {
    return body.getTerminator()->getOperand(output);
  }
  bool isAccumulator(BlockArgument argument) {
    return argument.getArgNumber() >= op.getNumDpsInputs();
  }
  Reading getReading(unsigned operand, ArrayRef<unsigned> loops);
  /// Readies what a snippet reads as it runs over `loops`, and lists that.
  SmallVector<Tensor *> prepare(const Snippet &snippet,
                                ArrayRef<unsigned> loops, bool keepsReductions);
  /// The loop along which the snippet reads memory in order.
  std::optional<unsigned> findInnerLoop(const Snippet &snippet);
  bool isAlongReduced(const Snippet &snippet) {
    std::optional<unsigned> loop = findInnerLoop(snippet);
    return !loop || llvm::is_contained(nest.reduced, *loop);
  }

  Converter &converter;
  Host &host;
  Graph &graph;
  linalg::LinalgOp op;
  Block &body;
  Nest nest;
  struct Window {
    Tensor *whole;
    std::function<Position(Launch &, const Position &)> locate;
  };
  /// By operand.
  std::map<unsigned, Window> windows;
};
} // namespace

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

LogicalResult StructuredOp::findExtents() {
  nest.extents.resize(op.getNumLoops());
  auto forEachAxis = [&](auto visit) {
    for (auto [operand, tensor, map] :
         llvm::enumerate(nest.operands, nest.maps))
      for (auto [axis, index, size] :
           llvm::enumerate(map.getResults(), tensor->shape))
        visit(index, size,
              ("axis " + Twine(axis) + " of operand " + Twine(operand) +
               " of '" + op->getName().getStringRef() + "'")
                  .str());
  };
  forEachAxis([&](AffineExpr index, Value size, const std::string &axis) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    if (!loop)
      return;
    Value &extent = nest.extents[loop.getPosition()];
    extent = extent ? extent : size;
    host.requireEqual(extent, size,
                      axis + " differs in size from an earlier operand's");
  });
  if (llvm::is_contained(nest.extents, Value()) ||
      llvm::any_of(nest.maps, std::mem_fn(&AffineMap::getNumSymbols)))
    return op.emitOpError("has a loop whose extent is no operand's size");

  // As upstream's verifier does for static shapes, check the first and the last
  // trip.
  forEachAxis([&](AffineExpr index, Value size, const std::string &axis) {
    if (isa<AffineDimExpr>(index))
      return;
    Expr zero = host.constant(0);
    Values last =
        llvm::map_to_vector<6>(nest.extents, [&](Value extent) -> Value {
          return host.resolve(extent) - 1;
        });
    host.require((host.multiply(nest.extents) == 0) |
                     ((evaluate(index, Values(last.size(), zero), zero) <
                       host.resolve(size)) &
                      (evaluate(index, last, zero) < host.resolve(size))),
                 axis + " is too short");
  });
  return success();
}

/// The loop whose every trip gives the index another value, if there is one.
static std::optional<unsigned> findSoleLoop(AffineExpr index) {
  if (auto loop = dyn_cast<AffineDimExpr>(index))
    return loop.getPosition();
  auto binary = dyn_cast<AffineBinaryOpExpr>(index);
  if (binary && isa<AffineConstantExpr>(binary.getRHS()) &&
      binary.getRHS() != 0 &&
      llvm::is_contained({AffineExprKind::Add, AffineExprKind::Mul},
                         index.getKind()))
    return findSoleLoop(binary.getLHS());
  return std::nullopt;
}

LogicalResult StructuredOp::viewOutput(unsigned operand) {
  AffineMap map = nest.maps[operand];
  Tensor *whole = nest.operands[operand];
  llvm::SetVector<unsigned> loops;
  bool coversAll = true;
  for (auto [index, size] : llvm::zip_equal(map.getResults(), whole->shape)) {
    std::optional<unsigned> loop = findSoleLoop(index);
    coversAll &= loop ? loops.insert(*loop) && isa<AffineDimExpr>(index)
                      : index == 0 && host.getKnown(size) == 1;
  }
  if (coversAll)
    return success();
  for (unsigned loop : llvm::seq(op.getNumLoops()))
    if (map.isFunctionOfDim(loop) && !loops.contains(loop))
      return op.emitOpError(
          "may write one element of an output for several positions of its "
          "loops; each loop there needs an axis of its own");

  Window &window = windows[operand];
  window.whole = whole;
  window.locate = [=, numLoops = op.getNumLoops()](Launch &e,
                                                   const Position &position) {
    Position at(numLoops);
    for (auto [loop, index] : llvm::zip_equal(loops, position))
      at[loop] = index;
    return llvm::map_to_vector<6>(map.getResults(),
                                  [&](AffineExpr index) -> Value {
                                    return evaluate(index, at, e.i32(0));
                                  });
  };
  graph.prepare({{whole, Reading::Once}});
  auto read = [=, locate = window.locate](Launch &e, const Position &position) {
    return e.read(*whole, locate(e, position));
  };
  nest.operands[operand] =
      graph.add(Tensor{whole->element,
                       nest.getExtents(loops.getArrayRef()),
                       op.getLoc(),
                       read,
                       {whole},
                       1});
  nest.maps[operand] = AffineMap::getMultiDimMapWithTargets(
      op.getNumLoops(), loops.getArrayRef(), op.getContext());
  return success();
}

void StructuredOp::chooseLoops(unsigned output) {
  nest.kept.clear();
  nest.reduced.clear();
  for (AffineExpr index :
       nest.maps[getAccumulator(output).getArgNumber()].getResults()) {
    if (auto loop = dyn_cast<AffineDimExpr>(index)) {
      nest.kept.push_back(loop.getPosition());
      continue;
    }
    // A loop of one trip, which nothing else uses.
    nest.kept.push_back(nest.extents.size());
    nest.extents.push_back(host.constant(1));
  }
  for (unsigned loop : llvm::seq(op.getNumLoops()))
    if (!llvm::is_contained(nest.kept, loop))
      nest.reduced.push_back(loop);
}

Reading StructuredOp::getReading(unsigned operand, ArrayRef<unsigned> loops) {
  auto isProper = [&](Value extent) { return host.getKnown(extent) != 1; };
  Loops used, all;
  for (auto [index, size] : llvm::zip_equal(nest.maps[operand].getResults(),
                                            nest.operands[operand]->shape)) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    if (isProper(size) && !loop)
      return Reading::Often;
    if (isProper(size))
      used.push_back(loop.getPosition());
  }
  llvm::copy_if(loops, std::back_inserter(all),
                [&](unsigned loop) { return isProper(nest.extents[loop]); });
  if (used == all)
    return Reading::InPlace;
  if (ArrayRef(all).take_front(used.size()) == ArrayRef(used))
    return Reading::ByRow;
  return std::ranges::is_permutation(used, all) ? Reading::Once
                                                : Reading::Often;
}

SmallVector<Tensor *> StructuredOp::prepare(const Snippet &snippet,
                                            ArrayRef<unsigned> loops,
                                            bool keepsReductions) {
  SmallVector<std::pair<Tensor *, Reading>> readings;
  for (BlockArgument argument : snippet.arguments) {
    Reading reading = getReading(argument.getArgNumber(), loops);
    if (!keepsReductions)
      reading = reading == Reading::InPlace || reading == Reading::Once
                    ? Reading::Once
                    : Reading::Often;
    readings.emplace_back(nest.operands[argument.getArgNumber()], reading);
  }
  for (auto [value, tensor] : snippet.captured)
    readings.emplace_back(tensor, Reading::Often);
  graph.prepare(readings);
  return SmallVector<Tensor *>(llvm::make_first_range(readings));
}

std::optional<unsigned> StructuredOp::findInnerLoop(const Snippet &snippet) {
  // The operand with the most axes is likely the largest.
  std::optional<unsigned> inner;
  size_t rank = 0;
  for (BlockArgument argument : snippet.arguments) {
    const Tensor &tensor = *nest.operands[argument.getArgNumber()];
    if (!tensor.innerAxis || tensor.shape.size() <= rank)
      continue;
    AffineExpr index =
        nest.maps[argument.getArgNumber()].getResult(*tensor.innerAxis);
    for (unsigned loop : llvm::concat<unsigned>(nest.reduced, nest.kept)) {
      if (index.isFunctionOfDim(loop) &&
          host.getKnown(nest.extents[loop]) != 1) {
        inner = loop;
        rank = tensor.shape.size();
      }
    }
  }
  return inner;
}

//===----------------------------------------------------------------------===//
// Outputs
//===----------------------------------------------------------------------===//

/// Each element's invocation runs the body for each of its terms in order.
FailureOr<Tensor *> StructuredOp::convertSerially(unsigned output) {
  // The outputs that this one depends on are computed beside it.
  llvm::SetVector<unsigned> outputs;
  outputs.insert(output);
  auto makeSnippet = [&] {
    return Snippet(
        body,
        llvm::map_to_vector(outputs,
                            [&](unsigned each) { return getYielded(each); }),
        /*hasEffects=*/true);
  };
  for (size_t known = 0; known != outputs.size() && !nest.reduced.empty();) {
    known = outputs.size();
    for (BlockArgument argument : makeSnippet().arguments)
      if (isAccumulator(argument))
        outputs.insert(argument.getArgNumber() - op.getNumDpsInputs());
  }
  Snippet snippet = makeSnippet();
  if (failed(converter.bind(snippet)))
    return failure();
  SmallVector<BlockArgument> accumulators;
  for (unsigned each :
       nest.reduced.empty() ? ArrayRef<unsigned>() : outputs.getArrayRef()) {
    BlockArgument accumulator = accumulators.emplace_back(getAccumulator(each));
    if (llvm::any_of(
            nest.reduced,
            [&](unsigned loop) {
              return nest.maps[accumulator.getArgNumber()].isFunctionOfDim(
                  loop);
            }) ||
        nest.maps[accumulator.getArgNumber()].getNumResults() !=
            nest.kept.size())
      return op.emitOpError("has outputs that depend on each other, and are "
                            "reduced over different loops");
    snippet.arguments.insert(accumulator);
  }

  Tensor result{getSignless(getYielded(output).getType()),
                nest.getExtents(nest.kept), op.getLoc()};
  Extents reduced = nest.getExtents(nest.reduced);
  std::optional<int64_t> numTerms = host.getKnown(host.multiply(reduced));
  result.operands = prepare(
      snippet, llvm::to_vector(llvm::concat<unsigned>(nest.kept, nest.reduced)),
      numTerms == 1);
  host.count(reduced);
  result.cost =
      numTerms == 1 ? snippet.cost : (snippet.cost + 1) * maxSerialTerms;
  if (std::optional<unsigned> loop = findInnerLoop(snippet);
      loop && llvm::is_contained(nest.kept, *loop))
    result.innerAxis = llvm::find(nest.kept, *loop) - nest.kept.begin();
  result.formula = [=, nest = nest](Launch &e, const Position &kept) {
    Position origin = nest.getLoops(kept, Position(reduced.size(), e.i32(0)));
    if (numTerms == 1)
      return nest.emit(e, snippet, origin).front();
    Values initial;
    for (BlockArgument accumulator : accumulators)
      initial.push_back(
          nest.readOperand(e, accumulator.getArgNumber(), origin));
    return e
        .forLoop(e.i32(0), e.getCount(reduced), 1, initial,
                 [&](Expr term, ValueRange totals) {
                   DenseMap<Value, Value> updated;
                   for (auto [accumulator, total] :
                        llvm::zip_equal(accumulators, totals))
                     updated[accumulator] = total;
                   return nest.emit(e, snippet,
                                    nest.getLoops(kept, e.split(term, reduced)),
                                    updated);
                 })
        .front();
  };
  return graph.add(std::move(result));
}

Tensor *StructuredOp::findPlainFactor(Value factor,
                                      ArrayRef<unsigned> otherAxes) {
  auto argument = dyn_cast<BlockArgument>(factor);
  if (!argument || argument.getOwner() != &body)
    return nullptr;
  Loops loops;
  for (auto [axis, loop] : llvm::enumerate(nest.kept))
    if (!llvm::is_contained(otherAxes, axis))
      loops.push_back(loop);
  loops.append(nest.reduced);
  return getReading(argument.getArgNumber(), loops) == Reading::InPlace
             ? nest.operands[argument.getArgNumber()]
             : nullptr;
}

std::optional<Contraction>
StructuredOp::findContraction(const Reduction &reduction, Value term) {
  Operation *product = term.getDefiningOp();
  using enum arith::AtomicRMWKind;
  if (!isa_and_present<arith::MulFOp, arith::MulIOp>(product) ||
      product->getBlock() != &body ||
      (reduction.kind != addf && reduction.kind != addi) ||
      !isScalar(reduction.type) || reduction.type.isInteger(1) ||
      Snippet(body, term, /*hasEffects=*/true).ops.size() !=
          Snippet(body, term, /*hasEffects=*/false).ops.size())
    return std::nullopt;
  std::array<Snippet, 2> snippets = {
      Snippet(body, product->getOperand(0), /*hasEffects=*/false),
      Snippet(body, product->getOperand(1), /*hasEffects=*/false)};
  Contraction contraction;
  for (auto [which, factor] : llvm::enumerate(contraction.factors)) {
    Extents extents;
    for (auto [axis, loop] : llvm::enumerate(nest.kept)) {
      if (loop < op.getNumLoops() && nest.dependsOn(snippets[which], loop) &&
          !nest.dependsOn(snippets[!which], loop)) {
        factor.axes.push_back(axis);
        extents.push_back(nest.extents[loop]);
      }
    }
    if (host.getKnown(host.multiply(extents)).value_or(minTiledExtent) <
        minTiledExtent)
      return std::nullopt;
  }
  auto makeTerm = [&](Snippet snippet) -> Term {
    // It is a part of the term, which has been bound.
    (void)converter.bind(snippet);
    return [snippet, nest = nest](Launch &e, const Position &kept,
                                  const Position &reduced) {
      return nest.emit(e, snippet, nest.getLoops(kept, reduced)).front();
    };
  };
  auto findHalf = [&](Value operand) {
    auto extend = operand.getDefiningOp<arith::ExtFOp>();
    Value source =
        extend && extend->getBlock() == &body ? extend.getIn() : operand;
    return source.getType().isF16() && !operand.getType().isF64() ? source
                                                                  : nullptr;
  };
  for (auto [which, snippet, factor] :
       llvm::enumerate(snippets, contraction.factors)) {
    Value operand = product->getOperand(which);
    (void)converter.bind(snippet);
    factor.plain = findPlainFactor(operand, contraction.factors[!which].axes);
    prepare(snippet,
            llvm::to_vector(llvm::concat<unsigned>(nest.kept, nest.reduced)),
            /*keepsReductions=*/false);
    factor.isAlongReduced = isAlongReduced(snippet);
    factor.get = makeTerm(snippet);
    if (llvm::all_of(product->getOperands(), findHalf))
      factor.getNarrow =
          makeTerm(Snippet(body, findHalf(operand), /*hasEffects=*/false));
  }
  // Neighbouring invocations have neighbouring columns.
  auto &[rows, columns] = contraction.factors;
  if (rows.axes.back() > columns.axes.back())
    std::swap(rows, columns);
  return contraction;
}

FailureOr<Tensor *> StructuredOp::convertReduction(unsigned output,
                                                   arith::AtomicRMWKind kind,
                                                   Value term) {
  Snippet snippet(body, term, /*hasEffects=*/true);
  if (failed(converter.bind(snippet)))
    return failure();
  Reduction reduction{
      nest.getExtents(nest.kept),
      nest.getExtents(nest.reduced),
      term.getType(),
      kind,
      [snippet, nest = nest](Launch &e, const Position &kept,
                             const Position &reduced) {
        return nest.emit(e, snippet, nest.getLoops(kept, reduced)).front();
      },
      {}};
  reduction.contraction = findContraction(reduction, term);
  Expr numRows = host.multiply(reduction.kept);
  reduction.suitsRows =
      !reduction.contraction && isAlongReduced(snippet) &&
      (host.getKnown(numRows).value_or(minFusedRows) >= minFusedRows ||
       host.getKnown(host.multiply(reduction.reduced)).value_or(INT64_MAX) <=
           maxLoneRowTerms);
  reduction.operands = prepare(
      snippet, llvm::to_vector(llvm::concat<unsigned>(nest.kept, nest.reduced)),
      reduction.suitsRows);
  // Earlier reductions stay in the kernel only if they are over the same rows.
  for (Tensor *operand : reduction.operands)
    if (!llvm::all_of(Work(operand).reductions, [&](const Reduction *earlier) {
          return earlier->suitsRows &&
                 host.areEqual(host.multiply(earlier->kept), numRows);
        }))
      graph.settle(operand);
  reduction.isAlongReduced = isAlongReduced(snippet);

  Tensor *initial = nest.operands[getAccumulator(output).getArgNumber()],
         *terms = graph.add(std::move(reduction));
  graph.prepare({{initial, Reading::InPlace}, {terms, Reading::InPlace}});
  auto combine = [=](Launch &e, const Position &position) {
    Value first = e.read(*initial, position);
    return terms->reduction->combine(e, first, e.read(*terms, position));
  };
  return graph.add(Tensor{terms->element,
                          terms->shape,
                          op.getLoc(),
                          combine,
                          {initial, terms},
                          1,
                          terms->innerAxis});
}

FailureOr<Tensor *> StructuredOp::convertSelection(const Selection &selection) {
  Snippet snippet(body, selection.terms, /*hasEffects=*/true);
  if (failed(converter.bind(snippet)))
    return failure();
  SmallVector<Tensor *> initial;
  for (BlockArgument accumulator : selection.accumulators)
    initial.push_back(nest.operands[accumulator.getArgNumber()]);
  SmallVector<Tensor *> operands = prepare(
      snippet, llvm::to_vector(llvm::concat<unsigned>(nest.kept, nest.reduced)),
      /*keepsReductions=*/false);
  Extents reduced = nest.getExtents(nest.reduced);
  return selection.reduce(
      graph, initial,
      {host.count(reduced), operands,
       [=, nest = nest](Launch &e, const Position &kept, Value index) {
         return nest.emit(e, snippet,
                          nest.getLoops(kept, e.split(index, reduced)));
       }});
}

FailureOr<Tensor *> StructuredOp::convertOutput(unsigned output) {
  chooseLoops(output);
  if (nest.reduced.empty()) {
    if (Tensor *copied = findCopied(converter, nest, getYielded(output)))
      return copied;
    return convertSerially(output);
  }

  // The terms may be combined in any order if the body is `total + term`, or
  // the like, and nothing else needs a total.
  Operation *combiner = getYielded(output).getDefiningOp();
  std::optional<arith::AtomicRMWKind> kind =
      combiner ? getCombinerKind(combiner) : std::nullopt;
  Value term;
  if (kind && llvm::count(combiner->getOperands(), getAccumulator(output)) == 1)
    term =
        combiner->getOperand(combiner->getOperand(0) == getAccumulator(output));
  bool isParallel =
      term && !term.getType().isIndex() && term.getType().isIntOrFloat() &&
      llvm::none_of(
          Snippet(body, term, /*hasEffects=*/true).arguments,
          [&](BlockArgument argument) { return isAccumulator(argument); });
  if (host.getKnown(host.multiply(nest.getExtents(nest.reduced)))
              .value_or(INT64_MAX) <= maxSerialTerms &&
      !(isParallel &&
        isa_and_present<arith::MulFOp, arith::MulIOp>(term.getDefiningOp()) &&
        host.getKnown(host.multiply(nest.getExtents(nest.reduced))) >
            minTiledExtent))
    return convertSerially(output);
  if (isParallel)
    return convertReduction(output, *kind, term);
  if (std::optional<Selection> selection = Selection::find(op, output))
    return convertSelection(*selection);
  remark::missed(op.getLoc(),
                 remark::RemarkOpts::name("SerialReduction").category("linalg"))
      << remark::reason(
             "one invocation takes all the terms of each result, since the "
             "body is not a sum, product, extreme, bitwise op or selection");
  return convertSerially(output);
}

FailureOr<SmallVector<Tensor *>> StructuredOp::convert() {
  for (Value operand : op->getOperands())
    nest.operands.push_back(converter.get(operand));
  nest.maps = op.getIndexingMapsArray();
  if (failed(findExtents()))
    return failure();
  for (BlockArgument accumulator : op.getRegionOutputArgs())
    if (failed(viewOutput(accumulator.getArgNumber())))
      return failure();
  SmallVector<Tensor *> results(op.getNumDpsInits());
  for (auto [output, result] : llvm::enumerate(results)) {
    if (op->getNumResults() && op->getResult(output).use_empty())
      continue;
    FailureOr<Tensor *> tensor = convertOutput(output);
    if (failed(tensor))
      return failure();
    result = *tensor;
    auto found = windows.find(op.getNumDpsInputs() + output);
    if (found == windows.end())
      continue;
    const auto &[whole, locate] = found->second;
    Value buffer =
        graph.scatter(result, graph.store(whole),
                      [&](Launch &e, const Position &position) -> Value {
                        return e.join(locate(e, position), whole->shape);
                      });
    result = graph.addStored(whole->element, whole->shape, buffer);
  }
  return results;
}

FailureOr<SmallVector<Tensor *>> convertStructuredOp(Converter &converter,
                                                     linalg::LinalgOp op) {
  return StructuredOp(converter, op).convert();
}

} // namespace vyre::tensors
