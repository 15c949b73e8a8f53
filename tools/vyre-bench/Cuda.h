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

/// cudaMemcpy, and CUB's primitives. A comment gives the second input.
enum class Primitive {
  Copy,
  Scan,
  Sum,
  Sort,
  SortPairs,    // values
  SortSegments, // offsets
  MergeSort,
  Merge,     // more keys
  Select,    // flags
  Partition, // flags
  /// By each value's remainder from 3.
  PartitionInThree,
  RunLength,
  SumByKey,     // values
  ScanByKey,    // values
  SegmentedSum, // offsets
  Difference,
  ByteHistogram,
  /// Of floats from 0 to 1, in 256 bins.
  EvenHistogram,
  RangeHistogram // edges
};

/// Scans and sums take any of these, and sorts the integers.
enum class Element { U32, U64, F32, F64 };

struct Job {
  Job(Primitive primitive, Element element = Element::U32)
      : primitive(primitive), element(element) {}
  Primitive primitive;
  Element element;
};

/// Runs a primitive from one buffer on the device to another.
class Runner {
public:
  Runner(Job job, const std::vector<uint8_t> &data,
         const std::vector<uint8_t> &extra, size_t targetSize);
  Runner(const Runner &) = delete;
  ~Runner();

  /// Runs it once, and returns the seconds that it took on the device.
  double run();
  /// Launches it and waits, as a program that needs the result does.
  void call();
  void upload(const void *data);
  void download(void *data);
  /// The first failure so far, or null.
  const char *getError() const { return error; }

private:
  bool check(int status);
  /// With no scratch yet, only sets `scratchSize`.
  bool launch();
  template <typename T>
  int launchTyped();
  int launchOnWords();

  Job job;
  size_t size, extraSize, targetSize, scratchSize = 1;
  void *source = nullptr, *target = nullptr, *scratch = nullptr,
       *second = nullptr, *secondTarget = nullptr;
  int *numSelected = nullptr;
  CUevent_st *start = nullptr, *stop = nullptr;
  const char *error = nullptr;
};

} // namespace vyre::bench::cuda

#endif // VYRE_TOOLS_VYRE_BENCH_CUDA_H
