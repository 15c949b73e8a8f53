# These are the cases' oracles and rivals.
find_package(OpenSSL COMPONENTS Crypto)
find_package(ZLIB)
find_library(VYRE_LZ4_LIBRARY lz4)
find_library(VYRE_HYPERSCAN_LIBRARY hs)
find_library(VYRE_PCRE2_LIBRARY NAMES libpcre2-8.a pcre2-8)
find_library(VYRE_SNAPPY_LIBRARY NAMES libsnappy.a snappy)
find_library(VYRE_ZSTD_LIBRARY NAMES libzstd.a zstd)
find_file(VYRE_XXHASH_HEADER xxhash.h)
if(NOT (OpenSSL_FOUND AND ZLIB_FOUND AND VYRE_LZ4_LIBRARY AND VYRE_XXHASH_HEADER
        AND VYRE_HYPERSCAN_LIBRARY AND VYRE_PCRE2_LIBRARY AND VYRE_SNAPPY_LIBRARY
        AND VYRE_ZSTD_LIBRARY))
  message(WARNING "vyre-bench is not built: it needs OpenSSL, zlib, liblz4, libsnappy, "
                  "libzstd, libxxhash, Hyperscan and PCRE2")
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
    HostDetectors.cpp
    KeyedCases.cpp
    Launch.cpp
    Measure.cpp
    OptimizerCases.cpp
    Peer.cpp
    Repeatability.cpp
    Report.cpp
    Shell.cpp
    SortCases.cpp
    TensorCases.cpp
    TextCases.cpp
    Timing.cpp
    Transfer.cpp
    TreeCases.cpp
    UnionFindCases.cpp
    vyre-bench.cpp
  LINK VyreSchema VyreToolSupport)
add_dependencies(vyre-bench vyre-run)
set_source_files_properties(BareLaunch.cpp
  PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/runtime/lib")
set_source_files_properties(HostDetectors.cpp
  PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/stdlib")
set_target_properties(vyre-bench PROPERTIES UNITY_BUILD ${VYRE_UNITY_BUILD})
target_precompile_headers(vyre-bench PRIVATE
  <llvm/ADT/StringSet.h> <llvm/Support/Error.h> <llvm/Support/FormatVariadic.h>)

set(xor "${PROJECT_SOURCE_DIR}/examples/xor.mlir")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${xor}")
file(READ "${xor}" xor)
file(CONFIGURE OUTPUT Xor.inc CONTENT "R\"mlir(@xor@)mlir\"\n" @ONLY)
target_include_directories(vyre-bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

target_link_libraries(vyre-bench PRIVATE OpenSSL::Crypto ZLIB::ZLIB
  "${VYRE_LZ4_LIBRARY}" "${VYRE_HYPERSCAN_LIBRARY}" "${VYRE_PCRE2_LIBRARY}"
  "${VYRE_SNAPPY_LIBRARY}" "${VYRE_ZSTD_LIBRARY}")

include(Cuda)
vyre_add_cuda_source(vyre-bench Cuda.cu)
