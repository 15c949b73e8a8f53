//===- Engine.h - The C API of the vyre engine --------------------*- C -*-===//
//
// Runs library ops, source and bundles on data in the host's memory, or on a
// stream. See docs/engine.md. It needs no header of MLIR or LLVM.
//
// An engine and its calls belong to one thread at a time. They may be destroyed
// in any order, and destroying NULL does nothing.
//
// Structs only ever gain fields at the end. Those that the engine returns are
// reached by pointer, and those that the caller fills start with `structSize`.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_C_ENGINE_H
#define VYRE_C_ENGINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// These are also vyre-run's exit statuses.
typedef enum VyreEngineStatus {
  VYRE_ENGINE_OK = 0,
  /// A wrong argument, or an error of the compiler or the device.
  VYRE_ENGINE_ERROR = 1,
  /// The op ran and its status is not 0, as for damaged input.
  VYRE_ENGINE_OP_FAILED = 3,
} VyreEngineStatus;

/// Explains this thread's latest failure. Valid until its next one.
const char *vyreEngineGetErrorMessage(void);

typedef enum VyreDataType {
  /// Bytes that are taken to be of the port's type. Of an output, a struct with
  /// mixed fields or an element with padding.
  VYRE_DATA_RAW = 0,
  /// One byte, which is 0 or 1.
  VYRE_DATA_BOOL = 1,
  VYRE_DATA_U8 = 2,
  VYRE_DATA_I8 = 3,
  VYRE_DATA_U16 = 4,
  VYRE_DATA_I16 = 5,
  VYRE_DATA_U32 = 6,
  VYRE_DATA_I32 = 7,
  VYRE_DATA_U64 = 8,
  VYRE_DATA_I64 = 9,
  VYRE_DATA_F32 = 10,
  VYRE_DATA_F16 = 11,
  VYRE_DATA_BF16 = 12,
  VYRE_DATA_F64 = 13,
} VyreDataType;

//===----------------------------------------------------------------------===//
// Engines
//===----------------------------------------------------------------------===//

typedef struct VyreEngine VyreEngine;

/// Set `structSize` to its `sizeof`. Zero gives any other field its default.
typedef struct VyreEngineOptions {
  size_t structSize;
  /// An index or a part of a name; by default, the best device.
  const char *device;
  /// Run in the interpreter, and open no device.
  bool interprets;
  /// As for `--target`; by default, all that the device offers.
  const char *target;
  /// The limit on each run on the device; 300 by default.
  double timeoutSeconds;
  /// The bytes of a large input that one run takes; 64 MiB by default.
  uint64_t pieceSize;
} VyreEngineOptions;

/// `options` may be NULL. The device is opened when something first needs it.
VyreEngineStatus vyreEngineCreate(const VyreEngineOptions *options,
                                  VyreEngine **engine);
void vyreEngineDestroy(VyreEngine *engine);

//===----------------------------------------------------------------------===//
// The library's ops
//===----------------------------------------------------------------------===//

/// Each kind but the last has a function that sets it.
typedef enum VyrePortKind {
  VYRE_PORT_BUFFER = 0,
  VYRE_PORT_SCALAR = 1,
  VYRE_PORT_FLAG = 2,
  VYRE_PORT_CHOICE = 3,
  VYRE_PORT_TEXT = 4,
  VYRE_PORT_OUTPUT = 5,
} VyrePortKind;

typedef struct VyrePortInfo {
  const char *name;
  VyrePortKind kind;
  /// As the IR spells it, or `T` for the op's element type. Text is `string`,
  /// or `strings` if it is a list.
  const char *type;
  const char *summary;
  /// A call may leave it out.
  bool isOptional;
  /// A choice's names, the default first.
  size_t choiceCount;
  const char *const *choices;
} VyrePortInfo;

typedef struct VyreOpInfo {
  const char *name;
  const char *summary;
  /// Markdown.
  const char *description;
  size_t portCount;
  const VyrePortInfo *const *ports;
  /// What `T` can be, as in "u32", the default first.
  size_t elementTypeCount;
  const char *const *elementTypes;
} VyreOpInfo;

