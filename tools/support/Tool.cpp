//===- Tool.cpp - How every tool starts -----------------------------------===//

#include "Tool.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static llvm::StringRef toolName;

void vyre::tools::exitAtOnce(const char *message) {
  llvm::sys::RunInterruptHandlers();
  for (llvm::StringRef part : std::initializer_list<llvm::StringRef>{
           toolName, ": error: ", message, "\n"})
    if (write(STDERR_FILENO, part.data(), part.size()) < 0)
      break;
  _exit(errorStatus);
}

static constexpr const char *outOfMemory = "out of memory on the host";
static struct sigaction crashHandlers[NSIG];

/// Drivers for the CPU crash when they cannot map memory or start a thread.
static void explainCrash(int signal) {
  constexpr size_t leastRoom = 64 << 20;
  void *room =
      mmap(nullptr, leastRoom, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED)
    vyre::tools::exitAtOnce(outOfMemory);
  munmap(room, leastRoom);
  sigaction(signal, &crashHandlers[signal], nullptr);
  std::raise(signal);
}

static void reportLackOfMemory() {
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { vyre::tools::exitAtOnce(outOfMemory); });
  rlimit limit = {};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
    return;
  struct sigaction action = {};
  action.sa_handler = explainCrash;
  action.sa_flags = SA_ONSTACK;
  for (int signal : {SIGABRT, SIGBUS, SIGILL, SIGSEGV})
    sigaction(signal, &action, &crashHandlers[signal]);
}

/// Nobody wants the rest of the output, as after `| head`. That is no error to
/// print, but the signal in the exit status says that the run is incomplete.
static void endOnClosedPipe(int signal) {
  llvm::sys::RunInterruptHandlers();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

vyre::tools::InitTool::InitTool(int &argc, char **&argv)
    : init(argc, argv, /*InstallPipeSignalExitHandler=*/false) {
  toolName = llvm::sys::path::filename(argv[0]);
  reportLackOfMemory();
  std::signal(SIGPIPE, endOnClosedPipe);
  std::signal(SIGXFSZ, SIG_IGN);
  // A driver's file would take the number of a closed stream. This keeps the
  // number, and makes any use of it fail.
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  llvm::cl::SetVersionPrinter([](llvm::raw_ostream &os) {
    os << "vyre " VYRE_VERSION ", built with MLIR " LLVM_VERSION_STRING "\n";
  });
}
