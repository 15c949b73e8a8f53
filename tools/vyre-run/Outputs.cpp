//===- Outputs.cpp - From a finished call to files and text ---------------===//

#include "Outputs.h"

#include "DigestLines.h"
#include "Literals.h"
#include "Npy.h"
#include "support/Errors.h"
#include "support/Files.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;
using engine::Output;

static void printDigests(raw_ostream &os, const Output &digests,
                         const LibraryOpInfo &op, const Options &options,
                         std::optional<uint64_t> batchSize) {
  StringRef port = op.ports.front().name;
  StringRef source = options.inputs.find(port)->second;
  StringRef name = source.consume_front("@") ? source : port;
  DigestLines lines(op);
  for (uint64_t i = 0, count = batchSize.value_or(1); i < count; ++i) {
    size_t size = digests.bytes.size() / count;
    os << lines.print(StringRef(digests.bytes).substr(i * size, size), name);
    if (batchSize)
      os << '[' << i << ']';
    os << '\n';
  }
}

Error tools::writeOutputs(engine::Outcome outcome, const LibraryOpInfo *op,
                          const Options &options,
                          std::shared_ptr<Writer> writer) {
  std::vector<OutputFile> files;
  std::vector<const Output *> unnamed;
  // A status shows as the exit status, and one message needs no bounds.
  auto isWorthShowing = [&](const Output &output) {
    return !output.isStatus() &&
           (output.role != Port::Role::Bounds || outcome.batchSize);
  };
  for (Output &output : outcome.outputs) {
    if (auto named = options.outputs.find(output.name);
        named != options.outputs.end()) {
      std::string path = named->second.substr(1);
      files.push_back({path,
                       isNpyPath(path)
                           ? encodeNpy(output.bytes, output.type, output.shape,
                                       output.hasNoAxes)
                           : std::move(output.bytes),
                       std::exchange(writer, nullptr)});
    } else if (!op || isWorthShowing(output)) {
      unnamed.push_back(&output);
    }
  }

  // Text must not be mixed into raw bytes.
  bool isStdoutTaken = any_of(files, [](const OutputFile &file) {
    return isStandardOutput(file.path);
  });
  bool isTerminal = (isStdoutTaken ? errs() : outs()).is_displayed();
  std::string text;
  raw_string_ostream os(text);
  for (const Output *output : unnamed) {
    if (output->role == Port::Role::Digest) {
      printDigests(os, *output, *op, options, outcome.batchSize);
      continue;
    }
    os << output->name << " = ";
    printElements(os, output->bytes, output->type, output->shape,
                  /*elide=*/isTerminal);
    os << '\n';
  }
  if (isStdoutTaken)
    errs() << text;
  else
    files.push_back({"-", std::move(text)});
  return writeFiles(files);
}
