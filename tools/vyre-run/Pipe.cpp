//===- Pipe.cpp - A file through an op, a piece at a time -----------------===//

#include "Pipe.h"

#include "Input.h"
#include "Npy.h"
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
                                          std::shared_ptr<Spool> &spool) {
  const VyreEntry &entry = program.getEntry();
  std::unique_ptr<Reader> reader;
  if (Error error =
          Reader::open(options.inputs.at(entry.parameters[0]->name).substr(1))
              .moveInto(reader))
    return error;
  call.read = [&](MutableArrayRef<char> bytes) { return reader->read(bytes); };

  std::optional<Progress> progress;
  call.progress = [&](uint64_t done) {
    (progress ? *progress : progress.emplace(reader->getSize())).show(done);
  };

  std::optional<std::string> onlyPiece;
  if (options.outputs.contains(entry.results[0]->name))
    call.write = [&](std::string bytes, bool isLast) -> Error {
      if (isLast && !spool) {
        onlyPiece = std::move(bytes);
        return Error::success();
      }
      if (!spool)
        if (Error error = Spool::create().moveInto(spool))
          return error;
      return spool->append(std::move(bytes));
    };

  Expected<engine::Outcome> outcome = program.run(call);
  if (outcome && outcome->failure)
    spool.reset();
  else if (outcome && onlyPiece)
    outcome->outputs.front().bytes = std::move(*onlyPiece);
  return outcome;
}
