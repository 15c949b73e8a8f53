cmake_minimum_required(VERSION 3.25)
project(signal C CXX)

find_package(Vyre REQUIRED COMPONENTS Compiler)
# For its TableGen rules.
list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include_directories(SYSTEM ${MLIR_INCLUDE_DIRS} "${CMAKE_CURRENT_BINARY_DIR}")

set(LLVM_TARGET_DEFINITIONS Signal.td)
mlir_tablegen(SignalDialect.h.inc -gen-dialect-decls)
mlir_tablegen(SignalDialect.cpp.inc -gen-dialect-defs)
mlir_tablegen(SignalOps.h.inc -gen-op-decls)
mlir_tablegen(SignalOps.cpp.inc -gen-op-defs)
add_public_tablegen_target(SignalGenerated)

add_executable(signal-opt signal-opt.cpp)
add_dependencies(signal-opt SignalGenerated)
target_link_libraries(signal-opt PRIVATE Vyre::Compiler)
