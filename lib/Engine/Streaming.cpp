//===- Streaming.cpp - An input of any size, a piece at a time ------------===//
//
// Two pieces are under way at once, each on a thread of its own. So one is sent
// or fetched while the other is computed, and meanwhile the next is read. A
// piece that is done hands its memory to a later one, since fresh pages cost
// the host more than copying into them does.
//
//===----------------------------------------------------------------------===//

#include "Internals.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <deque>

using namespace llvm;

namespace vyre::engine {

Expected<bool> readUpTo(const ReadFunction &read, SmallVectorImpl<char> &bytes,
                        uint64_t count) {
  // A short input takes little memory, and a long one few reads.
  constexpr size_t minBlockBytes = 1 << 20;
  while (bytes.size() < count) {
    size_t before = bytes.size(), got = 0;
    bytes.resize_for_overwrite(std::min<uint64_t>(
        std::max(before + minBlockBytes, bytes.capacity()), count));
    if (Error error =
            read(MutableArrayRef<char>(bytes).drop_front(before)).moveInto(got))
      return error;
    if (got > bytes.size() - before)
      return makeError("the reader gave more bytes than it was asked for");
    bytes.truncate(before + got);
    if (got == 0)
      return true;
  }
  return false;
}

ReadFunction readFrom(StringRef bytes) {
  return [rest = bytes](MutableArrayRef<char> room) mutable {
    StringRef next = rest.take_front(room.size());
    rest = rest.drop_front(next.size());
    copy(next, room.begin());
    return next.size();
  };
}

namespace {
/// Host memory that a piece is read into.
using PieceStorage = SmallVector<char, 0>;

/// The bytes of an input that have been seen and are in no piece yet. An input
/// that is in memory is not copied.
class Window {
public:
  /// The input is `whole` unless `read` is set.
  Window(ReadFunction read, StringRef whole)
      : read(std::move(read)), rest(whole) {}

  /// Widens the window to `count` bytes, or to the end of the input.
  Error fill(uint64_t count) {
    if (read)
      return hasEnded ? Error::success()
                      : readUpTo(read, stored, count).moveInto(hasEnded);
    hasEnded = count > rest.size();
    visible = std::min<uint64_t>(count, rest.size());
    return Error::success();
  }
  StringRef getBytes() const {
    return read ? StringRef(stored.data(), stored.size())
                : rest.take_front(visible);
  }
  bool isAtEnd() const { return hasEnded; }
  /// Takes the first `count` bytes out. If they were read, `storage` then holds
  /// them, and the window has the memory that `storage` had.
  StringRef takeFront(size_t count, PieceStorage &storage);

private:
  ReadFunction read;
  PieceStorage stored;
  StringRef rest;
  size_t visible = 0;
  bool hasEnded = false;
};

class Pipeline {
public:
  Pipeline(const Call &call, ArrayRef<Argument> shared)
      : call(call), shared(shared) {}
  Pipeline(const Pipeline &) = delete;
  ~Pipeline() {
    for (Piece &piece : pieces)
      consumeError(piece.results.get().takeError());
  }

  Error open(const LoadedEntry &whole);
  /// Starts on the window's first `count` bytes, unless a piece has failed.
  Error add(Window &window, size_t count, bool isLast);
  /// Passes on the pieces that are done, until there is input to read.
  Error retireFinished();
  bool hasFailed() const { return outcome.failure.has_value(); }
  uint64_t countDone() const { return base; }
  Expected<Outcome> finish();

private:
  struct Piece {
    const LoadedEntry &loaded;
    Launch launch;
    bool isLast;
    PieceStorage input;
    std::string spareOutput;
    std::future<Expected<std::vector<std::string>>> results = {};
  };

  Error retire();

