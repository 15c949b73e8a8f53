# The one file that needs MLIR's headers.
add_vyre_library(VyreInterpreterBackend INTERNAL PCH
  SOURCES InterpreterBackend.cpp
  LINK VyreInterpreter VyreToolSupport)

add_vyre_tool(vyre-run
  SOURCES
    Arguments.cpp
    HostCode.cpp
    LibraryOps.cpp
    Literals.cpp
    Npy.cpp
    Options.cpp
    Outputs.cpp
    Run.cpp
    Streaming.cpp
    VulkanBackend.cpp
    vyre-run.cpp
  LINK VyreInterpreterBackend VyreToolSupport)
# These take most of each file's time to compile.
target_precompile_headers(vyre-run PRIVATE
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/Error.h>
  <llvm/Support/FormatVariadic.h> <map>)
