//===- Batch.h - A function of each of many messages ------------*- C++ -*-===//
//
// A batch is a buffer of bytes and n + 1 offsets, which cut it into n messages
// of any lengths and alignments.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BLOCKS_BATCH_H
#define VYRE_BLOCKS_BATCH_H

#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::dsl {

/// A range of a buffer of bytes.
using Message = Range;

inline Message getMessage(Bytes data, Input<U32> offsets, U32 index) {
  return Range::read(offsets, index, data.length());
}

/// An op's messages, as ranges of `data`. `capacity` is the most that there can
/// be. Call `count` and `get` in the body of a `launch`.
struct Messages {
  /// The op's `data`, whole or cut by its `offsets`.
  static Messages of(Expansion &e);
  static Messages whole(const Array<U8> &data);

  Array<U8> data;
  U64 capacity;
  std::function<U32()> count;
  std::function<Range(U32)> get;
};

inline Messages Messages::whole(const Array<U8> &data) {
  return {data, 1, [] { return U32(1); },
          [=](U32) { return Range{0, data.read().length()}; }};
}

inline Messages Messages::of(Expansion &e) {
  Array<U8> data = e.input<U8>("data");
  if (!e.anyInput("offsets"))
    return whole(data);
  Array<U32> offsets = e.input<U32>("offsets");
  return {data, countRanges(offsets.capacity()),
          [=] { return countRanges(offsets.read().length()); },
          [=](U32 index) {
            return Range::read(offsets.read(), index, data.read().length());
          }};
}

/// A short piece of a message, in registers. However it is aligned, it
/// arrives in aligned 128-bit loads, all issued before any is used.
class Window {
public:
  /// `piece` has at most `size` bytes, which is a multiple of 16. If
  /// `isAligned`, the piece's start is a multiple of 16 too.
  Window(Bytes data, Message piece, uint32_t size, bool isAligned = false)
      : isAligned(isAligned), skew(isAligned ? 0 : piece.start % 16) {
    U32 reach = select(piece.length == 0, 0, skew + piece.length);
    for (uint32_t offset = 0; offset < size + (isAligned ? 0 : 16);
         offset += 16) {
      Var<U32x4> quad;
      If(offset < reach,
         [&] { quad = data.loadWords((piece.start & ~15U) + offset); });
      std::ranges::copy(quad.get(), std::back_inserter(words));
    }
  }

  /// The little-endian word at `offset`, a multiple of 4. Bytes past the
  /// piece's end are arbitrary.
  U32 getWord(uint32_t offset) const {
    if (isAligned)
      return words[offset / 4];
    U64 pair = joinWords(skipWords(offset / 4), skipWords(offset / 4 + 1));
    return U32(pair >> skew % 4 * 8);
  }
  U64 getDoubleWord(uint32_t offset) const {
    return joinWords(getWord(offset), getWord(offset + 4));
  }

private:
  /// `words[i + skew / 4]`. Registers cannot be indexed, and neighbouring
  /// calls share these selects.
  U32 skipWords(uint32_t i) const {
    auto skipPair = [&](uint32_t j) {
      return select((skew & 8) != 0, words[j + 2], words[j]);
    };
    return select((skew & 4) != 0, skipPair(i + 1), skipPair(i));
  }

  bool isAligned;
  U32 skew;
  std::vector<U32> words;
};

/// Visits the whole blocks of a message in order, each as a window and its
/// offset there. `blockSize` is a multiple of 16.
inline void
forEachBlock(Kernel &k, Bytes data, Message message, uint32_t blockSize,
             const std::function<void(const Window &, uint32_t)> &visit) {
  // A larger window takes registers, and leaves room for fewer invocations.
  uint32_t windowSize = std::max(64 / blockSize, 1U) * blockSize;
  U32 length = message.length / blockSize * blockSize;
  auto visitAll = [&](bool isAligned) {
    For(0, length, windowSize, [&](U32 first) {
      Message piece = {message.start + first, min(length - first, windowSize)};
      Window window(data, piece, windowSize, isAligned);
      for (uint32_t offset = 0; offset < windowSize; offset += blockSize)
        If(offset < piece.length, [&] { visit(window, offset); });
    });
  };
  // Shifting bytes into place costs about as much as a fast hash of them.
  If(k.all(message.start % 16 == 0), [&] { visitAll(true); }).Else([&] {
    visitAll(false);
  });
}

/// A function of a message and of some scalars. It is written three times, for
/// short, medium and long messages, and all three must give the same result.
template <Data Result, typename... Scalars>
struct MessageFunction {
  static constexpr uint32_t workgroupSize = 256, teamSize = 4;
  using Form = std::function<Result(Kernel &, Bytes, Message, Scalars...)>;

