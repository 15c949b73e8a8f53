//===- Cuda.h - The peers that run on CUDA ----------------------*- C++ -*-===//
//
// nvcc compiles the other side of this header, so it uses nothing of LLVM's.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_TOOLS_VYRE_BENCH_CUDA_H
#define VYRE_TOOLS_VYRE_BENCH_CUDA_H

#include <cstddef>

struct CUevent_st;

namespace vyre::bench::cuda {

/// Makes the CUDA device of this name current. False if there is none.
bool selectDevice(const char *name);

/// cudaMemcpy from one buffer on the device to another.
class Copy {
public:
  Copy(const void *data, size_t size);
  Copy(const Copy &) = delete;
  ~Copy();

  /// Copies once, and returns the seconds that it took on the device.
  double run();
  void download(void *data);
  /// The first failure so far, or null.
  const char *getError() const { return error; }

private:
  bool check(int status);

  size_t size;
  void *source = nullptr, *target = nullptr;
  CUevent_st *start = nullptr, *stop = nullptr;
  const char *error = nullptr;
};

} // namespace vyre::bench::cuda

#endif // VYRE_TOOLS_VYRE_BENCH_CUDA_H
