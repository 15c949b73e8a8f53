//===- Copies.cpp - Broadcasts that change nothing ------------------------===//
//
// torch-mlir writes a broadcast of a dynamic axis as a gather:
//
//   %i = linalg.index 0
//   %is_unit = arith.cmpi eq, %size, %c1
//   %at = arith.select %is_unit, %c0, %i
//   %x = tensor.extract %source[%at]
//
// Mostly the sizes are equal, and taking that for a gather would end fusion.
//
//===----------------------------------------------------------------------===//

#include "Nest.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace vyre::tensors {

Tensor *findCopied(Converter &converter, const Nest &nest, Value yielded) {
  Host &host = converter.host;
  auto extract = yielded.getDefiningOp<tensor::ExtractOp>();
  Block *body = yielded.getParentBlock();
  auto isOuter = [&](Value value) { return value.getParentBlock() != body; };
  if (!extract || !isa<linalg::LinalgOp>(body->getParentOp()) ||
      !isOuter(extract.getTensor()) ||
      extract.getIndices().size() != nest.kept.size() ||
      !llvm::all_of(body->without_terminator(),
                    [](Operation &op) { return isMemoryEffectFree(&op); }))
    return nullptr;

  auto isUnitTest = [&](Value condition, Value extent) {
    auto test = condition.getDefiningOp<arith::CmpIOp>();
    if (!test || test.getPredicate() != arith::CmpIPredicate::eq ||
        !matchPattern(test.getRhs(), m_One()) || !isOuter(test.getLhs()))
      return false;
    Value size = converter.get(test.getLhs())->onHost;
    return size && host.areEqual(size, extent);
  };
  Tensor *source = converter.get(extract.getTensor());
  for (auto [given, size, loop] :
       llvm::zip_equal(extract.getIndices(), source->shape, nest.kept)) {
    Value index = given;
    if (auto choice = index.getDefiningOp<arith::SelectOp>();
        choice && !isOuter(index) &&
        matchPattern(choice.getTrueValue(), m_Zero()) &&
        !isOuter(choice.getCondition()) &&
        isUnitTest(choice.getCondition(), size))
      index = choice.getFalseValue();
    auto counter = index.getDefiningOp<linalg::IndexOp>();
    bool isOwn =
        counter ? counter.getDim() == loop
                : matchPattern(index, m_Zero()) && host.getKnown(size) == 1;
    if (!isOwn || !host.areEqual(size, nest.extents[loop]))
      return nullptr;
  }
  return source;
}

} // namespace vyre::tensors
