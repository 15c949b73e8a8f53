//===- FailIf.h - The message of a raised flag ------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_SCHEMA_FAILIF_H
#define VYRE_RUNTIME_SCHEMA_FAILIF_H

#include <cstdint>
#include <string>
#include <string_view>

namespace vyre::format {

/// A flag may hold the place of a fault, inverted so that no place is 0. That
/// then stands in for `{place}` in the message.
inline std::string describeRaisedFlag(std::string message, uint32_t flag) {
  constexpr std::string_view blank = "{place}";
  if (size_t at = message.find(blank); at != std::string::npos)
    message.replace(at, blank.size(), std::to_string(~flag));
  return message;
}

} // namespace vyre::format

#endif // VYRE_RUNTIME_SCHEMA_FAILIF_H
