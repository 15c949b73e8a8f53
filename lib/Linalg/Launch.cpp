//===- Launch.cpp - One kernel and its dispatch ---------------------------===//

#include "Launch.h"
#include "Loads.h"
#include "vyre/Import/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace vyre::tensors {

KernelOp KernelSet::insert(OwningOpRef<KernelOp> kernel) {
  using Equivalence = OperationEquivalence;
  llvm::hash_code hash = hash_value(kernel->getFunctionType());
  bool asserts = false;
  kernel->getBody().walk([&](Operation *op) {
    asserts |= op->getName().getDialectNamespace() == "cf";
    hash = llvm::hash_combine(
        hash, Equivalence::computeHash(op, Equivalence::ignoreHashValue,
                                       Equivalence::ignoreHashValue,
                                       Equivalence::IgnoreLocations));
  });
  // An assertion reports its own location.
  for (auto [_, other] : llvm::make_range(byHash.equal_range(hash)))
    if (Equivalence::isRegionEquivalentTo(
            &other.getBody(), &kernel->getBody(),
            asserts ? Equivalence::None : Equivalence::IgnoreLocations))
      return other;
  symbols.insert(*kernel);
  return byHash.emplace(hash, kernel.release())->second;
}

Launch::Launch(Host &host, StringRef name)
    : Emitter(host.getLoc(), host.getContext()), host(host),
      kernel(KernelOp::create(*this, name, TypeRange(), ArrayRef<StringRef>(),
                              ArrayRef<int32_t>{groupSize, 1, 1})) {
  kernel->setPrivate();
  Block &body = kernel->front();
  setInsertionPointToEnd(&body);
  if (!body.mightHaveTerminator())
    ReturnOp::create(*this);
  setInsertionPoint(body.getTerminator());
}

//===----------------------------------------------------------------------===//
// Parameters
//===----------------------------------------------------------------------===//

Value Launch::addParameter(Value outer, Type type) {
  Value &parameter = parameters[{outer, type}];
  if (!parameter)
    parameter = kernel->front().addArgument(type, getLoc());
  return parameter;
}

Value Launch::capture(Value outer) {
  if (TypedAttr known; matchPattern(outer, m_Constant(&known)))
    return arith::ConstantOp::create(*this, known);
  return addParameter(outer, outer.getType());
}

Expr Launch::getExtent(Value extent) {
  if (std::optional<int64_t> known = host.getKnown(extent))
    return i32(*known);
  return (*this)(addParameter(host.resolve(extent), getI32Type()));
}

//===----------------------------------------------------------------------===//
// Positions
//===----------------------------------------------------------------------===//

Expr Launch::getNeighbour(Expr first, uint32_t offset, uint32_t length) {
  Expr place = first + offset;
  if (offset != 0)
    neighbours[place] = {first, offset, length};
  return place;
}

Expr Launch::cutDigits(Value place, ArrayRef<Value> extents, size_t first,
                       size_t count) {
  ArrayRef own = extents.slice(first, count),
           inner = extents.drop_front(first + count);
  if (Neighbour near = neighbours.lookup(place); near.first) {
    auto holdsWholeRuns = [&](ArrayRef<Value> axes) {
      return host.getKnown(host.multiply(axes)).value_or(1) % near.runLength ==
             0;
    };
    if (holdsWholeRuns(inner))
      return cutDigits(near.first, extents, first, count);
    if (inner.empty() && first != 0 && holdsWholeRuns(own))
      return cutDigits(near.first, extents, first, count) + near.offset;
  }
  Expr leading = (*this)(place) / getCount(inner);
  return first == 0 ? leading : leading % getCount(own);
}

Position Launch::split(Value place, ArrayRef<Value> extents) {
  auto isUnit = [&](Value extent) { return host.getKnown(extent) == 1; };
  Extents proper(llvm::make_filter_range(extents, std::not_fn(isUnit)));
  auto [indices, joinedExtents] = joined.lookup(place);
  if (!llvm::equal(joinedExtents, proper,
                   [&](Value x, Value y) { return host.areEqual(x, y); })) {
    indices.clear();
    for (unsigned axis : llvm::seq<unsigned>(proper.size())) {
      indices.push_back(cutDigits(place, proper, axis, 1));
      if (indices.back() != place &&
          !matchPattern(indices.back(), m_Constant()))
        digits[indices.back()] = {place, proper, axis};
    }
  }
  Position position;
  for (const Value *next = indices.begin(); Value extent : extents)
    position.push_back(isUnit(extent) ? i32(0) : *next++);
  return position;
}

size_t Launch::countDigits(ArrayRef<Value> position, ArrayRef<Value> extents) {
  Digit first = digits.lookup(position.front());
  size_t count = 0;
  for (auto [index, extent] : llvm::zip_equal(position, extents)) {
    Digit digit = digits.lookup(index);
    if (!digit.place || digit.place != first.place ||
        digit.extents != first.extents || digit.axis != first.axis + count ||
        !host.areEqual(digit.extents[digit.axis], extent))
      break;
    ++count;
  }
  return count;
}

