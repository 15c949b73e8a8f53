add_vyre_tool(vyre-bench
  SOURCES
    ArrayCases.cpp
    Base64Cases.cpp
    Case.cpp
    CopyCase.cpp
    GraphCases.cpp
    HashCases.cpp
    Measure.cpp
    OptimizerCases.cpp
    Peer.cpp
    Repeatability.cpp
    Report.cpp
    Timing.cpp
    TreeCases.cpp
    UnionFindCases.cpp
    vyre-bench.cpp
  LINK VyreToolSupport)
target_precompile_headers(vyre-bench PRIVATE
  <llvm/ADT/StringSet.h> <llvm/Support/Error.h> <llvm/Support/FormatVariadic.h>)

set(xor "${PROJECT_SOURCE_DIR}/examples/xor.mlir")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${xor}")
file(READ "${xor}" xor)
file(CONFIGURE OUTPUT Xor.inc CONTENT "R\"mlir(@xor@)mlir\"\n" @ONLY)
target_include_directories(vyre-bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

find_package(OpenSSL QUIET COMPONENTS Crypto)
if(OpenSSL_FOUND)
  target_compile_definitions(vyre-bench PRIVATE VYRE_HAVE_OPENSSL)
  target_link_libraries(vyre-bench PRIVATE OpenSSL::Crypto)
endif()

include(CheckIncludeFileCXX)
check_include_file_cxx(xxhash.h VYRE_HAVE_XXHASH)
if(VYRE_HAVE_XXHASH)
  target_compile_definitions(vyre-bench PRIVATE VYRE_HAVE_XXHASH)
endif()

include(Cuda)
vyre_add_cuda_source(vyre-bench Cuda.cu)
