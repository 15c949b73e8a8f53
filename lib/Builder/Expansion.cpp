//===- Expansion.cpp - Building a library op ------------------------------===//

#include "vyre/Builder/Expansion.h"
#include "Session.h"
#include "vyre/Builder/Regions.h"
#include "vyre/Builder/RunExpansion.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/SaveAndRestore.h"

namespace vyre::dsl {

Value Expansion::getOperand(std::string_view port) const {
  return wrap(getPortValue(cast<LibraryOpInterface>(op), port));
}

std::string_view Expansion::getName() const {
  return op->getName().getStringRef();
}

bool Expansion::flag(std::string_view port) const {
  return op->hasAttrOfType<mlir::UnitAttr>(port);
}

std::string_view Expansion::choice(std::string_view port) const {
  if (auto given = op->getAttrOfType<mlir::StringAttr>(port))
    return given.getValue();
  const std::vector<Port> &ports =
      cast<LibraryOpInterface>(op).getInfo()->ports;
  return std::ranges::find(ports, port, &Port::name)->choices.front();
}

std::vector<std::string_view> Expansion::texts(std::string_view port) const {
  if (auto text = op->getAttrOfType<mlir::StringAttr>(port))
    return {text.getValue()};
  std::vector<std::string_view> texts;
  if (auto list = op->getAttrOfType<mlir::ArrayAttr>(port))
    llvm::append_range(texts, list.getAsValueRange<mlir::StringAttr>());
  return texts;
}

std::vector<Value> Expansion::getOperands() const {
  return wrapAll(op->getOperands());
}

void Expansion::replaceValues(const std::vector<Value> &results) {
  op->replaceAllUsesWith(unwrap(results));
}

AnyArray Expansion::map(const AnyArray &input,
                        const std::function<Value(Value)> &function) {
  return mapElements({&input, 1}, [&](std::span<const Value> element) {
    return function(element.front());
  });
}

/// Moves a region into a `vyre.func`. The values that the region used from
/// outside become arguments, which each call captures.
static Function outline(mlir::Region &region) {
  mlir::Operation *owner = region.getParentOp();
  mlir::IRRewriter rewriter(owner->getContext());
  llvm::SmallVector<mlir::Value> captures =
      mlir::makeRegionIsolatedFromAbove(rewriter, region);
  // That leaves the uses in nested regions, such as a loop's, as they were.
  for (auto [outer, argument] : llvm::zip_equal(
           captures, region.getArguments().take_back(captures.size())))
    mlir::replaceAllUsesInRegionWith(outer, argument, region);

  mlir::Operation *yield = region.front().getTerminator();
  rewriter.clearInsertionPoint();
  auto helper =
      FuncOp::create(rewriter, owner->getLoc(),
                     (owner->getName().stripDialect() + ".body").str(),
                     rewriter.getFunctionType(region.getArgumentTypes(),
                                              yield->getOperandTypes()));
  helper.getBody().takeBody(region);
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<ReturnOp>(yield, yield->getOperands());
  Session::get().declare(helper);
  return [=](std::span<const Value> arguments) mutable {
    llvm::SmallVector<mlir::Value> operands = unwrap(arguments);
    for (mlir::Value outer : captures)
      operands.push_back(unwrap(emit::capture(wrap(outer))));
    return wrapAll(CallOp::create(Session::emit(), helper.getResultTypes(),
                                  helper.getSymName(), operands)
                       .getResults());
  };
}

static bool mayLoop(mlir::Operation *map) {
  return map
      ->walk([](mlir::Operation *op) {
        return isa<CallOp, LoopOp, mlir::LoopLikeOpInterface>(op)
                   ? mlir::WalkResult::interrupt()
                   : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

static Mapping takeMap(mlir::Operation *map) {
  Mapping mapping;
  for (mlir::Value input : map->getOperands())
    mapping.inputs.emplace_back(wrap(input));
  for (mlir::Type type : map->getResultTypes())
    mapping.resultTypes.push_back(wrap(type).getElementType());
  mapping.mayLoop = mayLoop(map);
  mapping.function = outline(map->getRegion(0));
  return mapping;
}

Function Expansion::takeRegion(unsigned position) {
  return outline(op->getRegion(position));
}

Mapping Expansion::takeMapping() { return takeMap(op); }

std::optional<Mapping> Expansion::takeProducer(std::string_view port) {
  auto input = dyn_cast<mlir::OpResult>(unwrap(getOperand(port)));
  if (!input || !getFusedProducer(*input.use_begin()))
    return std::nullopt;
  Mapping mapping = takeMap(input.getOwner());
  mapping.port = input.getResultNumber();
  return mapping;
}

std::optional<Mapping> Expansion::takeConsumer(std::string_view port) {
  auto output = cast<mlir::OpResult>(unwrap(getOperand(port)));
  consumer = getFusedConsumer(output);
  if (!consumer)
    return std::nullopt;
  Mapping mapping = takeMap(consumer);
  mapping.port = output.use_begin()->getOperandNumber();
  mapping.inputs.erase(mapping.inputs.begin() + mapping.port);
  return mapping;
}

void Expansion::replaceWith(const std::vector<AnyArray> &results) {
  auto values = llvm::map_to_vector(
      results, [](const AnyArray &result) { return unwrap(result.toValue()); });
  mlir::Operation *replaced = consumer ? consumer : op;
  if (!llvm::equal(mlir::ValueRange(values).getTypes(),
                   replaced->getResultTypes()))
    return emit::error("the expansion's results do not have the op's types");
  replaced->replaceAllUsesWith(values);
  if (consumer)
    consumer->erase();
}

mlir::LogicalResult runExpansion(LibraryOpInterface op,
                                 mlir::SymbolTable &symbols,
                                 const Target &target) {
  Session session(symbols, op.getLoc());
  session.caller = op.getLoc();
  session.builder.setInsertionPoint(op);
  Expansion expansion(op, target);
  op.expand(expansion);
  if (!op->use_empty())
    emit::error("the expansion did not replace the op");
  return mlir::failure(session.hasFailed);
}

} // namespace vyre::dsl
