//===- Cuda.h - The peers that run on CUDA ----------------------*- C++ -*-===//
//
// nvcc compiles the other side of this header, so it uses nothing of LLVM's.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_TOOLS_VYRE_BENCH_CUDA_H
#define VYRE_TOOLS_VYRE_BENCH_CUDA_H

#include <cstddef>
#include <cstdint>
#include <vector>

struct CUevent_st;

namespace vyre::bench::cuda {

/// Makes the CUDA device of this name current. False if there is none.
bool selectDevice(const char *name);

/// cudaMemcpy, and CUB's primitives on u32 or, for the histogram, bytes.
enum class Primitive {
  Copy,
  Scan,
  Sum,
  Sort,
  Select,
  Partition,
  SegmentedSum,
  Histogram
};

/// Runs a primitive from one buffer on the device to another.
class Runner {
public:
  /// `extra` is the flags or the offsets.
  Runner(Primitive primitive, const std::vector<uint8_t> &data,
         const std::vector<uint8_t> &extra, size_t targetSize);
  Runner(const Runner &) = delete;
  ~Runner();

  /// Runs it once, and returns the seconds that it took on the device.
  double run();
  void download(void *data);
  /// The first failure so far, or null.
  const char *getError() const { return error; }

private:
  bool check(int status);
  /// With no scratch yet, only sets `scratchSize`.
  bool launch();

  Primitive primitive;
  size_t size, extraSize, targetSize, scratchSize = 1;
  void *source = nullptr, *target = nullptr, *scratch = nullptr,
       *second = nullptr;
  int *numSelected = nullptr;
  CUevent_st *start = nullptr, *stop = nullptr;
  const char *error = nullptr;
};

} // namespace vyre::bench::cuda

#endif // VYRE_TOOLS_VYRE_BENCH_CUDA_H
