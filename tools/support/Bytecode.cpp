//===- Bytecode.cpp - Surviving damaged bytecode --------------------------===//

#include "Bytecode.h"

#include "Errors.h"
#include "Tool.h"
#include "vyre/Pipelines/Parser.h"
#include "vyre/Pipelines/Pipelines.h"
#include "vyre/Registration.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;
using namespace vyre;

/// Makes a crash silent, and ends a reader that takes far more time or memory
/// than any sound file of this size needs.
static void confineChild(size_t fileSize) {
  rlim_t seconds = 2 + (fileSize >> 17);
  rlimit time = {seconds, seconds};
  setrlimit(RLIMIT_CPU, &time);
  // A sanitizer has reserved more than that already.
#if !LLVM_ADDRESS_SANITIZER_BUILD
  if (rlimit memory = {}; getrlimit(RLIMIT_DATA, &memory) == 0) {
    memory.rlim_cur =
        std::min<rlim_t>(memory.rlim_cur, (512 << 20) + (fileSize << 10));
    setrlimit(RLIMIT_DATA, &memory);
  }
#endif
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_DUMPABLE, 0);
  llvm::sys::unregisterHandlers();
  close(STDERR_FILENO);
}

/// Does what a tool would with the file, since MLIR also builds attributes that
/// it cannot print.
static bool readAndPrint(llvm::MemoryBufferRef source,
                         const DialectRegistry &registry) {
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(copySource(source), SMLoc());
  SourceMgrDiagnosticHandler handler(sources, &context, llvm::nulls());
  OwningOpRef<ModuleOp> module = parseModule(sources, context);
  if (module)
    module->print(llvm::nulls(),
                  OpPrintingFlags().enableDebugInfo().assumeVerified());
  return bool(module);
}

/// The reader may corrupt the heap before it refuses a file, and whether that
/// shows is a matter of chance.
static void blameBytecodeForCrashes() {
  for (int signal : {SIGABRT, SIGBUS, SIGSEGV})
    std::signal(signal, [](int) {
      tools::exitAtOnce("the bytecode is damaged: MLIR's reader crashes on it");
    });
}

llvm::Error tools::screenBytecode(llvm::MemoryBufferRef source,
                                  void (*registerDialects)(DialectRegistry &)) {
  if (!isBytecode(source))
    return llvm::Error::success();
  constexpr int refusedStatus = 2;
  // If the caller's parent ignored it, there would be no status to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  pid_t child = fork();
  if (child == 0) {
    confineChild(source.getBufferSize());
    DialectRegistry registry;
    (registerDialects ? registerDialects : registerVyreDialects)(registry);
    _exit(readAndPrint(source, registry) ? 0 : refusedStatus);
  }
  int status = 0;
  if (child < 0 ||
      llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0) < 0)
    return addContext("cannot start a process to read the bytecode",
                      llvm::errorCodeToError(llvm::errnoAsErrorCode()));
  bool isRefused = WIFEXITED(status) && WEXITSTATUS(status) == refusedStatus;
  if (isRefused)
    blameBytecodeForCrashes();
  if (status == 0 || isRefused)
    return llvm::Error::success();
  return makeError(source.getBufferIdentifier() +
                   ": the bytecode is damaged: MLIR's reader " +
                   (WIFEXITED(status)             ? "runs out of memory"
                    : WTERMSIG(status) == SIGKILL ? "does not end"
                                                  : "crashes") +
                   " on it");
}
