# The runtime needs Vulkan's and FlatBuffers' headers, and links to neither.

add_subdirectory(schema)

find_path(VYRE_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS "$ENV{VULKAN_SDK}/include" REQUIRED)
find_package(Threads REQUIRED)

add_library(VyreRuntime STATIC
  lib/Access.cpp
  lib/Buffer.cpp
  lib/Bundle.cpp
  lib/CAPI.cpp
  lib/Call.cpp
  lib/Commands.cpp
  lib/Compatibility.cpp
  lib/Context.cpp
  lib/DescriptorPools.cpp
  lib/Device.cpp
  lib/DeviceList.cpp
  lib/DiskCache.cpp
  lib/Executor.cpp
  lib/Expressions.cpp
  lib/Instance.cpp
  lib/Log.cpp
  lib/MemoryPool.cpp
  lib/Packer.cpp
  lib/PhysicalDevice.cpp
  lib/Pipeline.cpp
  lib/Plan.cpp
  lib/Queue.cpp
  lib/Recorder.cpp
  lib/Recording.cpp
  lib/Region.cpp
  lib/ScratchLayout.cpp
  lib/Spirv.cpp
  lib/Timestamps.cpp
  lib/Transfers.cpp
  lib/Verifier.cpp
  lib/Vulkan.cpp
  lib/host/Callee.cpp
  lib/host/Heap.cpp
  lib/host/HostAPI.cpp
  lib/host/Invocation.cpp
  lib/host/MemRef.cpp)
target_include_directories(VyreRuntime PRIVATE lib)
target_compile_definitions(VyreRuntime PRIVATE "VYRE_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(VyreRuntime PRIVATE
  $<BUILD_INTERFACE:VyreSchema> Threads::Threads ${CMAKE_DL_LIBS})
# These take most of each file's time to compile.
target_precompile_headers(VyreRuntime PRIVATE
  <algorithm> <chrono> <deque> <functional> <map> <memory> <mutex> <sstream>
  <flatbuffers/flatbuffers.h> <vulkan/vulkan_core.h>)
set_target_properties(VyreRuntime PROPERTIES UNITY_BUILD ${VYRE_UNITY_BUILD})

# The same code, with only the C API exported.
file(CONFIGURE OUTPUT Shared.cpp CONTENT "")
add_library(VyreRuntimeShared SHARED "${CMAKE_CURRENT_BINARY_DIR}/Shared.cpp")
target_link_libraries(VyreRuntimeShared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,VyreRuntime>)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
# A driver's threads outlive a dlclose.
target_link_options(VyreRuntimeShared PRIVATE "LINKER:--version-script=${exports},-z,nodelete")
set_target_properties(VyreRuntimeShared PROPERTIES
  LINK_DEPENDS "${exports}"
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

foreach(library VyreRuntime VyreRuntimeShared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME vyre-runtime)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_include_directories(${library} SYSTEM PUBLIC $<BUILD_INTERFACE:${VYRE_VULKAN_INCLUDE_DIR}>)
endforeach()

set_target_properties(VyreRuntime PROPERTIES EXPORT_NAME RuntimeStatic)
set_target_properties(VyreRuntimeShared PROPERTIES EXPORT_NAME Runtime)
add_library(Vyre::RuntimeStatic ALIAS VyreRuntime)
add_library(Vyre::Runtime ALIAS VyreRuntimeShared)

include(CPUDrivers)
