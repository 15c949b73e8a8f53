//===- EngineTest.c - The engine's C API ----------------------------------===//

#undef NDEBUG

#include "vyre-c/Engine.h"

#include <assert.h>
#include <string.h>

static bool says(const char *part) {
  return strstr(vyreEngineGetErrorMessage(), part);
}

static bool isRefused(VyreEngineStatus status, const char *cause) {
  return status == VYRE_ENGINE_ERROR && says(cause);
}

static VyreEngineCall *load(VyreEngine *engine, const char *op) {
  VyreEngineCall *call = NULL;
  assert(!vyreEngineLoadOp(engine, op, &call));
  return call;
}

static bool gives(VyreEngineCall *call, const char *name, VyreDataType type,
                  const void *data, size_t size) {
  const VyreEngineOutput *output = NULL;
  return !vyreEngineCallRun(call) &&
         !vyreEngineCallGetOutput(call, name, &output) &&
         output->type == type && output->size == size &&
         memcmp(output->data, data, size) == 0;
}

static void testSum(VyreEngine *engine) {
  VyreEngineCall *call = load(engine, "reduce.sum");
  int32_t values[] = {INT32_MIN, -1}, wrapped = INT32_MAX;
  int64_t sum = (int64_t)INT32_MIN - 1;
  assert(!vyreEngineCallSetBuffer(call, "values", VYRE_DATA_I32, values,
                                  sizeof(values)));
  assert(gives(call, "sum", VYRE_DATA_I64, &sum, sizeof(sum)));

  assert(!vyreEngineCallSetBuffer(call, "values", VYRE_DATA_RAW, values,
                                  sizeof(values)));
  assert(!vyreEngineCallSetElementType(call, VYRE_DATA_I32));
  assert(!vyreEngineCallSetFlag(call, "checked", false));
  assert(gives(call, "sum", VYRE_DATA_I32, &wrapped, sizeof(wrapped)));
  vyreEngineCallDestroy(call);
}

static void testSearch(VyreEngine *engine) {
  VyreEngineCall *call = load(engine, "match.substring");
  const char *pattern = "\0b";
  size_t size = 2;
  uint32_t offsets[] = {1, 3}, capacity = 1;
  assert(!vyreEngineCallSetText(call, "pattern", 1, &pattern, &size));
  assert(!vyreEngineCallSetBuffer(call, "text", VYRE_DATA_U8, "a\0b\0b", 5));
  assert(gives(call, "offsets", VYRE_DATA_U32, offsets, sizeof(offsets)));

  const VyreEngineOutput *output = NULL;
  assert(!vyreEngineCallSetScalar(call, "capacity", VYRE_DATA_U32, &capacity));
  assert(vyreEngineCallRun(call) == VYRE_ENGINE_OP_FAILED && says("capacity"));
  assert(isRefused(vyreEngineCallGetOutput(call, "offsets", &output),
                   "match.substring: "));
  assert(!vyreEngineCallGetOutput(call, "status", &output));
  assert(*(const uint32_t *)output->data == 5);
  vyreEngineCallDestroy(call);
}

/// Gives one character of a string at a time, and fails at a `!`.
static int64_t readCharacter(void *place, void *data, size_t size) {
  const char **next = place;
  assert(size > 0);
  if (**next == '!')
    return -1;
  if (**next == '\0')
    return 0;
  *(char *)data = *(*next)++;
  return 1;
}

/// Appends to a string, of which it allows 8 characters.
static bool append(void *text, const void *data, size_t size) {
  return strlen(text) + size <= 8 && strncat(text, data, size);
}

static void testStream(VyreEngine *engine) {
  VyreEngineCall *call = load(engine, "decode.hex");
  const char *next = "7669 7265 6F\n";
  char text[9] = "";
  assert(!vyreEngineCallSetReader(call, readCharacter, &next));
  assert(!vyreEngineCallSetWriter(call, append, text));
  assert(!vyreEngineCallRun(call) && strcmp(text, "vireo") == 0);
  next = "61626364";
  assert(isRefused(vyreEngineCallRun(call), "the writer failed"));
  next = "6!";
  assert(isRefused(vyreEngineCallRun(call), "the reader failed"));
  vyreEngineCallDestroy(call);
}

