//===- Module.cpp - A module of kernels and programs ----------------------===//

#include "vyre/Builder/Module.h"
#include "Session.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

namespace vyre::dsl {

Value EntryProgram::addParameter(std::string_view name, Type type) {
  return wrap(cast<ProgramOp>(op).appendParameter(unwrap(type), name));
}

Value EntryProgram::addState(std::string_view name, Type type) {
  return states.emplace_back(
      wrap(cast<ProgramOp>(op).appendState(unwrap(type), name)));
}

void EntryProgram::output(std::string_view name, const AnyArray &array) {
  results.push_back(array.toValue());
  cast<ProgramOp>(op).appendResult(unwrap(array.toValue().getType()), name);
}

struct Module::Impl {
  explicit Impl(const mlir::DialectRegistry &registry)
      : context(registry, mlir::MLIRContext::Threading::DISABLED),
        module(mlir::ModuleOp::create(mlir::UnknownLoc::get(&context))),
        symbols(*module), errorStream(errors),
        handler(sources, &context, errorStream) {
    context.loadDialect<VyreDialect>();
    context.printOpOnDiagnostic(false);
  }

  mlir::MLIRContext context;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::SymbolTable symbols;
  std::string errors;
  llvm::raw_string_ostream errorStream;
  llvm::SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler handler;
};

Module::Module(void (*registerLibrary)(mlir::DialectRegistry &)) {
  mlir::DialectRegistry registry;
  if (registerLibrary)
    registerLibrary(registry);
  impl = std::make_unique<Impl>(registry);
}

Module::~Module() = default;

void Module::build(Where where, const emit::Body &body) {
  Session session(impl->symbols, impl->module->getLoc());
  emit::at(where);
  body();
}

void Module::program(std::string_view name,
                     const std::function<void(EntryProgram &)> &body,
                     Where where) {
  build(where, [&] {
    Session &session = Session::get();
    auto op = ProgramOp::create(session.builder, llvm::StringRef(name));
    session.declare(op);
    session.fill<ReturnOp>(op.front(), [&] {
      EntryProgram program(op);
      body(program);
      llvm::append_range(program.results, program.states);
      ReturnOp::create(Session::emit(), unwrap(program.results));
    });
  });
}

std::optional<std::string> Module::print(std::string &errors,
                                         bool withLocations) {
  if (!impl->errors.empty() || failed(mlir::verify(*impl->module))) {
    errors = impl->errors;
    return std::nullopt;
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  impl->module->print(
      stream,
      mlir::OpPrintingFlags().assumeVerified().enableDebugInfo(withLocations));
  return text;
}

} // namespace vyre::dsl
