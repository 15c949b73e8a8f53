//===- Access.h - The buffers of a piece of work, and its fate --*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_ACCESS_H
#define VYRE_RUNTIME_LIB_ACCESS_H

#include "MemoryPool.h"

namespace vyre::rt {

/// Whether queued work succeeded. Work that reads what failed work wrote fails
/// too, so that no garbage reaches the host.
struct Verdict {
  /// Once the work has ended, and so all of its causes.
  void settle(Status own);

  Status status;
  /// Those of the earlier work whose writes it reads.
  std::vector<std::shared_ptr<const Verdict>> causes;
};

/// The memory that one piece of work uses. From `begin` on, no other thread can
/// use that memory or queue work on it.
class Access {
public:
  enum class Kind { Read, Update, Replace };

  explicit Access(const Queue &queue) : queue(queue) {}

  void add(Allocation &allocation, Kind kind) {
    uses.push_back({&allocation, kind, {}});
  }
  /// Gives the verdict for the work to settle.
  std::shared_ptr<Verdict> begin();
  /// Notes that submission `serial`, unless it is 0, has the work. `verdict` is
  /// null if the caller will wait, and so hears of any failure.
  void end(Serial serial, const std::shared_ptr<const Verdict> &verdict);

private:
  struct Use {
    Allocation *allocation;
    Kind kind;
    std::unique_lock<std::mutex> lock;
  };

  const Queue &queue;
  std::vector<Use> uses;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_ACCESS_H
