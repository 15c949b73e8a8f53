# vyre_add_bundle(<name> SOURCE <file.mlir> [TARGETS <target>...])
#
# Makes the static library <name>, which holds the file compiled to a bundle,
# with a variant for each target. Its header, <name>.h, declares:
#
#   extern const unsigned char <name>[];
#   extern const size_t <name>_size;
#
# The bundle itself is <name>/<name>.vyre in the current build folder. To use
# another vyre-translate, as a cross build must, set VYRE_TRANSLATE.

if(CMAKE_SCRIPT_MODE_FILE)
  # Run at build time, to spell BUNDLE as the array NAME in OUTPUT.
  file(READ "${BUNDLE}" bytes HEX)
  string(REPEAT ".." 16 line)
  string(REGEX REPLACE "${line}" "\\0\n" bytes "${bytes}")
  string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${bytes}")
  file(WRITE "${OUTPUT}" "#include \"${NAME}.h\"\n\n"
    "const unsigned char ${NAME}[] = {\n${bytes}};\n"
    "const size_t ${NAME}_size = sizeof(${NAME});\n")
  return()
endif()

function(vyre_add_bundle name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" SOURCE TARGETS)
  if(NOT ARG_SOURCE OR ARG_UNPARSED_ARGUMENTS OR NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    message(FATAL_ERROR
      "usage: vyre_add_bundle(<C identifier> SOURCE <file.mlir> [TARGETS <target>...])")
  endif()
  if(VYRE_TRANSLATE)
    set(translate "${VYRE_TRANSLATE}")
  elseif(TARGET Vyre::vyre-translate)
    set(translate "$<TARGET_FILE:Vyre::vyre-translate>")
  else()
    message(FATAL_ERROR "vyre_add_bundle needs vyre's tools, or VYRE_TRANSLATE")
  endif()

  set(extension cpp)
  if(CMAKE_C_COMPILER_LOADED)
    set(extension c)
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  set(bundle "${folder}/${name}.vyre")
  set(array "${folder}/${name}.${extension}")
  cmake_path(ABSOLUTE_PATH ARG_SOURCE)
  list(TRANSFORM ARG_TARGETS PREPEND --target=)
  file(CONFIGURE OUTPUT "${folder}/${name}.h" @ONLY CONTENT [[
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

extern const unsigned char @name@[];
extern const size_t @name@_size;

#ifdef __cplusplus
}
#endif
]])
  add_custom_command(OUTPUT "${array}" BYPRODUCTS "${bundle}"
    COMMAND "${translate}" "${ARG_SOURCE}" --vyre-to-bundle ${ARG_TARGETS} -o "${bundle}"
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DBUNDLE=${bundle}" "-DOUTPUT=${array}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${ARG_SOURCE}" "${translate}"
    VERBATIM)
  add_library(${name} STATIC "${array}")
  target_include_directories(${name} PUBLIC "${folder}")
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()
