//===- runtime.h - The C API of the vyre runtime ------------------*- C -*-===//
//
// Loads .vyre bundles and runs them on a Vulkan device. See docs/runtime.md.
//
// A function with `Queue` in its name returns before its work has run. All else
// acts as if the work that was queued before it had ended.
//
// Devices, buffers, bundles and events may be shared between threads; a
// VyreCall belongs to one thread at a time. An object keeps alive what it
// needs, and so does queued work. So handles may be destroyed at any time and
// in any order. Destroying NULL does nothing.
//
// Structs only ever gain fields at the end. Those that the runtime returns are
// reached by pointer, and those that the caller fills start with `structSize`.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_H
#define VYRE_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The runtime's version, as in "0.1.0".
const char *vyreGetVersion(void);

//===----------------------------------------------------------------------===//
// Errors
//===----------------------------------------------------------------------===//

typedef enum VyreStatus {
  VYRE_OK = 0,
  VYRE_INVALID_ARGUMENT = 1,
  /// The bytes are foreign, damaged or of another format version.
  VYRE_INVALID_BUNDLE = 2,
  /// There is no such device or entry.
  VYRE_NOT_FOUND = 3,
  /// The device can run no variant of the bundle.
  VYRE_UNSUPPORTED = 4,
  /// A buffer or a grid is too large.
  VYRE_LIMIT_EXCEEDED = 5,
  VYRE_OUT_OF_MEMORY = 6,
  VYRE_TIMED_OUT = 7,
  VYRE_DEVICE_LOST = 8,
  /// The driver ended one of a kernel's loops early.
  VYRE_LOOP_CUT = 9,
  /// Any other failure of the driver.
  VYRE_DRIVER_ERROR = 10,
  /// An assertion failed, in a kernel or in compiled host code.
  VYRE_ASSERTION_FAILED = 11,
} VyreStatus;

/// Explains this thread's latest failure. Valid until its next one.
const char *vyreGetErrorMessage(void);

//===----------------------------------------------------------------------===//
// Devices
//===----------------------------------------------------------------------===//

typedef struct VyreDevice VyreDevice;
typedef struct VyreDeviceList VyreDeviceList;

typedef enum VyreDeviceKind {
  VYRE_DEVICE_OTHER = 0,
  VYRE_DEVICE_INTEGRATED_GPU = 1,
  VYRE_DEVICE_DISCRETE_GPU = 2,
  VYRE_DEVICE_VIRTUAL_GPU = 3,
  VYRE_DEVICE_CPU = 4,
} VyreDeviceKind;

/// docs/kernel-abi.md gives the Vulkan features behind each bit.
typedef enum VyreFeature {
  VYRE_FEATURE_INT64 = 1 << 0,
  VYRE_FEATURE_INT64_ATOMICS = 1 << 1,
  VYRE_FEATURE_INT8 = 1 << 2,
  VYRE_FEATURE_INT16 = 1 << 3,
  VYRE_FEATURE_FLOAT_CONTROLS = 1 << 4,
  VYRE_FEATURE_SUBGROUPS = 1 << 5,
  VYRE_FEATURE_FMA = 1 << 6,
  VYRE_FEATURE_UNIFORM_CONTROL_FLOW = 1 << 7,
  VYRE_FEATURE_FLOAT16 = 1 << 8,
  VYRE_FEATURE_FLOAT64 = 1 << 9,
  VYRE_FEATURE_FLOAT32_ATOMIC_ADD = 1 << 10,
  VYRE_FEATURE_FLOAT64_ATOMIC_ADD = 1 << 11,
  VYRE_FEATURE_MATRICES = 1 << 12,
} VyreFeature;

typedef struct VyreDeviceInfo {
  const char *name;
  /// The driver's name and version.
  const char *driver;
  VyreDeviceKind kind;
  /// VyreFeature bits.
  uint32_t features;
  /// The driver ends long loops early, so kernels must be compiled to notice.
  bool cutsLoops;
  bool hasTimestamps;
  /// The size that the driver reports. A kernel that needs full subgroups runs
  /// at this size, if it can.
  uint32_t subgroupSize;
  uint32_t maxInvocations;
  uint32_t maxSharedBytes;
  uint32_t maxStorageBuffers;
  uint32_t maxUniformBuffers;
  uint32_t maxPushConstantBytes;
  uint64_t maxBufferBytes;
  /// The size of the largest device-local heap.
  uint64_t memoryBytes;
  /// A lent buffer's offset must be a multiple of this.
  uint64_t bufferAlignment;
  /// The subgroup sizes to which a kernel can be pinned, which are the powers
  /// of two within these. Both are 0 if the driver promises no size.
  uint32_t minSubgroupSize, maxSubgroupSize;
  /// The host reads and writes the device's memory directly, with no staging.
  bool hasUnifiedMemory;
} VyreDeviceInfo;