/// The ops that can run alone, sorted by name.
size_t vyreEngineGetOpCount(VyreEngine *engine);
/// NULL if `index` is out of range. Lives as long as `engine`.
const VyreOpInfo *vyreEngineGetOp(VyreEngine *engine, size_t index);

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

/// An op or an entry, with its arguments and its latest outputs. It may run any
/// number of times. Names and types are checked when it runs.
typedef struct VyreEngineCall VyreEngineCall;

/// `op` is a name such as "sort.radix".
VyreEngineStatus vyreEngineLoadOp(VyreEngine *engine, const char *op,
                                  VyreEngineCall **call);
/// `data` is MLIR, as text or bytecode, or WGSL, or a bundle. `entry` may be
/// NULL if there is only one program, or else only one kernel.
VyreEngineStatus vyreEngineLoadEntry(VyreEngine *engine, const void *data,
                                     size_t size, const char *entry,
                                     VyreEngineCall **call);
/// The same for WGSL, with values for `count` of its overrides. Each value is
/// text, such as "64" or "-0.5". `exactFloats` is as `--exact-floats`.
VyreEngineStatus vyreEngineLoadShader(VyreEngine *engine, const char *text,
                                      size_t size, const char *entry,
                                      size_t count, const char *const *names,
                                      const char *const *values,
                                      bool exactFloats, VyreEngineCall **call);
void vyreEngineCallDestroy(VyreEngineCall *call);

/// `size` is in bytes. `data` is not copied, so it must last while the call is
/// run with it. The type of an op's first input picks the op's.
VyreEngineStatus vyreEngineCallSetBuffer(VyreEngineCall *call, const char *name,
                                         VyreDataType type, const void *data,
                                         size_t size);
/// `value` points to one `type`. An integer must fit the parameter.
VyreEngineStatus vyreEngineCallSetScalar(VyreEngineCall *call, const char *name,
                                         VyreDataType type, const void *value);
/// Gives a bare kernel its grid, in workgroups.
VyreEngineStatus vyreEngineCallSetGrid(VyreEngineCall *call, uint64_t x,
                                       uint64_t y, uint64_t z);

// Only for a library op.
VyreEngineStatus vyreEngineCallSetFlag(VyreEngineCall *call, const char *name,
                                       bool isSet);
VyreEngineStatus vyreEngineCallSetChoice(VyreEngineCall *call, const char *name,
                                         const char *choice);
/// Copies `count` strings. If `sizes` is NULL, each ends with a zero.
VyreEngineStatus vyreEngineCallSetText(VyreEngineCall *call, const char *name,
                                       size_t count, const char *const *strings,
                                       const size_t *sizes);
/// Picks `T`, as is needed for a first input that is raw or a stream.
VyreEngineStatus vyreEngineCallSetElementType(VyreEngineCall *call,
                                              VyreDataType type);

/// Puts up to `size` bytes in `data`, and gives their number: 0 at the end of
/// the input, and a negative number for an error.
typedef int64_t (*VyreReader)(void *userData, void *data, size_t size);
/// Takes all of `size` bytes, or else gives false.
typedef bool (*VyreWriter)(void *userData, const void *data, size_t size);

/// Has the first input come from `reader`. NULL ends that.
VyreEngineStatus vyreEngineCallSetReader(VyreEngineCall *call,
                                         VyreReader reader, void *userData);
/// Has the first output go to `writer`, unless it is a status. By the time that
/// a piece of the input fails, the writer has had the earlier pieces' output.
VyreEngineStatus vyreEngineCallSetWriter(VyreEngineCall *call,
                                         VyreWriter writer, void *userData);

/// After VYRE_ENGINE_OP_FAILED, the only outputs are the statuses.
VyreEngineStatus vyreEngineCallRun(VyreEngineCall *call);

typedef struct VyreEngineOutput {
  /// Of its scalars. An integer that nothing gives a sign is unsigned.
  VyreDataType type;
  const void *data;
  /// In bytes.
  size_t size;
} VyreEngineOutput;

/// A result or a writable buffer of the latest run. Valid until the next.
VyreEngineStatus vyreEngineCallGetOutput(VyreEngineCall *call, const char *name,
                                         const VyreEngineOutput **output);

#ifdef __cplusplus
} // extern "C"
#endif

#endif // VYRE_C_ENGINE_H
