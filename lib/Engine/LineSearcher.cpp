//===- LineSearcher.cpp - From the bytes of files to texts ----------------===//

#include "vyre/Engine/LineSearcher.h"

#include "CompressedBatch.h"
#include "Decompression.h"
#include "InflatedPiece.h"
#include "LineBatcher.h"
#include "TextFormats.h"

#include <chrono>

using namespace llvm;

namespace vyre::engine {

/// Reads a text in blocks, finds out what it is, and gives it to a batcher.
class LineSearcher::Feeder {
public:
  Feeder(Engine engine, const LoadedEntry &search)
      : engine(std::move(engine)), search(search), batcher(search),
        compressed(this->engine, search.state),
        ops(search.state->compiler.getLibraryOps()) {}

  struct Source {
    StringRef getBlock() const { return {block.data(), block.size()}; }

    const ReadFunction &read;
    const std::function<bool()> &awaitInput;
    std::shared_ptr<SearchedText> text;
    bool isInflated = false, hasEnded = false;
    /// What has been read and not yet searched.
    SmallVector<char, 0> block = {};
    /// The most that `block` holds: a multiple of `textBlockSize`.
    size_t blockLimit = textBlockSize;
  };

  /// A fault in the source is noted in its text, and is no error.
  Error add(Source source);
  Error finish();

private:
  using Clock = std::chrono::steady_clock;

  /// Keeps the lines that have been read from waiting long for a slow source.
  Error keepUp(const Source &source);
  /// Appends to the source's block what one read gives.
  Error readMore(Source &source);
  /// Reads enough to tell the source's format.
  Error readHead(Source &source);
  /// If the source can join a `CompressedBatch`, reads it whole and gives its
  /// decompressor.
  Expected<const LibraryOpInfo *> readIfSmallAndCompressed(Source &source);
  Error feedInflated(const LibraryOpInfo &decompressor, const Source &source);
  Error append(const std::shared_ptr<SearchedText> &text,
               MutableArrayRef<char> textBlock);
  Error feed(Source source);
  Error feedAndClose(Source source);
  Error feedCompressedBatch();

