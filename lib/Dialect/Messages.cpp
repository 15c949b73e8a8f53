//===- Messages.cpp - What kernels print and assert -----------------------===//

#include "vyre/Dialect/Messages.h"

#include "Printing.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace vyre;

bool vyre::isMessage(Operation *op) {
  return isa<gpu::PrintfOp, vector::PrintOp, cf::AssertOp>(op);
}

static std::string getFormatOfValue(Type type) {
  Type scalar = getElementTypeOrSelf(type);
  std::string format = scalar.isFloat() ? "%g" : scalar.isIndex() ? "%u" : "%d";
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return format;
  SmallVector<int64_t> shape(vector.getShape());
  if (shape.empty())
    shape.push_back(1);
  for (int64_t size : llvm::reverse(shape))
    format =
        "( " + llvm::join(SmallVector<StringRef>(size, format), ", ") + " )";
  return format;
}

static StringRef spellPunctuation(vector::PrintPunctuation punctuation) {
  switch (punctuation) {
  case vector::PrintPunctuation::NoPunctuation:
    return "";
  case vector::PrintPunctuation::NewLine:
    return "\n";
  case vector::PrintPunctuation::Comma:
    return ", ";
  case vector::PrintPunctuation::Open:
    return "( ";
  case vector::PrintPunctuation::Close:
    return " )";
  }
  llvm_unreachable("unknown punctuation");
}

std::string vyre::getMessageText(Operation *op) {
  if (auto assertion = dyn_cast<cf::AssertOp>(op))
    return assertion.getMsg().str();
  if (auto formatted = dyn_cast<gpu::PrintfOp>(op))
    return formatted.getFormat().str();
  auto print = cast<vector::PrintOp>(op);
  std::string format =
      print.getSource() ? getFormatOfValue(print.getSource().getType()) : "";
  if (std::optional<StringRef> literal = print.getStringLiteral())
    return format + llvm::join(llvm::split(*literal, '%'), "%%");
  return format + spellPunctuation(print.getPunctuation()).str();
}

SmallVector<format::Number, 4> vyre::getNumbers(ArrayAttr types) {
  SmallVector<format::Number, 4> numbers;
  for (Type type : types.getAsValueRange<TypeAttr>()) {
    auto real = dyn_cast<FloatType>(type);
    numbers.push_back({type.getIntOrFloatBitWidth(),
                       real ? real.getFPMantissaWidth() - 1 : 0});
  }
  return numbers;
}

MessageAttr vyre::describeMessage(Operation *op) {
  Builder builder(op->getContext());
  bool isAssertion = isa<cf::AssertOp>(op);
  SmallVector<Type> types;
  for (Type type : op->getOperands().drop_front(isAssertion).getTypes()) {
    auto vector = dyn_cast<VectorType>(type);
    types.append(vector ? vector.getNumElements() : 1,
                 type.isIndex() ? builder.getI32Type()
                                : getElementTypeOrSelf(type));
  }
  StringAttr location = builder.getStringAttr("");
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    location = builder.getStringAttr(place.getFilename().strref() + ":" +
                                     Twine(place.getLine()) + ":" +
                                     Twine(place.getColumn()));
  return MessageAttr::getChecked(
      [&] { return op->emitOpError(); }, op->getContext(),
      builder.getStringAttr(getMessageText(op)),
      builder.getTypeArrayAttr(types), location, isAssertion);
}

LogicalResult MessageAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                  StringAttr text, ArrayAttr types,
                                  StringAttr /*location*/, bool isAssertion) {
  for (Attribute element : types)
    if (auto type = dyn_cast<TypeAttr>(element);
        !type || !isScalar(type.getValue()))
      return emitError() << "can print only scalars, but got " << element;
  if (isAssertion)
    return success();
  std::string sample,
      problem =
          format::printFormatted(text.getValue(), getNumbers(types), sample);
  if (!problem.empty())
    return emitError() << "has a format in which " << problem;
  return success();
}
