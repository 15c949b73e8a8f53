# These are the cases' oracles and rivals.
find_package(OpenSSL COMPONENTS Crypto)
find_package(ZLIB)
find_library(VYRE_LZ4_LIBRARY lz4)
find_library(VYRE_HYPERSCAN_LIBRARY hs)
find_file(VYRE_XXHASH_HEADER xxhash.h)
if(NOT (OpenSSL_FOUND AND ZLIB_FOUND AND VYRE_LZ4_LIBRARY AND VYRE_XXHASH_HEADER
        AND VYRE_HYPERSCAN_LIBRARY))
  message(WARNING "vyre-bench is not built: it needs OpenSSL, zlib, liblz4, libxxhash and Hyperscan")
  return()
endif()

add_vyre_tool(vyre-bench
  SOURCES
    ArrayCases.cpp
    BareLaunch.cpp
    BufferCases.cpp
    Case.cpp
    CodecCases.cpp
    CopyCase.cpp
    DecompressCases.cpp
    GraphCases.cpp
    HashCases.cpp
    KeyedCases.cpp
    Launch.cpp
    Measure.cpp
    OptimizerCases.cpp
    Peer.cpp
    Repeatability.cpp
    Report.cpp
    SortCases.cpp
    TextCases.cpp
    Timing.cpp
    Transfer.cpp
    TreeCases.cpp
    UnionFindCases.cpp
    vyre-bench.cpp
  LINK VyreSchema VyreToolSupport)
set_source_files_properties(BareLaunch.cpp
  PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/runtime/lib")
set_target_properties(vyre-bench PROPERTIES UNITY_BUILD ${VYRE_UNITY_BUILD})
target_precompile_headers(vyre-bench PRIVATE
  <llvm/ADT/StringSet.h> <llvm/Support/Error.h> <llvm/Support/FormatVariadic.h>)

set(xor "${PROJECT_SOURCE_DIR}/examples/xor.mlir")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${xor}")
file(READ "${xor}" xor)
file(CONFIGURE OUTPUT Xor.inc CONTENT "R\"mlir(@xor@)mlir\"\n" @ONLY)
target_include_directories(vyre-bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

target_link_libraries(vyre-bench PRIVATE OpenSSL::Crypto ZLIB::ZLIB
  "${VYRE_LZ4_LIBRARY}" "${VYRE_HYPERSCAN_LIBRARY}")

include(Cuda)
vyre_add_cuda_source(vyre-bench Cuda.cu)
