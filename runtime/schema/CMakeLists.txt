# The bundle format, as headers that the compiler and the runtime share.

find_program(VYRE_FLATC flatc REQUIRED)
find_path(VYRE_FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)

set(header "${CMAKE_CURRENT_BINARY_DIR}/Bundle_generated.h")
add_custom_command(OUTPUT "${header}"
  COMMAND "${VYRE_FLATC}" --cpp --cpp-std c++17 --scoped-enums --gen-object-api
          -o "${CMAKE_CURRENT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/Bundle.fbs"
  DEPENDS Bundle.fbs
  VERBATIM)

add_library(VyreSchema INTERFACE "${header}")
target_include_directories(VyreSchema INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(VyreSchema SYSTEM INTERFACE
  "${CMAKE_CURRENT_BINARY_DIR}" "${VYRE_FLATBUFFERS_INCLUDE_DIR}")
