cmake_minimum_required(VERSION 3.25)

include(cmake/PreferClang.cmake)
project(vyre VERSION 0.1.0 LANGUAGES C CXX)

option(VYRE_BUILD_COMPILER "Build the compiler and the tools (needs MLIR 22)" ON)
option(VYRE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VYRE_BUILD_BENCHMARK "Build vyre-bench" ${PROJECT_IS_TOP_LEVEL})
option(VYRE_BUILD_PYTHON "Build the Python package (needs nanobind)" OFF)
option(VYRE_INSTALL "Generate the rules for installing" ${PROJECT_IS_TOP_LEVEL})
option(VYRE_ENABLE_ASSERTIONS "Keep assertions in optimised builds" ON)
option(VYRE_WARNINGS_AS_ERRORS "Pass -Werror" OFF)
option(VYRE_UNITY_BUILD "Compile files that share heavy headers several at a time" ON)
option(VYRE_LINK_MLIR_STATICALLY "Link the tools to MLIR's archives" ON)

set(VYRE_PYTHON_TOOLS "${PROJECT_SOURCE_DIR}/build/python-tools" CACHE PATH
  "A folder with nanobind, and the packages that the Python tests use")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(CompileOptions)
include(VyreBundle)

add_subdirectory(runtime)

if(VYRE_BUILD_COMPILER)
  include(AddVyre)
  add_subdirectory(include/vyre)
  add_subdirectory(lib)
  add_subdirectory(stdlib)
  add_subdirectory(tools)
  if(VYRE_BUILD_PYTHON)
    add_subdirectory(python)
  endif()
endif()

if(VYRE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

if(VYRE_INSTALL)
  include(Install)
endif()