  Engine engine;
  LoadedEntry search;
  LineBatcher batcher;
  /// Its texts come after the batcher's.
  CompressedBatch compressed;
  std::vector<const LibraryOpInfo *> ops;
  Clock::time_point lastSubmitted = Clock::now();
};

Error LineSearcher::Feeder::keepUp(const Source &source) {
  constexpr std::chrono::milliseconds longestWait(100);
  bool isStalled = !source.awaitInput();
  if (!isStalled && Clock::now() - lastSubmitted < longestWait)
    return Error::success();
  Error error = isStalled ? batcher.flush() : batcher.submit();
  lastSubmitted = Clock::now();
  return error;
}

Error LineSearcher::Feeder::readMore(Source &source) {
  if (source.awaitInput)
    if (Error error = keepUp(source))
      return error;
  SmallVectorImpl<char> &block = source.block;
  size_t before = block.size(), count = 0;
  block.resize_for_overwrite(source.blockLimit);
  if (Error error = source.read(MutableArrayRef<char>(block).drop_front(before))
                        .moveInto(count))
    source.text->fault = toString(std::move(error));
  if (count > source.blockLimit - before)
    return makeError("the reader gave more bytes than it was asked for");
  block.truncate(before + count);
  source.hasEnded = count == 0;
  return Error::success();
}

Error LineSearcher::Feeder::readHead(Source &source) {
  while (!source.hasEnded && source.block.size() < formatHeadSize &&
         !source.getBlock().contains('\n'))
    if (Error error = readMore(source))
      return error;
  return Error::success();
}

static Expected<Output> inflateMore(Decompression &stream) {
  if (Error error = stream.read())
    return error;
  Expected<std::vector<Output>> results = stream.run();
  if (!results)
    return results.takeError();
  Expected<Output> bytes = stream.retire(std::move(*results));
  if (bytes && stream.outcome && stream.outcome->failure)
    return makeError(stream.outcome->failure->message);
  return bytes;
}

Error LineSearcher::Feeder::feedInflated(const LibraryOpInfo &decompressor,
                                         const Source &source) {
  if (source.isInflated) {
    source.text->fault = "it is compressed twice; decompress it into a pipe";
    return Error::success();
  }
  // The batcher's run must end before the device is used for another.
  if (Error error = batcher.flush())
    return error;
  Expected<LoadedEntry> loaded =
      loadOpEntry(search.state, decompressor, configureOp(decompressor, {}));
  if (!loaded)
    return loaded.takeError();
  ReadFunction readBlock = readFrom(source.getBlock());
  Decompression stream(
      *loaded, std::vector<Argument>(loaded->entry.parameterCount),
      [&](MutableArrayRef<char> room) -> Expected<size_t> {
        Expected<size_t> count = readBlock(room);
        if (!count || *count != 0 || source.hasEnded)
          return count;
        return source.read(room);
      },
      /*keepsOutputs=*/!search.state->options.interprets);

  // Damage is a fault of this text, and any other error ends the whole search.
  SearchedText &text = *source.text;
  std::optional<InflatedPiece> piece;
  uint64_t numInflated = 0;
  auto advance = [&]() -> Error {
    if (Error error = batcher.flush())
      return error;
    if (text.isSettled())
      return Error::success();
    if (piece && piece->isAtMiddle())
      return piece->searchMiddle(search);
    piece.reset();
    Expected<Output> bytes = inflateMore(stream);
    if (!bytes) {
      text.fault = toString(bytes.takeError());
      return Error::success();
    }
    uint64_t base = std::exchange(numInflated, numInflated + bytes->getSize());
    return InflatedPiece::survey(engine, text, std::move(*bytes), base,
                                 search.state->getPieceSize())
        .moveInto(piece);
  };
  // This gives only the bytes that are not searched on the device.
  Error searchError = Error::success();
  auto read = [&](MutableArrayRef<char> room) -> Expected<size_t> {
    while (!piece || piece->isAtMiddle() || piece->isDone()) {
      if (text.isSettled() || (piece && piece->isDone() && stream.outcome))
        return 0;
      searchError = joinErrors(std::move(searchError), advance());
      if (searchError)
        return makeError("the search has failed");
    }
    return piece->read(room);
  };
  Error error = feed({read, nullptr, source.text, /*isInflated=*/true});
  return joinErrors(std::move(searchError), std::move(error));
}

Error LineSearcher::Feeder::append(const std::shared_ptr<SearchedText> &text,
                                   MutableArrayRef<char> textBlock) {
  StringRef bytes(textBlock.data(), textBlock.size());
  // As in GNU grep, a NUL ends a line, which keeps a binary file's lines short.
  if (bytes.contains('\0')) {
    text->isBinary = true;
    for (char &byte : textBlock)
      byte = byte ? byte : '\n';
  }
  return batcher.append(text, bytes);
}

Error LineSearcher::Feeder::feed(Source source) {
  SearchedText &text = *source.text;
  SmallVectorImpl<char> &block = source.block;
  if (Error error = readHead(source))
    return error;
  if (text.fault)
    return Error::success();
  if (const LibraryOpInfo *decompressor =
          findDecompressor(ops, source.getBlock()))
    return feedInflated(*decompressor, source);
  text.fault = explainHiddenText(source.getBlock());
  if (StringRef mark = "\xef\xbb\xbf"; source.getBlock().starts_with(mark)) {
    block.erase(block.begin(), block.begin() + mark.size());
    text.keptOffset += mark.size();
  }

  // A long text comes in long reads, which a reader can share among threads.
  uint64_t longestRead = search.state->getPieceSize() / 2;
  while (true) {
    for (size_t start = 0; start < block.size(); start += textBlockSize)
      if (Error error =
              append(source.text,
                     MutableArrayRef<char>(block).drop_front(start).take_front(
                         textBlockSize)))
        return error;
    if (source.hasEnded || text.isSettled())
      return Error::success();
    if (block.size() == source.blockLimit &&
        2 * source.blockLimit <= longestRead)
      source.blockLimit *= 2;
    block.clear();
    if (Error error = readMore(source))
      return error;
  }
}

Error LineSearcher::Feeder::feedAndClose(Source source) {
  std::shared_ptr<SearchedText> text = source.text;
  if (Error error = feed(std::move(source)))
    return error;
  return batcher.close(text);
}

Error LineSearcher::Feeder::feedCompressedBatch() {
  if (compressed.isEmpty())
    return Error::success();
  if (Error error = batcher.flush())
    return error;
  Expected<std::vector<CompressedBatch::File>> files = compressed.take();
  if (!files)
    return files.takeError();
  for (const CompressedBatch::File &file : *files)
    if (Error error = feedAndClose(
            {readFrom(file.bytes), nullptr, file.text, file.isInflated}))
      return error;
  return Error::success();
}

Expected<const LibraryOpInfo *>
LineSearcher::Feeder::readIfSmallAndCompressed(Source &source) {
  // Earlier texts must not wait while a source that may stall is read.
  if (source.awaitInput)
    return nullptr;
  if (Error error = readHead(source))
    return error;
  const LibraryOpInfo *decompressor = findDecompressor(ops, source.getBlock());
  while (decompressor && !source.hasEnded &&
         source.block.size() < compressed.getSizeLimit())
    if (Error error = readMore(source))
      return error;
  return source.hasEnded && !source.text->fault ? decompressor : nullptr;
}

Error LineSearcher::Feeder::add(Source source) {
  const LibraryOpInfo *decompressor = nullptr;
  if (Error error = readIfSmallAndCompressed(source).moveInto(decompressor))
    return error;
  if (!decompressor ||
      !compressed.hasRoomFor(*decompressor, source.block.size()))
    if (Error error = feedCompressedBatch())
      return error;
  if (!decompressor)
    return feedAndClose(std::move(source));
  compressed.add(*decompressor, {source.text, source.getBlock().str()});
  return Error::success();
}

Error LineSearcher::Feeder::finish() {
  if (Error error = feedCompressedBatch())
    return error;
  return batcher.flush();
}

bool LineSearcher::supports(const LibraryOpInfo &op) {
  return op.findPort(Port::Role::ByLine);
}

Expected<LineSearcher> LineSearcher::create(Engine &engine,
                                            const LibraryOpInfo &op,
                                            OpConfiguration configuration) {
  if (!supports(op))
    return makeError(Twine(op.name) + " cannot select lines");
  for (const Port &port : op.ports)
    if (is_contained(
            {Port::Role::Capacity, Port::Role::Resume, Port::Role::Partial},
            port.role) &&
        (configuration.given.contains(port.name) ||
         configuration.flags.lookup(port.name)))
      return makeError(
          Twine("'") + port.name +
          "' cannot be given when whole texts are searched by line");
  configuration.flags[op.findPort(Port::Role::ByLine)->name] = true;
  Expected<Program> search = engine.loadOp(op, {std::move(configuration)});
  if (!search)
    return search.takeError();
  return LineSearcher(std::make_unique<Feeder>(engine, *search->loaded));
}

LineSearcher::LineSearcher(std::unique_ptr<Feeder> feeder)
    : feeder(std::move(feeder)) {}
LineSearcher::LineSearcher(LineSearcher &&) noexcept = default;
LineSearcher &LineSearcher::operator=(LineSearcher &&) noexcept = default;
LineSearcher::~LineSearcher() = default;

Error LineSearcher::add(const ReadFunction &read, Receiver receiver,
                        const std::function<bool()> &awaitInput) {
  auto text = std::make_shared<SearchedText>(SearchedText{std::move(receiver)});
  return feeder->add({read, awaitInput, std::move(text)});
}

Error LineSearcher::finish() { return feeder->finish(); }

} // namespace vyre::engine
