//===- Parameters.cpp - What a caller knows of a parameter ----------------===//

#include "vyre/Dialect/Parameters.h"
#include "vyre/Dialect/Layout.h"
#include "vyre/Dialect/VyreOps.h"

#include "Format.h"

using namespace mlir;
using namespace vyre;

static Attribute findStated(DictionaryAttr attributes, StringRef name) {
  return attributes ? attributes.get(name) : nullptr;
}

static bool canBeSigned(Type scalar) {
  return scalar.isInteger() && !scalar.isInteger(1);
}

Presentation::Presentation(Type type, DictionaryAttr attributes)
    : element(getMemoryElementType(type)) {
  if (auto record = dyn_cast_if_present<TypeAttr>(
          findStated(attributes, VyreDialect::recordAttrName));
      record && isData(record.getValue()))
    element = record.getValue();
  if (auto pair = dyn_cast_if_present<DenseI64ArrayAttr>(
          findStated(attributes, VyreDialect::sourceBindingAttrName)))
    sourceBinding = pair;
  if (auto sizes = dyn_cast_if_present<DenseI64ArrayAttr>(
          findStated(attributes, VyreDialect::shapeAttrName)))
    shape = sizes.asArrayRef();
  Attribute stated = findStated(attributes, VyreDialect::signedAttrName);
  if (auto each = dyn_cast_if_present<DenseBoolArrayAttr>(stated))
    signs.assign(each.asArrayRef());
  else if (isa_and_present<UnitAttr>(stated))
    for (Leaf leaf : getLayout(element).leaves)
      signs.push_back(canBeSigned(leaf.type));
}

Presentation vyre::presentParameter(Operation *entry, unsigned position) {
  if (auto function = dyn_cast<FunctionOpInterface>(entry))
    return {function.getArgumentTypes()[position],
            function.getArgAttrDict(position)};
  auto all = entry->getAttrOfType<ArrayAttr>(VyreDialect::parametersAttrName);
  return {getKernelSignature(entry).getInput(position),
          all ? cast<DictionaryAttr>(all[position]) : nullptr};
}

ArrayAttr vyre::getPresentationAttrs(Operation *kernel) {
  SmallVector<Attribute> all;
  bool hasAny = false;
  for (unsigned position :
       llvm::seq(cast<KernelOp>(kernel).getNumArguments())) {
    NamedAttrList own(cast<KernelOp>(kernel).getArgAttrDict(position));
    own.erase(VyreDialect::lengthFromAttrName);
    hasAny |= !own.empty();
    all.push_back(own.getDictionary(kernel->getContext()));
  }
  return hasAny ? ArrayAttr::get(kernel->getContext(), all) : nullptr;
}

static LogicalResult verifySigns(Operation *entry, StringRef name,
                                 const Presentation &presentation) {
  Layout layout = getLayout(presentation.element);
  if (presentation.signs.size() != layout.leaves.size())
    return entry->emitOpError("needs 'vyre.signed' of '")
           << name << "' to have no value, or to be an array of "
           << layout.leaves.size() << " i1";
  bool hasInteger = false;
  for (auto [isSigned, leaf] :
       llvm::zip_equal(presentation.signs, layout.leaves)) {
    hasInteger |= canBeSigned(leaf.type);
    if (isSigned && !canBeSigned(leaf.type))
      return entry->emitOpError("calls a scalar of '")
             << name << "' signed, but it is " << leaf.type;
  }
  if (!hasInteger)
    return entry->emitOpError("calls '")
           << name << "' signed, but it holds no integer";
  return success();
}

LogicalResult vyre::verifyPresentation(Operation *entry, StringRef name,
                                       Type type, DictionaryAttr attributes) {
  Presentation presentation(type, attributes);
  if (Attribute record = findStated(attributes, VyreDialect::recordAttrName);
      record &&
      (isa<ProgramOp>(entry) || !isa<BufferType>(type) ||
       record != TypeAttr::get(presentation.element) ||
       getElementSize(presentation.element) % getElementSize(type) != 0))
    return entry->emitOpError("needs 'vyre.record' of '")
           << name
           << "' to be a type whose size is a whole number of the elements of "
              "a kernel's buffer";
  if (findStated(attributes, VyreDialect::sourceBindingAttrName) &&
      presentation.sourceBinding.size() != 2)
    return entry->emitOpError("needs 'vyre.source_binding' of '")
           << name << "' to be an array of two i64";
  if (findStated(attributes, VyreDialect::shapeAttrName) &&
      (!presentation.shape || !isa<ProgramOp>(entry) ||
       !isa<BufferType>(type) ||
       llvm::any_of(*presentation.shape,
                    [](int64_t size) { return size < format::dynamicSize; })))
    return entry->emitOpError("needs 'vyre.shape' of '")
           << name
           << "' to be on a program's buffer, and an array of i64 that are "
              "sizes or -1";
  if (findStated(attributes, VyreDialect::signedAttrName))
    return verifySigns(entry, name, presentation);
  return success();
}
