add_vyre_library(VyreToolSupport
  SOURCES DeviceTarget.cpp Errors.cpp Profile.cpp
  LINK VyrePipelines VyreRuntime)
target_include_directories(VyreToolSupport PUBLIC ..)
