add_vyre_tool(vyre-run
  SOURCES
    Arguments.cpp
    CheckFiles.cpp
    DigestLines.cpp
    Folders.cpp
    HashFiles.cpp
    HostCode.cpp
    Input.cpp
    LibraryOps.cpp
    Literals.cpp
    Npy.cpp
    NpyHeader.cpp
    NumberText.cpp
    Options.cpp
    Outputs.cpp
    Patterns.cpp
    Pipe.cpp
    ReadAhead.cpp
    Run.cpp
    SearchFiles.cpp
    WriteBehind.cpp
    vyre-run.cpp
  LINK VyreToolSupport)
# These take most of each file's time to compile.
target_precompile_headers(vyre-run PRIVATE
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/Error.h>
  <llvm/Support/FormatVariadic.h> <map>)
set_target_properties(vyre-run PROPERTIES UNITY_BUILD ${VYRE_UNITY_BUILD})
