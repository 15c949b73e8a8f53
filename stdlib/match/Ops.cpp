//===- Ops.cpp - Finding patterns in a text -------------------------------===//

#include "Expansions.h"
#include "vyre/Dialect/LibraryOp.h"

#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "match/Ops.h.inc"

#define GET_OP_CLASSES
#include "match/Ops.cpp.inc"

using namespace mlir;

/// Reads what every search stores last: its patterns, and its flags for lines.
template <typename Properties, typename Patterns>
static LogicalResult readSearch(DialectBytecodeReader &reader,
                                Properties &properties, Patterns &patterns) {
  if (failed(reader.readOptionalAttribute(properties.ignore_case)) ||
      failed(reader.readAttribute(patterns)))
    return failure();
  if (vyre::getBytecodeVersion(reader) < 2)
    return success();
  return success(succeeded(reader.readOptionalAttribute(properties.by_line)) &&
                 succeeded(reader.readOptionalAttribute(properties.partial)));
}

template <typename Properties>
static void writeSearch(DialectBytecodeWriter &writer,
                        const Properties &properties, Attribute patterns) {
  writer.writeOptionalAttribute(properties.ignore_case);
  writer.writeAttribute(patterns);
  writer.writeOptionalAttribute(properties.by_line);
  writer.writeOptionalAttribute(properties.partial);
}

LogicalResult vyre::SubstringOp::readProperties(DialectBytecodeReader &reader,
                                                OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  if (failed(reader.readOptionalAttribute(properties.first)))
    return failure();
  return readSearch(reader, properties, properties.pattern);
}

void vyre::SubstringOp::writeProperties(DialectBytecodeWriter &writer) {
  writer.writeOptionalAttribute(getFirstAttr());
  writeSearch(writer, getProperties(), getPatternAttr());
}

LogicalResult vyre::AhoCorasickOp::readProperties(DialectBytecodeReader &reader,
                                                  OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  return readSearch(reader, properties, properties.patterns);
}

void vyre::AhoCorasickOp::writeProperties(DialectBytecodeWriter &writer) {
  writeSearch(writer, getProperties(), getPatterns());
}

LogicalResult vyre::RegexOp::readProperties(DialectBytecodeReader &reader,
                                            OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  return readSearch(reader, properties, properties.patterns);
}

void vyre::RegexOp::writeProperties(DialectBytecodeWriter &writer) {
  writeSearch(writer, getProperties(), getPatterns());
}

LogicalResult vyre::GlobOp::readProperties(DialectBytecodeReader &reader,
                                           OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  return readSearch(reader, properties, properties.patterns);
}

void vyre::GlobOp::writeProperties(DialectBytecodeWriter &writer) {
  writeSearch(writer, getProperties(), getPatterns());
}

namespace vyre::match {
void registerOps(mlir::DialectRegistry &registry) {
  registerLibraryOps<
#define GET_OP_LIST
#include "match/Ops.cpp.inc"
      >(registry);
}
} // namespace vyre::match
