//===- Constants.h - A plan's constants, kept on a device -------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_CONSTANTS_H
#define VYRE_RUNTIME_LIB_CONSTANTS_H

#include "Buffer.h"
#include "Bundle.h"
#include "Bundle_generated.h"

namespace vyre::rt {

/// What a plan uploads and then only reads. All calls of an entry on a device
/// share one, so a model's weights are sent once.
class Constants {
public:
  /// Null if they are so few that a run may as well carry them.
  static std::shared_ptr<Constants> get(std::shared_ptr<Device> device,
                                        std::shared_ptr<const Bundle> bundle,
                                        const fb::Variant &variant,
                                        const fb::Entry &entry);

  // These need the device's lock.

  /// Does nothing once it has succeeded.
  Status send();
  /// Gives the slots their memory, if it has been sent.
  void place(std::vector<Region> &regions) const;
  bool holds(uint32_t slot) const { return places.contains(slot); }

private:
  std::shared_ptr<Device> device;
  std::shared_ptr<const Bundle> bundle;
  std::vector<const fb::Upload *> uploads;
  std::vector<Buffer> blocks;
  std::map<uint32_t, Region> places;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_CONSTANTS_H
