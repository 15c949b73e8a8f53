//===- Messages.cpp - Printing and asserting in kernels -------------------===//

#include "vyre/Builder/Messages.h"
#include "Session.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace vyre::dsl {

void emit::print(std::string_view format, std::span<const Value> scalars) {
  mlir::ImplicitLocOpBuilder &builder = Session::emit();
  builder.getContext()->loadDialect<mlir::gpu::GPUDialect>();
  mlir::gpu::PrintfOp::create(builder, llvm::StringRef(format),
                              unwrap(scalars));
}

void Assert(Located<Bool> condition, std::string_view message) {
  mlir::ImplicitLocOpBuilder &builder = Session::emit();
  builder.getContext()->loadDialect<mlir::cf::ControlFlowDialect>();
  mlir::cf::AssertOp::create(builder, unwrap(condition.toValue()),
                             llvm::StringRef(message));
}

} // namespace vyre::dsl
