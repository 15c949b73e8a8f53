//===- Diagnostics.cpp - What is wrong with a shader ----------------------===//

#include "Diagnostics.h"

namespace vyre::wgsl {

Failure Diagnostics::error(Position at, const Twine &text) {
  takesNotes = !fault;
  if (!fault)
    fault = Fault{{at, text.str()}};
  return {};
}

Failure Diagnostics::refuse(Position at, const Twine &text) {
  error(at, text);
  fault->isRefusal |= takesNotes;
  return {};
}

Failure Diagnostics::note(Position at, const Twine &text) {
  if (takesNotes)
    fault->notes.push_back({at, text.str()});
  return {};
}

std::string suggest(StringRef name, ArrayRef<StringRef> known) {
  // The distance takes quadratic time.
  constexpr size_t longest = 64;
  if (name.size() > longest)
    return "";
  std::pair<unsigned, StringRef> best((name.size() + 1) / 3 + 1, "");
  for (StringRef candidate : known)
    if (candidate.size() <= longest)
      best = std::min(best,
                      {name.edit_distance_insensitive(candidate), candidate});
  return best.second.empty() ? ""
                             : "; did you mean '" + best.second.str() + "'?";
}

} // namespace vyre::wgsl
