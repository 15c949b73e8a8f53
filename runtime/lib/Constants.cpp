//===- Constants.cpp - A plan's constants, kept on a device ---------------===//

#include "Constants.h"

using namespace vyre;
using namespace vyre::rt;

constexpr uint64_t minKeptBytes = 256 << 10;
/// Devices limit the number of allocations, so constants share blocks.
constexpr uint64_t constantBlockBytes = 64 << 20;

static void
countWrites(const flatbuffers::Vector<flatbuffers::Offset<fb::Step>> &steps,
            const fb::Variant &variant, std::vector<unsigned> &writes,
            std::vector<const fb::Upload *> &uploads) {
  for (const fb::Step *step : steps) {
    if (const fb::Clear *clear = step->action_as_Clear()) {
      ++writes[clear->slot()];
    } else if (const fb::Upload *upload = step->action_as_Upload()) {
      ++writes[uploads.emplace_back(upload)->slot()];
    } else if (const fb::Copy *copy = step->action_as_Copy()) {
      ++writes[copy->target()];
    } else if (const fb::Swap *swap = step->action_as_Swap()) {
      ++writes[swap->first()];
      ++writes[swap->second()];
    } else if (const fb::Dispatch *dispatch = step->action_as_Dispatch()) {
      const auto &bindings =
          *variant.kernels()->Get(dispatch->kernel())->bindings();
      for (uint32_t i = 0; i < bindings.size(); ++i)
        writes[dispatch->buffers()->Get(i)] +=
            bindings[i]->access() == fb::Access::ReadWrite;
    } else if (const fb::Repeat *repeat = step->action_as_Repeat()) {
      countWrites(*repeat->body(), variant, writes, uploads);
    }
  }
}

/// The uploads to slots that nothing else writes, and the caller never sees.
static std::vector<const fb::Upload *> findConstants(const fb::Variant &variant,
                                                     const fb::Entry &entry) {
  std::vector<unsigned> writes(entry.slots()->size());
  std::vector<const fb::Upload *> uploads;
  countWrites(*entry.steps(), variant, writes, uploads);
  for (const fb::Parameter *parameter : *entry.parameters())
    if (parameter->kind() != fb::ParameterKind::Scalar)
      ++writes[parameter->slot()];
  for (const fb::Result *result : *entry.results())
    ++writes[result->slot()];
  std::erase_if(uploads, [&](const fb::Upload *upload) {
    return writes[upload->slot()] != 1 || upload->words()->size() == 0;
  });
  return uploads;
}

static std::span<const uint8_t> getConstantBytes(const fb::Upload &upload) {
  return {upload.words()->Data(), upload.words()->size() * sizeof(uint32_t)};
}

std::shared_ptr<Constants> Constants::get(std::shared_ptr<Device> device,
                                          std::shared_ptr<const Bundle> bundle,
                                          const fb::Variant &variant,
                                          const fb::Entry &entry) {
  std::vector<const fb::Upload *> uploads = findConstants(variant, entry);
  uint64_t bytes = 0;
  for (const fb::Upload *upload : uploads)
    bytes += getConstantBytes(*upload).size();
  if (bytes < minKeptBytes)
    return nullptr;

  std::lock_guard lock(device->constantsMutex);
  std::erase_if(device->constants,
                [](const auto &known) { return known.second.expired(); });
  std::shared_ptr<Constants> constants = device->constants[&entry].lock();
  if (!constants) {
    device->constants[&entry] = constants = std::make_shared<Constants>();
    constants->device = device;
    constants->bundle = std::move(bundle);
    constants->uploads = std::move(uploads);
  }
  return constants;
}

Status Constants::send() {
  if (!blocks.empty())
    return {};
  uint64_t alignment = std::max<uint64_t>(device->getInfo().bufferAlignment,
                                          format::bufferPadding);
  auto getRoom = [&](const fb::Upload *upload) {
    return (getConstantBytes(*upload).size() + alignment - 1) / alignment *
           alignment;
  };
  std::vector<Buffer> filled;
  std::map<uint32_t, Region> sent;
  for (auto next = uploads.begin(); next != uploads.end();) {
    auto end = next;
    uint64_t size = getRoom(*end++);
    while (end != uploads.end() && size + getRoom(*end) <= constantBlockBytes)
      size += getRoom(*end++);
    VYRE_ASSIGN(Buffer block, Buffer::allocate(device, size));
    for (uint64_t offset = 0; next != end; offset += getRoom(*next++)) {
      std::span<const uint8_t> bytes = getConstantBytes(**next);
      VYRE_TRY(device->staging.upload(block.getRegion(), offset, bytes,
                                      Deadline(device->timeoutSeconds)));
      sent[(*next)->slot()] = block.getRegion().getSlice(offset, bytes.size());
    }
    filled.push_back(std::move(block));
  }
  blocks = std::move(filled);
  places = std::move(sent);
  return {};
}

void Constants::place(std::vector<Region> &regions) const {
  for (const auto &[slot, region] : places)
    regions[slot] = region.getPrefix(std::min(regions[slot].size, region.size));
}
