//===- Pipe.cpp - A file through an op, a piece at a time -----------------===//

#include "Pipe.h"

#include "Input.h"
#include "Npy.h"
#include "support/Errors.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

bool tools::canPipe(const engine::Program &program, const Options &options) {
  if (!program.takesPieces())
    return false;
  auto input = options.inputs.find(program.getOp()->ports.front().name);
  auto isNpy = [](const auto &named) { return isNpyPath(named.second); };
  return input->second.starts_with('@') &&
         !asksForArray(options, input->first) &&
         none_of(options.outputs, isNpy);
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
} // namespace

Expected<engine::Outcome> tools::runPiped(const engine::Program &program,
                                          engine::Call call,
                                          const Options &options,
                                          std::shared_ptr<Writer> &writer) {
  const VyreEntry &entry = program.getEntry();
  std::unique_ptr<Reader> reader;
  if (Error error =
          Reader::open(options.inputs.at(entry.parameters[0]->name).substr(1))
              .moveInto(reader))
    return error;
  call.read = [&](MutableArrayRef<char> bytes) { return reader->read(bytes); };
  call.awaitInput = [&] { return reader->awaitInput(); };

  std::optional<Progress> progress;
  bool showsProgress = true;
  call.progress = [&](uint64_t done) {
    if (showsProgress)
      (progress ? *progress : progress.emplace(reader->getSize())).show(done);
  };

  auto output = options.outputs.find(entry.results[0]->name);
  auto openWriter = [&]() -> Error {
    if (Error error = Writer::open(output->second.substr(1)).moveInto(writer))
      return error;
    if (writer->feeds(*reader))
      return writer->blame(makeError("it is the input file"));
    // The bar would overwrite the output.
    if (writer->isTerminal()) {
      showsProgress = false;
      progress.reset();
    }
    return Error::success();
  };
  // The last piece is written with the other outputs, which may yet fail.
  std::optional<std::string> lastPiece;
  if (output != options.outputs.end())
    call.write = [&](std::string &&bytes, bool isLast) -> Error {
      if (isLast) {
        lastPiece = std::move(bytes);
        return Error::success();
      }
      if (!writer)
        if (Error error = openWriter())
          return error;
      return writer->write(bytes);
    };

  Expected<engine::Outcome> outcome = program.run(call);
  if (outcome && outcome->failure)
    writer.reset();
  else if (outcome && lastPiece)
    outcome->outputs.front().bytes = std::move(*lastPiece);
  return outcome;
}
