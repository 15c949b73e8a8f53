//===- Status.h - Reporting the first fault ---------------------*- C++ -*-===//
//
// Invocations find faults in the input in any order. A note is a word, zeroed
// at first, that keeps the least place at which one kind of fault was found.
// One invocation later turns the notes into the status that a sequential reader
// would give.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BLOCKS_STATUS_H
#define VYRE_BLOCKS_STATUS_H

#include "vyre/Builder/Builder.h"

namespace vyre::dsl {

/// The codes that mean the same for every op.
enum CommonCode : uint32_t { Success = 0, OutputFull = 5 };

std::string explainCommonCode(uint32_t code);

constexpr uint32_t nowhere = UINT32_MAX;

/// Records a fault at `place` in word `note` of `notes`, unless an earlier
/// place is there already. `nowhere` records nothing. Any of a subgroup's lanes
/// may call it.
void noteFirst(Kernel &k, Buffer<U32> notes, U32 note, U32 place);

/// The least place that was noted, or `nowhere`.
inline U32 getFirst(Input<U32> notes, U32 note) { return ~notes[note]; }

struct Status {
  /// A later call overrides an earlier one, so test the most important fault
  /// last.
  void failIf(Bool condition, U32 newCode, U32 newDetail = 0) {
    code = select(condition, newCode, code);
    detail = select(condition, newDetail, detail);
  }
  void failAt(U32 place, U32 newCode) {
    failIf(place != nowhere, newCode, place);
  }

  /// Stores the op's status, and the length of its other results.
  void report(Buffer<U32> status, Buffer<U32> length, U32 onSuccess) const {
    status.store(0, std::array{code, detail});
    length[0] = select(code == Success, onSuccess, 0);
  }

  U32 code = Success, detail = 0;
  VYRE_FIELDS(Status, code, detail)
};

struct Verdict {
  Status status;
  /// The length that the op's results have on success.
  U32 length;
};

/// A buffer of the one word that `compute` gives, launched as one invocation.
Array<U32> computeWord(Program &p, const std::function<U32()> &compute);

/// Launches `judge` as one invocation. Sets the length of each of `results`,
/// and gives the status.
Array<U32> conclude(Program &p, const std::vector<AnyArray *> &results,
                    const std::function<Verdict()> &judge);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_STATUS_H
