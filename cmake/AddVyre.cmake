# Finds MLIR, and defines the functions that declare vyre's compiler targets.

find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")

# vyre_export(LIBRARIES|TOOLS <target> <name>)
#
# Installs the target, and lets other projects call it Vyre::<name>.
function(vyre_export kind target name)
  set_property(GLOBAL APPEND PROPERTY VYRE_INSTALLED_${kind} ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    add_executable(Vyre::${name} ALIAS ${target})
  else()
    add_library(Vyre::${name} ALIAS ${target})
  endif()
endfunction()

# vyre's libraries see MLIR's headers only. Each program chooses between MLIR's
# archives and its shared library for itself, so a plugin can use the same objects.
add_library(VyreHeaders INTERFACE)
target_include_directories(VyreHeaders INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_include_directories(VyreHeaders SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include;${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS}>")
target_compile_features(VyreHeaders INTERFACE cxx_std_20)
vyre_export(LIBRARIES VyreHeaders Headers)

# As MLIR is built. Projects that use vyre choose for themselves.
set(VYRE_COMPILER_FLAGS $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)

# The imported targets would bring in the shared LLVM, and omit some of their
# dependencies. The linker takes only what it needs from these.
file(GLOB archives "${LLVM_LIBRARY_DIR}/libMLIR*.a")
foreach(component AsmParser BinaryFormat BitReader BitstreamReader Core Demangle Remarks Support
                  TargetParser)
  list(APPEND archives "${LLVM_LIBRARY_DIR}/libLLVM${component}.a")
endforeach()
find_package(Threads REQUIRED)
add_library(VyreStaticMLIR INTERFACE)
target_link_libraries(VyreStaticMLIR INTERFACE
  "$<LINK_GROUP:RESCAN,${archives}>" Threads::Threads ${CMAKE_DL_LIBS}
  -Wl,--as-needed z zstd)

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

# add_vyre_library(<name> SOURCES <file>... [LINK <library>...] [PCH | KERNELS] [INTERNAL])
#
# PCH is for libraries whose every file includes MLIR's headers. Their files are
# also compiled several at a time, which halves the cost of MLIR's templates.
# KERNELS is for those that only use the builder: their code runs once, to emit
# ops, so it is not worth optimising. An INTERNAL one is not installed.
function(add_vyre_library name)
  cmake_parse_arguments(ARG "PCH;KERNELS;INTERNAL" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  # No installed header needs the schema.
  list(TRANSFORM ARG_LINK REPLACE "^VyreSchema$" "$<BUILD_INTERFACE:VyreSchema>")
  target_link_libraries(${name} PUBLIC VyreHeaders ${ARG_LINK})
  target_compile_options(${name} PRIVATE ${VYRE_COMPILER_FLAGS})
  if(NOT ARG_INTERNAL)
    vyre_export(LIBRARIES ${name} ${name})
  endif()
  add_dependencies(${name} vyre-headers)
  if(ARG_PCH)
    target_precompile_headers(${name} REUSE_FROM VyrePrecompiled)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ${VYRE_UNITY_BUILD})
  elseif(ARG_KERNELS)
    target_precompile_headers(${name} PRIVATE <algorithm> <vyre/Builder/Builder.h>)
    target_compile_options(${name} PRIVATE -O0)
  endif()
endfunction()

# Links a program or a plugin to MLIR's shared library, wherever it is installed.
function(vyre_use_shared_mlir target)
  target_link_libraries(${target} PRIVATE MLIR LLVM)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
endfunction()

# add_vyre_tool(<name> SOURCES <file>... [LINK <library>...] [SHARED_MLIR] [INTERNAL])
function(add_vyre_tool name)
  cmake_parse_arguments(ARG "SHARED_MLIR;INTERNAL" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE VyreHeaders ${ARG_LINK})
  if(ARG_SHARED_MLIR OR NOT VYRE_LINK_MLIR_STATICALLY)
    vyre_use_shared_mlir(${name})
  else()
    target_link_libraries(${name} PRIVATE VyreStaticMLIR)
  endif()
  target_compile_options(${name} PRIVATE ${VYRE_COMPILER_FLAGS})
  add_dependencies(${name} vyre-headers)
  set_property(GLOBAL APPEND PROPERTY VYRE_PROGRAMS ${name})
  if(NOT ARG_INTERNAL)
    vyre_export(TOOLS ${name} ${name})
  endif()
endfunction()
