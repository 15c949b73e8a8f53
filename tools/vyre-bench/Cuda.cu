//===- Cuda.cu - The peers that run on CUDA -------------------------------===//

#include "Cuda.h"

#include <cub/cub.cuh>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstring>
#include <type_traits>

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

namespace {
struct HasRemainder {
  __device__ bool operator()(unsigned value) const {
    return value % 3 == remainder;
  }
  unsigned remainder;
};
} // namespace

template <typename T>
int Runner::launchTyped() {
  const auto *from = static_cast<const T *>(source);
  auto *to = static_cast<T *>(target);
  int count = size / sizeof(T);
  if (job.primitive == Primitive::Scan)
    return cub::DeviceScan::InclusiveSum(scratch, scratchSize, from, to, count);
  if (job.primitive == Primitive::Sum)
    return cub::DeviceReduce::Sum(scratch, scratchSize, from, to, count);
  if constexpr (std::is_integral_v<T>)
    if (job.primitive == Primitive::Sort)
      return cub::DeviceRadixSort::SortKeys(scratch, scratchSize, from, to,
                                            count);
  return cudaErrorNotSupported;
}

int Runner::launchOnWords() {
  const auto *from = static_cast<const unsigned *>(source);
  const auto *floats = static_cast<const float *>(source);
  const auto *words = static_cast<const unsigned *>(second);
  const auto *flags = static_cast<const uint8_t *>(second);
  const auto *offsets = static_cast<const int *>(second);
  auto *to = static_cast<unsigned *>(target);
  auto *alsoTo = static_cast<unsigned *>(secondTarget);
  int count = size / sizeof(unsigned), numExtra = extraSize / sizeof(unsigned);
  ::cuda::std::less<unsigned> less;
  switch (job.primitive) {
  case Primitive::Copy:
    return cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice);
  case Primitive::Scan:
  case Primitive::Sum:
  case Primitive::Sort:
    return launchTyped<unsigned>();
  case Primitive::SortPairs:
    return cub::DeviceRadixSort::SortPairs(scratch, scratchSize, from, alsoTo,
                                           words, to, count);
  case Primitive::SortSegments:
    return cub::DeviceSegmentedSort::StableSortKeys(scratch, scratchSize, from,
                                                    to, count, numExtra - 1,
                                                    offsets, offsets + 1);
  case Primitive::MergeSort:
    return cub::DeviceMergeSort::StableSortKeysCopy(scratch, scratchSize, from,
                                                    to, count, less);
  case Primitive::Merge:
    return cub::DeviceMerge::MergeKeys(scratch, scratchSize, from, count, words,
                                       numExtra, to, less);
  case Primitive::Select:
    return cub::DeviceSelect::Flagged(scratch, scratchSize, from, flags, to,
                                      numSelected, count);
  case Primitive::Partition:
    return cub::DevicePartition::Flagged(scratch, scratchSize, from, flags, to,
                                         numSelected, count);
  case Primitive::PartitionInThree:
    return cub::DevicePartition::If(scratch, scratchSize, from, to, alsoTo,
                                    alsoTo + count, numSelected, count,
                                    HasRemainder{0}, HasRemainder{1});
  case Primitive::RunLength:
    return cub::DeviceRunLengthEncode::Encode(scratch, scratchSize, from,
                                              alsoTo, to, numSelected, count);
  case Primitive::SumByKey:
    return cub::DeviceReduce::ReduceByKey(scratch, scratchSize, from, alsoTo,
                                          words, to, numSelected,
                                          ::cuda::std::plus<unsigned>(), count);
  case Primitive::ScanByKey:
    return cub::DeviceScan::InclusiveSumByKey(scratch, scratchSize, from, words,
                                              to, count);
  case Primitive::SegmentedSum:
    return cub::DeviceSegmentedReduce::Sum(scratch, scratchSize, from, to,
                                           numExtra - 1, offsets, offsets + 1);
  case Primitive::Difference:
    return cub::DeviceAdjacentDifference::SubtractLeftCopy(
        scratch, scratchSize, from, to, count, ::cuda::std::minus<unsigned>());
  case Primitive::ByteHistogram:
    return cub::DeviceHistogram::HistogramEven(
        scratch, scratchSize, static_cast<const uint8_t *>(source), to, 257, 0,
        256, int(size));
  case Primitive::EvenHistogram:
    return cub::DeviceHistogram::HistogramEven(scratch, scratchSize, floats, to,
                                               257, 0.f, 1.f, count);
  case Primitive::RangeHistogram:
    return cub::DeviceHistogram::HistogramRange(
        scratch, scratchSize, floats, to, numExtra,
        static_cast<const float *>(second), count);
  }
  return cudaErrorNotSupported;
}

bool Runner::launch() {
  switch (job.element) {
  case Element::U32:
    return check(launchOnWords());
  case Element::U64:
    return check(launchTyped<uint64_t>());
  case Element::F32:
    return check(launchTyped<float>());
  case Element::F64:
    return check(launchTyped<double>());
  }
  return false;
}

Runner::Runner(Job job, const std::vector<uint8_t> &data,
               const std::vector<uint8_t> &extra, size_t targetSize)
    : job(job), size(data.size()), extraSize(extra.size()),
      targetSize(targetSize) {
  if (check(cudaEventCreate(&start)) && check(cudaEventCreate(&stop)) &&
      check(cudaMalloc(&source, size)) &&
      check(cudaMalloc(&second, extraSize)) &&
      check(cudaMalloc(&numSelected, 2 * sizeof(int))) &&
      check(cudaMalloc(&target, std::max(size, targetSize))) &&
      check(cudaMalloc(&secondTarget, 2 * size)) && launch() &&
      check(cudaMalloc(&scratch, scratchSize)) &&
      check(
          cudaMemcpy(second, extra.data(), extraSize, cudaMemcpyHostToDevice)))
    upload(data.data());
}

Runner::~Runner() {
  cudaFree(source);
  cudaFree(second);
  cudaFree(numSelected);
  cudaFree(target);
  cudaFree(secondTarget);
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

void Runner::call() {
  if (!error && launch())
    check(cudaDeviceSynchronize());
}

void Runner::upload(const void *data) {
  if (check(cudaMemcpy(source, data, size, cudaMemcpyHostToDevice)))
    check(cudaDeviceSynchronize());
}

void Runner::download(void *data) {
  check(cudaMemcpy(data, target, targetSize, cudaMemcpyDeviceToHost));
}

} // namespace vyre::bench::cuda
