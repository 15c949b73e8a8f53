//===- Invocation.h - One run of an entry on memrefs ------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_HOST_INVOCATION_H
#define VYRE_RUNTIME_LIB_HOST_INVOCATION_H

#include "Callee.h"

namespace vyre::rt {

/// An entry that one place in the host code runs.
class Site {
public:
  /// One of `device` and `runner` is null.
  Site(std::shared_ptr<Device> device, const VyreHostRunner *runner,
       std::shared_ptr<const Bundle> bundle, std::string entry)
      : device(std::move(device)), runner(runner), bundle(std::move(bundle)),
        entry(std::move(entry)) {}

  /// Whether the kernel has an aliased copy. That takes one buffer for each
  /// type of element, so its memrefs may overlap.
  bool hasAliasedKernel() const;
  StatusOr<const VyreEntry *> getSignature();
  StatusOr<Callee *> getCallee(bool isAliased);

  const std::shared_ptr<Device> device;
  const VyreHostRunner *const runner;

private:
  std::shared_ptr<const Bundle> bundle;
  std::string entry;
  const VyreEntry *signature = nullptr;
  /// Each is made when it is first needed.
  std::unique_ptr<Callee> plain, aliased;
};

/// Binds memrefs that are on the device as they are, where it can. It copies
/// the others to buffers of its own, and those that are written back again.
class Invocation {
public:
  explicit Invocation(Site &site) : site(site) {}
  Invocation(const Invocation &) = delete;
  ~Invocation();

  /// `words` and `lengths` are those of vyreHostInvoke.
  Status run(const int64_t *words, const Heap &heap,
             const VyreRunOptions &options, int64_t *lengths);
  /// That of a run that was queued, even if `run` then failed.
  const std::optional<Event> &getEvent() const { return event; }
  /// After a run on a device has succeeded.
  const VyreRunStatistics &getStatistics() const {
    return *callee->getDeviceCall()->getStatistics();
  }

private:
  struct Operand {
    const char *name;
    MemRef memref;
    bool isWritten;
  };
  /// A memref within a buffer, and the scalar that tells the kernel where.
  struct Member {
    const Operand *operand;
    const char *base;
  };
  /// A copy back to a memref, to be made once the run has ended.
  struct WriteBack {
    const MemRef *memref;
    Place copy;
    /// If false, the copy is of the whole span.
    bool isGathered;
  };

  Status readOperands(const int64_t *words, const Heap &heap);
  bool needsAliasedKernel() const;
  StatusOr<const Operand *> findOperand(std::string_view name) const;

  Status bindArguments();
  Status bindElements(const VyreParameter &parameter, const Operand &operand);
  Status bindMembers(const VyreParameter &parameter, std::span<Member> members);
  Status stageMembers(const VyreParameter &parameter,
                      std::span<Member> members);
  Status bindResults();
  /// Fails if `operand` overlaps one of `others`, and either is written.
  static Status checkApart(const Operand &operand,
                           std::span<const Operand *const> others);
  /// Takes a block for one binding, unless it would clash with another.
  bool claim(const Heap::Block *block, bool isWritten);
  Status bringBack(int64_t *lengths);

  Site &site;
  Callee *callee = nullptr;
  std::optional<Event> event;
  Grid grid{};
  std::vector<std::pair<const char *, uint64_t>> scalars;
  std::vector<Operand> operands, results;
  std::vector<const Operand *> bound;
  std::vector<std::pair<const Heap::Block *, bool>> claims;
  std::vector<WriteBack> writeBacks;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_HOST_INVOCATION_H