/// Lists the devices. Finding none is VYRE_NOT_FOUND.
VyreStatus vyreDeviceListCreate(VyreDeviceList **list);
void vyreDeviceListDestroy(VyreDeviceList *list);
size_t vyreDeviceListGetCount(const VyreDeviceList *list);
/// NULL if `index` is out of range. Lives as long as `list`.
const VyreDeviceInfo *vyreDeviceListGetInfo(const VyreDeviceList *list,
                                            size_t index);
/// The index of the device that is opened when none is named.
size_t vyreDeviceListGetDefault(const VyreDeviceList *list);

/// Set `structSize` to its `sizeof`. Zero gives any other field its default.
typedef struct VyreDeviceOptions {
  size_t structSize;
  /// The longest that one run or transfer may take; 300 by default.
  double timeoutSeconds;
  /// Where pipelines are kept between processes: `$XDG_CACHE_HOME/vyre` by
  /// default, and nowhere if it is "".
  const char *cacheDirectory;
} VyreDeviceOptions;

/// Opens the device whose index, or part of whose name in any case, is
/// `selector`. NULL or "" picks the best one. `options` may be NULL.
VyreStatus vyreDeviceOpen(const char *selector,
                          const VyreDeviceOptions *options,
                          VyreDevice **device);
void vyreDeviceDestroy(VyreDevice *device);
/// Lives as long as `device`.
const VyreDeviceInfo *vyreDeviceGetInfo(const VyreDevice *device);
/// Waits for all queued work. It gives the failure of the first queued run that
/// has failed since the last such wait.
VyreStatus vyreDeviceWait(VyreDevice *device);
/// Waits for all queued work, and frees the memory and the pipelines that are
/// kept for later use.
void vyreDeviceTrim(VyreDevice *device);

//===----------------------------------------------------------------------===//
// Events
//===----------------------------------------------------------------------===//

/// The end of a piece of queued work.
typedef struct VyreEvent VyreEvent;

/// Waits for the work. It gives the work's failure, or that of any earlier work
/// whose output it read, each time that it is called.
VyreStatus vyreEventWait(const VyreEvent *event);
/// Whether vyreEventWait would return at once.
bool vyreEventIsDone(const VyreEvent *event);
/// Neither waits for the work nor cancels it.
void vyreEventDestroy(VyreEvent *event);

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

typedef struct VyreBuffer VyreBuffer;

/// Makes a buffer of `size` bytes, which may be 0, in device memory. It holds a
/// copy of `data`, or zeros if that is NULL.
VyreStatus vyreBufferCreate(VyreDevice *device, uint64_t size, const void *data,
                            VyreBuffer **buffer);
/// Makes a buffer of zeros in the host's memory, which the device can reach. A
/// copy to or from it needs no staging, but kernels read it across the bus.
VyreStatus vyreBufferCreateOnHost(VyreDevice *device, uint64_t size,
                                  VyreBuffer **buffer);
/// Waits for the work that uses such a buffer, and gives its bytes. They stay
/// at that address, but may not be touched while later work uses them. If the
/// work that wrote them failed, this gives that failure, once.
VyreStatus vyreBufferMap(VyreBuffer *buffer, void **data);
void vyreBufferDestroy(VyreBuffer *buffer);
uint64_t vyreBufferGetSize(const VyreBuffer *buffer);
VyreStatus vyreBufferWrite(VyreBuffer *buffer, uint64_t offset,
                           const void *data, uint64_t size);
/// Fails if the queued work that wrote the buffer did.
VyreStatus vyreBufferRead(const VyreBuffer *buffer, uint64_t offset, void *data,
                          uint64_t size);
/// Copies on the device. The two ranges may not overlap.
VyreStatus vyreBufferCopy(VyreBuffer *target, uint64_t targetOffset,
                          const VyreBuffer *source, uint64_t sourceOffset,
                          uint64_t size);
