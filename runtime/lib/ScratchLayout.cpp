//===- ScratchLayout.cpp - Temporaries that share memory ------------------===//

#include "ScratchLayout.h"

#include <numeric>

using namespace vyre;
using namespace vyre::rt;

/// Smaller slots get memory of their own: sharing can add a barrier between
/// steps that were independent.
constexpr uint64_t minSharedSize = 64 << 10;

namespace {
/// The steps at a plan's top level from a slot's first use to its last.
struct Lifetime {
  void extend(const Lifetime &other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
  bool overlaps(const Lifetime &other) const {
    return first <= other.last && other.first <= last;
  }

  uint32_t first = UINT32_MAX, last = 0;
};

/// Slots that swap may each hold the other's memory, so they have one lifetime.
class Liveness {
public:
  explicit Liveness(const fb::Entry &entry);

  Lifetime &operator[](uint32_t slot) { return lifetimes[findLeader(slot)]; }

private:
  uint32_t findLeader(uint32_t slot) {
    while (leaders[slot] != slot)
      slot = leaders[slot] = leaders[leaders[slot]];
    return slot;
  }
  /// `slot` may be -1.
  void use(int64_t slot, const Lifetime &when) {
    if (slot >= 0)
      (*this)[slot].extend(when);
  }
  void visit(const fb::Step &step, const Lifetime &when);

  std::vector<Lifetime> lifetimes;
  std::vector<uint32_t> leaders;
};
} // namespace

Liveness::Liveness(const fb::Entry &entry)
    : lifetimes(entry.slots()->size()), leaders(lifetimes.size()) {
  std::iota(leaders.begin(), leaders.end(), 0);
  uint32_t end = entry.steps()->size();
  for (uint32_t time = 0; time < end; ++time)
    visit(*entry.steps()->Get(time), {time, time});
  for (const fb::Parameter *parameter : *entry.parameters())
    if (parameter->kind() != fb::ParameterKind::Scalar)
      use(parameter->slot(), {0, end});
  for (const fb::Result *result : *entry.results()) {
    use(result->slot(), {end, end});
    use(result->length_slot(), {end, end});
  }
}

void Liveness::visit(const fb::Step &step, const Lifetime &when) {
  if (const fb::Clear *clear = step.action_as_Clear()) {
    use(clear->slot(), when);
  } else if (const fb::Upload *upload = step.action_as_Upload()) {
    use(upload->slot(), when);
  } else if (const fb::Copy *copy = step.action_as_Copy()) {
    use(copy->source(), when);
    use(copy->target(), when);
  } else if (const fb::Swap *swap = step.action_as_Swap()) {
    use(swap->first(), when);
    use(swap->first(), (*this)[swap->second()]);
    leaders[findLeader(swap->second())] = findLeader(swap->first());
  } else if (const fb::FailIf *check = step.action_as_FailIf()) {
    use(check->flag(), when);
  } else if (const fb::Dispatch *dispatch = step.action_as_Dispatch()) {
    use(dispatch->indirect(), when);
    for (uint32_t slot : *dispatch->buffers())
      use(slot, when);
  } else if (const fb::Repeat *repeat = step.action_as_Repeat()) {
    use(repeat->flag(), when);
    for (const fb::Step *inner : *repeat->body())
      visit(*inner, when);
  }
}

std::vector<ScratchGroup>
rt::layOutScratch(const fb::Entry &entry,
                  const std::vector<Region> &initialRegions) {
  // An empty buffer is still bound, so it too needs memory.
  std::vector<uint32_t> slots;
  for (uint32_t slot = 0; slot < initialRegions.size(); ++slot)
    if (!initialRegions[slot].buffer || !initialRegions[slot].size)
      slots.push_back(slot);
  std::ranges::sort(slots, std::greater(),
                    [&](uint32_t slot) { return initialRegions[slot].size; });

  std::optional<Liveness> liveness;
  std::vector<ScratchGroup> groups;
  for (uint32_t slot : slots) {
    auto group = groups.end();
    if (initialRegions[slot].size >= minSharedSize) {
      Liveness &live = liveness ? *liveness : liveness.emplace(entry);
      group = std::ranges::find_if(groups, [&](const ScratchGroup &candidate) {
        return std::ranges::none_of(candidate.slots, [&](uint32_t other) {
          return live[slot].overlaps(live[other]);
        });
      });
    }
    if (group == groups.end())
      groups.push_back({initialRegions[slot].size, {slot}});
    else
      group->slots.push_back(slot);
  }
  return groups;
}
