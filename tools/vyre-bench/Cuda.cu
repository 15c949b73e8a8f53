//===- Cuda.cu - The peers that run on CUDA -------------------------------===//

#include "Cuda.h"

#include <cuda_runtime.h>

#include <cstring>

namespace vyre::bench::cuda {

bool selectDevice(const char *name) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess)
    return false;
  for (int i = 0; i < count; ++i) {
    cudaDeviceProp properties;
    if (cudaGetDeviceProperties(&properties, i) == cudaSuccess &&
        std::strcmp(properties.name, name) == 0)
      return cudaSetDevice(i) == cudaSuccess;
  }
  return false;
}

bool Copy::check(int status) {
  if (status != cudaSuccess && !error)
    error = cudaGetErrorString(static_cast<cudaError_t>(status));
  return !error;
}

Copy::Copy(const void *data, size_t size) : size(size) {
  if (check(cudaEventCreate(&start)) && check(cudaEventCreate(&stop)) &&
      check(cudaMalloc(&source, size)) && check(cudaMalloc(&target, size)))
    check(cudaMemcpy(source, data, size, cudaMemcpyHostToDevice));
}

Copy::~Copy() {
  cudaFree(source);
  cudaFree(target);
  for (cudaEvent_t event : {start, stop})
    if (event)
      cudaEventDestroy(event);
}

double Copy::run() {
  auto copy = [&] {
    return check(
        cudaMemcpyAsync(target, source, size, cudaMemcpyDeviceToDevice));
  };
  // The first copy keeps the device busy while the host queues the one that is
  // timed, so that the peer is not charged for its launch.
  float milliseconds = 0;
  if (!error && copy() && check(cudaEventRecord(start)) && copy() &&
      check(cudaEventRecord(stop)) && check(cudaEventSynchronize(stop)))
    check(cudaEventElapsedTime(&milliseconds, start, stop));
  return 1e-3 * milliseconds;
}

void Copy::download(void *data) {
  check(cudaMemcpy(data, target, size, cudaMemcpyDeviceToHost));
}

} // namespace vyre::bench::cuda
