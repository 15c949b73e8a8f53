//===- Measure.h - Checking and timing a workload ---------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_MEASURE_H
#define VYRE_TOOLS_VYRE_BENCH_MEASURE_H

#include "Case.h"

namespace vyre::bench {

/// A workload whose buffers are all on the device.
class Resident {
public:
  static llvm::Expected<Resident> create(const runtime::Device &device,
                                         const Workload &work);
  /// The same in two steps, of which the first is the host's work alone.
  static llvm::Expected<Resident> compile(const runtime::Device &device,
                                          const Workload &work);
  llvm::Error bind(const runtime::Device &device, const Workload &work);

  /// Runs once, and returns the seconds that it took on the device.
  llvm::Expected<double> run(bool profile = false);
  llvm::Error upload(const Workload &work);
  /// `outputs` gets one item for each of the workload's.
  llvm::Error download(const Workload &work, std::vector<Bytes> &outputs) const;
  runtime::Call &getCall() { return call; }
  const VyreRunStatistics &getStatistics() const {
    return *call.getStatistics();
  }

private:
  runtime::Call call;
  std::vector<runtime::Buffer> inputs;
};

struct RivalTime {
  std::string name;
  RivalSeconds seconds;
};

/// Times are medians, in seconds.
struct Measurement {
  Case subject;
  uint64_t units;
  /// Read plus written.
  uint64_t bytes;
  double seconds;
  /// By the host's clock: a call that waits, and allocates its results.
  double callSeconds;
  /// By the host's clock, with the inputs sent and the outputs brought back.
  double secondsWithTransfers;
  std::optional<RivalTime> host, peer;
};

/// What a workload's runs gave.
struct Outputs {
  static Outputs makeRoom(const Workload &work);
  llvm::Error check(const Workload &work) const;

  std::vector<Bytes> ours;
  Bytes ofPeer;
};

/// Times and checks the workload's rival on the CPU, if it has one.
llvm::Expected<std::optional<RivalTime>> measureHostRival(const Workload &work);

/// Times all else, just after a burst of `copy`.
llvm::Expected<Measurement> measure(const Case &subject, const Workload &work,
                                    Resident &resident, Resident &copy,
                                    Outputs &outputs);

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_MEASURE_H
