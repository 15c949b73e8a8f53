//===- Fuzzer.cpp - libFuzzer's entry to the WGSL front end ---------------===//

#include "vyre/WGSL/Import.h"

#include "mlir/IR/Diagnostics.h"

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