/// Queues such a copy. `event` may be NULL.
VyreStatus vyreBufferQueueCopy(VyreBuffer *target, uint64_t targetOffset,
                               const VyreBuffer *source, uint64_t sourceOffset,
                               uint64_t size, VyreEvent **event);
/// Gives the event of the work that last wrote the buffer.
VyreStatus vyreBufferGetEvent(const VyreBuffer *buffer, VyreEvent **event);

//===----------------------------------------------------------------------===//
// Bundles
//===----------------------------------------------------------------------===//

typedef struct VyreBundle VyreBundle;

typedef enum VyreScalarKind {
  /// One byte in memory.
  VYRE_SCALAR_BOOL = 0,
  VYRE_SCALAR_INT8 = 1,
  VYRE_SCALAR_INT16 = 2,
  VYRE_SCALAR_INT32 = 3,
  VYRE_SCALAR_INT64 = 4,
  VYRE_SCALAR_FLOAT32 = 5,
  VYRE_SCALAR_FLOAT16 = 6,
  VYRE_SCALAR_BFLOAT16 = 7,
  VYRE_SCALAR_FLOAT64 = 8,
} VyreScalarKind;

typedef struct VyreLeaf {
  VyreScalarKind kind;
  uint32_t offset;
  uint32_t size;
  /// The program's signature states that this integer is signed.
  bool isSigned;
} VyreLeaf;

/// A scalar, vector or struct, flattened into its scalars.
typedef struct VyreType {
  const char *spelling;
  /// In bytes, padding included.
  uint32_t size;
  size_t leafCount;
  const VyreLeaf *const *leaves;
} VyreType;

/// The sizes of a tensor, whose elements are in row-major order. A size of -1
/// is dynamic. The scalar `X.sizeN` gives that of axis N of the parameter `X`,
/// and the result `X.sizes` has those of the result `X`, in order. It is absent
/// if there is one, and the length tells it.
typedef struct VyreShape {
  size_t rank;
  const int64_t *sizes;
} VyreShape;

typedef enum VyreParameterKind {
  VYRE_PARAMETER_SCALAR = 0,
  /// A buffer that is only read.
  VYRE_PARAMETER_INPUT = 1,
  /// A buffer that is updated in place.
  VYRE_PARAMETER_STATE = 2,
} VyreParameterKind;

typedef struct VyreParameter {
  const char *name;
  VyreParameterKind kind;
  /// The scalar's type, or that of the buffer's elements.
  const VyreType *type;
  /// NULL unless it is a tensor.
  const VyreShape *shape;
} VyreParameter;

typedef struct VyreResult {
  const char *name;
  const VyreType *type;
  /// For a status, the library op that made it; otherwise NULL.
  const char *statusOf;
  /// For a status, the parameter that is that op's first input; otherwise -1.
  int32_t statusInput;
  /// NULL unless it is a tensor.
  const VyreShape *shape;
} VyreResult;

/// The signature of a program or of a bare kernel.
typedef struct VyreEntry {
  const char *name;
  /// A bare kernel, which needs a grid.
  bool isKernel;
  size_t parameterCount;
  const VyreParameter *const *parameters;
  size_t resultCount;
  const VyreResult *const *results;
} VyreEntry;

/// Whether `data` carries a bundle's identifier. It may still fail to load.
bool vyreIsBundle(const void *data, size_t size);
/// Copies and verifies the contents of a .vyre file. The kernels in it are
/// trusted, as the code of a shared library is.
VyreStatus vyreBundleLoad(const void *data, size_t size, VyreBundle **bundle);
void vyreBundleDestroy(VyreBundle *bundle);
size_t vyreBundleGetEntryCount(const VyreBundle *bundle);
/// NULL if `index` is out of range. Lives as long as `bundle`.
const VyreEntry *vyreBundleGetEntry(const VyreBundle *bundle, size_t index);

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

/// An entry made ready for a device, with its arguments and its latest results.
/// It may run any number of times.
typedef struct VyreCall VyreCall;

/// Picks the first variant in which `device` can run the entry, builds its
/// pipelines and sends its constants.
VyreStatus vyreCallCreate(VyreDevice *device, const VyreBundle *bundle,
                          const char *entry, VyreCall **call);
