//===- Segments.h - One DEFLATE stream, cut at its blocks -------*- C++ -*-===//
//
// The input is cut into chunks of one size, and a segment starts at the first
// place in each that looks like a block. It runs until it comes to the start of
// a later one. A wrong guess is harmless, since no true segment ever comes to
// it. All segments are decoded once to measure them, and the true ones again to
// write them.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_STDLIB_DECOMPRESS_SINGLE_SEGMENTS_H
#define VYRE_STDLIB_DECOMPRESS_SINGLE_SEGMENTS_H

#include "../Containers.h"

namespace vyre::decompress {

enum class Wrapper { Gzip, Zlib, None };

/// A place in the input, and what the decoder is to do there. Within a block,
/// also where the block's header is.
struct Cursor {
  U32 offset, bit, phase, headerOffset, headerBit;
  VYRE_FIELDS(Cursor, offset, bit, phase, headerOffset, headerBit)
};

/// How a chunk's segment starts. With no segment, the offset is `nowhere`.
struct Plan {
  Cursor cursor;
  U32 outputStart;
  /// How far back a match may reach.
  U32 history;
  /// The members that end before it, and whether one did in an earlier piece.
  U32 numMembers, followsMember;
  VYRE_FIELDS(Plan, cursor, outputStart, history, numMembers, followsMember)
};

struct Ending {
  /// If the code is `Joined`, `place` is the chunk whose segment is next.
  U32 code, place;
  /// The members count on from those of the plan.
  U32 length, numMembers;
  /// The bytes since the last member's header, if the segment has that, or else
  /// `nowhere`. It stops growing at the window's size.
  U32 history;
  Cursor cursor;
  VYRE_FIELDS(Ending, code, place, length, numMembers, history, cursor)
};

struct Member {
  /// In the output and in the input.
  U32 end, trailerOffset;
  VYRE_FIELDS(Member, end, trailerOffset)
};

/// An output in which some bytes are not known yet. Such a one has the top bit
/// of its mark set, and with its own byte the mark says how far before its
/// segment the byte is to be found.
struct MarkedBytes {
  static constexpr uint32_t unknown = 0x8000;

  static U32 referTo(U32 back) { return unknown | (back - 1); }
  static U32 getBack(U32 symbol) { return symbol - unknown + 1; }

  /// These two are for the body of a `launch`.
  MarkedByte load(U32 offset) {
    return {bytes.write()[offset], marks.write()[offset]};
  }
  void store(U32 offset, const MarkedByte &value) {
    bytes.write()[offset] = value.byte;
    marks.write()[offset] = value.mark;
  }

  Array<U8> bytes, marks;
};

struct SingleStream {
  U64 countChunks() const { return data.capacity() / U64(chunkSize) + 1; }

  Wrapper wrapper;
  /// The stream is its bytes from `first` on.
  Array<U8> data;
  uint32_t first;
  U32 capacity, chunkSize;
  /// Set if this is a piece of a stream: whether more input follows.
  std::optional<Bool> hasMoreInput;
};

/// Plans a segment for each chunk that has a likely start of a block. In the
/// body of a `launch`, `getFirst` gives that of the first chunk.
Array<Plan> findSegments(Program &p, const SingleStream &stream,
                         const std::function<Plan()> &getFirst);

/// Gives the ending of each segment that has a plan and starts within the
/// capacity.
Array<Ending> decodeSegments(Expansion &e, const SingleStream &stream,
                             const Array<Plan> &plans, bool onlyMeasures,
                             MarkedBytes &output, Array<Member> &members);

/// Keeps the segments that the first one leads to, and lays them end to end.
Array<Plan> chainSegments(Expansion &e, const Array<Plan> &plans,
                          const Array<Ending> &endings);

/// Fills in the unknown bytes of the segments that the n + 1 `bounds` give. In
/// the body of a `launch`, `recall` gives the byte that is so far before them.
void resolveMarks(Expansion &e, MarkedBytes &output, const Array<U32> &bounds,
                  const std::function<U32(U32 back)> &recall);

/// What has been summed of a member that has not ended.
struct OpenMember {
  U32 checksum, length;
  VYRE_FIELDS(OpenMember, checksum, length)
};

struct CheckedMembers {
  /// A note of the first field of a trailer that is wrong.
  Array<U32> fault;
  Array<OpenMember> open;
};

/// Checks the members that end in `bytes`, whose length must be set. In the
/// body of a `launch`, `getEarlier` gives the first one's part before them.
CheckedMembers checkMembers(Program &p, const Trailer &trailer,
                            const Array<U8> &data, const Array<U8> &bytes,
                            const Array<Member> &members,
                            const std::function<OpenMember()> &getEarlier);

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_SINGLE_SEGMENTS_H
