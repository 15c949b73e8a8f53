//===- VyreDialect.cpp - The dialect and its attributes -------------------===//

#include "vyre/Dialect/VyreDialect.h"
#include "Bytecode.h"
#include "vyre/Dialect/KernelAbi.h"
#include "vyre/Dialect/Parameters.h"
#include "vyre/Dialect/TargetSpec.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace vyre;

#include "vyre/Dialect/VyreDialect.cpp.inc"
#include "vyre/Dialect/VyreEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "vyre/Dialect/VyreAttrs.cpp.inc"

void VyreDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "vyre/Dialect/VyreOps.cpp.inc"
      >();
  addAttributes<
#define GET_ATTRDEF_LIST
#include "vyre/Dialect/VyreAttrs.cpp.inc"
      >();
  registerTypes();
  addBytecodeInterface(*this);
}

Operation *VyreDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                            Type type, Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}

static LogicalResult verifyLoweredParameters(Operation *op, Attribute value) {
  auto abi = op->getAttrOfType<KernelAbiAttr>(VyreDialect::abiAttrName);
  auto all = dyn_cast<ArrayAttr>(value);
  if (!abi || !all || all.size() != abi.getNames().size() ||
      !llvm::all_of(all, llvm::IsaPred<DictionaryAttr>))
    return op->emitError("'vyre.parameters' needs a dictionary for each "
                         "parameter of a lowered kernel");
  for (auto [name, type, attributes] :
       llvm::zip_equal(abi.getNames(), abi.getSignature().getInputs(), all))
    if (failed(verifyPresentation(op, cast<StringAttr>(name), type,
                                  cast<DictionaryAttr>(attributes))))
      return failure();
  return success();
}

LogicalResult VyreDialect::verifyOperationAttribute(Operation *op,
                                                    NamedAttribute attribute) {
  if (attribute.getName() == getTargetAttrHelper().getName()) {
    auto spec = dyn_cast<StringAttr>(attribute.getValue());
    if (!spec || !isa<ModuleOp>(op))
      return op->emitError("'vyre.target' must be a string on a module");
    if (llvm::Error error = parseTarget(spec).takeError())
      return op->emitError(toString(std::move(error)));
    return success();
  }
  if (auto specs = dyn_cast<ArrayAttr>(attribute.getValue());
      specs && attribute.getName() == getVariantsAttrHelper().getName() &&
      isa<ModuleOp>(op) && llvm::all_of(specs, llvm::IsaPred<StringAttr>)) {
    for (StringRef spec : specs.getAsValueRange<StringAttr>())
      if (llvm::Error error = parseTarget(spec).takeError())
        return op->emitError(toString(std::move(error)));
    return success();
  }
  if (attribute.getName() == abiAttrName &&
      isa<KernelAbiAttr>(attribute.getValue()))
    return success();
  if (attribute.getName() == parametersAttrName)
    return verifyLoweredParameters(op, attribute.getValue());
  if (isAbiExtension(op, attribute) ||
      (attribute.getName() == logsAttrName && isa<DispatchOp>(op)))
    return success();
  if (auto lanes = dyn_cast<IntegerAttr>(attribute.getValue());
      lanes && attribute.getName() == minSubgroupSizeAttrName &&
      lanes.getType().isSignlessInteger(32))
    return success();
  return op->emitError("unknown or malformed attribute ")
         << attribute.getName();
}

/// Whether `source` is the position of a parameter that can hold a length.
static bool isLengthParameter(KernelOp kernel, Attribute source) {
  auto position = dyn_cast<IntegerAttr>(source);
  if (!position || position.getValue().uge(kernel.getNumArguments()))
    return false;
  return kernel.getArgumentTypes()[position.getValue().getZExtValue()] ==
         BufferType::get(IntegerType::get(kernel.getContext(), 32),
                         Access::Uniform);
}

LogicalResult VyreDialect::verifyRegionArgAttribute(Operation *op,
                                                    unsigned /*regionIndex*/,
                                                    unsigned /*argIndex*/,
                                                    NamedAttribute attribute) {
  if (attribute.getName() == bindingAttrName &&
      isa<BindingAttr>(attribute.getValue()))
    return success();
  // The op's own verifier checks their values.
  if (isa<KernelOp, ProgramOp>(op) &&
      llvm::is_contained({signedAttrName, shapeAttrName, recordAttrName,
                          sourceBindingAttrName},
                         attribute.getName().getValue()))
    return success();
  if (auto kernel = dyn_cast<KernelOp>(op);
      kernel && attribute.getName() == lengthFromAttrName &&
      isLengthParameter(kernel, attribute.getValue()))
    return success();
  return op->emitError("unknown or malformed parameter attribute ")
         << attribute.getName();
}

LogicalResult
KernelAbiAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                      ArrayAttr names, FunctionType signature,
                      DenseI32ArrayAttr workgroupSize, bool /*fullSubgroups*/,
                      uint32_t /*sharedBytes*/, Loops /*loops*/,
                      uint32_t /*widenedBy*/) {
  if (names.size() != signature.getNumInputs() ||
      !llvm::all_of(names, llvm::IsaPred<StringAttr>))
    return emitError() << "expected a name for each parameter";
  for (Type type : signature.getInputs())
    if (!isa<BufferType>(type) && !isScalar(type))
      return emitError() << "expected buffers and scalars, but got " << type;
  if (workgroupSize.size() != 3)
    return emitError() << "expected a workgroup size of three extents";
  return success();
}

Target vyre::lookupTarget(Operation *op) {
  auto *dialect = op->getContext()->getLoadedDialect<VyreDialect>();
  for (; dialect && op; op = op->getParentOp())
    if (StringAttr spec = dialect->getTargetAttrHelper().getAttr(op))
      return llvm::cantFail(parseTarget(spec));
  return {};
}

uint32_t vyre::getMinSubgroupSize(Operation *kernel) {
  auto lanes =
      kernel->getAttrOfType<IntegerAttr>(VyreDialect::minSubgroupSizeAttrName);
  return lanes ? lanes.getValue().getZExtValue() : 0;
}
