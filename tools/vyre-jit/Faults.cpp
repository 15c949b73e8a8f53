//===- Faults.cpp - When host code goes wrong -----------------------------===//

#include "Faults.h"

#include "vyre/runtime_host.h"

#include <csignal>
#include <string_view>
#include <unistd.h>

static std::string_view describe(int signal, const void *address) {
  if (signal == SIGFPE)
    return "divided an integer by zero, or overflowed a division\n";
  if (signal == SIGILL || signal == SIGTRAP || signal == SIGABRT)
    return "trapped or aborted\n";
  if (vyreHostIsDeviceAddress(address))
    return "touched memory on the device; use gpu.memcpy or host_shared\n";
  return "touched memory that it does not have\n";
}

static void handle(int signal, siginfo_t *info, void *) {
  for (std::string_view part :
       {std::string_view("vyre-jit: error: the host code "),
        describe(signal, info->si_addr)})
    if (write(STDERR_FILENO, part.data(), part.size()) < 0)
      break;
  _exit(1);
}

void vyre::tools::reportFaultsInHostCode() {
  struct sigaction action = {};
  action.sa_sigaction = handle;
  // LLVM has set a stack aside, so even an overflow is reported.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
    sigaction(signal, &action, nullptr);
}
