//===- InvocationOps.cpp - Ids, barriers and subgroups --------------------===//

#include "vyre/Dialect/VyreOps.h"

using namespace mlir;
using namespace vyre;

OpFoldResult AssumeUniformOp::fold(FoldAdaptor adaptor) {
  return adaptor.getValue();
}

LogicalResult SubgroupOp::verify() {
  Combiner combiner = getCombiner();
  bool isForFloats = combiner == Combiner::MinF || combiner == Combiner::MaxF;
  bool isForBoth = combiner == Combiner::Add || combiner == Combiner::Mul;
  if (!isForBoth && isForFloats != getType().isFloat())
    return emitOpError("cannot combine ")
           << getType() << " with '" << stringifyCombiner(combiner) << "'";
  return success();
}
