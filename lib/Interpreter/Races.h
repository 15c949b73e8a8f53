//===- Races.h - Finds data races -------------------------------*- C++ -*-===//
//
// Two accesses to an element race if one is a write, one is not atomic, and
// neither happens before the other. One happens before another in the same
// invocation, across a barrier, or across two fences with an atomic write and
// its read between them. The lanes of a subgroup are ordered no more than any
// other invocations.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_LIB_INTERPRETER_RACES_H
#define VYRE_LIB_INTERPRETER_RACES_H

#include "vyre/Dialect/VyreDialect.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

#include <forward_list>

namespace vyre::interpreter {

enum class Effect { Read, Write, AtomicRead, AtomicWrite };

/// One invocation's access.
struct Event {
  /// The workgroup's place in the grid, from 1. No event has 0.
  uint32_t workgroup = 0;
  /// The barriers and fences that the workgroup had passed.
  uint32_t time = 0;
  /// One of the code's `accesses`, of which there are at most a million.
  uint32_t access : 21 = 0;
  uint32_t invocation : 11 = 0;
};

/// A vector clock: for each kind of memory, and each invocation or whole
/// workgroup, the time before which its events are known to have happened.
using Knowledge = std::array<llvm::SmallDenseMap<uint64_t, uint32_t, 2>, 2>;

/// What an atomic write offers to whoever reads it and then fences. An update
/// passes on the earlier offers too.
struct Release {
  /// For the writer's own workgroup, and for any. The second may be null.
  std::shared_ptr<const Knowledge> forWorkgroup, forDevice;
  uint32_t workgroup;
  const Release *previous;
};

/// What has happened before the next access of each invocation of a workgroup.
class Order {
public:
  Order(uint32_t workgroup, uint32_t numInvocations, bool hasFences)
      : workgroup(workgroup), fencers(hasFences ? numInvocations : 0) {}

  Event stamp(uint32_t invocation, uint32_t access) const {
    return {workgroup, time, access, invocation};
  }
  bool hasFences() const { return !fencers.empty(); }
  /// Whether `earlier`, if it is an event at all, happens before `now`.
  bool precedes(const Event &earlier, const Event &now, MemoryKind kind) const;

  void passBarrier(MemoryKind kind);
  void passFence(uint32_t invocation, Scope scope);
  /// Notes an atomic read, for the invocation's next fence.
  void observe(uint32_t invocation, const Release *release);
  /// What the invocation's atomic write would offer, if it has passed a fence.
  std::optional<Release> offer(uint32_t invocation) const;

private:
  struct Fencer {
    Knowledge known;
    llvm::SetVector<const Release *> observed;
    std::shared_ptr<const Knowledge> forWorkgroup, forDevice;
  };

  uint32_t workgroup, time = 0;
  std::array<uint32_t, 2> lastBarrier = {};
  /// What barriers have told the whole workgroup.
  Knowledge common;
  std::vector<Fencer> fencers;
};

/// The accesses to a buffer or a workgroup array that a later one could race
/// with. Its size follows what was touched.
class History {
public:
  History(uint32_t length, MemoryKind kind);

  /// Notes an access, unless it races with an earlier one, which it gives.
  std::optional<Event> record(uint32_t element, Effect effect, Event now,
                              const Order &order);

  /// Carries what fences have ordered through an atomic op.
  void synchronize(uint32_t element, bool reads, bool writes,
                   uint32_t invocation, Order &order);

private:
  static constexpr uint32_t pageLength = 256;
  /// Two earlier accesses to an element. Without fences two are enough: an
  /// access that races with any of many unordered ones races with one of these.
  using Witnesses = std::array<Event, 2>;
  using Page = std::array<Witnesses, pageLength>;

  MemoryKind kind;
  /// For each page of elements, and each effect.
  std::vector<std::array<std::unique_ptr<Page>, 4>> pages;
  /// With fences two witnesses are not enough, so this has the last event of
  /// each further invocation, by element and effect.
  llvm::DenseMap<std::pair<uint32_t, Effect>, llvm::MapVector<uint64_t, Event>>
      crowds;
  llvm::DenseMap<uint32_t, const Release *> latestReleases;
  std::forward_list<Release> releases;
};

} // namespace vyre::interpreter

#endif // VYRE_LIB_INTERPRETER_RACES_H
