//===- Commands.h - Commands, before Vulkan records them --------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_COMMANDS_H
#define VYRE_RUNTIME_LIB_COMMANDS_H

#include "DescriptorPools.h"
#include "Pipeline.h"
#include "Region.h"

#include <array>

namespace vyre::rt {

/// One vkCmdDispatch or vkCmdDispatchIndirect.
struct Launch {
  struct Binding {
    Region region;
    bool isWritten;
  };

  const Pipeline *pipeline = nullptr;
  std::vector<Binding> bindings;
  std::vector<uint32_t> constants;
  std::array<uint32_t, 3> workgroups{};
  /// If set, holds the workgroup counts instead.
  const Region *indirect = nullptr;
  /// If set, the launch runs alone and its time is added here.
  VyreDispatchTime *time = nullptr;
};

/// A list of commands as plain data. So several lists can be joined into one
/// submission, and one that equals an earlier list can reuse its command
/// buffer.
class Commands {
public:
  /// Orders later dispatches and transfers after earlier ones.
  void orderSteps() { items.push_back({Kind::OrderSteps}); }
  /// Orders later commands after all earlier work, of any kind.
  void orderAll() { items.push_back({Kind::OrderAll}); }
  /// Zeroes `target` and its padding.
  void clear(const Region &target);
  void update(std::span<const uint32_t> data, const Region &target);
  /// Copies all of `source` to the start of `target`.
  void copy(const Region &source, const Region &target);
  void launch(const Launch &launch);
  void resetQueries(VkQueryPool pool, uint32_t count);
  /// Has query `index` take the time at which all earlier commands have ended.
  void writeTimestamp(VkQueryPool pool, uint32_t index);

  void append(const Commands &other);
  struct Extent {
    size_t items = 0, ranges = 0, words = 0;
  };
  Extent getExtent() const {
    return {items.size(), ranges.size(), words.size()};
  }
  /// Goes back to an earlier extent.
  void truncate(Extent extent);

  size_t size() const { return items.size(); }
  bool empty() const { return items.empty(); }
  /// The sizes of the ranges that the commands use, summed.
  uint64_t countBytes() const;
  bool operator==(const Commands &) const = default;

  /// Records them, and then a barrier that orders all later work and the host's
  /// reads after them.
  Status record(const Context &context, VkCommandBuffer target,
                DescriptorPools &descriptors) const;

private:
  enum class Kind : uint8_t {
    OrderSteps,
    OrderAll,
    Clear,
    Update,
    Copy,
    Launch,
    LaunchIndirectly,
    ResetQueries,
    WriteTimestamp,
  };
  /// Each takes the next of `ranges` and of `words` as its operands.
  struct Item {
    bool operator==(const Item &) const = default;

    Kind kind;
    uint32_t numRanges = 0, numWords = 0;
    std::array<uint32_t, 3> counts{};
    const Pipeline *pipeline = nullptr;
    VkQueryPool queries = VK_NULL_HANDLE;
  };
  struct Range : VkDescriptorBufferInfo {
    bool operator==(const Range &other) const {
      return buffer == other.buffer && offset == other.offset &&
             range == other.range;
    }
  };
  class Writer;

  /// Whether all from the barrier before this item to the one after it are
  /// direct launches.
  bool hasOnlyLaunchesAround(size_t barrier) const;

  void addRange(const Region &region, uint64_t size) {
    ranges.push_back({{region.buffer, region.offset, size}});
    ++items.back().numRanges;
  }
  void addWords(std::span<const uint32_t> data) {
    words.insert(words.end(), data.begin(), data.end());
    items.back().numWords = data.size();
  }

  std::vector<Item> items;
  std::vector<Range> ranges;
  std::vector<uint32_t> words;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_COMMANDS_H
