//===- Cuda.cu - The peers that run on CUDA -------------------------------===//

#include "Cuda.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cuda_runtime.h>

#include <algorithm>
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

bool Runner::check(int status) {
  if (status != cudaSuccess && !error)
    error = cudaGetErrorString(static_cast<cudaError_t>(status));
  return !error;
}

bool Runner::launch() {
  const auto *from = static_cast<const unsigned *>(source);
  auto *to = static_cast<unsigned *>(target);
  const auto *flags = static_cast<const uint8_t *>(second);
  const auto *offsets = static_cast<const int *>(second);
  int count = size / sizeof(unsigned);
  switch (primitive) {
  case Primitive::Copy:
    return check(cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice));
  case Primitive::Scan:
    return check(
        cub::DeviceScan::InclusiveSum(scratch, scratchSize, from, to, count));
  case Primitive::Sum:
    return check(cub::DeviceReduce::Sum(scratch, scratchSize, from, to, count));
  case Primitive::Sort:
    return check(
        cub::DeviceRadixSort::SortKeys(scratch, scratchSize, from, to, count));
  case Primitive::Select:
    return check(cub::DeviceSelect::Flagged(scratch, scratchSize, from, flags,
                                            to, numSelected, count));
  case Primitive::Partition:
    return check(cub::DevicePartition::Flagged(scratch, scratchSize, from,
                                               flags, to, numSelected, count));
  case Primitive::SegmentedSum:
    return check(cub::DeviceSegmentedReduce::Sum(
        scratch, scratchSize, from, to, int(extraSize / sizeof(int) - 1),
        offsets, offsets + 1));
  case Primitive::Histogram:
    return check(cub::DeviceHistogram::HistogramEven(
        scratch, scratchSize, static_cast<const uint8_t *>(source), to, 257, 0,
        256, int(size)));
  }
  return false;
}

Runner::Runner(Primitive primitive, const std::vector<uint8_t> &data,
               const std::vector<uint8_t> &extra, size_t targetSize)
    : primitive(primitive), size(data.size()), extraSize(extra.size()),
      targetSize(targetSize) {
  if (check(cudaEventCreate(&start)) && check(cudaEventCreate(&stop)) &&
      check(cudaMalloc(&source, size)) &&
      check(cudaMalloc(&second, extraSize)) &&
      check(cudaMalloc(&numSelected, sizeof(int))) &&
      check(cudaMalloc(&target, std::max(size, targetSize))) && launch() &&
      check(cudaMalloc(&scratch, scratchSize)) &&
      check(
          cudaMemcpy(second, extra.data(), extraSize, cudaMemcpyHostToDevice)))
    check(cudaMemcpy(source, data.data(), size, cudaMemcpyHostToDevice));
}

Runner::~Runner() {
  cudaFree(source);
  cudaFree(second);
  cudaFree(numSelected);
  cudaFree(target);
  cudaFree(scratch);
  for (cudaEvent_t event : {start, stop})
    if (event)
      cudaEventDestroy(event);
}

double Runner::run() {
  // The first launch keeps the device busy while the host queues the one that
  // is timed, so that the peer is not charged for its launch.
  float milliseconds = 0;
  if (!error && launch() && check(cudaEventRecord(start)) && launch() &&
      check(cudaEventRecord(stop)) && check(cudaEventSynchronize(stop)))
    check(cudaEventElapsedTime(&milliseconds, start, stop));
  return 1e-3 * milliseconds;
}

void Runner::download(void *data) {
  check(cudaMemcpy(data, target, targetSize, cudaMemcpyDeviceToHost));
}

} // namespace vyre::bench::cuda
