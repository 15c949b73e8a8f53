//===- Deadline.h - A limit on the whole of a run ---------------*- C++ -*-===//

#ifndef VYRE_TOOLS_SUPPORT_DEADLINE_H
#define VYRE_TOOLS_SUPPORT_DEADLINE_H

namespace vyre::tools {

/// Ends the process with an error and `errorStatus` after `seconds` and `grace`
/// more, whatever it is waiting for. Files that are not yet committed are
/// removed.
void setDeadline(double seconds, double grace = 0);

/// Before an `exec`: keeps the clock running, and leaves it to the next
/// program's `setDeadline` to act on it.
void handOverDeadline();

/// Lifts the limit, before a step that must not be cut short.
void cancelDeadline();

} // namespace vyre::tools

#endif // VYRE_TOOLS_SUPPORT_DEADLINE_H
