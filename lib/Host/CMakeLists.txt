add_vyre_library(VyreHost PCH
  SOURCES HostOps.cpp
  LINK VyreDialect VyreSchema)

# Apart, so that only the programs that lower host code need the LLVM dialect.
add_vyre_library(VyreHostToLLVM PCH
  SOURCES HostToLLVM.cpp HostToRuntime.cpp
  LINK VyrePipelines)
