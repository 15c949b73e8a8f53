//===- HostCode.cpp - Handing a file over to vyre-jit ---------------------===//

#include "HostCode.h"

#include "support/Deadline.h"
#include "support/Errors.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

/// A file that the next program can open. The source may have been a pipe.
static Expected<std::string> keepInMemory(StringRef contents) {
  int file = memfd_create("source", 0);
  if (file < 0)
    return errorCodeToError(errnoAsErrorCode());
  raw_fd_ostream stream(file, /*shouldClose=*/false, /*unbuffered=*/true);
  stream << contents;
  std::error_code problem = stream.error();
  stream.clear_error();
  if (problem)
    return errorCodeToError(problem);
  return "/proc/self/fd/" + std::to_string(file);
}

static Error checkOptions(const Options &options) {
  if (options.grid || !options.inputs.empty() || !options.outputs.empty() ||
      !options.params.empty() || !options.sizes.empty() ||
      !options.formats.empty())
    return makeError("a host function takes no --grid, --input, --output, "
                     "--param, --size or --format");
  return Error::success();
}

Error tools::handOverHostCode(MemoryBufferRef source, const Options &options,
                              Compiler &compiler) {
  std::string entry = options.entry.empty() ? "main" : options.entry;
  Compiler::HostCode found = compiler.findHostFunction(source, entry);
  if (found == Compiler::HostCode::Absent)
    return options.libraries.empty()
               ? Error::success()
               : makeError("--shared-libs is for host code, and there is no "
                           "function @" +
                           entry);
  SmallString<128> program(sys::fs::getMainExecutable(nullptr, nullptr));
  sys::path::remove_filename(program);
  sys::path::append(program, "vyre-jit");
  // Without it, or with options that it lacks, the parser's error is the news.
  if (found == Compiler::HostCode::Unknown &&
      (!sys::fs::can_execute(program) || errorToBool(checkOptions(options))))
    return Error::success();
  if (Error error = checkOptions(options))
    return error;

  Expected<std::string> copy = keepInMemory(source.getBuffer());
  if (!copy)
    return addContext("cannot pass the file to vyre-jit", copy.takeError());
  std::vector<std::string> arguments = {
      std::string(program),
      "--source=" + *copy,
      "--entry=" + entry,
      "--device=" +
          (options.engine.interprets ? "interpreter" : options.engine.device),
      "--target=" + options.engine.target,
      formatv("--timeout={0:e}", options.engine.timeoutSeconds),
      formatv("--O0={0}", !options.engine.pipeline.optimize),
      formatv("--profile={0}", options.profile)};
  if (const engine::EngineOptions &engine = options.engine; engine.interprets) {
    arguments.insert(arguments.end(),
                     {formatv("--seed={0}", engine.interpreter.seed),
                      formatv("--max-steps={0}", engine.interpreter.maxSteps),
                      formatv("--report-out-of-bounds={0}",
                              engine.interpreter.reportOutOfBounds)});
    if (engine.subgroupSize)
      arguments.push_back(formatv("--subgroup-size={0}", *engine.subgroupSize));
  }
  for (const std::string &library : options.libraries)
    arguments.push_back("--shared-libs=" + library);
  arguments.insert(arguments.end(), {"--", source.getBufferIdentifier().str()});
  std::vector<char *> pointers;
  for (std::string &argument : arguments)
    pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  handOverDeadline();
  execv(program.c_str(), pointers.data());
  return addContext("host code needs " + program,
                    errorCodeToError(errnoAsErrorCode()));
}
