//===- Compiler.cpp - From source to a bundle in one call -----------------===//

#include "vyre/Pipelines/Compiler.h"
#include "vyre/Dialect/LibraryOp.h"
#include "vyre/Pipelines/Parser.h"
#include "vyre/Pipelines/Pipelines.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace vyre;

Compiler::Compiler() {
  DialectRegistry registry;
  registerVyreDialects(registry);
  // Starting threads takes longer than compiling a few kernels.
  context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
}

Compiler::~Compiler() = default;

/// Compiles the module that `load` gives, and turns diagnostics into an error.
static llvm::Expected<BundleBytes>
compileLoaded(MLIRContext &context, llvm::SourceMgr &sources,
              ArrayRef<Target> targets,
              function_ref<OwningOpRef<ModuleOp>()> load) {
  std::string diagnostics;
  llvm::raw_string_ostream stream(diagnostics);
  SourceMgrDiagnosticHandler handler(sources, &context, stream);
  if (OwningOpRef<ModuleOp> module = load())
    if (FailureOr<BundleBytes> bundle = compileToBundle(*module, targets);
        succeeded(bundle))
      return std::move(*bundle);
  return llvm::createStringError(StringRef(diagnostics).rtrim());
}

llvm::Expected<BundleBytes> Compiler::compile(llvm::MemoryBufferRef source,
                                              ArrayRef<Target> targets) {
  llvm::SourceMgr sources;
  // The lexer needs a terminating zero, and bytecode an aligned start.
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(source.getBuffer(),
                                           source.getBufferIdentifier()),
      SMLoc());
  return compileLoaded(*context, sources, targets,
                       [&] { return parseModule(sources, *context); });
}

static OwningOpRef<ModuleOp>
wrapInProgram(MLIRContext &context, const LibraryOpInfo &info,
              const OpConfiguration &configuration) {
  context.loadDialect<VyreDialect>();
  Location loc = NameLoc::get(StringAttr::get(&context, info.name));
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  auto builder = OpBuilder::atBlockEnd(module->getBody());
  auto program = ProgramOp::create(builder, loc, StringRef(info.name));

  llvm::StringMap<bool> flags = configuration.flags;
  Type elementType;
  if (!info.elementTypes.empty()) {
    StringRef name = configuration.elementType.empty()
                         ? StringRef(info.elementTypes.front())
                         : StringRef(configuration.elementType);
    if (!llvm::is_contained(info.elementTypes, std::string_view(name))) {
      emitError(UnknownLoc::get(&context))
          << StringRef(info.name) << " has no type '" << name
          << "'; its types are "
          << llvm::join(llvm::to_vector_of<StringRef>(info.elementTypes), ", ");
      return nullptr;
    }
    elementType = parseElementType(&context, name);
    flags["signed_keys"] |= name.starts_with("i");
  }

  llvm::StringMap<Value> operands;
  for (const Port &port : info.ports) {
    if (port.kind == Port::Kind::Output)
      program.appendResult(getPortType(&context, port, elementType), port.name);
    else if (port.kind != Port::Kind::Flag &&
             (!port.isOptional || configuration.given.contains(port.name)))
      operands[port.name] = program.appendParameter(
          getPortType(&context, port, elementType), port.name);
  }
  builder.setInsertionPointToEnd(&program.front());
  ReturnOp::create(
      builder, loc,
      createLibraryOp(builder, loc, info, operands, flags)->getResults());
  if (failed(verify(*module)))
    return nullptr;
  return module;
}

llvm::Expected<BundleBytes>
Compiler::compile(const LibraryOpInfo &op, const OpConfiguration &configuration,
                  ArrayRef<Target> targets) {
  llvm::SourceMgr sources;
  return compileLoaded(*context, sources, targets, [&] {
    return wrapInProgram(*context, op, configuration);
  });
}

std::vector<const LibraryOpInfo *> Compiler::getLibraryOps() {
  return vyre::getLibraryOps(*context);
}
