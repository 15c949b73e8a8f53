//===- Log.cpp - What kernels print and assert ----------------------------===//

#include "Log.h"

#include "Compatibility.h"
#include "Printing.h"

#include <charconv>
#include <cstring>

using namespace vyre;
using namespace vyre::rt;

using format::LogHeader;

static StatusOr<uint64_t> getLogBytes(const VyreRunOptions &options) {
  const char *stated = std::getenv("VYRE_LOG_BYTES");
  if (options.logBytes || !stated || !*stated)
    return options.logBytes ? options.logBytes : uint64_t{1} << 20;
  uint64_t bytes = 0;
  const char *end = stated + std::strlen(stated);
  if (auto [last, error] = std::from_chars(stated, end, bytes);
      last != end || error != std::errc())
    return fail(VYRE_INVALID_ARGUMENT, "VYRE_LOG_BYTES is '", stated,
                "', which is not a number of bytes");
  return bytes;
}

Status Log::allocate() {
  bool prints = false;
  for (uint32_t index : listKernels(entry)) {
    const fb::Kernel *kernel = variant.kernels()->Get(index);
    if (!kernel->messages())
      continue;
    firstNumbers[kernel] = messages.size() + 1;
    for (const fb::Message *message : *kernel->messages()) {
      messages.push_back(message);
      prints |= !message->is_assertion();
    }
  }
  uint64_t words = LogHeader::numWords;
  if (prints) {
    VYRE_ASSIGN(uint64_t bytes, getLogBytes(options));
    words += bytes / sizeof(uint32_t);
  }
  VYRE_TRY(device.checkBufferSize(words, sizeof(uint32_t), "the log"));
  VYRE_ASSIGN(hostCopy, workspace.acquireOnHost(words * sizeof(uint32_t)));
  VYRE_ASSIGN(region, workspace.acquireScratch(hostCopy.size));
  return {};
}

Status Log::attach(const fb::Kernel &kernel, const format::KernelLayout &layout,
                   Launch &launch) {
  if (!region)
    VYRE_TRY(allocate());
  if (!std::exchange(isInUse, true))
    VYRE_TRY(recorder.clear(
        region->getPrefix(LogHeader::numWords * sizeof(uint32_t))));
  launch.bindings[layout.log->binding] = {*region, true};
  launch.constants[layout.firstLengthWord + layout.log->binding] =
      region->size / sizeof(uint32_t);
  launch.constants[layout.log->firstMessageWord] = firstNumbers.at(&kernel);
  return {};
}

Status Log::fetch() {
  isFetched = std::exchange(isInUse, false);
  if (!isFetched)
    return {};
  // A recording may be finished before it is ever submitted.
  std::memset(hostCopy.mapping, 0, LogHeader::numWords * sizeof(uint32_t));
  return recorder.copy(*region, hostCopy);
}

const fb::Message *Log::find(uint32_t number) const {
  return number && number <= messages.size() ? messages[number - 1] : nullptr;
}

std::string Log::formatRecords(std::span<const uint32_t> records) const {
  size_t next = 0;
  auto take = [&]() -> uint64_t {
    return next < records.size() ? records[next++] : 0;
  };
  std::string text;
  while (const fb::Message *message = find(take())) {
    std::vector<format::Number> numbers = getNumbers(*message);
    for (format::Number &number : numbers) {
      number.bits = take();
      if (number.width > 32)
        number.bits |= take() << 32;
    }
    format::printFormatted(flatbuffers::GetStringView(message->text()), numbers,
                           text);
  }
  return text;
}

static Status describeFailure(const fb::Message &assertion,
                              std::span<const uint32_t> header) {
  std::string_view location = flatbuffers::GetStringView(assertion.location());
  auto id = header.subspan(LogHeader::workgroupWord, 3);
  return fail(VYRE_ASSERTION_FAILED, location, location.empty() ? "" : ": ",
              "assertion failed in invocation ",
              header[LogHeader::invocationWord], " of workgroup ",
              id[1] || id[2] ? concat('(', id[0], ", ", id[1], ", ", id[2], ')')
                             : concat(id[0]),
              ": ", flatbuffers::GetStringView(assertion.text()));
}

Status Log::deliver() const {
  if (!isFetched)
    return {};
  std::span words(reinterpret_cast<const uint32_t *>(hostCopy.mapping),
                  region->size / sizeof(uint32_t));
  std::span records = words.subspan(LogHeader::numWords);
  std::string text = formatRecords(records.first(
      std::min<size_t>(words[LogHeader::usedWord], records.size())));
  if (!text.empty() && options.print) {
    options.print(options.printContext, text.c_str(), text.size());
  } else if (!text.empty()) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  }

  uint64_t lost = words[LogHeader::lostWord] |
                  uint64_t{words[LogHeader::lostWord + 1]} << 32;
  if (lost && options.reportLost)
    options.reportLost(options.printContext, lost);
  else if (lost)
    std::fputs(concat("vyre: warning: ", lost, " printed message",
                      lost == 1 ? "" : "s", " did not fit in the log's ",
                      records.size_bytes(), " bytes; raise VYRE_LOG_BYTES\n")
                   .c_str(),
               stderr);
  const fb::Message *failure = find(words[LogHeader::failureWord]);
  return failure ? describeFailure(*failure, words) : Status();
}
