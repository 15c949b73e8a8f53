# The blocks are the parts of parallel algorithms that several domains share, in a
# folder for each level: one invocation, a subgroup, a workgroup and the device.
file(GLOB blocks CONFIGURE_DEPENDS blocks/*/*.cpp)
add_vyre_library(VyreBlocks KERNELS SOURCES ${blocks} LINK VyreBuilder VyreSchema)

# These run on the host, and on large sets of patterns, so they are optimised.
file(GLOB automata CONFIGURE_DEPENDS match/automata/*.cpp)
add_vyre_library(VyreAutomata SOURCES ${automata})

# These run on the host too, on the bytes of a stream.
file(GLOB cuts CONFIGURE_DEPENDS */Cuts.cpp)
add_vyre_library(VyreCuts SOURCES ${cuts})

# A domain is a folder with an Ops.td, an Ops.cpp that registers what it defines,
# the expansions, and their helpers. Only Ops.cpp includes MLIR's headers.
file(GLOB definitions CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */Ops.td)
file(GLOB_RECURSE expansions CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM expansions ${blocks} ${automata} ${cuts})
list(FILTER expansions EXCLUDE REGEX "/(Ops|Stdlib)\\.cpp$")

set(domains "")
set(registrations Stdlib.cpp)
foreach(definition IN LISTS definitions)
  cmake_path(GET definition PARENT_PATH domain)
  string(APPEND domains "VYRE_DOMAIN(${domain})\n")
  list(APPEND registrations ${domain}/Ops.cpp)
  vyre_tablegen(vyre-headers ${definition} ${domain}/Ops.h.inc -gen-op-decls)
  vyre_tablegen(vyre-headers ${definition} ${domain}/Ops.cpp.inc -gen-op-defs)
  vyre_tablegen(vyre-reference ${definition} "${PROJECT_BINARY_DIR}/reference/${domain}.md"
    -gen-op-doc -DVYRE_REFERENCE)
endforeach()
file(CONFIGURE OUTPUT Domains.inc CONTENT "${domains}")

add_vyre_library(VyreExpansions KERNELS SOURCES ${expansions} LINK VyreAutomata VyreBlocks VyreCuts)
add_vyre_library(VyreStdlib SOURCES ${registrations} LINK VyreExpansions)
# The shared header has dialects that these never use, which clang-tidy would walk.
target_precompile_headers(VyreStdlib PRIVATE <mlir/IR/Builders.h> <vyre/Dialect/LibraryOp.h>)
target_include_directories(VyreStdlib SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