void vyreCallDestroy(VyreCall *call);
/// The signature. Lives as long as `call`.
const VyreEntry *vyreCallGetEntry(const VyreCall *call);
/// The target of the variant that was picked. Lives as long as `call`.
const char *vyreCallGetTarget(const VyreCall *call);

/// `bits` is the value's bit pattern, zero-extended.
VyreStatus vyreCallSetScalar(VyreCall *call, const char *parameter,
                             uint64_t bits);
/// The buffer must hold a whole number of elements.
VyreStatus vyreCallSetBuffer(VyreCall *call, const char *parameter,
                             VyreBuffer *buffer);
/// Gives a bare kernel its grid, in workgroups.
VyreStatus vyreCallSetGrid(VyreCall *call, uint64_t x, uint64_t y, uint64_t z);

/// The bytes that a result's buffer needs, given the arguments, which must all
/// be set.
VyreStatus vyreCallGetResultCapacity(const VyreCall *call, const char *result,
                                     uint64_t *size);
/// Has a result written to the start of `buffer`, the rest of which becomes
/// unspecified. With NULL, the default, each run allocates a new buffer.
VyreStatus vyreCallSetResultBuffer(VyreCall *call, const char *result,
                                   VyreBuffer *buffer);

/// Set `structSize` to its `sizeof`. Zero gives any other field its default.
typedef struct VyreRunOptions {
  size_t structSize;
  /// Overrides the device's time-out.
  double timeoutSeconds;
  /// Times each dispatch, which keeps them from overlapping.
  bool profile;
  /// Times the whole run by the device's clock, as `profile` also does.
  bool timed;
  /// Takes what kernels print, which otherwise goes to standard output. It may
  /// not use the device. For a queued run, any thread may call it, until the
  /// run's event has been awaited.
  void (*print)(void *context, const char *text, size_t size);
  void *printContext;
  /// The room for what kernels print in one submission. By default it is the
  /// environment variable VYRE_LOG_BYTES, or else 1 MiB.
  uint64_t logBytes;
  /// Takes the number of messages that found no room, if there are any. Without
  /// it, a warning goes to standard error.
  void (*reportLost)(void *context, uint64_t count);
} VyreRunOptions;

/// Runs the entry to its end. `options` may be NULL. After a failure there are
/// no results, and what the writable buffers hold is unspecified.
VyreStatus vyreCallRun(VyreCall *call, const VyreRunOptions *options);
/// Queues a run with the arguments that the call has now. The call can then be
/// changed, run again or destroyed. `options` and `event` may be NULL. A
/// program that repeats until a flag is clear runs most of its way before this
/// returns.
VyreStatus vyreCallQueue(VyreCall *call, const VyreRunOptions *options,
                         VyreEvent **event);
/// Unsets the arguments and drops the results, so that a call which is kept for
/// later holds no buffer.
void vyreCallReleaseBuffers(VyreCall *call);

/// A new handle to a result of the latest run. Its size is the result's length
/// in bytes, and it shares its memory with any buffer that the caller supplied.
/// This waits for a queued run only if a kernel computes that length.
VyreStatus vyreCallGetResult(const VyreCall *call, const char *result,
                             VyreBuffer **buffer);

/// One dispatch of the plan, summed over the times that it ran.
typedef struct VyreDispatchTime {
  const char *kernel;
  uint64_t count;
  double seconds;
  /// The sizes of its buffers, which it may use in part or more than once.
  uint64_t boundBytes;
} VyreDispatchTime;

typedef struct VyreRunStatistics {
  /// By the device's timestamps; 0 if it has none, or the run was not timed.
  double deviceSeconds;
  uint64_t submissions;
  uint64_t dispatches;
  /// The barriers between steps that depend on each other.
  uint64_t barriers;
  /// Empty unless the run was profiled.
  size_t profileCount;
  const VyreDispatchTime *const *profile;
  /// The memory of the buffers that are neither arguments nor results.
  uint64_t scratchBytes;
  /// By the host's clock: handing the work to the driver, and waiting for it.
  double submitSeconds;
  double waitSeconds;
} VyreRunStatistics;

/// Waits for the latest run, and gives NULL unless it succeeded. Valid until
/// the next run.
const VyreRunStatistics *vyreCallGetStatistics(const VyreCall *call);

#ifdef __cplusplus
} // extern "C"
#endif

#endif // VYRE_RUNTIME_H
