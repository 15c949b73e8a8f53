//===- Streaming.cpp - An input of any size, a piece at a time ------------===//
//
// Two pieces are under way at once, each on a thread and a logical device of
// its own. So one is sent or fetched while the other is computed, and meanwhile
// the next is read.
//
//===----------------------------------------------------------------------===//

#include "Streaming.h"

#include "Npy.h"
#include "support/Errors.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <deque>

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

bool tools::canStream(const LibraryOpInfo &op, const Options &options) {
  auto input = options.inputs.find(op.ports.front().name);
  auto isNpy = [](const auto &named) { return isNpyPath(named.second); };
  return op.findCut && !options.wantsInterpreter() && !options.profile &&
         StringRef(input->second).starts_with("@") &&
         !options.isNpyInput(input->first) && none_of(options.outputs, isNpy) &&
         !options.inputs.contains("offsets") &&
         !options.inputs.contains("resume") &&
         !options.params.contains("capacity");
}

namespace {
/// A bar on standard error, if that is a terminal.
class Progress {
public:
  explicit Progress(uint64_t total) : total(total) {}
  Progress(const Progress &) = delete;
  ~Progress() {
    if (errs().is_displayed())
      errs() << "\r\033[K";
  }

  void show(uint64_t done) const {
    constexpr uint64_t width = 40;
    if (!errs().is_displayed())
      return;
    errs() << '\r';
    if (total)
      errs() << formatv(
          "[{0,-40}] ",
          std::string(width * std::min(done, total) / total, '#'));
    errs() << (done >> 20) << " MiB";
  }

private:
  /// 0 if it is not known.
  uint64_t total;
};

class Pipeline {
public:
  Pipeline(const Stream &stream, ArrayRef<Argument> shared)
      : stream(stream), shared(shared),
        carriesState(is_contained(
            map_range(stream.op.ports, std::mem_fn(&Port::name)), "resume")) {}
  Pipeline(const Pipeline &) = delete;
  ~Pipeline() {
    for (Piece &piece : pieces)
      consumeError(piece.results.get().takeError());
  }

  Error open();
  /// Does nothing once a piece has failed.
  Error add(std::unique_ptr<MemoryBuffer> bytes, bool isLast);
  bool hasFailed() const {
    return any_of(outcome.outputs, std::mem_fn(&Output::isFailure));
  }
  uint64_t countDone() const { return outcome.base; }
  Expected<Outcome> finish();

private:
  struct Piece {
    const VyreEntry &entry;
    std::vector<Argument> arguments;
    std::future<Expected<std::vector<std::string>>> results;
  };

  Error retire();

  const Stream &stream;
  ArrayRef<Argument> shared;
  bool carriesState;
  /// Two that take turns, and for a hash a third for the last piece.
  std::vector<std::shared_ptr<Backend>> backends;
  std::deque<Piece> pieces;
  size_t numAdded = 0;
  std::shared_future<std::string> state;
  std::shared_ptr<Spool> spool;
  uint64_t sumOfDetails = 0;
  Outcome outcome;
};
} // namespace

Error Pipeline::open() {
  OpConfiguration configuration = stream.configuration;
  if (carriesState)
    configuration.given.insert("resume");
  for (int i = 0; i < 2 + carriesState; ++i) {
    configuration.flags["partial"] = i < 2;
    backends.push_back(createVulkanBackend(stream.options, stream.compiler));
    if (Error error = backends.back()->loadOp(stream.op, configuration))
      return error;
  }
  outcome.signatures = backends;
  std::promise<std::string> none;
  none.set_value("");
  state = none.get_future();
  return carriesState ? Error::success() : Spool::create().moveInto(spool);
}

Error Pipeline::add(std::unique_ptr<MemoryBuffer> bytes, bool isLast) {
  if (pieces.size() == 2)
    if (Error error = retire())
      return error;
  if (hasFailed())
    return Error::success();

  Backend &backend = *backends[isLast && carriesState ? 2 : numAdded++ % 2];
  std::vector<const VyreEntry *> entries = backend.getEntries();
  Piece &piece = pieces.emplace_back(
      Piece{**std::ranges::find(entries, false, &VyreEntry::isKernel),
            shared.vec(),
            {}});
  piece.arguments.front() = {0, bytes->getBufferSize(), std::move(bytes)};
  std::promise<std::string> next;
  if (carriesState)
    piece.arguments.push_back(
        {.awaited = std::exchange(state, next.get_future())});
  piece.results = std::async(
      std::launch::async, [&, next = std::move(next), this]() mutable {
        Expected<std::vector<std::string>> results =
            backend.run(piece.entry, piece.arguments);
        next.set_value(results && carriesState ? results->front() : "");
        return results;
      });
  return Error::success();
}

Error Pipeline::retire() {
  Expected<std::vector<std::string>> results = pieces.front().results.get();
  Piece piece = std::move(pieces.front());
  pieces.pop_front();
  if (!results)
    return results.takeError();
  outcome.outputs = nameOutputs(piece.entry, std::move(*results));
  if (hasFailed()) {
    outcome.arguments = std::move(piece.arguments);
    return Error::success();
  }
  outcome.base += piece.arguments.front().size;
  for (Output &output : outcome.outputs) {
    if (output.isStatus()) {
      sumOfDetails += output.getWord(1);
      output.setDetail(sumOfDetails);
    } else if (spool) {
      output.spool = spool;
      if (Error error = spool->append(std::exchange(output.bytes, "")))
        return error;
    }
  }
  return Error::success();
}

Expected<Outcome> Pipeline::finish() {
  while (!pieces.empty() && !hasFailed())
    if (Error error = retire())
      return error;
  return std::move(outcome);
}

static std::unique_ptr<MemoryBuffer> takeFront(SmallVector<char, 0> &window,
                                               size_t count) {
  SmallVector<char, 0> rest(window.begin() + count, window.end());
  window.truncate(count);
  return std::make_unique<SmallVectorMemoryBuffer>(
      std::exchange(window, std::move(rest)),
      /*RequiresNullTerminator=*/false);
}

Expected<std::optional<Outcome>>
Stream::run(std::vector<Argument> &arguments) const {
  std::unique_ptr<Reader> reader;
  if (Error error =
          Reader::open(
              options.inputs.find(op.ports.front().name)->second.substr(1))
              .moveInto(reader))
    return error;
  // An encoder's output may be three times its input.
  uint64_t most = limit.bytes / 4,
           pieceSize = std::min(options.pieceSize, most);
  SmallVector<char, 0> window;
  if (Error error = reader->fill(window, pieceSize + 1))
    return error;
  if (reader->isAtEnd()) {
    arguments.front() = {0, window.size(), takeFront(window, window.size())};
    return std::nullopt;
  }

  Pipeline pipeline(*this, arguments);
  if (Error error = pipeline.open())
    return error;
  Progress progress(reader->getSize());
  for (bool isLast = false; !isLast && !pipeline.hasFailed();) {
    isLast = reader->isAtEnd();
    size_t cut =
        isLast
            ? window.size()
            : op.findCut(arrayRefFromStringRef({window.data(), window.size()}));
    if (cut == 0 && window.size() >= most)
      return makeError(formatv("the input has no place to cut it in {0} bytes",
                               window.size()));
    if (cut != 0 || isLast)
      if (Error error = pipeline.add(takeFront(window, cut), isLast))
        return error;
    progress.show(pipeline.countDone());
    if (Error error = reader->fill(window, window.size() + pieceSize))
      return error;
  }
  return pipeline.finish();
}
