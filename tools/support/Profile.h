//===- Profile.h - The time of each dispatch, as a table --------*- C++ -*-===//

#ifndef VYRE_TOOLS_SUPPORT_PROFILE_H
#define VYRE_TOOLS_SUPPORT_PROFILE_H

#include "vyre/runtime.h"
#include "llvm/Support/raw_ostream.h"

namespace vyre::tools {

void printProfile(llvm::raw_ostream &os, const VyreRunStatistics &statistics);
void printInterpreterProfile(uint64_t numOps, double seconds);

} // namespace vyre::tools

#endif // VYRE_TOOLS_SUPPORT_PROFILE_H
