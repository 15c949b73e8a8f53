//===- Profile.cpp - The time of each dispatch, as a table ----------------===//

#include "support/Profile.h"

#include "vyre/cxx/Runtime.h"
#include "llvm/Support/FormatVariadic.h"

void vyre::tools::printProfile(llvm::raw_ostream &os,
                               const VyreRunStatistics &statistics) {
  os << llvm::formatv("{0,12} {1,8}  {2}\n", "device ms", "count", "kernel");
  for (const VyreDispatchTime *time : runtime::getProfile(statistics))
    os << llvm::formatv("{0,12:f4} {1,8}  {2}\n", 1e3 * time->seconds,
                        time->count, time->kernel);
  os << llvm::formatv("{0,12:f4} {1,8}  in all; submissions: {2}\n",
                      1e3 * statistics.deviceSeconds, statistics.dispatches,
                      statistics.submissions);
}
