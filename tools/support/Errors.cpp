//===- Errors.cpp - Errors in the tools that use a device -----------------===//

#include "support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

#include <cstdio>

using namespace llvm;
using namespace vyre;

Error tools::addContext(const Twine &context, Error error) {
  if (!error)
    return error;
  return makeError(context + ": " + toString(std::move(error)));
}

Error tools::makeUnknownNameError(const Twine &kind, StringRef name,
                                  ArrayRef<StringRef> known) {
  constexpr size_t maxListed = 12;
  std::string message = ("unknown " + kind + " '" + name + "'").str();
  if (known.empty())
    return makeError(message + "; there are none");

  // A name that only lacks its domain is as near as a slip of one letter.
  auto getDistance = [&](StringRef candidate) {
    return candidate.ends_with(("." + name).str())
               ? 1
               : name.edit_distance_insensitive(candidate);
  };
  StringRef nearest = *std::ranges::min_element(known, {}, getDistance);
  if (known.size() > maxListed || getDistance(nearest) <= (name.size() + 1) / 3)
    return makeError(message + "; did you mean '" + nearest + "'?");
  return makeError(message + "; the choices are " + join(known, ", "));
}

void tools::exitWithError(StringRef tool, Error error) {
  std::string message = toString(std::move(error));
  // The compiler's diagnostics come with a location and a severity.
  StringRef first = StringRef(message).split('\n').first;
  if (!first.contains("error: ") && !first.contains(": warning: "))
    WithColor::error(errs(), tool);
  errs() << StringRef(message).rtrim('\n') << '\n';
  // A kernel that timed out still runs on a CPU driver's threads, and the
  // driver's exit handlers would wait for it.
  std::fflush(stdout);
  std::_Exit(1);
}
