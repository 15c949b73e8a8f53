//===- KeptTexts.cpp - The device's copy of inflated texts ----------------===//

#include "KeptTexts.h"

#include "SearchedText.h"

using namespace llvm;

namespace vyre::engine {

Expected<std::shared_ptr<const KeptTexts>>
KeptTexts::copy(Engine engine, const runtime::Device &device,
                const runtime::Buffer &texts) {
  uint64_t size = texts.size();
  Expected<runtime::Buffer> buffer =
      check(runtime::Buffer::zeroed(device, size + 1));
  if (!buffer)
    return buffer.takeError();
  if (Error error = check(buffer->copyFrom(0, texts, 0, size)))
    return error;
  if (Error error = check(buffer->write(size, "\n", 1)))
    return error;
  Output bytes;
  bytes.resident = std::make_shared<runtime::Buffer>(std::move(*buffer));
  return std::make_shared<KeptTexts>(std::move(engine), std::move(bytes));
}

Expected<Output> KeptTexts::join(ArrayRef<Lines> parts) const {
  uint32_t lineFeed = bytes.getSize() - 1;
  std::vector<uint32_t> starts, ends;
  for (const Lines &part : parts) {
    append_values(starts, part.start, lineFeed);
    append_values(ends, part.end - 1, lineFeed + 1);
  }
  Expected<Output> joined = copyRanges(engine, bytes, starts, ends);
  if (joined &&
      any_of(parts, [](const Lines &part) { return part.mayHaveNuls; }))
    return replaceNuls(engine, *joined);
  return joined;
}

} // namespace vyre::engine