Expr Launch::join(ArrayRef<Value> position, ArrayRef<Value> extents) {
  Position indices;
  Extents proper;
  for (auto [index, extent] : llvm::zip_equal(position, extents)) {
    if (host.getKnown(extent) != 1) {
      indices.push_back(index);
      proper.push_back(extent);
    }
  }
  Expr place = i32(0);
  for (size_t first = 0, count = 0; first < indices.size(); first += count) {
    ArrayRef rest = ArrayRef(proper).drop_front(first);
    count = std::max<size_t>(
        countDigits(ArrayRef(indices).drop_front(first), rest), 1);
    Value part = indices[first];
    if (Digit digit = digits.lookup(part); count > 1)
      part = cutDigits(digit.place, digit.extents, digit.axis, count);
    place = first == 0 ? (*this)(part)
                       : place * getCount(rest.take_front(count)) + part;
  }
  // Only a new sum is sure to come after all of its indices.
  if (auto sum = Value(place).getDefiningOp<arith::AddIOp>();
      sum && sum->use_empty() && indices.size() > 1)
    joined[place] = {indices, proper};
  return place;
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Value Launch::read(const Tensor &tensor, const Position &position) {
  if (Value standIn = standIns.lookup(&tensor))
    return standIn;
  if (tensor.onHost)
    return convertStored(*this, capture(tensor.onHost), tensor.element);
  Location outer = getLoc();
  setLoc(tensor.loc);
  Value element;
  if (tensor.buffer) {
    Value buffer = capture(tensor.buffer), place = join(position, tensor.shape);
    loads.push_back(LoadOp::create(*this, buffer, place));
    element = convertStored(*this, loads.back().getResult(0), tensor.element);
  } else {
    element = tensor.reduction ? reduced.at(tensor.reduction)
                               : tensor.formula(*this, position);
  }
  setLoc(outer);
  return element;
}

Values Launch::emitRun(uint32_t length, function_ref<Value(uint32_t)> emit) {
  hasRuns = true;
  size_t first = loads.size();
  Values results = llvm::map_to_vector<6>(llvm::seq(length), emit);
  // Each offset has the same formula, and so the same loads in the same order.
  size_t numEach = (loads.size() - first) / length;
  for (size_t which = first; length > 1 && which < first + numEach; ++which) {
    SmallVector<LoadOp> alike;
    Values indices;
    for (uint32_t offset : llvm::seq(length))
      indices.push_back(
          alike.emplace_back(loads[which + offset * numEach]).getIndex());
    if (!areConsecutive(indices) || llvm::any_of(alike, [&](LoadOp load) {
          return load->getBlock() != getBlock() ||
                 load.getMemory() != alike.front().getMemory();
        }))
      continue;
    InsertionGuard outer(*this);
    setInsertionPoint(alike.front());
    auto wide = LoadOp::create(*this, alike.front().getMemory(),
                               indices.front(), length);
    for (auto [load, element] : llvm::zip_equal(alike, wide.getValues())) {
      llvm::replace(results, Value(load.getResult(0)), Value(element));
      load.getResult(0).replaceAllUsesWith(element);
    }
  }
  return results;
}

Value Launch::speculate(Value isWanted, function_ref<Value()> emit) {
  if (matchPattern(isWanted, m_One()))
    return emit();
  Value result;
  auto branch = scf::IfOp::create(
      *this, isWanted,
      [&](OpBuilder &, Location) {
        scf::YieldOp::create(*this, result = emit());
      },
      [&](OpBuilder &, Location) {
        scf::YieldOp::create(*this, zero(result.getType()));
      });
  if (!isHarmless(branch))
    return branch.getResult(0);
  for (Operation &op :
       llvm::make_early_inc_range(branch.thenBlock()->without_terminator()))
    op.moveBefore(branch);
  branch.erase();
  return result;
}

void Launch::write(Value buffer, Value place, ValueRange elements) {
  Type stored = getMemoryElementType(buffer.getType());
  Values converted = llvm::map_to_vector<6>(elements, [&](Value element) {
    return convertStored(*this, element, stored);
  });
  StoreOp::create(
      *this, converted,
      addParameter(buffer, BufferType::get(stored, Access::ReadWrite)), place);
}

Value Launch::declareShared(Type element, uint32_t length) {
  InsertionGuard outer(*this);
  setInsertionPointToStart(&kernel->front());
  return ArrayOp::create(
      *this, ArrayType::get(getContext(), length, element, Space::Workgroup),
      /*uninit=*/true);
}

void Launch::synchronize() {
  BarrierOp::create(*this, getAttr<MemoryKindAttr>(MemoryKind::Workgroup));
}

Value Launch::dispatch(KernelSet &kernels, Value numGroups) {
  narrowKernelIndices(*kernel);
  if (hasRuns)
    advanceLoads(*kernel);
  kernel->getBody().walk<WalkOrder::PostOrder, ReverseIterator>(
      [](Operation *op) {
        if (isOpTriviallyDead(op))
          op->erase();
      });

  // Formulas ask for sizes that then fold away.
  Values arguments;
  for (auto [key, placeholder] : parameters) {
    auto [outer, type] = key;
    if (placeholder.use_empty())
      continue;
    arguments.push_back(type.isInteger()
                            ? host(outer).resize(type.getIntOrFloatBitWidth())
                            : outer);
    placeholder.replaceAllUsesWith(
        kernel->front().addArgument(type, placeholder.getLoc()));
  }
  kernel->front().eraseArguments(0, parameters.size());
  SmallVector<Attribute> names;
  for (size_t position : llvm::seq(arguments.size()))
    names.push_back(getStringAttr("arg" + Twine(position)));
  kernel->setArgNamesAttr(getArrayAttr(names));
  kernel->setType(getFunctionType(kernel->front().getArgumentTypes(), {}));
  return DispatchOp::create(host, kernels.insert(std::move(kernel)), numGroups,
                            arguments)
      .getResult(0);
}

} // namespace vyre::tensors
