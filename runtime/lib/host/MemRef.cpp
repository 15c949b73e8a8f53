//===- MemRef.cpp - Host code's memrefs, and copies of them ---------------===//

#include "MemRef.h"

#include <cstring>

using namespace vyre;
using namespace vyre::rt;

Status rt::copyBytes(Place target, Place source, uint64_t size) {
  auto *to = reinterpret_cast<void *>(target.offset);
  const auto *from = reinterpret_cast<const void *>(source.offset);
  if (!size)
    return {};
  if (target.buffer && source.buffer)
    return target.buffer
        ->queueCopyFrom(target.offset, *source.buffer, source.offset, size)
        .getStatus();
  if (target.buffer)
    return target.buffer->write(target.offset, from, size);
  if (source.buffer)
    return source.buffer->read(source.offset, to, size);
  std::memmove(to, from, size);
  return {};
}

StatusOr<MemRef> MemRef::read(const int64_t *&words, const Heap &heap) {
  MemRef view;
  view.aligned = *words++;
  int64_t offset = *words++;
  view.elementSize = *words++;
  size_t rank = *words++;
  view.sizes = {words, rank};
  view.strides = {words + rank, rank};
  words += 2 * rank;

  view.first = view.aligned + offset * view.elementSize;
  view.block = heap.findOnDevice(view.aligned);
  view.span = {view.first, view.first + view.elementSize};
  for (size_t axis = rank; axis--;) {
    int64_t size = view.sizes[axis], stride = view.strides[axis];
    if (size < 0)
      return fail(VYRE_INVALID_ARGUMENT, "a memref has the size ", size);
    view.isDense &= size == 1 || static_cast<uint64_t>(stride) == view.count;
    view.count *= size;
    (stride < 0 ? view.span.begin : view.span.end) +=
        view.elementSize * (size - 1) * stride;
  }
  if (!view.count) {
    view.span = {view.first, view.first};
    view.isDense = true;
    view.block = nullptr;
  }
  if (const Heap::Block *block = view.block;
      block &&
      (view.span.begin < block->address || view.span.end < view.span.begin ||
       view.span.end > block->address + block->size))
    return fail(VYRE_INVALID_ARGUMENT, "a memref reaches beyond the ",
                block->size, " bytes that gpu.alloc gave it");
  return view;
}

template <typename Visit>
void MemRef::forEachElement(uint64_t length, Visit visit) const {
  std::vector<int64_t> indices(sizes.size());
  uint64_t distance = first - span.begin;
  for (uint64_t i = 0; i < length; ++i) {
    visit(distance, i * elementSize);
    for (size_t axis = sizes.size(); axis--;) {
      distance += elementSize * strides[axis];
      if (++indices[axis] < sizes[axis])
        break;
      distance -= elementSize * strides[axis] * std::exchange(indices[axis], 0);
    }
  }
}

Status MemRef::gather(Place target) const {
  if (isDense)
    return copyBytes(target, locate(first), getBytes());
  std::vector<uint8_t> fetched(block ? span.size() : 0), dense(getBytes());
  VYRE_TRY(copyBytes(Place::onHost(fetched.data()), locate(span.begin),
                     fetched.size()));
  const auto *spread =
      block ? fetched.data() : reinterpret_cast<const uint8_t *>(span.begin);
  forEachElement(count, [&](uint64_t from, uint64_t to) {
    std::memcpy(&dense[to], spread + from, elementSize);
  });
  return copyBytes(target, Place::onHost(dense.data()), dense.size());
}

Status MemRef::scatter(Place source, uint64_t length) const {
  if (isDense)
    return copyBytes(locate(first), source, length * elementSize);
  std::vector<uint8_t> fetched(block ? span.size() : 0),
      dense(length * elementSize);
  VYRE_TRY(copyBytes(Place::onHost(dense.data()), source, dense.size()));
  VYRE_TRY(copyBytes(Place::onHost(fetched.data()), locate(span.begin),
                     fetched.size()));
  auto *spread =
      block ? fetched.data() : reinterpret_cast<uint8_t *>(span.begin);
  forEachElement(length, [&](uint64_t to, uint64_t from) {
    std::memcpy(spread + to, &dense[from], elementSize);
  });
  return copyBytes(locate(span.begin), Place::onHost(fetched.data()),
                   fetched.size());
}

Status MemRef::copyFrom(const MemRef &source) const {
  for (size_t axis = 0; axis < sizes.size(); ++axis)
    if (sizes[axis] != source.sizes[axis])
      return fail(VYRE_INVALID_ARGUMENT, "along dimension ", axis,
                  " the target has ", sizes[axis], " elements, and the source ",
                  source.sizes[axis]);
  if (source.isDense && !span.overlaps(source.span))
    return scatter(source.locate(source.first), count);
  std::vector<uint8_t> dense(getBytes());
  VYRE_TRY(source.gather(Place::onHost(dense.data())));
  return scatter(Place::onHost(dense.data()), count);
}

Status MemRef::fill(const void *element) const {
  std::vector<uint8_t> dense(getBytes());
  for (uint64_t i = 0; i < count; ++i)
    std::memcpy(&dense[i * elementSize], element, elementSize);
  return scatter(Place::onHost(dense.data()), count);
}