static void testKernel(VyreEngine *engine) {
  const char source[] =
      "vyre.kernel @store(%value: f32, %out: !vyre.buffer<f32, read_write>) "
      "workgroup_size(1) {\n"
      "  %zero = arith.constant 0 : i32\n"
      "  vyre.store %value, %out[%zero] : !vyre.buffer<f32, read_write>\n"
      "}";
  VyreEngineCall *call = NULL;
  assert(isRefused(vyreEngineLoadEntry(engine, source, 20, NULL, &call),
                   "source:1:"));
  assert(!vyreEngineLoadEntry(engine, source, strlen(source), NULL, &call));
  float value = 2.5f, before[] = {0, 1}, after[] = {2.5f, 1};
  assert(!vyreEngineCallSetScalar(call, "value", VYRE_DATA_F32, &value));
  assert(!vyreEngineCallSetBuffer(call, "out", VYRE_DATA_F32, before,
                                  sizeof(before)));
  assert(isRefused(vyreEngineCallRun(call), "needs a grid"));
  assert(isRefused(vyreEngineCallSetFlag(call, "fast", true), "library op"));
  assert(!vyreEngineCallSetGrid(call, 1, 1, 1));
  assert(gives(call, "out", VYRE_DATA_F32, after, sizeof(after)));
  vyreEngineCallDestroy(call);
}

static void testShader(VyreEngine *engine) {
  const char source[] =
      "override step = 1;\n"
      "@group(0) @binding(0) var<storage, read_write> out: array<i32>;\n"
      "@compute @workgroup_size(1) fn main() { out[1] += step; }";
  const char *name = "step", *value = "-3";
  int32_t before[] = {0, 1}, after[][2] = {{0, 2}, {0, -2}};
  VyreEngineCall *calls[2];
  assert(isRefused(vyreEngineLoadShader(engine, source, strlen(source), NULL, 1,
                                        &value, &name, false, calls),
                   "no override '-3'"));
  assert(!vyreEngineLoadEntry(engine, source, strlen(source), NULL, calls));
  assert(!vyreEngineLoadShader(engine, source, strlen(source), "main", 1, &name,
                               &value, false, calls + 1));
  for (int i = 0; i < 2; ++i) {
    assert(!vyreEngineCallSetBuffer(calls[i], "out", VYRE_DATA_I32, before,
                                    sizeof(before)));
    assert(!vyreEngineCallSetGrid(calls[i], 1, 1, 1));
    assert(gives(calls[i], "out", VYRE_DATA_I32, after[i], sizeof(after[i])));
    vyreEngineCallDestroy(calls[i]);
  }
}

static void testListing(VyreEngine *engine) {
  size_t index = 0;
  while (strcmp(vyreEngineGetOp(engine, index)->name, "hash.hmac") != 0)
    ++index;
  const VyreOpInfo *op = vyreEngineGetOp(engine, index);
  assert(op->portCount == 5 && op->elementTypeCount == 0);
  assert(op->ports[1]->kind == VYRE_PORT_BUFFER && !op->ports[1]->isOptional);
  assert(op->ports[3]->kind == VYRE_PORT_CHOICE);
  assert(strcmp(op->ports[3]->choices[0], "sha256") == 0);
  assert(!vyreEngineGetOp(engine, vyreEngineGetOpCount(engine)));
}

static void testRefusals(VyreEngine *engine) {
  VyreEngineCall *call = NULL;
  const VyreEngineOutput *output = NULL;
  VyreEngine *other = NULL;
  VyreEngineOptions unsized = {0};
  assert(isRefused(vyreEngineCreate(&unsized, &other), "structSize"));
  assert(isRefused(vyreEngineLoadOp(NULL, "hash.md5", &call), "'engine' is"));
  assert(isRefused(vyreEngineLoadOp(engine, "md5", &call), "'hash.md5'?"));
  assert(isRefused(vyreEngineCallRun(call), "'call' is NULL"));

  call = load(engine, "hash.hmac");
  assert(isRefused(vyreEngineCallGetOutput(call, "hash", &output), "not run"));
  assert(isRefused(vyreEngineCallSetBuffer(call, "key", VYRE_DATA_U8, NULL, 1),
                   "'data' is NULL"));
  assert(isRefused(vyreEngineCallSetScalar(call, "key", VYRE_DATA_RAW, ""),
                   "not that of a number"));
  assert(!vyreEngineCallSetChoice(call, "algorithm", "md6"));
  assert(isRefused(vyreEngineCallRun(call), "has no algorithm \"md6\""));
  vyreEngineCallDestroy(call);
}

int main(void) {
  for (int interprets = 0; interprets < 2; ++interprets) {
    VyreEngineOptions options = {.structSize = sizeof(options),
                                 .interprets = interprets,
                                 .pieceSize = 4};
    VyreEngine *engine = NULL;
    assert(!vyreEngineCreate(&options, &engine));
    testSum(engine);
    testSearch(engine);
    testStream(engine);
    testKernel(engine);
    testShader(engine);
    testListing(engine);
    testRefusals(engine);

    VyreEngineCall *call = load(engine, "encode.hex");
    vyreEngineDestroy(engine);
    assert(!vyreEngineCallSetBuffer(call, "bytes", VYRE_DATA_RAW, NULL, 0));
    assert(gives(call, "text", VYRE_DATA_U8, "", 0));
    vyreEngineCallDestroy(call);
  }
  return 0;
}
