//===- Import.cpp - WGSL compute shaders as vyre kernels ------------------===//
//
// The stages are the lexer, the parser, the resolver with its evaluator of
// constants, and the emitter. Only the last knows of MLIR.
//
//===----------------------------------------------------------------------===//

#include "vyre/WGSL/Import.h"
#include "Emit.h"
#include "Limits.h"
#include "Resolver.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

namespace vyre {

bool isWGSL(llvm::MemoryBufferRef source) {
  if (source.getBufferIdentifier().ends_with_insensitive(".wgsl"))
    return true;
  llvm::StringRef text = source.getBuffer().ltrim();
  while (text.starts_with("//"))
    text = text.substr(text.find_first_of("\n\r")).ltrim();
  llvm::StringRef word = text.take_while(
      [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
  return text.starts_with('@') || text.starts_with("/*") ||
         llvm::is_contained({"alias", "const", "const_assert", "diagnostic",
                             "enable", "fn", "override", "requires", "struct",
                             "var"},
                            word);
}

static void report(const wgsl::Fault &fault, mlir::StringAttr file) {
  auto locate = [&](wgsl::Position at) {
    return mlir::FileLineColLoc::get(file, at.line, at.column);
  };
  mlir::InFlightDiagnostic error =
      mlir::emitError(locate(fault.error.at), fault.error.text);
  for (const wgsl::Message &note : fault.notes)
    error.attachNote(locate(note.at)) << note.text;
}

mlir::OwningOpRef<mlir::ModuleOp> importWGSL(llvm::MemoryBufferRef source,
                                             mlir::MLIRContext &context,
                                             const ShaderOptions &options) {
  auto file = mlir::StringAttr::get(&context, source.getBufferIdentifier());
  wgsl::Diagnostics diagnostics;
  wgsl::Shader shader;
  if (source.getBufferSize() > wgsl::maxSourceBytes)
    diagnostics.error(
        {}, "the shader has " + llvm::Twine(source.getBufferSize()) +
                " bytes; the limit is " + llvm::Twine(wgsl::maxSourceBytes));
  std::vector<wgsl::Token> tokens =
      wgsl::tokenize(source.getBuffer(), diagnostics);
  wgsl::syntax::Module syntax = wgsl::syntax::parse(tokens, diagnostics);
  if (diagnostics.fault ||
      !wgsl::Resolver(shader, options, diagnostics).resolve(syntax)) {
    report(*diagnostics.fault, file);
    return nullptr;
  }

  context.loadDialect<VyreDialect>();
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(mlir::FileLineColLoc::get(file, 1, 1));
  if (failed(wgsl::ModuleEmitter(shader, *module, file, options).emit()) ||
      failed(mlir::verify(*module)))
    return nullptr;
  return module;
}

} // namespace vyre
