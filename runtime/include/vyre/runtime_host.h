//===- runtime_host.h - What compiled host code calls -------------*- C -*-===//
//
// `vyre-to-llvm` turns launches, `vyre.invoke` and `gpu.alloc` into calls to
// these functions. See docs/integration.md.
//
// If a function that is given `where` fails, the compiled code does not go on.
// Under vyreHostTry the application gets the error. Otherwise the function
// prints that location and the cause, and ends the process with status 1.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_HOST_H
#define VYRE_RUNTIME_HOST_H

#include "vyre/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

//===----------------------------------------------------------------------===//
// For the program around the compiled code
//===----------------------------------------------------------------------===//

/// Has later calls use `device`. Without it, or after NULL, they open the one
/// that the environment variable VYRE_DEVICE selects, or else the best.
void vyreHostSetDevice(const VyreDevice *device);

/// Calls `body`, which calls compiled code. If a launch, a copy, an allocation
/// or an assertion fails on this thread, this returns at once with its status,
/// and vyreGetErrorMessage gives the location and the cause.
///
/// It returns as by `longjmp`, so `body` must hold nothing that needs to be
/// destroyed, and what the code got from `memref.alloc` is not freed. With
/// `freesOnFailure`, what it got from `gpu.alloc` within this call is; do not
/// ask for that if the code keeps such a memref for later calls.
VyreStatus vyreHostTry(void (*body)(void *context), void *context,
                       bool freesOnFailure);

/// A scalar's `bits`, or a buffer's `size` bytes at `data`.
typedef struct VyreHostValue {
  uint64_t bits;
  void *data;
  uint64_t size;
} VyreHostValue;

/// Something that runs entries in place of a device, such as an interpreter.
typedef struct VyreHostRunner {
  /// `values` has one for each parameter, whose buffers it updates in place,
  /// and then one for each result, which it points to bytes that last until its
  /// next call. A kernel's `grid` has three extents. It returns NULL, or why it
  /// failed, and may not call the functions here.
  const char *(*run)(void *context, const VyreEntry *entry,
                     const uint64_t *grid, VyreHostValue *values);
  void *context;
  uint32_t subgroupSize;
} VyreHostRunner;

/// Has later calls use `runner`, which must outlive them, and no device. All
/// memory is then the host's. NULL ends that.
void vyreHostSetRunner(const VyreHostRunner *runner);

typedef void (*VyreHostProfiler)(const char *where,
                                 const VyreRunStatistics *statistics);

/// Profiles later runs, and gives each one's times to `profiler`, which may not
/// call the functions here. NULL ends that.
void vyreHostSetProfiler(VyreHostProfiler profiler);

/// Whether `address` stands for memory on the device. The host cannot touch it.
/// This takes no lock, so that the handler of such a fault can ask.
bool vyreHostIsDeviceAddress(const void *address);

//===----------------------------------------------------------------------===//
// For the compiled code
//
// A memref is given as words: its aligned pointer, its offset, the bytes of an
// element, its rank, its sizes and its strides.
//===----------------------------------------------------------------------===//

/// Runs an entry of a bundle. `*cache` is NULL at first, and belongs to the
/// place that calls. `words` has a bare kernel's grid, the arguments, and a
/// memref for each result. `lengths` gets the elements in each result.
void vyreHostInvoke(const char *where, void **cache, const void *bundle,
                    int64_t bundleSize, const char *entry,
                    int64_t minSubgroupSize, const int64_t *words,
                    int64_t *lengths);
/// The same, but it waits only if it must copy an output to the host's memory.
/// Any later function here may report its failure, and `where` must last until
/// vyreHostWait.
void vyreHostQueue(const char *where, void **cache, const void *bundle,
                   int64_t bundleSize, const char *entry,
                   int64_t minSubgroupSize, const int64_t *words,
                   int64_t *lengths);
/// Waits for all that this thread has queued.
void vyreHostWait(const char *where);

/// Makes `size` zeros on the device or, if `isShared`, on the host.
void *vyreHostAlloc(const char *where, int64_t size, int64_t isShared);
/// `words` has a memref that vyreHostAlloc made.
void vyreHostFree(const char *where, const int64_t *words);
/// `words` has the target and the source, either of which may be on the device.
void vyreHostCopy(const char *where, const int64_t *words);
/// `words` has the target, and `element` the bytes of one element.
void vyreHostFill(const char *where, const int64_t *words, const void *element);
void vyreHostAssert(const char *where, int64_t condition, const char *message);

#ifdef __cplusplus
} // extern "C"
#endif

#endif // VYRE_RUNTIME_HOST_H
