//===- Faults.h - When host code goes wrong ---------------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_JIT_FAULTS_H
#define VYRE_TOOLS_VYRE_JIT_FAULTS_H

namespace vyre::tools {

/// From now on a bad access, or a trap, ends the process with an error and
/// status 1, and not with a report of a crash in LLVM.
void reportFaultsInHostCode();

} // namespace vyre::tools

#endif // VYRE_TOOLS_VYRE_JIT_FAULTS_H
