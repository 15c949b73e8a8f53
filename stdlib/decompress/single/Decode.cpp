//===- Decode.cpp - Decoding a segment, with its history unknown ----------===//

#include "Segments.h"

namespace vyre::decompress {

constexpr uint32_t savedWords = 32;

namespace {
/// What a workgroup is given, besides its stream.
struct Assignment {
  Plan plan;
  Input<Plan> plans;
  U32 chunkSize;
  std::optional<Bool> hasMoreInput;
  bool onlyMeasures;
  MarkedBytes &output;
  Buffer<Member> members;
};

struct Checkpoint {
  U32 offset, bit, phase, length, numMembers;
  VYRE_FIELDS(Checkpoint, offset, bit, phase, length, numMembers)
};

template <typename Base>
class Segment : public Base {
public:
  Segment(Kernel &k, const Stream &stream, const Assignment &job);

  Ending getEnding() const {
    U32 history = min(out.count.get() - windowStart, deflateWindow);
    return {code,
            place,
            out.count,
            numMembers,
            select(windowStart.get() > out.count, nowhere, history),
            getCursor()};
  }

private:
  using Base::bits, Base::code, Base::headerBit, Base::headerOffset, Base::out,
      Base::phase, Base::place, Base::resumeBit, Base::resumeOffset,
      Base::windowStart;

  void start() override;
  void step() override;
  Bool isFirstMember() const override {
    return numMembers == 0 && job.plans[0].followsMember == 0;
  }
  /// While the tables are being rebuilt, this is where decoding will go on.
  Cursor getCursor() const {
    Bool isRebuilding = resumeOffset != 0;
    return {select(isRebuilding, resumeOffset - 1, bits.getOffset()),
            select(isRebuilding, resumeBit, bits.getBitInByte()),
            select(isRebuilding, U32(Base::Symbols), phase), headerOffset,
            headerBit};
  }
  void stopIfJoined();

  const Assignment &job;
  Var<U32> &numMembers = this->registers.add();
};
} // namespace

template <typename Base>
Segment<Base>::Segment(Kernel &k, const Stream &stream, const Assignment &job)
    : Base(k, stream), job(job) {
  out.onlyCounts = job.onlyMeasures;
  out.recall = [&](U32 offset, U32 back) {
    MarkedVar value;
    If(back <= offset, [&] {
      value.set(job.output.load(out.room.start + offset - back));
    }).Else([&] {
      value.set(MarkedByte::ofSymbol(MarkedBytes::referTo(back - offset)));
    });
    return value.get();
  };
  out.store = [&](U32 offset, const MarkedByte &value) {
    job.output.store(out.room.start + offset, value);
  };
  if constexpr (std::derived_from<Base, Container>) {
    this->deferChecks([&](U32 offset) {
      If(k.localIndex() == 0 && !job.onlyMeasures, [&] {
        job.members[numMembers] = Member{out.room.start + out.count, offset};
      });
      numMembers += 1;
    });
  }
}

template <typename Base>
void Segment<Base>::start() {
  const Cursor &cursor = job.plan.cursor;
  windowStart = -job.plan.history;
  numMembers = job.plan.numMembers;
  bits.seek(cursor.offset, cursor.bit);
  phase = cursor.phase;
  headerOffset = cursor.headerOffset;
  headerBit = cursor.headerBit;
  this->resume();
}

template <typename Base>
void Segment<Base>::stopIfJoined() {
  U32 chunk = bits.getOffset() / job.chunkSize;
  If(phase == Base::BlockHeader && chunk > this->k.workgroupId(), [&] {
    Cursor next = job.plans[chunk].cursor;
    this->failIf(next.offset == bits.getOffset() &&
                     next.bit == bits.getBitInByte(),
                 Joined, chunk);
  });
}

/// A step that runs out of input or of room is taken back, so that a later
/// piece can take it again, and so that all the bytes that are counted are
/// written.
template <typename Base>
void Segment<Base>::step() {
  stopIfJoined();
  // The step needs all of a GPU's scalar registers.
  Kernel &k = this->k;
  Buffer<Checkpoint> checkpoint = k.shared<Checkpoint>(1, uninit);
  If(k.localIndex() == 0, [&] {
    Cursor cursor = getCursor();
    checkpoint[0] = Checkpoint{cursor.offset, cursor.bit, cursor.phase,
                               out.count, numMembers};
  });
  If(this->isRunning(), [&] { Base::step(); });

  Bool pauses = false;
  if (job.hasMoreInput)
    pauses = code == OutputFull ||
             (*job.hasMoreInput && (code == Truncated || code == Success));
  If(pauses || code == Truncated, [&] {
    k.barrier(Ordered::Workgroup);
    Checkpoint before = k.assumeUniform(checkpoint[0]);
    bits.seek(before.offset, before.bit);
    phase = before.phase;
    resumeOffset = 0;
    out.rewind(before.length);
    numMembers = before.numMembers;
    code = select(pauses, U32(Paused), code);
  });
}

template <typename Base>
static Bool decodeSegment(Kernel &k, const Stream &stream,
                          const Assignment &job, const SavedWords &saved,
                          Bool isResumed, uint32_t numSteps,
                          Buffer<Ending> endings) {
  Segment<Base> segment(k, stream, job);
  segment.run(saved, isResumed, numSteps);
  If(k.localIndex() == 0,
     [&] { endings[k.workgroupId()] = segment.getEnding(); });
  return segment.isRunning();
}

Array<Ending> decodeSegments(Expansion &e, const SingleStream &single,
                             const Array<Plan> &plans, bool onlyMeasures,
                             MarkedBytes &output, Array<Member> &members) {
  auto *decode = single.wrapper == Wrapper::Gzip   ? decodeSegment<Gzip>
                 : single.wrapper == Wrapper::Zlib ? decodeSegment<Zlib>
                                                   : decodeSegment<Inflater>;
  Array<Ending> endings = e.alloc<Ending>(plans.capacity());
  Array<U32> saved = e.alloc<U32>(plans.capacity() * savedWords, uninit);
  runDecoders(
      e, "inflate_segments", plans.capacity(),
      {output.bytes, output.marks, members, endings, saved},
      [&](Kernel &k, Bool isFirstDispatch, uint32_t numSteps) {
        Assignment job = {plans.read()[k.workgroupId()],
                          plans.read(),
                          capture(single.chunkSize),
                          std::nullopt,
                          onlyMeasures,
                          output,
                          members.write()};
        if (single.hasMoreInput)
          job.hasMoreInput = capture(*single.hasMoreInput);
        U32 start = job.plan.outputStart, capacity = capture(single.capacity);
        If(job.plan.cursor.offset == nowhere || start > capacity,
           [] { Return(); });
        Bytes data = single.data.read();
        Stream stream = {data,
                         {single.first, data.length() - single.first},
                         output.bytes.write(),
                         {start, capacity - start}};
        return decode(k, stream, job,
                      {saved.write(), k.workgroupId() * savedWords, savedWords},
                      !isFirstDispatch, numSteps, endings.write());
      });
  return endings;
}

} // namespace vyre::decompress
