//===- Ops.cpp - Statistics -----------------------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "stats/Ops.h.inc"

#define GET_OP_CLASSES
#include "stats/Ops.cpp.inc"

using namespace mlir;

static LogicalResult readWiden(DialectBytecodeReader &reader, UnitAttr &widen) {
  return vyre::getBytecodeVersion(reader) < 2
             ? success()
             : reader.readOptionalAttribute(widen);
}

LogicalResult vyre::StatsMeanOp::inferReturnTypes(
    MLIRContext *, std::optional<Location> location, ValueRange operands,
    DictionaryAttr attributes, OpaqueProperties properties, RegionRange,
    SmallVectorImpl<Type> &types) {
  return inferWidened<StatsMeanOp>(getMomentType, location, operands,
                                   attributes, properties, types);
}

LogicalResult vyre::StatsMeanOp::readProperties(DialectBytecodeReader &reader,
                                                OperationState &state) {
  auto &flags = state.getOrAddProperties<Properties>();
  return success(succeeded(reader.readOptionalAttribute(flags.is_signed)) &&
                 succeeded(readWiden(reader, flags.widen)));
}

void vyre::StatsMeanOp::writeProperties(DialectBytecodeWriter &writer) {
  const Properties &flags = getProperties();
  for (UnitAttr flag : {flags.is_signed, flags.widen})
    writer.writeOptionalAttribute(flag);
}

LogicalResult vyre::StatsVarianceOp::inferReturnTypes(
    MLIRContext *, std::optional<Location> location, ValueRange operands,
    DictionaryAttr attributes, OpaqueProperties properties, RegionRange,
    SmallVectorImpl<Type> &types) {
  return inferWidened<StatsVarianceOp>(getMomentType, location, operands,
                                       attributes, properties, types);
}

LogicalResult
vyre::StatsVarianceOp::readProperties(DialectBytecodeReader &reader,
                                      OperationState &state) {
  auto &flags = state.getOrAddProperties<Properties>();
  return success(succeeded(reader.readOptionalAttribute(flags.is_signed)) &&
                 succeeded(reader.readOptionalAttribute(flags.sample)) &&
                 succeeded(readWiden(reader, flags.widen)));
}

void vyre::StatsVarianceOp::writeProperties(DialectBytecodeWriter &writer) {
  const Properties &flags = getProperties();
  for (UnitAttr flag : {flags.is_signed, flags.sample, flags.widen})
    writer.writeOptionalAttribute(flag);
}

namespace vyre::stats {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "stats/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::stats
