//===- Call.h - An entry with its arguments and results ---------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_CALL_H
#define VYRE_RUNTIME_LIB_CALL_H

#include "Buffer.h"
#include "Bundle.h"
#include "Executor.h"

namespace vyre::rt {

class Recording;

class Call {
public:
  static StatusOr<Call> create(std::shared_ptr<Device> device,
                               std::shared_ptr<const Bundle> bundle,
                               std::string_view entry);

  const VyreEntry &getSignature() const { return *signature; }
  const char *getTarget() const { return plan.variant->target()->c_str(); }

  Status setScalar(std::string_view parameter, uint64_t bits);
  Status setBuffer(std::string_view parameter, const Buffer &buffer);
  Status setGrid(const Grid &extents);
  /// In bytes.
  StatusOr<uint64_t> getResultCapacity(std::string_view result) const;
  Status setResultBuffer(std::string_view result, const Buffer *buffer);

  /// `options` may be the failure to read them, which fails the run.
  Status run(StatusOr<VyreRunOptions> options);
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
    std::vector<Buffer> results;
    RunStatistics statistics;
  };

  StatusOr<uint32_t> findParameter(std::string_view name, bool isScalar) const;
  StatusOr<uint32_t> findResult(std::string_view name) const;
  Status checkDevice(std::string_view name, const Buffer &buffer) const;

  /// Checks that the arguments are all there and meet the plan's requirements.
  StatusOr<Expressions> evaluate() const;
  StatusOr<uint64_t> getSlotBytes(uint32_t slot,
                                  const Expressions &values) const;
  /// A region of the right size for each slot, with the arguments in place.
  StatusOr<std::vector<Region>> placeArguments(const Expressions &values) const;
  /// Finds a buffer for each result, and makes it the storage of that result's
  /// slot.
  StatusOr<std::vector<Buffer>>
  placeResults(std::vector<Region> &initialRegions) const;
  Status checkOverlaps(const std::vector<Region> &initialRegions) const;

  std::shared_ptr<Device> device;
  std::shared_ptr<const Bundle> bundle;
  const VyreEntry *signature = nullptr;
  Plan plan{};
  std::vector<std::optional<Argument>> arguments;
  std::optional<Grid> grid;
  std::vector<std::optional<Buffer>> resultBuffers;
  /// Null unless the latest run succeeded.
  std::shared_ptr<const Outcome> outcome;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_CALL_H
