//===- Handles.h - What is behind the C API's handles -----------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_HANDLES_H
#define VYRE_RUNTIME_LIB_HANDLES_H

#include "DeviceList.h"
#include "Recording.h"

struct VyreDeviceList {
  vyre::rt::DeviceList impl;
};
struct VyreDevice {
  std::shared_ptr<vyre::rt::Device> impl;
};
struct VyreBuffer {
  vyre::rt::Buffer impl;
};
struct VyreEvent {
  vyre::rt::Event impl;
};
struct VyreBundle {
  std::shared_ptr<const vyre::rt::Bundle> impl;
};
struct VyreCall {
  vyre::rt::Call impl;
};
struct VyreRecording {
  std::unique_ptr<vyre::rt::Recording> impl;
};

namespace vyre::rt {
/// Sets what vyreGetErrorMessage gives on this thread.
void setErrorMessage(std::string message);
} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_HANDLES_H
