//===- Fuzzer.cpp - libFuzzer's entry to the WGSL front end ---------------===//

#include "vyre/WGSL/Import.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

#include <random>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/// The first word after `start`, perhaps with the brackets that follow it.
static llvm::StringRef findPhrase(llvm::StringRef text, size_t start,
                                  bool takesBrackets) {
  auto isWord = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  text = text.substr(start).drop_while(isWord).drop_until(isWord);
  size_t end = text.take_while(isWord).size();
  for (int depth = 0; takesBrackets && end < text.size(); ++end) {
    bool opens = llvm::StringRef("([<").contains(text[end]);
    if (!depth && !opens)
      break;
    depth += opens - llvm::StringRef(")]>").contains(text[end]);
  }
  return text.take_front(end);
}

/// Few changes of bytes get past the parser, so this mostly copies one phrase
/// of the shader over another.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  llvm::StringRef text(reinterpret_cast<const char *>(data), size);
  bool takesBrackets = random() % 2;
  llvm::StringRef from = findPhrase(text, random() % (size + 1), takesBrackets),
                  to = findPhrase(text, random() % (size + 1), takesBrackets);
  if (random() % 4 == 0 || size + from.size() > room)
    return LLVMFuzzerMutate(data, size, room);
  std::string changed = text.str();
  changed.replace(to.data() - text.data(), to.size(), from);
  return llvm::copy(changed, data) - data;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // A context never frees its types and locations, so it is replaced at times.
  constexpr unsigned runsForEachContext = 1000;
  static std::optional<mlir::MLIRContext> context;
  static unsigned runs = 0;
  if (runs++ % runsForEachContext == 0)
    context.emplace(mlir::MLIRContext::Threading::DISABLED);

  std::string message;
  mlir::ScopedDiagnosticHandler handler(
      &*context, [&](mlir::Diagnostic &error) { message = error.str(); });
  llvm::StringRef text(reinterpret_cast<const char *>(data), size);
  bool isImported = bool(vyre::importWGSL({text, "fuzz.wgsl"}, *context));
  // The verifier's complaint is about an op, and so is the importer's fault.
  if (isImported != message.empty() ||
      llvm::StringRef(message).contains("' op ") ||
      llvm::StringRef(message).contains("does not dominate"))
    llvm::reportFatalInternalError(llvm::StringRef(message));
  return 0;
}
