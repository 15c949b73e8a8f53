//===- WriteBehind.cpp - Output, written while more is made ---------------===//

#include "WriteBehind.h"

#include "support/Errors.h"

using namespace llvm;
using namespace vyre::tools;

constexpr size_t writtenBlockSize = 512 << 10;

Error WriteBehind::append(std::initializer_list<StringRef> parts) {
  for (StringRef part : parts)
    while (!part.empty()) {
      SmallString<0> &block = getSlot(numStarted).block;
      StringRef next = part.take_front(writtenBlockSize - block.size());
      block += next;
      part = part.drop_front(next.size());
      if (block.size() == writtenBlockSize)
        if (Error error = submit())
          return error;
    }
  return Error::success();
}

Error WriteBehind::submit() {
  Slot &slot = getSlot(numStarted);
  auto write = [this, &slot] {
    Error error = writer.write(slot.block);
    slot.block.clear();
    return error;
  };
  // A short write takes less time than waking a thread.
  if (numWritten == numStarted && slot.block.size() < writtenBlockSize / 8)
    return write();
  slot.fault = thread.async([write] { return toString(write()); });
  ++numStarted;
  return numStarted - numWritten == slots.size() ? awaitOldest()
                                                 : Error::success();
}

Error WriteBehind::awaitOldest() {
  const std::string &fault = getSlot(numWritten++).fault.get();
  return fault.empty() ? Error::success() : makeError(fault);
}

Error WriteBehind::flush() {
  while (numWritten != numStarted)
    if (Error error = awaitOldest())
      return error;
  return Error::success();
}