  /// Its kernels are named after this.
  std::string name;
  /// One invocation calls this.
  Form ofShort;
  /// A team, which is a cluster of `teamSize` neighbouring lanes, calls this
  /// while the subgroup's other teams call it for other messages. The result is
  /// that of the team's first lane. Leave it null if `maxMediumLength` is
  /// `maxShortLength`.
  Form ofMedium;
  /// A whole workgroup calls this, for any length. The result is that of its
  /// first invocation.
  Form ofLong;
  uint32_t maxShortLength, maxMediumLength;

  /// Gives a result for each message. All but the short ones are put off to
  /// later kernels, so that none holds up a much shorter one. That takes a
  /// word of scratch for each message.
  Array<Result> applyToEach(Program &p, const Array<U8> &data,
                            const Array<U32> &offsets,
                            Scalars... scalars) const {
    U64 capacity = countRanges(offsets.capacity());
    Array<Result> results = p.alloc<Result>(capacity, uninit);
    Array<U32> queue = p.alloc<U32>(capacity, uninit);
    Array<U32> queued = p.alloc<U32>(2), count = p.alloc<U32>(1, uninit);
    auto define = [&](const char *suffix, auto body) {
      return p.kernel({name + suffix, {workgroupSize}, /*fullSubgroups=*/true},
                      body);
    };
    p.dispatch(define("_short", getShortKernel()), capacity / workgroupSize + 1,
               data, offsets, results, count, queue, queued, scalars...);
    // Idle workgroups cost time, so a grid is no larger than fills a device, or
    // than the number of messages over `length` that the data can hold.
    auto countOver = [&](uint32_t length) {
      return min(capacity, data.capacity() / length);
    };
    if (ofMedium)
      p.dispatch(
          define("_medium", getMediumKernel()),
          min(divideCeil(countOver(maxShortLength), teamsPerWorkgroup), 4096),
          data, offsets, queue, queued, results, scalars...);
    p.dispatch(define("_long", getLongKernel()),
               min(countOver(maxMediumLength), 1024), data, offsets, queue,
               queued, results, scalars...);
    results.setLength(count);
    return results;
  }

private:
  static constexpr uint32_t teamsPerWorkgroup = workgroupSize / teamSize;
  /// The words of `queued`. Medium messages fill the queue from its start,
  /// and long ones from its end.
  enum Queued : uint32_t { NumMedium, NumLong };

  auto getShortKernel() const {
    return [this](Kernel &k, Bytes data, Input<U32> offsets,
                  Buffer<Result> results, Buffer<U32> count, Buffer<U32> queue,
                  Buffer<U32> queued, Scalars... scalars) {
      U32 index = k.globalId(), numMessages = countRanges(offsets.length());
      If(index == 0, [&] { count[0] = numMessages; });
      If(index >= numMessages, [] { Return(); });
      Message message = getMessage(data, offsets, index);
      If(message.length <= maxShortLength, [&] {
        results[index] = ofShort(k, data, message, scalars...);
        Return();
      });
      If(message.length <= maxMediumLength, [&] {
        queue[queued.atomicAdd(NumMedium, 1)] = index;
        Return();
      });
      queue[queue.length() - 1 - queued.atomicAdd(NumLong, 1)] = index;
    };
  }

  auto getMediumKernel() const {
    return [this](Kernel &k, Bytes data, Input<U32> offsets, Input<U32> queue,
                  Input<U32> queued, Buffer<Result> results,
                  Scalars... scalars) {
      U32 team = (k.subgroupId() * k.subgroupSize() + k.laneId()) / teamSize;
      U32 count = queued[NumMedium];
      For(k.workgroupId() * teamsPerWorkgroup, count,
          k.numWorkgroups() * teamsPerWorkgroup, [&](U32 first) {
            // A team with nothing to do gets an empty message, and no result.
            U32 index =
                select(first + team < count,
                       queue[min(first + team, count - 1)], results.length());
            Result result =
                ofMedium(k, data, getMessage(data, offsets, index), scalars...);
            If(k.laneId() % teamSize == 0, [&] { results[index] = result; });
          });
    };
  }

  auto getLongKernel() const {
    return [this](Kernel &k, Bytes data, Input<U32> offsets, Input<U32> queue,
                  Input<U32> queued, Buffer<Result> results,
                  Scalars... scalars) {
      For(k.workgroupId(), queued[NumLong], k.numWorkgroups(), [&](U32 place) {
        U32 index = queue[queue.length() - 1 - place];
        Result result =
            ofLong(k, data, getMessage(data, offsets, index), scalars...);
        If(k.localIndex() == 0, [&] { results[index] = result; });
        k.barrier(Ordered::Workgroup);
      });
    };
  }
};

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_BATCH_H
