//===- Report.h - Measurements as a table or as JSON ------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_REPORT_H
#define VYRE_TOOLS_VYRE_BENCH_REPORT_H

#include "Launch.h"
#include "Measure.h"
#include "Shell.h"
#include "Transfer.h"

namespace vyre::bench {

struct Report {
  std::string device;
  std::string target;
  uint64_t size = 0;
  /// Read plus written, by the copy case.
  double copyBytesPerSecond = 0;
  std::vector<Measurement> results;
  std::optional<LaunchTimes> launch = std::nullopt;
  std::optional<TransferTimes> transfer = std::nullopt;
  ShellTimes shell = {};

  void printTable(llvm::raw_ostream &os) const;
  void printJson(llvm::raw_ostream &os) const;
};

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_REPORT_H
