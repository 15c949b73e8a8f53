//===- Profile.cpp - The time of each dispatch, as a table ----------------===//

#include "support/Profile.h"

#include "vyre/cxx/Runtime.h"
#include "llvm/Support/FormatVariadic.h"

void vyre::tools::printProfile(llvm::raw_ostream &os,
                               const VyreRunStatistics &statistics) {
  os << llvm::formatv("{0,12} {1,8} {2,10}  {3}\n", "device ms", "count",
                      "GB/s", "kernel");
  for (const VyreDispatchTime *time : runtime::getProfile(statistics))
    os << llvm::formatv(
        "{0,12:f4} {1,8} {2,10:f1}  {3}\n", 1e3 * time->seconds, time->count,
        time->seconds > 0 ? 1e-9 * time->boundBytes / time->seconds : 0,
        time->kernel);
  os << llvm::formatv("{0,12:f4} {1,8} {2,10}  in all; submissions: {3}, "
                      "scratch: {4} bytes\n",
                      1e3 * statistics.deviceSeconds, statistics.dispatches, "",
                      statistics.submissions, statistics.scratchBytes);
}

void vyre::tools::printInterpreterProfile(uint64_t numOps, double seconds) {
  llvm::errs() << llvm::formatv(
      "{0} ops in {1:f3} s: {2:f0} million a second\n", numOps, seconds,
      numOps / seconds / 1e6);
}
