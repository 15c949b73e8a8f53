//===- Outputs.cpp - From a finished call to files and text ---------------===//

#include "Outputs.h"

#include "Literals.h"
#include "Npy.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace vyre;
using namespace vyre::tools;

uint32_t Output::getWord(size_t index) const {
  size_t offset = index * sizeof(uint32_t);
  return offset + sizeof(uint32_t) <= bytes.size()
             ? support::endian::read32le(&bytes[offset])
             : 0;
}

void Output::setDetail(uint64_t detail) {
  support::endian::write32le(&bytes[sizeof(uint32_t)],
                             std::min<uint64_t>(detail, UINT32_MAX));
}

std::vector<Output> tools::nameOutputs(const VyreEntry &entry,
                                       std::vector<std::string> contents) {
  std::vector<Output> outputs;
  for (const VyreParameter *parameter : runtime::getParameters(entry))
    if (parameter->kind == VYRE_PARAMETER_STATE)
      outputs.push_back({parameter->name, parameter->type, nullptr, {}});
  for (const VyreResult *result : runtime::getResults(entry))
    outputs.push_back({result->name, result->type, result, {}});
  for (auto [output, bytes] : zip_equal(outputs, contents))
    output.bytes = std::move(bytes);
  return outputs;
}

/// Prints a line for each digest of a hash op, as sha256sum does for bytes and
/// xxhsum for a number.
static void printDigests(raw_ostream &os, const Output &digests,
                         const Options &options, uint64_t count) {
  bool isNumber = digests.type->size > 1;
  StringRef source = options.inputs.at("data");
  StringRef name = !source.consume_front("@")  ? "data"
                   : source == "-" && isNumber ? "stdin"
                                               : source;
  // A name that would break the line is escaped, and a leading backslash says
  // so.
  std::string escaped;
  for (char c : name) {
    size_t special = StringRef("\\\n\r").find(c);
    escaped += special == StringRef::npos ? std::string{c}
                                          : std::string{'\\', "\\nr"[special]};
  }
  for (uint64_t i = 0; i < count; ++i) {
    size_t size = digests.bytes.size() / count;
    std::string digest = digests.bytes.substr(i * size, size);
    if (isNumber)
      std::ranges::reverse(digest);
    os << (escaped == name ? "" : "\\") << toHex(digest, /*LowerCase=*/true)
       << "  " << escaped;
    if (options.inputs.contains("offsets"))
      os << '[' << i << ']';
    os << '\n';
  }
}

Error tools::writeOutputs(std::vector<Output> outputs, const Options &options,
                          uint64_t numMessages) {
  std::vector<OutputFile> files;
  std::vector<const Output *> unnamed;
  // A status shows as the exit status, and one message needs no bounds.
  auto isWorthShowing = [&](const Output &output) {
    return !output.isStatus() &&
           (output.name != "bounds" || options.inputs.contains("offsets"));
  };
  for (Output &output : outputs) {
    if (auto named = options.outputs.find(output.name);
        named != options.outputs.end()) {
      std::string path = named->second.substr(1);
      files.push_back({path,
                       isNpyPath(path) ? encodeNpy(output.bytes, *output.type)
                                       : std::move(output.bytes),
                       output.spool});
    } else if (options.op.empty() || isWorthShowing(output)) {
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
    if (!options.op.empty() && output->isDigest()) {
      printDigests(os, *output, options, numMessages);
      continue;
    }
    os << output->name << " = ";
    printElements(os, output->bytes, *output->type, /*elide=*/isTerminal);
    os << '\n';
  }
  if (isStdoutTaken)
    errs() << text;
  else
    files.push_back({"-", std::move(text)});
  return writeFiles(files);
}
