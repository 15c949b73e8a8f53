# The runtime needs Vulkan's and FlatBuffers' headers, and links to neither.

add_subdirectory(schema)

find_path(VYRE_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS "$ENV{VULKAN_SDK}/include" REQUIRED)
find_package(Threads REQUIRED)

add_library(VyreRuntime STATIC
  lib/Allocation.cpp
  lib/Buffer.cpp
  lib/Bundle.cpp
  lib/CAPI.cpp
  lib/Call.cpp
  lib/Compatibility.cpp
  lib/Context.cpp
  lib/DescriptorPools.cpp
  lib/Device.cpp
  lib/DeviceList.cpp
  lib/DiskCache.cpp
  lib/Executor.cpp
  lib/Expressions.cpp
  lib/Instance.cpp
  lib/PhysicalDevice.cpp
  lib/Pipeline.cpp
  lib/Queue.cpp
  lib/Recorder.cpp
  lib/ScratchLayout.cpp
  lib/ScratchPool.cpp
  lib/Staging.cpp
  lib/Timestamps.cpp
  lib/Verifier.cpp
  lib/Vulkan.cpp)
target_include_directories(VyreRuntime PUBLIC include)
target_include_directories(VyreRuntime SYSTEM PUBLIC "${VYRE_VULKAN_INCLUDE_DIR}")
target_link_libraries(VyreRuntime PRIVATE VyreSchema Threads::Threads ${CMAKE_DL_LIBS})
# These take most of each file's time to compile.
target_precompile_headers(VyreRuntime PRIVATE
  <algorithm> <chrono> <deque> <functional> <map> <memory> <mutex> <sstream>
  <flatbuffers/flatbuffers.h> <vulkan/vulkan_core.h>)

include(CPUDrivers)
