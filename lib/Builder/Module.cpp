//===- Module.cpp - A module of kernels and programs ----------------------===//

#include "vyre/Builder/Module.h"
#include "Session.h"
#include "vyre/Dialect/VyreOps.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

namespace vyre::dsl {

/// The value of `vyre.signed`, or null if no scalar is signed.
static mlir::Attribute describeSigns(mlir::MLIRContext *context,
                                     const std::vector<bool> &signs) {
  if (!llvm::is_contained(signs, true))
    return nullptr;
  if (llvm::all_equal(signs))
    return mlir::UnitAttr::get(context);
  return mlir::DenseBoolArrayAttr::get(
      context, llvm::SmallVector<bool>(signs.begin(), signs.end()));
}

static Value stateSigns(ProgramOp program, mlir::BlockArgument parameter,
                        const std::vector<bool> &signs) {
  if (mlir::Attribute stated = describeSigns(program.getContext(), signs))
    program.setArgAttr(parameter.getArgNumber(), VyreDialect::signedAttrName,
                       stated);
  return wrap(parameter);
}

Value EntryProgram::addParameter(std::string_view name, Type type,
                                 const std::vector<bool> &signs) {
  auto program = cast<ProgramOp>(op);
  return stateSigns(program, program.appendParameter(unwrap(type), name),
                    signs);
}

Value EntryProgram::addState(std::string_view name, Type type,
                             const std::vector<bool> &signs) {
  auto program = cast<ProgramOp>(op);
  return states.emplace_back(
      stateSigns(program, program.appendState(unwrap(type), name), signs));
}

void EntryProgram::addResult(std::string_view name, Value buffer,
                             const std::vector<bool> &signs) {
  auto program = cast<ProgramOp>(op);
  program.appendResult(unwrap(buffer.getType()), name);
  if (mlir::Attribute stated = describeSigns(program.getContext(), signs))
    program.setResultAttr(results.size(), VyreDialect::signedAttrName, stated);
  results.push_back(buffer);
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
