//===- Races.cpp - Finds data races ---------------------------------------===//

#include "Races.h"

using namespace vyre;
using namespace vyre::interpreter;

/// Stands for every invocation of a workgroup.
static constexpr uint32_t everyone = UINT16_MAX;

static uint64_t getKey(uint32_t workgroup, uint32_t invocation) {
  return uint64_t(workgroup) << 16 | invocation;
}

static void learn(Knowledge::value_type &known,
                  const Knowledge::value_type &news) {
  for (auto [key, time] : news)
    known[key] = std::max(known.lookup(key), time);
}

static void learn(Knowledge &known, const Knowledge &news) {
  for (auto [ours, theirs] : llvm::zip_equal(known, news))
    learn(ours, theirs);
}

bool Order::precedes(const Event &earlier, const Event &now,
                     MemoryKind kind) const {
  if (!earlier.workgroup)
    return true;
  if (earlier.workgroup == workgroup &&
      (earlier.invocation == now.invocation ||
       earlier.time < lastBarrier[unsigned(kind)]))
    return true;
  if (!hasFences())
    return false;
  for (const Knowledge *known : {&common, &fencers[now.invocation].known})
    for (uint32_t invocation : {uint32_t(earlier.invocation), everyone})
      if (earlier.time < (*known)[unsigned(kind)].lookup(
                             getKey(earlier.workgroup, invocation)))
        return true;
  return false;
}

void Order::passBarrier(MemoryKind kind) {
  lastBarrier[unsigned(kind)] = ++time;
  for (Fencer &fencer : fencers)
    learn(common[unsigned(kind)],
          std::exchange(fencer.known[unsigned(kind)], Knowledge::value_type()));
}

void Order::passFence(uint32_t invocation, Scope scope) {
  Fencer &fencer = fencers[invocation];
  llvm::SmallPtrSet<const Release *, 8> visited;
  for (const Release *release : fencer.observed) {
    for (; release && visited.insert(release).second;
         release = release->previous) {
      if (release->workgroup == workgroup)
        learn(fencer.known, *release->forWorkgroup);
      else if (release->forDevice && scope == Scope::Device)
        learn(fencer.known, *release->forDevice);
    }
  }
  // After a workgroup fence the observed releases are kept, since a later
  // device fence may acquire more from them.
  if (scope == Scope::Device)
    fencer.observed.clear();

  Knowledge past = fencer.known;
  learn(past, common);
  ++time;
  for (auto [known, barrier] : llvm::zip_equal(past, lastBarrier)) {
    known[getKey(workgroup, invocation)] = time;
    known[getKey(workgroup, everyone)] = barrier;
  }
  fencer.forWorkgroup = std::make_shared<Knowledge>(std::move(past));
  if (scope == Scope::Device)
    fencer.forDevice = fencer.forWorkgroup;
}

void Order::observe(uint32_t invocation, const Release *release) {
  fencers[invocation].observed.insert(release);
}

std::optional<Release> Order::offer(uint32_t invocation) const {
  const Fencer &fencer = fencers[invocation];
  if (!fencer.forWorkgroup)
    return std::nullopt;
  return Release{fencer.forWorkgroup, fencer.forDevice, workgroup, nullptr};
}

History::History(uint32_t length, MemoryKind kind)
    : kind(kind), pages(llvm::divideCeil(length, pageLength)) {}

static bool conflict(Effect a, Effect b) {
  using enum Effect;
  return a == Write || b == Write || (a == Read && b == AtomicWrite) ||
         (a == AtomicWrite && b == Read);
}

std::optional<Event> History::record(uint32_t element, Effect effect, Event now,
                                     const Order &order) {
  auto &pageOf = pages[element / pageLength];
  for (auto [number, page] : llvm::enumerate(pageOf)) {
    if (!page || !conflict(effect, Effect(number)))
      continue;
    for (const Event &earlier : (*page)[element % pageLength])
      if (!order.precedes(earlier, now, kind))
        return earlier;
    auto crowd = crowds.find({element, Effect(number)});
    if (crowd == crowds.end())
      continue;
    for (const Event &earlier : llvm::make_second_range(crowd->second))
      if (!order.precedes(earlier, now, kind))
        return earlier;
    // The earlier accesses can be forgotten: whatever races with them races
    // with this write too.
    if (effect == Effect::Write)
      crowds.erase(crowd);
  }

  std::unique_ptr<Page> &page = pageOf[unsigned(effect)];
  if (!page)
    page = std::make_unique<Page>();
  auto &[first, second] = (*page)[element % pageLength];
  if (order.precedes(first, now, kind))
    first = now;
  else if (order.precedes(second, now, kind))
    second = now;
  else if (order.hasFences())
    crowds[{element, effect}][getKey(now.workgroup, now.invocation)] = now;
  else if (first.workgroup == second.workgroup)
    second = now;
  return std::nullopt;
}

void History::synchronize(uint32_t element, bool reads, bool writes,
                          uint32_t invocation, Order &order) {
  if (!order.hasFences())
    return;
  const Release *latest = reads ? latestReleases.lookup(element) : nullptr;
  if (latest)
    order.observe(invocation, latest);
  if (!writes)
    return;
  std::optional<Release> release = order.offer(invocation);
  if (release && (!latest || latest->forWorkgroup != release->forWorkgroup)) {
    release->previous = latest;
    latest = &releases.emplace_front(std::move(*release));
  }
  latestReleases[element] = latest;
}
