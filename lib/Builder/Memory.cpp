//===- Memory.cpp - Variables, buffers and arrays -------------------------===//

#include "Session.h"
#include "vyre/Dialect/VyreOps.h"

namespace vyre::dsl {

Value emit::var(Value initial) {
  return wrap(VarOp::create(Session::emit(), unwrap(initial)));
}

Value emit::get(Value var) {
  return wrap(GetOp::create(Session::emit(), unwrap(var)));
}

void emit::set(Value var, Value value) {
  SetOp::create(Session::emit(), unwrap(var), unwrap(value));
}

Value emit::array(Type element, uint32_t length, Space space, bool isZeroed) {
  if (length == 0)
    error("an array needs at least one element");
  mlir::ImplicitLocOpBuilder &builder = Session::emit();
  auto type = ArrayType::get(builder.getContext(), std::max(length, 1u),
                             unwrap(element), vyre::Space(space));
  return wrap(ArrayOp::create(builder, type, !isZeroed));
}

Value emit::table(Type element, std::span<const std::byte> bytes) {
  if (bytes.empty())
    return array(element, 0, Space::Private, /*isZeroed=*/true);
  auto type = mlir::RankedTensorType::get(bytes.size() / element.getSize(),
                                          unwrap(element));
  // MLIR packs i1 eight to a byte.
  auto values =
      unwrap(element).isInteger(1)
          ? mlir::DenseElementsAttr::get(
                type,
                llvm::ArrayRef(reinterpret_cast<const bool *>(bytes.data()),
                               bytes.size()))
          : mlir::DenseElementsAttr::getFromRawBuffer(
                type,
                {reinterpret_cast<const char *>(bytes.data()), bytes.size()});
  return wrap(
      TableOp::create(Session::emit(), cast<mlir::ElementsAttr>(values)));
}

Value emit::length(Value memory) {
  return wrap(LengthOp::create(Session::emit(), unwrap(memory)));
}

std::vector<Value> emit::load(Value memory, Value index, unsigned count) {
  return wrapAll(
      LoadOp::create(Session::emit(), unwrap(memory), unwrap(index), count)
          .getValues());
}

void emit::store(Value memory, Value index, std::span<const Value> values) {
  StoreOp::create(Session::emit(), unwrap(values), unwrap(memory),
                  unwrap(index));
}

Value emit::loadWords(Value memory, Value index, Type words) {
  return wrap(LoadWordsOp::create(Session::emit(), unwrap(words),
                                  unwrap(memory), unwrap(index)));
}

void emit::storeWords(Value memory, Value index, Value words) {
  StoreWordsOp::create(Session::emit(), unwrap(words), unwrap(memory),
                       unwrap(index));
}

Value emit::atomic(Atomic kind, Value memory, Value index, Value value) {
  return wrap(AtomicOp::create(Session::emit(), AtomicKind(kind),
                               unwrap(memory), unwrap(index), unwrap(value)));
}

Value emit::atomicLoad(Value memory, Value index) {
  return wrap(
      AtomicLoadOp::create(Session::emit(), unwrap(memory), unwrap(index)));
}

Value emit::loadStale(Value memory, Value index) {
  mlir::ImplicitLocOpBuilder &builder = Session::emit();
  return wrap(LoadStaleOp::create(builder, builder.getI32Type(), unwrap(memory),
                                  unwrap(index)));
}

void emit::atomicStore(Value memory, Value index, Value value) {
  AtomicStoreOp::create(Session::emit(), unwrap(value), unwrap(memory),
                        unwrap(index));
}

Value emit::compareExchange(Value memory, Value index, Value expected,
                            Value desired) {
  return wrap(CompareExchangeOp::create(Session::emit(), unwrap(memory),
                                        unwrap(index), unwrap(expected),
                                        unwrap(desired)));
}

} // namespace vyre::dsl
