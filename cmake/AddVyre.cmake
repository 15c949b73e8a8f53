# Finds MLIR, and defines the functions that declare vyre's compiler targets.

find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")

# vyre's libraries see MLIR's headers only. Each program chooses between MLIR's
# archives and its shared library by linking VyreMLIR, so a plugin can use the
# same objects.
add_library(VyreHeaders INTERFACE)
target_include_directories(VyreHeaders INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_include_directories(VyreHeaders SYSTEM INTERFACE
  "${PROJECT_BINARY_DIR}/include" ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_compile_options(VyreHeaders INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)

add_library(VyreMLIR INTERFACE)
if(VYRE_LINK_MLIR_STATICALLY)
  # The imported targets would bring in the shared LLVM, and omit some of their
  # dependencies. The linker takes only what it needs from these.
  file(GLOB archives "${LLVM_LIBRARY_DIR}/libMLIR*.a")
  foreach(component BinaryFormat BitstreamReader Core Demangle Remarks Support TargetParser)
    list(APPEND archives "${LLVM_LIBRARY_DIR}/libLLVM${component}.a")
  endforeach()
  find_package(Threads REQUIRED)
  target_link_libraries(VyreMLIR INTERFACE
    "$<LINK_GROUP:RESCAN,${archives}>" Threads::Threads ${CMAKE_DL_LIBS}
    -Wl,--as-needed z zstd)
else()
  target_link_libraries(VyreMLIR INTERFACE MLIR LLVM)
endif()

# Every generated header. Libraries wait for it.
add_custom_target(vyre-headers)
# The reference pages, and a target that copies them into the docs.
add_custom_target(vyre-reference)
add_custom_target(vyre-update-reference
  COMMAND "${CMAKE_COMMAND}" -E copy_directory
          "${PROJECT_BINARY_DIR}/reference" "${PROJECT_SOURCE_DIR}/docs/reference"
  DEPENDS vyre-reference)

# vyre_tablegen(<target> <input.td> <output> <mlir-tblgen flags>...)
function(vyre_tablegen target input output)
  cmake_path(ABSOLUTE_PATH input)
  cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_path(GET output PARENT_PATH folder)
  file(RELATIVE_PATH name "${PROJECT_BINARY_DIR}" "${output}")
  string(MAKE_C_IDENTIFIER "${name}" name)
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.d")
  file(MAKE_DIRECTORY "${folder}")
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen" ${ARGN} ${includes}
            "-I${PROJECT_SOURCE_DIR}/include" "-I${CMAKE_CURRENT_SOURCE_DIR}" "${input}" -o "${output}"
            -d "${depfile}" --write-if-changed
    DEPENDS "${input}"
    DEPFILE "${depfile}"
    VERBATIM)
  add_custom_target(vyre-generate-${name} DEPENDS "${output}")
  add_dependencies(${target} vyre-generate-${name})
endfunction()

# add_vyre_library(<name> SOURCES <file>... [LINK <library>...] [PCH | KERNELS])
#
# PCH is for libraries whose every file includes MLIR's headers. KERNELS is for
# those that only use the builder: their code runs once, to emit ops, so it is
# not worth optimising.
function(add_vyre_library name)
  cmake_parse_arguments(ARG "PCH;KERNELS" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC VyreHeaders ${ARG_LINK})
  add_dependencies(${name} vyre-headers)
  if(ARG_PCH)
    target_precompile_headers(${name} REUSE_FROM VyrePrecompiled)
  elseif(ARG_KERNELS)
    target_precompile_headers(${name} PRIVATE <algorithm> <vyre/Builder/Builder.h>)
    target_compile_options(${name} PRIVATE -O0)
  endif()
endfunction()

# add_vyre_tool(<name> SOURCES <file>... [LINK <library>...])
function(add_vyre_tool name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE VyreHeaders ${ARG_LINK} VyreMLIR)
  add_dependencies(${name} vyre-headers)
  set_property(GLOBAL APPEND PROPERTY VYRE_PROGRAMS ${name})
endfunction()
