//===- Errors.cpp - Making and wording errors -----------------------------===//

#include "vyre/Engine/Errors.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace vyre;

char engine::RuntimeError::ID;

Error engine::addContext(const Twine &context, Error error) {
  if (!error)
    return error;
  return makeError(context + ": " + toString(std::move(error)));
}

Error engine::makeUnknownNameError(const Twine &kind, StringRef name,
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
