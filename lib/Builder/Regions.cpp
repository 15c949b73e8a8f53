//===- Regions.cpp - Library ops that take code ---------------------------===//

#include "vyre/Builder/Regions.h"
#include "Session.h"

#include "llvm/Support/SaveAndRestore.h"

namespace vyre::dsl {

/// Gives the type that the region yields.
static mlir::Type fillRegion(mlir::Region &region,
                             std::span<const AnyArray> sources,
                             const RegionCode &code) {
  Session &session = Session::get();
  mlir::Block &body = region.emplaceBlock();
  for (const AnyArray &source : sources)
    body.addArgument(unwrap(source.getElementType()), region.getLoc());
  mlir::Value yielded;
  session.fill<YieldOp>(body, [&] {
    llvm::SaveAndRestore guard(session.isInMap, true);
    yielded = unwrap(code(wrapAll(body.getArguments())));
    YieldOp::create(session.builder, yielded);
  });
  return yielded.getType();
}

/// Its result has the type of the first input.
static mlir::Operation *createWithRegions(std::string_view name,
                                          std::span<const AnyArray> inputs,
                                          unsigned numRegions) {
  mlir::ImplicitLocOpBuilder &builder = Session::emit();
  mlir::OperationState state(builder.getLoc(), "vyre." + std::string(name));
  for (const AnyArray &input : inputs)
    state.addOperands(unwrap(input.toValue()));
  state.addTypes(state.operands.front().getType());
  while (state.regions.size() < numRegions)
    state.addRegion();
  return builder.create(state);
}

AnyArray mapElements(std::span<const AnyArray> inputs,
                     const RegionCode &function) {
  mlir::Operation *op = createWithRegions("map", inputs, 1);
  op->getResult(0).setType(
      BufferType::get(fillRegion(op->getRegion(0), inputs, function)));
  return AnyArray(wrap(op->getResult(0)));
}

AnyArray combineElements(std::string_view name, const AnyArray &values,
                         const RegionCode &identity,
                         const RegionCode &combiner) {
  mlir::Operation *op = createWithRegions(name, {&values, 1}, 2);
  fillRegion(op->getRegion(0), {}, identity);
  fillRegion(op->getRegion(1), std::array{values, values}, combiner);
  return AnyArray(wrap(op->getResult(0)));
}

} // namespace vyre::dsl
