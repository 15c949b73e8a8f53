//===- Parser.cpp - Reading a module safely -------------------------------===//

#include "vyre/Pipelines/Parser.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

/// Room for 256 levels of regions once they are lowered and printed
/// generically.
static constexpr unsigned maxBrackets = 1500;

/// The offset just past the string that starts at `at`.
static size_t skipString(StringRef text, size_t at) {
  for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
    at += text[at] == '\\';
  return at + 1;
}

std::optional<llvm::SMDiagnostic>
vyre::checkNesting(llvm::MemoryBufferRef source) {
  if (isBytecode(source))
    return std::nullopt;
  StringRef text = source.getBuffer();
  unsigned depth = 0;
  for (size_t at = 0; at < text.size();) {
    StringRef rest = text.substr(at);
    if (rest.starts_with("//")) {
      at = text.find('\n', at);
    } else if (rest.starts_with("\"")) {
      at = skipString(text, at);
    } else if (rest.starts_with("->")) {
      at += 2;
    } else if (StringRef("([{<").contains(text[at]) && ++depth > maxBrackets) {
      StringRef before = text.take_front(at);
      llvm::SourceMgr none;
      return llvm::SMDiagnostic(
          none, SMLoc(), source.getBufferIdentifier(), before.count('\n') + 1,
          at - (before.rfind('\n') + 1), llvm::SourceMgr::DK_Error,
          ("brackets nest " + Twine(depth) + " deep; the limit is " +
           Twine(maxBrackets) + ", and 256 for regions")
              .str(),
          /*LineStr=*/"", /*Ranges=*/{});
    } else {
      depth -= depth != 0 && StringRef(")]}>").contains(text[at]);
      ++at;
    }
  }
  return std::nullopt;
}

OwningOpRef<ModuleOp> vyre::parseModule(llvm::SourceMgr &sources,
                                        MLIRContext &context) {
  if (std::optional<llvm::SMDiagnostic> error =
          checkNesting(*sources.getMemoryBuffer(sources.getMainFileID()))) {
    emitError(FileLineColLoc::get(&context, error->getFilename(),
                                  error->getLineNo(), error->getColumnNo() + 1),
              error->getMessage());
    return nullptr;
  }
  return parseSourceFile<ModuleOp>(sources, &context);
}
