add_vyre_library(VyreToolSupport INTERNAL
  SOURCES Bytecode.cpp Deadline.cpp Errors.cpp Files.cpp Profile.cpp Tool.cpp
  LINK VyreEngine VyreRuntime)
target_include_directories(VyreToolSupport PUBLIC ..)
set_source_files_properties(Tool.cpp
  PROPERTIES COMPILE_DEFINITIONS "VYRE_VERSION=\"${PROJECT_VERSION}\"")