  const Call &call;
  ArrayRef<Argument> shared;
  /// The op as it is compiled for the last piece, and for those before it.
  std::optional<LoadedEntry> last, earlier;
  /// The position of the state, for an op that resumes from one.
  std::optional<size_t> resume;
  std::deque<Piece> pieces;
  /// The memory of pieces that are done.
  SmallVector<PieceStorage, 2> spareInputs;
  SmallVector<std::string, 2> spareOutputs;
  std::shared_future<std::string> state;
  uint64_t base = 0, sumOfDetails = 0;
  Outcome outcome;
};
} // namespace

StringRef Window::takeFront(size_t count, PieceStorage &storage) {
  if (read) {
    storage.assign(stored.begin() + count, stored.end());
    stored.truncate(count);
    storage = std::exchange(stored, std::move(storage));
    return {storage.data(), count};
  }
  visible -= count;
  return std::exchange(rest, rest.drop_front(count)).take_front(count);
}

template <typename Memory>
static Memory takeSpare(SmallVectorImpl<Memory> &spares) {
  return spares.empty() ? Memory() : spares.pop_back_val();
}

Error Pipeline::open(const LoadedEntry &whole) {
  const LibraryOpInfo &op = *whole.op;
  OpConfiguration configuration = whole.configuration;
  if (const Port *port = op.findPort(Port::Role::Resume))
    configuration.given.insert(port->name);
  for (std::optional<LoadedEntry> *slot : {&last, &earlier}) {
    if (const Port *partial = op.findPort(Port::Role::Partial))
      configuration.flags[partial->name] = slot == &earlier;
    Expected<LoadedEntry> loaded = loadOpEntry(whole.state, op, configuration);
    if (!loaded)
      return loaded.takeError();
    slot->emplace(std::move(*loaded));
  }
  resume = last->findParameter(Port::Role::Resume);
  std::promise<std::string> none;
  none.set_value("");
  state = none.get_future();
  return Error::success();
}

Error Pipeline::add(Window &window, size_t count, bool isLast) {
  if (pieces.size() == 2)
    if (Error error = retire())
      return error;
  if (hasFailed())
    return Error::success();

  const LoadedEntry &loaded = isLast ? *last : *earlier;
  Piece &piece = pieces.emplace_back(Piece{loaded,
                                           {loaded.entry, shared.vec()},
                                           isLast,
                                           takeSpare(spareInputs),
                                           takeSpare(spareOutputs)});
  Launch &launch = piece.launch;
  launch.spareOutput = &piece.spareOutput;
  Argument &input = launch.arguments.front();
  input.contents =
      Argument::view(window.takeFront(count, piece.input)).contents;
  input.size = count;
  input.shape.clear();
  std::promise<std::string> next;
  if (resume) {
    launch.arguments.emplace(launch.arguments.begin() + *resume);
    launch.awaited = std::exchange(state, next.get_future());
    launch.awaitedPosition = *resume;
  }
  piece.results = std::async(
      std::launch::async, [&, next = std::move(next), this]() mutable {
        Expected<std::vector<std::string>> results = loaded.code->run(launch);
        next.set_value(results && resume ? results->front() : "");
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
  ArrayRef<Argument> arguments = piece.launch.arguments;
  Outcome before = std::exchange(
      outcome, makeOutcome(piece.loaded, arguments, std::move(*results), base));
  if (hasFailed())
    return Error::success();
  base += arguments.front().size;
  spareInputs.push_back(std::move(piece.input));
  // Until the last piece, an op that resumes gives only its state.
  if (resume && !piece.isLast)
    return Error::success();
  for (auto [index, output] : enumerate(outcome.outputs)) {
    if (output.isStatus()) {
      sumOfDetails += getDetail(output);
      setDetail(output, sumOfDetails);
    } else if (index == 0 && call.write) {
      std::string bytes = std::exchange(output.bytes, "");
      if (Error error = call.write(std::move(bytes), piece.isLast))
        return error;
      // NOLINTNEXTLINE(bugprone-use-after-move): any contents will do
      spareOutputs.push_back(std::move(bytes));
    } else if (!resume && !before.outputs.empty()) {
      std::string &joined = before.outputs[index].bytes += output.bytes;
      output.bytes.swap(joined);
      if (index == 0)
        spareOutputs.push_back(std::move(joined));
    }
  }
  return Error::success();
}

Error Pipeline::retireFinished() {
  while (!pieces.empty() && !hasFailed()) {
    if (pieces.front().results.wait_for(std::chrono::seconds(0)) ==
        std::future_status::ready) {
      if (Error error = retire())
        return error;
    } else if (!call.awaitInput || call.awaitInput()) {
      break;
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

Expected<std::optional<Outcome>> runInPieces(const LoadedEntry &loaded,
                                             const Call &call,
                                             std::vector<Argument> &arguments) {
  uint64_t most = loaded.state->getMaxPieceSize(),
           pieceSize = loaded.state->getPieceSize();
  Argument &input = arguments.front();
  Pipeline pipeline(call, arguments);
  ReadFunction read = [&](MutableArrayRef<char> bytes) -> Expected<size_t> {
    if (Error error = pipeline.retireFinished())
      return error;
    return pipeline.hasFailed() ? 0 : call.read(bytes);
  };
  Window window(call.read ? read : nullptr,
                input.contents ? input.contents->getBuffer() : "");
  if (Error error = window.fill(pieceSize + 1))
    return error;
  if (window.isAtEnd()) {
    if (call.read) {
      PieceStorage whole;
      input.size = window.takeFront(window.getBytes().size(), whole).size();
      input.contents = std::make_shared<SmallVectorMemoryBuffer>(
          std::move(whole), /*RequiresNullTerminator=*/false);
    }
    return std::nullopt;
  }

  if (Error error = pipeline.open(loaded))
    return error;
  for (bool isLast = false; !isLast && !pipeline.hasFailed();) {
    isLast = window.isAtEnd();
    StringRef bytes = window.getBytes();
    size_t cut = isLast ? bytes.size()
                        : loaded.op->findCut(arrayRefFromStringRef(bytes));
    if (cut == 0 && bytes.size() >= most)
      return makeError(formatv("the input has no place to cut it in {0} bytes",
                               bytes.size()));
    if (cut != 0 || isLast)
      if (Error error = pipeline.add(window, cut, isLast))
        return error;
    if (call.progress)
      call.progress(pipeline.countDone());
    if (Error error = window.fill(window.getBytes().size() + pieceSize))
      return error;
  }
  return pipeline.finish();
}

} // namespace vyre::engine
