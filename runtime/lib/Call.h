//===- Call.h - An entry with its arguments and results ---------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_CALL_H
#define VYRE_RUNTIME_LIB_CALL_H

#include "Buffer.h"
#include "Executor.h"

namespace vyre::rt {

class Recording;

class Call {
public:
  static StatusOr<Call> create(std::shared_ptr<Device> device,
                               std::shared_ptr<const Bundle> bundle,
                               std::string_view entry);

  const VyreEntry &getSignature() const { return *plan->signature; }
  const char *getTarget() const { return plan->variant->target()->c_str(); }

  Status setScalar(std::string_view parameter, uint64_t bits);
  Status setBuffer(std::string_view parameter, const Buffer &buffer);
  Status setGrid(const Grid &extents);
  /// In bytes.
  StatusOr<uint64_t> getResultCapacity(std::string_view result) const;
  Status setResultBuffer(std::string_view result, const Buffer *buffer);

  /// `options` may be the failure to read them, which fails the run.
  Status run(StatusOr<VyreRunOptions> options);
  StatusOr<Event> queue(StatusOr<VyreRunOptions> options);
  StatusOr<Buffer> getResult(std::string_view result) const;
  const VyreRunStatistics *getStatistics() const;

  StatusOr<std::unique_ptr<Recording>> record(VkCommandBuffer commands) const;
  /// Forgets the arguments and the results, so that their memory can be freed.
  void releaseBuffers();

private:
  friend class Recording;

  struct Argument {
    /// A scalar's bits, or a buffer's length.
    uint64_t value;
    std::optional<Buffer> buffer;
  };
  struct Outcome {
    /// It comes first, since it keeps the device alive.
    Event event;
    std::shared_ptr<const Executor> executor;
    /// Each is as large as its capacity.
    std::vector<Buffer> results;
  };
  /// All that follows from the scalars, the lengths and the grid.
  struct Sizes {
    std::vector<uint64_t> numbers;
    Grid grid;
    Expressions values;
    /// A region of the right size for each slot, with the constants in place.
    std::vector<Region> regions = {};
    /// Null until the first run with these sizes.
    std::optional<std::vector<ScratchGroup>> scratch = std::nullopt;
  };
  /// A run whose arguments and results are in place.
  struct Placed {
    std::vector<Region> regions;
    std::vector<Buffer> results;
  };

  StatusOr<uint32_t> findParameter(std::string_view name, bool isScalar) const;
  StatusOr<uint32_t> findResult(std::string_view name) const;
  Status checkDevice(std::string_view name, const Buffer &buffer) const;

  /// Checks that the arguments are all there and meet the plan's requirements,
  /// and brings `sizes` up to date.
  Status evaluate() const;
  StatusOr<uint64_t> getSlotBytes(uint32_t slot) const;
  Status sizeSlots() const;
  Status placeArguments(std::vector<Region> &regions) const;
  /// Finds a buffer for each result, and makes it the storage of that result's
  /// slot.
  Status placeResults(Placed &placed, MemoryPool::Reuse reuse) const;
  StatusOr<Placed> place(MemoryPool::Reuse reuse) const;
  Status checkOverlaps(const std::vector<Region> &initialRegions) const;
  void addBuffers(Access &access, const std::vector<Buffer> &results) const;
  Status start(StatusOr<VyreRunOptions> options, bool waits);

  std::shared_ptr<Device> device;
  std::shared_ptr<const Plan> plan;
  std::vector<std::optional<Argument>> arguments;
  std::optional<Grid> grid;
  std::vector<std::optional<Buffer>> resultBuffers;
  /// Kept, since a call is often repeated at the same sizes.
  mutable std::shared_ptr<Sizes> sizes;
  /// Empty unless the latest run succeeded, or was queued.
  std::optional<Outcome> outcome;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_CALL_H
