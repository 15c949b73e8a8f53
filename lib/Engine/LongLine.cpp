//===- LongLine.cpp - A line that is longer than a piece ------------------===//

#include "LongLine.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <unistd.h>

using namespace llvm;

namespace vyre::engine {

static std::string describeTemporaryFault(uint64_t number,
                                          std::error_code code) {
  return formatv("line {0} is too long for memory, and cannot be kept in a "
                 "temporary file: {1}; TMPDIR chooses the folder",
                 number, code.message());
}

const LongLine::Programs *LongLine::getPrograms() {
  auto load = [&](bool isPartial) -> std::optional<Program> {
    const LibraryOpInfo &op = *search.op;
    OpConfiguration configuration = search.configuration;
    configuration.given.insert(op.findPort(Port::Role::Resume)->name);
    configuration.flags[op.findPort(Port::Role::Partial)->name] = isPartial;
    // The patterns have compiled, so a refusal is only of taking a line in
    // pieces.
    std::optional<LoadedEntry> loaded = expectedToOptional(
        loadOpEntry(search.state, op, std::move(configuration)));
    if (!loaded)
      return std::nullopt;
    return Program(std::make_shared<LoadedEntry>(std::move(*loaded)));
  };
  if (!std::exchange(hasCompiled, true))
    if (std::optional<Program> partial = load(/*isPartial=*/true))
      if (std::optional<Program> last = load(/*isPartial=*/false))
        programs = {std::move(*partial), std::move(*last)};
  return programs ? &*programs : nullptr;
}

Expected<std::string> LongLine::run(const Program &program, bool resumes) {
  // Each automaton may give the line, and there are fewer of them than this.
  constexpr uint32_t capacity = 1 << 10;
  Call call = makeSearchCall(*search.op, Argument::view(piece), capacity);
  if (resumes)
    call.arguments[search.op->findPort(Port::Role::Resume)->name] =
        Argument::scalar(state);
  Expected<Outcome> outcome = program.run(call);
  if (!outcome)
    return outcome.takeError();
  if (outcome->failure)
    return makeError(outcome->failure->message);
  return std::move(outcome->outputs.front().bytes);
}

std::error_code LongLine::setPieceAside() {
  if (!earlierPieces) {
    int file = -1;
    SmallString<128> path;
    if (std::error_code code =
            sys::fs::createTemporaryFile("vyre-line", "", file, path))
      return code;
    // With no name, it vanishes however the process ends.
    unlink(path.c_str());
    earlierPieces.reset(fdopen(file, "w+b"));
    if (!earlierPieces) {
      close(file);
      return std::make_error_code(std::errc::not_enough_memory);
    }
  }
  if (std::fwrite(piece.data(), piece.size(), 1, earlierPieces.get()) != 1 ||
      std::fflush(earlierPieces.get()) != 0)
    return errnoAsErrorCode();
  return {};
}

Error LongLine::searchPiece(SearchedText &text, const Program &partial) {
  Expected<std::string> next = run(partial, /*resumes=*/true);
  if (!next)
    return next.takeError();
  state = support::endian::read32le(next->data());
  if (text.receiver.takeLines && !text.isBinary)
    if (std::error_code code = setPieceAside())
      text.fault = describeTemporaryFault(text.numLinesSearched + 1, code);
  piece.clear();
  return Error::success();
}

Error LongLine::giveOut(SearchedText &text) {
  constexpr size_t partSize = 1 << 20;
  LineSearcher::Line line{text.numLinesSearched, {}};
  auto give = [&](StringRef bytes) {
    line.bytes = bytes;
    Error error = text.receiver.takeLines(line);
    line.isFirstPart = false;
    return error;
  };
  std::string part;
  uint64_t sizeAside = size - piece.size();
  if (sizeAside != 0 && std::fseek(earlierPieces.get(), 0, SEEK_SET) != 0)
    return makeError(describeTemporaryFault(line.number, errnoAsErrorCode()));
  for (; sizeAside != 0; sizeAside -= part.size()) {
    part.resize(std::min<uint64_t>(sizeAside, partSize));
    if (std::fread(part.data(), part.size(), 1, earlierPieces.get()) != 1)
      return makeError(describeTemporaryFault(line.number, errnoAsErrorCode()));
    if (Error error = give(part))
      return error;
  }
  return give(piece);
}

Error LongLine::searchLastPiece(SearchedText &text) {
  Expected<std::string> ends =
      programs ? run(programs->last, /*resumes=*/true)
               : run(Program(std::make_shared<LoadedEntry>(search)),
                     /*resumes=*/false);
  if (!ends)
    return ends.takeError();
  ++text.numLinesSearched;
  if (!ends->empty() && text.countMatch(text.isBinary))
    if (Error error = giveOut(text))
      return error;
  discard();
  return Error::success();
}

Error LongLine::append(SearchedText &text, StringRef bytes) {
  const Programs *inPieces = getPrograms();
  BufferLimit limit = search.state->backend->info.limit;
  limit.bytes = std::min<uint64_t>(limit.bytes, 1 << 30);
  if (!inPieces && size + bytes.size() > limit.bytes) {
    text.fault =
        formatv("line {0} has more than {1} bytes, the limit on {2} for "
                "patterns that need several automata, stages or branches; use "
                "fewer, or shorter gaps",
                text.numLinesSearched + 1, limit.bytes, limit.device);
    return Error::success();
  }
  piece += bytes;
  size += bytes.size();
  if (bytes.ends_with('\n'))
    return searchLastPiece(text);
  if (inPieces && piece.size() >= search.state->getPieceSize())
    return searchPiece(text, inPieces->partial);
  return Error::success();
}

void LongLine::discard() {
  size = 0;
  state = 0;
  piece.clear();
  earlierPieces.reset();
}

} // namespace vyre::engine
